//! A driver is the code that calls a target. Many targets may share one.

use std::fmt;
use std::str::FromStr;

use anyhow::{Error, Result};
use serde::Deserialize;

use super::Backend;
use crate::support::names::{self, named_enum};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(try_from = "String")]
pub enum Driver {
    /// Our kernels, in this process.
    Backend(Backend),
    /// Our kernels, built for another architecture.
    Runner(Architecture),
    /// The C library of this process.
    HostCLibrary,
    Textbook,
    RustStd,
    /// The C functions of a shared library that `targets.toml` lists.
    #[default]
    SharedLibrary,
    /// A program that `targets.toml` lists, or an interpreter with the functions that it lists.
    Program(Runtime),
    /// A user's own functions, in any language. One that is missing is an error.
    UserLibrary,
    /// A vector library with calling conventions of its own.
    Vendor(Vendor),
    Gpu(Language, BuiltIns),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Architecture {
    Neon,
    Wasm,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Runtime {
    Python,
    JavaScript,
    Command,
}

/// A library in one of its modes of accuracy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Vendor {
    Libmvec,
    SleefU10,
    SleefU35,
    SvmlHa,
    SvmlLa,
    SvmlCr,
    MklHa,
    MklLa,
}

named_enum! {
    pub enum Language ("language") { Opencl = "opencl", Cuda = "cuda", Hip = "hip" }
}

/// Which of a GPU language's own functions are measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BuiltIns {
    Standard,
    /// OpenCL's `native_exp`, or CUDA's `__expf`.
    Hardware,
    /// OpenCL's `half_exp`.
    Half,
}

/// The drivers that `targets.toml` can name.
const NAMED: [(&str, Driver); 22] = [
    ("c", Driver::SharedLibrary),
    ("python", Driver::Program(Runtime::Python)),
    ("javascript", Driver::Program(Runtime::JavaScript)),
    ("command", Driver::Program(Runtime::Command)),
    ("rust-std", Driver::RustStd),
    ("neon", Driver::Runner(Architecture::Neon)),
    ("wasm", Driver::Runner(Architecture::Wasm)),
    ("opencl", Driver::Gpu(Language::Opencl, BuiltIns::Standard)),
    ("opencl-native", Driver::Gpu(Language::Opencl, BuiltIns::Hardware)),
    ("opencl-half", Driver::Gpu(Language::Opencl, BuiltIns::Half)),
    ("cuda", Driver::Gpu(Language::Cuda, BuiltIns::Standard)),
    ("cuda-intrinsics", Driver::Gpu(Language::Cuda, BuiltIns::Hardware)),
    ("hip", Driver::Gpu(Language::Hip, BuiltIns::Standard)),
    ("hip-intrinsics", Driver::Gpu(Language::Hip, BuiltIns::Hardware)),
    ("libmvec", Driver::Vendor(Vendor::Libmvec)),
    ("sleef-u10", Driver::Vendor(Vendor::SleefU10)),
    ("sleef-u35", Driver::Vendor(Vendor::SleefU35)),
    ("svml-ha", Driver::Vendor(Vendor::SvmlHa)),
    ("svml-la", Driver::Vendor(Vendor::SvmlLa)),
    ("svml-cr", Driver::Vendor(Vendor::SvmlCr)),
    ("mkl-ha", Driver::Vendor(Vendor::MklHa)),
    ("mkl-la", Driver::Vendor(Vendor::MklLa)),
];

impl Driver {
    /// `None` unless `targets.toml` can name it.
    pub fn name(self) -> Option<&'static str> {
        NAMED.iter().find(|(_, driver)| *driver == self).map(|&(name, _)| name)
    }

    /// The driver after which a target, or one of its identities, is named.
    pub fn of_target(name: &str) -> Option<Self> {
        let matching = NAMED.iter().filter(|(start, _)| names::starts_with_words(name, start));
        matching.max_by_key(|(start, _)| start.len()).map(|&(_, driver)| driver)
    }

    pub fn runs_our_kernels(self) -> bool {
        matches!(self, Self::Backend(_) | Self::Runner(_) | Self::Gpu(_, BuiltIns::Standard))
    }

    pub fn has_own_library(self) -> bool {
        !matches!(self, Self::Backend(_) | Self::Runner(_))
    }

    pub(super) fn loads_a_file(self) -> bool {
        matches!(self, Self::SharedLibrary | Self::Program(_) | Self::Vendor(_) | Self::Gpu(..))
    }
}

impl FromStr for Driver {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let found = NAMED.iter().find(|(name, _)| name.eq_ignore_ascii_case(text.trim()));
        found.map(|&(_, driver)| driver).ok_or_else(|| names::unknown("driver", text, NAMED.map(|(name, _)| name)))
    }
}

impl TryFrom<String> for Driver {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl fmt::Display for Driver {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name().unwrap_or("built-in"))
    }
}
