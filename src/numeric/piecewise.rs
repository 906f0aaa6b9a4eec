//! A polynomial for each of a few intervals, with each lane looking up its own coefficients.

use super::DoubleWord;
use crate::lanes::{Float, Lanes, PairTable, Table};

/// One table per coefficient: `c0` and `c1`, then the whole polynomial less `c0 + c1 d`, from its constant term up.
#[derive(Clone, Copy)]
pub struct PiecewisePolynomial {
    pub f32: &'static [[f32; 8]],
    pub f64: &'static [[f64; 16]],
    /// `f64` again, as [`paired`] lays it out.
    pub paired: &'static [[[f64; 2]; 16]],
}

/// Each two columns as one of pairs. A last column on its own is paired with zeros.
pub const fn paired<const PAIRS: usize>(columns: &[[f64; 16]]) -> [[[f64; 2]; 16]; PAIRS] {
    let (mut pairs, mut entry) = ([[[0.0; 2]; 16]; PAIRS], 0);
    while entry < 16 * columns.len() {
        let (column, piece) = (entry / 16, entry % 16);
        pairs[column / 2][piece][column % 2] = columns[column][piece];
        entry += 1;
    }
    pairs
}

impl PiecewisePolynomial {
    /// The value at `d` from the centre, with the linear part kept to twice the precision. It is not normalised.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn eval_double_word<L: Lanes>(self, index: L::Bits, d: L) -> DoubleWord<L> {
        let ([value, slope], [value_lo, slope_lo]) = (self.pair::<L>(0, index), self.pair::<L>(1, index));
        let linear = DoubleWord::fast_two_fma(slope, d, value);
        DoubleWord { hi: linear.hi, lo: self.tail(index, d).mul_add(d, slope_lo).mul_add(d, value_lo + linear.lo) }
    }

    /// The same in one word, without the second words of `c0` and `c1`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn eval<L: Lanes>(self, index: L::Bits, d: L) -> L {
        let [value, slope] = self.pair::<L>(0, index);
        self.tail(index, d).mul_add(d, slope).mul_add(d, value)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn slope<L: Lanes>(self, index: L::Bits) -> L {
        self.pair(0, index)[1]
    }

    /// `c2 + c3 d + ...`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn tail<L: Lanes>(self, index: L::Bits, d: L) -> L {
        let last = self.last_column::<L>();
        let [lower, upper] = self.pair::<L>(last / 2, index);
        let mut sum = if last % 2 == 1 { upper.mul_add(d, lower) } else { lower };
        for pair in (2..last / 2).rev() {
            let [lower, upper] = self.pair::<L>(pair, index);
            sum = sum.mul_add(d, upper).mul_add(d, lower);
        }
        sum
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn last_column<L: Lanes>(self) -> usize {
        if L::Float::WIDTH == 32 { self.f32.len() - 1 } else { self.f64.len() - 1 }
    }

    /// Columns `2 pair` and `2 pair + 1`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn pair<L: Lanes>(self, pair: usize, index: L::Bits) -> [L; 2] {
        let (first, second) = (2 * pair, self.last_column::<L>().min(2 * pair + 1));
        if L::Float::WIDTH == 32 {
            let table = |column: usize| Table { f32: &self.f32[column], f64: &[] };
            return [L::lookup(table(first), index), L::lookup(table(second), index)];
        }
        let table = |column: usize| Table { f32: &[], f64: &self.f64[column] };
        L::lookup_two_tables([table(first), table(second)], PairTable { f32: &[], f64: &self.paired[pair] }, index)
    }
}
