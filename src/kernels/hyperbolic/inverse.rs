//! `asinh`, `acosh` and `atanh`, each as `ln(1 + y)` for a `y` that is formed without cancellation.
//!
//! In the accurate tier `y` is in two words. Budget, in ULP: `y` 0.1, the logarithm 0.1, the last sum 0.5.
//! In the fast tier it is in one. Budget, in ULP: `y` 1.8 and the logarithm 1.5, where `y` is small and counts in full.

use crate::kernels::{fast_log_of_one_plus, precise_log1p};
use crate::lanes::{Lanes, power_of_two};
use crate::numeric::DoubleWord;

/// From here on `asinh` and `acosh` are both `ln(2a)`. Below it the square is finite.
const HUGE: f64 = power_of_two(60);

/// `ln(1 + y)`, or `ln(2a)` for a huge `a`, where `y` may be anything.
#[inline(always)]
fn log1p_unless_huge<L: Lanes>(y: DoubleWord<L>, a: L) -> L {
    let huge = a.gt(HUGE);
    let log = precise_log1p(DoubleWord::select(huge, DoubleWord::exact(a), y), a.splat(0.0).except(huge, 1.0));
    log.rounded().except(!a.lt(f64::INFINITY), a)
}

/// `y = a + (sqrt(a^2 + 1) - 1)`.
#[inline(always)]
pub fn asinh<L: Lanes>(x: L) -> L {
    let a = x.abs();
    let square = DoubleWord::product(a, a);
    let sum = DoubleWord::sum(square.hi, x.splat(1.0));
    let root = DoubleWord { hi: sum.hi, lo: sum.lo + square.lo }.sqrt();
    let y = DoubleWord::ordered_sum(a, root.hi - 1.0);
    log1p_unless_huge(DoubleWord { hi: y.hi, lo: y.lo + root.lo }, a).times_sign_of(x)
}

/// `y = sqrt(x^2 - 1) + (x - 1)`.
#[inline(always)]
pub fn acosh<L: Lanes>(x: L) -> L {
    let square = DoubleWord::product(x, x);
    let root = DoubleWord::ordered_sum(square.hi - 1.0, square.lo).sqrt();
    let y = DoubleWord::ordered_sum(root.hi, x - 1.0);
    log1p_unless_huge(DoubleWord { hi: y.hi, lo: y.lo + root.lo }, x).except(x.lt(1.0), f64::NAN)
}

/// Half of `ln(1 + y)`, with `y = 2a / (1 - a)`.
#[inline(always)]
pub fn atanh<L: Lanes>(x: L) -> L {
    let a = x.abs();
    let y = DoubleWord::exact(a + a).loose_quotient(DoubleWord::ordered_sum(x.splat(1.0), -a));
    let [magnitude] = L::patch(
        [precise_log1p(y, x.splat(0.0)).rounded() * 0.5],
        !a.lt(1.0),
        #[inline(always)]
        || [x.splat(f64::NAN).except(a.eq(1.0), f64::INFINITY)],
    );
    magnitude.times_sign_of(x)
}

/// `y = a + a^2 / (sqrt(a^2 + 1) + 1)`.
#[inline(always)]
pub fn fast_asinh<L: Lanes>(x: L) -> L {
    let a = x.abs();
    fast_log_of_one_plus(a.mul_add(a / (a.mul_add(a, 1.0).sqrt() + 1.0), a)).times_sign_of(x)
}

#[inline(always)]
pub fn fast_acosh<L: Lanes>(x: L) -> L {
    fast_log_of_one_plus(x.mul_add(x, -1.0).sqrt() + (x - 1.0))
}

/// `y = 2a + 2a^2 / (1 - a)`, so that the division's error counts only in the smaller term.
#[inline(always)]
pub fn fast_atanh<L: Lanes>(x: L) -> L {
    let a = x.abs();
    (fast_log_of_one_plus((a + a).mul_add(a / (-a + 1.0), a + a)) * 0.5).times_sign_of(x)
}
