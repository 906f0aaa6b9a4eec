//! The four number types, and how each one reaches a kernel.

use core::cmp::Ordering;

use half::{bf16, f16};

use crate::lanes::{Backend, power_of_two, short};
use crate::numeric::{Format, round_to_odd};
use crate::slice::{self, Columns, Kernel, Ties};

/// [`f16`](struct@f16), [`bf16`], `f32` or `f64`. No other type can implement it.
pub trait Real: Element {}

impl Real for f16 {}
impl Real for bf16 {}
impl Real for f32 {}
impl Real for f64 {}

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

/// Elements that are staged on the stack at a time.
pub const BLOCK: usize = 256;

macro_rules! working_type {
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
                slice::call::<K, Self, IN, OUT>(backend, arguments)
            }

            #[inline]
            fn map<K: Kernel<IN, OUT>, const IN: usize, const OUT: usize>(
                backend: Backend,
                columns: Columns<Self, IN, OUT>,
            ) {
                slice::map::<K, Self, IN, OUT>(backend, columns);
            }
        }
    };
}

working_type!(f32);
working_type!(f64);

/// A 16-bit type, computed in `f32`.
///
/// An `f32` result under 1 ULP is a neighbour of the exact value, and every midpoint of two 16-bit numbers is an `f32`.
/// So rounding it again is correct unless it is a midpoint itself. Those few are computed again in `f64`.
trait Short: Element<Working = f32> {
    const WIDEN_ALL: fn(Backend, &[Self], &mut [f32]);
    const NARROW_ALL: fn(Backend, &[f32], &mut [Self]);

    /// True for every midpoint, and for a few other values.
    fn may_be_midpoint(value: f32) -> bool;
}

impl Short for f16 {
    const WIDEN_ALL: fn(Backend, &[Self], &mut [f32]) = short::widen_f16;
    const NARROW_ALL: fn(Backend, &[f32], &mut [Self]) = short::narrow_to_f16;

    #[inline]
    fn may_be_midpoint(value: f32) -> bool {
        // Adding the smallest normal number gives a subnormal the same spare bits as a normal one.
        const MIN_NORMAL: f32 = power_of_two(-14) as f32;
        let magnitude = value.abs();
        (magnitude + if magnitude < MIN_NORMAL { MIN_NORMAL } else { 0.0 }).to_bits() & 0x1fff == 0x1000
    }
}

impl Short for bf16 {
    const WIDEN_ALL: fn(Backend, &[Self], &mut [f32]) = short::widen_bf16;
    const NARROW_ALL: fn(Backend, &[f32], &mut [Self]) = short::narrow_to_bf16;

    #[inline]
    fn may_be_midpoint(value: f32) -> bool {
        value.to_bits() & 0xffff == 0x8000
    }
}

fn has_midpoint<T: Short>(backend: Backend, values: &[f32]) -> bool {
    // A fold has no early exit, so it vectorises.
    backend.widely(
        #[inline(always)]
        move || values.iter().fold(0, |any, &value| any | u32::from(T::may_be_midpoint(value))) != 0,
    )
}

macro_rules! short_type {
    ($type:ty) => {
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
                let arguments = arguments.map(Self::widen);
                let mut results = f32::call::<K, IN, OUT>(backend, arguments);
                if let Ties::Broken(side) = K::TIES
                    && results.into_iter().any(Self::may_be_midpoint)
                {
                    results = break_tie::<K, IN, OUT>(backend, arguments, side);
                }
                results.map(Self::narrow)
            }

            #[inline]
            fn map<K: Kernel<IN, OUT>, const IN: usize, const OUT: usize>(
                backend: Backend,
                columns: Columns<Self, IN, OUT>,
            ) {
                map_short::<K, Self, IN, OUT>(backend, columns);
            }
        }
    };
}

short_type!(f16);
short_type!(bf16);

fn map_short<K: Kernel<IN, OUT>, T: Short, const IN: usize, const OUT: usize>(
    backend: Backend,
    mut columns: Columns<T, IN, OUT>,
) {
    let (mut arguments, mut results) = ([[0.0; BLOCK]; IN], [[0.0; BLOCK]; OUT]);
    for start in (0..columns.len()).step_by(BLOCK) {
        let len = BLOCK.min(columns.len() - start);
        for (column, wide) in arguments.iter_mut().enumerate() {
            T::WIDEN_ALL(backend, &columns.argument(column)[start..][..len], &mut wide[..len]);
        }
        let block = Columns::new(
            arguments.each_ref().map(|column| &column[..len]),
            results.each_mut().map(|column| &mut column[..len]),
        );
        f32::map::<K, IN, OUT>(backend, block);
        for (column, wide) in results.iter_mut().enumerate() {
            let wide = &mut wide[..len];
            if let Ties::Broken(side) = K::TIES
                && has_midpoint::<T>(backend, wide)
            {
                for (row, value) in wide.iter_mut().enumerate().filter(|(_, value)| T::may_be_midpoint(**value)) {
                    *value = break_tie::<K, IN, OUT>(backend, arguments.each_ref().map(|wide| wide[row]), side)[column];
                }
            }
            T::NARROW_ALL(backend, wide, &mut columns.result(column)[start..][..len]);
        }
    }
}

#[cold]
fn break_tie<K: Kernel<IN, OUT>, const IN: usize, const OUT: usize>(
    backend: Backend,
    arguments: [f32; IN],
    side: fn(&[f64], f64) -> Ordering,
) -> [f32; OUT] {
    let arguments = arguments.map(f64::from);
    f64::call::<K, IN, OUT>(backend, arguments).map(|value| {
        let odd = round_to_odd(value);
        if f64::from(odd) != value || value == 0.0 || !value.is_finite() {
            return odd;
        }
        round_to_odd(f64::from_bits(value.to_bits().wrapping_add_signed(side(&arguments, value.abs()) as i64)))
    })
}
