//! Judging a list of inputs, each one against MPFR.

use anyhow::Result;
use itertools::Itertools;

use super::findings::Findings;
use super::tally::Origin;
use super::{Job, properties};
use crate::number::Row;

pub fn judge(job: &Job, inputs: &[Row], origin: Origin, findings: &mut [Findings]) -> Result<()> {
    let truths = inputs.iter().map(|&input| job.function.truth(job.ty, input)).collect_vec();
    for (subject, findings) in job.subjects.iter().zip(findings) {
        let admitted = truths.iter().filter(|truth| subject.domain.admits(truth.input, truth.correct)).collect_vec();
        let inputs = admitted.iter().map(|truth| truth.input).collect_vec();
        let results = subject.run(&inputs)?;
        for (&truth, &result) in admitted.into_iter().zip(&results) {
            findings.add(job, &job.function.judge(truth, result), origin);
        }
        properties::check_calls(job, subject, &inputs, &results, findings)?;
    }
    Ok(())
}
