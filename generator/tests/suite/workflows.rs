//! The tasks of the GitHub action, on a project whose remote is a folder.

use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use crate::support::{Folder, Run, repository};

/// The worked example, repaired and committed, with no record yet.
fn project() -> Folder {
    let folder = Folder::new();
    folder.write("ulpgen.toml", include_str!("../../example/ulpgen.toml"));
    folder.compile("libexample.so", include_str!("../../example/repaired.c"));
    for command in ["init --bare remote", "init", "remote add origin remote", "add ulpgen.toml", "commit -m Start"] {
        git(&folder, command);
    }
    // It notes how it was called, and knows of no pull request.
    folder.write("bin/gh", "#!/bin/sh\necho \"$@\" >>gh.log\necho 0\n");
    std::fs::set_permissions(folder.path("bin/gh"), PermissionsExt::from_mode(0o755)).unwrap();
    folder
}

fn git(folder: &Folder, arguments: &str) -> String {
    let mut git = Command::new("git");
    git.args(["-c", "user.name=test", "-c", "user.email=test@invalid"]).args(arguments.split(' '));
    Run::of(git.current_dir(folder.path(""))).expect(0, "").stdout
}

fn workflow(folder: &Folder, arguments: &str) -> Run {
    let mut script = Command::new(repository().join("scripts/workflow"));
    script.args(arguments.split(' ')).current_dir(folder.path("")).env("ULPGEN", env!("CARGO_BIN_EXE_ulpgen"));
    script.env("PATH", format!("{}:{}", folder.path("bin").display(), std::env::var("PATH").unwrap()));
    Run::of(script.env("GITHUB_STEP_SUMMARY", folder.path("summary.md")).env("GH_TOKEN", "none"))
}

#[test]
fn shards_become_a_proposal_and_a_pull_request_shows_its_diff() {
    let folder = project();
    workflow(&folder, "measure parts here 1/2").expect(0, "");
    workflow(&folder, "propose parts").expect(2, "missing shard 2/2");
    workflow(&folder, "measure parts here 2/2").expect(0, "");
    workflow(&folder, "propose parts").expect(0, "");
    assert!(folder.read("gh.log").contains("pr create --head ulpgen/records"));
    let proposed = git(&folder, "diff --name-only HEAD origin/ulpgen/records");
    assert_eq!(proposed, "data/results/example/cosh.json\ndata/results/example/tanh.json\n");

    git(&folder, "reset --hard origin/ulpgen/records");
    workflow(&folder, "check HEAD").expect(0, "0 failure(s)");
    workflow(&folder, "measure nothing here 1/1").expect(0, "nothing to merge");
    workflow(&folder, "propose nothing").expect(0, "No record has changed");

    folder.compile("libexample.so", include_str!("../../example/naive.c"));
    folder.run("measure").expect(1, "");
    folder.write("summary.md", "");
    workflow(&folder, "check HEAD").expect(1, "broken promise");
    let summary = folder.read("summary.md");
    assert!(summary.contains("    broken promise: tanh") && summary.contains("| worse |"), "{summary}");
}

#[test]
fn publishing_keeps_each_release() {
    let folder = project();
    folder.run("measure --function tanh").expect(0, "");
    workflow(&folder, "publish first https://example.org v1.0.0").expect(0, "");
    folder.run("measure").expect(0, "");
    workflow(&folder, "publish second https://example.org").expect(0, "");
    assert!(folder.snapshot("first/v1.0.0") == folder.snapshot("second/v1.0.0"));
    assert!(git(&folder, "show origin/gh-pages:index.html").contains("v1.0.0/index.html"));
    assert!(folder.read("second/v1.0.0/functions/tanh.citations.js").contains("https://example.org/v1.0.0/functions"));

    workflow(&folder, "publish third https://example.org").expect(0, "");
    workflow(&folder, "publish fourth https://example.org v1.0.0").expect(2, "must not change");
    workflow(&folder, "publish first https://example.org").expect(2, "is not empty");
    assert_eq!(git(&folder, "rev-list --count origin/gh-pages"), "2\n");
    assert_eq!(git(&folder, "status --short --untracked-files=no"), "");
}
