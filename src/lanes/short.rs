//! Slices of 16-bit numbers to and from `f32`. Those of the `half` crate make a call for every eight.

use half::{bf16, f16};

use super::Backend;

#[inline]
fn convert<A: Copy, B>(backend: Backend, from: &[A], to: &mut [B], one: impl Fn(A) -> B) {
    backend.widely(
        #[inline(always)]
        move || from.iter().zip(to).for_each(|(&from, to)| *to = one(from)),
    );
}

pub fn widen_bf16(backend: Backend, values: &[bf16], wide: &mut [f32]) {
    convert(backend, values, wide, |value| f32::from_bits(u32::from(value.to_bits()) << 16));
}

pub fn narrow_to_bf16(backend: Backend, wide: &[f32], values: &mut [bf16]) {
    convert(backend, wide, values, |value| {
        let bits = if value.is_nan() { value.to_bits() & !0xffff | 1 << 22 } else { value.to_bits() };
        bf16::from_bits(((bits + 0x7fff + (bits >> 16 & 1)) >> 16) as u16)
    });
}

pub fn widen_f16(backend: Backend, values: &[f16], wide: &mut [f32]) {
    let done = cfg_select! {
        target_arch = "x86_64" => backend.as_avx2().map_or(0, |avx2| f16c::widen(avx2, values, wide)),
        _ => 0,
    };
    convert(backend, &values[done..], &mut wide[done..], f16::to_f32);
}

pub fn narrow_to_f16(backend: Backend, wide: &[f32], values: &mut [f16]) {
    let done = cfg_select! {
        target_arch = "x86_64" => backend.as_avx2().map_or(0, |avx2| f16c::narrow(avx2, wide, values)),
        _ => 0,
    };
    convert(backend, &wide[done..], &mut values[done..], f16::from_f32);
}

/// Each converts the whole groups of eight, and returns how many numbers that is.
#[cfg(target_arch = "x86_64")]
mod f16c {
    use core::arch::x86_64::{_MM_FROUND_TO_NEAREST_INT, _mm256_cvtph_ps, _mm256_cvtps_ph};

    use fearless_simd::prelude::*;
    use fearless_simd::{f32x8, u16x8};
    use half::f16;
    use half::slice::HalfFloatSliceExt;

    fearless_simd::kernel!(
        pub fn widen(avx2: Avx2, values: &[f16], wide: &mut [f32]) -> usize {
            for (values, wide) in values.reinterpret_cast().chunks_exact(8).zip(wide.chunks_exact_mut(8)) {
                f32x8::simd_from(avx2, _mm256_cvtph_ps(u16x8::from_slice(avx2, values).into())).store_slice(wide);
            }
            values.len() / 8 * 8
        }
    );

    fearless_simd::kernel!(
        pub fn narrow(avx2: Avx2, wide: &[f32], values: &mut [f16]) -> usize {
            for (wide, values) in wide.chunks_exact(8).zip(values.reinterpret_cast_mut().chunks_exact_mut(8)) {
                let rounded = _mm256_cvtps_ph::<_MM_FROUND_TO_NEAREST_INT>(f32x8::from_slice(avx2, wide).into());
                u16x8::simd_from(avx2, rounded).store_slice(values);
            }
            wide.len() / 8 * 8
        }
    );
}
