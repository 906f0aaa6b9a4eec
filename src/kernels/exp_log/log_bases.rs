//! `log2` and `log10`: the natural logarithm times a constant.

use core::f64::consts::FRAC_1_SQRT_2;

use super::tables::{LOG2_E, LOG10_2, LOG10_E};
use super::{fast_log_of_reduced, precise_log, with_log_cases};
use crate::lanes::Lanes;
use crate::numeric::DoubleWord;

#[inline(always)]
fn scaled_log_of_parts<L: Lanes>((m, k): (L, L), factor: [f64; 2]) -> L {
    precise_log(DoubleWord::exact(m - 1.0), k).rounded_product(DoubleWord::constant(m, factor))
}

/// Both factors are in two words. Budget, in ULP: the logarithm 0.1, the product 0.55. So an exact result is met.
#[inline(always)]
fn scaled_log<L: Lanes>(x: L, factor: [f64; 2]) -> L {
    let [result] = L::patch(
        [scaled_log_of_parts(x.split_normal(FRAC_1_SQRT_2), factor)],
        !x.is_positive_normal(),
        #[inline(always)]
        || [with_log_cases(x, scaled_log_of_parts(x.split_exponent(FRAC_1_SQRT_2), factor))],
    );
    result
}

#[inline(always)]
pub fn log2<L: Lanes>(x: L) -> L {
    scaled_log(x, LOG2_E.of::<L>())
}

#[inline(always)]
pub fn log10<L: Lanes>(x: L) -> L {
    scaled_log(x, LOG10_E.of::<L>())
}

/// Budget, in ULP: `ln m` 1.75, the constant 0.25, the last step 0.5. Total 2.5.
#[inline(always)]
pub fn fast_log2<L: Lanes>(x: L) -> L {
    let (m, k) = x.split_normal(FRAC_1_SQRT_2);
    fast_log_of_reduced(m - 1.0, m + 1.0).mul_add(LOG2_E.of::<L>()[0], k)
}

/// Budget, in ULP: `ln m` 1.05, the constants 1.25, two roundings 1. Total 3.3.
#[inline(always)]
pub fn fast_log10<L: Lanes>(x: L) -> L {
    let (m, k) = x.split_normal(FRAC_1_SQRT_2);
    k.mul_add(LOG10_2.of::<L>(), fast_log_of_reduced(m - 1.0, m + 1.0) * LOG10_E.of::<L>()[0])
}
