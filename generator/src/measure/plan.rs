//! Deciding what needs measuring: whatever is missing, stale, or less thorough than was asked for.

use std::collections::HashMap;

use anyhow::{Error, Result};
use itertools::{Itertools, izip};
use rayon::prelude::*;

use super::job::Prior;
use super::{Job, keeps_bound, properties, sweep, vet};
use crate::catalog::Function;
use crate::number::{Region, Row};
use crate::records::{
    Effort, Entry, Freshness, Method, MissedValue, Property, Record, Staleness, Store, Unsupported, source_hash,
};
use crate::support::Hash;
use crate::target::Subject;

/// One record that is wanted.
pub struct Task<'a> {
    pub subject: Subject<'a>,
    /// The inputs to confine it to, if not all.
    pub limit: Option<Region>,
    pub effort: Effort,
    /// Measure it even if its record is fresh.
    pub force: bool,
}

#[derive(Default)]
pub struct Plan<'a> {
    pub jobs: Vec<Job<'a>>,
    /// The stored records that need no work.
    pub fresh: Vec<Entry>,
    /// Those whose outputs have not changed, now marked as being of the new code, or with a newer key filled in.
    pub confirmed: Vec<Entry>,
    /// What the targets, when asked, turned out to lack.
    pub unsupported: Vec<Unsupported>,
    /// Why some subjects could not be run.
    pub failures: Vec<Error>,
}

enum Need<'a> {
    Nothing(&'a Entry),
    Confirmed(&'a Entry, Vec<MissedValue>),
    Unsupported(Unsupported),
    Measuring { effort: Effort, outdated: Option<Hash> },
}

pub fn plan<'a>(tasks: Vec<Task<'a>>, stored: &[Entry], staleness: &Staleness) -> Plan<'a> {
    let by_key: HashMap<_, _> = stored.iter().map(|entry| ((entry.key(), entry.record.range.clone()), entry)).collect();
    let stored_for = |task: &Task| by_key.get(&(task.subject.key(), task.limit.as_ref().map(Region::text))).copied();
    let needs: Vec<_> = tasks.par_iter().map(|task| need(task, stored_for(task), staleness)).collect();
    let own = tasks.iter().map(|task| stored_for(task).map(|entry| &entry.record)).collect_vec();

    let mut plan = Plan::default();
    for (Task { subject, limit, .. }, need, own) in izip!(tasks, needs, own) {
        match need {
            Ok(Need::Measuring { effort, outdated }) => {
                let prior = Prior::new(&subject, own, stored, outdated);
                plan.add(subject, limit, effort, prior)
            }
            Ok(Need::Nothing(entry)) => plan.fresh.push(entry.clone()),
            Ok(Need::Confirmed(entry, missed_values)) => {
                let source_hash = source_hash(subject.function, subject.tier);
                let library_hash = subject.library_hash_of_what_ran();
                let record = Record { library_hash, source_hash, missed_values, ..entry.record.clone() };
                plan.confirmed.push(Entry { record, ..entry.clone() });
            }
            Ok(Need::Unsupported(gap)) => plan.unsupported.push(gap),
            Err(error) => plan.failures.push(error.context(format!("cannot measure {subject}"))),
        }
    }
    for job in plan.jobs.iter_mut().filter(|job| job.method() != Method::Exhaustive) {
        job.known_hard = known_hard(job, stored);
    }
    plan
}

/// Functions that are mostly computed by one kernel, and so share their hard inputs.
const RELATIVES: [&[&str]; 7] = [
    &["hypot", "cabs", "rhypot", "clog", "csqrt"],
    &["atan2", "atan2pi", "carg"],
    &["sin", "cos", "sincos"],
    &["sinpi", "cospi", "sincospi"],
    &["norm", "norm4d", "rnorm", "rnorm4d"],
    &["norm3d", "rnorm3d"],
    &["erfc", "erfcx"],
];

/// Samples take only the counter-examples.
fn known_hard(job: &Job, stored: &[Entry]) -> Vec<Row> {
    let Function { name, .. } = *job.function;
    let is_related =
        |other: &str| *name == *other || RELATIVES.iter().any(|it| it.contains(&&*name) && it.contains(&other));
    let related = stored.iter().filter(|entry| entry.record.ty == job.ty && is_related(&entry.function));
    let inputs = related.flat_map(|Entry { function, record, .. }| match job.method() {
        Method::Searched if *function == name => record.hard_inputs().collect_vec(),
        // `carg` has the arguments of `atan2` the other way round.
        Method::Searched => record.hard_inputs().flat_map(|it| [it, job.ty.row(it.iter().rev().copied())]).collect(),
        _ => record.counter_examples().collect(),
    });
    let listed = job.typed().search_from.iter().copied().filter(|_| job.method() == Method::Searched);
    inputs.chain(listed).filter(|&input| job.region.contains(input)).sorted().dedup().collect()
}

impl<'a> Plan<'a> {
    /// Subjects of one function, type, range and effort share a job, and so the oracle's work.
    fn add(&mut self, subject: Subject<'a>, limit: Option<Region>, effort: Effort, prior: Prior) {
        let (function, ty) = (subject.function, subject.ty);
        let region = limit.clone().unwrap_or_else(|| function.every_input(ty));
        let is_alike =
            |job: &Job| (job.function.name, job.ty, job.effort, &job.region) == (function.name, ty, effort, &region);
        let index = self.jobs.iter().position(is_alike).unwrap_or_else(|| {
            self.jobs.push(Job::new(function, ty, effort, limit));
            self.jobs.len() - 1
        });
        self.jobs[index].add(subject, prior);
    }

    /// Stores what planning has found out, and returns the failures.
    pub(super) fn save_what_is_known(&self, store: &Store) -> Vec<Error> {
        let confirmed = self.confirmed.iter().filter_map(|entry| store.save(entry.clone(), None).err());
        confirmed.chain(store.save_unsupported(&self.unsupported).err()).collect()
    }
}

fn need<'e>(task: &Task, stored: Option<&'e Entry>, staleness: &Staleness) -> Result<Need<'e>> {
    let Task { ref subject, ref limit, effort, force } = *task;
    let measuring = |effort, outdated| {
        if let Some(gap) = staleness.unsupported(subject)? {
            return Ok(Need::Unsupported(gap));
        }
        vet(subject, limit.as_ref()).map(|()| Need::Measuring { effort, outdated })
    };
    let Some(entry @ Entry { record, .. }) = stored else { return measuring(effort, None) };
    let is_enough = !force && record.strength() >= effort;
    // Whatever has changed, the evidence must not get weaker.
    let again = |outdated| measuring(effort.max(record.effort), outdated);
    match staleness.of(subject.function, entry, Some(subject))? {
        Freshness::OutputsChanged | Freshness::QuestionChanged => again(Some(record.output_hash)),
        Freshness::Fresh if is_enough && effort == Effort::Full => {
            // A fingerprint can miss a change to a few outputs. Asked for every input, we look at every output.
            let whole = Job::new(subject.function, subject.ty, effort, limit.clone());
            let has_changed = whole.is_sweep() && sweep::output_hash(&whole, subject)? != record.output_hash;
            subject.evaluator.release();
            if has_changed { again(Some(record.output_hash)) } else { completed(subject, entry) }
        }
        Freshness::Fresh if is_enough => completed(subject, entry),
        Freshness::CodeChanged if is_enough && record.all.method == Method::Exhaustive => {
            match keeps_bound(subject, record, staleness)? {
                true => vet(subject, limit.as_ref()).map(|()| Need::Confirmed(entry, record.missed_values.clone())),
                false => again(Some(record.output_hash)),
            }
        }
        Freshness::Fresh
        | Freshness::CodeChanged
        | Freshness::FaultsChanged
        | Freshness::SpecChanged
        | Freshness::ScalarChanged => again(None),
    }
}

/// The records of older versions have no list of missed values.
fn completed<'e>(subject: &Subject, entry: &'e Entry) -> Result<Need<'e>> {
    let record = &entry.record;
    if !record.missed_values.is_empty() || !record.failed_properties().contains(&Property::ExactValues) {
        return Ok(Need::Nothing(entry));
    }
    let missed = properties::missed_values(subject, &record.region(subject.function)?)?;
    subject.evaluator.release();
    Ok(if missed.is_empty() { Need::Nothing(entry) } else { Need::Confirmed(entry, missed) })
}
