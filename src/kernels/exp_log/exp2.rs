//! `exp2`, by a polynomial and no table. With `n` the integer nearest to `x`, `r = x - n` is exact and `2^x = 2^n 2^r`.

use super::exp_rounding::nearest_exp_in_base;
use super::tables::{EXP2, FAST_EXP2};
use super::{Base, EXP_SATURATION_LIMIT, ldexp_or_zero, with_limits};
use crate::lanes::{Float, Lanes, PerType, patch};
use crate::numeric::{nearest_integer, polynomial};

/// `2^n (1 + r P(r))`. A rare path takes the results that may overflow or be subnormal.
///
/// `exp2.proof.toml` has the bound. The worst `f32` is `0xc2fcfe35`, at 0.879 ULP.
#[inline(always)]
pub fn exp2<L: Lanes>(x: L) -> L {
    patch!(exp2_in_normal_range(x, EXP2.of::<L>()), |x| > f64::from(L::Float::BIAS - 2), {
        let x = x.clamp_magnitude(EXP_SATURATION_LIMIT.of::<L>());
        let r = x - x.rint();
        ldexp_or_zero(r.mul_add(polynomial(r, EXP2.of::<L>()), 1.0), x.rint())
    })
}

/// The polynomial is one degree lower, and beyond `RANGE` the result is zero or infinite.
///
/// Budget, in ULP: the polynomial 2, rounding 0.9. Total 2.9.
#[inline(always)]
pub fn fast_exp2<L: Lanes>(x: L) -> L {
    /// Just inside where the result and its power of two are normal numbers.
    const RANGE: PerType<[f64; 2]> = PerType { f32: [-125.0, 127.0], f64: [-1021.0, 1023.0] };
    with_limits(exp2_in_normal_range(x, FAST_EXP2.of::<L>()), x, RANGE)
}

/// The exponential in two words with a rounding test, in `f32` and `f64`.
#[inline(always)]
pub fn nearest_exp2<L: Lanes>(x: L) -> L {
    nearest_exp_in_base(x, Base::Two)
}

/// `2^n (1 + r P(r))`.
#[inline(always)]
fn exp2_in_normal_range<L: Lanes>(x: L, coefficients: &[f64]) -> L {
    let (n, biased) = nearest_integer(x, 1.0, L::Float::BIAS);
    let r = x - n;
    r.mul_add(polynomial(r, coefficients), 1.0).ldexp_normal(n, L::from_bits(biased << L::Float::FRACTION_BITS))
}
