//! The back end with one lane.

use fearless_simd::prelude::*;

use super::opaque::opaque;
use super::{Bits, Float, Isa, Lanes, NativeLanes, Operand, PairTable, Table, forward_operators};

#[derive(Clone, Copy)]
pub struct Scalar<T: Float, S: Isa>(pub T, pub S);

#[derive(Clone, Copy)]
pub struct ScalarBits<T: Float, S: Isa>(T::Uint, S);

forward_operators!(Scalar, ScalarBits, usize);

/// A single `f64`, for the kernels that branch or loop on their data.
pub trait OneLane: Lanes<Float = f64, Mask = bool> {
    fn value(self) -> f64;
}

impl<S: Isa> OneLane for Scalar<f64, S> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn value(self) -> f64 {
        self.0
    }
}

impl<T: Float, S: Isa> Scalar<T, S> {
    /// `core` has neither rounding nor a fused multiply-add, and the `fmaf` of some C libraries misrounds.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn in_vector(self) -> T::Vector128<S> {
        SimdBase::splat(self.1, self.0)
    }
}

impl<T: Float, S: Isa> NativeLanes for Scalar<T, S> {}

impl<T: Float, S: Isa> Lanes for Scalar<T, S> {
    type Float = T;
    type Bits = ScalarBits<T, S>;
    type Mask = bool;
    type Wide = Scalar<f64, S>;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn splat(self, value: f64) -> Self {
        Self(T::from_f64(value), self.1)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn splat_bits(self, bits: u64) -> Self::Bits {
        ScalarBits(T::from_bits_u64(bits).to_uint(), self.1)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn to_bits(self) -> Self::Bits {
        ScalarBits(self.0.to_uint(), self.1)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn from_bits(bits: Self::Bits) -> Self {
        Self(T::from_uint(bits.0), bits.1)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn mul_add(self, factor: impl Operand<Self>, term: impl Operand<Self>) -> Self {
        Self(S::fma(self.in_vector(), factor.to_lanes(self).in_vector(), term.to_lanes(self).in_vector())[0], self.1)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn rint(self) -> Self {
        Self(self.in_vector().round_ties_even()[0], self.1)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn floor(self) -> Self {
        Self(self.in_vector().floor()[0], self.1)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn sqrt(self) -> Self {
        Self(self.in_vector().sqrt()[0], self.1)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn lt(self, other: impl Operand<Self>) -> bool {
        opaque(self.0 < other.to_lanes(self).0)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn le(self, other: impl Operand<Self>) -> bool {
        opaque(self.0 <= other.to_lanes(self).0)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn eq(self, other: impl Operand<Self>) -> bool {
        self.0 == other.to_lanes(self).0
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_sign_negative(self) -> bool {
        self.0.to_bits_u64() & T::SIGN != 0
    }

    /// One comparison of integers.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_positive_normal(self) -> bool {
        let [lowest, infinity] = [T::MIN_NORMAL, f64::INFINITY].map(|limit| self.splat(limit).to_bits().0);
        self.to_bits().0 - lowest < infinity - lowest
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn select(mask: bool, if_true: Self, if_false: Self) -> Self {
        if mask { if_true } else { if_false }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn lookup(table: Table, index: Self::Bits) -> Self {
        let entries = T::entries(table);
        Self(entries[T::from_uint(index.0).to_bits_u64() as usize % entries.len()], index.1)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn lookup_pair(table: PairTable, index: Self::Bits) -> [Self; 2] {
        let rows = T::pairs(table);
        let [first, second] = rows[T::from_uint(index.0).to_bits_u64() as usize % rows.len()];
        [Self(first, index.1), Self(second, index.1)]
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn patch<const N: usize>(usual: [Self; N], mask: bool, rare: impl FnOnce() -> [Self; N]) -> [Self; N] {
        if mask {
            core::hint::cold_path();
            return rare();
        }
        usual
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn patch_one_by_one<const IN: usize>(self, mask: bool, arguments: [Self; IN], slow: fn([f64; IN]) -> f64) -> Self {
        if mask {
            core::hint::cold_path();
            return Self(T::from_f64(slow(arguments.map(|argument| argument.0.to_f64()))), self.1);
        }
        self
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn in_f64<const IN: usize, const OUT: usize>(
        arguments: [Self; IN],
        kernel: impl Fn([Self::Wide; IN]) -> [Self::Wide; OUT],
    ) -> [Self; OUT] {
        let isa = arguments[0].1;
        let results = kernel(arguments.map(|argument| Scalar(argument.0.to_f64(), isa)));
        results.map(|result| Self(T::from_f64(result.0), isa))
    }
}
