//! What kernels need to know of an instruction set, and the baseline one that every CPU of the target has.

use fearless_simd::prelude::*;
use fearless_simd::{Level, f32x4, f64x2};
use half::f16;
use half::slice::{HalfBitsSliceExt, HalfFloatSliceExt};

use super::register::Register;

/// An instruction set, and the vectors that suit it.
pub trait Isa: Simd {
    /// Whether a fused multiply-add is one instruction.
    const HAS_FMA: bool;
    /// Whether its registers can [`Register::frexp`].
    const HAS_NATIVE_FREXP: bool = false;
    /// Whether its registers can [`Register::lookup`] 16 entries of either type.
    const HAS_FAST_LOOKUP: bool = false;
    type F32: Register<Self, Element = f32> + SimdWiden<Self, Widened = Self::F64>;
    type F64: Register<Self, Element = f64> + SimdNarrow<Self, Narrowed = Self::F32>;

    /// `a * b + c`, rounded once.
    #[inline(always)]
    fn fma<V: SimdFloat<Self>>(a: V, b: V, c: V) -> V {
        // The emulation is some fifty instructions: too many to repeat at each use.
        #[inline(never)]
        fn emulated<S: Simd, V: SimdFloat<S>>(a: V, b: V, c: V) -> V {
            a.mul_add_precise(b, c)
        }
        if Self::HAS_FMA { a.mul_add_precise(b, c) } else { emulated(a, b, c) }
    }

    /// Asks for the cache line at `address`, which need not be valid.
    #[inline(always)]
    fn prefetch(self, _address: *const u8) {}

    /// From the bits of `f16` numbers.
    #[inline(always)]
    fn widen_f16(self, values: &[u16], wide: &mut [f32]) {
        values.reinterpret_cast::<f16>().convert_to_f32_slice(wide);
    }

    /// The other way, to the nearest or even.
    #[inline(always)]
    fn narrow_to_f16(self, wide: &[f32], values: &mut [u16]) {
        values.reinterpret_cast_mut::<f16>().convert_from_f32_slice(wide);
    }
}

// `Baseline` is what every CPU of the compilation target has.
cfg_select! {
    all(any(target_arch = "x86", target_arch = "x86_64"), target_feature = "sse2", target_feature = "fxsr") => {
        use fearless_simd::Sse2 as Baseline;
        pub const BASELINE: fn(Level) -> Option<Baseline> = Level::as_sse2;
    }
    all(target_arch = "aarch64", target_feature = "neon") => {
        use fearless_simd::Neon as Baseline;
        pub const BASELINE: fn(Level) -> Option<Baseline> = Level::as_neon;
    }
    all(target_arch = "wasm32", target_feature = "simd128") => {
        use fearless_simd::WasmSimd128 as Baseline;
        pub const BASELINE: fn(Level) -> Option<Baseline> = Level::as_wasm_simd128;
    }
    _ => {
        use fearless_simd::Fallback as Baseline;
        pub const BASELINE: fn(Level) -> Option<Baseline> = |_| Some(Baseline::new());
    }
}

impl Isa for Baseline {
    const HAS_FMA: bool = cfg!(all(target_arch = "aarch64", target_feature = "neon"));
    type F32 = f32x4<Self>;
    type F64 = f64x2<Self>;
}

impl Register<Baseline> for f32x4<Baseline> {}
impl Register<Baseline> for f64x2<Baseline> {}
