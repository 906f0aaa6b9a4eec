//! An exponential by table, for the kernels that need it well under 1 ULP: `e^x = 2^n e^r`, where `n` is a multiple of
//! 1/8 in f32 and of 1/16 in f64. The table gives `2^(n - floor(n))`, and a short polynomial `e^r - 1`.
//!
//! The error is `0.15 u` in two words. Once rounded, it is that of `exp10`.

use super::tables::{EXP2_TABLE, EXP2_TABLE_ERRORS, LN_2, LN_10, LOG2_E, LOG10_2, SMALL_EXPM1};
use crate::lanes::{Float, Lanes};
use crate::numeric::{DoubleWord, polynomial};

/// `e^x = 2^floor(n) * entry * e^r`. `r` takes up the rounding error of `entry`.
#[derive(Clone, Copy)]
pub struct TableExp<L> {
    pub n: L,
    /// The table's value of `2^(n - floor(n))`, in `[1, 2)`.
    pub entry: L,
    pub r: L,
    /// `2^floor(n)`, if that is a normal number.
    power: L,
}

impl<L: Lanes> TableExp<L> {
    /// `e^x`. `r` is off by `0.03 u`.
    #[inline(always)]
    pub fn new(x: L) -> Self {
        let ([hi, lo], nearest) = (LN_2.of::<L>(), Self::nearest(x, LOG2_E.of::<L>()[0]));
        Self { r: nearest.n.mul_add(-hi, x) + nearest.n.mul_add(-lo, nearest.r), ..nearest }
    }

    /// `e^(x.hi + x.lo)`, where `x.lo` is a few ULP of `x.hi` at most.
    #[inline(always)]
    pub fn of_double_word(x: DoubleWord<L>) -> Self {
        let nearest = Self::new(x.hi);
        Self { r: nearest.r + x.lo, ..nearest }
    }

    /// `10^x`.
    #[inline(always)]
    pub fn base_10(x: L) -> Self {
        let ([hi, lo], [ln_10, _]) = (LOG10_2.of::<L>(), LN_10.of::<L>());
        let nearest = Self::nearest(x, 1.0 / hi);
        Self { r: nearest.n.mul_add(-hi, x).mul_add(ln_10, nearest.n.mul_add(-lo * ln_10, nearest.r)), ..nearest }
    }

    /// `2^n`, for the `n` nearest to `x * factor`. `r` is then only the rounding error of `entry`.
    #[inline(always)]
    pub fn nearest(x: L, factor: f64) -> Self {
        let bits = EXP2_TABLE.index_bits::<L>();
        let shifter = L::Float::SHIFTER / f64::from(1 << bits) + f64::from(L::Float::BIAS);
        let shifted = x.mul_add(factor, shifter);
        let index = shifted.to_bits();
        Self {
            n: shifted - shifter,
            entry: L::lookup(EXP2_TABLE, index),
            r: L::lookup(EXP2_TABLE_ERRORS, index),
            power: L::from_bits(index >> bits << L::Float::FRACTION_BITS),
        }
    }

    /// `e^x / 2^floor(n)` to a relative `0.15 u`. `lo` is up to 5% of `hi`.
    #[inline(always)]
    pub fn double_word(self) -> DoubleWord<L> {
        DoubleWord { hi: self.entry, lo: self.entry * small_expm1(self.r) }
    }

    /// `e^x / 2^floor(n)`.
    #[inline(always)]
    pub fn significand(self) -> L {
        self.entry.mul_add(small_expm1(self.r), self.entry)
    }

    /// `value * 2^floor(n)`, where that power is a normal number.
    #[inline(always)]
    pub fn reconstruct(self, value: L) -> L {
        value.ldexp_normal(self.n, self.power)
    }
}

/// `e^r - 1`, for an `r` within half of the table's spacing.
#[inline(always)]
pub fn small_expm1<L: Lanes>(r: L) -> L {
    (r * r).mul_add(polynomial(r, SMALL_EXPM1.of::<L>()), r)
}
