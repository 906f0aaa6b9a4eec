//! The four number types, and how each one reaches a kernel.

use core::iter::{Product, Sum};
use core::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Rem, RemAssign, Sub, SubAssign};

use half::{bf16, f16};

use super::columns::Columns;
use super::half_precision::HalfPrecision;
use super::kernel::Kernel;
use super::scalar_call;
use super::slice_loop::MapSlices;
use crate::lanes::Backend;
use crate::numeric::Format;

/// A floating-point type that the functions accept: [`f16`](struct@f16), [`bf16`], `f32` or `f64`.
///
/// Use it as a bound, to write code that is generic over the four. Such code has the arithmetic operators, comparisons,
/// `sum` and `product`, and takes its constants from [`accurate::from_f64`](crate::accurate::from_f64).
///
/// ```
/// use ulpwise::{Real, accurate, f16};
///
/// fn mean_of_squares<T: Real>(values: &[T]) -> T {
///     values.iter().map(|&x| x * x).sum::<T>() / accurate::from_f64(values.len() as f64)
/// }
///
/// assert_eq!(mean_of_squares(&[1.0_f32, 3.0]), 5.0);
/// assert_eq!(mean_of_squares(&[f16::ONE; 3]), f16::ONE);
/// ```
///
/// All four types implement the traits of `num-traits` too, so a bound may be `Real + num_traits::Float`. `Real` does
/// not imply those, since their methods, such as `x.exp()`, are not this crate's and keep none of its promises.
///
/// It is sealed, so no other type can implement it.
pub trait Real:
    Element
    + PartialOrd
    + Neg<Output = Self>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Rem<Output = Self>
    + AddAssign
    + SubAssign
    + MulAssign
    + DivAssign
    + RemAssign
    + Sum
    + Product
{
}

impl Real for f16 {}
impl Real for bf16 {}
impl Real for f32 {}
impl Real for f64 {}

/// A [`Real`] of at most 32 bits: [`f16`](struct@f16), [`bf16`] or `f32`.
///
/// It bounds the functions of [`nearest`](crate::nearest) that have no `f64` form. It is sealed too.
#[diagnostic::on_unimplemented(
    message = "this function is not correctly rounded in `{Self}`",
    note = "it takes `f16`, `bf16` and `f32`; the function of the same name in `ulpwise::accurate` takes `f64` too"
)]
pub trait UpToF32: Real {}

impl UpToF32 for f16 {}
impl UpToF32 for bf16 {}
impl UpToF32 for f32 {}

/// The part of [`Real`] that users cannot name.
pub trait Element: Format + Default + Send + Sync + 'static {
    /// The type that it is computed in.
    type Working: crate::lanes::Float;

    fn widen(self) -> Self::Working;
    fn narrow(value: Self::Working) -> Self;

    fn call<K: Kernel<IN, OUT>, const IN: usize, const OUT: usize>(
        backend: Backend,
        arguments: [Self; IN],
    ) -> [Self; OUT];

    fn map<K: Kernel<IN, OUT>, const IN: usize, const OUT: usize>(backend: Backend, columns: Columns<Self, IN, OUT>);
}

macro_rules! full_precision_type {
    ($type:ty) => {
        impl Element for $type {
            type Working = Self;

            #[inline]
            fn widen(self) -> Self {
                self
            }

            #[inline]
            fn narrow(value: Self) -> Self {
                value
            }

            #[inline]
            fn call<K: Kernel<IN, OUT>, const IN: usize, const OUT: usize>(
                backend: Backend,
                arguments: [Self; IN],
            ) -> [Self; OUT] {
                scalar_call::call::<K, Self, IN, OUT>(backend, arguments)
            }

            #[inline]
            fn map<K: Kernel<IN, OUT>, const IN: usize, const OUT: usize>(
                backend: Backend,
                mut columns: Columns<Self, IN, OUT>,
            ) {
                K::map_slices(backend, &mut columns);
            }
        }
    };
}

full_precision_type!(f32);
full_precision_type!(f64);

macro_rules! half_precision_type {
    ($type:ty, $precision:expr) => {
        impl Element for $type {
            type Working = f32;

            #[inline]
            fn widen(self) -> f32 {
                self.to_f32()
            }

            #[inline]
            fn narrow(value: f32) -> Self {
                Self::from_f32(value)
            }

            #[inline]
            fn call<K: Kernel<IN, OUT>, const IN: usize, const OUT: usize>(
                backend: Backend,
                arguments: [Self; IN],
            ) -> [Self; OUT] {
                $precision.call::<K::For16Bits, IN, OUT>(backend, arguments.map(Self::widen)).map(Self::narrow)
            }

            #[inline]
            fn map<K: Kernel<IN, OUT>, const IN: usize, const OUT: usize>(
                backend: Backend,
                columns: Columns<Self, IN, OUT>,
            ) {
                // SAFETY: both types are transparent wrappers of their bits.
                $precision.map::<K::For16Bits, IN, OUT>(backend, unsafe { columns.cast() });
            }
        }
    };
}

half_precision_type!(f16, HalfPrecision::F16);
half_precision_type!(bf16, HalfPrecision::Bf16);
