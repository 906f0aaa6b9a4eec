//! `tanh a = (e^2a - 1) / (e^2a + 1)`, for `a >= 0`. With `2a = n ln 2 + r` and `t = 2^-n`, that is
//!
//! ```text
//! tanh a = N / (N + 2t),  where N = (1 - t) + (e^r - 1)
//! ```
//!
//! At `n = 0`, `N` is `e^r - 1` itself, so nothing cancels near zero. The quotient is below 1, so it never rounds
//! above.

use crate::kernels::{Base, Ln2Reduction, PreciseExp, expm1_tail};
use crate::lanes::Lanes;
use crate::numeric::DoubleWord;

/// Numerator and denominator in two words, and a corrected division. Where `1 - t` is inexact, both share the error.
#[inline(always)]
pub fn tanh_by_quotient<L: Lanes>(a: L) -> L {
    let (reduced, t) = reduce(a);
    let (r, r_lo) = (reduced.r, reduced.r_lo());
    let linear = DoubleWord::fast_two_sum(-t + 1.0, r);
    let tail = (r * r).mul_add(expm1_tail(r), linear.lo + r.mul_add(r_lo, r_lo));
    let numerator = DoubleWord::fast_two_sum(linear.hi, tail);
    let sum = DoubleWord::sum_of_positives(numerator.hi, t + t);
    numerator.div_rounded(DoubleWord { hi: sum.hi, lo: sum.lo + numerator.lo })
}

/// In two words, with the relative error of the numerator `e^2a - 1`.
#[inline(always)]
pub fn precise_tanh_by_quotient<L: Lanes>(a: L) -> DoubleWord<L> {
    let numerator = PreciseExp::new(a + a, Base::E).minus_one().normalised();
    let sum = DoubleWord::sum_of_positives(numerator.hi, a.splat(2.0));
    numerator.div_unnormalised(DoubleWord { hi: sum.hi, lo: sum.lo + numerator.lo })
}

/// The reduction of `2a`, and `t`.
#[inline(always)]
fn reduce<L: Lanes>(a: L) -> (Ln2Reduction<L>, L) {
    let reduced = Ln2Reduction::new(a + a, 0);
    let one = a.splat(1.0).to_bits();
    (reduced, L::from_bits(one + one - reduced.power.to_bits()))
}
