//! Which of ulpwise's back ends this CPU can run.

use model::catalog::Backend;

pub fn has(backend: Backend) -> bool {
    match backend {
        Backend::Scalar | Backend::Portable => true,
        #[cfg(target_arch = "x86_64")]
        Backend::Avx2 => fearless_simd::Level::new().as_avx2().is_some(),
        #[cfg(target_arch = "x86_64")]
        Backend::Avx512 => fearless_simd::Level::new().as_avx512().is_some(),
        #[cfg(not(target_arch = "x86_64"))]
        _ => false,
    }
}

/// The one with the widest vectors.
pub fn best() -> Backend {
    [Backend::Avx512, Backend::Avx2].into_iter().find(|&backend| has(backend)).unwrap_or(Backend::Portable)
}
