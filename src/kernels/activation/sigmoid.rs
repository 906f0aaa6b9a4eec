//! `sigmoid`: with `E = e^-|x|`, it is `1 / (1 + E)` for positive `x` and `E / (1 + E)` for negative `x`, so nothing
//! overflows. The budget is 0.7 ULP. The fast tier computes `1 / (1 + e^-x)` as written, for a budget of 2.85 ULP.
//!
//! The `nearest` tier computes that in two words. What they leave in doubt goes to the accurate kernel in `f64`, and a
//! tie to the inverse function.

use crate::kernels::{Base, EXP_NORMAL_LIMIT, EXP_SATURATION_LIMIT, Ln2Reduction, PreciseExp, extended_log};
use crate::lanes::{Lanes, in_f64, patch, power_of_two};
use crate::numeric::{Bracket, DoubleWord, break_f32_tie};

/// `E` in two words. The numerator's power of two is applied last, so the quotient cannot underflow early.
///
/// Budget, in ULP: `E` 0.2, the division 0.5. A subnormal result is rounded twice: 0.5 + 0.7 / 2.
#[inline(always)]
pub fn sigmoid<L: Lanes>(x: L) -> L {
    let reduced = Ln2Reduction::new(-x.abs().min(EXP_SATURATION_LIMIT.of::<L>()), 0);
    let exp = reduced.precise_exp(reduced.r_lo());
    let one = DoubleWord { hi: x.splat(1.0), lo: x.splat(0.0) };
    // Below 2^-80, E is negligible beside 1.
    let power = reduced.n.max(-80.0).exp2_of_integer();
    let sum = DoubleWord::fast_two_sum(one.hi, exp.hi * power);
    let denominator = DoubleWord { hi: sum.hi, lo: exp.lo.mul_add(power, sum.lo) };
    let negative = x.is_sign_negative();
    let quotient = DoubleWord::select(negative, exp, one).div_rounded(denominator);
    quotient.replace_if(negative, quotient.ldexp(reduced.n))
}

/// As written, and zero below `-EXP_NORMAL_LIMIT`. Budget, in ULP: the denominator 2.35, the division 0.5.
#[inline(always)]
pub fn fast_sigmoid<L: Lanes>(x: L) -> L {
    (x.splat(1.0) / fast_denominator(x)).replace_if(x.lt(-EXP_NORMAL_LIMIT.of::<L>()), 0.0)
}

/// The fast tier's formula in two words, which has the exponential's relative error.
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

/// `1 + e^-x`, for an `x` that is not below `-EXP_NORMAL_LIMIT`. Budget, in ULP: the exponential 1.35, the sum 1.
#[inline(always)]
pub(super) fn fast_denominator<L: Lanes>(x: L) -> L {
    let reduced = Ln2Reduction::new(-x.min(EXP_NORMAL_LIMIT.of::<L>()), 0);
    reduced.exp().mul_add(reduced.power, 1.0)
}

/// The result is above a midpoint if `x` is above the logit of that.
#[inline(always)]
fn slow_sigmoid<W: Lanes<Float = f64>>(x: W) -> W {
    break_f32_tie!(sigmoid(x), |midpoint| {
        let logit = extended_log(DoubleWord::exact(midpoint) / DoubleWord::fast_two_sum(x.splat(1.0), -midpoint));
        (x - logit.hi) - logit.lo
    })
}
