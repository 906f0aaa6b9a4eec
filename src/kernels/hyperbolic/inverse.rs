//! `asinh`, `acosh` and `atanh`, each as `ln(1 + y)` for a `y` that is formed without cancellation.
//!
//! The rounded `y` nearly solves an equation whose residual `F` is computed with one rounding, and one Newton step
//! corrects the logarithm for it. So the budget is that of `log1p`: 0.85 ULP. From `2^60` on, a rare path gives `asinh`
//! and `acosh` as `ln(2 |x|)`.
//!
//! The fast `acosh` and `atanh` omit the correction. Budget, in ULP: `y` 1.8, which reaches the result undamped where
//! `y` is small, and the logarithm 1.1.
//!
//! The `nearest` tier adds the same correction to the logarithm in two words. What that leaves in doubt goes to the
//! accurate kernels in `f64`, and a tie to the logarithm in two words of that.

use crate::kernels::nearest_f64::return_if_f64;
use crate::kernels::{error_of_log, extended_log, fast_log1p_plus, half_log1p, log_of_frexp, log1p_plus};
use crate::lanes::{Float, Lanes, NativeLanes, in_f64, patch, power_of_two};
use crate::numeric::{Bracket, DoubleWord, TINY, break_f32_tie};

/// From here on `asinh` and `acosh` are both `ln(2a)`. Below it the square is finite.
const HUGE: f64 = power_of_two(60);

/// `ln(1 + y)` for the `y` of [`asinh_as_log1p`], corrected. Budget: 0.85 ULP.
#[inline(always)]
pub fn asinh<L: Lanes>(x: L) -> L {
    let a = x.abs();
    let (y, correction) = asinh_as_log1p(a);
    let [magnitude] = L::patch(
        [log1p_plus(y, correction)],
        !a.lt(HUGE),
        #[inline(always)]
        || [log_of_twice(a)],
    );
    magnitude.mulsign(x)
}

/// Likewise from [`acosh_as_log1p`]. The rare path also gives NaN below 1.
#[inline(always)]
pub fn acosh<L: Lanes>(x: L) -> L {
    let (y, correction) = acosh_as_log1p(x);
    let [result] = L::patch(
        [log1p_plus(y, correction)],
        !(x.ge(1.0) & x.lt(HUGE)),
        #[inline(always)]
        || [log_of_twice(x).replace_if(x.lt(1.0), f64::NAN)],
    );
    result
}

/// Likewise from [`atanh_as_log1p`], halved. The rare path gives the poles, and NaN beyond them.
#[inline(always)]
pub fn atanh<L: Lanes>(x: L) -> L {
    let a = x.abs();
    let (y, correction) = atanh_as_log1p(a);
    let [magnitude] = L::patch(
        [log1p_plus(y, correction) * 0.5],
        !a.lt(1.0),
        #[inline(always)]
        || [x.splat(f64::NAN).replace_if(a.eq(1.0), f64::INFINITY)],
    );
    magnitude.mulsign(x)
}

/// For an `x` whose square is finite. It keeps the correction, which runs beside the logarithm. A division that avoids
/// the need would run before it.
#[inline(always)]
pub fn fast_asinh<L: NativeLanes>(x: L) -> L {
    let (y, correction) = asinh_as_log1p(x.abs());
    fast_log1p_plus(y, correction).mulsign(x)
}

/// With no correction, for an `x` from 1 whose square is finite. Budget: 2.9 ULP.
#[inline(always)]
pub fn fast_acosh<L: NativeLanes>(x: L) -> L {
    fast_log1p_plus(x.mul_add(x, -1.0).sqrt() + (x - 1.0), x.splat(-0.0))
}

/// With no correction, for `|x| < 1`. Budget: 2.9 ULP.
#[inline(always)]
pub fn fast_atanh<L: NativeLanes>(x: L) -> L {
    let a = x.abs();
    (fast_log1p_plus((a + a) / (-a + 1.0), x.splat(-0.0)) * 0.5).mulsign(x)
}

/// The corrected logarithm in two words, with a rounding test.
#[inline(always)]
pub fn nearest_asinh<L: Lanes>(x: L) -> L {
    return_if_f64!(asinh(x));
    let a = x.abs();
    let (half, is_in_doubt) = nearest_half_log1p(asinh_as_log1p(a));
    patch!(half + half, is_in_doubt, in_f64!(|a| break_f32_tie!(asinh(a), by(log_of_sum_with_root(a, 1.0))))).mulsign(x)
}

/// As [`nearest_asinh`].
#[inline(always)]
pub fn nearest_acosh<L: Lanes>(x: L) -> L {
    return_if_f64!(acosh(x));
    let (half, is_in_doubt) = nearest_half_log1p(acosh_as_log1p(x));
    patch!(half + half, is_in_doubt, in_f64!(|x| break_f32_tie!(acosh(x), by(log_of_sum_with_root(x, -1.0)))))
}

/// As [`nearest_asinh`], with no tie to break.
#[inline(always)]
pub fn nearest_atanh<L: Lanes>(x: L) -> L {
    return_if_f64!(atanh(x));
    let (magnitude, is_in_doubt) = nearest_half_log1p(atanh_as_log1p(x.abs()));
    patch!(magnitude.mulsign(x), is_in_doubt, in_f64!(|x| atanh(x)))
}

/// `y = a + (sqrt(a^2 + 1) - 1)`, and `F = y (y - 2a) + 2 (y - a)`, whose differences are exact.
#[inline(always)]
pub fn asinh_as_log1p<L: Lanes>(a: L) -> (L, L) {
    let root = a.mul_add(a, 1.0).sqrt();
    let y = a + (root - 1.0);
    let excess = y - a;
    (y, y.mul_add(excess - a, excess + excess) / (root * y.mul_add(-2.0, -2.0)))
}

/// `y = t + sqrt(x^2 - 1)` with `t = x - 1`, and `F = y (y - 2t) - 2t`.
#[inline(always)]
pub fn acosh_as_log1p<L: Lanes>(x: L) -> (L, L) {
    let (t, root) = (x - 1.0, x.mul_add(x, -1.0).sqrt());
    let y = t + root;
    (y, y.mul_add(y - (t + t), -(t + t)) / root.mul_add(y.mul_add(-2.0, -2.0), -L::Float::MIN_NORMAL))
}

/// For twice the result: `y = 2a / (1 - a)` and `F = 2a - y (1 - a)`.
#[inline(always)]
pub fn atanh_as_log1p<L: Lanes>(a: L) -> (L, L) {
    let divisor = DoubleWord::fast_two_sum(a.splat(1.0), -a);
    let y = (a + a) / divisor.hi;
    (y, (-y).mul_add(divisor.lo, (-y).mul_add(divisor.hi, a + a)) / (a + 1.0))
}

#[inline(always)]
fn log_of_twice<L: Lanes>(a: L) -> L {
    let (m, k) = a.frexp_any();
    log_of_frexp(m, k + 1.0)
}

/// Half of `ln(1 + y) + correction`, rounded, and whether that is in doubt. The correction is good to `2^-21` of
/// itself.
#[inline(always)]
fn nearest_half_log1p<L: Lanes>((y, correction): (L, L)) -> (L, L::Mask) {
    let half = half_log1p(y);
    let error = correction.abs().mul_add(power_of_two(-21), error_of_log(half));
    let bracket = Bracket::new(DoubleWord { lo: correction.mul_add(0.5, half.lo), ..half }, 1.0, error);
    // `half_log1p` is accurate from `TINY` to `2^(precision - 1)`.
    (bracket.first, !(bracket.is_certain() & y.gt(TINY) & y.lt(power_of_two(23))))
}

/// `ln(a + sqrt(a^2 + offset))`. The square of an `f32` is exact.
#[inline(always)]
fn log_of_sum_with_root<W: Lanes<Float = f64>>(a: W, offset: f64) -> DoubleWord<W> {
    extended_log(DoubleWord::two_sum(a * a, a.splat(offset)).sqrt() + DoubleWord::exact(a))
}
