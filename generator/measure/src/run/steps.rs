//! The search for a step back in a monotonic function. It compares the results at neighbouring inputs, with no oracle.
//!
//! A result steps back where the function is so flat that rounding errors outweigh its rise, and where an
//! implementation passes from one interval to the next.

use std::f64::consts::{FRAC_PI_2, LN_2, LOG10_2, SQRT_2};

use anyhow::Result;
use itertools::{Itertools, iproduct};
use libm::scalbn;

use super::Job;
use super::findings::Findings;
use super::properties::turns_back;
use crate::inputs::Random;
use crate::target::{Columns, Subject};
use model::catalog::Direction;
use model::number::{Interval, Ordinal, Region, Type};
use model::records::{Effort, Property};

const BATCH: usize = 1 << 14;
const LONG_RUN: Ordinal = 4096;
/// Intervals mostly end at one of these times a number of few bits.
const SCALES: [f64; 5] = [1.0, LN_2, LOG10_2, FRAC_PI_2, SQRT_2];
const SEAM_BITS: i32 = 10;
const SEAM_EXPONENTS: std::ops::Range<i32> = -12..10;
/// The inputs on each side of a seam.
const SEAM_RADIUS: Ordinal = 4;

pub fn search(job: &Job, subject: &Subject, findings: &mut Findings) -> Result<()> {
    let Some(covered) = subject.domain.arguments.intersect(&job.region).and_then(|it| it.finite_part()) else {
        return Ok(());
    };
    let claims = &job.typed().claims.monotonic;
    for &(interval, direction) in claims {
        let Some(interval) = interval.intersect(covered.axes[0]) else { continue };
        let long_runs = if job.effort == Effort::Full { 8192 } else { 2048 } / claims.len();
        let runs = seams(covered.shape[0]).chain(at_random(covered.with(0, interval), long_runs));
        let mut batch = Vec::new();
        for run in runs.filter_map(|run| run.intersect(interval)) {
            batch.extend(run.lo..=run.hi);
            if batch.len() >= BATCH {
                compare(subject, direction, &std::mem::take(&mut batch), findings)?;
            }
        }
        compare(subject, direction, &batch, findings)?;
    }
    Ok(())
}

/// Short runs across the places where a table's index, or a choice of method, is likely to change.
fn seams(ty: Type) -> impl Iterator<Item = Interval> {
    let multiples = iproduct!(SCALES, SEAM_EXPONENTS, 1 << SEAM_BITS..2 << SEAM_BITS);
    let centres = multiples.map(|(scale, exponent, digits)| scale * scalbn(digits.into(), exponent - SEAM_BITS));
    centres
        .map(move |centre| Interval::around(ty.ordinal_near(centre), SEAM_RADIUS))
        .flat_map(|run| [run, run.mirrored()])
}

/// Most start at an ordinary magnitude, since that is where a function levels off.
fn at_random(region: Region, count: usize) -> impl Iterator<Item = Interval> {
    let mut random = Random::seeded("steps");
    (0..count).map(move |index| {
        let start = if index % 8 == 0 { random.by_pattern(&region) } else { random.ordinary(&region) };
        Interval::around(region.shape[0].ordinal(start[0]), LONG_RUN / 2)
    })
}

/// Runs the subject, and compares the results wherever two inputs in a row are neighbours.
fn compare(subject: &Subject, direction: Direction, inputs: &[Ordinal], findings: &mut Findings) -> Result<()> {
    let (function, ty) = (subject.function, subject.ty);
    let mut arguments = Columns::new(function.argument_shape(ty), inputs.len());
    let mut results = Columns::new(function.result_shape(ty), inputs.len());
    let (x, y) = (arguments.shape[0], results.shape[0]);
    arguments.fill(0, |row| x.at(inputs[row]));
    subject.evaluator.run(&arguments, &mut results)?;

    let values = (0..inputs.len()).map(|row| y.value(results.get(0, row))).collect_vec();
    let pairs = || (1..inputs.len()).filter(|&row| inputs[row] == inputs[row - 1] + 1);
    findings.count_tries(Property::Monotonic, pairs().count());
    if let Some(row) = pairs().find(|&row| turns_back(direction, values[row - 1], values[row])) {
        findings.refute(Property::Monotonic, arguments.row(row - 1));
    }
    Ok(())
}
