//! The circular and hyperbolic functions on vectors, with every term in two plain words. They
//! [decline](super::usual_range) the arguments that need more range than that, and leave them to [one
//! lane](super::hyperbolic).
//!
//! Budget, in ULP: 0.7 for a product, and 1.15 for a quotient.

use super::swapped;
use super::usual_range::unless_extreme;
use crate::kernels::{precise_sincos, sum_of_exponentials};
use crate::lanes::{Float, Lanes, power_of_two};
use crate::numeric::DoubleWord;

/// `sinh x cos y + i cosh x sin y`.
#[inline(always)]
pub fn usual_csinh<L: Lanes>(x: L, y: L) -> [L; 2] {
    let ([sinh, cosh], [sin, cos]) = (sinh_cosh(x, 3 * L::Float::BIAS / 4), sincos(y));
    [product(sinh, cos), product(cosh, sin)]
}

/// `cosh x cos y + i sinh x sin y`.
#[inline(always)]
pub fn usual_ccosh<L: Lanes>(x: L, y: L) -> [L; 2] {
    let ([sinh, cosh], [sin, cos]) = (sinh_cosh(x, 3 * L::Float::BIAS / 4), sincos(y));
    [product(cosh, cos), product(sinh, sin)]
}

/// `(sinh x cosh x + i sin y cos y) / (sinh^2 x + cos^2 y)`.
#[inline(always)]
pub fn usual_ctanh<L: Lanes>(x: L, y: L) -> [L; 2] {
    let ([sinh, cosh], [sin, cos]) = (sinh_cosh(x, L::Float::BIAS / 4), sincos(y));
    let divisor = sinh.mul_unnormalised(sinh) + cos.mul_unnormalised(cos);
    let (re, im) = (sinh.mul_unnormalised(cosh), sin.mul_unnormalised(cos));
    [re.div_rounded(divisor).copysign(x), im.div_rounded(divisor).copysign(im.hi)]
}

/// `-i sinh(iz)`.
#[inline(always)]
pub fn usual_csin<L: Lanes>(x: L, y: L) -> [L; 2] {
    swapped(usual_csinh(y, x))
}

/// `cosh(iz)`.
#[inline(always)]
pub fn usual_ccos<L: Lanes>(x: L, y: L) -> [L; 2] {
    usual_ccosh(-y, x)
}

/// `-i tanh(iz)`.
#[inline(always)]
pub fn usual_ctan<L: Lanes>(x: L, y: L) -> [L; 2] {
    swapped(usual_ctanh(y, x))
}

/// To a relative `0.01 u`. `largest` is the greatest power of two that `e^|x|` may reach.
#[cfg_attr(not(debug_assertions), inline(always))]
fn sinh_cosh<L: Lanes>(x: L, largest: i32) -> [DoubleWord<L>; 2] {
    // 0.69 is just under `ln 2`.
    let (a, half) = (unless_extreme(x, 0.69 * f64::from(largest)).abs(), x.splat(0.5));
    // Below this the cubic term is about `0.01 u` of `a` at most.
    let is_linear = a.lt(power_of_two(-(L::Float::FRACTION_BITS as i32) / 2 - 3));
    let sinh =
        DoubleWord::select(is_linear, DoubleWord::exact(a), sum_of_exponentials(a, -1.0).normalised().mul_pow2(half));
    [sinh.mulsign(x), sum_of_exponentials(a, 1.0).normalised().mul_pow2(half)]
}

#[inline(always)]
fn sincos<L: Lanes>(y: L) -> [DoubleWord<L>; 2] {
    precise_sincos(unless_extreme(y, f64::INFINITY))
}

/// A zero has the sign of the product.
#[inline(always)]
fn product<L: Lanes>(a: DoubleWord<L>, b: DoubleWord<L>) -> L {
    a.mul_rounded(b).copysign(a.hi * b.hi)
}
