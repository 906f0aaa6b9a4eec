//! `i0` and `i1`, in `f64` for every type: `e^|x|` times a piecewise polynomial. The power of two is applied last, so
//! nothing overflows early.
//!
//! Budget, in ULP: the polynomial 0.15, the exponential 0.2, the last rounding 0.5. Total 0.85.

use core::cmp::Ordering;

use super::pieces::Pieces;
use super::tables::{I0, I1};
use crate::kernels::Ln2Reduction;
use crate::lanes::{Float, Lanes, in_f64, patch, power_of_two};
use crate::numeric::DoubleWord;

/// Past where both overflow.
const OVERFLOW_LIMIT: f64 = 715.0;
/// Below this, `i1` rounds to `x / 2`.
const TINY: f64 = power_of_two(-40);

/// `e^|x|` times the pieces of `I0(x) e^-x`. Budget: 0.85 ULP.
#[inline(always)]
pub fn i0<L: Lanes>(x: L) -> L {
    let a = x.abs().min(OVERFLOW_LIMIT);
    in_f64!(|a| times_exp(by_pieces(&I0, a, L::Float::WIDTH), a))
}

/// `x e^|x|` times the pieces of `I1(x) e^-x / x`, with the same budget. A rare path halves a tiny `x`.
#[inline(always)]
pub fn i1<L: Lanes>(x: L) -> L {
    let a = x.abs().min(OVERFLOW_LIMIT);
    let usual = in_f64!(|a| times_exp(by_pieces(&I1, a, L::Float::WIDTH) * a, a));
    patch!(usual, a.lt(TINY), a * 0.5).mulsign(x)
}

/// `i1` meets a midpoint only as half of a tiny `x`, and is a little more than that.
pub fn i1_tiebreak(_: &[f64], _: f64) -> Ordering {
    Ordering::Greater
}

/// The pieces are the quarter binades of `a + 1`.
#[inline(always)]
fn by_pieces<W: Lanes<Float = f64>>(pieces: &'static Pieces, a: W, bits: u32) -> DoubleWord<W> {
    let index = ((a + 1.0).to_bits() - a.splat(1.0).to_bits()) >> (f64::FRACTION_BITS - 2);
    pieces.eval(index, a, bits).normalised()
}

#[inline(always)]
fn times_exp<W: Lanes<Float = f64>>(factor: DoubleWord<W>, a: W) -> W {
    let reduced = Ln2Reduction::new(a, 0);
    reduced.precise_exp(reduced.r_lo()).mul_rounded(factor).ldexp(reduced.n)
}
