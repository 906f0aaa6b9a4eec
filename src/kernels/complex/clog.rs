//! `clog` on vectors, and `clog1p` on one lane. The imaginary part is `atan2`, and the real part is half the logarithm
//! of a sum of squares. Where that sum is near 1, its distance from 1 is summed exactly.
//!
//! The budget of `clog` is 0.95 ULP. That of `clog1p` is 0.6 ULP.

use core::f64::consts::FRAC_1_SQRT_2;

use super::{is_finite, with_signs};
use crate::kernels::{SumOfSquares, extended, guarded_atan2, precise_log};
use crate::lanes::{Float, Lanes, OneLane, power_of_two};
use crate::numeric::{DoubleWord, Scaled, Unrounded, sum_by_expansion};

/// `ln(x^2 + y^2) / 2 + i atan2(y, x)`. The rare path takes a real part under `256 u`, where the absolute error of
/// [`half_log`] would show.
///
/// Budget, in ULP: the real part 0.65, or 0.75 where it is subnormal. The angle 0.95.
#[inline(always)]
pub fn clog<L: Lanes>(x: L, y: L) -> [L; 2] {
    let squares = SumOfSquares::of([x, y]);
    let (_, binades) = squares.unit.frexp_normal_from(1.0);
    let re = half_log(squares.sum, binades + binades).rounded();
    let [re] = L::patch(
        [re],
        !(re.abs().gt(power_of_two(7 - L::Float::FRACTION_BITS as i32)) & squares.sum.hi.gt(0.0)),
        #[inline(always)]
        || {
            // With h = (|z|^2 - 1) / 2, it is h - h^2 and no more. Scaled up, so that a tiny h keeps its second word.
            const SCALE_UP: f64 = power_of_two(60);
            let half = 0.5 * SCALE_UP;
            let (p, q) = (DoubleWord::two_product(x * half, x), DoubleWord::two_product(y * half, y));
            let h = sum_by_expansion([x.splat(-half), p.hi, q.hi, p.lo, q.lo]);
            let near_circle = (h.hi + (h.hi * (-1.0 / SCALE_UP)).mul_add(h.hi, h.lo)) * (1.0 / SCALE_UP);
            [near_circle
                .replace_if(squares.sum.hi.eq(0.0), f64::NEG_INFINITY)
                .replace_if(squares.is_infinite(), f64::INFINITY)]
        },
    );
    [re, guarded_atan2(y, x)]
}

/// `|1 + z|^2 - 1 = 2x + x^2 + y^2`. Budget, in ULP: the logarithm 0.1, the last rounding 0.5.
#[inline(always)]
pub fn clog1p<L: OneLane>(x: L, y: L) -> [Unrounded; 2] {
    if !(is_finite(x) && is_finite(y)) || (x.eq(-1.0) && y.eq(0.0)) {
        let [re, im] = clog(x + 1.0, y);
        return [Unrounded::exact(re.value()), Unrounded::exact(im.value())];
    }
    let (real, imaginary) = (Scaled::of(x.splat(1.0)) + Scaled::of(x), Scaled::of(y.abs()));
    let square = real * real + imaginary * imaginary;
    let re = if square.exponent.abs().gt(1.0) {
        Scaled::new(half_log(square.significand, square.exponent).normalised(), x.splat(0.0))
    } else {
        // Scaled up, so that the squares of tiny parts keep their second words.
        const SCALE_UP: f64 = power_of_two(400);
        let (p, q) =
            (DoubleWord::two_product(x * SCALE_UP, x * SCALE_UP), DoubleWord::two_product(y * SCALE_UP, y * SCALE_UP));
        let excess = sum_by_expansion([x * SCALE_UP * (2.0 * SCALE_UP), p.hi, q.hi, p.lo, q.lo]);
        let excess = if excess.hi.abs().lt(f64::MIN_POSITIVE) {
            Scaled::of(x.splat(0.0))
        } else {
            Scaled::new(excess, x.splat(-800.0))
        };
        extended::log1p(excess).ldexp(-1.0)
    };
    with_signs([re.unrounded(), extended::atan2(imaginary, real).unrounded()], false, y.is_sign_negative())
}

/// `ln(sum * 2^binades) / 2`, to a relative `0.1 u` and an absolute `u^2`.
#[inline(always)]
fn half_log<L: Lanes>(sum: DoubleWord<L>, binades: L) -> DoubleWord<L> {
    let (m, k) = sum.hi.frexp_normal_from(FRAC_1_SQRT_2);
    let f = DoubleWord::fast_two_sum(m - 1.0, sum.lo * (-k).exp2_of_integer());
    precise_log(f, k + binades).mul_pow2(m.splat(0.5))
}
