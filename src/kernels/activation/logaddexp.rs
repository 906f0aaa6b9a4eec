//! `logaddexp(x, y) = max + ln(1 + e^(min - max))`, with the second term to a relative `2^-9 u`.
//!
//! The terms cancel where `e^x + e^y` is near 1, as it is for two probabilities that sum to 1. Where more than six bits
//! are lost, or the result is tiny, a slow path takes `ln(1 + d)` of `d = (e^max - 1) + e^min`, in two words of `f64`
//! for `f32` and in four for `f64`.
//!
//! The budget is 0.7 ULP, unless `d` is below `2^-70 |max|` in `f32` or `2^-135 |max|` in `f64`. That is not proved
//! impossible. If the last bits of `d` are taken as random, the chance that any pair of arguments comes so close is
//! about `2^-17` in `f32` and `2^-20` in `f64`.

use crate::kernels::{EXP_SATURATION_LIMIT, PreciseExp, half_log1p, multi_word_exp};
use crate::lanes::{Float, Lanes, PerType, in_f64, patch, power_of_two};
use crate::numeric::{DoubleWord, MultiWord, TINY};

/// The difference is clamped here, where its exponential is under `2^-10 u` times [`TINY`].
const WIDEST_GAP: PerType<f64> = PerType { f32: 66.0, f64: 86.0 };

/// The sum in two words, or [`near_zero`] where it cancels. Budget: 0.7 ULP.
#[inline(always)]
pub fn logaddexp<L: Lanes>(x: L, y: L) -> L {
    let (max, min) = (x.max(y), y.min(x));
    let gap = DoubleWord::two_sum(min, -max);
    let widest = DoubleWord::exact(x.splat(-WIDEST_GAP.of::<L>()));
    let decay = PreciseExp::of_double_word(DoubleWord::select(gap.hi.gt(widest.hi), gap, widest)).value();
    let result = add_log1p(max, decay).rounded();
    // A result above `-max / 64` has lost at most six bits.
    let is_accurate = result.abs().gt((-max).mul_add(1.0 / 64.0, 0.0).max(TINY));
    patch!(result, !(is_accurate & min.eq(min)), {
        // An infinite `max`, or a `min` that is far enough below it, decides the result alone.
        let is_decided = !max.abs().lt(1.0) | min.lt(-EXP_SATURATION_LIMIT.of::<L>());
        let plain = (max + 0.0).replace_if(min.is_nan(), min);
        patch!(
            plain,
            !(is_decided | min.is_nan()),
            in_f64!(|max, min| if const { L::Float::WIDTH == 32 } {
                near_zero::<_, 2>(max, min)
            } else {
                near_zero::<_, 4>(max, min)
            })
        )
    })
}

/// For a result under 1/64 in magnitude. A tiny `max` is its own `e^max - 1`, and then the sum is scaled up so that its
/// last words do not underflow.
#[inline(always)]
fn near_zero<W: Lanes<Float = f64>, const N: usize>(max: W, min: W) -> W {
    const SCALE: i32 = 600;
    // `e^-200` is about `2^-289`, so the two terms are alike in being tiny.
    let is_tiny = max.abs().lt(power_of_two(-300)) & min.lt(-200.0);
    let shift = max.splat(0.0).replace_if(is_tiny, f64::from(SCALE));
    let mut sum = MultiWord::<W, N>::exact((max * power_of_two(SCALE)).replace_if(!is_tiny, 0.0));
    for (x, less) in [(max.replace_if(is_tiny, 0.0), 1.0), (min, 0.0)] {
        let (p, n) = multi_word_exp(MultiWord::<W, N>::exact(x));
        // The clamp keeps the power a normal number.
        let power = (n + shift).max(-900.0).exp2_of_integer();
        sum = sum + (p.mul_pow2(power) + (power - shift.exp2_of_integer() * less));
    }
    let d = sum.to_double_word();
    let log = add_log1p(max.splat(0.0), d).rounded();
    log.replace_if(is_tiny | d.hi.abs().lt(TINY), d.hi * (-shift).exp2_of_integer())
}

/// `offset + ln(1 + y)` in two words, for a `y` above -1 that is not tiny.
#[inline(always)]
fn add_log1p<L: Lanes>(offset: L, y: DoubleWord<L>) -> DoubleWord<L> {
    let y = y.normalised();
    let half = half_log1p(y.hi);
    let sum = DoubleWord::two_sum(offset, half.hi + half.hi);
    DoubleWord { hi: sum.hi, lo: half.lo.mul_add(2.0, y.lo / (y.hi + 1.0)) + sum.lo }
}
