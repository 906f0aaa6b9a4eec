//! Polynomials evaluated in two words, to well beyond the precision of `f64`.

use super::{DoubleWord, polynomial};
use crate::lanes::{Lanes, OneLane};

/// A polynomial in `x - centre`. Its error is about `u` times the first term of `rest`.
pub struct DoubleWordPolynomial<const LEADING: usize, const REST: usize> {
    pub centre: f64,
    /// The first coefficients, in two words each.
    pub leading: [[f64; 2]; LEADING],
    pub rest: [f64; REST],
}

impl<const LEADING: usize, const REST: usize> DoubleWordPolynomial<LEADING, REST> {
    /// Horner's rule, whose last steps keep their rounding errors.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn eval<L: Lanes<Float = f64>>(&self, x: DoubleWord<L>) -> DoubleWord<L> {
        let d = DoubleWord::fast_two_sum(x.hi.splat(-self.centre), x.hi);
        let d = DoubleWord { hi: d.hi, lo: d.lo + x.lo };
        let mut sum = DoubleWord::exact(polynomial(d.hi + d.lo, &self.rest));
        for &[hi, lo] in self.leading.iter().rev() {
            let product = sum.mul_unnormalised(d);
            let next = DoubleWord::two_sum(product.hi, d.hi.splat(hi));
            sum = DoubleWord { hi: next.hi, lo: product.lo + (next.lo + lo) };
        }
        sum.normalised()
    }
}

/// Which quarter of a binade holds `x`, counting from the one that starts at `first`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn quarter_binade<L: OneLane>(x: L, first: f64) -> usize {
    // What is left of the 52 fraction bits is the first two.
    ((x.value().to_bits() - first.to_bits()) >> 50) as usize
}
