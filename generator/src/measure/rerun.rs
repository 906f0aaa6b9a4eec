//! Running a record's evidence again, for code that has changed in a way that its fingerprint does not show.

use anyhow::Result;
use rayon::prelude::*;

use super::job::{self, Prior};
use super::progress::Progress;
use super::{Job, sweep};
use crate::records::{Effort, Entry, Record, Staleness};
use crate::support::note;
use crate::target::Subject;

/// Whether the subject still gives every output of an exhaustive record, by a hash of them all.
///
/// The record's fingerprint must be known to hold. Up to 65,536 inputs that is the same thing, but only for long arrays.
pub fn keeps_bound(subject: &Subject, record: &Record, staleness: &Staleness) -> Result<bool> {
    let job = job_of(subject, record, record.effort, &[])?;
    if !job.is_sweep() && subject.other_layouts().next().is_none() {
        return Ok(true);
    }
    let hash = staleness.output_hash(subject, record, || {
        if !job.is_sweep() {
            return Ok(run(&job, staleness)?.map(|now| now.record.output_hash).unwrap_or_default());
        }
        note!("{subject}: its code may have changed since it was measured, so every input is run again");
        sweep::output_hash(&job, subject)
    });
    subject.evaluator.release();
    Ok(hash? == record.output_hash)
}

/// The record as it would be now at this effort, without storing it. It runs the inputs that have set a figure in
/// `stored`, but no search starts from them, so the same outputs give the same figures again.
pub fn measured_again(
    subject: &Subject,
    record: &Record,
    effort: Effort,
    stored: &[Entry],
    staleness: &Staleness,
) -> Result<Option<Entry>> {
    let entry = run(&job_of(subject, record, effort, stored)?, staleness);
    subject.evaluator.release();
    entry
}

fn run(job: &Job, staleness: &Staleness) -> Result<Option<Entry>> {
    let units = job.units();
    let progress = Progress::start(units.iter().map(|unit| (job, unit)));
    let found: Vec<_> = units.par_iter().map(|unit| progress.of(job, unit, || job.run(unit))).collect::<Result<_>>()?;
    Ok(job::fill(&job.blanks(staleness)?, found.iter()).next().map(|(entry, _)| entry))
}

fn job_of<'a>(subject: &Subject<'a>, record: &Record, effort: Effort, stored: &[Entry]) -> Result<Job<'a>> {
    let mut job = Job::new(subject.function, subject.ty, effort, record.limit(subject.function)?);
    job.add(subject.clone(), Prior::new(subject, Some(record), stored, None));
    Ok(job)
}
