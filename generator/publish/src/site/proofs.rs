//! The proofs: on a function's page, and on a page of them all.

use anyhow::Result;
use serde::Serialize;

use super::cells::Cells;
use super::contents::Contents;
use super::pages::Pages;
use super::table::{Cell, Table};
use super::templates;
use crate::{Proved, words};
use model::catalog::{Function, FunctionName};
use model::number::Interval;
use model::records::proofs::{Proof, Theorem};

const ENDS: [&str; 3] = ["Inputs", "At least (found)", "At most (proved)"];

#[derive(Serialize)]
struct ProvedPage {
    bounds: Table,
    rounding_tests: Table,
}

/// The part of a function's page that is about its proofs.
#[derive(Serialize)]
struct ProofSection {
    function: FunctionName,
    tools: String,
    cases: Table,
    /// The inputs on which the rounding tests of `nearest` are proved, if they are.
    tested: Option<String>,
}

/// As HTML, which is empty if the function has no proof.
pub fn section(contents: &Contents, function: &Function) -> Result<String> {
    let proofs = || contents.proofs().iter().filter(|it| it.function.name == function.name);
    let Some(first) = proofs().next() else { return Ok(String::new()) };
    let (mut cases, mut tested) = (Table::new("boxed", ENDS), None);
    for proved in proofs() {
        let mut row = |inputs, bound| {
            let [inputs, others @ ..] = ends(proved, inputs, bound);
            cases.row(inputs, others);
        };
        match (&proved.proof.theorem, proved.bound()) {
            (Theorem::ErrorBound(own), Some(bound)) => {
                row(proved.proof.inputs, bound);
                own.iter().filter(|_| own.len() > 1).for_each(|case| row(case.inputs, case.ulp));
            }
            _ => tested = Some(proved.inputs(proved.proof.inputs)),
        }
    }
    let tools = first.proof.tools.to_string();
    templates::render("proofs.html", &ProofSection { function: function.name, tools, cases, tested })
}

/// What the table at the top of a function's page says of a proof.
pub fn summary(proved: &Proved) -> Cell {
    let cell = match proved.bound() {
        Some(bound) => Cell::figure(format!("at most {bound}")),
        None => Cell::text("only its rounding tests"),
    };
    let cell = cell.link("#proofs").proved().each(proved.bound(), |cell, _| cell.anchor(proved.anchor()));
    let only = if proved.proof.covers_every_finite_input() { "" } else { "only " };
    cell.note(format!("{only}for {}", proved.inputs(proved.proof.inputs)))
}

fn ends(proved: &Proved, inputs: Interval, bound: f64) -> [Cell; 3] {
    let found = proved.found_in(inputs).map_or(Cell::absent("none recorded"), |it| Cell::figure(words::at_least(it)));
    [Cell::text(proved.inputs(inputs)), found, Cell::figure(bound)]
}

pub fn write(contents: &Contents, proofs: &[Proved], pages: &Pages) -> Result<()> {
    let mut bounds = Table::new("boxed", ["Function"].into_iter().chain(ENDS));
    let mut rounding_tests = Table::new("boxed", ["Function", "Inputs", "Rounding tests"]);
    for proved in proofs {
        let (Proof { inputs, theorem, .. }, name) =
            (&proved.proof, Cells { contents, root: "" }.function(proved.function));
        match (theorem, proved.bound()) {
            (Theorem::RoundingTests(count), _) => {
                rounding_tests.row(name, [Cell::text(proved.inputs(*inputs)), Cell::text(count)]);
            }
            (_, Some(bound)) => bounds.row(name, ends(proved, *inputs, bound)),
            _ => {}
        }
    }
    pages.render("proved.md", "proved.md", &ProvedPage { bounds, rounding_tests })
}
