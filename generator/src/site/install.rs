//! Putting a built site in its folder, without touching any file that ulpgen did not write.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

use crate::files::{self, MEBIBYTE, Source};

/// Lists the files that are ours to replace or remove.
const MANIFEST: &str = ".ulpgen-files.json";

pub fn install(built: &Path, out: &Path) -> Result<()> {
    let _lock = files::lock(out)?;
    let manifest = out.join(MANIFEST);
    let old: BTreeSet<PathBuf> =
        if manifest.exists() { Source::read(&manifest, 16 * MEBIBYTE)?.json()? } else { BTreeSet::new() };
    let stays_inside = |path: &PathBuf| path.components().all(|part| matches!(part, Component::Normal(_)));
    ensure!(old.iter().all(stays_inside), "{} lists a file outside the site", manifest.display());

    let mut new = BTreeSet::new();
    for entry in WalkDir::new(built) {
        let entry = entry?;
        if entry.file_type().is_file() {
            new.insert(entry.path().strip_prefix(built)?.to_owned());
        }
    }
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
