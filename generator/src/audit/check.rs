//! `check`: whether the promises hold, on records that still describe the code.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use itertools::Itertools;
use rayon::prelude::*;

use super::Report;
use super::fault_entries::known_fault_entries;
use super::limits::broken_limit;
use super::promises::{mended_faults, new_faults};
use crate::catalog::{Backend, Catalog, FunctionName, Tier};
use crate::measure;
use crate::number::Type;
use crate::records::{Entry, Figures, Freshness, Method, Staleness, is_of_this_code};
use crate::target::Subject;

const OUTPUTS_CHANGED: &str = "the function's outputs have changed";
/// Nearly every machine has them.
const COMMON_BACK_ENDS: [Backend; 2] = [Backend::Scalar, Backend::Avx2];

/// Which implementations must have a record.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Coverage {
    /// Each needs one on some target. A common back end needs them all, if it has any.
    SomeTarget,
    EveryTarget,
}

/// `subjects` are the implementations that this machine can run, of which `entries` are the stored records.
pub fn check(catalog: &Catalog, entries: &[Entry], subjects: Vec<Subject>, coverage: Coverage) -> Result<Report> {
    let staleness = Staleness::default();
    let supported = subjects.into_par_iter().map(|it| Ok(staleness.unsupported(&it)?.is_none().then_some(it)));
    let subjects: Vec<_> = supported.filter_map(Result::transpose).collect::<Result<_>>()?;
    let by_key: HashMap<_, _> = subjects.iter().map(|subject| (subject.key(), subject)).collect();
    let subject_of = |entry: &Entry| by_key.get(&entry.key()).copied();
    let freshness = |entry: &Entry| staleness.of(catalog.function(&entry.function)?, entry, subject_of(entry));
    let states: Vec<_> = entries.par_iter().map(freshness).collect::<Result<_>>()?;

    let fresh = entries.iter().zip(&states).filter(|(_, freshness)| **freshness == Freshness::Fresh);
    let vouched: HashSet<_> =
        fresh.filter(|(entry, _)| is_on_a_common_back_end(entry)).map(|(it, _)| kernel(it)).collect();
    // The code has since been measured on a machine without that record's target, so the record counts as missing.
    let is_left_behind = |entry: &Entry, subject: &Subject| {
        coverage == Coverage::SomeTarget
            && !is_on_a_common_back_end(entry)
            && vouched.contains(&kernel(entry))
            && !is_of_this_code(subject.function, &entry.record, None)
    };

    let mut report = Report { records: entries.len(), ..Report::default() };
    let (mut standing, mut unconfirmed, mut broken) = (Vec::new(), Vec::new(), Vec::new());
    for (entry, freshness) in entries.iter().zip(states) {
        let subject = subject_of(entry);
        if subject.is_some_and(|subject| is_left_behind(entry, subject)) {
            continue;
        }
        let reason = why_stale(entry, subject, freshness);
        // Only a machine that has the target can measure it again.
        let list = if subject.is_some() { &mut report.failures } else { &mut report.warnings };
        list.extend(reason.iter().map(|reason| format!("stale record: {entry}: {reason}")));
        if subject.is_none() && reason.is_some() {
            continue;
        }
        standing.extend(entry.record.range.is_none().then_some(entry));
        let faults = match (subject, freshness) {
            (Some(subject), Freshness::CodeChanged | Freshness::FaultsChanged) => {
                faults_now(catalog, entry, subject, freshness, entries, &staleness)?
            }
            _ => new_faults(catalog, entry),
        };
        // A stale record cannot tell where the faults are now.
        let has_figures = reason.is_none() && catalog.is_project();
        broken
            .extend(subject.filter(|_| has_figures && !(faults.is_empty() && lacking_range(catalog, entry).is_none())));
        report.failures.extend(faults.into_iter().chain(lacking_range(catalog, entry)));
        report.warnings.extend(mended_faults(catalog, entry).into_iter().filter(|_| reason.is_none()));
        if freshness == Freshness::FaultsChanged {
            report
                .warnings
                .push(format!("{entry}: its known faults have changed: run `ulpgen measure` to store their figures"));
        }
        if entry.record.all.undecided > 0 {
            report
                .warnings
                .push(format!("{entry}: the formula leaves {} input(s) undecided", entry.record.all.undecided));
        }
        unconfirmed.extend((subject.is_none() && freshness == Freshness::CodeChanged).then_some(entry));
    }
    for subject in broken.into_iter().unique_by(|subject| subject.key()) {
        let Some(implementation) = catalog.implementation_of(subject.key()) else { continue };
        match known_fault_entries(subject, implementation, entries, &staleness) {
            Ok(entries) => report.known_faults.extend(entries),
            Err(error) => report.warnings.push(format!("cannot find the range of the faults of {subject}: {error:#}")),
        }
    }
    report_unconfirmed(&unconfirmed, coverage, &mut report);
    report_missing(&subjects, &standing, coverage, &staleness, &mut report)?;
    let with_limits = subjects.par_iter().filter(|it| it.function.has_limits(it.tier));
    report.failures.extend(with_limits.filter_map(|it| broken_limit(it).transpose()).collect::<Result<Vec<_>>>()?);
    Ok(report)
}

fn why_stale(entry: &Entry, subject: Option<&Subject>, freshness: Freshness) -> Option<String> {
    let reason = match freshness {
        Freshness::Fresh | Freshness::CodeChanged | Freshness::FaultsChanged => return None,
        Freshness::SpecChanged => "its ranges or claims have changed, or its inputs",
        Freshness::QuestionChanged => "its formula has changed, or ulpgen now calls it or judges it otherwise",
        Freshness::ScalarChanged => "the scalar calls' outputs have changed",
        Freshness::OutputsChanged => OUTPUTS_CHANGED,
    };
    let users = subject.filter(|it| it.users.is_some() && freshness == Freshness::OutputsChanged);
    let cause = users.and_then(|subject| match measure::vet(subject, None) {
        Err(refusal) => Some(format!(": {refusal:#}")),
        Ok(()) => is_of_this_code(subject.function, &entry.record, Some(subject)).then(|| {
            ", though its code has not. They depend on something else, such as the CPU, the environment or earlier calls"
                .to_owned()
        }),
    });
    Some(reason.to_owned() + &cause.unwrap_or_default())
}

fn lacking_range(catalog: &Catalog, entry: &Entry) -> Option<String> {
    let promise = catalog.implementation_of(entry.key())?.promise.as_ref().filter(|_| entry.record.range.is_none())?;
    promise
        .known_faults
        .iter()
        .find(|fault| fault.inputs.is_none())
        .map(|_| format!("known fault without a range: {entry}: it excuses nothing until its entry has a `range`"))
}

fn is_on_a_common_back_end(entry: &Entry) -> bool {
    COMMON_BACK_ENDS.iter().any(|backend| backend.identity().name == entry.target.name)
}

fn kernel(entry: &Entry) -> (FunctionName, Type, Tier) {
    (entry.function, entry.record.ty, entry.record.tier)
}

/// Runs the evidence of a record again: its fingerprint cannot vouch for code that has changed, nor its figures for the
/// ranges of other known faults.
fn faults_now(
    catalog: &Catalog,
    entry: &Entry,
    subject: &Subject,
    freshness: Freshness,
    stored: &[Entry],
    staleness: &Staleness,
) -> Result<Vec<String>> {
    let record = &entry.record;
    if let Err(refusal) = measure::vet(subject, Some(&record.region(subject.function)?)) {
        return Ok(vec![format!("stale record: {entry}: {refusal:#}")]);
    }
    let has_its_ranges = freshness != Freshness::FaultsChanged;
    if has_its_ranges && record.all.method == Method::Exhaustive && measure::keeps_bound(subject, record, staleness)? {
        return Ok(new_faults(catalog, entry));
    }
    let Some(now) = measure::measured_again(subject, record, record.effort, stored, staleness)? else {
        return Ok(Vec::new());
    };
    let mut faults = new_faults(catalog, &now);
    if !has_its_ranges {
        return Ok(faults);
    }
    if record.all.method != Method::Exhaustive && faults.is_empty() {
        // Its stored worst inputs still give their results, though beside other inputs than in this run.
        faults = new_faults(catalog, entry);
    } else if record.all.method == Method::Exhaustive && now.record.output_hash != record.output_hash {
        let Figures { max_ulp, worst_input, .. } = now.record.all;
        let worst = worst_input
            .map_or(String::new(), |input| format!(", and its largest error is now {max_ulp} ULP at {input}"));
        faults.insert(0, format!("stale record: {entry}: {OUTPUTS_CHANGED}{worst}"));
    }
    Ok(faults)
}

/// A target that was asked for by name must be vouched for.
fn report_unconfirmed(entries: &[&Entry], coverage: Coverage, report: &mut Report) {
    let list = if coverage == Coverage::EveryTarget { &mut report.failures } else { &mut report.warnings };
    for same in entries.chunk_by(|a, b| a.target.name == b.target.name) {
        let (target, count) = (&same[0].target.name, same.len());
        let functions = same.iter().map(|entry| entry.function).dedup().collect_vec();
        let named = functions.iter().take(5).join(", ") + if functions.len() > 5 { " and more" } else { "" };
        list.push(format!(
            "{target} cannot be run here, and {count} of its record(s) are not of the present source: {named}. No bound \
             among them is published until `ulpgen measure` has run on a machine with that target"
        ));
    }
}

fn report_missing(
    subjects: &[Subject],
    stored: &[&Entry],
    coverage: Coverage,
    staleness: &Staleness,
    report: &mut Report,
) -> Result<()> {
    let keys: HashSet<_> = stored.iter().map(|entry| entry.key()).collect();
    let on_some_target: HashSet<_> = stored.iter().copied().map(kernel).collect();
    let common = COMMON_BACK_ENDS.map(|backend| backend.identity().name);
    let complete = common.iter().filter(|&name| keys.iter().any(|key| key.target == name)).collect_vec();
    let is_required = |it: &Subject| {
        coverage == Coverage::EveryTarget
            || !on_some_target.contains(&(it.function.name, it.ty, it.tier))
            || complete.contains(&&it.target.name)
    };
    let missing = subjects.iter().filter(|subject| !keys.contains(&subject.key())).collect_vec();
    let failure = |subject: &&Subject| {
        Ok(if is_required(subject) {
            Some(format!("missing record: {subject}"))
        } else if subject.tier.is_strict() && differs_from_scalar(subject, staleness)? {
            Some(format!("broken promise: {subject}: its bits are not those of the scalar calls"))
        } else {
            None
        })
    };
    let failures: Vec<_> = missing.par_iter().map(failure).collect::<Result<_>>()?;
    let tolerated = missing.iter().zip(&failures).filter(|(_, failure)| failure.is_none());
    let counts = tolerated.map(|(subject, _)| &subject.target.name).sorted().dedup_with_count();
    let warning = |(count, target)| format!("{count} record(s) have not been measured on {target}");
    report.warnings.extend(counts.map(warning));
    report.failures.extend(failures.into_iter().flatten());
    Ok(())
}

fn differs_from_scalar(subject: &Subject, staleness: &Staleness) -> Result<bool> {
    let Subject { function, ty, tier, ref domain, .. } = *subject;
    let scalar = staleness.scalar_fingerprint(function, ty, tier, &function.every_input(ty))?;
    Ok(scalar != Some(staleness.fingerprint(subject, &domain.arguments)?))
}
