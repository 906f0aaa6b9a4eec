//! `norm` and `rnorm` of a slice, on one lane: one pass finds the largest component, and another sums the
//! [scaled squares](super::squares). Each square adds an error of `2^-105`, which is negligible in a slice of any
//! length.

use core::cmp::Ordering;

use super::squares::SumOfSquares;
use super::{norm_tiebreak, rnorm_tiebreak};
use crate::lanes::OneLane;
use crate::numeric::{DoubleWord, Format, Unpacked, Unrounded};

/// The root in two words, rounded once. An infinite component wins over a NaN.
#[inline(always)]
pub fn norm<L: OneLane, T: Format>(like: L, vector: &[T]) -> Unrounded {
    match squares(like, vector) {
        squares if squares.is_infinite() => Unrounded::exact(f64::INFINITY),
        squares => scaled(squares.sum.sqrt(), squares.unit, vector, norm_tiebreak),
    }
}

/// Its reciprocal, likewise.
#[inline(always)]
pub fn rnorm<L: OneLane, T: Format>(like: L, vector: &[T]) -> Unrounded {
    match squares(like, vector) {
        squares if squares.is_infinite() => Unrounded::exact(0.0),
        squares if squares.sum.hi.eq(0.0) => Unrounded::exact(f64::INFINITY),
        squares => scaled(squares.rsqrt(), squares.inverse_unit, vector, rnorm_tiebreak),
    }
}

#[inline(always)]
fn squares<L: OneLane, T: Format>(like: L, vector: &[T]) -> SumOfSquares<L> {
    // By their bits, since `f64::max` may or may not pass over a signalling NaN.
    let sizes = vector.iter().map(|&component| T::as_double(component).abs()).filter(|size| !size.is_nan());
    let largest = f64::from_bits(sizes.map(f64::to_bits).max().unwrap_or(0));
    let mut squares = SumOfSquares::empty(like.splat(largest));
    for &component in vector {
        squares.sum = squares.sum + squares.square(like.splat(T::as_double(component)));
    }
    squares
}

/// `value * power`. If that could be a midpoint of two 16-bit numbers, its second word is decided exactly.
#[inline(always)]
fn scaled<L: OneLane, T: Format>(
    value: DoubleWord<L>,
    power: L,
    vector: &[T],
    tiebreak: fn(&[T], f64) -> Ordering,
) -> Unrounded {
    let mut value = value.normalised();
    let nearest = (value.hi * power).value();
    if T::PATTERN_BITS == 16 && f64::from(nearest as f32) == nearest {
        value.lo = power.splat(f64::from(tiebreak(vector, nearest) as i8) * f64::MIN_POSITIVE);
    }
    Unrounded::new(value, Unpacked::of(power.value()).ilogb())
}
