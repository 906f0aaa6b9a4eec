//! `check`: whether the promises hold, on records that still describe the code. It measures nothing.

use anyhow::Result;
use itertools::Itertools;
use rayon::prelude::*;
use serde::Serialize;
use ulpwise::registry::Bound;

use crate::function::{Promise, Tier};
use crate::number::Row;
use crate::record::{Entry, Figures, Property};
use crate::subject::{Freshness, Subject, freshness_elsewhere};
use crate::target::Target;
use crate::workspace::{Selection, Workspace};

/// What `check` or `verify` found.
#[derive(Default, Serialize)]
pub struct Report {
    /// How many records were looked at.
    pub records: usize,
    pub failures: Vec<String>,
    pub warnings: Vec<String>,
}

pub fn check(workspace: &Workspace, selection: &Selection) -> Result<Report> {
    // Another C library promises nothing, so it is not ours to keep fresh.
    let is_ours = |tier| tier != Tier::Platform || workspace.project.is_some() || selection.library.is_some();
    let entries = workspace.entries(selection)?.into_iter().filter(|entry| is_ours(entry.record.tier)).collect_vec();
    let subjects = runnable(workspace, selection, is_ours)?;
    let mut report = Report { records: entries.len(), ..Report::default() };

    let freshness = |entry: &Entry| match subjects.iter().find(|subject| subject.is_described_by(entry)) {
        Some(subject) => Ok((subject.freshness(&entry.record)?, true)),
        None => Ok((freshness_elsewhere(workspace.function(&entry.function)?, &entry.record)?, false)),
    };
    let states: Vec<_> = entries.par_iter().map(freshness).collect::<Result<_>>()?;
    for (entry, &(freshness, is_here)) in entries.iter().zip(&states) {
        let reason = match freshness {
            Freshness::Fresh => None,
            Freshness::SpecChanged => Some("its ranges or claims have changed"),
            Freshness::ScalarChanged => Some("the scalar calls' outputs have changed"),
            Freshness::OutputsChanged => Some("the function's outputs have changed"),
        };
        let list = if is_here { &mut report.failures } else { &mut report.warnings };
        list.extend(reason.map(|reason| format!("stale record: {entry}: {reason}")));
        if is_here || reason.is_none() {
            report.failures.extend(broken_promises(workspace, entry));
        }
    }

    let whole = entries.iter().zip(&states).filter(|(entry, _)| entry.record.range.is_none());
    let standing = whole.filter(|(_, (freshness, is_here))| *is_here || *freshness == Freshness::Fresh);
    let standing = standing.map(|(entry, _)| entry).collect_vec();
    let mut unmeasured = Vec::new();
    for subject in subjects.iter().filter(|subject| !standing.iter().any(|entry| subject.is_described_by(entry))) {
        if is_required(subject, &standing, selection) {
            report.failures.push(format!("missing record: {subject}"));
        } else if subject.tier == Tier::Accurate && differs_from_scalar(subject)? {
            report.failures.push(format!("broken promise: {subject}: its bits are not those of the scalar calls"));
        } else {
            unmeasured.push(&subject.target.name);
        }
    }
    let counts = unmeasured.into_iter().sorted().dedup_with_count();
    report
        .warnings
        .extend(counts.map(|(count, target)| format!("{count} record(s) have not been measured on {target}")));
    Ok(report)
}

/// What this machine has of the tiers that are ours.
fn runnable<'a>(
    workspace: &'a Workspace,
    selection: &Selection,
    is_ours: impl Fn(Tier) -> bool,
) -> Result<Vec<Subject<'a>>> {
    let is_wanted = |tier: &Tier| is_ours(*tier) && (selection.tiers.is_empty() || selection.tiers.contains(tier));
    let tiers = Tier::ALL.into_iter().filter(is_wanted).collect_vec();
    if tiers.is_empty() {
        return Ok(Vec::new());
    }
    let subjects = workspace.demanded(&Selection { tiers, ..selection.clone() })?.into_par_iter();
    subjects
        .map(|subject| Ok(subject.unsupported()?.is_none().then_some(subject)))
        .filter_map(Result::transpose)
        .collect()
}

/// Each function needs a record somewhere. A target that has records needs them all, unless it is one that the
/// machine which measured the rest may have lacked.
fn is_required(subject: &Subject, stored: &[&Entry], selection: &Selection) -> bool {
    let key = (subject.function.name(), subject.ty, subject.tier);
    let has_another = stored.iter().any(|entry| (&*entry.function, entry.record.ty, entry.record.tier) == key);
    let is_published = stored.iter().any(|entry| entry.target.name == subject.target.name);
    let is_common = [Target::Scalar, Target::Avx2].iter().any(|target| target.name() == subject.target.name.as_str());
    !has_another || !selection.targets.is_empty() || (is_published && is_common)
}

fn differs_from_scalar(subject: &Subject) -> Result<bool> {
    let everywhere = &subject.domain.arguments;
    let scalar = subject.as_scalar().map(|scalar| scalar.fingerprint(everywhere)).transpose()?;
    Ok(scalar != Some(subject.fingerprint(everywhere)?))
}

/// The figures that a promise is held to.
pub fn promised_figures<'a>(promise: &Promise, entry: &'a Entry) -> Option<&'a Figures> {
    promise.range.as_ref().map_or(Some(&entry.record.all), |name| entry.record.in_range(name))
}

pub fn broken_promises(workspace: &Workspace, entry: &Entry) -> Vec<String> {
    let Some(promise) = workspace.promise(entry) else { return Vec::new() };
    let Some(figures) = promised_figures(promise, entry) else { return Vec::new() };
    let record = &entry.record;
    let shape = workspace.owner(entry).expect("it has a promise").argument_shape(record.ty);
    let at =
        |input: Option<Row>| input.map_or(String::new(), |input| format!(" at {input} ({})", shape.decimals(input)));

    let mut faults = Vec::new();
    let holds = match promise.bound {
        Bound::Exact => figures.misrounded == 0 && figures.max_ulp.0 == 0.0,
        Bound::CorrectlyRounded => figures.misrounded == 0 && figures.max_ulp.0 <= 0.5,
        Bound::Normwise => {
            figures.max_normwise.is_none_or(|error| error.0 < libm::scalbn(2.0, -(record.ty.precision() as i32)))
        }
        Bound::Under(limit) => figures.max_ulp.0 < limit,
        Bound::AtMost(limit) => figures.max_ulp.0 <= limit,
    };
    if !holds {
        let found = match figures.max_normwise.filter(|_| promise.bound == Bound::Normwise) {
            Some(error) => format!("{} off{}", error.scientific(2), at(figures.max_normwise_input)),
            None => format!("{} ULP off{}", figures.max_ulp, at(figures.worst_input)),
        };
        faults.push(format!("it is to be {}, but is {found}", promise.bound));
    }
    if figures.wrong_specials > 0 {
        faults.push(format!("{} wrong special(s), as{}", figures.wrong_specials, at(figures.wrong_special_input)));
    }
    if record.tier == Tier::Accurate {
        // A result under 1 ULP may step back by one number, so monotonicity is reported and not promised.
        let promised = record.properties.iter().filter(|outcome| outcome.property != Property::Monotonic);
        let refuted = promised.filter(|outcome| outcome.counter_example.is_some());
        faults.extend(refuted.map(|outcome| format!("{} fails{}", outcome.property, at(outcome.counter_example))));
        if record.scalar_fingerprint != Some(record.fingerprint) {
            faults.push("its bits are not those of the scalar calls".to_owned());
        }
    }
    faults.into_iter().map(|fault| format!("broken promise: {entry}: {fault}")).collect()
}
