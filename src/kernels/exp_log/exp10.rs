//! `exp10`, by the table of [`TableExp`]. With `x = n log10(2) + d`, `10^x = 2^n e^(d ln 10)`.
//!
//! `exp10.proof.toml` has the bound. A rare path rounds the [exponential in two words](super::exp_precise),
//! as the `nearest` tier does. It takes the results that overflow or are subnormal, and the integers, so that
//! `exp10(-5)` equals the literal `1e-5`.

use super::exp_rounding::{nearest_exp_in_base, rounded_precise_exp};
use super::{Base, EXP_NORMAL_LIMIT, TableExp, with_limits};
use crate::lanes::{Lanes, PerType, patch};

/// No power of ten is so near a midpoint that the rare path misrounds it. `10^23` is one, and its lower neighbour is
/// the even one.
///
/// The worst `f32` is `0xbc83bcf3`, at 0.572 ULP.
#[inline(always)]
pub fn exp10<L: Lanes>(x: L) -> L {
    let exp = TableExp::base_10(x);
    patch!(
        exp.reconstruct(exp.significand()),
        x.abs().gt(EXP_NORMAL_LIMIT.of::<L>() * Base::Ten.log_of_e::<L>()[0]) | x.rint().eq(x),
        rounded_precise_exp(x, Base::Ten)
    )
}

/// The accurate kernel's main path, since a polynomial with no table would be hardly any faster. Beyond `RANGE` the
/// result is zero or infinite.
#[inline(always)]
pub fn fast_exp10<L: Lanes>(x: L) -> L {
    /// Just inside where the result and its power of two are normal numbers.
    const RANGE: PerType<[f64; 2]> = PerType { f32: [-37.75, 38.25], f64: [-307.4, 307.9] };
    let exp = TableExp::base_10(x);
    with_limits(exp.reconstruct(exp.significand()), x, RANGE)
}

/// The exponential in two words with a rounding test, in `f32` and `f64`.
#[inline(always)]
pub fn nearest_exp10<L: Lanes>(x: L) -> L {
    nearest_exp_in_base(x, Base::Ten)
}
