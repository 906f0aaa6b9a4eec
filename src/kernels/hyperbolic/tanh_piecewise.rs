//! `tanh a` in `f32`, for `a` from 0 to 9.375: a polynomial on each of eight intervals, which widen as `tanh` flattens.
//!
//! The intervals are the half binades of `0.8 a + 0.5`, so the bits of that number are the table index. The factor
//! and the offset take the range to `[1/2, 8]`, which is four binades.

use super::tables::{TANH, TANH_CENTRES};
use crate::lanes::{Float, Lanes};

/// Budget, in ULP: the terms past the linear one 0.2, the fit 0.2, the last sum 0.5. Total 0.9.
#[inline(always)]
pub fn tanh_by_pieces<L: Lanes>(a: L) -> L {
    let index = a.mul_add(0.8, 0.5).to_bits() >> (L::Float::FRACTION_BITS - 1);
    TANH.eval_double_word(index, a - L::lookup(TANH_CENTRES, index)).rounded()
}
