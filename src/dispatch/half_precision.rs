//! The 16-bit types, which are computed in `f32`.
//!
//! An `f32` result under 1 ULP is a neighbour of the exact value, and every midpoint of two 16-bit numbers is an `f32`.
//! So rounding it again is correct unless it is a midpoint itself. Those few are computed again in `f64`.

use core::cmp::Ordering;

use half::{bf16, f16};

use super::kernel::{Kernel, Ties};
use super::scalar_call;
use super::storage::{MAX_LANES, Storage};
use crate::lanes::{Backend, Isa, VectorLanes, power_of_two};
use crate::numeric::round_to_odd;

/// Which 16-bit type. It is a value and not a type parameter, so that the two share one copy of each kernel.
#[derive(Clone, Copy)]
pub enum HalfPrecision {
    F16,
    Bf16,
}

const MIN_NORMAL_F16: f64 = power_of_two(-14);

impl HalfPrecision {
    /// The `f32` results of one row, moved off any midpoint to the side of the exact value.
    #[inline]
    pub fn break_ties<K: Kernel<IN, OUT>, const IN: usize, const OUT: usize>(
        self,
        backend: Backend,
        arguments: [f32; IN],
        results: [f32; OUT],
    ) -> [f32; OUT] {
        match K::TIES {
            Ties::Recompute(tiebreak) if results.into_iter().any(|result| self.may_be_midpoint(result)) => {
                recompute_in_f64::<K, IN, OUT>(backend, arguments, tiebreak)
            }
            _ => results,
        }
    }

    /// True for every midpoint, and for a few other values.
    #[inline]
    fn may_be_midpoint(self, value: f32) -> bool {
        let (magnitude, min_normal) = (value.abs(), MIN_NORMAL_F16 as f32);
        match self {
            // Adding the smallest normal number gives a subnormal the same spare bits as a normal one.
            Self::F16 => {
                (magnitude + if magnitude < min_normal { min_normal } else { 0.0 }).to_bits() & 0x1fff == 0x1000
            }
            Self::Bf16 => value.to_bits() & 0xffff == 0x8000,
        }
    }

    /// Whether a lane [`HalfPrecision::may_be_midpoint`].
    #[inline(always)]
    fn any_midpoint<L: VectorLanes>(self, lanes: L) -> bool {
        match self {
            // The first test costs less, and all but one value in 4,096 fails it.
            Self::F16 => {
                L::any(lanes.has_fraction_bits(0xfff, 0)) && {
                    let magnitude = lanes.abs();
                    let lifted = magnitude.replace_if(magnitude.lt(MIN_NORMAL_F16), magnitude + MIN_NORMAL_F16);
                    L::any(lifted.has_fraction_bits(0x1fff, 0x1000))
                }
            }
            Self::Bf16 => L::any(lanes.has_fraction_bits(0xffff, 0x8000)),
        }
    }

    /// Leaves no midpoint of `bf16` numbers, not even an exact one.
    #[cold]
    #[inline(never)]
    fn break_ties_in_rows<K: Kernel<IN, OUT>, const IN: usize, const OUT: usize>(
        self,
        backend: Backend,
        arguments: &[[f32; MAX_LANES]; IN],
        results: &mut [[f32; MAX_LANES]; OUT],
    ) {
        for row in 0..MAX_LANES {
            let (given, found) = (arguments.each_ref().map(|it| it[row]), results.each_ref().map(|it| it[row]));
            for (column, settled) in self.break_ties::<K, IN, OUT>(backend, given, found).into_iter().enumerate() {
                results[column][row] =
                    if matches!(self, Self::Bf16) { bf16::from_f32(settled).to_f32() } else { settled };
            }
        }
    }
}

#[inline(always)]
fn to_arrays<L: VectorLanes<Float = f32>, const N: usize>(vectors: [L; N]) -> [[f32; MAX_LANES]; N] {
    let mut columns = [[0.0; MAX_LANES]; N];
    for i in 0..N {
        vectors[i].store(&mut columns[i][..L::LEN]);
    }
    columns
}

impl Storage for HalfPrecision {
    type Stored = u16;
    type Working = f32;

    #[inline(always)]
    fn padding(self) -> u16 {
        match self {
            Self::F16 => f16::from_f32_const(0.5).to_bits(),
            Self::Bf16 => bf16::from_f32_const(0.5).to_bits(),
        }
    }

    #[inline(always)]
    fn load<L: VectorLanes<Float = f32>>(self, isa: L::Isa, values: &[u16]) -> L {
        let wide = &mut [0.0; MAX_LANES][..L::LEN];
        match self {
            Self::F16 => isa.widen_f16(values, wide),
            Self::Bf16 => {
                for i in 0..L::LEN {
                    wide[i] = f32::from_bits(u32::from(values[i]) << 16);
                }
            }
        }
        L::load(isa, wide)
    }

    /// A NaN has no low bits to carry from, since it is a constant or an argument.
    #[inline(always)]
    fn store<L: VectorLanes<Float = f32>>(self, isa: L::Isa, lanes: L, ties: Ties, values: &mut [u16]) {
        match self {
            Self::F16 => isa.narrow_to_f16(&to_arrays([lanes])[0][..L::LEN], values),
            Self::Bf16 => {
                let to_nearest = match ties {
                    Ties::Recompute(_) => lanes.splat_bits(0x8000),
                    Ties::ToEven => lanes.splat_bits(0x7fff) + ((lanes.to_bits() >> 16) & lanes.splat_bits(1)),
                };
                let [wide] = to_arrays([L::from_bits(lanes.to_bits() + to_nearest)]);
                for i in 0..L::LEN {
                    values[i] = (wide[i].to_bits() >> 16) as u16;
                }
            }
        }
    }

    #[inline(always)]
    fn apply<K: Kernel<IN, OUT>, L: VectorLanes<Float = f32>, const IN: usize, const OUT: usize>(
        self,
        isa: L::Isa,
        arguments: [L; IN],
    ) -> [L; OUT] {
        let mut results = K::apply(arguments);
        if matches!(K::TIES, Ties::Recompute(_))
            && (self.any_midpoint(results[0]) || self.any_midpoint(results[OUT - 1]))
        {
            let mut columns = to_arrays(results);
            self.break_ties_in_rows::<K, IN, OUT>(Backend::of(isa), &to_arrays(arguments), &mut columns);
            for i in 0..OUT {
                results[i] = L::load(isa, &columns[i][..L::LEN]);
            }
        }
        results
    }
}

#[cold]
fn recompute_in_f64<K: Kernel<IN, OUT>, const IN: usize, const OUT: usize>(
    backend: Backend,
    arguments: [f32; IN],
    tiebreak: fn(&[f64], f64) -> Ordering,
) -> [f32; OUT] {
    let arguments = arguments.map(f64::from);
    scalar_call::call::<K, f64, IN, OUT>(backend, arguments).map(|value| {
        let odd = round_to_odd(value);
        if f64::from(odd) != value || value == 0.0 || !value.is_finite() {
            return odd;
        }
        round_to_odd(f64::from_bits(value.to_bits().wrapping_add_signed(tiebreak(&arguments, value.abs()) as i64)))
    })
}
