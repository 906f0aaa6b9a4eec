//! `exp10`, by the table of [`TableExp`]. With `x = n log10(2) + d`, `10^x = 2^n e^(d ln 10)`.
//!
//! `exp10.proof.toml` has the bound. A rare path rounds the [exponential in two words](super::exp_precise),
//! as the `nearest` tier does. It takes the results that overflow or are subnormal, and the integers, so that
//! `exp10(-5)` equals the literal `1e-5`.

use super::exp_reduction::fast_exp_of_reduced;
use super::exp_rounding::{nearest_exp_in_base, rounded_precise_exp};
use super::tables::LOG10_2;
use super::{Base, EXP_NORMAL_LIMIT, TableExp, with_limits};
use crate::lanes::{Float, Lanes, NativeLanes, PerType, patch};
use crate::numeric::nearest_integer;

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

/// The accurate kernel's main path, unless each entry of the table would be a load. Then it is the polynomial of
/// `fast_exp`, with its budget and 0.3 ULP for `ln 10` in one word. Beyond `RANGE` the result is zero or infinite.
#[inline(always)]
pub fn fast_exp10<L: NativeLanes>(x: L) -> L {
    /// Just inside where the result and its power of two are normal numbers.
    const RANGE: PerType<[f64; 2]> = PerType { f32: [-37.75, 38.25], f64: [-307.4, 307.9] };
    if const { L::Float::WIDTH == 64 && !L::HAS_FAST_LOOKUP } {
        let ([hi, lo], [ln_10, _]) = (LOG10_2.of::<L>(), Base::Ten.ln::<L>());
        let (n, biased) = nearest_integer(x, 1.0 / hi, L::Float::BIAS);
        let r = n.mul_add(-hi, x).mul_add(ln_10, n * (-lo * ln_10));
        return with_limits(fast_exp_of_reduced(r) * L::from_bits(biased << L::Float::FRACTION_BITS), x, RANGE);
    }
    let exp = TableExp::base_10(x);
    with_limits(exp.reconstruct(exp.significand()), x, RANGE)
}

/// The exponential in two words with a rounding test, in `f32` and `f64`.
#[inline(always)]
pub fn nearest_exp10<L: Lanes>(x: L) -> L {
    nearest_exp_in_base(x, Base::Ten)
}
