//! The front page: the headlines, and then each family's largest errors.

use anyhow::Result;
use itertools::Itertools;
use serde_json::json;
use ulpwise::registry::Promise;

use super::cells::{self, Cells};
use super::contents::{Contents, NOT_MEASURED};
use super::html::{Cell, Section, Table};
use super::{Pages, speed};
use crate::evidence::Scope;
use crate::function::{Function, Tier};
use crate::number::Type;
use crate::record::Method;
use crate::region::Region;

pub fn write(contents: &Contents, releases: &[String], pages: &Pages) -> Result<()> {
    let cells = Cells { contents, root: "" };
    let page = json!({
        "name": contents.edition.name,
        "edition": contents.edition.to_string(),
        "is_project": contents.is_project(),
        "description": contents.workspace.project.as_ref().and_then(|project| project.description.as_ref()),
        "functions": contents.functions().len(),
        "tiers": (!contents.is_project()).then(|| tiers(cells)),
        "releases": releases,
        "sections": contents.families().map(|family| family_section(cells, family)).collect_vec(),
    });
    pages.render("index.md", "overview.md", &page)
}

fn tiers(cells: Cells) -> Table {
    let header = ["Tier", "Promise in f32 and f64", "Largest error in f32", "Largest error in f64", "Speed"];
    let mut table = Table::new("tiers", header);
    let ours = [
        (Tier::Accurate, Promise::Faithful, "on every input, with the same bits on every target"),
        (Tier::Fast, Promise::Fast, "on a stated range"),
    ];
    for (tier, promise, reach) in ours {
        let has_it =
            |it: &&Function| if tier == Tier::Fast { it.catalog.fast.is_some() } else { it.catalog.promise == promise };
        let functions = cells.contents.functions().iter().filter(has_it).collect_vec();
        let promise = Cell::text(promise.bound(32)).note(reach);
        let [narrow, wide] = [Type::F32, Type::F64].map(|ty| headline(cells, &functions, ty, tier));
        table.row(Cell::text(tier), [promise, narrow, wide, speed::headline(cells.contents, tier)]);
    }
    let compared = |ty| Cell::text("by library").link(format!("compare/{ty}.html"));
    let promise = Cell::text("none").note("it is the target's own function, such as the C library's");
    table.row(
        Cell::text(Tier::Platform),
        [promise, compared(Type::F32), compared(Type::F64), Cell::text("not vectorised")],
    );
    table
}

/// The worst of these functions. It is a bound on them all only if each was run on every input.
fn headline(cells: Cells, functions: &[&Function], ty: Type, tier: Tier) -> Cell {
    let largest = functions.iter().filter_map(|function| cells.largest(function, ty, tier, None)).collect_vec();
    let Some(worst) = largest.iter().max_by_key(|it| it.figures.max_ulp.0.to_bits()) else {
        return Cell::absent(NOT_MEASURED);
    };
    let bounded =
        largest.iter().filter(|it| (it.figures.method, it.scope) == (Method::Exhaustive, Scope::Whole)).count();
    let evidence = match bounded {
        0 => format!("the largest found in {} functions", largest.len()),
        _ => format!("the largest found in {} functions, {bounded} of them run on every input", largest.len()),
    };
    let page = format!("functions/{}.html#{}", worst.function.name(), worst.anchor());
    let cell = cells::error(worst).link(page).then(format!(" ULP, in {}", worst.function.name())).note(evidence);
    cells.with_breach(cells::qualified(cell, worst), largest.iter().copied())
}

/// Our tiers across their targets, and beside them the C libraries. The other libraries have pages of their own.
fn family_section(cells: Cells, family: &[Function]) -> Section {
    let (contents, types) = (cells.contents, cells::columns(&family[0]));
    let second = if contents.is_project() { "Promise" } else { "Tier and promise" };
    let mut table = Table::new("by-type promised", ["Function", second].into_iter().chain(types.map(Type::name)));
    for function in family {
        for &tier in contents.own_tiers().iter().filter(|&&tier| function.offers.iter().any(|it| it.tier == tier)) {
            let figures = types.map(|ty| cells.tier(function, ty, tier));
            table.row(cells.function(function), [promises(contents, function, tier)].into_iter().chain(figures));
        }
        let c_libraries =
            contents.of_tier(Tier::Platform).filter(|of| !contents.is_project() && of.target.listed.is_none());
        for of in c_libraries.filter(|&of| types.iter().any(|&ty| !contents.evidence(function, ty, of).is_empty())) {
            let figures = types.map(|ty| cells.status(function, ty, of));
            let tier = Cell::text(Tier::Platform).note(of.target.name());
            table.row(cells.function(function), [tier].into_iter().chain(figures));
        }
    }
    Section::new(&family[0].family, table)
}

/// Each distinct promise of a tier, with its types unless it is for them all.
fn promises(contents: &Contents, function: &Function, tier: Tier) -> Cell {
    let offers = function.offers.iter().filter(|offer| offer.tier == tier).sorted_by_key(|offer| offer.ty);
    let worded = offers.map(|offer| {
        let is_everywhere = function.promised_domain(offer).arguments == Region::all(function.argument_shape(offer.ty));
        let reach = if is_everywhere { "" } else { " in range" };
        (offer.ty, offer.promise.as_ref().map_or("no promise".to_owned(), |it| format!("{}{reach}", it.bound)))
    });
    let worded = worded.collect_vec();
    let groups = worded.chunk_by(|a, b| a.1 == b.1).rev().map(|group| match group.len() == worded.len() {
        true => group[0].1.clone(),
        false => format!("{}: {}", group.iter().map(|(ty, _)| ty).join(", "), group[0].1),
    });
    match contents.is_project() {
        true => Cell::text(groups.collect_vec().join("; ")),
        false => Cell::text(tier).each(groups, Cell::note),
    }
}
