//! Hashes the library's source, which is reached through a link since `cargo package` takes nothing from outside.

use std::path::Path;
use std::{env, fs};

use anyhow::Result;
use ulpgen_source::{Library, of_folder};

fn main() -> Result<()> {
    let [library, emitter] = ["embedded/library", "src/emit"].map(Path::new);
    for folder in [library, emitter] {
        println!("cargo::rerun-if-changed={}", folder.display());
    }
    let Library { functions, methods } = Library::read(library)?;
    let hashes = format!(
        "SourceHashes {{ whole: {}, emitter: {}, functions: &{:?}, methods: &{:?} }}",
        of_folder(library)?,
        of_folder(emitter)? ^ of_folder(&library.join("lanes/recording.rs"))?,
        Vec::from_iter(functions),
        Vec::from_iter(methods)
    );
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("source_hashes.rs"), hashes)?)
}
