//! `atan` and `atanpi`.
//!
//! `atan` is a tabulated angle plus `atan q`, which is a polynomial for `|q| <= 1/2`.
//!
//! The binade of `|x|` chooses one of four directions `(run, rise)`, and `q = (|x| run - rise) / (|x| rise + run)` is
//! the tangent of the angle that is left. So every argument takes one division.
//! The fast tier's polynomial is shorter, for a budget of 3.3 ULP.
//!
//! `atanpi` and the `nearest` tier take the angle of `(1, x)` in two words, as `atan2pi` does. The `nearest` tier goes
//! the same way in `f64` where `f32` leaves doubt.

use super::atan_reduction::precise_atan;
use super::tables::{ANGLES_HI, ANGLES_LO, ATAN, DIRECTIONS_X, DIRECTIONS_Y, FAST_ATAN};
use crate::kernels::angle::{ANGLE_ERROR, INVERSE_PI, in_half_turns};
use crate::kernels::nearest_f64::return_if_f64;
use crate::lanes::{Float, Lanes, in_f64, patch, power_of_two};
use crate::numeric::{Bracket, TINY, mul_tiny, narrowable, polynomial};

/// The tabulated angle in two words, plus `atan q`. Up to 1/2, `q` is `|x|`. Above, it has been rounded, but is under a
/// third of the result.
///
/// `atan.proof.toml` has the bound. The worst `f32` is `0x3f7acab8`, at 0.89 ULP.
#[inline(always)]
pub fn atan<L: Lanes>(x: L) -> L {
    let (index, q) = reduce(x);
    let z = q * q;
    let tail = (q * z).mul_add(polynomial(z, ATAN.of::<L>()), L::lookup(ANGLES_LO, index));
    (L::lookup(ANGLES_HI, index) + (q + tail)).mulsign(x)
}

/// The tabulated angle in one word, for any `x`. Budget, in ULP: the polynomial 2.4, rounding 0.9.
#[inline(always)]
pub fn fast_atan<L: Lanes>(x: L) -> L {
    let (index, q) = reduce(x);
    let z = q * q;
    (L::lookup(ANGLES_HI, index) + (q * z).mul_add(polynomial(z, FAST_ATAN.of::<L>()), q)).mulsign(x)
}

/// The angle in two words, over `pi`. A rare path has the tangent for a tiny `x`. Budget: 0.502 ULP, and 0.75 if
/// subnormal.
#[inline(always)]
pub fn atanpi<L: Lanes>(x: L) -> L {
    patch!(in_half_turns(precise_atan(x)).rounded(), x.abs().lt(TINY), mul_tiny(x.abs(), INVERSE_PI.of::<L>()))
        .mulsign(x)
}

/// The angle in two words, tested against [`ANGLE_ERROR`].
#[inline(always)]
pub fn nearest_atan<L: Lanes>(x: L) -> L {
    return_if_f64!(atan(x));
    let bracket = Bracket::around(precise_atan(x), ANGLE_ERROR);
    patch!(bracket.first, !bracket.is_certain(), in_f64!(|x| narrowable(precise_atan(x)))).mulsign(x)
}

/// Likewise. A tiny `x` goes to `f64` too.
#[inline(always)]
pub fn nearest_atanpi<L: Lanes>(x: L) -> L {
    let bracket = Bracket::around(in_half_turns(precise_atan(x)), ANGLE_ERROR);
    let is_certain = bracket.is_certain() & x.abs().gt(TINY);
    patch!(bracket.first, !is_certain, in_f64!(|x| narrowable(in_half_turns(precise_atan(x))))).mulsign(x)
}

/// The direction for the binade of `|x|`, and the tangent `q` of the angle from there to `(1, |x|)`.
#[inline(always)]
fn reduce<L: Lanes>(x: L) -> (L::Bits, L) {
    // From 2^60 on the result is the same.
    let a = x.abs().min(power_of_two(60));
    // The four binades from 1/4 to 4, of which the first and last also serve all beyond them.
    let index = a.max(0.25).min(2.0).to_bits() >> L::Float::FRACTION_BITS;
    let (run, rise) = (L::lookup(DIRECTIONS_X, index), L::lookup(DIRECTIONS_Y, index));
    (index, a.mul_add(run, -rise) / a.mul_add(rise, run))
}
