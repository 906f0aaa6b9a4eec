//! `log1p`, and its core, which the inverse hyperbolic functions share.

use core::f64::consts::FRAC_1_SQRT_2;

use super::tables::LN_2;
use super::{fast_log_of_reduced, precise_log, with_log_cases};
use crate::lanes::Lanes;
use crate::numeric::DoubleWord;

/// `2^-k`, held at `2^-100`, from where on what it scales no longer counts.
#[inline(always)]
fn inverse_power<L: Lanes>(k: L) -> L {
    (-k).at_least(-100.0).exp2_of_integer()
}

/// `ln(1 + y) + octaves ln 2`, to a relative `0.1 u`, for a finite `y` above -1. If `y` is past `2^100`, `y.lo` is small.
///
/// With `1 + y = 2^k (1 + f)`, `f` is `y` itself at `k = 0`. Elsewhere it takes up the rounding error of `1 + y`.
#[inline(always)]
pub fn precise_log1p<L: Lanes>(y: DoubleWord<L>, octaves: L) -> DoubleWord<L> {
    let sum = DoubleWord::sum(y.hi.splat(1.0), y.hi);
    let (m, k) = sum.hi.split_normal(FRAC_1_SQRT_2);
    let reduced = DoubleWord { hi: m - 1.0, lo: (sum.lo + y.lo) * inverse_power(k) };
    precise_log(DoubleWord::select(k.eq(0.0), y, reduced), k + octaves)
}

/// Budget, in ULP: the core 0.1, the last sum 0.5.
#[inline(always)]
pub fn log1p<L: Lanes>(x: L) -> L {
    let log = precise_log1p(DoubleWord::exact(x), x.splat(0.0)).rounded().copysign(x);
    let [result] = L::patch(
        [log],
        !(x.gt(-1.0) & x.lt(f64::INFINITY)),
        #[inline(always)]
        || [with_log_cases(x + 1.0, log)],
    );
    result
}

/// As [`fast_log1p`], with no care for the sign of a zero.
#[inline(always)]
pub fn fast_log_of_one_plus<L: Lanes>(y: L) -> L {
    let (_, k) = (y + 1.0).split_normal(FRAC_1_SQRT_2);
    let power = (-k).exp2_of_integer();
    let f = y.mul_add(power, power - 1.0);
    k.mul_add(LN_2.of::<L>()[0], fast_log_of_reduced(f, f + 2.0))
}

/// `f = 2^-k (1 + x) - 1` in one step. Budget, in ULP: `f` 0.7, the logarithm 2.1. Total 2.8.
#[inline(always)]
pub fn fast_log1p<L: Lanes>(x: L) -> L {
    fast_log_of_one_plus(x).copysign(x)
}
