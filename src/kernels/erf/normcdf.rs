//! `normcdf`. The tail beyond `|x|` is `e^(-x^2 / 2) erfcx(|x| / sqrt 2) / 2`, and for a positive `x` the result is 1
//! minus that. The budget is 0.92 ULP.

use super::erfc::gaussian_tail;
use super::erfcx::{PIECES_END, precise_erfcx};
use super::tables::{ROOT_HALF, TWO_OVER_ROOT_PI};
use crate::lanes::Lanes;
use crate::numeric::DoubleWord;

/// The tail beyond `|x|`, as two words and a power of two. The exponent `x^2 / 2` is exact, and the rounding of
/// `x / sqrt 2` is corrected with the slope of `erfcx`, which is `2a erfcx a - 2 / sqrt(pi)`. So the budget is that of
/// [`gaussian_tail`].
#[inline(always)]
pub fn normal_tail<L: Lanes>(x: L) -> (DoubleWord<L>, L) {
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

#[inline(always)]
pub fn normcdf<L: Lanes>(x: L) -> L {
    let (tail, n) = normal_tail(x);
    L::select(x.lt(0.0), tail.rounded().ldexp(n), complement_of_tail((tail, n)).rounded())
}
