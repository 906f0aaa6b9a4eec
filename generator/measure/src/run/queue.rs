//! Running jobs on every core, and storing each record as soon as its job is done.

use std::collections::BTreeMap;
use std::sync::Mutex;

use anyhow::{Error, Result, ensure};
use itertools::Itertools;
use rayon::prelude::*;

use super::findings::Findings;
use super::job::{self, Unit};
use super::progress::Progress;
use super::{Job, Plan, Task, additions, renewal};
use crate::target::Answers;
use model::records::{Changed, Entry, Halt, Store};

/// A job's findings so far, by the place of each unit in the job.
pub(super) type Gathered = BTreeMap<usize, Vec<Findings>>;

#[derive(Default)]
pub struct Outcome {
    /// The records that stand, whether or not they needed measuring.
    pub entries: Vec<Entry>,
    pub failures: Vec<Error>,
}

pub fn measure(plan: Plan, store: &Store, answers: &Answers) -> Outcome {
    let tasks = plan.tasks.clone();
    let mut outcome = measure_jobs(plan, store, answers);
    let again = short_of_halts(&tasks, &mut outcome.failures);
    if !again.is_empty() {
        let stored = store.load_readable().map(|(entries, _)| entries).unwrap_or_default();
        let Outcome { entries, failures } = measure_jobs(super::plan(again, &stored, answers), store, answers);
        outcome.entries.extend(entries);
        outcome.failures.extend(failures);
    }
    outcome.failures.extend(additions::complete(&tasks, &mut outcome.entries, store, answers));
    outcome
        .entries
        .sort_by(|a, b| (&a.function, a.record.key(), &a.target).cmp(&(&b.function, b.record.key(), &b.target)));
    outcome
}

/// The tasks that halted at an input outside their contract, each now kept to that contract. Those are no failures.
/// Nor is any halt of a listed library, which is kept to its usual inputs.
fn short_of_halts<'a>(tasks: &[Task<'a>], failures: &mut Vec<Error>) -> Vec<Task<'a>> {
    let mut again = Vec::new();
    for task in tasks {
        let (Some(range), Some(halted)) = (task.subject.contract_range(), task.subject.evaluator.take_halt()) else {
            continue;
        };
        let is_inside_contract = range.region.contains(halted.input);
        let is_listed = task.subject.users.is_none() && !task.subject.tier.is_ours();
        let region = match is_inside_contract && is_listed {
            true => task.subject.usual_inputs_without(halted.input, usize::MAX),
            false => range.region.clone(),
        };
        let Some(within) = region.intersect(&task.subject.domain.arguments).filter(|it| !it.contains(halted.input))
        else {
            continue;
        };
        let halt = Halt { input: halted.input, what: halted.what.clone(), within: within.text(), is_inside_contract };
        if let Ok(subject) = task.subject.short_of(Some(&halt)) {
            failures.retain(|error| error.downcast_ref() != Some(&halted));
            let same = tasks.iter().filter(|other| other.subject.key() == subject.key());
            again.extend(same.map(|other| Task { subject: subject.clone(), force: true, ..other.clone() }));
        }
    }
    again
}

fn measure_jobs(plan: Plan, store: &Store, answers: &Answers) -> Outcome {
    let mut failures = plan.save_what_is_known(store);
    failures.extend(plan.failures);
    let (mut jobs, saved) = (plan.jobs, Mutex::new([plan.fresh, plan.confirmed].concat()));
    while !jobs.is_empty() {
        let work: Vec<_> = jobs.iter().map(|job| (job, job.units().into_iter().enumerate().collect())).collect();
        failures.extend(run(&work, |job, gathered| {
            let entries = job::finish(&job.blanks(answers)?, gathered.values(), store)?;
            // Asking now, while the target is loaded, spares the next run from loading it.
            let first_passes = job.subjects.iter().unique_by(|subject| subject.key());
            for (subject, entry) in first_passes.cartesian_product(&entries).filter(|(a, b)| a.key() == b.key()) {
                let changed = renewal::standing(subject, entry, answers)?.changed;
                ensure!(
                    subject.users.is_none() || changed != Some(Changed::Answer),
                    "{subject} does not give its worst results again, so they depend on more than its input: on chance, \
                     on earlier calls or on the other inputs"
                );
            }
            saved.lock().expect("no panic holds it").extend(entries);
            Ok(())
        }));
        // A subject that failed has stopped its whole job, so the others start again without it.
        jobs.retain_mut(|job| job.drop_failed_subjects() && !job.subjects.is_empty());
    }
    Outcome { entries: saved.into_inner().expect("no panic holds it"), failures }
}

/// Runs the given units of each job, and calls `finish` when a job's last one is done. A job that fails stops alone.
pub(super) fn run(
    work: &[(&Job, Vec<(usize, Unit)>)],
    finish: impl Fn(&Job, Gathered) -> Result<()> + Sync,
) -> Vec<Error> {
    let progress = Progress::start(work.iter().flat_map(|(job, units)| units.iter().map(|(_, unit)| (*job, unit))));
    let states: Vec<Mutex<Result<Gathered>>> = work.iter().map(|_| Mutex::new(Ok(Gathered::new()))).collect();

    // One queue, in order, so that jobs finish one after another and a killed run loses little.
    let queue = work
        .iter()
        .zip(&states)
        .flat_map(|((job, units), state)| units.iter().map(move |unit| (*job, units.len(), unit, state)));
    queue.par_bridge().for_each(|(job, unit_count, (place, unit), state)| {
        let lock = || state.lock().expect("no panic holds it");
        let step = || -> Result<()> {
            let findings = progress.of(job, unit, || job.run(unit))?;
            let complete = lock().as_mut().ok().and_then(|gathered| {
                gathered.insert(*place, findings);
                (gathered.len() == unit_count).then(|| std::mem::take(gathered))
            });
            if let Some(gathered) = complete {
                job.fitted_runs.clear();
                finish(job, gathered)?;
                job.subjects.iter().for_each(|subject| subject.evaluator.release());
                progress.has_finished(job);
            }
            Ok(())
        };
        let is_live = lock().is_ok();
        if is_live && let Err(error) = step() {
            job.fitted_runs.clear();
            *lock() = Err(error.context(format!("cannot measure {job}")));
        }
    });
    states.into_iter().filter_map(|state| state.into_inner().expect("no panic holds it").err()).collect()
}
