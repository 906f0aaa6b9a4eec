//! `log`: with `x = 2^k m`, `f = m - 1` and `s = f / (2 + f)`, `ln x = k ln 2 + 2 atanh(s)`.

use core::f64::consts::FRAC_1_SQRT_2;

use super::tables::{LN_2, LOG};
use crate::lanes::Lanes;
use crate::numeric::{DoubleWord, polynomial};

/// `2 atanh(s)` is rewritten as `f - f^2 / 2 + s (f^2 / 2 + s^2 P(s^2))`, so that the inexact `s` only scales the
/// smallest term. `k ln 2 + f` is kept to twice the precision.
///
/// Budget, in ULP: the `s` term 0.15, rounding the correction 0.13, the last sum 0.5. Total 0.8.
#[inline(always)]
fn log_of_parts<L: Lanes>((m, k): (L, L)) -> L {
    let [ln2_hi, ln2_lo] = LN_2.of::<L>();
    let f = m - 1.0;
    let s = f / (m + 1.0);
    let z = s * s;
    let half_f = f * 0.5;
    let hi = k.mul_add(ln2_hi, f);
    let lo = k.mul_add(ln2_lo, k.mul_add(ln2_hi, -hi) + f);
    let small = s.mul_add(z.mul_add(polynomial(z, LOG.of::<L>()), half_f * f), lo);
    DoubleWord { hi, lo: (-half_f).mul_add(f, small) }.rounded()
}

#[inline(always)]
pub fn log<L: Lanes>(x: L) -> L {
    let [result] = L::patch(
        [log_of_parts(x.split_normal(FRAC_1_SQRT_2))],
        !x.is_positive_normal(),
        #[inline(always)]
        || [with_log_cases(x, log_of_parts(x.split_exponent(FRAC_1_SQRT_2)))],
    );
    result
}

/// What any logarithm gives where `x` is not positive and finite.
#[inline(always)]
pub fn with_log_cases<L: Lanes>(x: L, log: L) -> L {
    log.except(x.eq(0.0), f64::NEG_INFINITY).except(x.eq(f64::INFINITY), x).except(!x.ge(0.0), f64::NAN)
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

/// `ln(1 + f)`, given `2 + f` too. `2s` is taken as `f - f s`, which damps the error of the division.
///
/// Budget, in ULP: `s` 0.5, the last step 0.7.
#[inline(always)]
pub fn fast_log_of_reduced<L: Lanes>(f: L, two_plus_f: L) -> L {
    let s = f / two_plus_f;
    let z = s * s;
    s.mul_add(z.mul_add(polynomial(z, LOG.of::<L>()), -f), f)
}

/// Budget, in ULP: `ln m` 1.2, the one-word `ln 2` 0.4, the last step 0.5. Total 2.1.
#[inline(always)]
pub fn fast_log<L: Lanes>(x: L) -> L {
    let (m, k) = x.split_normal(FRAC_1_SQRT_2);
    k.mul_add(LN_2.of::<L>()[0], fast_log_of_reduced(m - 1.0, m + 1.0))
}
