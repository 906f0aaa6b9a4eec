//! One vector register, and the instructions that do in one step what [`Lanes`](super::Lanes) otherwise does in
//! several.

use fearless_simd::prelude::*;

/// The most lanes that a kernel takes at once.
pub const MAX_LANES: usize = 64;

/// Each method gives `None` where the instruction set has nothing better than the portable form.
#[allow(unused_variables, reason = "the names document the operations")]
pub trait Register<S: Simd>: SimdFloat<S> {
    /// `self`, with its lanes replaced by `values` from `first` on, as far as they go. No memory beyond them is touched.
    /// The last lane's index is below [`MAX_LANES`].
    #[inline(always)]
    fn load_partly(self, values: &[Self::Element], first: usize) -> Option<Self> {
        None
    }

    /// The other way.
    #[inline(always)]
    fn store_partly(self, values: &mut [Self::Element], first: usize) -> Option<()> {
        None
    }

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

    /// Beside a NaN it gives the other magnitude, or NaN.
    #[inline(always)]
    fn larger_magnitude(self, other: Self) -> Option<Self> {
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
