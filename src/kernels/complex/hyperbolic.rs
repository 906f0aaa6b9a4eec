//! `csinh`, `ccosh` and `ctanh` on one lane, as products of real functions in extended precision. `csin`, `ccos` and
//! `ctan` are the same with the parts swapped.
//!
//! Budget, in ULP: `sinh` and `cosh` 0.27, or twice that in `ctanh`, the angle 0.07, the last rounding 0.5. Total 1.11.

use super::{exactly, is_finite, is_infinite, swapped, with_signs};
use crate::kernels::extended::{scaled_sincos, sinh_cosh};
use crate::lanes::OneLane;
use crate::numeric::Unrounded;

const NAN: f64 = f64::NAN;

/// `sinh x cos y + i cosh x sin y`.
#[inline(always)]
pub fn csinh<L: OneLane>(x: L, y: L) -> [Unrounded; 2] {
    let parts = if is_finite(y) && !x.is_nan() {
        let ([sinh, cosh], [sin, cos]) = (sinh_cosh(x.abs()), scaled_sincos(y.abs()));
        [(sinh * cos).unrounded(), (cosh * sin).unrounded()]
    } else {
        exactly(if is_infinite(x) { f64::INFINITY } else { zero_or_nan(x) }, zero_or_nan(y))
    };
    with_signs(parts, x.is_sign_negative(), y.is_sign_negative())
}

/// `cosh x cos y + i sinh x sin y`.
#[inline(always)]
pub fn ccosh<L: OneLane>(x: L, y: L) -> [Unrounded; 2] {
    let parts = if is_finite(y) && !x.is_nan() {
        let ([sinh, cosh], [sin, cos]) = (sinh_cosh(x.abs()), scaled_sincos(y.abs()));
        [(cosh * cos).unrounded(), (sinh * sin).unrounded()]
    } else {
        exactly(if is_infinite(x) { f64::INFINITY } else { NAN }, if x.eq(0.0) { 0.0 } else { zero_or_nan(y) })
    };
    with_signs(parts, false, x.is_sign_negative() != y.is_sign_negative())
}

/// `(sinh x cosh x + i sin y cos y) / (sinh^2 x + cos^2 y)`. Nothing is doubled, so no angle overflows.
#[inline(always)]
pub fn ctanh<L: OneLane>(x: L, y: L) -> [Unrounded; 2] {
    let parts = if is_finite(y) && !x.is_nan() {
        let ([sinh, cosh], [sin, cos]) = (sinh_cosh(x.abs()), scaled_sincos(y.abs()));
        let divisor = sinh * sinh + cos * cos;
        [(sinh * cosh / divisor).unrounded(), (sin * cos / divisor).unrounded()]
    } else if is_infinite(x) {
        exactly(1.0, 0.0)
    } else {
        exactly(zero_or_nan(x), zero_or_nan(y))
    };
    with_signs(parts, x.is_sign_negative(), y.is_sign_negative())
}

/// `-i sinh(iz)`.
#[inline(always)]
pub fn csin<L: OneLane>(x: L, y: L) -> [Unrounded; 2] {
    swapped(csinh(y, x))
}

/// `cosh(iz)`.
#[inline(always)]
pub fn ccos<L: OneLane>(x: L, y: L) -> [Unrounded; 2] {
    ccosh(-y, x)
}

/// `-i tanh(iz)`.
#[inline(always)]
pub fn ctan<L: OneLane>(x: L, y: L) -> [Unrounded; 2] {
    swapped(ctanh(y, x))
}

/// What is left of a part that has `factor` in it, when the rest of it is undefined: a zero, or else NaN.
#[inline(always)]
fn zero_or_nan<L: OneLane>(factor: L) -> f64 {
    if factor.eq(0.0) { 0.0 } else { NAN }
}
