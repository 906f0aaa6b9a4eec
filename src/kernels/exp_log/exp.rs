//! `exp`, by a polynomial and no table. With `x = n ln 2 + r` and `|r| <= ln(2) / 2`, `e^x = 2^n e^r`.
//!
//! `exp.proof.toml` has the bound. The fast tier's polynomial is one degree lower, for a budget of 3.1 ULP. A rare path
//! takes the results that overflow or are subnormal. Other families build on the reduction, and on its two-word forms.
//!
//! The `nearest` tier rounds the [exponential in two words](super::exp_precise).

use super::tables::{EXP, EXPM1, FAST_EXP, LN_2, LOG2_E};
use super::{Base, nearest_exp_in_base};
use crate::lanes::{Float, Lanes, PerType, patch};
use crate::numeric::{DoubleWord, nearest_integer, polynomial};

/// Up to this `|x|`, both `e^x` and `2^n` are normal numbers.
pub const EXP_NORMAL_LIMIT: PerType<f64> = PerType { f32: 87.0, f64: 708.0 };
/// Past this `|x|`, `e^x` times any finite float overflows or vanishes.
pub const EXP_SATURATION_LIMIT: PerType<f64> = PerType { f32: 200.0, f64: 1500.0 };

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

    /// `e^(r + r_lo)` as `1 + r (1 + r P(r))`, with the error of [`exp`].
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

/// `(e^r - 1 - r) / r^2`, accurate relative to `e^r - 1`.
#[inline(always)]
pub fn expm1_tail<L: Lanes>(r: L) -> L {
    polynomial(r, EXPM1.of::<L>())
}

/// `e^r` for a reduced `r`, with a polynomial one degree short.
#[inline(always)]
fn fast_exp_of_reduced<L: Lanes>(r: L) -> L {
    r.mul_add(polynomial(r, FAST_EXP.of::<L>()), 1.0)
}

/// `value * 2^n`, for a positive `value` under 4. Where that must underflow to zero, `value` is zeroed first, since
/// Intel's CPUs take 100 ns to underflow.
#[inline(always)]
pub fn ldexp_or_zero<L: Lanes>(value: L, n: L) -> L {
    value.replace_if(n.lt(-f64::from(L::Float::BIAS + L::Float::FRACTION_BITS as i32 + 2)), 0.0).ldexp(n)
}

/// The longer polynomial costs less than a look-up would on AVX2 and NEON.
///
/// A subnormal result is rounded twice, but the first rounding has half the weight or less.
#[inline(always)]
pub fn exp<L: Lanes>(x: L) -> L {
    let reduced = Ln2Reduction::new(x, 0);
    patch!(reduced.reconstruct(reduced.exp()), |x| > EXP_NORMAL_LIMIT.of::<L>(), {
        let reduced = Ln2Reduction::new(x.clamp_magnitude(EXP_SATURATION_LIMIT.of::<L>()), 0);
        ldexp_or_zero(reduced.exp(), reduced.n)
    })
}

/// Budget: the polynomial 2.2 ULP, rounding 0.9.
#[inline(always)]
pub fn fast_exp<L: Lanes>(x: L) -> L {
    const RANGE: PerType<[f64; 2]> = PerType { f32: [-87.0, 88.0], f64: [-708.0, 709.0] };
    let reduced = Ln2Reduction::new(x, 0);
    with_limits(reduced.reconstruct(fast_exp_of_reduced(reduced.rounded_r())), x, RANGE)
}

/// For a fast exponential: `value` while `x` is within the range, zero below it and infinity above.
#[inline(always)]
pub(super) fn with_limits<L: Lanes>(value: L, x: L, range: PerType<[f64; 2]>) -> L {
    let [lowest, highest] = range.of::<L>();
    patch!(value, |x| > highest.min(-lowest), {
        value.replace_if(x.lt(lowest), 0.0).replace_if(x.gt(highest), f64::INFINITY)
    })
}

#[inline(always)]
pub fn nearest_exp<L: Lanes>(x: L) -> L {
    nearest_exp_in_base(x, Base::E)
}
