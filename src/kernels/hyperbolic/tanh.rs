//! `tanh`: the choice between two methods. Each takes `|x|`, clamped to where the result rounds to 1.
//!
//! | Kernel | Method | Budget |
//! |---|---|---|
//! | `accurate` in `f32` | [A piecewise polynomial](super::tanh_piecewise), which costs less than a division | 0.9 ULP |
//! | `accurate` in `f64` | [A quotient of exponentials](super::tanh_quotient), in double words | In `tanh.proof.toml` |
//! | `fast` | The same quotient, in single words | 3 ULP |
//! | `nearest` | The same quotient, from the exponential in two words | A relative `2^-33`, before rounding |

use super::tanh_piecewise::tanh_by_pieces;
use super::tanh_quotient::{fast_tanh_by_quotient, precise_tanh_by_quotient, tanh_by_quotient};
use crate::lanes::{Float, Lanes, PerType, in_f64, patch, power_of_two};
use crate::numeric::Bracket;

/// From here on the result rounds to 1.
const SATURATION_LIMIT: PerType<f64> = PerType { f32: 9.37, f64: 19.5 };

#[inline(always)]
pub fn tanh<L: Lanes>(x: L) -> L {
    let a = x.abs().min(SATURATION_LIMIT.of::<L>());
    let magnitude = if L::Float::WIDTH == 32 { tanh_by_pieces(a) } else { tanh_by_quotient(a) };
    magnitude.mulsign(x)
}

#[inline(always)]
pub fn fast_tanh<L: Lanes>(x: L) -> L {
    fast_tanh_by_quotient(x.abs().min(SATURATION_LIMIT.of::<L>())).mulsign(x)
}

#[inline(always)]
pub fn nearest_tanh<L: Lanes>(x: L) -> L {
    let magnitude = precise_tanh_by_quotient(x.abs().min(SATURATION_LIMIT.of::<L>()));
    let bracket = Bracket::around(magnitude, power_of_two(-33));
    patch!(bracket.first.mulsign(x), !bracket.is_certain(), in_f64!(|x| tanh(x)))
}
