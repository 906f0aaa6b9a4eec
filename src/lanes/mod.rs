//! The operations that kernels are written in, and the back ends that run them.
//!
//! Every operation has one exactly specified result, so a kernel gives the same bits on every back end.
//!
//! A kernel is inlined whole into a function that is compiled for its instruction set. Without optimisation, each
//! inlined temporary keeps its own place on the stack, and they add up to megabytes. So with debug assertions, which
//! are all that tells of a debug build, the operations here and in `numeric` are calls, as are the longest steps of
//! the kernels.

mod backend;
mod float;
mod isa;
mod native;
mod opaque;
mod pair;
mod portable;
#[cfg(feature = "registry-recording")]
pub mod recording;
mod register;
mod scalar;
#[cfg(feature = "registry-recording")]
pub mod tracing;
mod vector;
#[cfg(target_arch = "x86_64")]
mod x86;

use core::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Neg, Not, Shl, Shr, Sub};

pub use backend::{Backend, IsaTask, run_inline};
pub use float::{Float, PairTable, PerType, Table, power_of_two};
pub use isa::Isa;
pub use native::NativeLanes;
pub use pair::Pair;
pub use register::MAX_LANES;
pub use scalar::{OneLane, Scalar};
pub use vector::{Vector, VectorLanes};

/// One or more floats, worked on side by side. An `f64` operand is a constant, rounded to the lanes' type.
pub trait Lanes: Copy + Arithmetic<Self> + Arithmetic<f64> + Neg<Output = Self> {
    type Float: Float;
    type Bits: Bits;
    type Mask: Copy + BitAnd<Output = Self::Mask> + BitOr<Output = Self::Mask> + Not<Output = Self::Mask>;
    /// The lanes that [`Lanes::in_f64`] works in.
    type Wide: Lanes<Float = f64>;

    /// Whether [`Lanes::frexp_normal`] takes every argument as [`Lanes::frexp_any`] does.
    const HAS_NATIVE_FREXP: bool = false;

    /// `value` in every lane. `self` only names the back end.
    fn splat(self, value: f64) -> Self;
    fn splat_bits(self, bits: u64) -> Self::Bits;
    fn to_bits(self) -> Self::Bits;
    fn from_bits(bits: Self::Bits) -> Self;

    /// `self * factor + term`, rounded once.
    fn mul_add(self, factor: impl Operand<Self>, term: impl Operand<Self>) -> Self;
    /// The nearest integer, ties to even.
    fn rint(self) -> Self;
    fn floor(self) -> Self;
    fn sqrt(self) -> Self;

    fn lt(self, other: impl Operand<Self>) -> Self::Mask;
    fn le(self, other: impl Operand<Self>) -> Self::Mask;
    fn eq(self, other: impl Operand<Self>) -> Self::Mask;
    fn is_sign_negative(self) -> Self::Mask;
    fn select(mask: Self::Mask, if_true: Self, if_false: Self) -> Self;

    /// `table[index % table.len()]`. The length is a power of two.
    fn lookup(table: Table, index: Self::Bits) -> Self;

    /// The same, for a table with two entries to a row.
    fn lookup_pair(table: PairTable, index: Self::Bits) -> [Self; 2];

    /// The entries of two `tables` at once. `paired` holds their entries side by side, for a back end that must load
    /// each lane on its own.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn lookup_two_tables(tables: [Table; 2], _paired: PairTable, index: Self::Bits) -> [Self; 2] {
        [Self::lookup(tables[0], index), Self::lookup(tables[1], index)]
    }

    /// The same for four tables of `f32`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn lookup_four_tables(tables: [Table; 4], _rows: &[[f32; 4]], index: Self::Bits) -> [Self; 4] {
        portable::lookup_each(tables, index)
    }

    /// The rare path: `rare()` in the lanes of `mask` and `usual` in the others. `rare` runs only if a lane needs it.
    /// Mark the closure `#[inline(always)]`, or it is compiled without the back end's instruction set.
    fn patch<const N: usize>(usual: [Self; N], mask: Self::Mask, rare: impl FnOnce() -> [Self; N]) -> [Self; N];

    /// `self`, with `slow` of the arguments in the lanes of `mask`. It takes one lane at a time, so it may branch and loop.
    /// A back end that computes nothing cannot follow it, and has NaN there.
    fn patch_one_by_one<const IN: usize>(self, mask: Self::Mask, _: [Self; IN], _slow: fn([f64; IN]) -> f64) -> Self {
        self.replace_if(mask, f64::NAN)
    }

    /// [`Lanes::patch`] where `|x|` is above `limit`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn patch_beyond<const N: usize>(
        usual: [Self; N],
        x: Self,
        limit: f64,
        rare: impl FnOnce() -> [Self; N],
    ) -> [Self; N] {
        Self::patch(usual, x.abs().gt(limit), rare)
    }

    /// `kernel` on the arguments as `f64`, with its results rounded to the lanes' type. Mark it as for `patch`.
    fn in_f64<const IN: usize, const OUT: usize>(
        arguments: [Self; IN],
        kernel: impl Fn([Self::Wide; IN]) -> [Self::Wide; OUT],
    ) -> [Self; OUT];

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn gt(self, other: impl Operand<Self>) -> Self::Mask {
        other.to_lanes(self).lt(self)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn ge(self, other: impl Operand<Self>) -> Self::Mask {
        other.to_lanes(self).le(self)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_nan(self) -> Self::Mask {
        !self.eq(self)
    }

    /// Where the fraction bits of `mask` are `pattern`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn has_fraction_bits(self, mask: u64, pattern: u64) -> Self::Mask {
        let one = self.splat(1.0).to_bits();
        let masked = (self.to_bits() & self.splat_bits(mask)) | one;
        Self::from_bits(masked).eq(Self::from_bits(self.splat_bits(pattern) | one))
    }

    /// Finite, and at least the smallest normal number.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_positive_normal(self) -> Self::Mask {
        portable::is_positive_normal(self)
    }

    /// `value` in the lanes of `mask`, and `self` in the others.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn replace_if(self, mask: Self::Mask, value: impl Operand<Self>) -> Self {
        Self::select(mask, value.to_lanes(self), self)
    }

    /// The smaller of the two. If either is NaN it gives `self`, as C++'s `std::min` does and `f64::min` does not.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn min(self, limit: impl Operand<Self>) -> Self {
        self.replace_if(self.gt(limit), limit)
    }

    /// The larger of the two. If either is NaN it gives `self`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn max(self, limit: impl Operand<Self>) -> Self {
        self.replace_if(self.lt(limit), limit)
    }

    /// Clamped to `[-limit, limit]`. A NaN stays.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn clamp_magnitude(self, limit: f64) -> Self {
        self.min(limit).max(-limit)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn abs(self) -> Self {
        Self::from_bits(self.to_bits() & self.splat_bits(Self::Float::SIGN - 1))
    }

    /// Negated in the lanes where `other` has its sign bit set.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn mulsign(self, other: Self) -> Self {
        Self::from_bits(self.to_bits() ^ (other.to_bits() & self.splat_bits(Self::Float::SIGN)))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn copysign(self, other: Self) -> Self {
        let sign = self.splat_bits(Self::Float::SIGN);
        Self::from_bits(self.to_bits() ^ ((self.to_bits() ^ other.to_bits()) & sign))
    }

    /// `self * 2^n`, rounded once, for `|self|` in `[2^-50, 2^50]` and any integer `n`. Zero stays zero.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn ldexp(self, n: Self) -> Self {
        portable::ldexp(self, n)
    }

    /// `self * power`, where `power` is `2^floor(n)`. A back end uses whichever of the two costs less.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn ldexp_normal(self, _n: Self, power: Self) -> Self {
        self * power
    }

    /// `2^self`, for an integer in the range of normal exponents.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn exp2_of_integer(self) -> Self {
        let biased = self + (Self::Float::SHIFTER + f64::from(Self::Float::BIAS));
        Self::from_bits(biased.to_bits() << Self::Float::FRACTION_BITS)
    }

    /// `(m, k)` with `self = m * 2^k` and `m` in `[lowest, 2 * lowest)`, for a positive normal `self`.
    /// `lowest` is in `(0.5, 1]`, where C's `frexp` has 0.5.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn frexp_normal_from(self, lowest: f64) -> (Self, Self) {
        let (m, k) = portable::split(self, lowest);
        (m, k - portable::exponent_offset::<Self>())
    }

    /// As [`Lanes::frexp_normal_from`], with `m` in `[1, 2)`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn frexp_normal(self) -> (Self, Self) {
        self.frexp_normal_from(1.0)
    }

    /// As [`Lanes::frexp_normal`], for every argument. Zero and infinity give 1 and an infinite `k`. Below zero, and
    /// for NaN, `m` or `k` is NaN.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn frexp_any(self) -> (Self, Self) {
        if Self::HAS_NATIVE_FREXP { self.frexp_normal() } else { portable::frexp_any(self) }
    }

    /// As [`Lanes::frexp_normal_from`], for subnormal numbers too.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn frexp_finite_from(self, lowest: f64) -> (Self, Self) {
        let subnormal = self.lt(Self::Float::MIN_NORMAL);
        let (m, k) = self.replace_if(subnormal, self * power_of_two(64)).frexp_normal_from(lowest);
        (m, k.replace_if(subnormal, k - 64.0))
    }
}

/// [`Lanes::patch`] for one result: `patch!(usual, mask, rare)`, or `patch!(usual, |x| > limit, rare)`.
macro_rules! patch {
    ($usual:expr, |$x:ident| > $limit:expr, $rare:expr $(,)?) => {
        $crate::lanes::Lanes::patch_beyond(
            [$usual],
            $x,
            $limit,
            #[cfg_attr(not(debug_assertions), inline(always))]
            || [$rare],
        )[0]
    };
    ($usual:expr, $mask:expr, $rare:expr $(,)?) => {
        $crate::lanes::Lanes::patch(
            [$usual],
            $mask,
            #[cfg_attr(not(debug_assertions), inline(always))]
            || [$rare],
        )[0]
    };
}

/// [`Lanes::in_f64`] for one result, of the variables with these names: `in_f64!(|x, y| pow(x, y))`.
macro_rules! in_f64 {
    (|$($argument:ident),+| $result:expr) => {
        $crate::lanes::Lanes::in_f64(
            [$($argument),+],
            #[cfg_attr(not(debug_assertions), inline(always))]
            |[$($argument),+]| [$result],
        )[0]
    };
}

pub(crate) use {in_f64, patch};

/// The lanes' bit patterns, as unsigned integers that wrap.
pub trait Bits:
    Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
}

pub trait Arithmetic<Rhs>:
    Add<Rhs, Output = Self> + Sub<Rhs, Output = Self> + Mul<Rhs, Output = Self> + Div<Rhs, Output = Self> + Sized
{
}

impl<T, Rhs> Arithmetic<Rhs> for T where
    T: Add<Rhs, Output = T> + Sub<Rhs, Output = T> + Mul<Rhs, Output = T> + Div<Rhs, Output = T>
{
}

/// Lanes, or a constant for every lane.
pub trait Operand<L>: Copy {
    fn to_lanes(self, lanes: L) -> L;
}

impl<L: Lanes> Operand<L> for L {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn to_lanes(self, _: L) -> L {
        self
    }
}

impl<L: Lanes> Operand<L> for f64 {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn to_lanes(self, lanes: L) -> L {
        lanes.splat(self)
    }
}

/// Implements the operators of [`Lanes`] and [`Bits`] for a back end's two wrappers, from those of their first field.
macro_rules! forward_operators {
    ($lanes:ident, $bits:ident, $count:ty) => {
        forward_operators!(@float $lanes: Add add, Sub sub, Mul mul, Div div);
        forward_operators!(@binary $bits: Add add, Sub sub, BitAnd bitand, BitOr bitor, BitXor bitxor);
        forward_operators!(@shift $bits, $count: Shl shl, Shr shr);

        impl<T: Float, S: Isa> Bits for $bits<T, S> {}

        impl<T: Float, S: Isa> core::ops::Neg for $lanes<T, S> {
            type Output = Self;
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn neg(self) -> Self {
                Self(-self.0, self.1)
            }
        }
    };
    (@float $type:ident: $($trait:ident $method:ident),*) => {$(
        forward_operators!(@binary $type: $trait $method);

        impl<T: Float, S: Isa> core::ops::$trait<f64> for $type<T, S> {
            type Output = Self;
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn $method(self, constant: f64) -> Self {
                core::ops::$trait::$method(self, self.splat(constant))
            }
        }
    )*};
    (@binary $type:ident: $($trait:ident $method:ident),*) => {$(
        impl<T: Float, S: Isa> core::ops::$trait for $type<T, S> {
            type Output = Self;
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn $method(self, other: Self) -> Self {
                Self(core::ops::$trait::$method(self.0, other.0), self.1)
            }
        }
    )*};
    (@shift $type:ident, $count:ty: $($trait:ident $method:ident),*) => {$(
        impl<T: Float, S: Isa> core::ops::$trait<u32> for $type<T, S> {
            type Output = Self;
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn $method(self, count: u32) -> Self {
                Self(core::ops::$trait::$method(self.0, count as $count), self.1)
            }
        }
    )*};
}
use forward_operators;
