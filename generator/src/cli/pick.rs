//! `pick`: what meets an error budget, fastest first.

use anyhow::{Context, Result, ensure};
use clap::Args;
use itertools::Itertools;

use super::Status;
use super::output::{Table, print};
use crate::cite::Claim;
use crate::pick::{self, Budget, Choice};
use crate::record::Entry;
use crate::region::{Domain, Region};
use crate::workspace::{Selection, Workspace};
use crate::{evidence, speed, words};

#[derive(Args)]
pub struct Request {
    #[arg(id = "name", value_name = "FUNCTION")]
    function: String,
    /// The largest error that you can accept
    #[arg(long, value_name = "ULP", value_parser = budget)]
    max_ulp: f64,
    /// Your inputs. For several arguments, one range for all, or one each with commas between [default: all]
    #[arg(long, value_name = "LO..HI", allow_hyphen_values = true)]
    range: Vec<String>,
    /// Order by the stored timings of the CPU whose name has these words [default: the first]
    #[arg(long, value_name = "WORDS")]
    cpu: Option<String>,
}

fn budget(text: &str) -> Result<f64> {
    let ulp = text.trim().parse().ok().filter(|ulp: &f64| ulp.is_finite() && *ulp >= 0.0);
    ulp.context("write a number of ULP, such as 1.5")
}

pub fn pick(workspace: &Workspace, selection: Selection, request: &Request, json: bool) -> Result<Status> {
    let (function, ty) = super::one_function(workspace, &selection, &request.function)?;
    let range = match &request.range[..] {
        [] => function.every_input(ty),
        parts => Region::parse(function.argument_shape(ty), &parts.join(","))?,
    };
    let entries = evidence::current(workspace, &Selection { functions: vec![function.name().into()], ..selection })?;
    let (name, data) = (function.name(), workspace.data.display());
    ensure!(!entries.is_empty(), "{data} has no such record of {name} in {ty}: run `ulpgen measure --function {name}`");

    let runs = speed::record::load(&workspace.data)?;
    let wanted = request.cpu.as_deref().unwrap_or_default();
    let run = runs.iter().find(|run| run.cpu.to_lowercase().contains(&wanted.to_lowercase()));
    let timed = runs.iter().map(|run| &run.cpu).join("; ");
    ensure!(run.is_some() || request.cpu.is_none(), "{data} has no timings of `{wanted}`. It has: [{timed}]");

    let budget = Budget { function, ty, range: range.clone(), max_ulp: request.max_ulp };
    let list = pick::pick(&budget, &entries, run)?;
    let inputs = words::plain(&words::inputs(function, &Domain { arguments: range.clone(), result: None }));
    let asked = format!("{name} in {ty}, within {} ULP for {inputs}", request.max_ulp);
    print(json, &list.choices, || {
        let header = ["tier", "target", "ns/element", "ULP", "evidence", "over"];
        let table = Table { header, rows: list.choices.iter().map(row).collect() };
        let names = |entries: &[&Entry]| {
            entries.iter().map(|it| format!("{} on {}", it.record.tier, it.target.name)).join(", ")
        };
        let measure = format!("ulpgen measure --function {name} --type {ty} --effort full --range '{}'", range.text());
        let paragraphs = [
            Some(match list.choices.is_empty() {
                true => format!("No record shows {asked}."),
                false => format!("{asked}:\n\n{}", table.text()),
            }),
            list.choices.iter().find_map(|it| it.cpu).map(|cpu| format!("Timed on ordinary inputs, on {cpu}.")),
            (!list.over_budget.is_empty()).then(|| format!("Over the budget: {}.", names(&list.over_budget))),
            (!list.unsettled.is_empty()).then(|| {
                let names = names(&list.unsettled);
                format!("Not settled by the records: {names}.\nWithin a tier's own range, this settles it: {measure}")
            }),
        ];
        paragraphs.into_iter().flatten().join("\n\n")
    })
}

fn row(choice: &Choice) -> [String; 6] {
    let strength = if choice.claim == Claim::Bound { "a bound" } else { "the largest found" };
    [
        choice.tier.to_string(),
        format!("{}{}", choice.target, if choice.emulated.is_some() { " (emulated)" } else { "" }),
        choice.ns_per_element.map_or("not timed".to_owned(), |ns| format!("{ns:.3}")),
        choice.max_ulp.to_string(),
        format!("{}: {strength}", choice.method),
        choice.over.clone(),
    ]
}
