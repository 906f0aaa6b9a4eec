//! The part of a function's page that is about one type.

use std::ptr;

use anyhow::Result;
use itertools::Itertools;
use serde::Serialize;

use super::cells::Cells;
use super::contents::{Contents, Status};
use super::details::Details;
use super::groups::{Group, groups, same_in_detail};
use super::known_targets::Column;
use super::pages::{Image, Pages};
use super::plot_sets::{Plotter, worth_plotting};
use super::side_by_side::side_by_side;
use super::table::Table;
use crate::plot::overflows;
use crate::{Evidence, view};
use model::catalog::{Function, Tier};
use model::number::Type;

#[derive(Serialize)]
pub struct TypeSection {
    ty: Type,
    side_by_side: Table,
    not_measured: Vec<TargetList>,
    /// [`PlotsAndDetails`], as HTML.
    evidence: String,
    has_other_targets: bool,
    /// The picture that says the most.
    #[serde(skip)]
    pub lead_image: Option<Image>,
    #[serde(skip)]
    pub others: Option<OthersSection>,
}

/// The same for the other targets, which have a page of their own.
#[derive(Serialize)]
pub struct OthersSection {
    ty: Type,
    evidence: String,
}

#[derive(Serialize)]
struct TargetList {
    /// `None` for the targets' own libraries.
    tier: Option<&'static str>,
    targets: Vec<String>,
}

#[derive(Serialize)]
struct PlotsAndDetails {
    ty: Type,
    plots: Vec<Image>,
    further_plots: Vec<Vec<Image>>,
    heat_maps: Vec<Image>,
    details: Vec<Details>,
}

impl TypeSection {
    /// Writes its plots too.
    pub fn new(cells: Cells, function: &Function, ty: Type, pages: &Pages) -> Result<Self> {
        let (contents, groups) = (cells.contents, groups(cells.contents, function, ty, same_in_detail));
        let plotted = worth_plotting(&groups.iter().collect_vec());
        let (others, own): (Vec<_>, Vec<_>) =
            groups.iter().partition(|group| group.of.is_apart() || is_repeat(group, &groups, &plotted));
        let overflows = &groups.first().map_or(Vec::new(), |group| overflows(function, group.record()));
        let shown = |groups: &[&Group], folder: &str| -> Result<_> {
            let plotter = Plotter { contents, function, ty, overflows, pages, folder };
            let is_here = |it: &&Group| groups.iter().any(|group| ptr::eq(*group, *it));
            let plotted = plotted.iter().copied().filter(is_here).collect_vec();
            let mut sets = plotter.sets(&plotted)?.into_iter();
            let data = PlotsAndDetails {
                ty,
                plots: sets.next().unwrap_or_default(),
                further_plots: sets.collect(),
                heat_maps: plotter.heat_maps(&plotted)?,
                details: groups.iter().map(|group| group.details(contents)).collect(),
            };
            // A project's close-up is of its contract's range.
            let is_ranged = contents.catalog.is_project() && function.of(ty).plotted.is_some();
            let html = contents.templates.render("evidence.html", &data)?;
            Ok((html, data.heat_maps.into_iter().chain(data.plots.into_iter().skip(is_ranged.into())).next()))
        };
        let not_measured = target_lists(contents, |of| {
            matches!(contents.library_status(function, ty, of)?, Status::NotMeasured).then(|| {
                let limit = contents.documented(function, ty, of).and_then(|it| it.limit_text());
                let limit = limit.map(|limit| format!(" (documented: {limit})")).unwrap_or_default();
                format!("{}{limit}", of.library().unwrap_or(&of.target.label))
            })
        });
        let (evidence, lead_image) = shown(&own, "functions/")?;
        let others = (!others.is_empty()).then(|| shown(&others, "others/")).transpose()?;
        let others = others.map(|(evidence, _)| OthersSection { ty, evidence });
        let detailed =
            own.iter().flat_map(|group| group.members.iter().copied().flatten()).map(Evidence::anchor).collect();
        let (side_by_side, has_other_targets) = (side_by_side(cells, function, ty, &detailed), others.is_some());
        Ok(Self { ty, side_by_side, not_measured, evidence, has_other_targets, lead_image, others })
    }
}

/// A tier with the same bits everywhere needs only its plotted records and its largest error on the function's page.
fn is_repeat(group: &Group, groups: &[Group], plotted: &[&Group]) -> bool {
    let of_tier = groups.iter().filter(|it| it.of.tier == group.of.tier);
    let lead = view::leading(of_tier.flat_map(|it| it.members.iter().copied().flatten()));
    let has_lead =
        lead.is_some_and(|lead| group.members.iter().copied().flatten().any(|it| ptr::eq(it, lead.evidence)));
    let is_whole = group.record().range.is_none();
    group.of.tier.is_strict() && is_whole && !has_lead && !plotted.iter().any(|it| ptr::eq(*it, group))
}

/// For each tier, the targets that `name` gives a name.
fn target_lists(contents: &Contents, name: impl Fn(Column) -> Option<String>) -> Vec<TargetList> {
    let list = |tier: Tier| TargetList {
        tier: tier.distinction(),
        targets: contents.of_tier(tier).filter_map(&name).unique().collect_vec(),
    };
    Tier::ALL.into_iter().map(list).filter(|list| !list.targets.is_empty()).collect()
}
