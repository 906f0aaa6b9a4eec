//! `exp2`, by a polynomial and no table. With `n` the integer nearest to `x`, `r = x - n` is exact and `2^x = 2^n 2^r`.
//!
//! `exp2.proof.toml` has the bound. The fast tier's polynomial is one degree lower, for a budget of 2.9 ULP. A rare path
//! takes the results that overflow or are subnormal. The `nearest` tier rounds the
//! [exponential in two words](super::exp_precise).

use super::tables::{EXP2, FAST_EXP2};
use super::{Base, EXP_SATURATION_LIMIT, ldexp_or_zero, nearest_exp_in_base, with_limits};
use crate::lanes::{Float, Lanes, PerType, patch};
use crate::numeric::{nearest_integer, polynomial};

/// `2^n (1 + r P(r))`.
#[inline(always)]
fn exp2_in_normal_range<L: Lanes>(x: L, coefficients: &[f64]) -> L {
    let (n, biased) = nearest_integer(x, 1.0, L::Float::BIAS);
    let r = x - n;
    r.mul_add(polynomial(r, coefficients), 1.0).ldexp_normal(n, L::from_bits(biased << L::Float::FRACTION_BITS))
}

#[inline(always)]
pub fn exp2<L: Lanes>(x: L) -> L {
    patch!(exp2_in_normal_range(x, EXP2.of::<L>()), |x| > f64::from(L::Float::BIAS - 2), {
        let x = x.clamp_magnitude(EXP_SATURATION_LIMIT.of::<L>());
        let r = x - x.rint();
        ldexp_or_zero(r.mul_add(polynomial(r, EXP2.of::<L>()), 1.0), x.rint())
    })
}

/// Budget, in ULP: the polynomial 2, rounding 0.9.
#[inline(always)]
pub fn fast_exp2<L: Lanes>(x: L) -> L {
    const RANGE: PerType<[f64; 2]> = PerType { f32: [-125.0, 127.0], f64: [-1021.0, 1023.0] };
    with_limits(exp2_in_normal_range(x, FAST_EXP2.of::<L>()), x, RANGE)
}

#[inline(always)]
pub fn nearest_exp2<L: Lanes>(x: L) -> L {
    nearest_exp_in_base(x, Base::Two)
}
