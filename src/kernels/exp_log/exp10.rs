//! `exp10`, by the table of [`TableExp`]. With `x = n log10(2) + d`, `10^x = 2^n e^(d ln 10)`.
//!
//! `exp10.proof.toml` has the bound. A rare path rounds the [exponential in two words](super::exp_precise),
//! as the `nearest` tier does. It takes the results that overflow or are subnormal, and the integers, so that
//! `exp10(-5)` equals the literal `1e-5`.

use super::{Base, EXP_NORMAL_LIMIT, TableExp, nearest_exp_in_base, rounded_precise_exp, with_limits};
use crate::lanes::{Lanes, PerType, patch};

/// No power of ten is so near a midpoint that the rare path misrounds it. `10^23` is one, and its lower neighbour is
/// the even one.
#[inline(always)]
pub fn exp10<L: Lanes>(x: L) -> L {
    let exp = TableExp::base_10(x);
    patch!(
        exp.reconstruct(exp.significand()),
        x.abs().gt(EXP_NORMAL_LIMIT.of::<L>() * Base::Ten.log_of_e::<L>()[0]) | x.rint().eq(x),
        rounded_precise_exp(x, Base::Ten)
    )
}

/// The accurate kernel's main path, since a polynomial with no table would be hardly any faster.
#[inline(always)]
pub fn fast_exp10<L: Lanes>(x: L) -> L {
    const RANGE: PerType<[f64; 2]> = PerType { f32: [-37.75, 38.25], f64: [-307.4, 307.9] };
    let exp = TableExp::base_10(x);
    with_limits(exp.reconstruct(exp.significand()), x, RANGE)
}

#[inline(always)]
pub fn nearest_exp10<L: Lanes>(x: L) -> L {
    nearest_exp_in_base(x, Base::Ten)
}
