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

/// Whether `x` is an even integer, or infinite.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn is_even<L: Lanes>(x: L) -> L::Mask {
    (x * 0.5).rint().eq(x * 0.5)
}

/// `(m, k)` as [`Lanes::frexp_normal_from`] gives them for the rounded `1 + y`, and `2^-k`, with which a caller can
/// scale `y` itself.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn frexp_of_one_plus<L: Lanes>(y: L, lowest: f64) -> (L, L, L) {
    let sum = y + 1.0;
    let (m, k) = sum.frexp_normal_from(lowest);
    (m, k, L::from_bits(y.splat(1.0).to_bits() + m.to_bits() - sum.to_bits()))
}

/// With a piece around each multiple of `step`: the table index of the piece that holds `x`, and `x` less its centre.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn piece_by_step<L: Lanes>(x: L, step: f64) -> (L::Bits, L) {
    let (n, index) = nearest_integer(x, 1.0 / step, 0);
    (index, n.mul_add(-step, x))
}

/// With each binade cut into `2^bits` equal pieces: the table index of the piece that holds `x`, and its centre.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn piece_of_binade<L: Lanes>(x: L, bits: u32) -> (L::Bits, L) {
    let dropped = L::Float::FRACTION_BITS - bits;
    let index = x.to_bits() >> dropped;
    (index, L::from_bits((index << dropped) | x.splat_bits(1 << (dropped - 1))))
}
