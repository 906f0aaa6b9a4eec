//! Finding out which version of a library a file is.

use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use serde::Deserialize;

use super::c_library;
use crate::record::Hash;

/// Where a library's version is read. If that fails, a hash of its file stands in.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Version {
    /// What follows `.so.`, once links are followed.
    FileName,
    /// What follows `Version`, when the library is run as a program.
    Banner,
    /// That of the glibc in this process.
    Glibc,
    /// That of the Python package which installed it.
    Wheel(String),
}

pub fn of(file: &Path, source: Option<&Version>) -> Result<String> {
    if let Some(version) = source.and_then(|source| source.read(file)) {
        return Ok(version);
    }
    let bytes = std::fs::read(file).with_context(|| format!("cannot read the library {}", file.display()))?;
    Ok(String::from(Hash::of(bytes))[..8].to_owned())
}

impl Version {
    fn read(&self, file: &Path) -> Option<String> {
        match self {
            // A single number is the interface's version, which many releases share.
            Self::FileName => Some(file.to_str()?.rsplit_once(".so.")?.1.to_owned()).filter(|it| it.contains('.')),
            Self::Banner => {
                let output = Command::new(file).stdin(Stdio::null()).output().ok()?;
                let text = String::from_utf8([output.stdout, output.stderr].concat()).ok()?;
                text.split_whitespace().skip_while(|word| *word != "Version").nth(1).map(String::from)
            }
            Self::Glibc => c_library::glibc_version(),
            Self::Wheel(package) => {
                let entries = walkdir::WalkDir::new(file.parent()?).max_depth(3).into_iter().flatten();
                let version = |entry: walkdir::DirEntry| {
                    let rest = entry.file_name().to_str()?.strip_prefix(package)?.strip_prefix('-')?;
                    rest.strip_suffix(".dist-info").map(String::from)
                };
                entries.into_iter().find_map(version)
            }
        }
    }
}
