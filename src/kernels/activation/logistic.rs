//! The logistic function `1 / (1 + e^-v)`, which `sigmoid`, `silu`, `gelu_tanh` and `softplus` are built on. It has no
//! table, since a longer polynomial costs less than a look-up would on AVX2.

use super::tables::HALF_COTH;
use crate::kernels::{Ln2Reduction, exp_tail};
use crate::lanes::{Float, Lanes};
use crate::numeric::{DoubleWord, polynomial};

/// For `|v|` up to `EXP_NORMAL_LIMIT`. With `e^-v = 2^n e^r` and `q = r coth(r / 2)`, `e^r` is `(q + r) / (q - r)`. So
/// one division serves twice, and `q` is even, which halves the polynomial.
///
/// Budget, in ULP: `r` 0.25, `q` 0.45, the sum and the difference 1.45, the denominator 0.85, the division 0.5. Total 3.5.
#[inline(always)]
pub fn fast_logistic<L: Lanes>(v: L) -> L {
    let reduced = Ln2Reduction::new(-v, 0);
    let r = reduced.rounded_r();
    // In `f32` the second word is too small to show in `q`, which then need not wait for it.
    let z = if const { L::Float::WIDTH == 32 } { reduced.r * reduced.r } else { r * r };
    let q = z.mul_add(polynomial(z, HALF_COTH.of::<L>()), 2.0);
    (q - r) / (q + r).mul_add(reduced.power, q - r)
}

/// `1 / (1 + power e^(r + r_lo))` as `hi (1 + lack)`. The error is `0.35 u`.
#[inline(always)]
pub fn precise_logistic<L: Lanes>(reduced: Ln2Reduction<L>) -> [L; 2] {
    let denominator = one_plus_exp(reduced, reduced.r_lo());
    let hi = reduced.r.splat(1.0) / denominator.hi;
    [hi, (-hi).mul_add(denominator.lo, (-hi).mul_add(denominator.hi, 1.0))]
}

/// `x / (1 + power e^(r + r_lo))`, for a normal result. Budget, in ULP: the denominator 0.35, the last step 0.5.
#[inline(always)]
pub fn times_logistic<L: Lanes>(x: L, reduced: Ln2Reduction<L>, r_lo: L) -> L {
    let denominator = one_plus_exp(reduced, r_lo);
    let reciprocal = x.splat(1.0) / denominator.hi;
    let estimate = x * reciprocal;
    // With this sign it is +0 for either zero, so that `estimate` keeps the sign of that.
    let excess = estimate.mul_add(denominator.lo, estimate.mul_add(denominator.hi, -x));
    (-excess).mul_add(reciprocal, estimate)
}

/// `1 + power (1 + r + tail)`. Only the tail is rounded, and it is under a tenth of the exponential.
#[inline(always)]
fn one_plus_exp<L: Lanes>(reduced: Ln2Reduction<L>, r_lo: L) -> DoubleWord<L> {
    let Ln2Reduction { r, power, .. } = reduced;
    let rounded = r + r_lo;
    let (square, factor) = (rounded * rounded, exp_tail(rounded));
    let sum = DoubleWord::sum_of_positives(power, r.splat(1.0));
    let hi = power.mul_add(square.mul_add(factor, rounded), sum.hi);
    DoubleWord { hi, lo: power.mul_add(square.mul_add(factor, r_lo), power.mul_add(r, sum.hi - hi)) + sum.lo }
}
