//! `norm3d`, `norm4d` and the reciprocal lengths in two to four dimensions: the root of a
//! [scaled sum of squares](super::squares) in two words, rounded once.
//!
//! The budget is barely over 0.5 ULP, and 0.75 for a subnormal result. An infinite component wins over a NaN.

use super::squares::SumOfSquares;
use crate::lanes::Lanes;

/// `sqrt(x^2 + y^2 + z^2)`.
#[inline(always)]
pub fn norm3d<L: Lanes>(x: L, y: L, z: L) -> L {
    length([x, y, z])
}

/// `sqrt(x^2 + y^2 + z^2 + w^2)`.
#[inline(always)]
pub fn norm4d<L: Lanes>(x: L, y: L, z: L, w: L) -> L {
    length([x, y, z, w])
}

/// `1 / sqrt(x^2 + y^2)`, rounded once.
#[inline(always)]
pub fn rhypot<L: Lanes>(x: L, y: L) -> L {
    inverse_length([x, y])
}

/// The reciprocal of [`norm3d`], rounded once.
#[inline(always)]
pub fn rnorm3d<L: Lanes>(x: L, y: L, z: L) -> L {
    inverse_length([x, y, z])
}

/// The reciprocal of [`norm4d`], rounded once.
#[inline(always)]
pub fn rnorm4d<L: Lanes>(x: L, y: L, z: L, w: L) -> L {
    inverse_length([x, y, z, w])
}

#[inline(always)]
fn length<L: Lanes, const N: usize>(components: [L; N]) -> L {
    let squares = SumOfSquares::of(components);
    (squares.sum.sqrt().rounded() * squares.unit).replace_if(squares.is_infinite(), f64::INFINITY)
}

#[inline(always)]
fn inverse_length<L: Lanes, const N: usize>(components: [L; N]) -> L {
    let squares = SumOfSquares::of(components);
    let inverse = squares.rsqrt().rounded() * squares.inverse_unit;
    inverse.replace_if(squares.sum.hi.eq(0.0), f64::INFINITY).replace_if(squares.is_infinite(), 0.0)
}
