//! ulpwise as data. A build with its kernels describes them, and keeps that in `DATA/kernels.json` for one without.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::{Backend, Bound, Driver, FunctionName, Tier};
use crate::number::Type;
use crate::support::Hash;
use crate::support::files::{self, MEBIBYTE, Source};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Kernels {
    format: u32,
    /// Of all the library's source, without its comments. `None` once that is known to have changed.
    pub source: Option<Hash>,
    pub functions: BTreeMap<FunctionName, Offered>,
}

/// What the library has of one function.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Offered {
    pub usage: Usage,
    pub kernels: Vec<Kernel>,
}

/// In Rust.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Usage {
    pub signature: String,
    pub example: String,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Kernel {
    pub tier: Tier,
    #[serde(rename = "type")]
    pub ty: Type,
    pub bound: Bound,
    pub code: Option<CodeKeys>,
    /// What a proof of it must have as its `kernel_hash`, if it has a proof.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub recording: Option<Hash>,
}

/// On the baseline instruction set, on AVX2, on AVX-512, and as GPU source.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct CodeKeys(pub [Hash; 4]);

impl CodeKeys {
    /// That of AVX-512 takes in the code of every other CPU too, so it serves for an unknown driver.
    pub fn on(self, driver: Option<Driver>) -> Hash {
        self.0[match driver {
            Some(Driver::Backend(Backend::Portable) | Driver::Runner(_)) => 0,
            Some(Driver::Backend(Backend::Scalar | Backend::Avx2)) => 1,
            Some(Driver::Gpu(..)) => 3,
            _ => 2,
        }]
    }
}

impl Kernels {
    const FORMAT: u32 = 1;

    pub fn new(source: Hash, functions: BTreeMap<FunctionName, Offered>) -> Self {
        Self { format: Self::FORMAT, source: Some(source), functions }
    }

    pub fn path(data: &Path) -> PathBuf {
        data.join("kernels.json")
    }

    pub fn load(data: &Path) -> Result<Option<Self>> {
        let read = |path: PathBuf| Source::read(&path, 16 * MEBIBYTE)?.versioned_json(Self::FORMAT);
        Some(Self::path(data)).filter(|path| path.exists()).map(read).transpose()
    }

    pub fn store(&self, data: &Path) -> Result<()> {
        files::write_whole(&Self::path(data), files::to_json(self)?.as_bytes())
    }

    /// For a description of other source than the present, which vouches for no record or proof.
    pub fn forget_code(&mut self) {
        self.source = None;
        for kernel in self.functions.values_mut().flat_map(|offered| &mut offered.kernels) {
            (kernel.code, kernel.recording) = (None, None);
        }
    }
}
