//! Where an exponential leaves the normal numbers, and what it gives there.

use crate::lanes::{Float, Lanes, PerType, patch};

/// Up to this `|x|`, both `e^x` and `2^n` are normal numbers. The least normal is `e^-87.3` or `e^-708.4`.
pub const EXP_NORMAL_LIMIT: PerType<f64> = PerType { f32: 87.0, f64: 708.0 };
/// Past this `|x|`, `e^x` times any finite float overflows or vanishes. All floats span `e^192` or `e^1454`.
pub const EXP_SATURATION_LIMIT: PerType<f64> = PerType { f32: 200.0, f64: 1500.0 };

/// `value * 2^n`, for a positive `value` under 4. Where that must underflow to zero, `value` is zeroed first, since
/// Intel's CPUs take 100 ns to underflow.
#[inline(always)]
pub fn ldexp_or_zero<L: Lanes>(value: L, n: L) -> L {
    value.replace_if(n.lt(-f64::from(L::Float::BIAS + L::Float::FRACTION_BITS as i32 + 2)), 0.0).ldexp(n)
}

/// For a fast exponential: `value` while `x` is within the range, zero below it and infinity above.
#[inline(always)]
pub(super) fn with_limits<L: Lanes>(value: L, x: L, range: PerType<[f64; 2]>) -> L {
    let [lowest, highest] = range.of::<L>();
    patch!(value, |x| > highest.min(-lowest), {
        value.replace_if(x.lt(lowest), 0.0).replace_if(x.gt(highest), f64::INFINITY)
    })
}
