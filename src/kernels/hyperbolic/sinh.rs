//! `sinh`, from the reduction of `exp` and polynomials for `sinh r` and `cosh r`. With `|x| = n ln 2 + r` and `t =
//! 2^(-2n)`,
//!
//! ```text
//! sinh |x| = 2^(n-1) ((1 - t) cosh r + (1 + t) sinh r)
//! ```
//!
//! At `n = 0` that is `sinh r` itself, so nothing cancels near zero. The bracket is doubled and the power halved, so
//! that the power is finite wherever the result is.
//!
//! The `nearest` tier takes `e^|x|` in two words, less its reciprocal.

use super::exponentials::{OVERFLOW_LIMIT, PRECISE_LIMIT, sum_of_exponentials};
use super::tables::{COSH, FAST_SINH, SINH};
use crate::kernels::Ln2Reduction;
use crate::kernels::nearest_f64::return_if_f64;
use crate::lanes::{Float, Lanes, in_f64, patch, power_of_two};
use crate::numeric::{Bracket, DoubleWord, break_f32_tie, polynomial};

/// The linear part of the bracket is kept in two words. The error is at its worst near `ln(2) / 2`.
///
/// `sinh.proof.toml` has the bound. The worst `f32` is `0x3eb1c586`, at 0.779 ULP.
#[inline(always)]
pub fn sinh<L: Lanes>(x: L) -> L {
    let (reduced, t) = reduce(x.abs().min(OVERFLOW_LIMIT.of::<L>()));
    // The part of t that the weights cannot hold comes back below, with e^-r taken as 1 - r.
    let t_hi = (t + 2.0) - 2.0;
    let t_lo = -(t - t_hi);
    let (cosh_weight, sinh_weight) = (-t_hi + 2.0, t_hi + 2.0);

    let linear = DoubleWord::fast_two_fma(sinh_weight, reduced.r, cosh_weight);
    let r = reduced.rounded_r();
    let z = r * r;
    let small = sinh_weight.mul_add(reduced.r_lo(), linear.lo) + (-t_lo).mul_add(r, t_lo);
    let odd = (sinh_weight * r) * polynomial(z, SINH.of::<L>());
    let tail = cosh_weight.mul_add(polynomial(z, COSH.of::<L>()), odd);
    ((linear.hi + z.mul_add(tail, small)) * reduced.power).mulsign(x)
}

/// As [`sinh`], in one word, for `|x|` up to 89 in `f32` and 710 in `f64`.
///
/// Budget, in ULP: the weights 0.7, `r` 0.6, the polynomials and sums 1.7. Total 3.
#[inline(always)]
pub fn fast_sinh<L: Lanes>(x: L) -> L {
    let (reduced, t) = reduce(x.abs());
    let (cosh_weight, sinh_weight) = (-t + 2.0, t + 2.0);
    let r = reduced.rounded_r();
    let z = r * r;
    let sinh_r = (r * z).mul_add(polynomial(z, FAST_SINH.of::<L>()), r);
    let above_weight = sinh_weight.mul_add(sinh_r, (cosh_weight * z) * polynomial(z, COSH.of::<L>()));
    ((cosh_weight + above_weight) * reduced.power).mulsign(x)
}

/// The difference cancels near zero, where the exponential's error shrinks with it down to `2^-47`. That leaves a
/// relative `2^-33`. Below `2^-12` the result rounds to `x`.
#[inline(always)]
pub fn nearest_sinh<L: Lanes>(x: L) -> L {
    return_if_f64!(sinh(x));
    let (a, is_small) = (x.abs(), x.abs().lt(power_of_two(-12)));
    let bracket = Bracket::around(sum_of_exponentials(a, -1.0), power_of_two(-33));
    patch!(
        (bracket.first * 0.5).replace_if(is_small, a).mulsign(x),
        !(bracket.is_certain() & a.lt(PRECISE_LIMIT) | is_small),
        in_f64!(|x| break_f32_tie!(sinh(x), by(sum_of_exponentials(x.abs(), -1.0).mul_pow2(x.splat(0.5).mulsign(x)))))
    )
}

/// The reduction of `|x|`, whose power is `2^(n-2)`, and `2t`.
#[inline(always)]
fn reduce<L: Lanes>(a: L) -> (Ln2Reduction<L>, L) {
    let reduced = Ln2Reduction::new(a, -2);
    // Clamped at 2^50, where t is negligible, so that the exponent below cannot wrap.
    let power = reduced.power.min(power_of_two(50)).to_bits();
    // The exponent field of `power` is `BIAS + n - 2`, and that of `2t` is `BIAS + 1 - 2n`.
    let exponents = a.splat_bits(((3 * L::Float::BIAS - 3) as u64) << L::Float::FRACTION_BITS);
    (reduced, L::from_bits(exponents - power - power))
}
