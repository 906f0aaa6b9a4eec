//! What a benchmark leaves behind: `DATA/speed/CPU.json`. These types are the stored format, as those of `record` are.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::files::{self, MEBIBYTE, Source};
use crate::function::Tier;
use crate::names::named_enum;
use crate::number::Type;
use crate::store::read_versioned;
use crate::target::{Identity, TargetName};

/// The length at which speeds are quoted. Arguments and results stay in the cache.
pub const IN_CACHE: usize = 4096;

named_enum! {
    /// How a function is called: on a slice with vectors of one width, or on one number at a time.
    pub enum Mode ("mode") {
        Avx512 = "avx512", Avx2 = "avx2", Portable = "portable", Throughput = "throughput", Latency = "latency",
    }
}

named_enum! {
    /// `Wide` is every binade of the domain. `Mixed` is `Ordinary` with 1% of special or huge values.
    pub enum Inputs ("inputs") { Ordinary = "ordinary", Wide = "wide", Mixed = "mixed" }
}

/// The timings of one CPU.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Run {
    pub format: u32,
    pub cpu: String,
    /// Every target that a timing names, with its version.
    pub targets: Vec<Identity>,
    pub cases: Vec<Case>,
}

/// Contenders that took turns on the same inputs. Only times within one case make a fair ratio.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    pub function: String,
    #[serde(rename = "type")]
    pub ty: Type,
    pub mode: Mode,
    pub inputs: Inputs,
    pub length: usize,
    /// The nanoseconds per element of a plain copy.
    pub copy: f64,
    pub timings: Vec<Timing>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Timing {
    /// With the tier, it names the accuracy record of the code that was timed.
    pub target: TargetName,
    pub tier: Tier,
    /// Nanoseconds per element, in the best round.
    pub ns: f64,
    /// How much slower the median round was, as a share of the best.
    pub spread: f64,
}

impl Run {
    pub fn path(&self, data: &Path) -> PathBuf {
        data.join("speed").join(format!("{}.json", TargetName::from_words(&self.cpu)))
    }
}

/// One run for each CPU that has been timed.
pub fn load(data: &Path) -> Result<Vec<Run>> {
    let paths = files::find(&data.join("speed"), 1, "json")?;
    paths.iter().map(|path| read_versioned(&Source::read(path, 64 * MEBIBYTE)?)).collect()
}
