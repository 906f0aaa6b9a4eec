//! Judging a list of inputs, each one against MPFR.

use crate::oracle::Judge;
use anyhow::Result;
use itertools::Itertools;

use super::findings::Findings;
use super::tally::Origin;
use super::{Job, properties};
use crate::oracle::{Truth, Verdict};
use crate::target::Subject;
use model::number::Row;

pub fn judge(job: &Job, inputs: &[Row], origin: Origin, findings: &mut [Findings]) -> Result<()> {
    judge_some(job, |_| true, inputs, origin, findings)
}

/// The same, for the chosen subjects alone.
pub fn judge_some(
    job: &Job,
    is_chosen: impl Fn(&Subject) -> bool,
    inputs: &[Row],
    origin: Origin,
    findings: &mut [Findings],
) -> Result<()> {
    let truths =
        inputs.iter().filter(|&&input| job.needs(input)).map(|&input| job.function.truth(job.ty, input)).collect_vec();
    for (subject, findings) in job.subjects.iter().zip(findings).filter(|(subject, _)| is_chosen(subject)) {
        let admitted = admitted(subject, &truths);
        let results = subject.run(&inputs_of(&admitted))?;
        let verdicts = add_verdicts((job, subject), admitted.into_iter().zip(results), origin, findings);
        if !job.is_addition {
            properties::check_calls(job, subject, &verdicts, findings)?;
        }
    }
    Ok(())
}

/// Those that a subject's domain admits.
pub fn admitted(subject: &Subject, truths: &[Truth]) -> Vec<Truth> {
    truths.iter().filter(|truth| subject.domain.admits(truth.input, truth.correct)).copied().collect()
}

pub fn inputs_of(truths: &[Truth]) -> Vec<Row> {
    truths.iter().map(|truth| truth.input).collect()
}

/// Judges a subject's results, and adds the verdicts to its findings.
pub fn add_verdicts(
    (job, subject): (&Job, &Subject),
    calls: impl Iterator<Item = (Truth, Row)>,
    origin: Origin,
    findings: &mut Findings,
) -> Vec<Verdict> {
    let verdicts = calls.map(|(truth, result)| job.function.verdict(subject.tier, truth, result)).collect_vec();
    verdicts.iter().for_each(|verdict| findings.add(job, subject, verdict, origin));
    verdicts
}
