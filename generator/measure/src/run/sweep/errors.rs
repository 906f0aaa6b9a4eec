//! The errors of one chunk's results, by vector loops where every result is ordinary and one by one where not.

use std::ops::Range;

use anyhow::Result;
use itertools::Itertools;

use super::calls::Calls;
use super::reference::{Reference, is_near_tie};
use super::vectors::{
    count, count_within, furthest_in_steps, has_zero, largest_by, normwise, ordinary_errors, part_errors,
};
use crate::oracle::{Judging, Metric, Verdict};
use crate::run::screen::CHUNK;
use crate::run::tally::{Counts, Origin};
use crate::run::vectorised;
use libm::scalbn;
use model::catalog::{Measure, Results, Terms};
use model::number::{Domain, Row};

/// Errors from here on would overflow the f32 sums.
const UNWIELDY: f32 = 1e30;

#[derive(Clone, Default)]
pub struct Summary {
    pub counts: Counts,
    /// For each [`Metric`], the largest by the screen.
    pub peaks: [Option<f64>; Metric::ALL.len()],
    pub first_wrong_special: Option<usize>,
    pub first_undecided: Option<usize>,
}

enum Bearing {
    /// Every input counts, with the error that it has on the default terms.
    Unchanged,
    LeftOut,
    /// Each input must be judged on its own.
    Mixed,
}

impl Summary {
    pub fn new(reference: &mut Reference, calls: &Calls, domain: &Domain) -> Result<Self> {
        let mut summary = Self::default();
        for span in admitted(reference, domain) {
            if calls.is_plain || reference.plain().is_some() && reference.has_undecided() {
                summary.add(span.start, &calls.verdict(reference, span.start)?, span.len());
            } else if reference.has_undecided()
                || reference.may_have_corner()
                || reference.is_directed()
                || !summary.add_by_vectors(reference, calls, span.clone())?
            {
                for index in span {
                    summary.add(index, &calls.verdict(reference, index)?, 1);
                }
            }
        }
        Ok(summary)
    }

    /// That of the same chunk on other terms, where this is on the default ones.
    pub fn on_terms(
        &self,
        judging: Judging,
        reference: &mut Reference,
        calls: &Calls,
        domain: &Domain,
    ) -> Result<Self> {
        let (spans, mut summary) = (admitted(reference, domain), Self::default());
        let is_uniform = calls.is_plain || reference.plain().is_some() && reference.has_undecided();
        if !is_uniform {
            match self.bearing(judging.terms, reference, calls) {
                Bearing::Unchanged => {
                    let by_contract =
                        spans.into_iter().filter_map(|span| largest_by(&judging.terms.measure, reference, calls, span));
                    let mut same = self.clone();
                    same.raise(Metric::Contract, by_contract.reduce(f64::max));
                    return Ok(same);
                }
                Bearing::LeftOut => return Ok(summary),
                Bearing::Mixed => {}
            }
        }
        for span in spans {
            let (indices, times) = if is_uniform { (span.start..span.start + 1, span.len()) } else { (span, 1) };
            for index in indices {
                let plain = calls.verdict(reference, index)?;
                reference.on_terms(judging, &plain).inspect(|verdict| summary.add(index, verdict, times));
            }
        }
        Ok(summary)
    }

    /// What some terms do to the chunk that this is of. It lies wholly inside or outside each of their boxes.
    fn bearing(&self, terms: &Terms, reference: &mut Reference, calls: &Calls) -> Bearing {
        let (ty, first) = (reference.job.ty, reference.chunk().input(reference.job.ty, 0));
        let last = reference.chunk().input(ty, reference.chunk().len() - 1);
        let has_subnormal_argument = first.iter().chain(last.iter()).any(|&bits| ty.is_subnormal(bits));
        let may_flush = terms.flushes() && (has_subnormal_argument || calls.results.iter().any(|it| has_zero(it)));
        let ty = reference.job.result_type();
        let counted = match terms.results {
            Results::Any => None,
            Results::Within(interval) => Some((interval.values(ty), false)),
            Results::Normal => Some(([ty.min_normal(), ty.max_finite()], true)),
        };
        if let Some(([lo, hi], is_by_magnitude)) = counted {
            reference.fill();
            // The screen cannot tell on which side a value near an end lies.
            let margin = scalbn(1.0, 1 - ty.fraction_bits() as i32);
            let [inner, outer] =
                [margin, -margin].map(|it| [lo + (lo.abs() * it).min(f64::MAX), hi - (hi.abs() * it).min(f64::MAX)]);
            let count = |column: &[f64], ends| count_within(column, ends, is_by_magnitude);
            if reference.values.iter().any(|column| count(column, inner) < column.len()) {
                let is_out = |column: &Vec<f64>| count(column, outer) == 0 && !column.contains(&0.0);
                return if reference.values.iter().any(is_out) && !reference.has_undecided() {
                    Bearing::LeftOut
                } else {
                    Bearing::Mixed
                };
            }
        }
        let is_ordinary = self.counts.wrong_specials + self.counts.undecided == 0
            && self.peaks[Metric::Ulp as usize] < Some(UNWIELDY.into());
        let may_saturate = terms.saturates() && {
            reference.fill();
            reference.values.iter().any(|it| count_within(it, [0.0, ty.max_finite()], true) < it.len())
                || calls.results.iter().flatten().any(|it| it.is_infinite())
        };
        // The vector loops do not count steps, and in a directed mode a misrounded result may have the smaller error.
        let needs_steps = reference.is_directed() && matches!(terms.measure, Measure::Share(_));
        if is_ordinary
            && !needs_steps
            && !may_flush
            && !may_saturate
            && !reference.may_have_corner()
            && terms.stated_result(first).is_none()
        {
            Bearing::Unchanged
        } else {
            Bearing::Mixed
        }
    }

    fn add(&mut self, index: usize, verdict: &Verdict, times: usize) {
        self.counts.add(verdict, Origin::Drawn, times as u64);
        Metric::ALL.into_iter().for_each(|metric| self.raise(metric, verdict.size(metric)));
        self.first_wrong_special = self.first_wrong_special.or(verdict.is_wrong_special().then_some(index));
        self.first_undecided = self.first_undecided.or(verdict.truth.is_undecided.then_some(index));
    }

    fn raise(&mut self, metric: Metric, size: Option<f64>) {
        if size > self.peaks[metric as usize] {
            self.peaks[metric as usize] = size;
        }
    }

    /// Adds nothing and returns false if a result is a wrong special, or otherwise beyond the vector loops.
    fn add_by_vectors(&mut self, reference: &mut Reference, calls: &Calls, span: Range<usize>) -> Result<bool> {
        reference.fill();
        let mut storage = [[0.0_f32; CHUNK]; Row::MOST_RESULTS];
        let [errors, second] = storage.each_mut().map(|column| &mut column[..span.len()]);
        let mut peaks = Vec::new();
        for (part, errors) in [&mut *errors, &mut *second].into_iter().take(calls.results.len()).enumerate() {
            let (results, values) = (&calls.results[part][span.clone()], &reference.values[part][span.clone()]);
            let ordinary = reference
                .ordinary_exponent(part)
                .and_then(|exponent| ordinary_errors(reference, exponent, results, values, errors));
            let found = ordinary.unwrap_or_else(|| part_errors(reference, results, values, errors));
            if found.largest.is_nan() || found.largest >= UNWIELDY {
                return Ok(false);
            }
            if found.has_near_tie || reference.has_unknown_ulp(&reference.values[part][span.clone()], errors) {
                for (index, error) in span.clone().zip(errors) {
                    if error.abs() > 0.25 && reference.is_in_doubt(reference.values[part][index], f64::from(*error)) {
                        let Some(settled) = settle(&calls.verdict(reference, index)?, part) else {
                            return Ok(false);
                        };
                        *error = settled;
                    }
                }
            }
            peaks.push(found);
        }
        // Under 1 ULP no result is two steps off, and the count of misrounded ones tells the rest.
        let parts = calls.results.iter().zip(&reference.values).zip(&peaks).filter(|(_, found)| found.largest > 0.99);
        let steps = parts.map(|((results, values), _)| {
            furthest_in_steps(reference.job.result_type(), &results[span.clone()], &values[span.clone()])
        });
        let steps = steps.reduce(f64::max);
        if steps.is_some_and(|steps| is_near_tie(steps.fract() as f32)) {
            return Ok(false);
        }
        self.raise(Metric::Steps, steps.map(f64::round));
        if calls.results.len() == 2 {
            vectorised(
                #[inline(always)]
                || {
                    errors
                        .iter_mut()
                        .zip(second)
                        .for_each(|(first, second)| *first = if second.abs() > first.abs() { *second } else { *first })
                },
            );
        }
        let largest = count(&mut self.counts, errors);
        self.raise(Metric::Ulp, Some(largest.into()));
        for found in &peaks {
            self.raise(Metric::Absolute, Some(found.absolute));
            self.raise(Metric::Relative, Some(found.relative.into()));
        }
        if reference.job.function.is_complex() {
            Metric::PARTS.into_iter().zip(peaks).for_each(|(part, found)| self.raise(part, Some(found.largest.into())));
            self.raise(Metric::Normwise, Some(normwise(reference, calls, span)));
        }
        Ok(true)
    }
}

/// A part's error, kept on the side of one half that its bits are on.
fn settle(verdict: &Verdict, part: usize) -> Option<f32> {
    let error = verdict.errors()[part].filter(|_| !verdict.truth.is_undecided)? as f32;
    let is_correct = verdict.result[part] == verdict.truth.correct[part];
    Some(if is_correct { error } else { error.abs().max(0.5_f32.next_up()).copysign(error) })
}

/// The spans of the chunk whose results lie in the domain.
fn admitted(reference: &mut Reference, domain: &Domain) -> Vec<Range<usize>> {
    let Some([lo, hi]) = domain.result.map(|interval| interval.values(reference.job.ty)) else {
        return std::iter::once(0..reference.chunk().len()).collect();
    };
    reference.fill();
    let is_inside = |value: &f64| (lo..=hi).contains(value);
    let mut end = 0;
    let spans = reference.values[0].chunk_by(|a, b| is_inside(a) == is_inside(b)).filter_map(|values| {
        end += values.len();
        is_inside(&values[0]).then_some(end - values.len()..end)
    });
    spans.collect()
}

/// Where the chunk's errors are largest: `count` places by ULP and by a contract, and one by each other metric.
pub fn worst_indices(
    reference: &mut Reference,
    calls: &Calls,
    domain: &Domain,
    judging: Option<Judging>,
    count: usize,
) -> Result<Vec<usize>> {
    let spans = admitted(reference, domain).into_iter();
    let indices = match calls.is_plain {
        true => spans.flat_map(|span| [span.start, span.end - 1]).collect_vec(),
        false => spans.flatten().collect_vec(),
    };
    let sizes = |index| {
        let plain = match reference.screened(index, calls.result(index)) {
            // Its count of steps depends on which way a near tie is rounded.
            rough if rough.signed_error().abs() > 1.0 || reference.may_have_corner() || reference.is_directed() => {
                reference.settled(index, calls.result(index))?
            }
            close => close,
        };
        let verdict = judging.map_or(Some(plain), |it| reference.on_terms(it, &plain));
        anyhow::Ok((index, Metric::ALL.map(|metric| verdict?.size(metric))))
    };
    let sizes: Vec<_> = indices.into_iter().map(sizes).try_collect()?;
    let worst = Metric::ALL.into_iter().flat_map(|metric| {
        let sized = sizes.iter().filter_map(move |(index, sizes)| Some((sizes[metric as usize]?.to_bits(), *index)));
        sized
            .k_largest(if matches!(metric, Metric::Ulp | Metric::Contract) { count } else { 1 })
            .map(|(_, index)| index)
    });
    Ok(worst.unique().collect())
}
