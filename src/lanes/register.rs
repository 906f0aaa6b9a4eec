//! One vector register, and the instructions that do in one step what [`Lanes`](super::Lanes) otherwise does in
//! several.

use fearless_simd::prelude::*;

/// Each method gives `None` where the instruction set has nothing better than the portable form.
#[allow(unused_variables, reason = "the names document the operations")]
pub trait Register<S: Simd>: SimdFloat<S> {
    /// `limit < self ? limit : self`.
    #[inline(always)]
    fn native_min(self, limit: Self) -> Option<Self> {
        None
    }

    /// `limit > self ? limit : self`.
    #[inline(always)]
    fn native_max(self, limit: Self) -> Option<Self> {
        None
    }

    #[inline(always)]
    fn is_positive_normal(self) -> Option<Self::Mask> {
        None
    }

    /// The entries that the lanes' bit patterns index.
    #[inline(always)]
    fn lookup(self, table: &[Self::Element]) -> Option<Self> {
        None
    }

    /// The rows that they index, where each lane is loaded on its own.
    #[inline(always)]
    fn lookup_pair(self, table: &[[Self::Element; 2]]) -> Option<[Self; 2]> {
        None
    }

    #[inline(always)]
    fn lookup_four(self, table: &[[f32; 4]]) -> Option<[Self; 4]> {
        None
    }

    #[inline(always)]
    fn ldexp(self, n: Self) -> Option<Self> {
        None
    }

    /// As [`Lanes::frexp_any`](super::Lanes::frexp_any).
    #[inline(always)]
    fn frexp(self) -> Option<(Self, Self)> {
        None
    }

    /// `1 / sqrt(self)` to a relative `2^-14`.
    #[inline(always)]
    fn rsqrt_estimate(self) -> Option<Self> {
        None
    }
}
