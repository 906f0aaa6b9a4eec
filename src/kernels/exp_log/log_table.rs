//! The reduction `x = 2^k c (1 + r)` for a table point `c`, which the [logarithms](mod@super::log) and the kernels that
//! build on them share.

use super::tables::{LN_HI, LN_LO, LN_TAIL, RECIPROCALS};
use crate::lanes::{Float, Lanes, Table};
use crate::numeric::{DoubleWord, polynomial};

/// `r`, and `k log 2 + log c` from the tables of one base, for `x = 2^k m`.
#[inline(always)]
pub(super) fn reduce<L: Lanes>(m: L, k: L, logs: [Table; 2]) -> (L, DoubleWord<L>) {
    let index = table_index(m);
    (m.mul_add(L::lookup(RECIPROCALS, index), -1.0), log_of_point(k, index, logs))
}

/// The first bits of the fraction of `x`, which choose `c`.
#[inline(always)]
pub(super) fn table_index<L: Lanes>(x: L) -> L::Bits {
    x.to_bits() >> (L::Float::FRACTION_BITS - RECIPROCALS.index_bits::<L>())
}

/// `k log 2 + log c`, from the tables of one base. `hi` is exact, and an infinite `k` makes `hi` infinite.
#[inline(always)]
pub(super) fn log_of_point<L: Lanes>(k: L, index: L::Bits, [hi, lo]: [Table; 2]) -> DoubleWord<L> {
    DoubleWord {
        hi: k.mul_add(hi.last::<L>(), L::lookup(hi, index)),
        lo: k.mul_add(lo.last::<L>(), L::lookup(lo, index)),
    }
}

/// `point + ln(1 + r)`. Unless `point` is zero, the result is in a higher binade than the second term.
#[inline(always)]
pub(super) fn log_of_reduced<L: Lanes>(r: L, point: DoubleWord<L>) -> L {
    point.hi + (r + (r * r).mul_add(polynomial(r, LN_TAIL.of::<L>()), point.lo))
}

/// `ln(2^k m)`.
#[inline(always)]
pub fn log_of_frexp<L: Lanes>(m: L, k: L) -> L {
    let (r, point) = reduce(m, k, [LN_HI, LN_LO]);
    log_of_reduced(r, point)
}

/// `ln x + small` as an exact `hi` on a coarse grid, and a `lo` under 1/8 that is off by `0.2 u`.
#[inline(always)]
pub fn log_in_two_parts<L: Lanes>(x: L, small: L) -> DoubleWord<L> {
    let (m, k) = x.frexp_any();
    let (r, point) = reduce(m, k, [LN_HI, LN_LO]);
    DoubleWord { hi: point.hi, lo: r + (r * r).mul_add(polynomial(r, LN_TAIL.of::<L>()), point.lo + small) }
}
