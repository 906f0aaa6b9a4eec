//! The commands that time functions and compare timings.

use anyhow::Result;
use serde_json::json;

use super::Status;
use super::arguments::Format;
use super::output::{Table, print};
use crate::diff::Change;
use crate::speed::record::{Case, Run, Timing};
use crate::speed::score::{Headline, headlines};
use crate::speed::{bench, diff};
use crate::workspace::{Selection, Workspace};

pub fn bench(workspace: &Workspace, selection: &Selection, lengths: &[usize], json: bool) -> Result<Status> {
    let run = bench::run(workspace, selection, lengths)?;
    if selection.tiers.is_empty() && selection.targets.is_empty() && selection.skipped.is_empty() {
        run.save(&workspace.data)?;
        eprintln!("The timings are in {}", run.path(&workspace.data).display());
    } else {
        eprintln!("The timings are not stored, since they leave out some tiers or targets.");
    }
    let goals = headlines(&run);
    let printed = json!({ "cpu": run.cpu, "targets": run.targets, "cases": run.cases, "goals": goals });
    print(json, &printed, || format!("{}\n\n{}", timings(&run).text(), goal_table(&goals).text()))
}

fn timings(run: &Run) -> Table<10> {
    let row = |case: &Case, Timing { target, tier, ns, spread }: &Timing| {
        [
            case.function.clone(),
            case.ty.to_string(),
            case.mode.to_string(),
            case.inputs.to_string(),
            case.length.to_string(),
            format!("{target} {tier}"),
            format!("{ns:.3}"),
            format!("{:.0}%", spread * 100.0),
            format!("{:.2}", ns / case.timings[0].ns),
            format!("{:.3}", case.copy),
        ]
    };
    Table {
        header: ["function", "type", "mode", "inputs", "length", "contender", "ns", "spread", "ratio", "copy"],
        rows: run.cases.iter().flat_map(|case| case.timings.iter().map(move |timing| row(case, timing))).collect(),
    }
}

fn goal_table(goals: &[Headline]) -> Table<7> {
    let row = |it: &Headline| {
        [
            it.label.to_owned(),
            it.ty.to_string(),
            format!("{:.2}", it.mean),
            it.wanted_mean.map_or(String::new(), |mean| format!("{mean:.2}")),
            format!("{:.2} {}", it.worst_ratio, it.worst_function),
            format!("{:.2}", it.wanted_each),
            if it.is_met { "met" } else { "missed" }.to_owned(),
        ]
    };
    Table {
        header: ["speed-up of", "type", "mean", "goal", "least", "goal", ""],
        rows: goals.iter().map(row).collect(),
    }
}

pub fn diff(
    workspace: &Workspace,
    selection: &Selection,
    old: &str,
    new: Option<&str>,
    format: Format,
) -> Result<Status> {
    let own = workspace.data.to_string_lossy();
    let (old, new) = (diff::load(old, &workspace.data)?, diff::load(new.unwrap_or(&own), &workspace.data)?);
    let offers = workspace.offers(selection)?;
    let mut comparisons = diff::compare(&old, &new);
    comparisons.retain(|it| {
        offers.iter().any(|(function, offer)| (function.name(), offer.ty, offer.tier) == (&it.function, it.ty, it.tier))
    });

    let side = |side: Option<diff::Side>| side.map_or("-".to_owned(), |side| side.to_string());
    let rows = comparisons.iter().filter(|it| it.change != Change::Same).map(|it| {
        let case = format!("{}, {}, {}", it.mode, it.inputs, it.length);
        [
            it.function.clone(),
            it.ty.to_string(),
            it.tier.to_string(),
            case,
            side(it.old),
            side(it.new),
            it.change.to_string(),
        ]
    });
    let table =
        Table { header: ["function", "type", "tier", "case", "before", "after", "change"], rows: rows.collect() };
    let same = comparisons.len() - table.rows.len();
    let summary = format!("{} timing(s) differ, and {same} are the same to within their spread.", table.rows.len());
    print(format == Format::Json, &comparisons, || table.above(summary, format))
}
