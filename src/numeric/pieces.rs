//! A polynomial for each of a few intervals, with each lane looking up its own coefficients.

use super::DoubleWord;
use crate::lanes::{Float, Lanes, Table};

/// One table per coefficient: `c0` and `c1`, then the whole polynomial less `c0 + c1 d`, from its constant term up.
#[derive(Clone, Copy)]
pub struct Pieces {
    pub f32: &'static [[f32; 8]],
    pub f64: &'static [[f64; 16]],
}

impl Pieces {
    /// The value at `d` from the centre, with the linear part kept to twice the precision. It is not normalised.
    #[inline(always)]
    pub fn precise<L: Lanes>(self, index: L::Bits, d: L) -> DoubleWord<L> {
        let linear = DoubleWord::product_plus(self.slope(index), d, self.coefficient(0, index));
        let rest = self.curve(index, d).mul_add(d, self.coefficient::<L>(3, index));
        DoubleWord { hi: linear.hi, lo: rest.mul_add(d, self.coefficient::<L>(2, index) + linear.lo) }
    }

    /// The same in one word, without the second words of `c0` and `c1`.
    #[inline(always)]
    pub fn rough<L: Lanes>(self, index: L::Bits, d: L) -> L {
        self.curve(index, d).mul_add(d, self.slope::<L>(index)).mul_add(d, self.coefficient::<L>(0, index))
    }

    #[inline(always)]
    pub fn slope<L: Lanes>(self, index: L::Bits) -> L {
        self.coefficient(1, index)
    }

    /// `c2 + c3 d + ...`.
    #[inline(always)]
    fn curve<L: Lanes>(self, index: L::Bits, d: L) -> L {
        let last = if L::Float::WIDTH == 32 { self.f32.len() } else { self.f64.len() } - 1;
        let mut sum: L = self.coefficient(last, index);
        for column in (4..last).rev() {
            sum = sum.mul_add(d, self.coefficient::<L>(column, index));
        }
        sum
    }

    #[inline(always)]
    fn coefficient<L: Lanes>(self, column: usize, index: L::Bits) -> L {
        let table = match L::Float::WIDTH {
            32 => Table { f32: &self.f32[column], f64: &[] },
            _ => Table { f32: &[], f64: &self.f64[column] },
        };
        L::lookup(table, index)
    }
}
