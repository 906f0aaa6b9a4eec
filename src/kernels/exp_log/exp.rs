//! `exp`, by a polynomial and no table, since a longer polynomial costs less than a look-up would on AVX2 and NEON.
//! With [`x = n ln 2 + r`](super::exp_reduction), `e^x = 2^n e^r`.

use super::Base;
use super::exp_range::{EXP_NORMAL_LIMIT, EXP_SATURATION_LIMIT, ldexp_or_zero, with_limits};
use super::exp_reduction::{Ln2Reduction, fast_exp_of_reduced};
use super::exp_rounding::nearest_exp_in_base;
use crate::lanes::{Lanes, PerType, patch};

/// `2^n (1 + r + r^2 P(r))`. A rare path takes the results that overflow or are subnormal. Those are rounded twice, but
/// the first rounding has half the weight or less.
///
/// `exp.proof.toml` has the bound. The worst `f32` is `0xc0bb2813`, at 0.892 ULP.
#[inline(always)]
pub fn exp<L: Lanes>(x: L) -> L {
    let reduced = Ln2Reduction::new(x, 0);
    patch!(reduced.reconstruct(reduced.exp()), |x| > EXP_NORMAL_LIMIT.of::<L>(), {
        let reduced = Ln2Reduction::new(x.clamp_magnitude(EXP_SATURATION_LIMIT.of::<L>()), 0);
        ldexp_or_zero(reduced.exp(), reduced.n)
    })
}

/// The polynomial is one degree lower, and beyond `RANGE` the result is zero or infinite.
///
/// Budget, in ULP: the polynomial 2.2, rounding 0.9. Total 3.1.
#[inline(always)]
pub fn fast_exp<L: Lanes>(x: L) -> L {
    /// Just inside where the result and its power of two are normal numbers.
    const RANGE: PerType<[f64; 2]> = PerType { f32: [-87.0, 88.0], f64: [-708.0, 709.0] };
    let reduced = Ln2Reduction::new(x, 0);
    with_limits(reduced.reconstruct(fast_exp_of_reduced(reduced.rounded_r())), x, RANGE)
}

/// The exponential in two words with a rounding test, in `f32` and `f64`.
#[inline(always)]
pub fn nearest_exp<L: Lanes>(x: L) -> L {
    nearest_exp_in_base(x, Base::E)
}
