//! `e^a` plus or minus its reciprocal in two words, for the `nearest` tier of `sinh` and `cosh`, and for the complex
//! functions.

use crate::kernels::{Base, PreciseExp};
use crate::lanes::{Lanes, PerType};
use crate::numeric::DoubleWord;

/// Just past where `sinh` and `cosh` overflow.
pub(super) const OVERFLOW_LIMIT: PerType<f64> = PerType { f32: 89.5, f64: 710.6 };

/// Up to here, no term of [`sum_of_exponentials`] underflows in `f32`.
pub(super) const PRECISE_LIMIT: f64 = 60.0;

/// `e^a + sign e^-a` in two words, for `a >= 0`. One Newton step corrects the reciprocal.
#[inline(always)]
pub fn sum_of_exponentials<L: Lanes>(a: L, sign: f64) -> DoubleWord<L> {
    let rising = PreciseExp::new(a, Base::E).value();
    let inverse = a.splat(1.0) / rising.rounded();
    let residual = (-inverse).mul_add(rising.lo, (-inverse).mul_add(rising.hi, 1.0));
    let sum = DoubleWord::fast_two_sum(rising.hi, inverse * sign);
    DoubleWord { hi: sum.hi, lo: (inverse * sign).mul_add(residual, rising.lo) + sum.lo }
}
