//! `log1p` and the inverse hyperbolic functions: the [logarithm in two words](half_log1p) of the accurate tier's `1 + y`,
//! with its correction. The error is that of [`error_of_log`], and the correction is off by under `2^-100`.

use super::{decided, slow};
use crate::kernels::hyperbolic::{acosh_as_log1p, asinh_as_log1p, atanh_as_log1p};
use crate::kernels::{MIN_SIGNIFICAND, error_of_log, half_log, half_log1p};
use crate::lanes::{Lanes, power_of_two};
use crate::numeric::{Bracket, DoubleWord, TINY};

/// Up to here, `y` is within the range of [`half_log1p`].
const HUGE: f64 = power_of_two(50);

/// Of a huge `x` it is `ln x + 1 / x`.
#[inline(always)]
pub fn log1p<L: Lanes>(x: L) -> L {
    let half = beyond_huge(
        half_log1p(x),
        x,
        0.0,
        #[inline(always)]
        || x.splat(0.5) / x.min(power_of_two(200)),
    );
    let bracket = doubled(half, x.abs().lt(TINY), x);
    decided(bracket, x.gt(-1.0) & x.lt(f64::INFINITY), [x], slow::log1p)
}

#[inline(always)]
pub fn asinh<L: Lanes>(x: L) -> L {
    let a = x.abs();
    let half = beyond_huge(
        corrected(asinh_as_log1p(a)),
        a,
        1.0,
        #[inline(always)]
        || a.splat(-0.0),
    );
    decided(doubled(half, a.lt(TINY), a), a.lt(f64::INFINITY), [a], slow::asinh).mulsign(x)
}

#[inline(always)]
pub fn acosh<L: Lanes>(x: L) -> L {
    let half = beyond_huge(
        corrected(acosh_as_log1p(x)),
        x,
        1.0,
        #[inline(always)]
        || x.splat(-0.0),
    );
    let bracket = Bracket::new(half.mul_pow2(x.splat(2.0)), 2.0, error_of_log(half));
    decided(bracket, x.gt(1.0) & x.lt(f64::INFINITY), [x], slow::acosh)
}

/// The few arguments nearest to 1 are not covered, since their `y` is huge.
#[inline(always)]
pub fn atanh<L: Lanes>(x: L) -> L {
    let a = x.abs();
    let half = corrected(atanh_as_log1p(a));
    let value = DoubleWord::select(a.lt(TINY), DoubleWord::exact(a), half);
    decided(Bracket::new(value, 1.0, error_of_log(value)), a.lt(1.0 - 1.0 / HUGE), [a], slow::atanh).mulsign(x)
}

/// Half of `ln(1 + y) + correction`.
#[inline(always)]
fn corrected<L: Lanes>((y, correction): (L, L)) -> DoubleWord<L> {
    let half = half_log1p(y);
    DoubleWord { hi: half.hi, lo: correction.mul_add(0.5, half.lo) }
}

/// `usual`, and for a huge `x` half of `ln(2^doublings x)`, plus a `small` term.
#[inline(always)]
fn beyond_huge<L: Lanes>(usual: DoubleWord<L>, x: L, doublings: f64, small: impl FnOnce() -> L) -> DoubleWord<L> {
    let [hi, lo] = L::patch(
        [usual.hi, usual.lo],
        x.gt(HUGE),
        #[inline(always)]
        || {
            let (m, k) = x.frexp_normal_from(MIN_SIGNIFICAND.f64);
            let half = half_log((m, k + doublings));
            [half.hi, half.lo + small()]
        },
    );
    DoubleWord { hi, lo }
}

/// Twice `half`, and `x` itself where it is tiny.
#[inline(always)]
fn doubled<L: Lanes>(half: DoubleWord<L>, is_tiny: L::Mask, x: L) -> Bracket<L> {
    let Bracket { first, second } = Bracket::new(half, 1.0, error_of_log(half));
    Bracket { first: (first + first).replace_if(is_tiny, x), second: (second + second).replace_if(is_tiny, x) }
}
