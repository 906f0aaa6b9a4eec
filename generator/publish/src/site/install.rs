//! Putting a built site in its folder, without touching any file that ulpgen did not write.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::fs;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

use crate::Release;
use model::support::files::{self, MEBIBYTE, Source};

/// Lists the files that are ours to replace or remove.
const MANIFEST: &str = ".ulpgen-files.json";

pub fn install(built: &Path, out: &Path) -> Result<()> {
    let _lock = files::lock(out)?;
    let manifest = out.join(MANIFEST);
    let old: BTreeSet<PathBuf> =
        if manifest.exists() { Source::read(&manifest, 16 * MEBIBYTE)?.json()? } else { BTreeSet::new() };
    let stays_inside = |path: &PathBuf| path.components().all(|part| matches!(part, Component::Normal(_)));
    ensure!(old.iter().all(stays_inside), "{} lists a file outside the site", manifest.display());

    let new = files_in(built)?;
    // Nothing changes unless everything can.
    for path in new.difference(&old) {
        let theirs = out.join(path);
        let in_the_way =
            theirs.ancestors().take_while(|part| *part != out).find(|part| part.exists() && !part.is_dir());
        let is_harmless =
            !theirs.is_dir() && (in_the_way.is_none() || fs::read(&theirs).ok() == Some(fs::read(built.join(path))?));
        let name = in_the_way.unwrap_or(&theirs).display();
        ensure!(
            is_harmless,
            "{name} is not ulpgen's, and the site would overwrite it: move it, or choose another --out"
        );
    }

    // Listed before they are written, so that a killed run leaves no file of ours unlisted.
    files::write_whole(&manifest, &serde_json::to_vec(&(&old | &new))?)?;
    // Pages go last, so that what each refers to is there already.
    let (pages, assets): (Vec<_>, Vec<_>) =
        new.iter().partition(|path| path.extension().is_some_and(|it| it == "html"));
    for path in assets.into_iter().chain(pages) {
        files::write_whole(&out.join(path), &fs::read(built.join(path))?)?;
    }
    for path in old.difference(&new).map(|path| out.join(path)).filter(|path| path.is_file()) {
        fs::remove_file(&path).with_context(|| format!("cannot remove {}", path.display()))?;
    }
    files::write_whole(&manifest, &serde_json::to_vec(&new)?)
}

/// A release's site goes in a folder of its own. People cite it, so it is never replaced by a different one.
pub fn release(built: &Path, out: &Path, release: &Release) -> Result<PathBuf> {
    let folder = out.join(release.as_str());
    for path in files_in(built)?.iter().filter(|_| folder.join(MANIFEST).exists()) {
        // One that is missing is what a killed run leaves.
        let Ok(published) = fs::read(folder.join(path)) else { continue };
        ensure!(
            published == fs::read(built.join(path))?,
            "{} holds a release, which must not change, and this site differs in {}: choose another --release",
            folder.display(),
            path.display()
        );
    }
    install(built, &folder).map(|()| folder)
}

/// The releases whose sites are in `out`, the latest first.
pub fn releases(out: &Path) -> Vec<String> {
    let folders = fs::read_dir(out).into_iter().flatten().flatten().filter(|it| it.path().join(MANIFEST).exists());
    let mut names: Vec<String> = folders.filter_map(|folder| folder.file_name().into_string().ok()).collect();
    names.retain(|name| name.parse::<Release>().is_ok());
    let numbers = |name: &str| name.split(|c: char| !c.is_ascii_digit()).flat_map(str::parse).collect::<Vec<u64>>();
    names.sort_by_key(|name| Reverse((numbers(name), name.clone())));
    names
}

fn files_in(folder: &Path) -> Result<BTreeSet<PathBuf>> {
    let mut paths = BTreeSet::new();
    for entry in WalkDir::new(folder) {
        let entry = entry?;
        if entry.file_type().is_file() {
            paths.insert(entry.path().strip_prefix(folder)?.to_owned());
        }
    }
    Ok(paths)
}
