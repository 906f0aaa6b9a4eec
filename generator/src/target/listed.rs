//! `targets.toml`: the targets that a machine may or may not have, and how each one is reached.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use itertools::Itertools;
use serde::Deserialize;
use toml::Spanned;
use ulpwise::registry::{Column, Style};
use ulpwise::vendor::Vendor;

use super::gpu::source::built_in;
use super::version::{self, Version};
use super::worker::Cell;
use super::{Identity, Target, TargetName, library, textbook, vendor};
use crate::emit::Language;
use crate::files::{MEBIBYTE, Source};
use crate::function::Tier;
use crate::names::named_enum;
use crate::number::Type;
use crate::record::Hash;

/// In a list of targets to skip, every listed one.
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

#[derive(Clone, Debug, Deserialize)]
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
    files: Vec<PathBuf>,
    /// With `{}` for a function's name in C.
    #[serde(default)]
    pub symbols: BTreeMap<Type, String>,
    /// What the symbols take, if not single numbers.
    pub width: Option<Width>,
    version: Option<Version>,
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
        self == Self::C || self.vendor().is_some() || self.language().is_some()
    }

    pub fn vendor(self) -> Option<Vendor> {
        Some(match self {
            Self::Libmvec => Vendor::Libmvec,
            Self::SleefU10 => Vendor::SleefU10,
            Self::SleefU35 => Vendor::SleefU35,
            Self::SvmlHa => Vendor::SvmlHa,
            Self::SvmlLa => Vendor::SvmlLa,
            Self::MklHa => Vendor::MklHa,
            Self::MklLa => Vendor::MklLa,
            _ => return None,
        })
    }

    /// That of a GPU.
    pub fn language(self) -> Option<Language> {
        match self {
            Self::Opencl | Self::OpenclNative | Self::OpenclHalf => Some(Language::Opencl),
            Self::Cuda | Self::CudaIntrinsics => Some(Language::Cuda),
            Self::Hip | Self::HipIntrinsics => Some(Language::Hip),
            _ => None,
        }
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

    /// Whether ulpgen knows how to ask it for a function of its own. If not, that cell stays unmeasured.
    pub fn can_be_asked(&self, cell @ Cell { function, ty, .. }: Cell) -> bool {
        let signature = function.signature;
        let takes_vectors = signature.style == Style::Plain
            && signature.arguments.len() <= 3
            && signature.arguments.iter().all(|&column| column == Column::Own)
            && signature.results == [Column::Own];
        match self.driver.vendor() {
            _ if !ty.is_float() => built_in(self.driver, cell).is_some(),
            Some(vendor) => vendor::can_call(vendor, cell),
            None => self.width.is_none() || takes_vectors,
        }
    }

    /// `variant` is what else changes its results: a code path, or a device.
    pub(super) fn identity(&self, version: &str, variant: &str) -> Identity {
        let words = format!("{} {version} {}", self.name, variant.replace(" path", ""));
        let name = TargetName::from_words(&words).0;
        let description = format!("{} ({version}, {})", self.description, variant.replace("AVX512", "AVX-512"));
        if name.chars().count() < TargetName::LONGEST - 2 {
            return Identity::new(&name, description);
        }
        // What a name has no room for must still tell two identities apart.
        let start: String = name.chars().take(TargetName::LONGEST - 7).collect();
        Identity::new(&format!("{start} {:.6}", String::from(Hash::of(words))), description)
    }

    pub(super) fn version_of(&self, file: &Path) -> Result<String> {
        version::of(file, self.version.as_ref())
    }

    pub(super) fn first_file<T>(&self, load: impl Fn(&Path) -> Result<T>) -> Result<T> {
        // A bare name is for the loader to find, and any other relative path is of something installed by our script.
        let place = |file: &PathBuf| if file.components().count() == 1 { file.clone() } else { home().join(file) };
        first_that_loads(self.files.iter().map(place), load)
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
        ensure!(!self.description.trim().is_empty(), "`{name}` needs a description");
        for (&ty, pattern) in &self.symbols {
            library::check_type(ty)?;
            ensure!(pattern.contains("{}"), "the symbol `{pattern}` needs `{{}}` where a function's name goes");
        }
        let is_beside = |file: &Path| file.starts_with(".") || file.starts_with("..");
        let files = self.files.iter().map(|file| if is_beside(file) { folder.join(file) } else { file.clone() });
        Ok(Self { name, files: files.collect(), ..self.clone() })
    }
}

/// Where `scripts/install-targets` puts what it fetches and builds.
pub fn home() -> PathBuf {
    let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let shared =
        variable("XDG_DATA_HOME").unwrap_or_else(|| std::env::home_dir().unwrap_or_default().join(".local/share"));
    variable("ULPGEN_HOME").unwrap_or(shared.join("ulpgen"))
}

/// The error is that of a file which is there and does not load, if there is one.
pub(super) fn first_that_loads<T>(
    files: impl Iterator<Item = PathBuf>,
    load: impl Fn(&Path) -> Result<T>,
) -> Result<T> {
    let (mut names, mut fault) = (Vec::new(), None);
    for file in files {
        let name = file.file_name().unwrap_or_default().display().to_string();
        match load(&file) {
            Ok(loaded) => return Ok(loaded),
            Err(error) if !file.exists() && error.to_string().contains(&format!("{name}: cannot open")) => {
                names.push(name)
            }
            Err(error) => fault = fault.or(Some(error)),
        }
    }
    Err(fault.unwrap_or_else(|| anyhow!("there is no {}", names.iter().unique().join(" or "))))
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
