//! `softplus x = max(x, 0) + ln(1 + e^-|x|)`, in which nothing overflows or cancels, and
//! `log_sigmoid x = -softplus(-x)`.
//!
//! The exponential and the logarithm are in two words, for a budget of 0.7 ULP. Far down, a rare path gives `e^x`. The
//! fast tier has one word, for a budget of 3.4 ULP.

use crate::kernels::{EXP_NORMAL_LIMIT, Ln2Reduction, TableExp, exp, fast_log1p_plus, half_log1p};
use crate::lanes::{Lanes, NativeLanes, PerType, patch};
use crate::numeric::DoubleWord;

/// From here on, `e^-x` is under `u / 256`.
const NEGLIGIBLE: PerType<f64> = PerType { f32: 23.0, f64: 43.0 };

/// The exponential by table, and the logarithm in two words.
///
/// Budget, in ULP: the exponential 0.2, the last sum 0.5. The rare path has that of `exp`.
#[inline(always)]
pub fn softplus<L: Lanes>(x: L) -> L {
    let limit = NEGLIGIBLE.of::<L>();
    let decay = TableExp::new(-x.abs().min(limit));
    let sum = add_log1p(x.max(0.0), decay.double_word().mul_pow2(decay.reconstruct(x.splat(1.0))));
    patch!(sum.rounded(), x.abs().gt(limit), L::select(x.lt(0.0), exp(x.min(0.0)), x))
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
    let reduced = Ln2Reduction::new(x.min(-x.min(NEGLIGIBLE.of::<L>())), 0);
    let log = fast_log1p_plus(reduced.reconstruct(reduced.exp()), x.splat(-0.0));
    (x.max(0.0) + log).replace_if(x.lt(-EXP_NORMAL_LIMIT.of::<L>()), 0.0)
}

/// [`fast_softplus`] mirrored, with its budget.
#[inline(always)]
pub fn fast_log_sigmoid<L: NativeLanes>(x: L) -> L {
    -fast_softplus(-x)
}

/// `offset + ln(1 + y)` in two words, for a `y` above -1 that is not tiny.
#[inline(always)]
pub(super) fn add_log1p<L: Lanes>(offset: L, y: DoubleWord<L>) -> DoubleWord<L> {
    let y = y.normalised();
    let half = half_log1p(y.hi);
    let sum = DoubleWord::two_sum(offset, half.hi + half.hi);
    DoubleWord { hi: sum.hi, lo: half.lo.mul_add(2.0, y.lo / (y.hi + 1.0)) + sum.lo }
}
