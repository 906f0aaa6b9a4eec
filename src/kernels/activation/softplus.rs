//! `softplus x = max(x, 0) + ln(1 + e^-|x|)`, in which nothing overflows or cancels, and
//! `log_sigmoid x = -softplus(-x)`.
//!
//! The logarithm is `2 atanh s`, where `s = 1 / (1 + 2 e^|x|)` is at most 1/3. `s` is in two words, for a budget of 0.96
//! ULP. Far down, a rare path gives `e^x`. The fast tier has one word, for a budget of 3.4 ULP.

use super::logistic::precise_logistic;
use super::tables::{ATANH, LOG1P};
use crate::kernels::{EXP_NORMAL_LIMIT, Ln2Reduction, exp, exp_tail, fast_log1p_plus};
use crate::lanes::{Float, Lanes, NativeLanes, PerType, patch};
use crate::numeric::{DoubleWord, polynomial};

/// From here on, `e^-x` is under `u / 256`.
const NEGLIGIBLE: PerType<f64> = PerType { f32: 23.0, f64: 43.0 };

/// Budget, in ULP: `s` 0.3, the cubic term 0.15, the last sum 0.5. The rare path has that of `exp`.
#[inline(always)]
pub fn softplus<L: Lanes>(x: L) -> L {
    let [s, lack] = precise_logistic(Ln2Reduction::new(x.abs(), 1));
    let (z, linear) = (s * s, s + s);
    let growth = z.mul_add(polynomial(z, ATANH.of::<L>()) + lack, lack);
    let sum = DoubleWord::sum_of_positives(x.max(0.0), linear);
    patch!(sum.hi + linear.mul_add(growth, sum.lo), |x| > NEGLIGIBLE.of::<L>(), L::select(x.lt(0.0), exp(x.min(0.0)), x))
}

/// [`softplus`] mirrored, with its budget.
#[inline(always)]
pub fn log_sigmoid<L: Lanes>(x: L) -> L {
    -softplus(-x)
}

/// In one word, and zero below `-EXP_NORMAL_LIMIT`.
///
/// Budget, in ULP: the exponential 1.35, the logarithm 1.55, the sum 0.5.
#[inline(always)]
pub fn fast_softplus<L: NativeLanes>(x: L) -> L {
    let exponent = -x.abs();
    let reduced = Ln2Reduction::new(exponent, 0);
    let r = reduced.rounded_r();
    let decay = reduced.power.mul_add((r * r).mul_add(exp_tail(r), r), reduced.power);
    let log = if const { L::Float::WIDTH == 32 } {
        (-(decay * decay)).mul_add(LOG1P.eval(decay), decay)
    } else {
        fast_log1p_plus(decay, x.splat(-0.0))
    };
    x.max(0.0) + log.replace_if(exponent.lt(-EXP_NORMAL_LIMIT.of::<L>()), 0.0)
}

/// [`fast_softplus`] mirrored, with its budget.
#[inline(always)]
pub fn fast_log_sigmoid<L: NativeLanes>(x: L) -> L {
    -fast_softplus(-x)
}
