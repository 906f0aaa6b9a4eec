//! The four floating-point types, as bit patterns.

mod figure;
mod row;
mod text;

use ulpwise::registry::Format;
use ulpwise::{bf16, f16};

pub use figure::Figure;
pub use row::Row;

use crate::names::named_enum;

named_enum! {
    pub enum Type ("type") { F16 = "f16", Bf16 = "bf16", F32 = "f32", F64 = "f64" }
}

/// A bit pattern's place when all are sorted by value. -0 is -1, +0 is 0, and the NaNs lie beyond the infinities.
pub type Ordinal = i64;

impl Type {
    pub const fn width(self) -> u32 {
        match self {
            Self::F16 | Self::Bf16 => 16,
            Self::F32 => 32,
            Self::F64 => 64,
        }
    }

    pub const fn precision(self) -> u32 {
        match self {
            Self::F16 => 11,
            Self::Bf16 => 8,
            Self::F32 => 24,
            Self::F64 => 53,
        }
    }

    pub const fn fraction_bits(self) -> u32 {
        self.precision() - 1
    }

    pub const fn max_exponent(self) -> i32 {
        (1 << (self.width() - self.precision() - 1)) - 1
    }

    pub const fn min_exponent(self) -> i32 {
        1 - self.max_exponent()
    }

    pub const fn sign(self) -> u64 {
        1 << (self.width() - 1)
    }

    pub const fn infinity(self) -> u64 {
        self.sign() - (1 << self.fraction_bits())
    }

    /// The one NaN that stands for all of them.
    pub const fn nan(self) -> u64 {
        self.infinity() | 1 << (self.fraction_bits() - 1)
    }

    pub const fn is_nan(self, bits: u64) -> bool {
        bits & !self.sign() > self.infinity()
    }

    pub const fn canonical(self, bits: u64) -> u64 {
        if self.is_nan(bits) { self.nan() } else { bits }
    }

    pub const fn format(self) -> Format {
        match self {
            Self::F16 => Format::F16,
            Self::Bf16 => Format::Bf16,
            Self::F32 => Format::F32,
            Self::F64 => Format::F64,
        }
    }

    #[inline]
    pub fn value(self, bits: u64) -> f64 {
        match self {
            Self::F16 => f16::from_bits(bits as u16).to_f64_const(),
            Self::Bf16 => f32::from_bits((bits as u32) << 16).into(),
            Self::F32 => f32::from_bits(bits as u32).into(),
            Self::F64 => f64::from_bits(bits),
        }
    }

    /// The nearest number, rounded once.
    pub fn round(self, value: f64) -> u64 {
        // Through an f32 that is rounded to odd, since `half` misrounds from f64.
        let odd = || match value as f32 {
            nearest if !nearest.is_finite() || f64::from(nearest) == value => nearest,
            nearest => f32::from_bits((nearest.to_bits() - u32::from(f64::from(nearest).abs() > value.abs())) | 1),
        };
        self.canonical(match self {
            Self::F16 => f16::from_f32(odd()).to_bits().into(),
            Self::Bf16 => bf16::from_f32(odd()).to_bits().into(),
            Self::F32 => (value as f32).to_bits().into(),
            Self::F64 => value.to_bits(),
        })
    }

    #[inline]
    pub const fn ordinal(self, bits: u64) -> Ordinal {
        if bits & self.sign() == 0 { bits as Ordinal } else { !((bits ^ self.sign()) as Ordinal) }
    }

    #[inline]
    pub const fn at(self, ordinal: Ordinal) -> u64 {
        if ordinal >= 0 { ordinal as u64 } else { !ordinal as u64 | self.sign() }
    }

    pub fn ordinal_near(self, value: f64) -> Ordinal {
        self.ordinal(self.round(value))
    }
}
