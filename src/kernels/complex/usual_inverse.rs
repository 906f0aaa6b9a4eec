//! The inverse circular and hyperbolic functions on vectors, with every term in two plain words. They
//! [decline](super::usual_range) the arguments that need more range than that, and leave them to [one
//! lane](super::inverse).
//!
//! Budget, in ULP: 1.05 for an angle, and 0.6 for a logarithm.

use super::swapped;
use super::usual_range::{limit, unless_extreme};
use crate::kernels::{atan2_of_double_words, precise_log1p};
use crate::lanes::{Float, Lanes};
use crate::numeric::DoubleWord;

/// The real part is the angle of `(Re sqrt(1 - z^2), x)`.
#[inline(always)]
pub fn usual_casin<L: Lanes>(x: L, y: L) -> [L; 2] {
    let (cosine, imaginary) = cosine_and_imaginary(x, y);
    [atan2_of_double_words(DoubleWord::exact(x.abs()), cosine).copysign(x), imaginary.copysign(y)]
}

/// The real part is the angle of `(x, Re sqrt(1 - z^2))`.
#[inline(always)]
pub fn usual_cacos<L: Lanes>(x: L, y: L) -> [L; 2] {
    let (cosine, imaginary) = cosine_and_imaginary(x, y);
    [atan2_of_double_words(cosine, DoubleWord::exact(x)).abs(), imaginary.copysign(-y)]
}

/// `i acos z` or its negative, whichever has no negative real part.
#[inline(always)]
pub fn usual_cacosh<L: Lanes>(x: L, y: L) -> [L; 2] {
    let [angle, imaginary] = usual_cacos(x, y);
    [imaginary.abs(), angle.copysign(y)]
}

/// `log1p(4x / ((1 - x)^2 + y^2)) / 4 + i atan2(2y, (1 - x)(1 + x) - y^2) / 2`.
#[inline(always)]
pub fn usual_catanh<L: Lanes>(x: L, y: L) -> [L; 2] {
    let (a, b, one) = (unless_extreme(x, limit::<L>()).abs(), unless_extreme(y, limit::<L>()).abs(), x.splat(1.0));
    let (square, gap) = (DoubleWord::two_product(b, b), DoubleWord::two_sum(one, -a));
    let ratio = DoubleWord::exact(a * 4.0).div_unnormalised(gap.mul_unnormalised(gap) + square);
    let run = gap.mul_unnormalised(DoubleWord::sum_of_positives(a, one)) - square;
    let re = precise_log1p(ratio, x.splat(0.0)).rounded() * 0.25;
    [re.copysign(x), (atan2_of_double_words(DoubleWord::exact(b + b), run) * 0.5).copysign(y)]
}

/// `-i asin(iz)`.
#[inline(always)]
pub fn usual_casinh<L: Lanes>(x: L, y: L) -> [L; 2] {
    swapped(usual_casin(y, x))
}

/// `-i atanh(iz)`.
#[inline(always)]
pub fn usual_catan<L: Lanes>(x: L, y: L) -> [L; 2] {
    swapped(usual_catanh(y, x))
}

/// What `asin z` and `acos z` share: the real part of `sqrt(1 - z^2)`, and the magnitude of their imaginary part.
///
/// With `A` the mean of `|z + 1|` and `|z - 1|`, these are `sqrt(A^2 - x^2)` and `acosh A`. `A - 1` and `A - |x|` are
/// sums of positive terms, as Hull, Fairgrieve and Tang wrote them ("Implementing the complex arcsine and arccosine
/// functions using exception handling", 1997).
#[cfg_attr(not(debug_assertions), inline(always))]
fn cosine_and_imaginary<L: Lanes>(x: L, y: L) -> (DoubleWord<L>, L) {
    let (a, b, one) = (unless_extreme(x, limit::<L>()).abs(), unless_extreme(y, limit::<L>()), x.splat(1.0));
    let (square, gap) = (DoubleWord::two_product(b, b), DoubleWord::two_sum(a, -one));
    let far = square.div_unnormalised(plus_modulus(DoubleWord::sum_of_positives(a, one), square));
    let large = plus_modulus(gap.mulsign(gap.hi), square);
    // At 1 both are zero, and any divisor will do.
    let small = square.div_unnormalised(DoubleWord { hi: large.hi.max(L::Float::MIN_NORMAL), ..large });
    let (is_beyond, half) = (a.gt(1.0), x.splat(0.5));
    let above_one = (far + DoubleWord::select(is_beyond, large, small)).mul_pow2(half);
    let above_x = (far + DoubleWord::select(is_beyond, small, large)).mul_pow2(half);
    let sinh = root_of_product(above_one, x.splat(2.0));
    (root_of_product(above_x, a + a), precise_log1p(sinh + above_one, x.splat(0.0)).rounded())
}

/// `t + sqrt(t^2 + square)`, for `t >= 0`.
#[inline(always)]
fn plus_modulus<L: Lanes>(t: DoubleWord<L>, square: DoubleWord<L>) -> DoubleWord<L> {
    let modulus = (t.mul_unnormalised(t) + square).sqrt();
    let sum = DoubleWord::fast_two_sum(modulus.hi, t.hi);
    DoubleWord { hi: sum.hi, lo: sum.lo + (modulus.lo + t.lo) }
}

/// `sqrt(t (t + term))`, for two positive numbers.
#[inline(always)]
fn root_of_product<L: Lanes>(t: DoubleWord<L>, term: L) -> DoubleWord<L> {
    let sum = DoubleWord::sum_of_positives(t.hi, term);
    t.mul_unnormalised(DoubleWord { hi: sum.hi, lo: sum.lo + t.lo }).sqrt()
}
