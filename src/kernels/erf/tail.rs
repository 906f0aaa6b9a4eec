//! The tail of the Gaussian as an exponential times [`erfcx`](mod@super::erfcx), for `erfc`, `normcdf` and `gelu`.

use super::erfcx::{PIECES_END, precise_erfcx};
use super::tables::{ROOT_HALF, TWO_OVER_ROOT_PI};
use crate::kernels::TableExp;
use crate::lanes::Lanes;
use crate::numeric::DoubleWord;

/// `e^-square * erfcx` as two words and a power of two, which is to be applied last.
///
/// Budget, in ULP: `erfcx` 0.22, the exponential 0.2, their sum 0.5. Total 0.92, and 0.5 + 0.92 / 2 if subnormal.
#[inline(always)]
pub(super) fn gaussian_tail<L: Lanes>(square: DoubleWord<L>, erfcx: DoubleWord<L>) -> (DoubleWord<L>, L) {
    let exp = TableExp::of_double_word(-square);
    (exp.double_word().mul_unnormalised(erfcx), exp.n.floor())
}

/// The tail beyond `|x|`, as two words and a power of two. The exponent `x^2 / 2` is exact, and the rounding of
/// `x / sqrt 2` is corrected with the slope of `erfcx`, which is `2a erfcx a - 2 / sqrt(pi)`. So the budget is that of
/// [`gaussian_tail`].
#[inline(always)]
pub fn normal_tail<L: Lanes>(x: L) -> (DoubleWord<L>, L) {
    // 1.4 is just under `sqrt 2`, so `a` stays within the pieces.
    let size = x.abs().min(1.4 * PIECES_END.of::<L>());
    let a = DoubleWord::exact(size).mul_unnormalised(DoubleWord::constant(x, ROOT_HALF.of::<L>()));
    let erfcx = precise_erfcx(a.hi);
    let slope = (a.hi + a.hi).mul_add(erfcx.hi, -TWO_OVER_ROOT_PI.of::<L>()[0]);
    let half_erfcx = DoubleWord { hi: erfcx.hi, lo: a.lo.mul_add(slope, erfcx.lo) }.mul_pow2(x.splat(0.5));
    gaussian_tail(DoubleWord::two_product(size * 0.5, size), half_erfcx)
}

/// 1 less that tail, in two words. Below `2^-80` the tail is negligible.
#[inline(always)]
pub fn complement_of_tail<L: Lanes>((tail, n): (DoubleWord<L>, L)) -> DoubleWord<L> {
    let scaled = tail.mul_pow2(n.max(-80.0).exp2_of_integer());
    let rest = DoubleWord::fast_two_sum(n.splat(1.0), -scaled.hi);
    DoubleWord { hi: rest.hi, lo: rest.lo - scaled.lo }
}
