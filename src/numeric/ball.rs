//! Ball arithmetic: a floating-point number of `N` 64-bit limbs, with a bound on its error that every operation keeps.
//! So a formula needs no error analysis of its own. Where it cancels, the ball grows, and fails its rounding test.

use core::array;
use core::ops::{Add, Div, Mul, Neg, Sub};

use super::Unpacked;
use crate::lanes::power_of_two;

/// Every number within `radius` ULP of the *centre*, which is `0.limbs * 2^exponent` with a sign.
#[derive(Clone, Copy)]
pub struct Ball<const N: usize> {
    is_negative: bool,
    /// Least first. The top bit is set, so the centre is never zero.
    limbs: [u64; N],
    exponent: i32,
    /// It is infinite if nothing is known.
    radius: f64,
}

/// It covers the few roundings with which a radius is computed.
const ROUNDED_UP: f64 = 1.0 + power_of_two(-48);
/// Above what any series needs, unless its argument is too vague for it to converge.
const MOST_TERMS: u64 = 1000;

impl<const N: usize> Ball<N> {
    pub const BITS: i32 = 64 * N as i32;
    pub const ONE: Self = {
        let mut limbs = [0; N];
        limbs[N - 1] = 1 << 63;
        Self { is_negative: false, limbs, exponent: 1, radius: 0.0 }
    };

    /// A finite number.
    pub fn of(value: f64) -> Self {
        let Unpacked { is_negative, significand, exponent } = Unpacked::of(value);
        Self { is_negative, ..Self::of_integer(significand as i64) }.ldexp(exponent)
    }

    pub fn of_integer(value: i64) -> Self {
        let mut limbs = [0; N];
        limbs[N - 1] = value.unsigned_abs();
        // Zero becomes a ball around a number that is far under every other.
        Self { is_negative: value < 0, limbs, exponent: if value == 0 { -4096 } else { 64 }, radius: 0.0 }.normalised()
    }

    /// The constant `0.limbs`, without its first `skipped` bits. At least [`Self::BITS`] are left.
    pub fn of_fraction(limbs: &[u64], skipped: i32) -> Self {
        let limbs = shifted(limbs, 64 * limbs.len() as i32 - skipped - Self::BITS);
        Self { is_negative: false, limbs, exponent: -skipped, radius: 1.0 }.normalised()
    }

    /// The centre is under `2^this`, and at least half of that.
    pub fn exponent(self) -> i32 {
        self.exponent
    }

    pub fn ldexp(self, n: i32) -> Self {
        Self { exponent: self.exponent + n, ..self }
    }

    /// The nearest to the centre, which is under `2^62`.
    pub fn nearest_integer(self) -> i64 {
        let halves = self.limbs[N - 1].checked_shr((63 - self.exponent) as u32).unwrap_or(0);
        halves.div_ceil(2) as i64 * if self.is_negative { -1 } else { 1 }
    }

    /// The rounding test: the `f64` that all its numbers round to, or else the one nearest to its centre.
    pub fn rounded(self) -> Result<f64, f64> {
        // The last bit stands for the limbs that are left out.
        let round = |Self { is_negative, limbs, exponent, .. }| {
            Unpacked { is_negative, significand: limbs[N - 1] | 1, exponent: exponent - 64 }.round::<f64>()
        };
        if self.radius < power_of_two(Self::BITS - 53) {
            // The sums below are off by under 4 ULP.
            let reach = Self::of((self.radius + 8.0) * ROUNDED_UP).ldexp(self.exponent - Self::BITS);
            if round(self - reach).to_bits() == round(self + reach).to_bits() {
                return Ok(round(self));
            }
        }
        Err(round(self))
    }

    /// With room for an error as large as `error`.
    pub fn widened(self, error: Self) -> Self {
        Self { radius: (self.radius + error.size_in(self.exponent - Self::BITS)) * ROUNDED_UP, ..self }
    }

    /// The sum of a series that starts with 1, and whose term `k` is the one before times `self * p / q`, where
    /// `(p, q) = ratio(k)`. `p <= q`, and no ratio is over four times an earlier one.
    pub fn series(self, ratio: fn(u64) -> (u64, u64)) -> Self {
        let (mut sum, mut term, size) = (Self::ONE, Self::ONE, self.size_in(0));
        for k in 1..MOST_TERMS {
            let (p, q) = ratio(k);
            term = (term * self).times_ratio(p, q);
            sum = sum + term;
            // Then every later term is at most half of the one before, so together they are under this one.
            if size * p as f64 <= 0.124 * q as f64 && term.size_in(sum.exponent - Self::BITS) < 16.0 {
                return sum.widened(term);
            }
        }
        Self { radius: f64::INFINITY, ..sum }
    }

    /// `y / (1 - e)`, for an estimate `y` and `e = 1 - self y`.
    pub fn recip(self) -> Self {
        let estimate = Self { is_negative: self.is_negative, ..Self::of(1.0 / self.fraction()) }.ldexp(-self.exponent);
        estimate * (Self::ONE - self * estimate).series(|_| (1, 1))
    }

    /// Of a positive number: `self y / sqrt(1 - e)`, for an estimate `y` of its inverse and `e = 1 - self y^2`.
    pub fn sqrt(self) -> Self {
        let root = (u128::from(self.limbs[N - 1]) << (64 - (self.exponent & 1))).isqrt() as u64;
        let estimate = Self::of(power_of_two(64) / root as f64).ldexp(-((self.exponent + 1) >> 1));
        let product = self * estimate;
        product * (Self::ONE - product * estimate).series(|k| (2 * k - 1, 2 * k))
    }

    /// For `0 < p <= q`.
    fn times_ratio(mut self, p: u64, q: u64) -> Self {
        if p == q {
            return self;
        }
        let mut carry = 0;
        for limb in &mut self.limbs {
            (*limb, carry) = limb.carrying_mul(p, carry);
        }
        for limb in self.limbs.iter_mut().rev() {
            let quotient = ((u128::from(carry) << 64 | u128::from(*limb)) / u128::from(q)) as u64;
            (*limb, carry) = (quotient, limb.wrapping_sub(quotient.wrapping_mul(q)));
        }
        Self { radius: (self.radius * (p as f64 / q as f64) + 1.0) * ROUNDED_UP, ..self }.normalised()
    }

    /// `0.limbs`, rounded up.
    fn fraction(self) -> f64 {
        ((self.limbs[N - 1] >> 11) as i64 + 1) as f64 * power_of_two(-53)
    }

    /// A bound on the magnitude of its numbers, in units of `2^unit`.
    fn size_in(self, unit: i32) -> f64 {
        (self.fraction() + self.radius * power_of_two(-Self::BITS)) * ROUNDED_UP * at_least_exp2(self.exponent - unit)
    }

    /// It sets the top bit. A centre of zero moves by one ULP.
    #[inline]
    fn normalised(mut self) -> Self {
        let zeros = match self.limbs.iter().rposition(|&limb| limb != 0) {
            Some(top) => 64 * (N - 1 - top) as i32 + self.limbs[top].leading_zeros() as i32,
            None => {
                (self.limbs[0], self.radius) = (1, (self.radius + 1.0) * ROUNDED_UP);
                Self::BITS - 1
            }
        };
        let (limbs, radius) = (shifted(&self.limbs, -zeros), self.radius * power_of_two(zeros));
        Self { limbs, exponent: self.exponent - zeros, radius, ..self }
    }
}

impl<const N: usize> Neg for Ball<N> {
    type Output = Self;

    fn neg(self) -> Self {
        Self { is_negative: !self.is_negative, ..self }
    }
}

impl<const N: usize> Add for Ball<N> {
    type Output = Self;

    /// Both move down a bit, to leave room for a carry. Each loses under an ULP there.
    fn add(self, other: Self) -> Self {
        let is_larger = self.exponent.cmp(&other.exponent).then(self.limbs.iter().rev().cmp(other.limbs.iter().rev()));
        let (large, small) = if is_larger.is_ge() { (self, other) } else { (other, self) };
        let gap = large.exponent - small.exponent + 1;
        let (mut limbs, mut carry) = (shifted(&large.limbs, 1), false);
        for (limb, term) in limbs.iter_mut().zip(shifted::<N>(&small.limbs, gap)) {
            (*limb, carry) = match large.is_negative == small.is_negative {
                true => limb.carrying_add(term, carry),
                false => limb.borrowing_sub(term, carry),
            };
        }
        let radius = (large.radius * 0.5 + small.radius * at_least_exp2(-gap) + 1.5) * ROUNDED_UP;
        Self { limbs, exponent: large.exponent + 1, radius, ..large }.normalised()
    }
}

impl<const N: usize> Sub for Ball<N> {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl<const N: usize> Mul for Ball<N> {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        let mut product = [[0; N]; 2];
        let whole = product.as_flattened_mut();
        for (i, limb) in self.limbs.into_iter().enumerate() {
            let mut carry = 0;
            for (slot, factor) in whole[i..].iter_mut().zip(other.limbs) {
                (*slot, carry) = limb.carrying_mul_add(factor, *slot, carry);
            }
            whole[i + N] = carry;
        }
        let largest = other.fraction() + other.radius * power_of_two(-Self::BITS);
        let radius = (self.radius * largest + other.radius * self.fraction() + 1.0) * ROUNDED_UP;
        let (is_negative, exponent) = (self.is_negative != other.is_negative, self.exponent + other.exponent);
        Self { is_negative, limbs: product[1], exponent, radius }.normalised()
    }
}

impl<const N: usize> Div for Ball<N> {
    type Output = Self;

    #[expect(clippy::suspicious_arithmetic_impl, reason = "it multiplies by the reciprocal")]
    fn div(self, divisor: Self) -> Self {
        self * divisor.recip()
    }
}

/// `2^n`, or more. It is never so small that a product with it underflows, which flush-to-zero would lose.
fn at_least_exp2(n: i32) -> f64 {
    if n > 1000 { f64::INFINITY } else { power_of_two(n.max(-900)) }
}

/// The lowest limbs of `limbs / 2^bits`, rounded down.
#[inline]
fn shifted<const N: usize>(limbs: &[u64], bits: i32) -> [u64; N] {
    let limb = |index: i32| u128::from(limbs.get(index as usize).copied().unwrap_or(0));
    array::from_fn(|i| {
        let index = i as i32 + (bits >> 6);
        ((limb(index + 1) << 64 | limb(index)) >> (bits & 63)) as u64
    })
}
