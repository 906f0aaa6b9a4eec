//! Finding out which version of a library is here, and what else changes its results.

use std::ffi::{CStr, c_char};
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result};

use super::shared_object::{SharedObject, call};
use model::catalog::{Identity, Target, VersionSource, c_library};
use model::support::{Hash, machine};

/// `reported` is a version, and perhaps a comma and CPU features. `otherwise` stands in for those.
pub fn identity(target: &Target, reported: &str, otherwise: &str) -> Identity {
    let (version, features) = reported.split_once(',').unwrap_or((reported, otherwise));
    let libc = c_library::glibc_version().map_or(std::env::consts::OS.to_owned(), |version| format!("glibc {version}"));
    let variant = target.variant.as_deref().unwrap_or("{features}").replace("{maker}", &machine::cpu_maker());
    target.identity(version.trim(), &variant.replace("{libc}", &libc).replace("{features}", features.trim()))
}

pub fn of_library(object: &SharedObject, target: &Target) -> Result<String> {
    let Some(VersionSource::Symbol(name)) = &target.version else { return of(&object.path, target) };
    // SAFETY: `targets.toml` says that this function returns a C string.
    Ok(unsafe { CStr::from_ptr(call!(object, name, () -> *const c_char)?) }.to_string_lossy().into_owned())
}

/// A hash of the file stands in for a version that cannot be read.
pub fn of(file: &Path, target: &Target) -> Result<String> {
    if let Some(version) = target.version.as_ref().and_then(|source| read(source, file)) {
        return Ok(version);
    }
    let hash = Hash::of_file(file).with_context(|| format!("cannot read the library {}", file.display()))?;
    Ok(String::from(hash)[..8].to_owned())
}

fn read(source: &VersionSource, file: &Path) -> Option<String> {
    match source {
        // A single number is the interface's version, which many releases share.
        VersionSource::FileName => Some(file.to_str()?.rsplit_once(".so.")?.1.to_owned()).filter(|it| it.contains('.')),
        VersionSource::Banner => {
            let output = Command::new(file).stdin(Stdio::null()).output().ok()?;
            let text = String::from_utf8([output.stdout, output.stderr].concat()).ok()?;
            text.split_whitespace().skip_while(|word| *word != "Version").nth(1).map(String::from)
        }
        VersionSource::Symbol(_) | VersionSource::Python(_) => None,
        VersionSource::Conda(package) => {
            let entries = std::fs::read_dir(file.parent()?.with_file_name("conda-meta")).ok()?.flatten();
            let version = |entry: std::fs::DirEntry| {
                Some(
                    entry.file_name().to_str()?.strip_prefix(package)?.strip_prefix('-')?.split_once('-')?.0.to_owned(),
                )
            };
            entries.into_iter().find_map(version)
        }
        VersionSource::Glibc => c_library::glibc_version(),
        VersionSource::Wheel(package) => {
            let entries = walkdir::WalkDir::new(file.parent()?).max_depth(3).into_iter().flatten();
            let version = |entry: walkdir::DirEntry| {
                let rest = entry.file_name().to_str()?.strip_prefix(package)?.strip_prefix('-')?;
                rest.strip_suffix(".dist-info").map(String::from)
            };
            entries.into_iter().find_map(version)
        }
    }
}
