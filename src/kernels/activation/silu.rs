//! `silu` and `gelu_tanh`. Both are `x / (1 + e^-v)`: in `silu` `v` is `x`, and in `gelu_tanh` it is twice the argument
//! of the hyperbolic tangent, in two words since the exponential magnifies its error.
//!
//! The denominator is in two words, for a budget of 0.85 ULP. A rare path takes a `v` so large that it would overflow or
//! underflow. The fast tier has it in one word, for a budget of 3.5 ULP.

use core::cmp::Ordering;

use super::logistic::{fast_logistic, times_logistic};
use super::tables::{GELU_CUBIC, GELU_LINEAR, GELU_OFFSET, GELU_OFFSET_ERROR, GELU_POWER, GELU_STEP, GELU_STEP_ERROR};
use crate::kernels::{EXP_NORMAL_LIMIT, EXP_SATURATION_LIMIT, Ln2Reduction, TableExp};
use crate::lanes::{Float, Lanes, PerType, patch};
use crate::numeric::{DoubleWord, polynomial};

/// Here the `v` of `gelu_tanh` is 87.3 or 694, so `e^v` and its reciprocal are still normal.
const GELU_LIMIT: PerType<f64> = PerType { f32: 10.0, f64: 21.0 };

/// `x / (1 + e^-x)`. Budget: that of [`times_logistic`].
#[inline(always)]
pub fn silu<L: Lanes>(x: L) -> L {
    let reduced = Ln2Reduction::new(-x, 0);
    patch!(times_logistic(x, reduced, reduced.r_lo()), |x| > EXP_NORMAL_LIMIT.of::<L>(), far_out(x, DoubleWord::exact(x)))
}

/// The same, with the `v` of [`gelu_exponent`].
#[inline(always)]
pub fn gelu_tanh<L: Lanes>(x: L) -> L {
    let v = gelu_exponent(x);
    let reduced = Ln2Reduction::new(-v.hi, 0);
    patch!(
        times_logistic(x, reduced, reduced.r_lo_plus(-v.lo)),
        |x| > GELU_LIMIT.of::<L>(),
        // At 32, `v` is 2389, which is past saturation.
        far_out(x, gelu_exponent(x.clamp_magnitude(32.0)))
    )
}

/// -0 below `-EXP_NORMAL_LIMIT`. In `f64` it is as written, with this budget in ULP: the exponential 1.35, the sum 1, the
/// division 0.5. In `f32` it is a rounding more than [`fast_logistic`], and the bound rests on running every argument.
#[inline(always)]
pub fn fast_silu<L: Lanes>(x: L) -> L {
    let usual = if const { L::Float::WIDTH == 32 } {
        x * fast_logistic(x)
    } else {
        let reduced = Ln2Reduction::new(-x, 0);
        x / reduced.exp().mul_add(reduced.power, 1.0)
    };
    patch!(usual, |x| > EXP_NORMAL_LIMIT.of::<L>(), x.max(-0.0))
}

/// -0 below `-GELU_LIMIT`. `v / c3 = x (x^2 + c1 / c3)` is reduced as it stands, by steps of `ln(2) / c3`, and the
/// polynomial takes in `c3`. The second word of the bracket makes up for both shortened constants.
///
/// Budget, in ULP: `r` 0.6, the exponential 1.3, the sum 1, the division 0.5. Total 3.4.
#[inline(always)]
pub fn fast_gelu_tanh<L: Lanes>(x: L) -> L {
    let (step, shifter) = (GELU_STEP.of::<L>(), L::Float::SHIFTER + f64::from(L::Float::BIAS));
    let bracket = DoubleWord::fast_two_fma(x, x, x.splat(GELU_OFFSET.of::<L>()));
    let rest = bracket.lo + bracket.hi.mul_add(GELU_STEP_ERROR.of::<L>(), GELU_OFFSET_ERROR.of::<L>());
    let shifted = (x * (-1.0 / step)).mul_add(bracket.hi, shifter);
    let r = (-x).mul_add(rest, (-x).mul_add(bracket.hi, (shifted - shifter) * -step));
    let exp = r.mul_add(polynomial(r, GELU_POWER.of::<L>()), 1.0);
    let power = L::from_bits(shifted.to_bits() << L::Float::FRACTION_BITS);
    patch!(x / exp.mul_add(power, 1.0), |x| > GELU_LIMIT.of::<L>(), x.max(-0.0))
}

/// For `silu` and both GELUs. They meet a midpoint only as `x / 2` for a tiny `x`, and are a little more than that.
pub fn gate_tiebreak(arguments: &[f64], _: f64) -> Ordering {
    arguments[0].total_cmp(&0.0)
}

/// `x`, or `x e^v` for a negative `x`. Budget, in ULP: the exponential 0.2, the product 0.5. A subnormal result is rounded
/// twice: 0.5 + 0.7 / 2.
#[inline(always)]
fn far_out<L: Lanes>(x: L, v: DoubleWord<L>) -> L {
    let limit = EXP_SATURATION_LIMIT.of::<L>();
    let exp = TableExp::of_double_word(DoubleWord { hi: v.hi.clamp_magnitude(limit), lo: v.lo });
    let (a, growth, n) = (x.abs().min(limit), exp.double_word(), exp.n.floor());
    L::select(x.lt(0.0), -a.mul_add(growth.hi, a * growth.lo).ldexp(n), x)
}

/// `v = x (c1 + c3 x^2)`, for an `x` up to 32.
#[inline(always)]
fn gelu_exponent<L: Lanes>(x: L) -> DoubleWord<L> {
    let ([linear_hi, linear_lo], [cubic_hi, cubic_lo]) = (GELU_LINEAR.of::<L>(), GELU_CUBIC.of::<L>());
    let scaled = DoubleWord::two_product(x, x.splat(cubic_hi));
    let factor = DoubleWord::fast_two_fma(scaled.hi, x, x.splat(linear_hi));
    let rest = factor.lo + x.mul_add(cubic_lo, scaled.lo).mul_add(x, linear_lo);
    let leading = DoubleWord::two_product(factor.hi, x);
    DoubleWord { hi: leading.hi, lo: rest.mul_add(x, leading.lo) }
}
