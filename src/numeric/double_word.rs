//! Double-word arithmetic (double-double, in `f64`): a number as the unevaluated sum of two floats.

use core::ops::{Add, Div, Mul, Neg, Sub};

use crate::lanes::{Float, Lanes};

/// `hi + lo`, where `lo` is much the smaller.
#[derive(Clone, Copy)]
pub struct DoubleWord<L> {
    pub hi: L,
    pub lo: L,
}

impl<L: Lanes> DoubleWord<L> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn exact(value: L) -> Self {
        Self { hi: value, lo: value.splat(0.0) }
    }

    /// A constant in two words. `like` only names the back end.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn constant(like: L, [hi, lo]: [f64; 2]) -> Self {
        Self { hi: like.splat(hi), lo: like.splat(lo) }
    }

    /// `a + b` exactly, if `|a| >= |b|` or `a` is a multiple of `b`'s ULP: Dekker's Fast2Sum.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn fast_two_sum(a: L, b: L) -> Self {
        let hi = a + b;
        Self { hi, lo: (a - hi) + b }
    }

    /// `a + b` exactly: Knuth's TwoSum.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn two_sum(a: L, b: L) -> Self {
        let hi = a + b;
        let b_taken = hi - a;
        Self { hi, lo: (a - (hi - b_taken)) + (b - b_taken) }
    }

    /// `a + b` exactly, for two positive numbers. It is a step shorter than [`DoubleWord::two_sum`].
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn sum_of_positives(a: L, b: L) -> Self {
        Self::fast_two_sum(a.max(b), a.min(b))
    }

    /// `a * b` exactly, barring underflow: TwoProduct, by a fused multiply-add.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn two_product(a: L, b: L) -> Self {
        let hi = a * b;
        Self { hi, lo: a.mul_add(b, -hi) }
    }

    /// `a * b + c` to twice the precision, if `c` minus the rounded result is exact, as it is within a factor 2.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn fast_two_fma(a: L, b: L, c: L) -> Self {
        let hi = a.mul_add(b, c);
        Self { hi, lo: a.mul_add(b, c - hi) }
    }

    /// The same value, with `lo` at most half an ULP of `hi`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn normalised(self) -> Self {
        Self::fast_two_sum(self.hi, self.lo)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn rounded(self) -> L {
        self.hi + self.lo
    }

    /// The product, rounded to one float. Both `lo` are a few ULP of their `hi` at most.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn mul_rounded(self, other: Self) -> L {
        self.hi.mul_add(other.hi, self.hi.mul_add(other.lo, self.lo * other.hi))
    }

    /// The product, with `lo` left a few ULP of `hi`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn mul_unnormalised(self, other: Self) -> Self {
        let leading = Self::two_product(self.hi, other.hi);
        Self { hi: leading.hi, lo: self.lo.mul_add(other.hi, self.hi.mul_add(other.lo, leading.lo)) }
    }

    /// The quotient, with `lo` left a few ULP of `hi`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn div_unnormalised(self, divisor: Self) -> Self {
        let [estimate, remainder, reciprocal] = self.division_step(divisor);
        Self { hi: estimate, lo: remainder * reciprocal }
    }

    /// The quotient, rounded to one float. Both `lo` are a few ULP of their `hi` at most.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn div_rounded(self, divisor: Self) -> L {
        let [estimate, remainder, reciprocal] = self.division_step(divisor);
        remainder.mul_add(reciprocal, estimate)
    }

    /// An estimate of the quotient, the remainder that it leaves, and `1 / divisor.hi`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn division_step(self, divisor: Self) -> [L; 3] {
        let reciprocal = self.hi.splat(1.0) / divisor.hi;
        let estimate = self.hi * reciprocal;
        let remainder = (-estimate).mul_add(divisor.hi, self.hi) + (-estimate).mul_add(divisor.lo, self.lo);
        [estimate, remainder, reciprocal]
    }

    /// The sum, where a zero has the sign that adding two floats would give it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn add_with_signed_zero(self, other: Self) -> Self {
        let sum = self + other;
        Self { hi: sum.hi.replace_if(sum.hi.eq(0.0), (sum.hi).copysign(self.hi + other.hi)), lo: sum.lo }
    }

    /// The square root, with `lo` left about an ULP of `hi`. That of zero is zero.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn sqrt(self) -> Self {
        let hi = self.hi.sqrt();
        Self { hi, lo: ((-hi).mul_add(hi, self.hi) + self.lo) / (hi + hi).max(L::Float::MIN_NORMAL) }
    }

    /// Both words times a power of two, or times -1.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn mul_pow2(self, power: L) -> Self {
        Self { hi: self.hi * power, lo: self.lo * power }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn mulsign(self, other: L) -> Self {
        Self { hi: self.hi.mulsign(other), lo: self.lo.mulsign(other) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn select(mask: L::Mask, if_true: Self, if_false: Self) -> Self {
        Self { hi: L::select(mask, if_true.hi, if_false.hi), lo: L::select(mask, if_true.lo, if_false.lo) }
    }
}

// The operators normalise their results. Each is off by a few `u^2` of the result or, in a sum, of the larger term.

impl<L: Lanes> Neg for DoubleWord<L> {
    type Output = Self;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn neg(self) -> Self {
        Self { hi: -self.hi, lo: -self.lo }
    }
}

impl<L: Lanes> Add for DoubleWord<L> {
    type Output = Self;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn add(self, other: Self) -> Self {
        let leading = Self::two_sum(self.hi, other.hi);
        Self::fast_two_sum(leading.hi, leading.lo + (self.lo + other.lo))
    }
}

impl<L: Lanes> Sub for DoubleWord<L> {
    type Output = Self;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl<L: Lanes> Mul for DoubleWord<L> {
    type Output = Self;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn mul(self, other: Self) -> Self {
        self.mul_unnormalised(other).normalised()
    }
}

impl<L: Lanes> Mul<L> for DoubleWord<L> {
    type Output = Self;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn mul(self, factor: L) -> Self {
        let leading = Self::two_product(self.hi, factor);
        Self::fast_two_sum(leading.hi, self.lo.mul_add(factor, leading.lo))
    }
}

impl<L: Lanes> Mul<[f64; 2]> for DoubleWord<L> {
    type Output = Self;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn mul(self, constant: [f64; 2]) -> Self {
        self * Self::constant(self.hi, constant)
    }
}

impl<L: Lanes> Div for DoubleWord<L> {
    type Output = Self;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn div(self, divisor: Self) -> Self {
        self.div_unnormalised(divisor).normalised()
    }
}

/// Below this, a function that is smooth at zero equals its tangent there, far beyond the precision of either type.
/// Above it, no second word underflows.
pub const TINY: f64 = crate::lanes::power_of_two(-60);

/// `x` times a constant in two words, for an `x` so small that the second word's share would underflow.
/// Budget: 0.5 ULP, and 0.75 for a subnormal result.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn mul_tiny<L: Lanes>(x: L, [hi, lo]: [f64; 2]) -> L {
    const SCALE_UP: f64 = crate::lanes::power_of_two(100);
    (x * SCALE_UP).mul_add(hi, x * SCALE_UP * lo) * (1.0 / SCALE_UP)
}
