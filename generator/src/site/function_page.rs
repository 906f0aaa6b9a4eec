//! One function's page: the answer first, and then the evidence in each type.

use std::collections::BTreeMap;

use anyhow::Result;
use itertools::Itertools;
use serde_json::json;

use super::cells::{self, Cells};
use super::contents::{Contents, Status, UNSUPPORTED};
use super::html::{Cell, Table};
use super::{Pages, example, speed, type_section};
use crate::cite::{self, Citation};
use crate::evidence::promise_anchor;
use crate::function::Function;
use crate::number::Type;
use crate::target::textbook;
use crate::words;

pub fn write(contents: &Contents, function: &Function, pages: &Pages) -> Result<()> {
    let (name, is_ours, cells) = (function.name(), !contents.is_project(), Cells { contents, root: "../" });
    let types = cells::columns(function).into_iter().filter(|&ty| function.offers.iter().any(|offer| offer.ty == ty));
    let sections = types.map(|ty| type_section::section(cells, function, ty, pages)).collect::<Result<Vec<_>>>()?;
    let has_textbook_formula = contents
        .cells(function)
        .any(|(_, of, status)| of.target.name().as_str() == textbook::NAME && matches!(status, Status::Measured(_)));
    let mut specials = Table::new("plain", ["When", "Result"]);
    function.specials.iter().for_each(|row| specials.row(Cell::text(&row.when), [Cell::text(&row.result)]));

    let page = json!({
        "name": name,
        "aliases": function.catalog.aliases.join(" "),
        "symbols": function.offers.iter().filter_map(|offer| offer.symbol.as_deref()).join(", "),
        "summary": function.summary,
        "description": function.description,
        "formula": function.formula,
        "domain": function.domain,
        "branch_cuts": function.is_complex().then(|| function.branch_cuts.as_deref().unwrap_or("None.")),
        "answer": answer(cells, function),
        "has_fast_tier": is_ours && function.catalog.fast.is_some(),
        "signature": is_ours.then(|| example::signature(function)),
        "example": is_ours.then(|| example::example(function)).transpose()?.as_ref().map(|code| code.lines().collect_vec()),
        "textbook": has_textbook_formula.then(|| json!({ "costs": speed::textbook_costs(contents) })),
        "timings": speed::link(contents, function),
        "specials": specials,
        "sections": sections,
    });
    pages.render(&format!("functions/{name}.md"), "function.md", &page)?;
    if contents.has_other_libraries(function) {
        pages.render(&format!("others/{name}.md"), "others.md", &page)?;
    }
    pages.write(&format!("functions/{name}.citations.js"), citations(contents, function)?)
}

/// A row for each tier, with its promise, range and largest error in each type.
fn answer(cells: Cells, function: &Function) -> Table {
    let (contents, types) = (cells.contents, cells::columns(function));
    let mut table = Table::new("answer", [""].into_iter().chain(types.map(Type::name)));
    for &tier in contents.own_tiers().iter().filter(|&&tier| function.offers.iter().any(|it| it.tier == tier)) {
        let heading = |what: &str| if contents.is_project() { Cell::text(what) } else { Cell::text(tier).note(what) };
        let promise = |ty| {
            let Some(offer) = function.offer(ty, tier) else { return Cell::absent(UNSUPPORTED) };
            let Some(promise) = &offer.promise else { return Cell::absent("no promise") };
            let cell = Cell::text(promise.bound).anchor(&promise_anchor(offer));
            cell.note(format!("for {}", words::promised_inputs(function, offer)))
        };
        table.row(heading("promise"), types.map(promise));
        table.row(heading("largest error"), types.map(|ty| cells.tier(function, ty, tier)));
    }
    table
}

/// The page loads these only when someone asks for one. A script, unlike JSON, loads from a `file:` address too.
fn citations(contents: &Contents, function: &Function) -> Result<String> {
    let edition = contents.edition;
    let promises = function.offers.iter();
    let promises = promises.filter_map(|offer| Some((promise_anchor(offer), cite::promise(edition, function, offer)?)));
    let figures = contents.cells(function).flat_map(|(ty, of, _)| contents.evidence(function, ty, of));
    let all = promises.chain(figures.map(|evidence| (evidence.anchor(), cite::figure(edition, evidence))));
    let by_anchor: BTreeMap<_, _> =
        all.map(|(anchor, Citation { sentence, bibtex, .. })| (anchor, [sentence, bibtex])).collect();
    Ok(format!("window.citations = {};\n", serde_json::to_string(&by_anchor)?.replace('<', "\\u003c")))
}
