//! `tanh`: the choice between two methods. Each takes `x` clamped to where the result rounds to 1.
//!
//! | Kernel | Method | Budget |
//! |---|---|---|
//! | `accurate` in `f32` | A guess, corrected by [the addition formula](super::tanh_addition) | 0.86 ULP |
//! | `accurate` in `f64` | [A quotient of exponentials](super::tanh_quotient), in double words | In `tanh.proof.toml` |
//! | `fast` | The addition formula alone | 3.3 ULP |
//! | `nearest` | The quotient, from the exponential in two words | A relative `2^-33`, before rounding |

use super::tanh_addition::{fast_tanh_by_addition, tanh_by_addition};
use super::tanh_quotient::{precise_tanh_by_quotient, tanh_by_quotient};
use crate::kernels::nearest_f64::return_if_f64;
use crate::lanes::{Float, Lanes, PerType, in_f64, patch, power_of_two};
use crate::numeric::Bracket;

/// From here on the result rounds to 1.
const SATURATION_LIMIT: PerType<f64> = PerType { f32: 9.1, f64: 19.5 };

#[inline(always)]
pub fn tanh<L: Lanes>(x: L) -> L {
    let a = x.abs().min(SATURATION_LIMIT.of::<L>());
    let magnitude = if L::Float::WIDTH == 32 { tanh_by_addition(a) } else { tanh_by_quotient(a) };
    magnitude.mulsign(x)
}

#[inline(always)]
pub fn fast_tanh<L: Lanes>(x: L) -> L {
    fast_tanh_by_addition(x.clamp_magnitude(SATURATION_LIMIT.of::<L>()))
}

#[inline(always)]
pub fn nearest_tanh<L: Lanes>(x: L) -> L {
    return_if_f64!(tanh(x));
    let magnitude = precise_tanh_by_quotient(x.abs().min(SATURATION_LIMIT.of::<L>()));
    let bracket = Bracket::around(magnitude, power_of_two(-33));
    patch!(bracket.first.mulsign(x), !bracket.is_certain(), in_f64!(|x| tanh(x)))
}
