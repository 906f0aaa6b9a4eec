//! The pages of tables: libraries compared, ranges, supported types, and each target's own.

use anyhow::Result;
use itertools::Itertools;
use rayon::prelude::*;
use serde_json::json;

use super::Pages;
use super::cells::{self, Cells};
use super::contents::{Contents, Implementation, Known, MEASURED, NOT_MEASURED, Status, UNSUPPORTED};
use super::html::{Cell, Section, Table};
use crate::evidence::{Scope, promise_anchor};
use crate::function::{Function, Tier};
use crate::number::Type;
use crate::words;

pub fn write(contents: &Contents, pages: &Pages) -> Result<()> {
    let [top, nested] = ["", "../"].map(|root| Cells { contents, root });
    for ty in cells::FLOATS.into_iter().filter(|_| !contents.is_project()) {
        let page = json!({ "type": ty, "types": cells::FLOATS, "table": comparison(nested, ty) });
        pages.render(&format!("compare/{ty}.md"), "compare.md", &page)?;
    }
    let sections = contents.families().map(|family| ranges(top, family)).collect_vec();
    pages.render("ranges.md", "ranges.md", &json!({ "sections": sections }))?;
    pages.render("types.md", "types.md", &json!({ "table": types(top) }))?;
    pages.render("by-target.md", "by-target.md", &json!({ "table": coverage(top) }))?;
    contents.targets.par_iter().try_for_each(|target| target_page(nested, target, pages))
}

fn other_libraries<'a>(contents: &'a Contents) -> Vec<Implementation<'a>> {
    contents.of_tier(Tier::Platform).filter(|of| of.target.is_general && !contents.is_project()).collect()
}

/// A column for each of our tiers, and for each other library.
fn wide_table(cells: Cells, others: &[Implementation]) -> Table {
    let contents = cells.contents;
    let own = contents.own_tiers().iter().map(|tier| match contents.is_project() {
        true => Cell::text("Types"),
        false => Cell::text(tier).note(&contents.edition.name),
    });
    let others = others.iter().map(|&of| cells.target(of));
    Table::with_cells("wide", [Cell::text("Function")].into_iter().chain(own).chain(others))
}

fn comparison(cells: Cells, ty: Type) -> Table {
    let others = other_libraries(cells.contents);
    let mut table = wide_table(cells, &others);
    for function in cells.contents.functions().iter().filter(|function| function.types().contains(&ty)) {
        let own = cells.contents.own_tiers().iter().map(|&tier| cells.tier(function, ty, tier));
        let others = others.iter().map(|&of| cells.status(function, ty, of));
        table.row(cells.function(function).note(&function.family), own.chain(others));
    }
    table
}

fn types(cells: Cells) -> Table {
    let (contents, others) = (cells.contents, other_libraries(cells.contents));
    let mut table = wide_table(cells, &others);
    for function in contents.functions() {
        let own = contents.own_tiers().iter().map(|&tier| {
            match function.types().filter(|&ty| function.offer(ty, tier).is_some()).join(" ") {
                none if none.is_empty() => Cell::absent(UNSUPPORTED),
                types => Cell::text(types),
            }
        });
        let others = others.iter().map(|&of| {
            let word = |ty| contents.status(function, ty, of).map_or(NOT_MEASURED, |status| status.name());
            let having =
                |state| Some(function.types().filter(|&ty| word(ty) == state).join(" ")).filter(|it| !it.is_empty());
            match function.types().map(word).all_equal_value() {
                Ok(state) if state != MEASURED => Cell::absent(state),
                _ => Cell::text(having(MEASURED).unwrap_or_default())
                    .each([UNSUPPORTED, NOT_MEASURED], |cell, state| {
                        cell.each(having(state), |cell, types| cell.note(format!("{state}: {types}")))
                    }),
            }
        });
        table.row(cells.function(function).note(&function.family), own.chain(others));
    }
    table
}

/// The names of a function's test ranges, in any type.
pub fn range_names(function: &Function) -> impl Iterator<Item = &str> {
    function.types().flat_map(|ty| &function.of(ty).ranges).map(|range| &*range.name).unique()
}

fn ranges(cells: Cells, family: &[Function]) -> Section {
    let types = cells::columns(&family[0]);
    let mut table = Table::new("by-type", ["Function", "Range"].into_iter().chain(types.map(Type::name)));
    for function in family {
        let mut row = |name: Cell, cell: &dyn Fn(Type) -> Option<Cell>| {
            let by_type = types.map(cell);
            if by_type.iter().any(Option::is_some) {
                let by_type = by_type.map(|cell| cell.unwrap_or(Cell::text("–")));
                table.row(cells.function(function), [name].into_iter().chain(by_type));
            }
        };
        for &tier in cells.contents.own_tiers() {
            let name = if cells.contents.is_project() { "promise".to_owned() } else { format!("promise of {tier}") };
            row(Cell::figure(name), &|ty| {
                let offer = function.offer(ty, tier)?;
                let page = format!("functions/{}.html#{}", function.name(), promise_anchor(offer));
                Some(Cell::text(words::promised_inputs(function, offer)).link(page).note(offer.promise.as_ref()?.bound))
            });
        }
        for name in range_names(function) {
            row(Cell::text(name), &|ty| {
                let is_offered = function.offers.iter().any(|offer| offer.ty == ty);
                let range = function.typed.get(&ty)?.ranges.iter().find(|range| is_offered && range.name == name)?;
                Some(Cell::text(words::region(function, &range.region)))
            });
        }
    }
    Section::new(&family[0].family, table)
}

/// Each of a target's cells that has a status.
fn statuses<'a>(
    contents: &'a Contents,
    target: &'a Known,
) -> impl Iterator<Item = (&'a Function, Type, Implementation<'a>, Status<'a>)> {
    let rows = contents.functions().iter().flat_map(|function| target.implementations().map(move |of| (function, of)));
    rows.flat_map(move |(function, of)| {
        function.types().filter_map(move |ty| Some((function, ty, of, contents.status(function, ty, of)?)))
    })
}

fn coverage(cells: Cells) -> Table {
    let header =
        ["Target", "What it is", "Tiers", "Measured", "Unsupported", "Not measured", "Documented limits exceeded"];
    let mut table = Table::new("boxed", header);
    for target in &cells.contents.targets {
        let (mut counts, mut exceeded) = ([0; 3], None);
        for (function, ty, of, status) in statuses(cells.contents, target) {
            match status {
                Status::Measured(evidence) => {
                    counts[0] += 1;
                    if let Some(limit) = cells::limit(function, ty, of) {
                        *exceeded.get_or_insert(0) += u32::from(cells::exceeds(limit, evidence));
                    }
                }
                Status::Unsupported(_) => counts[1] += 1,
                Status::NotMeasured => counts[2] += 1,
            }
        }
        let Some(first) = target.implementations().next() else { continue };
        let tiers = target.implementations().map(|of| of.tier).join(", ");
        let about = [Cell::text(&target.identity.description), Cell::text(tiers)];
        let exceeded = exceeded.map_or(Cell::text("–"), Cell::text);
        table.row(cells.target(first), about.into_iter().chain(counts.map(Cell::text)).chain([exceeded]));
    }
    table
}

fn target_page(cells: Cells, target: &Known, pages: &Pages) -> Result<()> {
    let all = statuses(cells.contents, target).collect_vec();
    let is_measured = all.iter().any(|(.., status)| matches!(status, Status::Measured(_)));
    let limit = all.iter().find_map(|&(function, ty, of, _)| cells::limit(function, ty, of));

    let mut unsupported = Table::new("by-type", ["Function", "Tier", "Types", "What the target answered"]);
    let gaps = all.iter().filter_map(|&(function, ty, of, ref status)| match status {
        Status::Unsupported(reason) => Some((function, of.tier, ty, *reason)),
        _ => None,
    });
    for same in gaps.collect_vec().chunk_by(|a, b| (a.0.name(), a.1, a.3) == (b.0.name(), b.1, b.3)) {
        let ((function, tier, _, reason), types) = (same[0], same.iter().map(|gap| gap.2).join(" "));
        unsupported.row(cells.function(function), [Cell::text(tier), Cell::text(types), Cell::text(reason)]);
    }
    let families = cells.contents.families().map(|family| (family, target_table(cells, target, family)));
    let sections =
        families.filter(|(_, table)| !table.is_empty()).map(|(family, table)| Section::new(&family[0].family, table));
    let page = json!({
        "name": target.name(),
        "description": target.identity.description,
        "emulated": target.identity.emulated,
        "is_measured": is_measured,
        "enable": target.listed.and_then(|listed| listed.enable.as_ref()),
        "documented": limit.map(|limit| limit.source),
        "sections": sections.collect_vec(),
        "unsupported": unsupported,
    });
    pages.render(&format!("targets/{}.md", target.name()), "target.md", &page)
}

/// A row for all the inputs, and one for each test range. What is unsupported in every type has a list of its own.
fn target_table(cells: Cells, target: &Known, family: &[Function]) -> Table {
    let (contents, types) = (cells.contents, cells::columns(&family[0]));
    let mut table = Table::new("by-type", ["Function", "Tier and range"].into_iter().chain(types.map(Type::name)));
    for (function, of) in family.iter().flat_map(|function| target.implementations().map(move |of| (function, of))) {
        let is_open = |ty| matches!(contents.status(function, ty, of), Some(Status::Measured(_) | Status::NotMeasured));
        if !function.types().any(is_open) {
            continue;
        }
        let mut row = |range: &str, figures: [Cell; 4]| {
            let name = if contents.is_project() { Cell::text(range) } else { Cell::text(of.tier).note(range) };
            table.row(cells.function(function), [name].into_iter().chain(figures));
        };
        row(
            if of.tier == Tier::Fast { "promised range" } else { "whole domain" },
            types.map(|ty| cells.status(function, ty, of)),
        );
        for name in range_names(function) {
            let found =
                types.map(|ty| contents.evidence(function, ty, of).iter().find(|it| it.scope == Scope::Named(name)));
            let cell = |it| cells::with_clipping(cells.figure(it), it);
            if found.iter().any(Option::is_some) {
                row(name, found.map(|it| it.map_or(Cell::text("–"), cell)));
            }
        }
    }
    table
}
