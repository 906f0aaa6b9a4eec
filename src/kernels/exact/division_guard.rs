//! The vectorised `fmod` and `remquo` as the catalog has them. They correct their quotient by what it leaves, so they
//! decline a divisor that could leave a subnormal number, which flush-to-zero would lose.

use super::{usual_fmod, usual_remquo};
use crate::lanes::{Float, Lanes, power_of_two};

/// What a quotient leaves is a multiple of half the divisor's ULP.
#[inline(always)]
fn is_tiny<L: Lanes>(divisor: L) -> L::Mask {
    divisor.abs().lt(L::Float::MIN_NORMAL * power_of_two(L::Float::FRACTION_BITS as i32 + 1))
}

#[inline(always)]
pub fn guarded_fmod<L: Lanes>(x: L, y: L) -> L {
    usual_fmod(x, y).replace_if(is_tiny(y), f64::NAN)
}

#[inline(always)]
pub fn guarded_remquo<L: Lanes>(x: L, y: L) -> [L; 2] {
    let [rest, last_bits] = usual_remquo(x, y);
    [rest.replace_if(is_tiny(y), f64::NAN), last_bits]
}
