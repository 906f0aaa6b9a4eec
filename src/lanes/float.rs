//! The two types that kernels compute in, and constants that differ between them.

use core::num::Wrapping;
use core::ops::{Add, BitAnd, BitOr, BitXor, Shl, Shr, Sub};

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f64x2};

use super::register::Register;
use super::{Arithmetic, Isa, Lanes};

/// `f32` or `f64`.
pub trait Float: SimdFloatElement + Arithmetic<Self> + 'static {
    const WIDTH: u32;
    const FRACTION_BITS: u32;
    const BIAS: i32 = (1 << (Self::WIDTH - Self::FRACTION_BITS - 2)) - 1;
    const SIGN: u64 = 1 << (Self::WIDTH - 1);
    const MIN_NORMAL: f64 = power_of_two(1 - Self::BIAS);
    const MIN_SUBNORMAL: f64 = Self::MIN_NORMAL * power_of_two(-(Self::FRACTION_BITS as i32));
    /// Adding this rounds a number to an integer, and leaves that integer in the sum's lowest bits.
    const SHIFTER: f64 = 1.5 * power_of_two(Self::FRACTION_BITS as i32);

    type Uint: Copy
        + PartialOrd
        + Add<Output = Self::Uint>
        + Sub<Output = Self::Uint>
        + BitAnd<Output = Self::Uint>
        + BitOr<Output = Self::Uint>
        + BitXor<Output = Self::Uint>
        + Shl<usize, Output = Self::Uint>
        + Shr<usize, Output = Self::Uint>;
    /// The vector that slices go through.
    type NativeVector<S: Isa>: Register<S, Element = Self>;
    /// The 128-bit vector, whose first lane serves scalars.
    type Vector128<S: Isa>: SimdFloat<S, Element = Self>;

    fn from_f64(value: f64) -> Self;
    fn to_f64(self) -> f64;
    /// The lanes as two vectors of `f64`. A vector of `f64` fills both.
    fn widen<S: Isa>(vector: Self::NativeVector<S>) -> (S::F64, S::F64);
    fn narrow<S: Isa>(low: S::F64, high: S::F64) -> Self::NativeVector<S>;
    fn to_uint(self) -> Self::Uint;
    fn from_uint(uint: Self::Uint) -> Self;
    fn from_bits_u64(bits: u64) -> Self;
    fn to_bits_u64(self) -> u64;
    fn entries(table: Table) -> &'static [Self];
    fn pairs(table: PairTable) -> &'static [[Self; 2]];
}

/// `2^n`, for a normal exponent.
pub const fn power_of_two(n: i32) -> f64 {
    f64::from_bits(((n + 1023) as u64) << 52)
}

/// A constant with one value for `f32` kernels and one for `f64` kernels.
#[derive(Clone, Copy)]
pub struct PerType<T> {
    pub f32: T,
    pub f64: T,
}

impl<T> PerType<T> {
    #[inline(always)]
    pub fn of<L: Lanes>(self) -> T {
        if L::Float::WIDTH == 32 { self.f32 } else { self.f64 }
    }
}

/// A table for [`Lanes::lookup`].
#[derive(Clone, Copy)]
pub struct Table {
    pub f32: &'static [f32],
    pub f64: &'static [f64],
}

impl Table {
    /// How many bits of an index count.
    #[inline(always)]
    pub fn index_bits<L: Lanes>(self) -> u32 {
        L::Float::entries(self).len().ilog2()
    }

    #[inline(always)]
    pub fn last<L: Lanes>(self) -> f64 {
        if L::Float::WIDTH == 32 { self.f32[self.f32.len() - 1].into() } else { self.f64[self.f64.len() - 1] }
    }
}

/// A table for [`Lanes::lookup_pair`], which is too long for registers.
#[derive(Clone, Copy)]
pub struct PairTable {
    pub f32: &'static [[f32; 2]],
    pub f64: &'static [[f64; 2]],
}

macro_rules! float_conversions {
    ($float:ident, $uint:ty) => {
        const WIDTH: u32 = <$uint>::BITS;
        const FRACTION_BITS: u32 = $float::MANTISSA_DIGITS - 1;

        type Uint = Wrapping<$uint>;

        #[inline(always)]
        fn from_f64(value: f64) -> Self {
            value as $float
        }

        #[inline(always)]
        fn to_f64(self) -> f64 {
            self.into()
        }

        #[inline(always)]
        fn to_uint(self) -> Self::Uint {
            Wrapping(self.to_bits())
        }

        #[inline(always)]
        fn from_uint(uint: Self::Uint) -> Self {
            Self::from_bits(uint.0)
        }

        #[inline(always)]
        fn from_bits_u64(bits: u64) -> Self {
            Self::from_bits(bits as $uint)
        }

        #[inline(always)]
        fn to_bits_u64(self) -> u64 {
            self.to_bits().into()
        }

        #[inline(always)]
        fn entries(table: Table) -> &'static [Self] {
            table.$float
        }

        #[inline(always)]
        fn pairs(table: PairTable) -> &'static [[Self; 2]] {
            table.$float
        }
    };
}

impl Float for f32 {
    float_conversions!(f32, u32);

    type NativeVector<S: Isa> = S::F32;
    type Vector128<S: Isa> = f32x4<S>;

    #[inline(always)]
    fn widen<S: Isa>(vector: S::F32) -> (S::F64, S::F64) {
        vector.widen()
    }

    #[inline(always)]
    fn narrow<S: Isa>(low: S::F64, high: S::F64) -> S::F32 {
        low.narrow(high)
    }
}

impl Float for f64 {
    float_conversions!(f64, u64);

    type NativeVector<S: Isa> = S::F64;
    type Vector128<S: Isa> = f64x2<S>;

    #[inline(always)]
    fn widen<S: Isa>(vector: S::F64) -> (S::F64, S::F64) {
        (vector, vector)
    }

    #[inline(always)]
    fn narrow<S: Isa>(low: S::F64, _: S::F64) -> S::F64 {
        low
    }
}
