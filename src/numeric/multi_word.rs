//! Arithmetic in three or four words of `f64`, for the few results that two cannot decide. Unlike
//! [`FixedPoint`](super::FixedPoint) it has no branch, so it runs on vectors and on a GPU.

use core::ops::{Add, Mul, Neg, Sub};

use super::{DoubleWord, sum_by_expansion};
use crate::lanes::Lanes;

/// A sum of `N` floats, each within a few ULP of the one before.
///
/// Only the last word is ever rounded, so an operation is off by some `u^N` of its product, or of its larger term. A
/// sum that cancels must be [`MultiWord::normalised`] before it is multiplied.
#[derive(Clone, Copy)]
pub struct MultiWord<L, const N: usize>([L; N]);

impl<L: Lanes<Float = f64>, const N: usize> MultiWord<L, N> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn exact(value: L) -> Self {
        Self::of(DoubleWord::exact(value))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn of(value: DoubleWord<L>) -> Self {
        let mut words = [value.hi.splat(0.0); N];
        (words[0], words[1]) = (value.hi, value.lo);
        Self(words)
    }

    /// The first `N` words of a constant. `like` only names the back end.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn constant(like: L, value: &[f64]) -> Self {
        let mut words = [like; N];
        for i in 0..N {
            words[i] = like.splat(value[i]);
        }
        Self(words)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn leading(self) -> L {
        self.0[0]
    }

    /// Adds a term of about the size of the word `first`. Each rounding error moves on to the next word.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn absorb(&mut self, first: usize, mut term: L) {
        for i in first..N - 1 {
            DoubleWord { hi: self.0[i], lo: term } = DoubleWord::two_sum(self.0[i], term);
        }
        self.0[N - 1] = self.0[N - 1] + term;
    }

    /// The same value, after as many passes from the last word up as any cancellation can need.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn normalised(mut self) -> Self {
        for _ in 1..N {
            for i in (1..N).rev() {
                DoubleWord { hi: self.0[i - 1], lo: self.0[i] } = DoubleWord::two_sum(self.0[i - 1], self.0[i]);
            }
        }
        self
    }

    /// However much of it cancels.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn to_double_word(self) -> DoubleWord<L> {
        sum_by_expansion(self.0)
    }

    /// Every word times a power of two, or times -1.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn mul_pow2(mut self, power: L) -> Self {
        for i in 0..N {
            self.0[i] = self.0[i] * power;
        }
        self
    }

    /// The reciprocal `y` of the first word, times the series of `1 / (1 - e)` in `e = 1 - self y`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn recip(self) -> Self {
        let one = self.leading().splat(1.0);
        let estimate = Self::exact(one / self.leading());
        let e = (-(self * estimate) + one).normalised();
        let mut series = e + one;
        for _ in 2..N {
            series = series * e + one;
        }
        series * estimate
    }

    /// Horner's rule, with the coefficients from the constant term up.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn polynomial(self, coefficients: &[[f64; N]]) -> Self {
        let last = coefficients.len() - 1;
        let mut sum = Self::constant(self.leading(), &coefficients[last]);
        for power in (0..last).rev() {
            sum = sum * self + Self::constant(self.leading(), &coefficients[power]);
        }
        sum
    }
}

impl<L: Lanes<Float = f64>, const N: usize> Neg for MultiWord<L, N> {
    type Output = Self;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn neg(self) -> Self {
        self.mul_pow2(self.leading().splat(-1.0))
    }
}

impl<L: Lanes<Float = f64>, const N: usize> Add<L> for MultiWord<L, N> {
    type Output = Self;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn add(mut self, term: L) -> Self {
        self.absorb(0, term);
        self
    }
}

impl<L: Lanes<Float = f64>, const N: usize> Add for MultiWord<L, N> {
    type Output = Self;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn add(mut self, other: Self) -> Self {
        for i in 0..N {
            self.absorb(i, other.0[i]);
        }
        self
    }
}

impl<L: Lanes<Float = f64>, const N: usize> Sub for MultiWord<L, N> {
    type Output = Self;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl<L: Lanes<Float = f64>, const N: usize> Mul for MultiWord<L, N> {
    type Output = Self;

    /// The products of words that are too small for the last word are left out.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn mul(self, other: Self) -> Self {
        let mut product = Self::of(DoubleWord::two_product(self.0[0], other.0[0]));
        for level in 1..N - 1 {
            for i in 0..level + 1 {
                let part = DoubleWord::two_product(self.0[i], other.0[level - i]);
                product.absorb(level, part.hi);
                product.absorb(level + 1, part.lo);
            }
        }
        for i in 0..N {
            product.0[N - 1] = self.0[i].mul_add(other.0[N - 1 - i], product.0[N - 1]);
        }
        product
    }
}
