//! The first step of an argument reduction: which multiple to subtract, or which piece of a table to use.

use crate::lanes::{Float, Lanes};

/// The integer `n` nearest to `x * factor`, and a word whose lowest bits are `n + offset`.
/// `|n|` must be under a quarter of `2^precision`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn nearest_integer<L: Lanes>(x: L, factor: f64, offset: i32) -> (L, L::Bits) {
    let shifter = L::Float::SHIFTER + f64::from(offset);
    let shifted = x.mul_add(factor, shifter);
    (shifted - shifter, shifted.to_bits())
}

/// A float whose sign bit is the given bit of `word`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn bit_as_sign<L: Lanes>(word: L::Bits, bit: u32) -> L {
    L::from_bits(word << (L::Float::WIDTH - 1 - bit))
}

/// With each binade cut into `2^bits` equal pieces: the table index of the piece that holds `x`, and its centre.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn piece_of_binade<L: Lanes>(x: L, bits: u32) -> (L::Bits, L) {
    let dropped = L::Float::FRACTION_BITS - bits;
    let index = x.to_bits() >> dropped;
    (index, L::from_bits((index << dropped) | x.splat_bits(1 << (dropped - 1))))
}
