//! Which version of which library a site describes, and where that site is published.

use std::fmt;
use std::str::FromStr;

use anyhow::{Error, Result, ensure};
use serde::Deserialize;

use crate::workspace::Workspace;

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

pub struct Edition {
    pub name: String,
    version: Option<String>,
    pub release: Option<Release>,
    address: Option<Address>,
}

/// Where the latest site is, with a final slash. Releases lie beneath it.
#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
pub struct Address(String);

/// A release's name, which is safe as a folder's and is never that of one in the site.
#[derive(Clone)]
pub struct Release(String);

impl Edition {
    pub fn new(workspace: &Workspace, address: Option<Address>, release: Option<Release>) -> Self {
        let (name, version, home) = match &workspace.project {
            Some(project) => (project.name.clone(), project.version.clone(), project.url.clone()),
            None => ("ulpwise".to_owned(), Some(VERSION.to_owned()), env!("CARGO_PKG_HOMEPAGE").parse().ok()),
        };
        Self { name, version, release, address: address.or(home) }
    }

    pub fn version(&self) -> Option<&str> {
        self.release.as_ref().map(Release::as_str).or(self.version.as_deref())
    }

    /// The address of this edition's own folder, if it is known.
    pub fn address(&self) -> Option<String> {
        Some(format!("{}{}", self.address.as_ref()?.0, self.folder()))
    }

    /// Without an address, it is relative to the latest site.
    pub fn link(&self, function: &str, anchor: &str) -> String {
        format!("{}functions/{function}.html#{anchor}", self.address().unwrap_or(self.folder()))
    }

    fn folder(&self) -> String {
        self.release.as_ref().map_or(String::new(), |release| format!("{}/", release.0))
    }
}

/// Only a release is sure to keep its figures, so any other edition says that it is not one.
impl fmt::Display for Edition {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.name)?;
        self.version().iter().try_for_each(|version| write!(f, " {version}"))?;
        if self.release.is_none() { f.write_str(" (development version)") } else { Ok(()) }
    }
}

impl FromStr for Address {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim().trim_end_matches('/');
        let rest = text.strip_prefix("https://").or(text.strip_prefix("http://"));
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "-._~:/%+@".contains(c);
        ensure!(
            rest.is_some_and(|rest| rest.chars().all(is_plain)),
            "`{text}` is not a site's address: write https://HOST/PATH, with any other character as %XX"
        );
        Ok(Self(format!("{text}/")))
    }
}

impl TryFrom<String> for Address {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl Release {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for Release {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let is_numbered = text.strip_prefix('v').unwrap_or(text).starts_with(|c: char| c.is_ascii_digit());
        let is_plain = text.chars().all(|c| c.is_ascii_alphanumeric() || "-._+".contains(c));
        ensure!(
            is_numbered && is_plain && text.len() <= 60,
            "`{text}` is not a release's name: write a version, such as v1.2.0 or 1.2.0-rc.1"
        );
        Ok(Self(text.to_owned()))
    }
}
