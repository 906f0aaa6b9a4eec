//! The 16-bit types, which are computed in `f32`. A slice goes through the `f32` loop a block at a time, until its
//! function has [a table](super::result_table).
//!
//! An `f32` result under 1 ULP is a neighbour of the exact value, and every midpoint of two 16-bit numbers is an `f32`.
//! So rounding it again is correct unless it is a midpoint itself. Those few are computed again in `f64`.

use core::array;

use half::{bf16, f16};

use super::columns::{BLOCK_LEN, Columns};
use super::kernel::{Kernel, Ties};
use super::scalar_call;
use super::slice_loop::MapSlices;
use crate::lanes::{Backend, Isa, IsaTask, power_of_two};
use crate::numeric::{Unrounded, round_to_odd};

/// Which 16-bit type. It is a value and not a type parameter, so that the two share their code.
#[derive(Clone, Copy)]
pub enum HalfPrecision {
    F16,
    Bf16,
}

/// Computes one row again, and moves its results off any midpoint, to the side of the exact value.
type Recompute<const IN: usize, const OUT: usize> = fn(HalfPrecision, Backend, [f32; IN]) -> [f32; OUT];

impl HalfPrecision {
    /// The `f32` results that round correctly.
    #[inline]
    pub fn call<K: Kernel<IN, OUT>, const IN: usize, const OUT: usize>(
        self,
        backend: Backend,
        arguments: [f32; IN],
    ) -> [f32; OUT] {
        let results = scalar_call::call::<K, f32, IN, OUT>(backend, arguments);
        match recompute::<K, IN, OUT>() {
            Some(recompute) if self.may_have_midpoint(&results) => recompute(self, backend, arguments),
            _ => results,
        }
    }

    /// Only the best back end has tables, so that what is measured on another is its own work.
    #[inline]
    pub fn map<K: Kernel<IN, OUT>, const IN: usize, const OUT: usize>(
        self,
        backend: Backend,
        columns: Columns<u16, IN, OUT>,
    ) {
        let compute = |columns: Columns<u16, IN, OUT>| {
            // Each block has a fixed cost, and so has clearing the room for one.
            let by_blocks = if columns.len() <= BLOCK_LEN {
                Self::by_blocks::<BLOCK_LEN, IN, OUT>
            } else {
                Self::by_blocks::<{ 2 * BLOCK_LEN }, IN, OUT>
            };
            by_blocks(self, backend, columns, K::map_slices, recompute::<K, IN, OUT>());
        };
        match K::result_tables() {
            Some(tables) if backend.is_best() => tables[self as usize].map(columns, &compute),
            _ => compute(columns),
        }
    }

    #[inline(never)]
    fn by_blocks<const LEN: usize, const IN: usize, const OUT: usize>(
        self,
        backend: Backend,
        mut columns: Columns<u16, IN, OUT>,
        map: fn(Backend, &mut Columns<f32, IN, OUT>),
        recompute: Option<Recompute<IN, OUT>>,
    ) {
        let (mut arguments, mut results) = ([Block([0.0; LEN]); IN], [Block([0.0; LEN]); OUT]);
        while columns.len() > 0 {
            let len = columns.len().min(LEN);
            for (column, wide) in arguments.iter_mut().enumerate() {
                backend.run(Widen(self, &columns.argument(column)[..len], &mut wide.0[..len]));
            }
            let wide_results = results.each_mut().map(|it| &mut it.0[..len]);
            map(backend, &mut Columns::new(arguments.each_ref().map(|it| &it.0[..len]), wide_results));
            for (column, wide) in results.iter().enumerate() {
                let narrow = &mut columns.result(column)[..len];
                backend.run(Narrow(self, &wide.0[..len], narrow));
                let Some(recompute) = recompute else { continue };
                let mut row = 0;
                while let Some(skipped) = backend.run(FindMidpoint(self, &wide.0[row..len])) {
                    row += skipped;
                    narrow[row] =
                        self.narrow(recompute(self, backend, array::from_fn(|i| arguments[i].0[row]))[column]);
                    row += 1;
                }
            }
            columns.advance(len);
        }
    }

    #[inline]
    fn narrow(self, value: f32) -> u16 {
        match self {
            Self::F16 => f16::from_f32(value).to_bits(),
            Self::Bf16 => bf16::from_f32(value).to_bits(),
        }
    }

    /// Zero for every midpoint, and for a few other values.
    #[inline(always)]
    fn bits_off_midpoint(self, value: f32) -> u32 {
        let (magnitude, min_normal) = (value.abs(), power_of_two(-14) as f32);
        match self {
            // Adding the smallest normal number gives a subnormal the same spare bits as a normal one.
            Self::F16 => {
                (magnitude + if magnitude < min_normal { min_normal } else { 0.0 }).to_bits() & 0x1fff ^ 0x1000
            }
            Self::Bf16 => value.to_bits() & 0xffff ^ 0x8000,
        }
    }

    /// Without an early exit, this is one vectorised pass.
    #[inline(always)]
    fn may_have_midpoint(self, values: &[f32]) -> bool {
        let mut least = u32::MAX;
        for &value in values {
            least = least.min(self.bits_off_midpoint(value));
        }
        least == 0
    }
}

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Block<const LEN: usize>([f32; LEN]);

struct Widen<'a>(HalfPrecision, &'a [u16], &'a mut [f32]);

impl IsaTask for Widen<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Isa>(self, isa: S) {
        let Self(ty, values, wide) = self;
        match ty {
            HalfPrecision::F16 => isa.widen_f16(values, wide),
            HalfPrecision::Bf16 => {
                for (wide, &value) in wide.iter_mut().zip(values) {
                    *wide = f32::from_bits(u32::from(value) << 16);
                }
            }
        }
    }
}

/// To the nearest or even.
struct Narrow<'a>(HalfPrecision, &'a [f32], &'a mut [u16]);

impl IsaTask for Narrow<'_> {
    type Output = ();

    /// A NaN has no low bits to carry from, since it is a constant or an argument.
    #[inline(always)]
    fn run<S: Isa>(self, isa: S) {
        let Self(ty, wide, values) = self;
        match ty {
            HalfPrecision::F16 => isa.narrow_to_f16(wide, values),
            HalfPrecision::Bf16 => {
                for (value, wide) in values.iter_mut().zip(wide) {
                    *value = (wide.to_bits().wrapping_add(0x7fff + (wide.to_bits() >> 16 & 1)) >> 16) as u16;
                }
            }
        }
    }
}

struct FindMidpoint<'a>(HalfPrecision, &'a [f32]);

impl IsaTask for FindMidpoint<'_> {
    type Output = Option<usize>;

    #[inline(always)]
    fn run<S: Isa>(self, _: S) -> Option<usize> {
        let Self(ty, values) = self;
        if !ty.may_have_midpoint(values) {
            return None;
        }
        let mut first = 0;
        while values.get(first..first + 16).is_some_and(
            #[inline(always)]
            |chunk| !ty.may_have_midpoint(chunk),
        ) {
            first += 16;
        }
        (first..values.len()).find(|&row| ty.bits_off_midpoint(values[row]) == 0)
    }
}

#[inline(always)]
fn recompute<K: Kernel<IN, OUT>, const IN: usize, const OUT: usize>() -> Option<Recompute<IN, OUT>> {
    if const { matches!(K::TIES, Ties::ToEven) } { None } else { Some(recompute_in_f64::<K, IN, OUT>) }
}

#[cold]
fn recompute_in_f64<K: Kernel<IN, OUT>, const IN: usize, const OUT: usize>(
    ty: HalfPrecision,
    backend: Backend,
    arguments: [f32; IN],
) -> [f32; OUT] {
    let arguments = arguments.map(f64::from);
    if let Some(rest) = const { K::REST } {
        return rest(backend, arguments).map(match ty {
            HalfPrecision::F16 => |result: Unrounded| result.round::<f16>().to_f32(),
            HalfPrecision::Bf16 => |result: Unrounded| result.round::<bf16>().to_f32(),
        });
    }
    scalar_call::call::<K, f64, IN, OUT>(backend, arguments).map(|value| {
        let odd = round_to_odd(value);
        match K::TIES {
            Ties::Recompute(tiebreak) if f64::from(odd) == value && value != 0.0 && value.is_finite() => {
                let side = tiebreak(&arguments, value.abs());
                round_to_odd(f64::from_bits(value.to_bits().wrapping_add_signed(side as i64)))
            }
            _ => odd,
        }
    })
}
