//! Asking git about a checkout, and for files as they were at a revision.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::files::Source;

/// The commit that a folder's files come from.
#[derive(Clone)]
pub struct Checkout {
    pub commit: String,
    pub year: String,
    /// Whether that folder, or any tracked file, differs from the commit.
    pub is_modified: bool,
    /// The repository's page, if `origin` is on GitHub.
    pub repository: Option<String>,
}

fn git(folder: &Path, arguments: &[&str]) -> Result<String> {
    let output = Command::new("git").arg("--no-optional-locks").arg("-C").arg(folder).args(arguments).output();
    let output = output.context("cannot run git")?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr).trim());
    Ok(String::from_utf8(output.stdout)?)
}

/// `None` unless git tracks some file in the folder.
pub fn checkout(folder: &Path) -> Option<Checkout> {
    let git = |arguments: &[&str]| git(folder, arguments).ok().filter(|output| !output.is_empty());
    git(&["ls-files"])?;
    let head = git(&["log", "-1", "--no-show-signature", "--format=%H %cs"])?;
    let (commit, date) = head.split_once(' ')?;
    // The folder `code` holds no figure, and changes whenever a library is built again.
    let status = |arguments: [&str; 2]| git(&[&["status", "--porcelain"], &arguments[..], &[":!code"]].concat());
    let changes = status(["-unormal", "."]).or_else(|| status(["-uno", ":/"]));
    Some(Checkout {
        commit: commit.to_owned(),
        year: date.split('-').next()?.to_owned(),
        is_modified: changes.is_some(),
        repository: git(&["config", "remote.origin.url"]).and_then(|remote| github_page(remote.trim())),
    })
}

/// It leaves out any user name and password.
fn github_page(remote: &str) -> Option<String> {
    let hosts = ["://github.com/", "@github.com/", "@github.com:"];
    let path = hosts.iter().find_map(|host| remote.split_once(host))?.1.trim_end_matches('/').trim_end_matches(".git");
    let is_plain = path.chars().all(|c| c.is_ascii_alphanumeric() || "-._/".contains(c));
    (is_plain && path.matches('/').count() == 1).then(|| format!("https://github.com/{path}"))
}

/// The JSON files in one folder of `data`, at a revision.
pub fn json_files(revision: &str, data: &Path, folder: &str) -> Result<Vec<(PathBuf, Source)>> {
    let git = |arguments: &[&str]| git(data, arguments);
    let commit = git(&["rev-parse", "--verify", "--end-of-options", &format!("{revision}^{{commit}}")]);
    let commit = commit.with_context(|| format!("`{revision}` is neither a folder nor a git revision"))?;
    let paths = git(&["ls-tree", "-r", "-z", "--name-only", commit.trim(), folder])?;
    let read = |path: &str| {
        let text = git(&["show", &format!("{}:./{path}", commit.trim())])?;
        Ok((path.into(), Source::new(format!("{revision}:{path}"), &text)))
    };
    paths.split('\0').filter(|path| path.ends_with(".json")).map(read).collect()
}
