//! The types of arguments and results, their bit patterns and their text, and sets of inputs.

pub mod array;
mod bins;
mod digits;
pub mod dump;
mod environment;
mod figure;
mod fp8;
mod interval;
pub mod list;
mod region;
mod row;
mod shape;
mod signature;
pub mod test_table;
mod text;

use half::{bf16, f16};

pub use bins::Bins;

pub use environment::{Reporting, Rounding, Signal, Signals};
pub use figure::Figure;
pub use interval::Interval;
pub use region::{Domain, Region};
pub use row::Row;
pub use shape::Shape;
pub use signature::{Column, Signature, Style, signatures};

use crate::support::names::named_enum;

named_enum! {
    /// A method that speaks of precision, exponents or infinities is for the floating-point types alone.
    pub enum Type ("type") {
        /// OCP's E4M3. It has no infinity, and one NaN of each sign in that place.
        F8e4m3 = "f8e4m3",
        F8e5m2 = "f8e5m2", F16 = "f16", Bf16 = "bf16", F32 = "f32", F64 = "f64",
        I32 = "i32", U32 = "u32", I64 = "i64", U64 = "u64", Bool = "bool",
    }
}

/// A bit pattern's place when all are sorted by value. Among floats -0 is -1, +0 is 0, and the NaNs lie beyond the
/// infinities.
pub type Ordinal = i64;

/// A region with no more inputs than this is always measured on all of them.
pub const SMALL: u64 = 1 << 16;

impl Type {
    /// A function is offered in these only on request.
    pub const FP8: [Self; 2] = [Self::F8e4m3, Self::F8e5m2];
    pub const FLOATS: [Self; 4] = [Self::F16, Self::Bf16, Self::F32, Self::F64];
    pub const INTEGERS: [Self; 4] = [Self::I32, Self::U32, Self::I64, Self::U64];

    #[inline]
    pub const fn is_float(self) -> bool {
        matches!(self, Self::F16 | Self::Bf16 | Self::F32 | Self::F64) || self.is_fp8()
    }

    #[inline]
    pub const fn is_fp8(self) -> bool {
        matches!(self, Self::F8e4m3 | Self::F8e5m2)
    }

    #[inline]
    pub const fn has_infinity(self) -> bool {
        !matches!(self, Self::F8e4m3)
    }

    #[inline]
    pub const fn width(self) -> u32 {
        match self {
            Self::Bool | Self::F8e4m3 | Self::F8e5m2 => 8,
            Self::F16 | Self::Bf16 => 16,
            Self::F32 | Self::I32 | Self::U32 => 32,
            Self::F64 | Self::I64 | Self::U64 => 64,
        }
    }

    /// The least and the greatest value of a type that is not floating-point.
    #[inline]
    pub const fn limits(self) -> [i128; 2] {
        match self {
            Self::Bool => [0, 1],
            Self::I32 | Self::I64 => [-(self.sign() as i128), self.sign() as i128 - 1],
            _ => [0, (1 << self.width()) - 1],
        }
    }

    #[inline]
    pub const fn integer(self, bits: u64) -> i128 {
        if bits as i128 > self.limits()[1] { bits as i128 - (1 << self.width()) } else { bits as i128 }
    }

    /// The last bits of an integer, in two's complement.
    #[inline]
    pub const fn wrap(self, value: i128) -> u64 {
        (value & ((1 << self.width()) - 1)) as u64
    }

    #[inline]
    pub const fn precision(self) -> u32 {
        match self {
            Self::F8e4m3 => 4,
            Self::F8e5m2 => 3,
            Self::F16 => 11,
            Self::Bf16 => 8,
            Self::F32 => 24,
            Self::F64 => 53,
            _ => panic!("only a floating-point type has a precision"),
        }
    }

    #[inline]
    pub const fn fraction_bits(self) -> u32 {
        self.precision() - 1
    }

    #[inline]
    pub const fn max_exponent(self) -> i32 {
        1 - self.min_exponent() + !self.has_infinity() as i32
    }

    #[inline]
    pub const fn min_exponent(self) -> i32 {
        2 - (1 << (self.width() - self.precision() - 1))
    }

    #[inline]
    pub const fn sign(self) -> u64 {
        1 << (self.width() - 1)
    }

    /// What follows the largest finite number, and what an overflow gives. In a type with no infinity it is NaN.
    #[inline]
    pub const fn infinity(self) -> u64 {
        self.sign() - if self.has_infinity() { 1 << self.fraction_bits() } else { 1 }
    }

    #[inline]
    pub const fn least_nan(self) -> u64 {
        self.infinity() + self.has_infinity() as u64
    }

    #[inline]
    pub fn max_finite(self) -> f64 {
        self.value(self.infinity() - 1)
    }

    /// The one NaN that stands for all of them.
    #[inline]
    pub const fn nan(self) -> u64 {
        self.infinity() | 1 << (self.fraction_bits() - 1)
    }

    #[inline]
    pub const fn is_nan(self, bits: u64) -> bool {
        self.is_float() && bits & !self.sign() >= self.least_nan()
    }

    pub const fn is_signalling(self, bits: u64) -> bool {
        self.is_nan(bits) && bits & self.nan() != self.nan()
    }

    #[inline]
    pub const fn canonical(self, bits: u64) -> u64 {
        if self.is_nan(bits) { self.nan() } else { bits }
    }

    #[inline]
    pub const fn bytes(self) -> usize {
        self.width() as usize / 8
    }

    #[inline]
    pub fn value(self, bits: u64) -> f64 {
        match self {
            Self::F8e4m3 | Self::F8e5m2 => self.fp8_value(bits),
            Self::F16 => f16::from_bits(bits as u16).to_f64_const(),
            Self::Bf16 => f32::from_bits((bits as u32) << 16).into(),
            Self::F32 => f32::from_bits(bits as u32).into(),
            Self::F64 => f64::from_bits(bits),
            _ => self.integer(bits) as f64,
        }
    }

    /// The nearest number, rounded once. An integer saturates, and is zero for NaN.
    #[inline]
    pub fn round(self, value: f64) -> u64 {
        // Through an f32 that is rounded to odd, since `half` misrounds from f64.
        let odd = || match value as f32 {
            nearest if !nearest.is_finite() || f64::from(nearest) == value => nearest,
            nearest => f32::from_bits((nearest.to_bits() - u32::from(f64::from(nearest).abs() > value.abs())) | 1),
        };
        self.canonical(match self {
            Self::F8e4m3 | Self::F8e5m2 => self.fp8_nearest(value),
            Self::F16 => f16::from_f32(odd()).to_bits().into(),
            Self::Bf16 => bf16::from_f32(odd()).to_bits().into(),
            Self::F32 => (value as f32).to_bits().into(),
            Self::F64 => value.to_bits(),
            _ => self.wrap((value.round_ties_even() as i128).clamp(self.limits()[0], self.limits()[1])),
        })
    }

    #[inline]
    pub const fn ordinal(self, bits: u64) -> Ordinal {
        match self {
            Self::U64 => (bits ^ self.sign()) as Ordinal,
            _ if !self.is_float() => self.integer(bits) as Ordinal,
            _ if bits & self.sign() == 0 => bits as Ordinal,
            _ => !((bits ^ self.sign()) as Ordinal),
        }
    }

    #[inline]
    pub const fn at(self, ordinal: Ordinal) -> u64 {
        match self {
            Self::U64 => ordinal as u64 ^ self.sign(),
            _ if !self.is_float() => self.wrap(ordinal as i128),
            _ if ordinal >= 0 => ordinal as u64,
            _ => !ordinal as u64 | self.sign(),
        }
    }

    #[inline]
    pub const fn is_subnormal(self, bits: u64) -> bool {
        self.is_float() && bits & !self.sign() != 0 && bits & !self.sign() < 1 << self.fraction_bits()
    }

    #[inline]
    pub fn min_normal(self) -> f64 {
        self.value(1 << self.fraction_bits())
    }

    /// How many steps lead from one number to the other. The two zeros count as one number.
    #[inline]
    pub fn steps_between(self, a: u64, b: u64) -> f64 {
        // The NaN of an overflow has lost its sign.
        let signed = |bits, other| if self.is_nan(bits) { bits | other & self.sign() } else { bits };
        let [a, b] = [signed(a, b), signed(b, a)].map(|bits| self.ordinal(bits));
        (a.abs_diff(b) - u64::from(self.is_float() && (a < 0) != (b < 0))) as f64
    }

    /// A relative error, in units of the gap between 1 and the next number.
    #[inline]
    pub fn in_epsilons(self, error: Figure) -> Figure {
        Figure(libm::scalbn(error.0, self.fraction_bits() as i32))
    }

    #[inline]
    pub fn ordinal_near(self, value: f64) -> Ordinal {
        let is_beyond = !self.has_infinity() && !value.is_nan();
        self.ordinal(self.round(if is_beyond { value.clamp(-self.max_finite(), self.max_finite()) } else { value }))
    }
}
