//! An exponential in two words, with a dozen bits or more beyond the type's precision.
//!
//! It has the table of [`TableExp`]. The reduced argument `r` and `r + r^2 / 2` are kept in two words, so the first
//! term to be rounded is the cubic one, which is under `2^-16` in f32 and `2^-19` in f64.

use super::tables::{LN_2, LOG2_E, LOG10_2, PRECISE_EXPM1};
use super::{Base, TableExp};
use crate::lanes::{Lanes, PerType, power_of_two};
use crate::numeric::{DoubleWord, polynomial};

/// Of [`PreciseExp::significand`]. In units of `2^-40` in f32 and `2^-72` in f64: the cubic term's roundings 3, the fit
/// 2, three sums and the rounding test 3. In f32, the square of `r_lo` adds 10 in base ten.
pub(super) const ERROR: PerType<f64> = PerType { f32: power_of_two(-35), f64: power_of_two(-68) };

/// `2^floor(n) * entry * (1 + expm1)`, with `n` and `entry` from the table.
#[derive(Clone, Copy)]
pub struct PreciseExp<L> {
    pub(super) table: TableExp<L>,
    expm1: DoubleWord<L>,
}

impl<L: Lanes> PreciseExp<L> {
    /// `base^x`. Taking away the leading word of a multiple of `log 2` is exact.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new(x: L, base: Base) -> Self {
        let [hi, lo] = match base {
            Base::E => return Self::of_double_word(DoubleWord { hi: x, lo: x.splat(-0.0) }),
            Base::Two => [1.0, 0.0],
            Base::Ten => LOG10_2.of::<L>(),
        };
        let (table, [ln_hi, ln_lo]) = (TableExp::nearest(x, 1.0 / hi), base.ln::<L>());
        let d = table.n.mul_add(-hi, x);
        let (r, small) = (DoubleWord::two_product(d, x.splat(ln_hi)), d.mul_add(ln_lo, table.r));
        Self::of_reduced(table, r.hi, r.lo + if lo == 0.0 { small } else { table.n.mul_add(-lo * ln_hi, small) })
    }

    /// `e^(x.hi + x.lo)`, where `x.lo` is an ULP of `x.hi` at most. Adding a constant -0 costs nothing.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn of_double_word(x: DoubleWord<L>) -> Self {
        let (table, [hi, lo]) = (TableExp::nearest(x.hi, LOG2_E.of::<L>()[0]), LN_2.of::<L>());
        Self::of_reduced(table, table.n.mul_add(-hi, x.hi), table.n.mul_add(-lo, table.r + x.lo))
    }

    /// `r_lo` enters as the factor `1 + r_lo`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn of_reduced(table: TableExp<L>, r: L, r_lo: L) -> Self {
        let half = r * 0.5;
        let quadratic = DoubleWord::fast_two_fma(half, r, r);
        let cubic = (r * r * r).mul_add(polynomial(r, PRECISE_EXPM1.of::<L>()), quadratic.lo);
        Self { table, expm1: DoubleWord { hi: quadratic.hi, lo: r_lo.mul_add(quadratic.hi + cubic, r_lo + cubic) } }
    }

    /// `offset + scale * expm1`, where `offset.hi` is zero or well above the product.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn scaled(self, scale: L, offset: DoubleWord<L>) -> DoubleWord<L> {
        let leading = DoubleWord::fast_two_fma(scale, self.expm1.hi, offset.hi);
        DoubleWord { hi: leading.hi, lo: scale.mul_add(self.expm1.lo, leading.lo + offset.lo) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn times(self, scale: L) -> DoubleWord<L> {
        self.scaled(scale, DoubleWord { hi: scale, lo: scale.splat(-0.0) })
    }

    /// The exponential over `2^floor(n)`. Here and below, `lo` is as large as the cubic term.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn significand(self) -> DoubleWord<L> {
        self.times(self.table.entry)
    }

    /// `value * 2^floor(n)`, where that power is a normal number.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn reconstruct(self, value: L) -> L {
        self.table.reconstruct(value)
    }

    /// The exponential, if it is well within the normal numbers.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn value(self) -> DoubleWord<L> {
        self.times(self.table.reconstruct(self.table.entry))
    }

    /// The same less 1, to a relative `2^-33` in f32 and `2^-63` in f64. At `n = 0` it is `expm1` itself.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn minus_one(self) -> DoubleWord<L> {
        let scale = self.table.reconstruct(self.table.entry);
        self.scaled(scale, DoubleWord::two_sum(scale, scale.splat(-1.0)))
    }
}
