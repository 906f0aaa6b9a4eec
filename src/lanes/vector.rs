//! The back end on the CPU's vector registers.

use fearless_simd::prelude::*;

use super::{Bits, Float, Isa, Lanes, Operand, Table, forward_operators};

#[derive(Clone, Copy)]
pub struct Vector<T: Float, S: Isa>(T::Wide<S>, S);

#[derive(Clone, Copy)]
pub struct VectorBits<T: Float, S: Isa>(<T::Wide<S> as SimdFloat<S>>::Bits, S);

forward_operators!(Vector, VectorBits, u32);

impl<T: Float, S: Isa> Vector<T, S> {
    pub const LEN: usize = <T::Wide<S> as SimdBase<S>>::LEN;

    /// Panics unless there are `LEN` values.
    #[inline(always)]
    pub fn load(isa: S, values: &[T]) -> Self {
        Self(SimdBase::from_slice(isa, values), isa)
    }

    #[inline(always)]
    pub fn store(self, values: &mut [T]) {
        self.0.store_slice(values);
    }
}

impl<T: Float, S: Isa> Lanes for Vector<T, S> {
    type Float = T;
    type Bits = VectorBits<T, S>;
    type Mask = <T::Wide<S> as SimdBase<S>>::Mask;

    #[inline(always)]
    fn splat(self, value: f64) -> Self {
        Self(SimdBase::splat(self.1, T::from_f64(value)), self.1)
    }

    #[inline(always)]
    fn splat_bits(self, bits: u64) -> Self::Bits {
        Self(SimdBase::splat(self.1, T::from_pattern(bits)), self.1).to_bits()
    }

    #[inline(always)]
    fn to_bits(self) -> Self::Bits {
        VectorBits(self.0.to_bits(), self.1)
    }

    #[inline(always)]
    fn from_bits(bits: Self::Bits) -> Self {
        Self(SimdFloat::from_bits(bits.0), bits.1)
    }

    #[inline(always)]
    fn mul_add(self, factor: impl Operand<Self>, term: impl Operand<Self>) -> Self {
        Self(S::fma(self.0, factor.like(self).0, term.like(self).0), self.1)
    }

    #[inline(always)]
    fn round(self) -> Self {
        Self(self.0.round_ties_even(), self.1)
    }

    #[inline(always)]
    fn floor(self) -> Self {
        Self(self.0.floor(), self.1)
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        Self(self.0.sqrt(), self.1)
    }

    #[inline(always)]
    fn lt(self, other: impl Operand<Self>) -> Self::Mask {
        self.0.simd_lt(other.like(self).0)
    }

    #[inline(always)]
    fn le(self, other: impl Operand<Self>) -> Self::Mask {
        self.0.simd_le(other.like(self).0)
    }

    #[inline(always)]
    fn eq(self, other: impl Operand<Self>) -> Self::Mask {
        self.0.simd_eq(other.like(self).0)
    }

    #[inline(always)]
    fn is_sign_negative(self) -> Self::Mask {
        self.0.is_sign_negative()
    }

    #[inline(always)]
    fn select(mask: Self::Mask, if_true: Self, if_false: Self) -> Self {
        Self(mask.select(if_true.0, if_false.0), if_true.1)
    }

    #[inline(always)]
    fn lookup(table: Table, index: Self::Bits) -> Self {
        let entries = T::entries(table);
        let mut lanes = Self::from_bits(index);
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = lanes.1.level().as_avx2()
            && T::permute(avx2, entries, lanes.0.as_mut_slice())
        {
            return lanes;
        }
        for lane in lanes.0.as_mut_slice() {
            *lane = entries[lane.pattern() as usize % entries.len()];
        }
        lanes
    }

    #[inline(always)]
    fn patch<const N: usize>(mut usual: [Self; N], mask: Self::Mask, rare: impl FnOnce() -> [Self; N]) -> [Self; N] {
        if mask.any_true() {
            core::hint::cold_path();
            let rare = rare();
            for i in 0..N {
                usual[i] = Self::select(mask, rare[i], usual[i]);
            }
        }
        usual
    }
}
