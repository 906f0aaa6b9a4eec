//! Two words with an exponent of their own, so that a formula can be written as it stands and nothing overflows.

use core::ops::{Add, Div, Mul, Neg, Sub};

use super::{DoubleWord, Unrounded};
use crate::lanes::{Lanes, OneLane};

/// The exponent of zero: below that of any product of floats.
const EXPONENT_OF_ZERO: f64 = -100_000.0;

/// `significand * 2^exponent`. The significand is near 1 in magnitude, or a zero with its sign in `hi`.
#[derive(Clone, Copy)]
pub struct Scaled<L> {
    pub significand: DoubleWord<L>,
    pub exponent: L,
}

impl<L: Lanes> Scaled<L> {
    /// A finite number.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn of(x: L) -> Self {
        let ((m, k), zero) = (x.abs().frexp_finite_from(1.0), x.eq(0.0));
        Self {
            significand: DoubleWord::exact(m.mulsign(x).replace_if(zero, x)),
            exponent: k.replace_if(zero, EXPONENT_OF_ZERO),
        }
    }

    /// `significand.hi` is zero, or normal and under half the largest float.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new(significand: DoubleWord<L>, exponent: L) -> Self {
        let (_, k) = significand.hi.abs().frexp_normal_from(1.0);
        Self {
            significand: significand.mul_pow2((-k).exp2_of_integer()),
            exponent: (exponent + k).replace_if(significand.hi.eq(0.0), EXPONENT_OF_ZERO),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn constant(self, value: f64) -> Self {
        Self::of(self.exponent.splat(value))
    }

    /// Times `2^binades`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn ldexp(self, binades: f64) -> Self {
        Self { exponent: self.exponent + binades, ..self }
    }

    /// In units of `2^exponent`, which is not far below its own. Its exponent in that unit is clamped at -100.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn in_units_of(self, exponent: L) -> DoubleWord<L> {
        self.significand.mul_pow2((self.exponent - exponent).max(-100.0).exp2_of_integer())
    }

    /// As two plain words, which may underflow.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn unscaled(self) -> DoubleWord<L> {
        self.significand.mul_pow2(self.exponent.splat(1.0).ldexp(self.exponent))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn is_zero(self) -> L::Mask {
        self.significand.hi.eq(0.0)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn sqrt(self) -> Self {
        let half = (self.exponent * 0.5).floor();
        Self { significand: self.in_units_of(half + half).sqrt(), exponent: half }
    }

    /// Budget: 0.5 ULP, and 0.75 for a subnormal result.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn rounded(self) -> L {
        self.significand.rounded().copysign(self.significand.hi).ldexp(self.exponent)
    }
}

impl<L: OneLane> Scaled<L> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn unrounded(self) -> Unrounded {
        let Self { significand, exponent } = self;
        if self.is_zero() {
            Unrounded::exact(significand.hi.value())
        } else {
            Unrounded::new(significand, exponent.value() as i32)
        }
    }
}

impl<L: Lanes> Neg for Scaled<L> {
    type Output = Self;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn neg(self) -> Self {
        Self { significand: -self.significand, ..self }
    }
}

impl<L: Lanes> Add for Scaled<L> {
    type Output = Self;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn add(self, other: Self) -> Self {
        let exponent = self.exponent.max(other.exponent);
        Self::new(self.in_units_of(exponent).add_with_signed_zero(other.in_units_of(exponent)), exponent)
    }
}

impl<L: Lanes> Sub for Scaled<L> {
    type Output = Self;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl<L: Lanes> Mul for Scaled<L> {
    type Output = Self;

    #[expect(clippy::suspicious_arithmetic_impl, reason = "of the exponents")]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn mul(self, other: Self) -> Self {
        Self {
            significand: self.significand.mul_unnormalised(other.significand),
            exponent: self.exponent + other.exponent,
        }
    }
}

impl<L: Lanes> Div for Scaled<L> {
    type Output = Self;

    /// The divisor is not zero.
    #[expect(clippy::suspicious_arithmetic_impl, reason = "of the exponents")]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn div(self, divisor: Self) -> Self {
        let exponent = (self.exponent - divisor.exponent).replace_if(self.is_zero(), EXPONENT_OF_ZERO);
        Self { significand: self.significand.div_unnormalised(divisor.significand), exponent }
    }
}
