//! What a benchmark leaves behind: `DATA/speed/CPU.json`. These types are the stored format, as those of `record` are.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::catalog::{FunctionName, Identity, TargetName, Tier};
use crate::number::Type;
use crate::records::with_fields;
use crate::support::Hash;
use crate::support::files::{self, MEBIBYTE, Source};
use crate::support::git;
use crate::support::names::{named_enum, starts_with_words};

pub const FORMAT: u32 = 1;

/// The length at which speeds are quoted. Arguments and results stay in the cache.
pub const IN_CACHE: usize = 4096;
/// A length at which the cost of a call counts, and which fills no whole number of vectors.
pub const SHORT: usize = 40;
/// A length that still stays in the cache, and at which a framework's cost for each call no longer counts.
pub const TENSOR: usize = 65_536;
/// A length that no cache holds.
pub const IN_MEMORY: usize = 10_000_000;
/// Those that are timed by default.
pub const LENGTHS: [usize; 5] = [7, SHORT, 100, IN_CACHE, IN_MEMORY];

/// The lengths of the rows that softmax and its relatives are timed on.
pub const ROW_LENGTHS: [usize; 3] = [128, 1024, 50_000];
/// Another library that is further off than this does another job. The error is absolute, and relative above 1.
pub const ROUGH: f64 = 1e-5;
/// The target in the timings of our library for libmvec's place.
pub const DROP_IN: &str = "drop-in";

named_enum! {
    /// How a function is called: on a slice with vectors of one width, or on one number at a time.
    pub enum Mode ("mode") {
        Avx512 = "avx512", Avx2 = "avx2", Portable = "portable", Throughput = "throughput", Latency = "latency",
    }
}

named_enum! {
    /// `Wide` is every binade of the domain. `Mixed` is `Ordinary` with 1% of special or huge values. `Negative` is
    /// `Ordinary` with the other sign.
    pub enum Inputs ("inputs") { Ordinary = "ordinary", Wide = "wide", Mixed = "mixed", Negative = "negative" }
}

/// The timings of one CPU.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Run {
    pub format: u32,
    pub cpu: String,
    /// The hash of the library's source, if every case was timed on the same.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<Hash>,
    /// Every target that a timing names, with its version.
    pub targets: Vec<Identity>,
    pub cases: Vec<Case>,
}

/// Contenders that took turns on the same inputs. Only times within one case make a fair ratio.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    pub function: FunctionName,
    #[serde(rename = "type")]
    pub ty: Type,
    pub mode: Mode,
    pub inputs: Inputs,
    pub length: usize,
    /// The nanoseconds per element of a plain copy.
    pub copy: f64,
    /// Where no cache holds the arrays, those of a loop that reads every argument and writes every result.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub plain_loop: Option<f64>,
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
    /// Its largest error on these inputs, if that is over [`ROUGH`]. It is then in no ratio.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub off_by: Option<f64>,
}

impl Mode {
    pub fn title(self) -> &'static str {
        match self {
            Self::Avx512 => "AVX-512",
            Self::Avx2 => "AVX2",
            Self::Portable => "the baseline's vectors",
            Self::Throughput | Self::Latency => "single calls",
        }
    }
}

impl Case {
    /// With no timings yet.
    pub fn new(function: FunctionName, ty: Type, mode: Mode, inputs: Inputs, length: usize) -> Self {
        Self { function, ty, mode, inputs, length, copy: 0.0, plain_loop: None, timings: Vec::new() }
    }

    /// What sets it apart within a run.
    pub fn key(&self) -> (FunctionName, Type, Mode, Inputs, usize) {
        (self.function, self.ty, self.mode, self.inputs, self.length)
    }

    pub fn ours(&self, tier: Tier) -> Option<&Timing> {
        self.timings.iter().find(|timing| timing.tier == tier)
    }

    /// The fastest timing of a target whose name starts with one of `names`, and that is not rough.
    pub fn fastest(&self, names: &[impl AsRef<str>]) -> Option<&Timing> {
        let named =
            |timing: &&Timing| names.iter().any(|name| starts_with_words(timing.target.as_str(), name.as_ref()));
        self.timings.iter().filter(named).filter(|it| it.off_by.is_none()).min_by(|a, b| a.ns.total_cmp(&b.ns))
    }
}

impl Run {
    pub fn path(&self, data: &Path) -> PathBuf {
        data.join("speed").join(format!("{}.json", TargetName::from_words(&self.cpu)))
    }

    pub fn is_of(&self, source: Option<Hash>) -> bool {
        source.is_some() && self.source == source
    }

    /// The case that speeds are quoted from: ordinary inputs in the cache, on the widest vectors.
    pub fn quoted(&self, function: FunctionName, ty: Type) -> Option<&Case> {
        self.by_width(function, ty).next()
    }

    /// The same on each width of vectors that was timed, from the widest down.
    pub fn by_width(&self, function: FunctionName, ty: Type) -> impl Iterator<Item = &Case> {
        let wanted = (function, ty, Inputs::Ordinary, IN_CACHE);
        let cases = self.cases.iter().filter(|case| (case.function, case.ty, case.inputs, case.length) == wanted);
        cases.filter(|case| case.mode <= Mode::Portable).sorted_by_key(|case| case.mode)
    }

    pub fn widest(&self) -> Option<Mode> {
        self.cases.iter().map(|case| case.mode).min()
    }

    /// Replaces the same cases of this CPU's record, and keeps its others.
    pub fn save(&self, data: &Path) -> Result<()> {
        let (_lock, path) = (files::lock(&data.join("speed"))?, self.path(data));
        let old = path.exists().then(|| read(&path)).transpose()?;
        let runs = || [self].into_iter().chain(&old);
        let cases = runs().flat_map(|run| &run.cases).unique_by(|case| case.key()).sorted_by_key(|case| case.key());
        let cases = cases.cloned().collect_vec();
        let is_timed =
            |target: &&Identity| cases.iter().flat_map(|case| &case.timings).any(|it| it.target == target.name);
        let targets = runs().flat_map(|run| &run.targets).filter(is_timed).unique_by(|target| &target.name);
        let is_of_one_source = cases.len() == self.cases.len() || runs().all(|run| run.source == self.source);
        let source = self.source.filter(|_| is_of_one_source);
        let targets = targets.cloned().sorted().collect();
        let merged = Self { targets, cases, source, format: self.format, cpu: self.cpu.clone() };
        files::write_whole(&path, files::to_json(&merged)?.as_bytes())
    }
}

pub fn read(path: &Path) -> Result<Run> {
    parse(&Source::read(path, 64 * MEBIBYTE)?)
}

fn parse(source: &Source) -> Result<Run> {
    let mut run: Run = source.versioned_json(FORMAT)?;
    run.targets = run.targets.into_iter().map(with_fields).collect();
    for case in &run.cases {
        if let Some(timing) = case.timings.iter().find(|timing| timing.ns <= 0.0 || timing.spread < 0.0) {
            let cause = format!(
                "{} {} on {} has a time or a spread that is not positive",
                case.function, case.ty, timing.target
            );
            return Err(source.blame_text(&format!("\"{}\"", case.function), cause));
        }
    }
    Ok(run)
}

/// One run for each CPU that has been timed, with those of this source first, and last those that mix
/// several versions of it.
pub fn load(data: &Path, source: Option<Hash>) -> Result<Vec<Run>> {
    let paths = files::find(&data.join("speed"), 1, "json")?;
    let runs: Vec<_> = paths.iter().map(|path| read(path)).try_collect()?;
    Ok(runs.into_iter().sorted_by_key(|run| (!run.is_of(source), run.source.is_none())).collect())
}

/// The runs in a file, in a data folder or, if there is no such place, in `data` at a git revision.
pub fn load_from(place: &str, data: &Path) -> Result<Vec<Run>> {
    let runs = match Path::new(place) {
        path if path.is_file() => vec![read(path)?],
        path if path.is_dir() || path == data => load(path, None)?,
        _ => git::json_files(place, data, "speed")?.iter().map(|(_, source)| parse(source)).try_collect()?,
    };
    ensure!(!runs.is_empty(), "`{place}` holds no timings: `ulpgen bench` makes them");
    Ok(runs)
}
