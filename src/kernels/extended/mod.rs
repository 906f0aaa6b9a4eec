//! Elementary functions in extended precision, on one lane, for the complex, gamma and Bessel kernels that combine
//! them.
//!
//! Each result is in two words, most with an exponent of their own, and each function states its relative error.

mod tables;

pub use tables::PI;
use tables::{COS, SIN, SINH};

use crate::kernels::{self, EXP_SATURATION_LIMIT, apply_quadrant, exp_of_double_word, precise_log1p, reduce_half_pi};
use crate::lanes::OneLane;
use crate::numeric::{DoubleWord, Scaled};

/// Below `2^this`, `sin x`, `log1p x` and `atan x` are `x` to that relative error.
const TINY: f64 = -70.0;

/// The sine and cosine of `quadrant * pi / 2 + r`, where `|r| <= pi / 4`, to a relative `2^-68`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn sincos<L: OneLane>(r: DoubleWord<L>, quadrant: L::Bits) -> [DoubleWord<L>; 2] {
    let (square, positive) = (r.mul_unnormalised(r), r.hi.splat(1.0));
    let (sin, cos) = (SIN.eval(square) * r, COS.eval(square));
    let (hi, lo) =
        (apply_quadrant(positive, quadrant, sin.hi, cos.hi), apply_quadrant(positive, quadrant, sin.lo, cos.lo));
    [DoubleWord { hi: hi[0], lo: lo[0] }, DoubleWord { hi: hi[1], lo: lo[1] }]
}

/// The sine and cosine of a finite `a >= 0`, to a relative `u / 32`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn scaled_sincos<L: OneLane>(a: L) -> [Scaled<L>; 2] {
    let (angle, zero) = (Scaled::of(a), a.splat(0.0));
    if angle.exponent.lt(TINY) {
        return [angle, angle.constant(1.0)];
    }
    let (r, quadrant) = reduce_half_pi(a);
    let [sin, cos] = sincos(r, quadrant);
    [Scaled::new(sin, zero), Scaled::new(cos, zero)]
}

/// For any `a >= 0`, to a relative `0.27 u`. A huge `a` is clamped where a result times any float still overflows.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn sinh_cosh<L: OneLane>(a: L) -> [Scaled<L>; 2] {
    let one = Scaled::of(a.splat(1.0));
    if a.lt(1.0) {
        let sinh = Scaled::of(a) * Scaled::new(SINH.eval(DoubleWord::two_product(a, a)), a.splat(0.0));
        return [sinh, (one + sinh * sinh).sqrt()];
    }
    let (exp, reduced) = exp_of_double_word(DoubleWord::exact(a.min(EXP_SATURATION_LIMIT.f64)));
    let exp = Scaled::new(exp.normalised(), reduced.n);
    let inverse = one / exp;
    [(exp - inverse).ldexp(-1.0), (exp + inverse).ldexp(-1.0)]
}

/// `ln(1 + y)` for `y >= -1/2`, to a relative `0.1 u`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn log1p<L: OneLane>(y: Scaled<L>) -> Scaled<L> {
    if y.exponent.lt(TINY) {
        return y;
    }
    // Past 2^80 the 1 is negligible, so powers of two can be taken out.
    let binades = (y.exponent - 80.0).max(0.0);
    Scaled::new(precise_log1p(y.in_units_of(binades), binades).normalised(), binades.splat(0.0))
}

/// The angle of `(x, y)` for `y >= 0`, to a relative `2^-66`: the `f64` result, plus the tangent of its error.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn atan2<L: OneLane>(y: Scaled<L>, x: Scaled<L>) -> Scaled<L> {
    let (zero, is_forward) = (x.exponent.splat(0.0), !x.significand.hi.is_sign_negative());
    if y.is_zero() {
        return if is_forward { y } else { Scaled::new(DoubleWord::constant(zero, PI), zero) };
    }
    if is_forward && (y.exponent - x.exponent).lt(TINY) {
        return y / x;
    }
    let unit = x.exponent.max(y.exponent);
    let (x, y) = (x.in_units_of(unit), y.in_units_of(unit));
    let rough = kernels::atan2(y.hi, x.hi);
    let (r, quadrant) = reduce_half_pi(rough);
    let [sin, cos] = sincos(r, quadrant);
    let missed = (y.mul_unnormalised(cos) - x.mul_unnormalised(sin)).hi / x.hi.mul_add(cos.hi, y.hi * sin.hi);
    Scaled::new(DoubleWord::fast_two_sum(rough, missed), zero)
}
