//! Adding to a record that holds: the figures of the ranges and rounding modes that it lacks, and where it is usable if its
//! error is large.

use std::collections::HashMap;
use std::sync::Mutex;

use anyhow::{Context, Error};
use itertools::Itertools;
use model::catalog::NamedRange;
use model::number::Region;
use model::records::{Effort, Entry, Method, RangeFigures, Record, Standing, Store, add_found, question};
use rayon::prelude::*;

use super::job::{self, Prior};
use super::{Job, Task, environment, queue, usable};
use crate::oracle::explain;
use crate::target::{Answers, Layout, Subject};

/// Whether there is nothing to add, for a command that asks for this effort.
pub fn is_complete(subject: &Subject, record: &Record, asked: Effort) -> bool {
    wanted_ranges(subject, record, asked).is_empty()
        && !usable::is_wanted(subject.function, record)
        && !environment::is_wanted(subject, record, asked)
}

/// Those that it lacks. At full effort, also those that it has from less than every input.
fn wanted_ranges(subject: &Subject, record: &Record, asked: Effort) -> Vec<NamedRange> {
    let is_weak = |range: &&NamedRange| {
        let is_its = |it: &&RangeFigures| it.is_of(range);
        range.role.is_extra()
            && record.ranges.iter().find(is_its).is_some_and(|it| it.figures.method < record.all.method)
    };
    let weak = subject.ranges.iter().filter(is_weak).filter(|_| asked == Effort::Full);
    Standing::missing_ranges(subject.function, record, &subject.ranges).into_iter().chain(weak).cloned().collect()
}

/// For figures on which no promise rests: the record's own, but hours of exhaustive runs only on request.
fn effort_for_extras(record: &Record, asked: Effort) -> Effort {
    record.effort.min(asked.max(Effort::Search))
}

/// Completes and stores those of the entries that a task is for. Returns the failures.
pub fn complete(tasks: &[Task], entries: &mut [Entry], store: &Store, answers: &Answers) -> Vec<Error> {
    let by_key: HashMap<_, _> =
        tasks.iter().map(|it| ((it.subject.key(), it.limit.as_ref().map(Region::text)), it)).collect();
    let lacking = entries.iter_mut().filter_map(|entry| {
        let task = *by_key.get(&(entry.key(), entry.record.range.clone()))?;
        let subject = task.subject.short_of(entry.record.halt.as_ref()).ok()?;
        (!is_complete(&subject, &entry.record, task.effort)).then(|| (subject, task, Mutex::new(entry)))
    });
    let lacking = lacking.collect_vec();

    let mut jobs = Vec::new();
    for (subject, task, entry) in &lacking {
        let record = &entry.lock().expect("no panic holds it").record;
        let ranges = wanted_ranges(subject, record, task.effort);
        let are_extras = ranges.iter().all(|range| range.role.is_extra());
        let effort = if are_extras { effort_for_extras(record, task.effort) } else { record.effort };
        if !ranges.is_empty() {
            let (job, subject, prior) = addition(subject, record, ranges, effort, task.limit.clone());
            job.join(&mut jobs, subject, prior);
        }
    }
    let work = jobs.iter().map(|job| (job, job.units().into_iter().enumerate().collect())).collect_vec();
    let mut failures = queue::run(&work, |job, gathered| {
        let found = job::fill(&job.blanks(answers)?, gathered.values()).map(|(entry, _)| entry).collect_vec();
        for subject in job.subjects.iter().filter(|subject| subject.layout == Layout::Long) {
            let is_its = |task: &Task| {
                task.subject.key() == subject.key() && *task.limit.as_ref().unwrap_or(&job.typed().inputs) == job.region
            };
            let (whole, _, entry) = lacking.iter().find(|(_, task, _)| is_its(task)).expect("its job was made from it");
            let mut entry = entry.lock().expect("no panic holds it");
            add(
                job,
                subject,
                &mut entry.record,
                found.iter().find(|it| it.key() == subject.key()).map(|it| &it.record),
            );
            entry.record.ranges.sort_by_key(|it| whole.ranges.iter().position(|range| it.is_of(range)));
            store.save(entry.clone(), None)?;
        }
        Ok(())
    });

    let finish = |(subject, task, entry): &(Subject, &Task, Mutex<&mut Entry>)| {
        let mut entry = entry.lock().expect("no panic holds it").clone();
        if usable::is_wanted(subject.function, &entry.record) && !subject.evaluator.has_failed() {
            let effort = effort_for_extras(&entry.record, task.effort);
            let added = usable::add(subject, &mut entry.record, effort, answers);
            added.with_context(|| format!("cannot find where {subject} is usable"))?;
            store.save(entry.clone(), None)?;
        }
        if environment::is_wanted(subject, &entry.record, task.effort) && !subject.evaluator.has_failed() {
            let measured = environment::measure(subject, &entry.record, task.effort, answers);
            entry.record.environment =
                measured.with_context(|| format!("cannot measure {subject} as its contract asks"))?;
            store.save(entry.clone(), None)?;
        }
        anyhow::Ok(entry)
    };
    let finished: Vec<_> = lacking.par_iter().map(finish).collect();
    for ((_, _, entry), now) in lacking.iter().zip(finished) {
        match now {
            Ok(now) => **entry.lock().expect("no panic holds it") = now,
            Err(error) => failures.push(error),
        }
    }
    failures
}

/// A job that measures only these ranges of a subject, with what is to be added to that job.
pub fn addition<'a>(
    subject: &Subject<'a>,
    record: &Record,
    ranges: Vec<NamedRange>,
    effort: Effort,
    limit: Option<Region>,
) -> (Job<'a>, Subject<'a>, Prior) {
    let subject = Subject { ranges: ranges.into(), ..subject.clone() };
    let mut job = Job::new(&subject, effort, limit);
    job.is_addition = true;
    if job.method() != Method::Exhaustive {
        job.known_hard = record.hard_inputs().filter(|&input| job.region.contains(input)).sorted().dedup().collect();
    }
    let prior = Prior::new(&subject, Some(record), &[], None);
    (job, subject, prior)
}

/// `found` is `None` if no input of any of the subject's ranges was judged.
fn add(job: &Job, subject: &Subject, record: &mut Record, found: Option<&Record>) {
    record.ranges.retain(|old| !subject.ranges.iter().any(|range| old.is_of(range)));
    for range in subject.ranges.iter() {
        match found.and_then(|found| found.ranges.iter().find(|it| it.is_of(range))) {
            Some(figures) => record.ranges.push(figures.clone()),
            None => record.empty_ranges.push(question::emptiness(range)),
        }
    }
    let Some(found) = found else { return };
    let is_plotted = |range: &NamedRange| {
        !range.role.is_extra() && range.region.finite_part().as_ref() == Some(&job.close_up_region)
    };
    if record.plots.close_up_over != found.plots.close_up_over && subject.ranges.iter().any(is_plotted) {
        record.plots.close_up_over = found.plots.close_up_over.clone();
        record.plots.close_up = found.plots.close_up.clone();
    }
    found.figures_by_terms().for_each(|(terms, figures)| add_found(subject.function, record, terms, figures));
    explain(subject.function, record);
}
