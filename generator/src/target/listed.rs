//! `targets.toml`: the targets that a machine may or may not have, and how each one is reached.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use toml::Spanned;

use super::{Identity, Target, TargetName, library, textbook};
use crate::files::{MEBIBYTE, Source};
use crate::function::Tier;
use crate::names::named_enum;
use crate::number::Type;

/// As a `--target`, every target that this machine has.
pub const ALL: &str = "all";

named_enum! {
    /// The code that runs a target. `C` is for a shared library that `symbols` describes.
    pub enum Driver ("driver") {
        C = "c", RustStd = "rust-std", Neon = "neon", Wasm = "wasm",
        Opencl = "opencl", OpenclNative = "opencl-native", OpenclHalf = "opencl-half",
        Cuda = "cuda", CudaIntrinsics = "cuda-intrinsics", Hip = "hip", HipIntrinsics = "hip-intrinsics",
        Libmvec = "libmvec", SleefU10 = "sleef-u10", SleefU35 = "sleef-u35",
        SvmlHa = "svml-ha", SvmlLa = "svml-la", MklHa = "mkl-ha", MklLa = "mkl-la",
    }
}

named_enum! {
    /// The registers that a vector library is called with.
    pub enum Width ("vector width") { Avx2 = "avx2", Avx512 = "avx512" }
}

/// Where a library's version is read. If that fails, a hash of its file stands in.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Version {
    /// What follows `.so.`, once links are followed.
    FileName,
    /// What follows `Version`, when the library is run as a program.
    Banner,
    Glibc,
    /// That of the Python package which installed it.
    Wheel(String),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Listed {
    name: String,
    pub description: String,
    /// How to get it, on a machine that lacks it.
    pub enable: Option<String>,
    #[serde(default = "Driver::for_symbols")]
    pub driver: Driver,
    /// The first that loads is used.
    #[serde(default)]
    pub files: Vec<PathBuf>,
    /// With `{}` for a function's name in C.
    #[serde(default)]
    pub symbols: BTreeMap<Type, String>,
    /// What the symbols take, if not single numbers.
    pub width: Option<Width>,
    pub version: Option<Version>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(default)]
    target: Vec<Spanned<Listed>>,
}

impl Driver {
    fn for_symbols() -> Self {
        Self::C
    }

    fn loads_a_file(self) -> bool {
        self == Self::C || self >= Self::Libmvec
    }
}

impl Listed {
    /// What `--target` calls it. The name of each of its identities starts with this.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn tiers(&self) -> &'static [Tier] {
        match self.driver {
            Driver::Neon | Driver::Wasm => &[Tier::Accurate, Tier::Fast],
            Driver::Opencl | Driver::Cuda | Driver::Hip => &Tier::ALL,
            _ => &[Tier::Platform],
        }
    }

    /// The one of `targets` whose records are filed under this identity.
    pub fn of<'a>(targets: &'a [Self], identity: &Identity) -> Option<&'a Self> {
        Self::named_in(targets, identity.name.as_str())
    }

    /// The one of `targets` that has this name, or may have an identity of this name.
    pub fn named_in<'a>(targets: &'a [Self], name: &str) -> Option<&'a Self> {
        targets.iter().filter(|target| starts_with_words(name, &target.name)).max_by_key(|target| target.name.len())
    }

    fn checked(&self, folder: &Path) -> Result<Self> {
        let name = self.name.trim().to_lowercase();
        let is_plain = TargetName::from_words(&name).as_str() == name && name.len() <= 30;
        ensure!(is_plain, "a target's name is up to 30 letters, digits, dots and single dashes, not `{}`", self.name);
        let is_taken = name.parse::<Target>().is_ok() || [ALL, textbook::NAME].contains(&&*name);
        ensure!(!is_taken, "the name `{name}` is taken by a built-in target");
        let driver = self.driver;
        match driver.loads_a_file() {
            true => ensure!(!self.files.is_empty(), "`{name}` needs `files`, the places of its shared library"),
            false => {
                ensure!(self.files.is_empty() && self.version.is_none(), "`{driver}` takes no `files` or `version`")
            }
        }
        match driver {
            Driver::C => ensure!(!self.symbols.is_empty(), "`{name}` needs `symbols`, or a `driver`"),
            _ => ensure!(self.symbols.is_empty() && self.width.is_none(), "`{driver}` takes no `symbols` or `width`"),
        }
        for (&ty, pattern) in &self.symbols {
            library::check_type(ty)?;
            ensure!(pattern.contains("{}"), "the symbol `{pattern}` needs `{{}}` where a function's name goes");
        }
        let is_beside = |file: &Path| file.starts_with(".") || file.starts_with("..");
        let files = self.files.iter().map(|file| if is_beside(file) { folder.join(file) } else { file.clone() });
        Ok(Self { name, files: files.collect(), ..self.clone() })
    }
}

/// Whether `name` is `start`, or continues it after a dash.
pub fn starts_with_words(name: &str, start: &str) -> bool {
    name.strip_prefix(start).is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
}

/// The built-in list, with the additions and replacements of `DATA/targets.toml`.
pub fn load(data: &Path) -> Result<Vec<Listed>> {
    let (folder, own) = (std::path::absolute(data)?, data.join("targets.toml"));
    let mut targets =
        read(&Source::new("data/targets.toml", include_str!("../../embedded/data/targets.toml")), &folder)?;
    if own.exists() {
        for target in read(&Source::read(&own, MEBIBYTE)?, &folder)? {
            match targets.iter_mut().find(|old| old.name == target.name) {
                Some(old) => *old = target,
                None => targets.push(target),
            }
        }
    }
    Ok(targets)
}

fn read(source: &Source, folder: &Path) -> Result<Vec<Listed>> {
    let mut targets: Vec<Listed> = Vec::new();
    for entry in source.toml::<File>()?.target {
        targets.push(source.convert(&entry, |entry| {
            let target = entry.checked(folder)?;
            ensure!(targets.iter().all(|old| old.name != target.name), "`{}` is listed twice", target.name);
            Ok(target)
        })?);
    }
    Ok(targets)
}
