//! Numbers held as an unevaluated sum of two floats.

use crate::lanes::Lanes;

/// `hi + lo`, where `lo` is much the smaller.
#[derive(Clone, Copy)]
pub struct DoubleWord<L> {
    pub hi: L,
    pub lo: L,
}

impl<L: Lanes> DoubleWord<L> {
    /// `a + b` exactly, if `|a| >= |b|` or `a` is a multiple of `b`'s ULP (Dekker).
    #[inline(always)]
    pub fn ordered_sum(a: L, b: L) -> Self {
        let hi = a + b;
        Self { hi, lo: (a - hi) + b }
    }

    /// `a + b` exactly (Knuth).
    #[inline(always)]
    pub fn sum(a: L, b: L) -> Self {
        let hi = a + b;
        let b_taken = hi - a;
        Self { hi, lo: (a - (hi - b_taken)) + (b - b_taken) }
    }

    /// `a * b` exactly, barring underflow.
    #[inline(always)]
    pub fn product(a: L, b: L) -> Self {
        let hi = a * b;
        Self { hi, lo: a.mul_add(b, -hi) }
    }

    /// `a * b + c` to twice the precision, if `c` less the rounded result is exact, as when they are within a factor 2.
    #[inline(always)]
    pub fn product_plus(a: L, b: L, c: L) -> Self {
        let hi = a.mul_add(b, c);
        Self { hi, lo: a.mul_add(b, c - hi) }
    }

    /// The same value, with `lo` at most half an ULP of `hi`.
    #[inline(always)]
    pub fn normalised(self) -> Self {
        Self::ordered_sum(self.hi, self.lo)
    }

    #[inline(always)]
    pub fn rounded(self) -> L {
        self.hi + self.lo
    }

    /// The product, rounded to one float. Both `lo` are a few ULP of their `hi` at most.
    #[inline(always)]
    pub fn rounded_product(self, other: Self) -> L {
        self.hi.mul_add(other.hi, self.hi.mul_add(other.lo, self.lo * other.hi))
    }

    /// The quotient, rounded to one float. Both `lo` are a few ULP of their `hi` at most.
    #[inline(always)]
    pub fn rounded_quotient(self, divisor: Self) -> L {
        let reciprocal = self.hi.splat(1.0) / divisor.hi;
        let estimate = self.hi * reciprocal;
        let remainder = (-estimate).mul_add(divisor.hi, self.hi) + (-estimate).mul_add(divisor.lo, self.lo);
        remainder.mul_add(reciprocal, estimate)
    }

    #[inline(always)]
    pub fn select(mask: L::Mask, if_true: Self, if_false: Self) -> Self {
        Self { hi: L::select(mask, if_true.hi, if_false.hi), lo: L::select(mask, if_true.lo, if_false.lo) }
    }
}
