//! The generator's crates and modules import one way, as the architecture chapter says.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use model::support::files;

use crate::support::repository;

fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(repository().join(path)).unwrap()
}

fn dependencies(folder: &str) -> Vec<String> {
    let manifest: toml::Table = read(format!("generator/{folder}/Cargo.toml")).parse().unwrap();
    manifest["dependencies"].as_table().unwrap().keys().cloned().collect()
}

#[test]
fn only_one_crate_has_our_kernels_and_publishing_can_run_nothing() {
    let has = |folder: &str, name: &str| dependencies(folder).iter().any(|it| it == name);
    let crates = [".", "builtin", "measure", "model", "publish", "source"];
    assert_eq!(crates.into_iter().filter(|it| has(it, "ulpwise")).collect_vec(), ["builtin"]);
    for (folder, name) in ["model", "publish", "source"].iter().cartesian_product(["builtin", "measure", "rug"]) {
        assert!(!has(folder, name), "{folder} has {name}");
    }
}

/// As its `lib.rs` declares them, the lowest first.
fn modules(source: &Path) -> Vec<String> {
    let root = read(source.join("lib.rs"));
    let declared = root.lines().filter_map(|line| line.trim_start_matches("pub ").strip_prefix("mod "));
    declared.map(|rest| rest.trim_end_matches(';').to_owned()).collect()
}

/// The names that follow `prefix` in a file's code.
fn names_after(source: &str, prefix: &str) -> BTreeSet<String> {
    let code = source.lines().filter(|line| !line.trim_start().starts_with("//")).join(" ");
    code.split(prefix).skip(1).flat_map(first_segments).collect()
}

/// The top-level modules that a file names, if it is `depth` modules below the crate's root.
fn imports(source: &str, depth: usize) -> BTreeSet<String> {
    names_after(&source.replace(&"super::".repeat(depth), "crate::"), "crate::")
}

/// `a::b` gives `a`, and `{a::{b, c}, d}` gives `a` and `d`.
fn first_segments(path: &str) -> Vec<String> {
    let word =
        |text: &str| text.trim_start().chars().take_while(|&c| c.is_alphanumeric() || "_*".contains(c)).collect();
    if !path.starts_with('{') {
        return vec![word(path)];
    }
    let (mut nesting, mut words) = (0, Vec::new());
    for (place, c) in path.char_indices() {
        nesting += i32::from(c == '{') - i32::from(c == '}');
        match (nesting, c) {
            (0, _) => break,
            (1, '{' | ',') => words.push(word(&path[place + 1..])),
            _ => {}
        }
    }
    words.into_iter().filter(|word: &String| !word.is_empty()).collect()
}

#[test]
fn each_module_imports_only_those_below_it() {
    for source in ["model", "measure", "builtin"].map(|name| repository().join("generator").join(name).join("src")) {
        let (modules, paths) = (modules(&source), files::find(&source, 9, "rs").unwrap());
        for path in paths.into_iter().filter(|path| !path.ends_with("lib.rs") && !path.ends_with("replay_test.rs")) {
            let inner = path.strip_prefix(&source).unwrap().with_extension("");
            let place = modules.iter().position(|module| inner.starts_with(module)).unwrap();
            let used = imports(&read(&path), inner.iter().count() - usize::from(inner.ends_with("mod")));
            let above = used.into_iter().filter(|name| !modules[..=place].contains(name)).collect_vec();
            assert_eq!(above, [""; 0], "{} imports from above it", path.display());
        }
    }
}

/// For each file of a folder, those beside it that it imports from, directly or through the re-exports of `mod.rs`.
fn imports_within(folder: &Path) -> BTreeMap<String, BTreeSet<String>> {
    let stem = |path: &PathBuf| path.file_stem().unwrap().to_str().unwrap().to_owned();
    let paths = files::find(folder, 1, "rs").unwrap().into_iter().filter(|path| stem(path) != "mod").collect_vec();
    let (root, stems) = (read(folder.join("mod.rs")), paths.iter().map(stem).collect_vec());
    let offers = |file: &&String, used: &BTreeSet<String>| {
        used.contains(*file) || !names_after(&root, &format!("use {file}::")).is_disjoint(used)
    };
    let imported = |path: &PathBuf| {
        let used = names_after(&read(path), "super::");
        (stem(path), stems.iter().filter(|file| **file != stem(path) && offers(file, &used)).cloned().collect())
    };
    paths.iter().map(imported).collect()
}

#[test]
fn the_files_of_a_folder_import_one_way() {
    for folder in ["model/src/catalog", "model/src/records", "model/src/speed", "builtin/src/speed", "publish/src/site"]
    {
        let mut left = imports_within(&repository().join("generator").join(folder));
        assert!(left.values().any(|used| !used.is_empty()));
        let is_outermost = |left: &BTreeMap<String, BTreeSet<String>>, file: &String| {
            left[file].iter().all(|it| !left.contains_key(it)) || left.values().all(|used| !used.contains(file))
        };
        while let Some(file) = left.keys().find(|file| is_outermost(&left, file)).cloned() {
            left.remove(&file);
        }
        assert!(left.is_empty(), "{folder} has a cycle among {left:?}");
    }
}

#[test]
fn an_import_is_seen_however_it_is_written() {
    let source = "use crate::{cli::{a, b},\n audit};\n// crate::comment\nuse super::super::speed;\nuse super::own; crate::emit::f()";
    assert_eq!(imports(source, 2).into_iter().collect_vec(), ["audit", "cli", "emit", "speed"]);
}

#[test]
fn the_chapter_lists_the_folders_that_there_are() {
    let chapter = read("book/src/architecture.md");
    let cells = chapter.lines().filter_map(|line| Some(line.strip_prefix("| `")?.split_once("` |")?.0));
    let listed = cells.flat_map(|cell| cell.split("`, `")).collect_vec();
    listed.iter().for_each(|path| assert!(repository().join(path).exists(), "there is no {path}"));
    for parent in ["src", "generator/model/src", "generator/measure/src", "generator/builtin/src"] {
        for entry in
            fs::read_dir(repository().join(parent)).unwrap().map(Result::unwrap).filter(|it| it.path().is_dir())
        {
            let folder = format!("{parent}/{}/", entry.file_name().display());
            assert!(listed.contains(&&*folder), "the chapter lacks {folder}");
        }
    }
}
