//! The back ends that run our kernels in this process.

use super::Identity;
use crate::support::names::named_enum;

named_enum! {
    pub enum Backend ("target") { Scalar = "scalar", Avx2 = "avx2", Avx512 = "avx512", Portable = "portable" }
}

impl Backend {
    pub fn identity(self) -> Identity {
        let description = match self {
            Self::Scalar => "Our scalar calls",
            Self::Avx2 => "Our slices on AVX2 with FMA",
            Self::Avx512 => "Our slices on AVX-512",
            Self::Portable => "Our slices on the architecture's baseline instruction set",
        };
        Identity::new(self.name(), description)
    }
}
