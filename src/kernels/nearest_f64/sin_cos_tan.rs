//! `sin`, `cos` and `tan`, by the addition formulas. With `|x| = c + r` for a multiple `c` of `pi / 256`, a table gives
//! `S = sin c` and `C = cos c` in two words. The reduction is that of the accurate tier, in smaller steps.

use super::tables::{COS_TAIL, SIN_TAIL, SINE_POINTS, SINE_POINTS_LO, TAN_TAIL};
use super::{bracket, decided_or_declined, slow};
use crate::kernels::trig::{CODY_WAITE_LIMIT, reduce_half_pi, subtract_precise_multiple};
use crate::lanes::{Lanes, power_of_two};
use crate::numeric::{Bracket, DoubleWord, bit_as_sign, nearest_integer, polynomial};

/// The table has `2^this` points, which span a half turn.
const INDEX_BITS: u32 = 8;
const POINTS_PER_QUADRANT: i32 = 1 << (INDEX_BITS - 1);

#[inline(always)]
pub fn sin<L: Lanes>(x: L) -> L {
    let reduced = Reduction::new(x.abs(), 0);
    decided_or_declined(reduced.sum(reduced.sin, reduced.cos), x.abs(), slow::sin).mulsign(x)
}

/// The sine, a quadrant further on.
#[inline(always)]
pub fn cos<L: Lanes>(x: L) -> L {
    let reduced = Reduction::new(x.abs(), POINTS_PER_QUADRANT);
    decided_or_declined(reduced.sum(reduced.sin, reduced.cos), x.abs(), slow::cos)
}

#[inline(always)]
pub fn sincos<L: Lanes>(x: L) -> [L; 2] {
    let reduced = Reduction::new(x.abs(), 0);
    [
        decided_or_declined(reduced.sum(reduced.sin, reduced.cos), x.abs(), slow::sin).mulsign(x),
        decided_or_declined(reduced.sum(reduced.cos, -reduced.sin), x.abs(), slow::cos),
    ]
}

/// `(S + C t) / (C - S t)` with `t = tan r`. An error in `t` reaches the result times `1 + tan^2 x`.
///
/// Budget, in `u` of the second word of `t`: that word 7, the sums of the numerator and the denominator 6.
#[inline(always)]
pub fn tan<L: Lanes>(x: L) -> L {
    let Reduction { r, sin, cos, least_size, .. } = Reduction::new(x.abs(), 0);
    let z = r.hi * r.hi;
    let t = DoubleWord { hi: r.hi, lo: z.mul_add(r.hi.mul_add(polynomial(z, TAN_TAIL), r.lo), r.lo) };
    let quotient = linear(sin, cos, t).normalised().div_unnormalised(linear(cos, -sin, t).normalised());
    let size = (t.lo.abs() + least_size) * quotient.hi.mul_add(quotient.hi, 1.0);
    decided_or_declined(bracket(quotient, size), x.abs(), slow::tan).mulsign(x)
}

#[derive(Clone, Copy)]
struct Reduction<L> {
    r: DoubleWord<L>,
    /// `S` and `C`, but for `sign`.
    sin: DoubleWord<L>,
    cos: DoubleWord<L>,
    sign: L,
    /// The size whose margin covers the absolute error of `r`. That is under `2^-119`, and far less for a small
    /// `a`. On the rare path it is under `2^-102`.
    least_size: L,
}

impl<L: Lanes> Reduction<L> {
    /// Of `a`, and so many points more. The rare path first takes whole quadrants away from a huge `a`.
    #[inline(always)]
    fn new(a: L, points: i32) -> Self {
        let [hi, lo, shifted] = nearest_point(a, points);
        let [hi, lo, shifted, least_size] = L::patch_beyond(
            [hi, lo, shifted, a.min(power_of_two(-8)) * power_of_two(-58)],
            a,
            CODY_WAITE_LIMIT.f64,
            #[inline(always)]
            || {
                let (rest, quadrants) = reduce_half_pi(a);
                let [hi, lo, shifted] = nearest_point(rest.hi, points);
                let r = DoubleWord::two_sum(hi, lo + rest.lo);
                let shifted = L::from_bits(shifted.to_bits() + (quadrants << (INDEX_BITS - 1)));
                [r.hi, r.lo, shifted, a.splat(power_of_two(-50))]
            },
        );
        let index = shifted.to_bits();
        let ([sin, cos], [sin_lo, cos_lo]) =
            (L::lookup_pair(SINE_POINTS, index), L::lookup_pair(SINE_POINTS_LO, index));
        Self {
            r: DoubleWord { hi, lo },
            sin: DoubleWord { hi: sin, lo: sin_lo },
            cos: DoubleWord { hi: cos, lo: cos_lo },
            sign: bit_as_sign(index, INDEX_BITS),
            least_size,
        }
    }

    /// `value cos r + slope sin r`. The terms in `r^2` are most of the second word, and the first is at least three times
    /// the other unless it is zero.
    ///
    /// Budget: the first term 3.5, the other 4 or on its own 9, what is left out of the second words 1.5, the sums 2.
    #[inline(always)]
    fn sum(self, value: DoubleWord<L>, slope: DoubleWord<L>) -> Bracket<L> {
        let (r, z) = (self.r, self.r.hi * self.r.hi);
        let linear = linear(value, slope, r);
        let odd = (slope.hi * r.hi) * polynomial(z, SIN_TAIL);
        let small = (-value.hi * r.hi).mul_add(r.lo, linear.lo);
        let lo = z.mul_add(value.hi.mul_add(polynomial(z, COS_TAIL), odd), small);
        let Bracket { first, second } = bracket(DoubleWord { hi: linear.hi, lo }, lo.abs() + self.least_size);
        Bracket { first: first.mulsign(self.sign), second: second.mulsign(self.sign) }
    }
}

/// The two words of `r`, and a float whose lowest bits count the points.
#[inline(always)]
fn nearest_point<L: Lanes>(a: L, points: i32) -> [L; 3] {
    const STEP: f64 = 1.0 / POINTS_PER_QUADRANT as f64;
    let (n, index) = nearest_integer(a, core::f64::consts::FRAC_2_PI / STEP, points);
    let r = subtract_precise_multiple(a, n, STEP);
    [r.hi, r.lo, L::from_bits(index)]
}

/// `value + slope * t`, where `value` is zero or at least twice the product.
#[inline(always)]
fn linear<L: Lanes>(value: DoubleWord<L>, slope: DoubleWord<L>, t: DoubleWord<L>) -> DoubleWord<L> {
    let leading = DoubleWord::fast_two_fma(slope.hi, t.hi, value.hi);
    DoubleWord { hi: leading.hi, lo: slope.hi.mul_add(t.lo, slope.lo.mul_add(t.hi, value.lo) + leading.lo) }
}
