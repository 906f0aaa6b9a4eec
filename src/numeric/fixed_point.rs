//! Long fixed-point numbers, for the few results that two words cannot decide.

use core::cmp::Ordering;
use core::ops::{Add, Div, Mul, Neg, Sub};

use super::Unpacked;
use crate::lanes::power_of_two;

/// In two's complement, least limb first, with `FRACTION` limbs after the point. Results are truncated toward zero.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct FixedPoint<const LIMBS: usize, const FRACTION: usize>(pub [u64; LIMBS]);

/// It holds the square of a 16-bit number, or of a product of two that is at most about 1.
pub type LongAccumulator = FixedPoint<14, 9>;

impl<const LIMBS: usize, const FRACTION: usize> FixedPoint<LIMBS, FRACTION> {
    pub const ZERO: Self = Self([0; LIMBS]);

    pub fn new(value: f64) -> Self {
        let Unpacked { is_negative, significand, exponent } = Unpacked::of(value);
        let limb = |index: usize| match 64 * (index as i32 - FRACTION as i32) - exponent {
            below @ 0..64 => significand >> below,
            above @ -63..0 => significand << -above,
            _ => 0,
        };
        Self(core::array::from_fn(limb)).negated_if(is_negative)
    }

    /// To within a few ULP.
    pub fn to_f64(self) -> f64 {
        let whole = self.abs().0.iter().rev().fold(0.0, |sum, &limb| sum * power_of_two(64) + limb as f64);
        whole * power_of_two(-64 * FRACTION as i32) * if self.is_negative() { -1.0 } else { 1.0 }
    }

    /// As the sum of two `f64`.
    pub fn to_double_word(self) -> [f64; 2] {
        let hi = self.to_f64();
        [hi, (self - Self::new(hi)).to_f64()]
    }

    pub fn sign(self) -> Ordering {
        if self.is_negative() { Ordering::Less } else { (self != Self::ZERO).cmp(&false) }
    }

    /// Two of Newton's steps, which give 200 bits.
    pub fn recip(self) -> Self {
        (0..2).fold(Self::new(1.0 / self.to_f64()), |estimate, _| estimate * (Self::new(2.0) - self * estimate))
    }

    fn is_negative(self) -> bool {
        self.0[LIMBS - 1] >> 63 == 1
    }

    fn abs(self) -> Self {
        self.negated_if(self.is_negative())
    }

    fn negated_if(self, negate: bool) -> Self {
        if negate { -self } else { self }
    }
}

impl<const LIMBS: usize, const FRACTION: usize> Add for FixedPoint<LIMBS, FRACTION> {
    type Output = Self;

    fn add(mut self, other: Self) -> Self {
        let mut carry = false;
        for (limb, term) in self.0.iter_mut().zip(other.0) {
            (*limb, carry) = limb.carrying_add(term, carry);
        }
        self
    }
}

impl<const LIMBS: usize, const FRACTION: usize> Sub for FixedPoint<LIMBS, FRACTION> {
    type Output = Self;

    fn sub(mut self, other: Self) -> Self {
        let mut borrow = false;
        for (limb, term) in self.0.iter_mut().zip(other.0) {
            (*limb, borrow) = limb.borrowing_sub(term, borrow);
        }
        self
    }
}

impl<const LIMBS: usize, const FRACTION: usize> Neg for FixedPoint<LIMBS, FRACTION> {
    type Output = Self;

    fn neg(self) -> Self {
        Self::ZERO - self
    }
}

impl<const LIMBS: usize, const FRACTION: usize> Mul for FixedPoint<LIMBS, FRACTION> {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        let mut product = [[0; LIMBS]; 2];
        let (product, factors) = (product.as_flattened_mut(), other.abs().0);
        for (i, limb) in self.abs().0.into_iter().enumerate() {
            let mut carry = 0;
            for (slot, factor) in product[i..].iter_mut().zip(factors) {
                (*slot, carry) = limb.carrying_mul_add(factor, *slot, carry);
            }
            product[i + LIMBS] = carry;
        }
        Self(core::array::from_fn(|i| product[FRACTION + i])).negated_if(self.is_negative() != other.is_negative())
    }
}

impl<const LIMBS: usize, const FRACTION: usize> Mul<u32> for FixedPoint<LIMBS, FRACTION> {
    type Output = Self;

    fn mul(mut self, factor: u32) -> Self {
        let mut carry = 0;
        for limb in &mut self.0 {
            (*limb, carry) = limb.carrying_mul(factor.into(), carry);
        }
        self
    }
}

impl<const LIMBS: usize, const FRACTION: usize> Div<u32> for FixedPoint<LIMBS, FRACTION> {
    type Output = Self;

    fn div(self, divisor: u32) -> Self {
        let (mut quotient, mut rest, divisor) = (self.abs(), 0, u128::from(divisor));
        for limb in quotient.0.iter_mut().rev() {
            let dividend = rest << 64 | u128::from(*limb);
            (*limb, rest) = ((dividend / divisor) as u64, dividend % divisor);
        }
        quotient.negated_if(self.is_negative())
    }
}
