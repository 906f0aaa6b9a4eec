//! The reduction `x = n ln 2 + r`, with `|r| <= ln(2) / 2`, and the polynomials for `e^r`. `exp` and most kernels with
//! an exponential in them build on it.

use super::tables::{EXP, EXPM1, FAST_EXP, LN_2, LOG2_E};
use crate::lanes::{Float, Lanes};
use crate::numeric::{DoubleWord, nearest_integer, polynomial, polynomial_in_pairs};

/// `x = n ln 2 + r + r_lo`.
#[derive(Clone, Copy)]
pub struct Ln2Reduction<L: Lanes> {
    pub n: L,
    /// Exact, since `x` and `n` times the leading part of `ln 2` are both multiples of `r`'s ULP.
    pub r: L,
    /// `2^(n + shift)`, if that is a normal number.
    pub power: L,
}

impl<L: Lanes> Ln2Reduction<L> {
    #[inline(always)]
    pub fn new(x: L, shift: i32) -> Self {
        let (n, biased) = nearest_integer(x, LOG2_E.of::<L>()[0], L::Float::BIAS + shift);
        Self { n, r: n.mul_add(-LN_2.of::<L>()[0], x), power: L::from_bits(biased << L::Float::FRACTION_BITS) }
    }

    /// The same, for a shift that is known only at run time. It is an integer.
    #[inline(always)]
    pub fn shifted_by(x: L, shift: L) -> Self {
        let shifter = shift + (L::Float::SHIFTER + f64::from(L::Float::BIAS));
        let shifted = x.mul_add(LOG2_E.of::<L>()[0], shifter);
        let n = shifted - shifter;
        Self {
            n,
            r: n.mul_add(-LN_2.of::<L>()[0], x),
            power: L::from_bits(shifted.to_bits() << L::Float::FRACTION_BITS),
        }
    }

    #[inline(always)]
    pub fn r_lo(self) -> L {
        self.n * -LN_2.of::<L>()[1]
    }

    /// `r_lo + term`.
    #[inline(always)]
    pub fn r_lo_plus(self, term: L) -> L {
        self.n.mul_add(-LN_2.of::<L>()[1], term)
    }

    /// `value * 2^n`, for a reduction with no shift and a normal `2^n`.
    #[inline(always)]
    pub fn reconstruct(self, value: L) -> L {
        value.ldexp_normal(self.n, self.power)
    }

    /// `r + r_lo`, rounded.
    #[inline(always)]
    pub fn rounded_r(self) -> L {
        self.r_lo_plus(self.r)
    }

    /// `e^(r + r_lo)` as `1 + r (1 + r P(r))`, with the error of [`exp`](super::exp()).
    #[inline(always)]
    pub fn exp(self) -> L {
        let r = self.rounded_r();
        r.mul_add(r.mul_add(polynomial(r, EXP.of::<L>()), 1.0), 1.0)
    }

    /// `e^(r + small)` to a relative `0.2 u`. `1 + r` is kept exactly, and `small` enters as the factor `1 + small`.
    #[inline(always)]
    pub fn precise_exp(self, small: L) -> DoubleWord<L> {
        let r = self.r;
        let linear = DoubleWord::fast_two_sum(r.splat(1.0), r);
        let exp = DoubleWord::fast_two_sum(linear.hi, (r * r).mul_add(polynomial(r, EXP.of::<L>()), linear.lo));
        DoubleWord { hi: exp.hi, lo: exp.hi.mul_add(small, exp.lo) }
    }
}

/// `e^x / 2^n` to a relative `0.2 u`, and the reduction that holds `n`. `x.lo` is a few ULP of `x.hi` at most.
#[inline(always)]
pub fn exp_of_double_word<L: Lanes>(x: DoubleWord<L>) -> (DoubleWord<L>, Ln2Reduction<L>) {
    let reduced = Ln2Reduction::new(x.hi, 0);
    (reduced.precise_exp(reduced.r_lo_plus(x.lo)), reduced)
}

/// `e^x` with the fast polynomial, for a normal result. Budget: 3.1 ULP.
#[inline(always)]
pub fn fast_exp_of_double_word<L: Lanes>(x: DoubleWord<L>) -> L {
    let reduced = Ln2Reduction::new(x.hi, 0);
    reduced.reconstruct(fast_exp_of_reduced(reduced.r + reduced.r_lo_plus(x.lo)))
}

/// `e^r` for a reduced `r`, with a polynomial one degree short.
#[inline(always)]
pub(super) fn fast_exp_of_reduced<L: Lanes>(r: L) -> L {
    r.mul_add(polynomial(r, FAST_EXP.of::<L>()), 1.0)
}

/// `(e^r - 1 - r) / r^2`, accurate relative to `e^r`, for a kernel that goes on to divide and so has little time to wait.
#[inline(always)]
pub fn exp_tail<L: Lanes>(r: L) -> L {
    polynomial_in_pairs(r, EXP.of::<L>())
}

/// The same, accurate relative to `e^r - 1`.
#[inline(always)]
pub fn expm1_tail<L: Lanes>(r: L) -> L {
    polynomial(r, EXPM1.of::<L>())
}
