//! `bench`.

use anyhow::{Result, bail, ensure};
use itertools::Itertools;
use serde_json::json;

use crate::output::{Status, Table, print};
use crate::selection::{Purpose, Selection};
use builtin::speed::Others;
use builtin::speed::bench::{self, Bench};
use model::catalog::{Driver, Function, Vendor};
use model::speed::record::{Case, DROP_IN, IN_CACHE, Run, Timing};
use model::speed::score::{Headline, headlines};
use model::support::note;

pub fn bench(selection: &Selection, lengths: &[usize], json: bool) -> Result<Status> {
    let workspace = selection.workspace;
    let is_ours = !workspace.catalog.is_project() && workspace.callable.is_none();
    ensure!(is_ours, "bench times only ulpwise and the libraries that it is compared with, and not your own library");
    selection.check_target_names(&[])?;
    let (functions, others) = (functions(selection)?, others(selection)?);
    let has_rows = selection.functions.is_empty() && lengths.contains(&IN_CACHE);
    let run = Bench { functions, has_rows, lengths, others, is_wanted: &|key| selection.includes(key) }.run()?;
    if selection.tiers.is_empty() && selection.targets.is_empty() && selection.skipped.is_empty() {
        run.save(&workspace.data)?;
        note!("The timings are in {}", run.path(&workspace.data).display());
    } else {
        note!("The timings are not stored, since they leave out some tiers or targets.");
    }
    let goals = headlines(&run);
    let printed = json!({ "cpu": run.cpu, "targets": run.targets, "cases": run.cases, "goals": goals });
    print(json, &printed, || format!("{}\n\n{}", timings(&run).text(), goal_table(&goals).text()))
}

fn functions<'a>(selection: &Selection<'a>) -> Result<Vec<&'a Function>> {
    if selection.functions.is_empty() {
        return Ok(selection.functions().filter(|function| bench::is_timed_by_default(function)).collect());
    }
    if let Some(function) = selection.functions.iter().find(|function| !bench::can_time(function)) {
        bail!(
            "`{}` cannot be timed: bench takes ulpwise's functions of real numbers, powi, remquo, cexp, and the complex circular functions",
            function.name
        );
    }
    Ok(selection.functions.iter().copied().unique_by(|function| function.name).collect())
}

fn others(selection: &Selection) -> Result<Others> {
    let mut others = Others::default();
    for target in selection.wanted_targets(Purpose::Measure)? {
        let opened = match (target.driver, &target.timed) {
            (Driver::Vendor(vendor), _) => others.open_vendor(target, vendor),
            (_, Some(file)) => selection.identity_of(target).and_then(|identity| others.open_arrays(identity, file)),
            _ => continue,
        };
        if let Err(cause) = opened {
            ensure!(selection.targets.is_empty(), "this machine lacks the target `{}` ({cause:#})", target.name);
            note!("skipped {}, which this machine lacks ({cause:#})", target.name);
        } else if target.driver == Driver::Vendor(Vendor::Libmvec)
            && let Err(cause) = others.open_drop_in(target)
        {
            note!("skipped {DROP_IN}, since {cause:#}");
        }
    }
    Ok(others)
}

fn timings(run: &Run) -> Table<10> {
    let row = |case: &Case, Timing { target, tier, ns, spread, off_by }: &Timing| {
        [
            case.function.to_string(),
            case.ty.to_string(),
            case.mode.to_string(),
            case.inputs.to_string(),
            case.length.to_string(),
            format!("{target} {tier}{}", off_by.map_or(String::new(), |error| format!(", off by {error:.0e}"))),
            format!("{ns:.3}"),
            format!("{:.0}%", spread * 100.0),
            format!("{:.2}", ns / case.timings[0].ns),
            format!("{:.3}", case.copy),
        ]
    };
    Table {
        header: ["function", "type", "mode", "inputs", "length", "implementation", "ns", "spread", "ratio", "copy"],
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
