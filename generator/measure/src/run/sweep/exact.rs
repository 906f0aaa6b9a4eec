//! Sweeping a function whose results are exact: each is either the bits of its definition or wrong.

use crate::oracle::Judge;
use anyhow::{Result, ensure};
use itertools::Itertools;

use super::AUDIT_EVERY;
use super::read_ahead::ReadAhead;
use crate::run::findings::{Findings, on_terms};
use crate::run::screen::{self, Chunk, ExactBits};
use crate::run::tally::{Origin, Tally};
use crate::run::{Job, properties};
use crate::target::{Columns, Subject};
use model::number::Region;
use model::support::Hash;

fn make_nans_alike(results: &mut Columns) {
    *results = Columns::from_rows(results.shape, &results.canonical_rows());
}

fn chunk_digest(chunk: &Chunk, results: &Columns) -> u64 {
    let hash = |seed, column| xxhash_rust::xxh3::xxh3_64_with_seed(column, seed);
    results.bytes().into_iter().fold(chunk.run.lo as u64, hash)
}

pub fn sweep_cell(job: &Job, exact_bits: ExactBits, cell: &Region, findings: &mut [Findings]) -> Result<()> {
    let subjects = job.subjects.iter().zip(findings);
    let inside =
        subjects.filter(|(subject, _)| subject.domain.arguments.contains(cell.nth(0)) && job.needs(cell.nth(0)));
    let mut lanes = inside
        .map(|(subject, findings)| (subject, ReadAhead::new(subject, cell), findings, Tally::default()))
        .collect_vec();
    if lanes.is_empty() {
        return Ok(());
    }
    let mut arguments = Columns::new(cell.shape, 0);
    let [mut results, mut correct] = [(); 2].map(|()| Columns::new(job.function.result_shape(job.ty), 0));
    for (index, chunk) in screen::chunks(cell, cell.axes.iter().copied()).enumerate() {
        chunk.write_inputs(&mut arguments);
        correct.resize(chunk.len());
        exact_bits(arguments.column(0), &mut correct);
        let correct_digest = chunk_digest(&chunk, &correct);
        let truth = |row: usize| {
            let truth = job.function.truth(job.ty, chunk.input(job.ty, row));
            let (screened, exact) = (correct.row(row), truth.correct);
            ensure!(
                screened == exact,
                "the screen gives {screened} and MPFR {exact} at {}, which is a fault in ulpgen",
                truth.input
            );
            Ok(truth)
        };
        let audited = (index % AUDIT_EVERY == 0).then(|| truth(Hash::of(index.to_le_bytes()).0 as usize % chunk.len()));
        let audited = audited.transpose()?;

        for (subject, ahead, findings, tally) in &mut lanes {
            ahead.run(&chunk, &mut results)?;
            if results.bytes() != correct.bytes() {
                make_nans_alike(&mut results);
            }
            // Results that are all right have every property that the function has.
            let ranges = on_terms(subject, cell.nth(0)).collect_vec();
            let is_restated = ranges.iter().any(|(_, range)| range.terms.stated_result(cell.nth(0)).is_some());
            if results.bytes() == correct.bytes() && !is_restated {
                let mut right = Tally::default();
                (right.counts.inputs, right.counts.histogram[0]) = (chunk.len() as u64, chunk.len() as u64);
                audited.inspect(|truth| right.nominate(&truth.judge(truth.correct)));
                tally.merge(&right);
                // Within a cell, its results are all of one kind.
                let first = (!ranges.is_empty()).then(|| truth(0)).transpose()?;
                let counted = ranges
                    .iter()
                    .filter(|(_, range)| first.is_some_and(|it| subject.judging(&range.terms).admits(&it)));
                counted.for_each(|&(place, _)| findings.add_to_range(place, &right));
                findings.add_digest(correct_digest);
                continue;
            }
            let judge = |row| Ok(job.function.verdict(subject.tier, truth(row)?, results.row(row)));
            let verdicts = (0..chunk.len()).map(judge).collect::<Result<Vec<_>>>()?;
            verdicts.iter().for_each(|verdict| tally.merge(&Tally::of(verdict, Origin::Drawn)));
            for ((place, range), plain) in ranges.iter().cartesian_product(&verdicts) {
                subject
                    .judging(&range.terms)
                    .verdict(plain)
                    .inspect(|it| findings.add_to_range(*place, &Tally::of(it, Origin::Drawn)));
            }
            properties::check_calls(job, subject, &verdicts, findings)?;
            findings.add_digest(chunk_digest(&chunk, &results));
        }
    }
    lanes.into_iter().for_each(|(subject, _, findings, tally)| findings.add_tally(job, subject, cell.nth(0), &tally));
    Ok(())
}

/// A cell's share of the output hash.
pub fn digest(job: &Job, subject: &Subject, cell: &Region) -> Result<u64> {
    let mut ahead = ReadAhead::new(subject, cell);
    let mut results = Columns::new(job.function.result_shape(job.ty), 0);
    screen::chunks(cell, cell.axes.iter().copied()).try_fold(0_u64, |sum, chunk| {
        ahead.run(&chunk, &mut results)?;
        let has_nan = |part| results.column::<f32>(part).iter().fold(false, |any, value| any | value.is_nan());
        if results.shape.floats().any(has_nan) {
            make_nans_alike(&mut results);
        }
        Ok(sum.wrapping_add(chunk_digest(&chunk, &results)))
    })
}
