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
        || {
            [log_of_parts(x.split_exponent(FRAC_1_SQRT_2))
                .except(x.eq(0.0), f64::NEG_INFINITY)
                .except(x.eq(f64::INFINITY), x)
                .except(!x.ge(0.0), f64::NAN)]
        },
    );
    result
}

/// `2s` is taken as `f - f s`, which damps the error of the division.
///
/// Budget, in ULP: `s` 0.5, rounding `ln m` 0.7, the one-word `ln 2` 0.4, the last step 0.5. Total 2.1.
#[inline(always)]
pub fn fast_log<L: Lanes>(x: L) -> L {
    let (m, k) = x.split_normal(FRAC_1_SQRT_2);
    let f = m - 1.0;
    let s = f / (m + 1.0);
    let z = s * s;
    k.mul_add(LN_2.of::<L>()[0], s.mul_add(z.mul_add(polynomial(z, LOG.of::<L>()), -f), f))
}
