//! The inverse circular and hyperbolic functions, on one lane. Kahan's formulas give them from complex square roots,
//! `log1p` and `atan2`, in extended precision. They work on the parts' magnitudes, and symmetry gives the signs.
//!
//! Budget, in ULP: the logarithm 0.1, the last rounding 0.5.

use super::csqrt::root_parts;
use super::{exactly, is_finite, is_infinite, swapped, with_signs};
use crate::kernels::{atan2, extended};
use crate::lanes::OneLane;
use crate::numeric::{Scaled, Unrounded};

/// The real part is the angle of `(Re sqrt(1 - z^2), x)`.
#[inline(always)]
pub fn casin<L: OneLane>(x: L, y: L) -> [Unrounded; 2] {
    let parts = if is_finite(x) && is_finite(y) {
        let (cosine, imaginary) = cosine_and_imaginary(x, y);
        [extended::atan2(Scaled::of(x.abs()), cosine).unrounded(), imaginary]
    } else {
        exactly(if x.eq(0.0) { 0.0 } else { atan2(x.abs(), y.abs()).value() }, non_finite_imaginary(x, y))
    };
    with_signs(parts, x.is_sign_negative(), y.is_sign_negative())
}

/// The real part is the angle of `(x, Re sqrt(1 - z^2))`.
#[inline(always)]
pub fn cacos<L: OneLane>(x: L, y: L) -> [Unrounded; 2] {
    with_signs(acos_parts(x, y), false, !y.is_sign_negative())
}

/// `i acos z` or its negative, whichever has no negative real part.
#[inline(always)]
pub fn cacosh<L: OneLane>(x: L, y: L) -> [Unrounded; 2] {
    with_signs(swapped(acos_parts(x, y)), false, y.is_sign_negative())
}

/// `log1p(4x / ((1 - x)^2 + y^2)) / 4 + i atan2(2y, (1 - x)(1 + x) - y^2) / 2`. The last difference cancels only where
/// the angle is near a right one, and hardly depends on it.
#[inline(always)]
pub fn catanh<L: OneLane>(x: L, y: L) -> [Unrounded; 2] {
    let parts = if !(is_finite(x) && is_finite(y)) {
        let has_infinity = is_infinite(x) || is_infinite(y);
        let im = if has_infinity && !y.is_nan() { core::f64::consts::FRAC_PI_2 } else { f64::NAN };
        exactly(if has_infinity || x.eq(0.0) { 0.0 } else { f64::NAN }, im)
    } else if x.abs().eq(1.0) && y.eq(0.0) {
        exactly(f64::INFINITY, 0.0)
    } else {
        let (one, a, b) = (Scaled::of(x.splat(1.0)), Scaled::of(x.abs()), Scaled::of(y.abs()));
        let (gap, square) = (one - a, b * b);
        let re = extended::log1p(a.ldexp(2.0) / (gap * gap + square)).ldexp(-2.0);
        [re.unrounded(), extended::atan2(b.ldexp(1.0), gap * (one + a) - square).ldexp(-1.0).unrounded()]
    };
    with_signs(parts, x.is_sign_negative(), y.is_sign_negative())
}

/// `-i asin(iz)`.
#[inline(always)]
pub fn casinh<L: OneLane>(x: L, y: L) -> [Unrounded; 2] {
    swapped(casin(y, x))
}

/// `-i atanh(iz)`.
#[inline(always)]
pub fn catan<L: OneLane>(x: L, y: L) -> [Unrounded; 2] {
    swapped(catanh(y, x))
}

/// The real part of `acos z`, and the magnitude of its imaginary part.
#[inline(always)]
fn acos_parts<L: OneLane>(x: L, y: L) -> [Unrounded; 2] {
    if is_finite(x) && is_finite(y) {
        let (cosine, imaginary) = cosine_and_imaginary(x, y);
        return [extended::atan2(cosine, Scaled::of(x)).unrounded(), imaginary];
    }
    exactly(atan2(y.abs().replace_if(x.eq(0.0), 1.0), x).value(), non_finite_imaginary(x, y))
}

/// What `asin z` and `acos z` share, for a finite `z`: the real part of `sqrt(1 - z^2)`, and the magnitude of
/// their imaginary part.
///
/// With `sqrt(1 + z) = a + ib` and `sqrt(1 - z) = c - id`, these are `ac + bd` and `asinh(ad + bc)`.
#[inline(always)]
fn cosine_and_imaginary<L: OneLane>(x: L, y: L) -> (Scaled<L>, Unrounded) {
    let (one, magnitude, y) = (Scaled::of(x.splat(1.0)), Scaled::of(x.abs()), Scaled::of(y.abs()));
    let is_beyond = x.abs().gt(1.0);
    let [a, b] = root_parts(one + magnitude, y);
    let [larger, smaller] = root_parts(if is_beyond { magnitude - one } else { one - magnitude }, y);
    let [c, d] = if is_beyond { [smaller, larger] } else { [larger, smaller] };
    let sinh = a * d + b * c;
    let square = sinh * sinh;
    (a * c + b * d, extended::log1p(sinh + square / (one + (one + square).sqrt())).unrounded())
}

/// The imaginary part's magnitude where a part of `z` is infinite or NaN.
#[inline(always)]
fn non_finite_imaginary<L: OneLane>(x: L, y: L) -> f64 {
    if is_infinite(x) || is_infinite(y) { f64::INFINITY } else { f64::NAN }
}
