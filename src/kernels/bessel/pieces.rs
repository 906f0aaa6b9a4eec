//! A polynomial for each of up to 64 intervals. They are too many for registers, so each lane loads its own
//! coefficients.

use crate::lanes::{Lanes, PairTable};
use crate::numeric::DoubleWord;

const PIECES: usize = 64;
const PAIRS: usize = 9;

/// Each piece's value and slope at its centre, their second words, the centre, and the coefficients from the square on.
pub struct Pieces([[[f64; 2]; PIECES]; PAIRS]);

impl Pieces {
    pub const fn new(rows: &[[f64; 2 * PAIRS]]) -> Self {
        let (mut pairs, mut entry) = ([[[0.0; 2]; PIECES]; PAIRS], 0);
        while entry < rows.len() * 2 * PAIRS {
            let (piece, column) = (entry / (2 * PAIRS), entry % (2 * PAIRS));
            pairs[column / 2][piece][column % 2] = rows[piece][column];
            entry += 1;
        }
        Self(pairs)
    }

    /// The linear part is in two words, and the rest is all in `lo`. `bits` is the width of the type that the result is
    /// for: the last four terms are under `2^-28` of it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn eval<W: Lanes<Float = f64>>(&'static self, index: W::Bits, x: W, bits: u32) -> DoubleWord<W> {
        let ([value, slope], [value_lo, slope_lo]) = (self.pair::<W>(0, index), self.pair::<W>(1, index));
        let ([centre, quadratic], last) = (self.pair::<W>(2, index), if bits == 32 { PAIRS - 3 } else { PAIRS - 1 });
        let (d, [lower, upper]) = (x - centre, self.pair::<W>(last, index));
        let (square, mut sum) = (d * d, upper.mul_add(d, lower));
        for pair in (3..last).rev() {
            let [lower, upper] = self.pair::<W>(pair, index);
            sum = sum.mul_add(square, upper.mul_add(d, lower));
        }
        // Beside a zero, the value is the smaller term.
        let product = DoubleWord::two_product(slope, d);
        let linear = DoubleWord::two_sum(value, product.hi);
        let lo = sum.mul_add(d, quadratic).mul_add(d, slope_lo).mul_add(d, (value_lo + product.lo) + linear.lo);
        DoubleWord { hi: linear.hi, lo }
    }

    #[inline(always)]
    fn pair<W: Lanes<Float = f64>>(&'static self, pair: usize, index: W::Bits) -> [W; 2] {
        W::lookup_pair(PairTable { f32: &[], f64: &self.0[pair] }, index)
    }
}
