//! A kernel on the bytes of one register.
//!
//! A function's name tells only which registers its caller uses. The caller of an SSE function may well have FMA, and
//! that of an AVX-512 function may lack what Ice Lake added. So each one asks the CPU what it has.
//!
//! The bytes pass by reference. A copy in narrower pieces would stall the load that follows it.

use ulpwise::fearless_simd::Level;
use ulpwise::fearless_simd::prelude::*;

pub trait Kernel<const IN: usize, const OUT: usize> {
    type Element: SimdFloatElement;

    fn apply<S: Simd, V: SimdFloat<S, Element = Self::Element>>(arguments: [V; IN]) -> [V; OUT];
}

#[inline(always)]
pub fn of_128_bits<K: Kernel<IN, OUT>, const IN: usize, const OUT: usize>(
    arguments: &[[u8; 16]; IN],
    results: &mut [[u8; 16]; OUT],
) {
    match Level::new().as_avx2() {
        Some(avx2) => run::<K, _, _, _, _>(avx2, arguments, results),
        None => without_fma::<K, _, _>(arguments, results),
    }
}

#[inline(always)]
pub fn of_256_bits<K: Kernel<IN, OUT>, const IN: usize, const OUT: usize>(
    arguments: &[[u8; 32]; IN],
    results: &mut [[u8; 32]; OUT],
) {
    match Level::new().as_avx2() {
        Some(avx2) => run::<K, _, _, _, _>(avx2, arguments, results),
        None => by_halves(without_fma::<K, _, _>, arguments, results),
    }
}

#[inline(always)]
pub fn of_512_bits<K: Kernel<IN, OUT>, const IN: usize, const OUT: usize>(
    arguments: &[[u8; 64]; IN],
    results: &mut [[u8; 64]; OUT],
) {
    match Level::new().as_avx512() {
        Some(avx512) => run::<K, _, _, _, _>(avx512, arguments, results),
        None => by_halves(of_256_bits::<K, _, _>, arguments, results),
    }
}

#[inline(never)]
fn without_fma<K: Kernel<IN, OUT>, const IN: usize, const OUT: usize>(
    arguments: &[[u8; 16]; IN],
    results: &mut [[u8; 16]; OUT],
) {
    run::<K, _, _, _, _>(Level::baseline().as_sse2().expect("every x86-64 CPU has it"), arguments, results);
}

/// It is inlined, so that each half is copied in one piece.
#[inline(always)]
fn by_halves<const BYTES: usize, const HALF: usize, const IN: usize, const OUT: usize>(
    of_half: fn(&[[u8; HALF]; IN], &mut [[u8; HALF]; OUT]),
    arguments: &[[u8; BYTES]; IN],
    results: &mut [[u8; BYTES]; OUT],
) {
    for half in 0..2 {
        let mut found = [[0; HALF]; OUT];
        of_half(&arguments.map(|bytes| bytes.as_chunks().0[half]), &mut found);
        for (result, found) in results.iter_mut().zip(found) {
            result.as_chunks_mut().0[half] = found;
        }
    }
}

/// The arguments fill a register of `simd`, or have 128 bits.
#[inline(always)]
fn run<K: Kernel<IN, OUT>, S: Simd, const BYTES: usize, const IN: usize, const OUT: usize>(
    simd: S,
    arguments: &[[u8; BYTES]; IN],
    results: &mut [[u8; BYTES]; OUT],
) {
    simd.vectorize(
        #[inline(always)]
        move || {
            let mut vectors = [load(simd, &arguments[0]); IN];
            for (vector, bytes) in vectors.iter_mut().zip(arguments) {
                *vector = load::<S, <K::Element as SimdFloatElement>::Native<S>, BYTES>(simd, bytes);
            }
            for (bytes, vector) in results.iter_mut().zip(K::apply(vectors)) {
                bytes.copy_from_slice(&vector.to_bytes().as_slice()[..BYTES]);
            }
        },
    );
}

#[inline(always)]
fn load<S: Simd, V: SimdBase<S>, const BYTES: usize>(simd: S, bytes: &[u8; BYTES]) -> V {
    V::from_bytes(if const { BYTES == 16 } {
        V::ByteVector::block_splat(SimdBase::from_slice(simd, bytes))
    } else {
        V::ByteVector::from_slice(simd, bytes)
    })
}
