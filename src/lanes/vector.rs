//! The back end on the CPU's vector registers.

use fearless_simd::prelude::*;

use super::opaque::opaque;
use super::register::Register;
use super::{Bits, Float, Isa, Lanes, NativeLanes, Operand, Pair, PairTable, Table, forward_operators, portable};

/// Lanes that slices go through.
pub trait VectorLanes: NativeLanes {
    type Isa: Isa;

    const LEN: usize;

    /// Panics unless there are `LEN` values.
    fn load(isa: Self::Isa, values: &[Self::Float]) -> Self;
    fn store(self, values: &mut [Self::Float]);
    /// The lanes from `first` on, as far as `values` goes, and its last value in the others.
    fn load_partly(isa: Self::Isa, values: &[Self::Float], first: usize) -> Self;
    /// Those same lanes.
    fn store_partly(self, values: &mut [Self::Float], first: usize);
    fn any(mask: Self::Mask) -> bool;
    /// True if a magnitude in either is above `limit`. A NaN may make it true too.
    fn may_be_beyond(self, other: Self, limit: f64) -> bool;
    /// What a [`Pair`] offers as [`NativeLanes::rsqrt_estimate`].
    fn native_rsqrt_estimate(self) -> Option<Self>;
}

#[derive(Clone, Copy)]
pub struct Vector<T: Float, S: Isa>(T::NativeVector<S>, S);

#[derive(Clone, Copy)]
pub struct VectorBits<T: Float, S: Isa>(<T::NativeVector<S> as SimdFloat<S>>::Bits, S);

forward_operators!(Vector, VectorBits, u32);

impl<T: Float, S: Isa> Vector<T, S> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn native_or(native: Option<T::NativeVector<S>>, portable: Self) -> Self {
        match native {
            Some(register) => Self(register, portable.1),
            None => portable,
        }
    }
}

impl<T: Float, S: Isa> VectorLanes for Vector<T, S> {
    type Isa = S;

    const LEN: usize = <T::NativeVector<S> as SimdBase<S>>::LEN;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn load(isa: S, values: &[T]) -> Self {
        Self(SimdBase::from_slice(isa, values), isa)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn store(self, values: &mut [T]) {
        self.0.store_slice(values);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn load_partly(isa: S, values: &[T], first: usize) -> Self {
        let mut lanes: T::NativeVector<S> = SimdBase::splat(isa, values[values.len() - 1]);
        if let Some(loaded) = lanes.load_partly(values, first) {
            return Self(loaded, isa);
        }
        lanes.as_mut_slice().iter_mut().zip(values.iter().skip(first)).for_each(|(lane, &value)| *lane = value);
        Self(lanes, isa)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn store_partly(self, values: &mut [T], first: usize) {
        if self.0.store_partly(values, first).is_none() {
            values.iter_mut().skip(first).zip(self.0.as_slice()).for_each(|(value, &lane)| *value = lane);
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn any(mask: Self::Mask) -> bool {
        mask.any_true()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn may_be_beyond(self, other: Self, limit: f64) -> bool {
        Self::any(!Self::native_or(self.0.larger_magnitude(other.0), self.abs().max(other.abs())).le(limit))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn native_rsqrt_estimate(self) -> Option<Self> {
        Some(Self(self.0.rsqrt_estimate()?, self.1))
    }
}

/// A single vector has the bits of a scalar in every tier, so it leaves these to a [`Pair`].
impl<T: Float, S: Isa> NativeLanes for Vector<T, S> {}

impl<T: Float, S: Isa> Lanes for Vector<T, S> {
    type Float = T;
    type Bits = VectorBits<T, S>;
    type Mask = <T::NativeVector<S> as SimdBase<S>>::Mask;
    type Wide = Pair<Vector<f64, S>>;

    const HAS_NATIVE_FREXP: bool = S::HAS_NATIVE_FREXP;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn splat(self, value: f64) -> Self {
        Self(SimdBase::splat(self.1, T::from_f64(value)), self.1)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn splat_bits(self, bits: u64) -> Self::Bits {
        Self(SimdBase::splat(self.1, T::from_bits_u64(bits)), self.1).to_bits()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn to_bits(self) -> Self::Bits {
        VectorBits(self.0.to_bits(), self.1)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn from_bits(bits: Self::Bits) -> Self {
        Self(SimdFloat::from_bits(bits.0), bits.1)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn mul_add(self, factor: impl Operand<Self>, term: impl Operand<Self>) -> Self {
        Self(S::fma(self.0, factor.to_lanes(self).0, term.to_lanes(self).0), self.1)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn rint(self) -> Self {
        Self(self.0.round_ties_even(), self.1)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn floor(self) -> Self {
        Self(self.0.floor(), self.1)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn sqrt(self) -> Self {
        Self(self.0.sqrt(), self.1)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn lt(self, other: impl Operand<Self>) -> Self::Mask {
        opaque(self.0.simd_lt(other.to_lanes(self).0))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn le(self, other: impl Operand<Self>) -> Self::Mask {
        opaque(self.0.simd_le(other.to_lanes(self).0))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn eq(self, other: impl Operand<Self>) -> Self::Mask {
        self.0.simd_eq(other.to_lanes(self).0)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_sign_negative(self) -> Self::Mask {
        self.0.is_sign_negative()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn select(mask: Self::Mask, if_true: Self, if_false: Self) -> Self {
        Self(mask.select(if_true.0, if_false.0), if_true.1)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn lookup(table: Table, index: Self::Bits) -> Self {
        let entries = T::entries(table);
        let mut lanes = Self::from_bits(index);
        if let Some(found) = lanes.0.lookup(entries) {
            return Self(found, lanes.1);
        }
        for lane in lanes.0.as_mut_slice() {
            *lane = entries[lane.to_bits_u64() as usize % entries.len()];
        }
        lanes
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn lookup_pair(table: PairTable, index: Self::Bits) -> [Self; 2] {
        let (rows, indices) = (T::pairs(table), Self::from_bits(index).0);
        if let Some([first, second]) = indices.lookup_pair(rows) {
            return [Self(first, index.1), Self(second, index.1)];
        }
        let [mut first, mut second] = [indices; 2];
        for lane in 0..Self::LEN {
            [first[lane], second[lane]] = rows[indices[lane].to_bits_u64() as usize % rows.len()];
        }
        [Self(first, index.1), Self(second, index.1)]
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn lookup_two_tables(tables: [Table; 2], paired: PairTable, index: Self::Bits) -> [Self; 2] {
        match Self::from_bits(index).0.lookup_pair(T::pairs(paired)) {
            Some([first, second]) if !S::HAS_FAST_LOOKUP => [Self(first, index.1), Self(second, index.1)],
            _ => [Self::lookup(tables[0], index), Self::lookup(tables[1], index)],
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn lookup_four_tables(tables: [Table; 4], rows: &[[f32; 4]], index: Self::Bits) -> [Self; 4] {
        match Self::from_bits(index).0.lookup_four(rows) {
            Some([a, b, c, d]) => [Self(a, index.1), Self(b, index.1), Self(c, index.1), Self(d, index.1)],
            None => portable::lookup_each(tables, index),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn patch<const N: usize>(usual: [Self; N], mask: Self::Mask, rare: impl FnOnce() -> [Self; N]) -> [Self; N] {
        patch_if_any(usual, mask, rare)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn patch_one_by_one<const IN: usize>(
        self,
        mask: Self::Mask,
        arguments: [Self; IN],
        slow: fn([f64; IN]) -> f64,
    ) -> Self {
        if Self::any(mask) {
            core::hint::cold_path();
            let (mut results, mut columns) = (self.0, [self.0; IN]);
            for i in 0..IN {
                columns[i] = arguments[i].0;
            }
            let flags = self.splat(0.0).replace_if(mask, 1.0).0;
            replace_flagged(results.as_mut_slice(), flags.as_slice(), columns.each_ref().map(|it| it.as_slice()), slow);
            return Self(results, self.1);
        }
        self
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn in_f64<const IN: usize, const OUT: usize>(
        arguments: [Self; IN],
        kernel: impl Fn([Self::Wide; IN]) -> [Self::Wide; OUT],
    ) -> [Self; OUT] {
        let isa = arguments[0].1;
        let zero = Vector::<f64, S>(SimdBase::splat(isa, 0.0), isa);
        let mut wide = [Pair(zero, zero); IN];
        for i in 0..IN {
            let (low, high) = T::widen::<S>(arguments[i].0);
            wide[i] = Pair(Vector(low, isa), Vector(high, isa));
        }
        let (wide, mut results) = (kernel(wide), [arguments[0]; OUT]);
        for i in 0..OUT {
            results[i] = Self(T::narrow::<S>(wide[i].0.0, wide[i].1.0), isa);
        }
        results
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn min(self, limit: impl Operand<Self>) -> Self {
        Self::native_or(self.0.native_min(limit.to_lanes(self).0), self.replace_if(self.gt(limit), limit))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn max(self, limit: impl Operand<Self>) -> Self {
        Self::native_or(self.0.native_max(limit.to_lanes(self).0), self.replace_if(self.lt(limit), limit))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_positive_normal(self) -> Self::Mask {
        self.0.is_positive_normal().unwrap_or(portable::is_positive_normal(self))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn ldexp(self, n: Self) -> Self {
        Self::native_or(self.0.ldexp(n.0), portable::ldexp(self, n))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn ldexp_normal(self, n: Self, power: Self) -> Self {
        Self::native_or(self.0.ldexp(n.0), self * power)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn frexp_normal(self) -> (Self, Self) {
        match self.0.frexp() {
            Some((m, k)) => (Self(m, self.1), Self(k, self.1)),
            None => self.frexp_normal_from(1.0),
        }
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn patch_if_any<L: VectorLanes, const N: usize>(
    mut usual: [L; N],
    mask: L::Mask,
    rare: impl FnOnce() -> [L; N],
) -> [L; N] {
    if L::any(mask) {
        core::hint::cold_path();
        let rare = rare();
        for i in 0..N {
            usual[i] = L::select(mask, rare[i], usual[i]);
        }
    }
    usual
}

/// A lane that repeats the one before it, as the spare ones of a last vector do, takes its result.
#[inline(never)]
fn replace_flagged<T: Float, const IN: usize>(
    results: &mut [T],
    flags: &[T],
    columns: [&[T]; IN],
    slow: fn([f64; IN]) -> f64,
) {
    for lane in (0..results.len()).filter(|&lane| flags[lane].to_bits_u64() != 0) {
        let repeats = lane > 0 && columns.iter().all(|it| it[lane].to_bits_u64() == it[lane - 1].to_bits_u64());
        results[lane] =
            if repeats { results[lane - 1] } else { T::from_f64(slow(columns.map(|it| it[lane].to_f64()))) };
    }
}
