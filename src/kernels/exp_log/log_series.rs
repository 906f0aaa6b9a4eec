//! Logarithms without a table. With `x = 2^k (1 + f)` and `s = f / (2 + f)`, `ln x = k ln 2 + 2 atanh(s)`, and `atanh`
//! is a polynomial.
//!
//! In one word, at 2.1 to 3.3 ULP, they serve the fast tier where a look-up is slow. In two words, to a relative `0.1
//! u`, they serve the complex functions.

use core::f64::consts::FRAC_1_SQRT_2;

use super::tables::{LN_2, LOG, LOG2_E, LOG10_2, LOG10_E};
use crate::lanes::{Float, Lanes};
use crate::numeric::{DoubleWord, frexp_of_one_plus, polynomial};

/// Budget, in ULP: `ln m` 1.2, the one-word `ln 2` 0.4, the last step 0.5. Total 2.1.
#[inline(always)]
pub(super) fn log_by_series<L: Lanes>(x: L) -> L {
    let (m, k) = x.frexp_normal_from(FRAC_1_SQRT_2);
    k.mul_add(LN_2.of::<L>()[0], fast_log_of_reduced(m - 1.0, m + 1.0))
}

/// Budget, in ULP: `ln m` 1.75, the constant 0.25, the last step 0.5. Total 2.5.
#[inline(always)]
pub(super) fn log2_by_series<L: Lanes>(x: L) -> L {
    let (m, k) = x.frexp_normal_from(FRAC_1_SQRT_2);
    fast_log_of_reduced(m - 1.0, m + 1.0).mul_add(LOG2_E.of::<L>()[0], k)
}

/// Budget, in ULP: `ln m` 1.05, the constants 1.25, two roundings 1. Total 3.3.
#[inline(always)]
pub(super) fn log10_by_series<L: Lanes>(x: L) -> L {
    let (m, k) = x.frexp_normal_from(FRAC_1_SQRT_2);
    k.mul_add(LOG10_2.of::<L>()[0], fast_log_of_reduced(m - 1.0, m + 1.0) * LOG10_E.of::<L>()[0])
}

/// `ln(1 + y) + small`, for `1 + y` under half the largest number. With `w = 2^-k`, `f = y w + (w - 1)`, which is `y`
/// itself around zero. Budget, in ULP: that of [`log_by_series`], and 0.25 for `f`.
#[inline(always)]
pub(super) fn log1p_by_series<L: Lanes>(y: L, small: L) -> L {
    let (_, k, w) = frexp_of_one_plus(y, FRAC_1_SQRT_2);
    let f = y.mul_add(w, w - 1.0);
    k.mul_add(LN_2.of::<L>()[0], fast_log_of_reduced(f, f + 2.0) + small)
}

/// `ln(1 + f)`, given `2 + f` too. `2s` is taken as `f - f s`, which damps the error of the division.
///
/// Budget, in ULP: `s` 0.5, the last step 0.7.
#[inline(always)]
fn fast_log_of_reduced<L: Lanes>(f: L, two_plus_f: L) -> L {
    let s = f / two_plus_f;
    let z = s * s;
    s.mul_add(z.mul_add(polynomial(z, LOG.of::<L>()), -f), f)
}

/// `ln(2^k (1 + f))` to a relative `0.1 u`, for `1 + f` within a factor `sqrt 2` of 1. `lo` is up to 1% of `hi`.
///
/// `t = 2s` is kept in two words, so only the cubic term is rounded. A subnormal `f` comes back as it is.
#[inline(always)]
pub fn precise_log<L: Lanes>(f: DoubleWord<L>, k: L) -> DoubleWord<L> {
    let [ln2_hi, ln2_lo] = LN_2.of::<L>();
    let half_f = f.hi * 0.5;
    let reciprocal = k.splat(1.0) / (half_f + 1.0);
    let t = f.hi * reciprocal;
    let s = t * 0.5;
    let t_lo = ((-t).mul_add(half_f, f.hi - t) + (-s).mul_add(f.lo, f.lo)) * reciprocal;
    let z = s * s;
    let tail = z.mul_add(s.mul_add(polynomial(z, LOG.of::<L>()), t_lo), t_lo);
    let hi = k.mul_add(ln2_hi, t);
    DoubleWord { hi, lo: k.mul_add(ln2_lo, (k.mul_add(ln2_hi, -hi) + t) + tail) }
}

/// `ln(1 + y) + binades ln 2`, to a relative `0.1 u`, for a finite `y` above -1. In the last binade, `y.lo` is
/// small.
///
/// With `1 + y = 2^k (1 + f)`, `f` is `y` itself at `k = 0`. Elsewhere it takes up the rounding error of `1 + y`.
#[inline(always)]
pub fn precise_log1p<L: Lanes>(y: DoubleWord<L>, binades: L) -> DoubleWord<L> {
    let sum = DoubleWord::two_sum(y.hi.splat(1.0), y.hi);
    let (m, k) = sum.hi.frexp_normal_from(FRAC_1_SQRT_2);
    let reduced = DoubleWord { hi: m - 1.0, lo: (sum.lo + y.lo) * inverse_power(k) };
    precise_log(DoubleWord::select(k.eq(0.0), y, reduced), k + binades)
}

/// `2^-k`, or the least normal power of two.
#[inline(always)]
fn inverse_power<L: Lanes>(k: L) -> L {
    (-k).max(f64::from(1 - L::Float::BIAS)).exp2_of_integer()
}
