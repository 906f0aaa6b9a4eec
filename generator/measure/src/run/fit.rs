//! A polynomial fitted to MPFR on a run of consecutive numbers. It stands in for MPFR between the nodes.

use crate::oracle::Judge;
use libm::scalbn;
use rug::Float;

use crate::oracle::Truth;
use crate::oracle::{Exact, PRECISION};
use model::catalog::Function;
use model::number::{Interval, Ordinal, Row, Type};

const TERMS: usize = 8;
/// Where the oracle is asked, across the run: Chebyshev's points, which take in both ends, and then two to test the
/// fit.
const PLACES: [f64; TERMS + 2] = [0.0, 0.0495, 0.1883, 0.3887, 0.6113, 0.8117, 0.9505, 1.0, 0.2871, 0.8907];
/// In a shorter run the nodes would not be distinct.
pub const SHORTEST_RUN: u64 = 32;

/// The oracle's values along a run within one binade.
pub struct Nodes {
    run: Interval,
    ordinals: [Ordinal; PLACES.len()],
    pub truths: [Truth; PLACES.len()],
}

/// `scale * P(t)`, where `t` goes from about -1 to 1 across the run and `P` is near 1.
#[derive(Clone, Copy)]
pub struct Fit {
    middle: Ordinal,
    step: f64,
    coefficients: [f64; TERMS],
    /// What rounding took from the first three coefficients.
    corrections: [f64; 3],
    pub sign: f64,
    pub exponent: i32,
    /// Whether every node has that exponent, so that `P` lies in `[1, 2)`.
    pub is_one_binade: bool,
}

impl Nodes {
    /// Along `axis`, with the other argument as in `base`.
    pub fn new(function: &Function, ty: Type, base: Row, axis: usize, run: Interval) -> Self {
        let ordinals = PLACES.map(|place| run.nth((run.span() as f64 * place) as u64));
        Self { run, ordinals, truths: ordinals.map(|ordinal| function.truth(ty, base.with(axis, ty.at(ordinal)))) }
    }

    /// One fit per result, if each is smooth enough here to agree with MPFR to the relative `tolerance`.
    pub fn fits(&self, tolerance: f64) -> Option<Vec<Fit>> {
        (0..self.truths[0].correct.len())
            .map(|part| self.fit(self.truths.map(|truth| truth.parts()[part]), tolerance))
            .collect()
    }

    fn fit(&self, values: [Exact; PLACES.len()], tolerance: f64) -> Option<Fit> {
        let Exact { hi, exponent, .. } = values[0];
        let sign = hi.signum();
        // Away from zeros and poles, an absolute error is a relative one.
        let is_alike =
            |value: &Exact| !value.is_special() && value.hi.signum() == sign && value.exponent.abs_diff(exponent) <= 1;
        values.iter().all(is_alike).then_some(())?;

        let middle = self.run.nth(self.run.span() / 2);
        let step = 2.0 / self.run.span().next_power_of_two() as f64;
        let places = self.ordinals.map(|ordinal| (ordinal - middle) as f64 * step);
        let scaled = values
            .map(|value| ((Float::with_val(PRECISION, value.hi) + value.lo) << (value.exponent - exponent)) * sign);

        // Newton's divided differences, then his form multiplied out.
        let mut terms = scaled[..TERMS].to_vec();
        for order in 1..TERMS {
            for i in (order..TERMS).rev() {
                let (lower, upper) = terms.split_at_mut(i);
                upper[0] -= &lower[i - 1];
                upper[0] /= places[i] - places[i - order];
            }
        }
        for order in (0..TERMS - 1).rev() {
            for i in order..TERMS - 1 {
                let shifted = terms[i + 1].clone() * places[order];
                terms[i] -= shifted;
            }
        }
        let coefficients: [f64; TERMS] = std::array::from_fn(|power| terms[power].to_f64());
        let fit = Fit {
            middle,
            step,
            coefficients,
            corrections: std::array::from_fn(|power| (terms[power].clone() - coefficients[power]).to_f64()),
            sign,
            exponent,
            is_one_binade: values.iter().all(|value| value.exponent == exponent),
        };
        let agrees = |test: usize| {
            let (hi, lo) = fit.precise((self.ordinals[test] - middle) as f64);
            (scaled[test].clone() - hi - lo).to_f64().abs() <= tolerance * hi
        };
        (TERMS..PLACES.len()).all(agrees).then_some(fit)
    }
}

impl Fit {
    /// How far a number lies from the middle of the run, which is what the methods below take.
    #[inline(always)]
    pub fn offset(&self, ordinal: Ordinal) -> f64 {
        (ordinal - self.middle) as f64
    }

    /// The function at consecutive numbers, in one f64 each, with the true exponent if it is one binade.
    #[inline(always)]
    pub fn fill(&self, first: Ordinal, values: &mut [f64]) {
        let (first, scale) = (self.offset(first), scalbn(self.sign, self.exponent));
        let [least, most] = if self.is_one_binade { [1.0, 2_f64.next_down()] } else { [0.0, f64::MAX] };
        let (step, c) = (self.step, self.coefficients);
        for (index, value) in values.iter_mut().enumerate() {
            // Estrin's scheme, since a single chain of steps would leave the CPU waiting.
            let t = (first + f64::from(index as i32)) * step;
            let square = t * t;
            let cubic = |c: &[f64]| (c[0] + c[1] * t) + (c[2] + c[3] * t) * square;
            let sum = cubic(&c[..4]) + cubic(&c[4..]) * (square * square);
            let sum = if sum < least { least } else { sum };
            *value = scale * if sum > most { most } else { sum };
        }
    }

    /// `P` as the sum of two f64. Horner's last three steps keep their rounding errors.
    #[inline(always)]
    pub fn precise(&self, offset: f64) -> (f64, f64) {
        let t = offset * self.step;
        let upper = self.coefficients[3..TERMS - 1].iter().rev();
        let (mut hi, mut lo) = (upper.fold(self.coefficients[TERMS - 1], |sum, term| sum * t + term), 0.0);
        for power in (0..3).rev() {
            let (product, coefficient) = (hi * t, self.coefficients[power]);
            let sum = product + coefficient;
            let taken = sum - product;
            let lost = hi.mul_add(t, -product) + ((product - (sum - taken)) + (coefficient - taken));
            (hi, lo) = (sum, lo * t + (lost + self.corrections[power]));
        }
        (hi, lo)
    }
}
