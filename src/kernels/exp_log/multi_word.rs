//! The exponential and the logarithm in several words: the slow path of `nearest` in `f64`, and of the kernels whose
//! terms can cancel almost completely. Three words are good to a relative `2^-140`, and four to `2^-190`.
//!
//! That is enough to round every result of `exp`, `exp2`, `exp10`, `log`, `log2` and `log10` in `f64`, by the worst
//! cases that Lefèvre and Muller found ("Worst cases for correct rounding of the elementary functions in double
//! precision", ARITH-15, 2001, with base 10 in Muller et al., "Handbook of Floating-Point Arithmetic", 2nd edition).
//! Exact ties aside, no result is within a relative `2^-123` of a midpoint, unless it is the exponential of a tiny
//! number. Those come as close as `2^-158`, but there the error is relative to `e^x - 1`, which is tiny too.

use super::extra_precise_log;
use super::tables::{INVERSE_FACTORIAL, LOG2_E, LONG_LN_2};
use crate::lanes::{Lanes, power_of_two};
use crate::numeric::{DoubleWord, MultiWord};

/// Of Taylor's series, whose coefficients times `DEGREE!` are integers that an `f64` holds.
const DEGREE: u32 = 19;

/// `(p, n)` with `e^x = 2^n (1 + p)`: the series at a fraction of `r = x - n ln 2`, and then `e^2s - 1 = p (p + 2)`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn multi_word_exp<L: Lanes<Float = f64>, const N: usize>(x: MultiWord<L, N>) -> (MultiWord<L, N>, L) {
    // With these halvings the series leaves `2^-109`, `2^-166` or `2^-223`, just past two, three or four words.
    let (n, halvings) = ((x.leading() * LOG2_E.f64[0]).rint(), 3 * N as i32 - 5);
    let r = (x - MultiWord::exact(n) * MultiWord::constant(n, &LONG_LN_2)).normalised();
    let s = r.mul_pow2(n.splat(power_of_two(-halvings)));
    let (mut sum, mut coefficient) = (s, 1.0);
    for power in (1..DEGREE).rev() {
        coefficient *= f64::from(power + 1);
        sum = (sum + n.splat(coefficient)) * s;
    }
    let mut p = (sum * MultiWord::constant(n, &INVERSE_FACTORIAL)).normalised();
    for _ in 0..halvings {
        p = p * (p + n.splat(2.0));
    }
    (p, n)
}

/// `e^x / 2^k - target`, for a `target` near 1 that nearly equals the first term. A difference that is smaller than its
/// own error is given as zero.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn exp_minus<L: Lanes<Float = f64>>(x: MultiWord<L, 3>, k: L, target: DoubleWord<L>) -> DoubleWord<L> {
    let (p, n) = multi_word_exp(x);
    let power = (n - k).exp2_of_integer();
    let difference = ((MultiWord::of(-target) + power).normalised() + p.mul_pow2(power)).to_double_word();
    // Four times the error of three words.
    let is_zero = difference.hi.abs().lt(p.leading().abs() * power_of_two(-138));
    DoubleWord::select(is_zero, DoubleWord::exact(k.splat(0.0)), difference)
}

/// `ln x` for a positive normal `x`: an estimate `y`, less `ln(1 + q)` with `q = e^y / x - 1`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn multi_word_log<L: Lanes<Float = f64>>(x: DoubleWord<L>) -> MultiWord<L, 3> {
    let estimate = MultiWord::of(extra_precise_log(x.hi) + DoubleWord::exact(x.lo / x.hi));
    let (_, k) = x.hi.frexp_normal();
    let significand = x.mul_pow2((-k).exp2_of_integer());
    let q = exp_minus(estimate, k, significand) / significand;
    estimate + -q.hi + (q.hi * 0.5).mul_add(q.hi, -q.lo)
}
