//! A program outside this workspace that depends on the library, built as its author would build it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// The executable of a package with this `main.rs`, in Cargo's own `debug` or `release` profile.
pub fn build(main: &str, profile: &str) -> PathBuf {
    let (library, folder) = (env!("CARGO_MANIFEST_DIR"), Path::new(env!("CARGO_TARGET_TMPDIR")).join(profile));
    let manifest = "[package]\nname = 'caller'\nedition = '2024'\n[workspace]\n[dependencies]\nulpwise.path = ";
    fs::create_dir_all(folder.join("src")).unwrap();
    fs::write(folder.join("Cargo.toml"), format!("{manifest}{library:?}\n")).unwrap();
    fs::copy(Path::new(library).join("Cargo.lock"), folder.join("Cargo.lock")).unwrap();
    fs::write(folder.join("src/main.rs"), main).unwrap();
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--offline", "--quiet", "--target-dir", "target"]).current_dir(&folder);
    assert!(cargo.args((profile == "release").then_some("--release")).status().unwrap().success());
    folder.join("target").join(profile).join("caller")
}
