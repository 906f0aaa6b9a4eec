//! `lgamma` and `tgamma` on vectors, for arguments that are neither tiny nor huge. The [one-lane
//! kernels](super::any_argument) take the others, the poles, and the negative numbers where `lgamma` is under 1/8.
//!
//! `lgamma` is Stirling's formula from 8 on and a piecewise polynomial below, for a budget of 0.75 ULP. `tgamma` is the
//! exponential of Stirling's formula, and reaches smaller arguments by `Gamma(x + 1) = x Gamma(x)`, for a budget of
//! 0.78. For a negative argument both do that, and reflect it: `Gamma(-a) = -pi / (a sin(pi a) Gamma(a))`.

use super::tables::{HALF_LN_TWO_PI, LOW_LGAMMA, SHORT_STIRLING, SINC, SINC_STEP};
use crate::kernels::{TableExp, extra_precise_log};
use crate::lanes::{Lanes, PerType, patch, power_of_two};
use crate::numeric::{DoubleWord, is_even, piece_by_step, piece_of_binade, polynomial};

/// Stirling's formula serves from here on.
const STIRLING_FROM: f64 = 8.0;
/// Between this and its reciprocal, no second word underflows.
const HUGE: f64 = power_of_two(60);
/// The same for a negative argument, which the reflection squares.
const LEAST_REFLECTED: f64 = power_of_two(-30);
/// Below this, the power of two in `tgamma` is finite.
const TGAMMA_LIMIT: PerType<f64> = PerType { f32: 35.0, f64: 171.0 };
/// There are `2^this` pieces in a binade.
const INDEX_BITS: PerType<u32> = PerType { f32: 1, f64: 2 };

/// [`positive_lgamma`] or [`negative_lgamma`], each only if a lane needs it, and with its budget.
#[inline(always)]
pub fn usual_lgamma<L: Lanes>(x: L) -> L {
    let positive = patch!(x.splat(f64::NAN), x.gt(0.0), positive_lgamma(x));
    patch!(positive, x.lt(0.0), negative_lgamma(-x))
}

/// The exponential of Stirling's formula, for an `|x|` under [`TGAMMA_LIMIT`].
///
/// Budget, in ULP: the logarithm 0.1, the exponential 0.18, the division 0.5, and 0.02 for a reflection. So a factorial
/// that fits is exact.
#[inline(always)]
pub fn usual_tgamma<L: Lanes>(x: L) -> L {
    let (a, limit) = (x.abs(), TGAMMA_LIMIT.of::<L>());
    let [exponent, divisor] = exponent_and_divisor(a);
    let exp = TableExp::of_double_word(exponent);
    let significand = exp.double_word().normalised();
    let gamma = exp.reconstruct(significand.div_rounded(divisor));
    patch!(gamma, !(x.gt(1.0 / HUGE) & x.lt(limit)), {
        let magnitude = divisor.div_rounded(significand.mul_unnormalised(reflection(a))).ldexp(-exp.n.floor());
        // Two short of the limit, the result is still a normal number.
        let is_normal = x.lt(0.0) & a.lt(limit - 2.0);
        magnitude.replace_if(!is_even(x.floor()), -magnitude).replace_if(!is_normal, f64::NAN)
    })
}

/// Below 1/2 it is `lgamma(x + 1) - ln x`. Budget, in ULP: the pieces 0.25, the last sum 0.5.
#[cfg_attr(not(debug_assertions), inline(always))]
fn positive_lgamma<L: Lanes>(x: L) -> L {
    let (zero, small, log) = (x.splat(0.0), x.lt(0.5), extra_precise_log(x));
    let low = by_pieces(x, zero.replace_if(small, 1.0)) + DoubleWord::select(small, -log, DoubleWord::exact(zero));
    L::select(x.lt(STIRLING_FROM), low.hi, stirling(x, log).hi).replace_if(!(x.gt(1.0 / HUGE) & x.lt(HUGE)), f64::NAN)
}

/// Where it is small, the difference is off by `0.08 u`. Budget, in ULP: 0.32 for that at 1/8, the last sum 0.5.
#[cfg_attr(not(debug_assertions), inline(always))]
fn negative_lgamma<L: Lanes>(a: L) -> L {
    let [exponent, divisor] = exponent_and_divisor(a);
    let ratio = divisor.div_unnormalised(reflection(a));
    let log = extra_precise_log(ratio.hi);
    let result = (DoubleWord { hi: log.hi, lo: log.lo + ratio.lo / ratio.hi } - exponent).hi;
    result.replace_if(result.abs().lt(0.125), f64::NAN)
}

/// `Gamma(a)` as `e^exponent / divisor`. Below [`STIRLING_FROM`], the formula is taken at `z = a + 8`.
#[cfg_attr(not(debug_assertions), inline(always))]
fn exponent_and_divisor<L: Lanes>(a: L) -> [DoubleWord<L>; 2] {
    let low = a.lt(STIRLING_FROM);
    let z = DoubleWord::fast_two_sum(a.splat(0.0).replace_if(low, STIRLING_FROM), a);
    let log = extra_precise_log(z.hi);
    let (exponent, slope) = (stirling(z.hi, log), log.hi - a.splat(0.5) / z.hi);
    [
        DoubleWord { hi: exponent.hi, lo: z.lo.mul_add(slope, exponent.lo) },
        DoubleWord::select(low, rising_factorial(a), DoubleWord::exact(a.splat(1.0))),
    ]
}

/// `ln Gamma(x)` from [`STIRLING_FROM`] on, given `ln x`. Where `Gamma` is finite it is off by `0.1 u`.
#[inline(always)]
fn stirling<L: Lanes>(x: L, log: DoubleWord<L>) -> DoubleWord<L> {
    let (reciprocal, [hi, lo]) = (x.splat(1.0) / x, HALF_LN_TWO_PI.of::<L>());
    let remainder = reciprocal.mul_add(polynomial(reciprocal * reciprocal, SHORT_STIRLING.of::<L>()), lo);
    let linear = DoubleWord::fast_two_sum(-x, x.splat(hi));
    log.mul_unnormalised(DoubleWord::fast_two_sum(x, x.splat(-0.5)))
        + DoubleWord { hi: linear.hi, lo: linear.lo + remainder }
}

/// `ln Gamma(z)` as `(z - 1) (z - 2) P(z)`, for `z = x + shift` from 1/2 to [`STIRLING_FROM`].
#[inline(always)]
fn by_pieces<L: Lanes>(x: L, shift: L) -> DoubleWord<L> {
    let (index, centre) = piece_of_binade(x + shift, INDEX_BITS.of::<L>());
    let zeros = DoubleWord::fast_two_sum(shift - 2.0, x) * (x + (shift - 1.0));
    zeros.mul_unnormalised(LOW_LGAMMA.eval_double_word(index, x - (centre - shift)).normalised())
}

/// `x (x + 1) ... (x + 7)`, as `w (w + 6) (w + 10) (w + 12)` with `w = x (x + 7)`.
#[inline(always)]
fn rising_factorial<L: Lanes>(x: L) -> DoubleWord<L> {
    let w = DoubleWord::fast_two_sum(x.splat(7.0), x) * x;
    let mut product = w;
    for term in [6.0, 10.0, 12.0] {
        let sum = DoubleWord::fast_two_sum(x.splat(term), w.hi);
        product = product.mul_unnormalised(DoubleWord { hi: sum.hi, lo: sum.lo + w.lo });
    }
    product
}

/// `|a sin(pi a)| / pi`, to a relative `0.02 u`. It is NaN at a pole, and for a tiny `a`.
#[cfg_attr(not(debug_assertions), inline(always))]
fn reflection<L: Lanes>(a: L) -> DoubleWord<L> {
    let f = (a - a.rint()).abs();
    let (index, d) = piece_by_step(f, SINC_STEP.of::<L>());
    let sinc = SINC.eval_double_word(index, d).normalised();
    DoubleWord::two_product(a.replace_if(f.eq(0.0) | a.lt(LEAST_REFLECTED), f64::NAN), f).mul_unnormalised(sinc)
}
