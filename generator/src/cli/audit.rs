//! `check` and `verify`.

use anyhow::Result;
use itertools::Itertools;

use super::output::{Status, print};
use super::selection::{Purpose, Selection};
use crate::audit::{self, Coverage, Report};
use crate::number::Type;
use crate::support::note;

pub fn check(selection: &Selection, json: bool) -> Result<Status> {
    let (catalog, mut entries) = (&selection.workspace.catalog, selection.stored()?);
    entries.retain(|entry| catalog.library_of(entry.key()).is_some_and(|library| library.is_checked));
    let coverage = if selection.targets.is_empty() { Coverage::SomeTarget } else { Coverage::EveryTarget };
    let mut report = audit::check(catalog, &entries, selection.subjects(Purpose::Check)?, coverage)?;
    if !catalog.is_project() && (selection.targets.is_empty() || entries.iter().any(|it| it.record.tier.is_ours())) {
        let is_selected =
            |name, tier| selection.wants(Type::F64, tier) && selection.functions().any(|it| it.name == name);
        report.failures.extend(audit::check_proofs(catalog, &selection.workspace.data, &entries, is_selected)?);
    }
    let listed = report.known_faults.join("\n\n");
    let status = print_report(report, json)?;
    if !listed.is_empty() {
        note!(
            "\nTo accept a fault for now, put its entry in the project file, with a reason. It takes the place of any \
             entry for that function with the same range, or with none:\n\n{listed}"
        );
    }
    Ok(status)
}

pub fn verify(selection: &Selection, json: bool) -> Result<Status> {
    let (entries, subjects) = (selection.stored()?, selection.subjects(Purpose::Verify)?);
    print_report(audit::verify(&selection.workspace.catalog, &entries, &subjects)?, json)
}

fn print_report(mut report: Report, json: bool) -> Result<Status> {
    if report.records == 0 && report.failures.is_empty() {
        let advice = "run `ulpgen measure` first, and check --data and the flags that select records";
        report.failures.push(format!("there is no record to look at: {advice}"));
    }
    report.warnings.iter().for_each(|warning| note!("warning: {warning}"));
    let summary = format!("{} record(s), {} failure(s)", report.records, report.failures.len());
    print(json, &report, || report.failures.iter().chain([&summary]).join("\n"))?;
    Ok(if report.failures.is_empty() { Status::Success } else { Status::Failure })
}
