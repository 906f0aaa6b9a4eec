//! The commands that make, judge and compare records.

use std::path::PathBuf;

use anyhow::{Error, Result, ensure};
use itertools::Itertools;
use serde::Serialize;

use super::Status;
use super::arguments::{Depth, Format};
use super::output::{Table, print};
use crate::check::{Report, broken_promises};
use crate::diff::{self, Change};
use crate::function::Tier;
use crate::measure::shard::{self, Shard};
use crate::measure::{self, Plan, Request};
use crate::number::Type;
use crate::record::{Effort, Entry, Figures, Hash, PropertyOutcome};
use crate::target::TargetName;
use crate::workspace::{Selection, Workspace};

fn plan<'a>(workspace: &'a Workspace, selection: &Selection, depth: &Depth) -> Result<Plan<'a>> {
    let range = (!depth.range.is_empty()).then(|| depth.range.join(","));
    let request = Request { effort: depth.effort, range, force: depth.force };
    let plan = measure::plan(workspace.subjects(selection)?, &request, &workspace.store().load()?)?;
    let is_empty = plan.jobs.is_empty() && plan.fresh.is_empty() && plan.failures.is_empty();
    let is_empty = is_empty && plan.unsupported.is_empty();
    ensure!(!is_empty, "that range lies outside the one that the fast tier, or the platform tier, is measured on");
    Ok(plan)
}

pub fn measure(workspace: &Workspace, selection: &Selection, depth: &Depth) -> Result<(Vec<Entry>, Status)> {
    let plan = plan(workspace, selection, depth)?;
    if !plan.fresh.is_empty() {
        eprintln!("{} stored record(s) are fresh and deep enough", plan.fresh.len());
    }
    match &plan.unsupported[..] {
        few @ ([] | [_] | [_, _]) => few.iter().for_each(|gap| eprintln!("{gap}")),
        many => eprintln!("{} cell(s) are unsupported", many.len()),
    }
    let outcome = measure::measure(plan, &workspace.store());
    let status = report_promises(workspace, &outcome.entries).max(report_failures(&outcome.failures));
    Ok((outcome.entries, status))
}

pub fn measure_shard(
    workspace: &Workspace,
    selection: &Selection,
    depth: &Depth,
    shard: Shard,
    json: bool,
) -> Result<Status> {
    let (paths, failures) = shard::measure(plan(workspace, selection, depth)?, shard, &workspace.data);
    let status = report_failures(&failures);
    if paths.is_empty() && failures.is_empty() {
        eprintln!(
            "Every stored record is fresh and deep enough, so there is nothing to merge. --force measures them again."
        );
    }
    print(json, &paths, || paths.iter().map(|path| path.display()).join("\n")).map(|_| status)
}

pub fn merge(workspace: &Workspace, places: Vec<PathBuf>, json: bool) -> Result<Status> {
    let places = if places.is_empty() { vec![workspace.data.join("shards")] } else { places };
    let entries = shard::merge(&places, &workspace.store())?;
    print_entries(&entries, json)?;
    Ok(report_promises(workspace, &entries))
}

fn report_promises(workspace: &Workspace, entries: &[Entry]) -> Status {
    let faults = entries.iter().flat_map(|entry| broken_promises(workspace, entry)).collect_vec();
    faults.iter().for_each(|fault| eprintln!("{fault}"));
    if faults.is_empty() { Status::Fine } else { Status::Broken }
}

fn report_failures(failures: &[Error]) -> Status {
    failures.iter().for_each(|error| eprintln!("error: {error:#}"));
    if failures.is_empty() { Status::Fine } else { Status::Trouble }
}

/// A record as `--json` prints it.
#[derive(Serialize)]
struct Printed<'a> {
    function: &'a str,
    #[serde(rename = "type")]
    ty: Type,
    tier: Tier,
    target: &'a TargetName,
    range: &'a Option<String>,
    effort: Effort,
    #[serde(flatten)]
    figures: &'a Figures,
    output_hash: Hash,
    ranges: Vec<PrintedRange<'a>>,
    properties: &'a [PropertyOutcome],
}

#[derive(Serialize)]
struct PrintedRange<'a> {
    name: &'a str,
    over: &'a str,
    #[serde(flatten)]
    figures: &'a Figures,
}

pub fn print_entries(entries: &[Entry], json: bool) -> Result<()> {
    let printed = entries.iter().map(|Entry { function, target, record }| Printed {
        function,
        ty: record.ty,
        tier: record.tier,
        target: &target.name,
        range: &record.range,
        effort: record.effort,
        figures: &record.all,
        output_hash: record.output_hash,
        ranges: record
            .ranges
            .iter()
            .map(|it| PrintedRange { name: &it.name, over: &it.over, figures: &it.figures })
            .collect(),
        properties: &record.properties,
    });
    let row = |Entry { function, target, record }: &Entry| {
        let all = &record.all;
        let example = all.wrong_special_input.map_or(String::new(), |input| format!(", as at {input}"));
        let refuted =
            record.properties.iter().filter_map(|it| Some(format!("{} at {}", it.property, it.counter_example?)));
        [
            function.clone(),
            record.ty.to_string(),
            record.tier.to_string(),
            target.name.to_string(),
            all.method.to_string(),
            all.inputs.to_string(),
            all.max_ulp.to_string(),
            all.worst_input.map_or(String::new(), |input| input.to_string()),
            format!("{}{example}", all.wrong_specials),
            refuted.collect_vec().join("; "),
        ]
    };
    let header =
        ["function", "type", "tier", "target", "method", "inputs", "max ULP", "worst input", "wrong specials", "fails"];
    print(json, &printed.collect_vec(), || Table { header, rows: entries.iter().map(row).collect() }.text()).map(drop)
}

pub fn print_report(report: &Report, json: bool) -> Result<Status> {
    report.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
    let summary = format!("{} record(s), {} failure(s)", report.records, report.failures.len());
    print(json, report, || report.failures.iter().chain([&summary]).join("\n"))?;
    Ok(if report.failures.is_empty() { Status::Fine } else { Status::Broken })
}

pub fn diff(
    workspace: &Workspace,
    selection: &Selection,
    old: &str,
    new: Option<&str>,
    format: Format,
) -> Result<Status> {
    let old = diff::load(old, &workspace.data)?;
    let new = new.map_or_else(|| workspace.store().load(), |new| diff::load(new, &workspace.data))?;
    workspace.check_targets(selection, &[&old[..], &new].concat())?;
    let comparisons = diff::compare(&workspace.select(selection, old)?, &workspace.select(selection, new)?);

    let side = |side: &Option<diff::Side>| side.as_ref().map_or("-".to_owned(), ToString::to_string);
    let rows = comparisons.iter().filter(|it| it.change != Change::Same).map(|it| {
        let range = it.range.clone().unwrap_or("all".to_owned());
        let (ty, tier, change) = (it.ty.to_string(), it.tier.to_string(), it.change.to_string());
        [it.function.clone(), ty, tier, it.target.clone(), range, side(&it.old), side(&it.new), change]
    });
    let header = ["function", "type", "tier", "target", "range", "ULP before", "ULP after", "change"];
    let table = Table { header, rows: rows.collect() };
    let summary =
        format!("{} figure(s) differ, and {} are the same.", table.rows.len(), comparisons.len() - table.rows.len());
    print(format == Format::Json, &comparisons, || table.above(summary, format))
}
