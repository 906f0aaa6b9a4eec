//! The errors of one chunk's results, by vector loops where every result is ordinary and one by one where not.

use std::ops::Range;

use anyhow::Result;
use itertools::Itertools;
use libm::scalbn;
use ulpwise::registry::Signature;

use super::calls::Calls;
use super::reference::{Reference, is_near_tie};
use crate::measure::screen::{CHUNK, TOLERANCE};
use crate::measure::tally::{Counts, FIRST_MISROUNDED_BIN, Origin};
use crate::measure::vectorised;
use crate::number::Row;
use crate::oracle::{Metric, Verdict};
use crate::record::HISTOGRAM_EDGES;
use crate::region::Domain;

/// Errors from here on would overflow the f32 sums.
const UNWIELDY: f32 = 1e30;

#[derive(Clone, Default)]
pub struct Summary {
    pub counts: Counts,
    /// For each [`Metric`], the largest by the screen.
    pub peaks: [Option<f64>; Metric::ALL.len()],
    pub first_wrong_special: Option<usize>,
}

impl Summary {
    pub fn new(reference: &mut Reference, calls: &Calls, domain: &Domain) -> Result<Self> {
        let mut summary = Self::default();
        for span in admitted(reference, domain) {
            if calls.is_plain {
                summary.add(span.start, &reference.settled(span.start, calls.result(span.start))?, span.len());
            } else if !summary.add_by_vectors(reference, calls, span.clone())? {
                for index in span {
                    summary.add(index, &reference.settled(index, calls.result(index))?, 1);
                }
            }
        }
        Ok(summary)
    }

    fn add(&mut self, index: usize, verdict: &Verdict, times: usize) {
        self.counts.add(verdict, Origin::Drawn, times as u64);
        Metric::ALL.into_iter().for_each(|metric| self.raise(metric, verdict.size(metric)));
        self.first_wrong_special = self.first_wrong_special.or(verdict.is_wrong_special().then_some(index));
    }

    fn raise(&mut self, metric: Metric, size: Option<f64>) {
        if size > self.peaks[metric as usize] {
            self.peaks[metric as usize] = size;
        }
    }

    /// Adds nothing and returns false if a result is a wrong special, or otherwise beyond the vector loops.
    fn add_by_vectors(&mut self, reference: &mut Reference, calls: &Calls, span: Range<usize>) -> Result<bool> {
        reference.fill();
        let mut storage = [[0.0_f32; CHUNK]; Row::CAPACITY];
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
                        let Some(settled) = settle(&reference.settled(index, calls.result(index))?, part) else {
                            return Ok(false);
                        };
                        *error = settled;
                    }
                }
            }
            peaks.push(found);
        }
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
        let largest = self.count(errors);
        self.raise(Metric::Ulp, Some(largest.into()));
        for found in peaks {
            self.raise(Metric::Absolute, Some(found.absolute));
            self.raise(Metric::Relative, Some(found.relative.into()));
        }
        if reference.job.function.signature() == Signature::Complex {
            self.raise(Metric::Normwise, Some(normwise(reference, calls, span)));
        }
        Ok(true)
    }

    /// Counts finite errors, and returns the largest.
    fn count(&mut self, errors: &[f32]) -> f32 {
        let counts = &mut self.counts;
        vectorised(
            #[inline(always)]
            || {
                let largest = f32::from_bits(errors.iter().fold(0, |most, error| most.max(error.abs().to_bits())));
                // Side-by-side sums, since the compiler may not reorder a single one.
                let (mut sums, mut signed_sums) = ([0.0_f32; 32], [0.0_f32; 32]);
                let (blocks, rest) = errors.as_chunks::<32>();
                let mut padded = [0.0; 32];
                padded[..rest.len()].copy_from_slice(rest);
                for block in blocks.iter().chain([&padded]) {
                    for lane in 0..32 {
                        sums[lane] += block[lane].abs();
                        signed_sums[lane] += block[lane];
                    }
                }
                counts.sum.0 += f64::from(sums.iter().sum::<f32>());
                counts.signed_sum.0 += f64::from(signed_sums.iter().sum::<f32>());

                counts.inputs += errors.len() as u64;
                let mut above_last = errors.len() as u64;
                for (bin, edge) in HISTOGRAM_EDGES.into_iter().chain([f64::INFINITY]).enumerate() {
                    let edge = edge as f32;
                    let above = if largest > edge {
                        errors.iter().map(|error| u32::from(error.abs() > edge)).sum()
                    } else {
                        0_u32
                    };
                    counts.histogram[bin] += above_last - u64::from(above);
                    counts.misrounded += if bin + 1 == FIRST_MISROUNDED_BIN { above.into() } else { 0 };
                    above_last = above.into();
                }
                largest
            },
        )
    }
}

/// A part's error, kept on the side of one half that its bits are on.
fn settle(verdict: &Verdict, part: usize) -> Option<f32> {
    let error = verdict.errors()[part]? as f32;
    let is_correct = verdict.result[part] == verdict.truth.correct[part];
    Some(if is_correct { error } else { error.abs().max(0.5_f32.next_up()).copysign(error) })
}

struct PartPeaks {
    /// NaN or infinite if a result is not ordinary.
    largest: f32,
    absolute: f64,
    relative: f32,
    has_near_tie: bool,
}

/// As [`part_errors`], but quicker, for values of one normal exponent. `None` if a result is nowhere near its value.
fn ordinary_errors(
    reference: &Reference,
    exponent: i32,
    results: &[f32],
    values: &[f64],
    errors: &mut [f32],
) -> Option<PartPeaks> {
    let fraction_bits = reference.job.ty.fraction_bits() as i32;
    let per_ulp = scalbn(1.0, fraction_bits - exponent);
    let (largest, relative, has_near_tie) = vectorised(
        #[inline(always)]
        move || {
            for ((&result, &value), error) in results.iter().zip(values).zip(&mut *errors) {
                *error = ((f64::from(result) - value) * per_ulp) as f32;
            }
            // The result stands in for the value as the divisor, which is close enough to pick a candidate.
            errors.iter().zip(results).fold((0, 0, false), |(largest, relative, any), (&error, &result)| {
                (
                    largest.max(error.abs().to_bits()),
                    relative.max((error / (result * per_ulp as f32)).abs().to_bits()),
                    any | is_near_tie(error),
                )
            })
        },
    );
    let (largest, relative) = (f32::from_bits(largest), f32::from_bits(relative));
    (relative < 1e-5 && (per_ulp as f32).is_finite()).then(|| PartPeaks {
        largest,
        absolute: f64::from(largest) / per_ulp,
        relative,
        has_near_tie,
    })
}

/// The signed errors of one result. Maxima are taken on bits, which vectorises and keeps a NaN.
fn part_errors(reference: &Reference, results: &[f32], values: &[f64], errors: &mut [f32]) -> PartPeaks {
    const SIGN: u64 = 1 << 63;
    let ty = reference.job.ty;
    let (min_normal, overflow) = (scalbn(1.0, ty.min_exponent()), reference.overflow * (1.0 + TOLERANCE));
    // Taking a binade's bits from this gives the reciprocal of its ULP.
    let reciprocal = scalbn(1.0, ty.fraction_bits() as i32).to_bits() + 1_f64.to_bits();
    vectorised(
        #[inline(always)]
        move || {
            let (mut absolute, mut relative) = (0_u32, 0_u32);
            for ((&result, &value), error) in results.iter().zip(values).zip(&mut *errors) {
                let (got, size) = (f64::from(result), value.abs());
                let target = if size > overflow { value * f64::INFINITY } else { value };
                let is_right = (got == target) | (got.is_nan() & value.is_nan());
                let difference = if is_right { 0.0 } else { got - target };
                let has_lost_sign = got.to_bits() == !value.to_bits() & SIGN;
                let binade = if (size > min_normal) & (size <= overflow) { size } else { min_normal };
                let per_ulp = f64::from_bits(reciprocal - (binade.to_bits() & f64::INFINITY.to_bits()));
                *error = (if has_lost_sign { f64::NAN } else { difference * per_ulp }) as f32;
                let significand = (if size >= min_normal { binade * per_ulp } else { f64::INFINITY }) as f32;
                relative = relative.max((*error / significand).abs().to_bits());
                absolute = absolute.max((difference.abs().to_bits() >> 32) as u32);
            }
            PartPeaks {
                largest: f32::from_bits(errors.iter().fold(0, |most, error| most.max(error.abs().to_bits()))),
                absolute: f64::from_bits(u64::from(absolute) << 32),
                relative: f32::from_bits(relative),
                has_near_tie: errors.iter().fold(false, |any, &error| any | is_near_tie(error)),
            }
        },
    )
}

fn normwise(reference: &Reference, calls: &Calls, span: Range<usize>) -> f64 {
    let min_normal = scalbn(1.0, reference.job.ty.min_exponent());
    let part = |part: usize| calls.results[part][span.clone()].iter().zip(&reference.values[part][span.clone()]);
    let square = |((&got_re, &re), (&got_im, &im)): ((&f32, &f64), (&f32, &f64))| {
        let ratio = ((f64::from(got_re) - re).powi(2) + (f64::from(got_im) - im).powi(2)) / (re * re + im * im);
        if ratio.is_finite() & ((re.abs() >= min_normal) | (im.abs() >= min_normal)) { ratio as f32 } else { 0.0 }
    };
    let largest = vectorised(
        #[inline(always)]
        || part(0).zip(part(1)).fold(0, |most, pair| most.max(square(pair).to_bits())),
    );
    f64::from(f32::from_bits(largest)).sqrt()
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

/// Where the chunk's errors are largest: `count` places by ULP, and one by each other metric.
pub fn worst_indices(reference: &mut Reference, calls: &Calls, domain: &Domain, count: usize) -> Vec<usize> {
    let spans = admitted(reference, domain).into_iter();
    let indices = match calls.is_plain {
        true => spans.flat_map(|span| [span.start, span.end - 1]).collect_vec(),
        false => spans.flatten().collect_vec(),
    };
    let sizes = |index| {
        let verdict = reference.screened(index, calls.result(index));
        (index, Metric::ALL.map(|metric| verdict.size(metric)))
    };
    let sizes = indices.into_iter().map(sizes).collect_vec();
    let worst = Metric::ALL.into_iter().flat_map(|metric| {
        let sized = sizes.iter().filter_map(move |(index, sizes)| Some((sizes[metric as usize]?.to_bits(), *index)));
        sized.k_largest(if metric == Metric::Ulp { count } else { 1 }).map(|(_, index)| index)
    });
    worst.unique().collect()
}
