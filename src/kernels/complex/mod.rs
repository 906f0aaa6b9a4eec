//! Complex functions, on separate lanes of real and imaginary parts. Every budget is for each part on its own.
//!
//! Each formula is one in which nothing cancels, or in which what cancels is exact. Where its terms could overflow or
//! underflow they carry their own exponents, as [`Scaled`](crate::numeric::Scaled). Special values follow C23 Annex G.

mod arithmetic;
mod cexp;
mod clog;
mod cpow;
mod csqrt;
mod hyperbolic;
mod inverse;
mod large_power;
mod polar;
mod usual_hyperbolic;
mod usual_inverse;
mod usual_range;

pub use arithmetic::*;
pub use cexp::*;
pub use clog::*;
pub use cpow::*;
pub use csqrt::*;
pub use hyperbolic::*;
pub use inverse::*;
pub use polar::*;
pub use usual_hyperbolic::*;
pub use usual_inverse::*;

use crate::lanes::{Float, Lanes, power_of_two};
use crate::numeric::Unrounded;

#[inline(always)]
fn is_finite<L: Lanes>(x: L) -> L::Mask {
    x.abs().lt(f64::INFINITY)
}

#[inline(always)]
fn is_infinite<L: Lanes>(x: L) -> L::Mask {
    x.abs().eq(f64::INFINITY)
}

/// Zero, or of such a size that a quotient of two products, with both its words, stays normal.
#[inline(always)]
fn is_moderate<L: Lanes>(x: L) -> L::Mask {
    let limit = power_of_two((L::Float::BIAS - 2 * L::Float::FRACTION_BITS as i32) / 4);
    x.abs().lt(limit) & (x.abs().gt(1.0 / limit) | x.eq(0.0))
}

#[inline(always)]
fn exactly(re: f64, im: f64) -> [Unrounded; 2] {
    [Unrounded::exact(re), Unrounded::exact(im)]
}

/// From the first quadrant to any other.
#[inline(always)]
fn with_signs([re, im]: [Unrounded; 2], negate_re: bool, negate_im: bool) -> [Unrounded; 2] {
    [re.negated_if(negate_re), im.negated_if(negate_im)]
}

#[inline(always)]
fn swapped<T>([re, im]: [T; 2]) -> [T; 2] {
    [im, re]
}
