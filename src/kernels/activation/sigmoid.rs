//! `sigmoid x = 1 / (1 + e^-x)`, by [the logistic function](super::logistic). The budget is 0.96 ULP, and 3.5 in the fast
//! tier.
//!
//! The `nearest` tier has the exponential in two words. What they leave in doubt goes to the accurate kernel in `f64`,
//! and a tie to the inverse function.

use super::logistic::{fast_logistic, precise_logistic};
use crate::kernels::{Base, EXP_NORMAL_LIMIT, Ln2Reduction, PreciseExp, exp, extended_log};
use crate::lanes::{Lanes, in_f64, patch, power_of_two};
use crate::numeric::{Bracket, DoubleWord, break_f32_tie};

/// Budget, in ULP: the denominator 0.35, the last step 0.5. Far out it is 1 or `e^x`, with the budget of that.
#[inline(always)]
pub fn sigmoid<L: Lanes>(x: L) -> L {
    let [hi, lack] = precise_logistic(Ln2Reduction::new(-x, 0));
    patch!(hi.mul_add(lack, hi), |x| > EXP_NORMAL_LIMIT.of::<L>(), exp(x.min(0.0)))
}

/// Zero below `-EXP_NORMAL_LIMIT`. Budget: that of [`fast_logistic`].
#[inline(always)]
pub fn fast_sigmoid<L: Lanes>(x: L) -> L {
    patch!(fast_logistic(x), |x| > EXP_NORMAL_LIMIT.of::<L>(), x.splat(0.0).replace_if(x.gt(0.0), 1.0))
}

/// The formula in two words, which has the exponential's relative error.
#[inline(always)]
pub fn nearest_sigmoid<L: Lanes>(x: L) -> L {
    /// Within this of zero, no second word underflows.
    const LIMIT: f64 = 60.0;
    let exp = PreciseExp::new(-x.min(LIMIT), Base::E).value();
    let sum = DoubleWord::sum_of_positives(exp.hi, x.splat(1.0));
    let rest = sum.lo + exp.lo;
    let estimate = x.splat(1.0) / (sum.hi + rest);
    let residual = (-estimate).mul_add(rest, (-estimate).mul_add(sum.hi, 1.0));
    let bracket = Bracket::around(DoubleWord { hi: estimate, lo: estimate * residual }, power_of_two(-35));
    patch!(bracket.first, !(bracket.is_certain() & x.gt(-LIMIT)), in_f64!(|x| slow_sigmoid(x)))
}

/// The result is above a midpoint if `x` is above the logit of that.
#[inline(always)]
fn slow_sigmoid<W: Lanes<Float = f64>>(x: W) -> W {
    break_f32_tie!(sigmoid(x), |midpoint| {
        let logit = extended_log(DoubleWord::exact(midpoint) / DoubleWord::fast_two_sum(x.splat(1.0), -midpoint));
        (x - logit.hi) - logit.lo
    })
}
