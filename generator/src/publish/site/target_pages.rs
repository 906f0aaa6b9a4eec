//! The list of targets, and each one's page.

use anyhow::Result;
use askama::Template;
use itertools::Itertools;
use rayon::prelude::*;

use super::cells::{self, Cells};
use super::contents::{Column, Contents, Status};
use super::known_targets::Known;
use super::pages::Pages;
use super::table::{Cell, Section, Table, anchor_of};
use crate::catalog::{Function, Identity};
use crate::number::Type;
use crate::publish::Scope;

#[derive(Template)]
#[template(path = "by-target.md")]
struct ListPage {
    table: Table,
}

#[derive(Template)]
#[template(path = "target.md")]
struct TargetPage<'a> {
    id: String,
    label: &'a str,
    identity: &'a Identity,
    is_measured: bool,
    enable: Option<&'a str>,
    /// The document that states its limits.
    documented: Option<&'a str>,
    sections: Vec<Section>,
    unsupported: Table,
}

pub fn write(contents: &Contents, pages: &Pages) -> Result<()> {
    pages.render("by-target.md", &ListPage { table: coverage(Cells { contents, root: "" }) })?;
    contents.targets.par_iter().try_for_each(|target| target_page(Cells { contents, root: "../" }, target, pages))
}

/// Each of a target's cells that has a status.
fn statuses<'a>(
    contents: &'a Contents,
    target: &'a Known,
) -> impl Iterator<Item = (&'a Function, Type, Column<'a>, Status<'a>)> {
    let rows = contents.functions().iter().flat_map(|function| Column::all_on(target).map(move |of| (function, of)));
    rows.flat_map(move |(function, of)| {
        function.types().filter_map(move |ty| Some((function, ty, of, contents.status(function, ty, of)?)))
    })
}

fn coverage(cells: Cells) -> Table {
    let header =
        ["Target", "What it is", "Tiers", "Measured", "Unsupported", "Not measured", "Documented limits exceeded"];
    let mut table = Table::new("boxed prose", header);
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
                Status::NotAsked(_) | Status::NotMeasured => counts[2] += 1,
            }
        }
        let Some(first) = Column::all_on(target).next() else { continue };
        let tiers = Column::all_on(target).map(|of| of.tier).join(", ");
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
    for same in gaps.collect_vec().chunk_by(|a, b| (a.0.name, a.1, a.3) == (b.0.name, b.1, b.3)) {
        let ((function, tier, _, reason), types) = (same[0], same.iter().map(|gap| gap.2).join(" "));
        unsupported.row(cells.function(function), [Cell::text(tier), Cell::text(types), Cell::text(reason)]);
    }
    let families = cells.contents.families().map(|family| (family, target_table(cells, target, family)));
    let was_asked = |family: &[Function]| all.iter().any(|(function, ..)| function.family == family[0].family);
    let sections = families.filter(|(family, _)| was_asked(family));
    let sections = sections.map(|(family, table)| Section::new(&family[0].family, table));
    let page = TargetPage {
        id: anchor_of(target.name().as_str()),
        label: &target.label,
        identity: &target.identity,
        is_measured,
        enable: target.optional.and_then(|target| target.enable.as_deref()),
        documented: limit.map(|limit| limit.source),
        sections: sections.collect(),
        unsupported,
    };
    pages.render(&format!("targets/{}.md", target.name()), &page)
}

/// A row for all the inputs, and one for each test range. What is unsupported in every type has a list of its own.
fn target_table(cells: Cells, target: &Known, family: &[Function]) -> Table {
    let (contents, types) = (cells.contents, cells::columns(&family[0]));
    let mut table = Table::new("by-type", ["Function", "Tier and range"].into_iter().chain(types.map(Type::name)));
    for (function, of) in family.iter().flat_map(|function| Column::all_on(target).map(move |of| (function, of))) {
        let is_open = |ty| matches!(contents.status(function, ty, of), Some(Status::Measured(_) | Status::NotMeasured));
        if !function.types().any(is_open) {
            continue;
        }
        let mut row = |range: &str, figures: [Cell; 4]| {
            let name = if contents.is_project() { Cell::text(range) } else { Cell::text(of.tier).note(range) };
            table.row(cells.function(function), [name].into_iter().chain(figures));
        };
        row(
            if of.tier.has_range() { "promised range" } else { "whole domain" },
            types.map(|ty| cells.status(function, ty, of)),
        );
        for name in function.range_names() {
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
