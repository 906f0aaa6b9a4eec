//! All that the last release offered is still there. The library's own `tests/released.rs` has its Rust names.
//!
//! Each list in `data/released` has a line for each place, such as a command or a page, with what that place offered.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use itertools::Itertools;
use model::support::files;
use serde_json::Value;

use crate::site::{SITE, between};
use crate::support::{Folder, repository};

type Offers = BTreeMap<String, BTreeSet<String>>;

/// Also leaves today's list in `target/tmp/released`, to replace the stored one at the next release.
fn assert_kept(list: &str, today: &Offers) {
    let lines = today.iter().map(|(place, items)| format!("{place}\t{}\n", items.iter().join(" ")));
    let copy = Path::new(env!("CARGO_TARGET_TMPDIR")).join("released").join(list);
    files::write_whole(&copy, lines.collect::<String>().as_bytes()).unwrap();

    let released = fs::read_to_string(repository().join("generator/tests/data/released").join(list)).unwrap();
    assert!(released.lines().count() > 10);
    let lost = released.lines().flat_map(|line| {
        let (place, items) = line.split_once('\t').unwrap();
        let Some(kept) = today.get(place) else { return vec![place.to_owned()] };
        items.split_whitespace().filter(|&item| !kept.contains(item)).map(|item| format!("{place}: {item}")).collect()
    });
    assert_eq!(lost.take(20).collect_vec(), [""; 0], "these were in the last release");
}

#[test]
fn every_command_flag_and_target() {
    let folder = Folder::new();
    let help = |command: &str| folder.run(&format!("{command} -h")).expect(0, "").stdout;
    let overview = help("");
    let commands = between(&overview, "Commands:\n", "\n\n").flat_map(str::lines);
    let commands = commands.filter_map(|line| line.split_whitespace().next()).filter(|&name| name != "help");
    let flags = |command: &str| {
        let text = help(command);
        let named = text.lines().flat_map(|line| line.split_whitespace().take_while(|word| word.starts_with('-')));
        let values = between(&text, "[possible values: ", "]").flat_map(str::split_whitespace);
        named.chain(values).map(|word| word.trim_end_matches(',').to_owned()).collect()
    };
    let mut today: Offers = commands.chain([""]).map(|name| (format!("ulpgen {name}"), flags(name))).collect();
    let targets = folder.json("targets");
    let names = targets.as_array().unwrap().iter().map(|target| target["name"].as_str().unwrap().to_owned());
    today.insert("--target".to_owned(), names.collect());
    assert_kept("flags.tsv", &today);
}

/// Such as `ranges.max_ulp`. The items of a list share its path.
fn key_paths(value: &Value) -> BTreeSet<String> {
    let under = |(key, inner): (&String, &Value)| {
        key_paths(inner).into_iter().map(|path| format!("{key}.{path}")).chain([key.clone()]).collect_vec()
    };
    match value {
        Value::Array(items) => items.iter().flat_map(key_paths).collect(),
        Value::Object(entries) => entries.iter().flat_map(under).collect(),
        _ => BTreeSet::new(),
    }
}

#[test]
fn every_json_key_and_column() {
    let commands = [
        "list",
        "targets",
        "eval cexp 1 1",
        "emit --language cuda --function exp",
        "measure --function exp,cexp --type f32 --tier accurate --target scalar",
        "measure --function log --type f16 --tier accurate --target scalar --shard 1/1",
        "merge",
        "check --function exp --type f32 --tier accurate --target scalar",
        "verify",
        "diff data",
        "bench --function exp --type f32 --length 4096 --target host,scalar",
        "diff --speed timed timed",
        "pick exp --type f32 --max-ulp 1",
        "cite exp --type f32",
        "site --out out",
        "init",
    ];
    let folder = Folder::new();
    let run = files::find(&repository().join("data/speed"), 1, "json").unwrap().remove(0);
    folder.write("timed/speed/run.json", fs::read(run).unwrap());
    let mut today: Offers = commands.map(|command| (command.to_owned(), key_paths(&folder.json(command)))).into();

    for path in files::find(&SITE.join("downloads"), 2, "json").unwrap() {
        let name = |path: &Path| path.strip_prefix(&*SITE).unwrap().display().to_string();
        today.insert(name(&path), key_paths(&serde_json::from_slice(&fs::read(&path).unwrap()).unwrap()));
        let (csv, numbered) = (path.with_extension("csv"), |(place, column)| format!("{place}:{column}"));
        let header = csv::Reader::from_path(&csv).unwrap().headers().unwrap().clone();
        today.insert(name(&csv), header.iter().enumerate().map(numbered).collect());
    }
    assert_kept("keys.tsv", &today);
}

#[test]
fn a_command_refuses_a_flag_that_means_nothing_to_it() {
    let folder = Folder::new();
    for (command, flag) in
        [("site", "--tier fast"), ("list", "--device 0"), ("merge", "--out x"), ("init", "--skip all")]
    {
        let name = flag.split_once(' ').unwrap().0;
        assert!(!folder.run(&format!("{command} -h")).stdout.contains(name));
        folder.run(&format!("{command} {flag}")).expect(2, name);
        folder.run(&format!("{flag} {command}")).expect(2, name);
    }
    folder.run("--function exp list").expect(0, "exp");
}
