//! The choice of an instruction set at run time.

use fearless_simd::Level;
use fearless_simd::prelude::*;

use super::isa::{BASELINE, Isa};

/// Work that can be compiled for any instruction set. Mark `run` `#[inline(always)]`.
pub trait IsaTask {
    type Output;
    fn run<S: Isa>(self, isa: S) -> Self::Output;
}

/// An instruction set that this CPU has.
#[derive(Clone, Copy, Debug)]
pub struct Backend(Level);

impl Backend {
    /// The widest one. Without `std` it is the widest that the build enables.
    #[inline]
    pub fn best() -> Self {
        Self(Level::try_detect().unwrap_or(Level::baseline()))
    }

    #[inline]
    pub fn run<W: IsaTask>(self, work: W) -> W::Output {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx512) = self.0.as_avx512() {
            return enter(avx512, work);
        }
        self.run_scalar(work)
    }

    /// As [`Backend::run`], for work that gains nothing from AVX-512.
    #[inline]
    pub fn run_scalar<W: IsaTask>(self, work: W) -> W::Output {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = self.0.as_avx2() {
            return enter(avx2, work);
        }
        enter_baseline(self.0, work)
    }

    #[inline]
    pub fn is_best(self) -> bool {
        core::mem::discriminant(&self.0) == core::mem::discriminant(&Self::best().0)
    }

    /// The one that some work is running on.
    #[inline]
    pub fn of(simd: impl Simd) -> Self {
        Self(simd.level())
    }

    /// Compiles a plain loop for AVX2 too, and lets the compiler vectorise it. Mark the closure `#[inline(always)]`.
    #[inline]
    pub fn autovectorise<R>(self, work: impl FnOnce() -> R) -> R {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = self.0.as_avx2() {
            return avx2.vectorize(work);
        }
        work()
    }
}

#[cfg(feature = "registry-runners")]
impl Backend {
    /// The width of the vectors that slices go through. It asks the dispatch, so it tells which code really runs.
    pub fn vector_bits(self) -> usize {
        struct VectorBits;

        impl IsaTask for VectorBits {
            type Output = usize;

            #[inline(always)]
            fn run<S: Isa>(self, _: S) -> usize {
                32 * S::F32::LEN
            }
        }

        self.run(VectorBits)
    }

    pub fn portable() -> Self {
        Self(BASELINE(Level::baseline()).expect("the target's own instruction set").level())
    }

    pub fn avx2() -> Option<Self> {
        cfg_select! {
            target_arch = "x86_64" => Level::new().as_avx2().map(|avx2| Self(avx2.level())),
            _ => None,
        }
    }

    pub fn avx512() -> Option<Self> {
        cfg_select! {
            target_arch = "x86_64" => Level::new().as_avx512().map(|avx512| Self(avx512.level())),
            _ => None,
        }
    }
}

/// Runs `work` inside a function that is compiled for `S`, on the registers that suit a vector `V`.
///
/// `S` may be opaque, so its width tells what it is. The conditions are constants, so only one case is compiled.
#[inline(always)]
pub fn run_inline<S: Simd, V: SimdBase<S>, W: IsaTask>(simd: S, work: W) -> W::Output {
    cfg_select! {
        target_arch = "x86_64" => {
            if const { size_of::<S::f32s>() == 64 && size_of::<V>() == 64 } {
                return work.run(simd.level().as_avx512().expect("only AVX-512 is this wide"));
            }
            if const { size_of::<S::f32s>() >= 32 } {
                return work.run(simd.level().as_avx2().expect("only AVX2 and AVX-512 are this wide"));
            }
        }
        _ => { let _ = simd; }
    }
    work.run(BASELINE(Level::baseline()).expect("the target's own instruction set"))
}

#[inline(always)]
fn enter<S: Isa, W: IsaTask>(isa: S, work: W) -> W::Output {
    isa.vectorize(
        #[inline(always)]
        move || work.run(isa),
    )
}

/// Out of line, so that callers hold only the dispatch.
#[inline(never)]
fn enter_baseline<W: IsaTask>(level: Level, work: W) -> W::Output {
    enter(BASELINE(level).expect("the target's own instruction set"), work)
}
