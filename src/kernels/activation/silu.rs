//! `silu` and `gelu_tanh`. Both are `x / (1 + e^-v)`: in `silu` `v` is `x`, and in `gelu_tanh` it is twice the argument
//! of the hyperbolic tangent, in two words since the exponential magnifies its error.
//!
//! The denominator is in two words, for a budget of 0.7 ULP. A rare path takes a `v` so large that it would overflow or
//! underflow. The fast tier has it in one word, for a budget of 3 ULP.

use core::cmp::Ordering;

use super::sigmoid::fast_denominator;
use super::tables::{GELU_CUBIC, GELU_LINEAR};
use crate::kernels::{EXP_NORMAL_LIMIT, EXP_SATURATION_LIMIT, Ln2Reduction, TableExp, small_expm1};
use crate::lanes::{Lanes, PerType, patch};
use crate::numeric::DoubleWord;

/// `x / (1 + e^-x)`. Budget: that of [`times_sigmoid`].
#[inline(always)]
pub fn silu<L: Lanes>(x: L) -> L {
    times_sigmoid(x, DoubleWord { hi: x, lo: x.splat(0.0) })
}

/// The same, with the `v` of [`gelu_exponent`].
#[inline(always)]
pub fn gelu_tanh<L: Lanes>(x: L) -> L {
    times_sigmoid(x, gelu_exponent(x))
}

/// As written, and -0 below `-EXP_NORMAL_LIMIT`. Budget, in ULP: the denominator 2.35, the division 0.5.
#[inline(always)]
pub fn fast_silu<L: Lanes>(x: L) -> L {
    (x / fast_denominator(x)).replace_if(x.lt(-EXP_NORMAL_LIMIT.of::<L>()), -0.0)
}

/// Budget, in ULP: as for [`fast_silu`], and 0.2 for adding the second word of `v`.
#[inline(always)]
pub fn fast_gelu_tanh<L: Lanes>(x: L) -> L {
    /// Here `v` is -87.3 or -694, so `e^-v` is still finite. Below it the result is -0.
    const LOWEST: PerType<f64> = PerType { f32: -10.0, f64: -21.0 };
    let v = gelu_exponent(x.min(-LOWEST.of::<L>()));
    let reduced = Ln2Reduction::new(-v.hi, 0);
    let reduced = Ln2Reduction { r: reduced.r - v.lo, ..reduced };
    (x / reduced.exp().mul_add(reduced.power, 1.0)).replace_if(x.lt(LOWEST.of::<L>()), -0.0)
}

/// For `silu` and both GELUs. They meet a midpoint only as `x / 2` for a tiny `x`, and are a little more than that.
pub fn gate_tiebreak(arguments: &[f64], _: f64) -> Ordering {
    arguments[0].total_cmp(&0.0)
}

/// Budget, in ULP: the exponential 0.15, the division 0.55. A subnormal result is rounded twice: 0.5 + 0.7 / 2.
#[inline(always)]
fn times_sigmoid<L: Lanes>(x: L, v: DoubleWord<L>) -> L {
    let exp = TableExp::of_double_word(-v);
    let scale = exp.reconstruct(exp.entry);
    let sum = DoubleWord::sum_of_positives(scale, x.splat(1.0));
    let denominator = DoubleWord::fast_two_fma(scale, small_expm1(exp.r), sum.hi);
    let reciprocal = x.splat(1.0) / denominator.hi;
    let estimate = x * reciprocal;
    let remainder = (-estimate).mul_add(denominator.lo + sum.lo, (-estimate).mul_add(denominator.hi, x));
    patch!(remainder.mul_add(reciprocal, estimate).copysign(x), v.hi.abs().gt(EXP_NORMAL_LIMIT.of::<L>()), {
        let limit = EXP_SATURATION_LIMIT.of::<L>();
        let exp = TableExp::of_double_word(DoubleWord { hi: v.hi.clamp_magnitude(limit), lo: v.lo });
        let (a, growth, n) = (x.abs().min(limit), exp.double_word(), exp.n.floor());
        L::select(x.lt(0.0), -a.mul_add(growth.hi, a * growth.lo).ldexp(n), x)
    })
}

/// `v = x (c1 + c3 x^2)`, with `x` clamped to where `v` is past saturation: at 32 it is 2389.
#[inline(always)]
fn gelu_exponent<L: Lanes>(x: L) -> DoubleWord<L> {
    let (x, [linear_hi, linear_lo]) = (x.clamp_magnitude(32.0), GELU_LINEAR.of::<L>());
    let cubic = DoubleWord::two_product(x, x).mul_unnormalised(DoubleWord::constant(x, GELU_CUBIC.of::<L>()));
    let factor = DoubleWord::sum_of_positives(cubic.hi, x.splat(linear_hi));
    let leading = DoubleWord::two_product(factor.hi, x);
    DoubleWord { hi: leading.hi, lo: (factor.lo + (cubic.lo + linear_lo)).mul_add(x, leading.lo) }
}
