//! Argument reduction modulo `pi / 2`: Cody and Waite's method up to `2^16` (f32) or `2^36` (f64), and Payne and
//! Hanek's as a rare path for every larger argument.
//!
//! A float can lie within `2^-30` (f32) or `2^-61` (f64) of a multiple of `pi / 2`. Both methods leave an error below
//! `u / 32` of that distance.
//!
//! `sin` and `cos` take the same steps modulo `pi`. An argument in half turns is reduced exactly.

use super::tables::{
    HALF_PI, TWO_OVER_PI, TWO_OVER_PI_TERM_0, TWO_OVER_PI_TERM_1, TWO_OVER_PI_TERM_2, TWO_OVER_PI_TERM_3,
};
use crate::lanes::{Float, Lanes, PerType, power_of_two};
use crate::numeric::{DoubleWord, bit_as_sign, nearest_integer};

/// How far three terms of `pi / 2` are enough.
pub const CODY_WAITE_LIMIT: PerType<f64> = PerType { f32: power_of_two(16), f64: power_of_two(36) };
/// `2^this` exponents share a row of the `TWO_OVER_PI_TERM` tables.
const GROUP_BITS: PerType<u32> = PerType { f32: 2, f64: 4 };

/// `r` with `|r| <= pi / 4` and a word whose lowest two bits are `n`, where `a = n pi / 2 + r` and `a >= 0`.
#[inline(always)]
pub fn reduce_half_pi<L: Lanes>(a: L) -> (DoubleWord<L>, L::Bits) {
    let [hi, lo, quadrant] = L::patch_beyond(
        cody_waite(a),
        a,
        CODY_WAITE_LIMIT.of::<L>(),
        #[inline(always)]
        || payne_hanek(a),
    );
    (DoubleWord { hi, lo }, quadrant.to_bits())
}

/// Cody and Waite's method: the two words of `r`, and the quadrant.
#[inline(always)]
pub fn cody_waite<L: Lanes>(a: L) -> [L; 3] {
    let (n, quadrant) = nearest_integer(a, TWO_OVER_PI.of::<L>(), 0);
    let r = subtract_precise_multiple(a, n, 1.0);
    [r.hi, r.lo, L::from_bits(quadrant)]
}

/// Payne and Hanek's method, in floats so that it vectorises.
///
/// `a = m 2^e` with `m` an integer, so only `2^e * 2 / pi` modulo 4 matters. A table holds it as four terms. The
/// integer parts of `m` times each term are removed exactly, and the fractions are summed without loss.
#[inline(always)]
fn payne_hanek<L: Lanes>(a: L) -> [L; 3] {
    let row_shift = L::Float::FRACTION_BITS + GROUP_BITS.of::<L>();
    let row = a.to_bits() >> row_shift;
    let lowest_integer = a.splat(power_of_two(L::Float::FRACTION_BITS as i32));
    let m = L::from_bits((a.to_bits() & a.splat_bits((1 << row_shift) - 1)) + lowest_integer.to_bits());

    let first = DoubleWord::two_product(m, L::lookup(TWO_OVER_PI_TERM_0, row));
    let second = DoubleWord::two_product(m, L::lookup(TWO_OVER_PI_TERM_1, row));
    let third = DoubleWord::two_product(m, L::lookup(TWO_OVER_PI_TERM_2, row));
    let fourth = m.mul_add(L::lookup(TWO_OVER_PI_TERM_3, row), third.lo);

    let first_hi = (first.hi * 0.25).rint().mul_add(-4.0, first.hi);
    let first_whole = (first_hi + first.lo).rint();
    let first_fraction = (first_hi - first_whole) + first.lo;
    let second_whole = second.hi.rint();
    let second_fraction = second.hi - second_whole;
    let carry = (first_fraction + second_fraction).rint();

    let leading = DoubleWord::fast_two_sum(first_fraction - carry, second_fraction);
    let middle = DoubleWord::two_sum(leading.hi, second.lo);
    let turns = DoubleWord::two_sum(middle.hi, third.hi);
    let turns_lo = (leading.lo + middle.lo) + (turns.lo + fourth);

    let [half_pi_hi, half_pi_lo, _] = HALF_PI.of::<L>();
    let r = DoubleWord::two_product(turns.hi, a.splat(half_pi_hi));
    let r = DoubleWord::fast_two_sum(r.hi, turns_lo.mul_add(half_pi_hi, turns.hi.mul_add(half_pi_lo, r.lo)));
    [r.hi.replace_if(a.eq(f64::INFINITY), f64::NAN), r.lo, first_whole + second_whole + carry + L::Float::SHIFTER]
}

/// `f` with `|f| <= 1/4` and a word whose lowest two bits are `n`, where `a = n / 2 + f`.
#[inline(always)]
pub fn reduce_half_turns<L: Lanes>(a: L) -> (L, L::Bits) {
    let within_turn = (a * 0.5).rint().mul_add(-2.0, a);
    let (n, quadrant) = nearest_integer(within_turn, 2.0, 0);
    (n.mul_add(-0.5, within_turn), quadrant)
}

/// The `n` for which `n pi` is nearest to `a`, and a word whose lowest bit is its parity: `sin a = (-1)^n sin(a - n pi)`.
#[inline(always)]
pub fn multiple_for_sin<L: Lanes>(a: L) -> (L, L::Bits) {
    nearest_integer(a, TWO_OVER_PI.of::<L>() / 2.0, 0)
}

/// Likewise `n - 1/2`, and the parity of `n`: `cos a = (-1)^n sin(a - (n - 1/2) pi)`.
#[inline(always)]
pub fn multiple_for_cos<L: Lanes>(a: L) -> (L, L::Bits) {
    let (n, half_turns) = nearest_integer(a.mul_add(TWO_OVER_PI.of::<L>() / 2.0, 0.5), 1.0, 0);
    (n - 0.5, half_turns)
}

/// A float with the sign of `(-1)^half_turns x`.
#[inline(always)]
pub fn sign_of_sin<L: Lanes>(x: L, half_turns: L::Bits) -> L {
    L::from_bits(bit_as_sign::<L>(half_turns, 0).to_bits() ^ x.to_bits())
}

/// `a - n * unit * pi / 2` in two words, where taking away the first term is exact. The second's rounding error goes
/// into `lo`.
#[inline(always)]
pub fn subtract_precise_multiple<L: Lanes>(a: L, n: L, unit: f64) -> DoubleWord<L> {
    let [first, second, third] = HALF_PI.of::<L>();
    let partial = n.mul_add(-first * unit, a);
    let hi = partial - n * (second * unit);
    DoubleWord { hi, lo: n.mul_add(-third * unit, n.mul_add(-second * unit, partial - hi)) }
}

/// `a - n * unit * pi / 2` in one word, for the fast tier. It is off by one ULP at most.
#[inline(always)]
pub fn subtract_multiple<L: Lanes>(a: L, n: L, unit: f64) -> L {
    let [first, second, third] = HALF_PI.of::<L>();
    n.mul_add(-third * unit, n.mul_add(-second * unit, n.mul_add(-first * unit, a)))
}

/// Up to here, [`subtract_rough_multiple`] serves an `f32`.
pub const ROUGH_LIMIT: f64 = power_of_two(28);

/// The same for an `f32` in `f64` lanes, where two terms leave a relative `2^-49`.
#[inline(always)]
pub fn subtract_rough_multiple<W: Lanes<Float = f64>>(x: W, n: W, unit: f64) -> W {
    let [first, second, _] = HALF_PI.f64;
    n.mul_add(-second * unit, n.mul_add(-first * unit, x))
}
