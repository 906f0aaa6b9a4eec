//! `expm1` and the hyperbolic functions, from the [exponential in two words](PreciseExp). Its second word is the cubic
//! term, with this budget: the polynomial 6, the products 3, the sums 3.

use super::{bracket, decided, decided_or_declined, slow};
use crate::kernels::{Base, EXP_NORMAL_LIMIT, PreciseExp, sum_of_exponentials};
use crate::lanes::{Lanes, power_of_two};
use crate::numeric::DoubleWord;

/// Beyond this, `expm1` rounds to -1 and `tanh` of half of it to 1.
const SATURATION_LIMIT: f64 = 40.0;

#[inline(always)]
pub fn expm1<L: Lanes>(x: L) -> L {
    let value = PreciseExp::new(x.max(-SATURATION_LIMIT), Base::E).minus_one();
    decided(bracket(value, value.lo.abs()), x.lt(EXP_NORMAL_LIMIT.f64), [x], slow::expm1).copysign(x)
}

/// The reciprocal doubles the exponential's error near zero, and adds 1 of its own. The difference has an absolute error
/// of `2^-103` too, which is of second order from `1.25 * 2^-26` on. Below that the result rounds to `x`.
#[inline(always)]
pub fn sinh<L: Lanes>(x: L) -> L {
    let (a, is_small) = (x.abs(), x.abs().lt(1.25 * power_of_two(-26)));
    let twice = DoubleWord::select(is_small, DoubleWord::exact(a + a), sum_of_exponentials(a, -1.0));
    half_of(twice, 2.0, a, slow::sinh).mulsign(x)
}

#[inline(always)]
pub fn cosh<L: Lanes>(x: L) -> L {
    half_of(sum_of_exponentials(x.abs(), 1.0), 1.0, x.abs(), slow::cosh)
}

/// `E / (E + 2)` for `E = e^2|x| - 1`. An error in `E` reaches the result times `2 / (E + 2)^2`.
#[inline(always)]
pub fn tanh<L: Lanes>(x: L) -> L {
    let a = x.abs();
    let growth = PreciseExp::new((a + a).min(SATURATION_LIMIT), Base::E).minus_one();
    let numerator = growth.normalised();
    let sum = DoubleWord::sum_of_positives(numerator.hi, a.splat(2.0));
    let quotient = numerator.div_unnormalised(DoubleWord { hi: sum.hi, lo: sum.lo + numerator.lo });
    decided_or_declined(bracket(quotient, growth.lo.abs() * (a.splat(1.0) / sum.hi)), a, slow::tanh).mulsign(x)
}

/// `twice` has `weight` times the error of the exponential.
#[inline(always)]
fn half_of<L: Lanes>(twice: DoubleWord<L>, weight: f64, a: L, slow: fn([f64; 1]) -> f64) -> L {
    let value = twice.mul_pow2(a.splat(0.5));
    decided(bracket(value, value.lo.abs() * weight), a.lt(EXP_NORMAL_LIMIT.f64), [a], slow)
}
