//! A kernel on one register of each width.
//!
//! A function's name tells only which registers its caller uses. The caller of an SSE function may well have FMA, and
//! that of an AVX-512 function may lack what Ice Lake added. So each one asks what the CPU has.
//!
//! A call lasts a few nanoseconds, so the usual way is a test of one flag and a jump, with the arguments still in their
//! registers. That is why all share a prototype: two arguments, of which a kernel may ignore the second, and a place for
//! a second result, which only a kernel that has one writes to.

use std::arch::x86_64::{__m128, __m256, __m512};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use bytemuck::{Pod, bytes_of, must_cast, pod_read_unaligned};
use ulpwise::fearless_simd::prelude::*;
use ulpwise::fearless_simd::{Avx2, Avx512, Level};

pub trait Kernel {
    type Element: SimdFloatElement;

    fn apply<S: Simd, V: SimdFloat<S, Element = Self::Element>>(x: V, y: V) -> (V, Option<V>);
}

// Both are false until the first call.
pub static HAS_AVX2: AtomicBool = AtomicBool::new(false);
pub static HAS_AVX512: AtomicBool = AtomicBool::new(false);

/// Runs a kernel on registers of one type. If it has a second result, there must be room for that.
///
/// It is a macro, since LLVM does not inline a function that passes vectors into one with other features.
macro_rules! call {
    (__m128, $($rest:tt)*) => { $crate::widths::call!(@ HAS_AVX2 on_avx2 ask_with_128_bits, $($rest)*) };
    (__m256, $($rest:tt)*) => { $crate::widths::call!(@ HAS_AVX2 on_avx2 ask_with_256_bits, $($rest)*) };
    (__m512, $($rest:tt)*) => { $crate::widths::call!(@ HAS_AVX512 on_avx512 ask_with_512_bits, $($rest)*) };
    (@ $flag:ident $native:ident $ask:ident, $kernel:ty, $($argument:expr),*) => {
        if $crate::widths::$flag.load(std::sync::atomic::Ordering::Relaxed) {
            $crate::widths::$native::<$kernel, _>($($argument),*)
        } else {
            $crate::widths::$ask::<$kernel>($($argument),*)
        }
    };
}

pub(crate) use call;

#[cold]
#[inline(never)]
pub unsafe extern "C" fn ask_with_128_bits<K: Kernel>(x: __m128, y: __m128, second: *mut __m128) -> __m128 {
    // SAFETY: the flag tells of the CPU, and the rest is passed on to the caller.
    unsafe { if detect(&HAS_AVX2) { on_avx2::<K, _>(x, y, second) } else { without_fma::<K>(x, y, second) } }
}

#[cold]
#[inline(never)]
#[target_feature(enable = "avx")]
pub unsafe extern "C" fn ask_with_256_bits<K: Kernel>(x: __m256, y: __m256, second: *mut __m256) -> __m256 {
    let [xs, ys]: [[__m128; 2]; 2] = must_cast([x, y]);
    // SAFETY: as above.
    let half =
        |half: usize| unsafe { without_fma::<K>(xs[half], ys[half], second.cast::<__m128>().wrapping_add(half)) };
    // SAFETY: as above.
    if detect(&HAS_AVX2) { unsafe { on_avx2::<K, _>(x, y, second) } } else { must_cast([half(0), half(1)]) }
}

#[inline(never)]
#[target_feature(enable = "avx512f")]
pub unsafe extern "C" fn ask_with_512_bits<K: Kernel>(x: __m512, y: __m512, second: *mut __m512) -> __m512 {
    let [xs, ys]: [[__m256; 2]; 2] = must_cast([x, y]);
    // SAFETY: as above.
    let half =
        |half: usize| unsafe { call!(__m256, K, xs[half], ys[half], second.cast::<__m256>().wrapping_add(half)) };
    // SAFETY: as above.
    if detect(&HAS_AVX512) { unsafe { on_avx512::<K, _>(x, y, second) } } else { must_cast([half(0), half(1)]) }
}

/// Sets the flags, and reads one. It writes only what is new, so that threads on an older CPU do not contend for them.
fn detect(wanted: &AtomicBool) -> bool {
    let level = Level::new();
    for (flag, is_there) in [(&HAS_AVX2, level.as_avx2().is_some()), (&HAS_AVX512, level.as_avx512().is_some())] {
        if is_there && !flag.load(Relaxed) {
            flag.store(true, Relaxed);
        }
    }
    wanted.load(Relaxed)
}

// The features are those that `fearless_simd` detects for each. If one were missing, `assume_supported` would not compile.

#[inline(never)]
#[target_feature(enable = "avx2,bmi1,bmi2,cmpxchg16b,f16c,fma,fxsr,lzcnt,movbe,popcnt,xsave")]
pub unsafe extern "C" fn on_avx2<K: Kernel, R: Pod>(x: R, y: R, second: *mut R) -> R {
    let avx2 = Avx2::assume_supported();
    // SAFETY: passed on to the caller.
    unsafe { run::<K, _, R>(avx2, x, y, second) }
}

#[inline(never)]
#[target_feature(enable = "adx,aes,avx512bitalg,avx512bw,avx512cd,avx512dq,avx512f,avx512ifma,avx512vbmi,avx512vbmi2")]
#[target_feature(
    enable = "avx512vl,avx512vnni,avx512vpopcntdq,bmi1,bmi2,cmpxchg16b,fma,fxsr,gfni,lzcnt,movbe,pclmulqdq"
)]
#[target_feature(enable = "popcnt,rdrand,rdseed,sha,vaes,vpclmulqdq,xsave,xsavec,xsaveopt,xsaves")]
pub unsafe extern "C" fn on_avx512<K: Kernel, R: Pod>(x: R, y: R, second: *mut R) -> R {
    let avx512 = Avx512::assume_supported();
    // SAFETY: passed on to the caller.
    unsafe { run::<K, _, _>(avx512, x, y, second) }
}

#[inline(never)]
unsafe extern "C" fn without_fma<K: Kernel>(x: __m128, y: __m128, second: *mut __m128) -> __m128 {
    // SAFETY: passed on to the caller.
    unsafe { run::<K, _, _>(Level::baseline().as_sse2().expect("every x86-64 CPU has it"), x, y, second) }
}

/// The arguments fill a register of `simd`, or have 128 bits.
#[inline(always)]
unsafe fn run<K: Kernel, S: Simd, R: Pod>(simd: S, x: R, y: R, second: *mut R) -> R {
    let results = K::apply::<S, <K::Element as SimdFloatElement>::Native<S>>(load(simd, x), load(simd, y));
    if let Some(result) = results.1 {
        // SAFETY: passed on to the caller.
        unsafe { second.write(store(result)) };
    }
    store(results.0)
}

#[inline(always)]
fn load<S: Simd, V: SimdBase<S>, R: Pod>(simd: S, register: R) -> V {
    V::from_bytes(if const { size_of::<R>() == 16 } {
        V::ByteVector::block_splat(SimdBase::from_slice(simd, bytes_of(&register)))
    } else {
        V::ByteVector::from_slice(simd, bytes_of(&register))
    })
}

#[inline(always)]
fn store<S: Simd, V: SimdBase<S>, R: Pod>(vector: V) -> R {
    pod_read_unaligned(&vector.to_bytes().as_slice()[..size_of::<R>()])
}
