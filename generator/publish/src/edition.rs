//! Which version of which library a site describes, and where that site is published.

use std::fmt;
use std::path::Path;
use std::str::FromStr;
use std::time::SystemTime;

use anyhow::{Error, Result, ensure};

use model::catalog::{Library, SiteAddress};
use model::support::git::{self, Checkout};

/// Stands for the address of a site that was built without one. The script of its pages puts the real one there.
const UNKNOWN_ADDRESS: &str = "https://site.invalid/";

#[derive(Clone)]
pub struct Edition {
    pub name: String,
    version: Option<String>,
    pub release: Option<Release>,
    address: Option<SiteAddress>,
    /// That of the records.
    checkout: Option<Checkout>,
}

/// A release's name, which is safe as a folder's and is never that of one in the site.
#[derive(Clone)]
pub struct Release(String);

impl Edition {
    pub fn new(library: &Library, data: &Path, address: Option<SiteAddress>, release: Option<Release>) -> Self {
        let address = address.or(library.site.clone());
        Self {
            name: library.name.clone(),
            version: library.version.clone(),
            release,
            address,
            checkout: git::checkout(data),
        }
    }

    /// The same, as its own pages cite it.
    pub fn seen_from_its_pages(&self) -> Self {
        Self { address: self.address.clone().or(UNKNOWN_ADDRESS.parse().ok()), ..self.clone() }
    }

    /// That of the records' commit, so that a release can be built again, or else the present one.
    pub fn year(&self) -> String {
        let now = || humantime::format_rfc3339(SystemTime::now()).to_string()[..4].to_owned();
        self.checkout.as_ref().map_or_else(now, |checkout| checkout.year.clone())
    }

    /// The page of the repository that holds the records, if it is known.
    pub fn repository(&self) -> Option<&str> {
        self.checkout.as_ref()?.repository.as_deref()
    }

    /// The address of the very commit that holds the records, if there is one.
    pub fn permalink(&self) -> Option<String> {
        let Checkout { commit, .. } = self.checkout.as_ref().filter(|checkout| !checkout.is_modified)?;
        Some(format!("{}/tree/{commit}", self.repository()?))
    }

    pub fn version(&self) -> Option<&str> {
        self.release.as_ref().map(Release::as_str).or(self.version.as_deref())
    }

    /// The address of this edition's own folder, if it is known.
    pub fn address(&self) -> Option<String> {
        Some(format!("{}{}", self.address.as_ref()?.as_str(), self.folder()))
    }

    /// Without an address, it is relative to the latest site.
    pub fn link(&self, function: &str, anchor: &str) -> String {
        format!("{}functions/{function}.html#{anchor}", self.address().unwrap_or(self.folder()))
    }

    fn folder(&self) -> String {
        self.release.as_ref().map_or(String::new(), |release| format!("{}/", release.0))
    }
}

/// Only a release is sure to keep its figures, so any other edition says that it is not one, and names its commit.
impl fmt::Display for Edition {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.name)?;
        self.version().iter().try_for_each(|version| write!(f, " {version}"))?;
        match (&self.release, &self.checkout) {
            (Some(_), _) => Ok(()),
            (None, None) => f.write_str(" (development version)"),
            (None, Some(Checkout { commit, is_modified, .. })) => {
                let changes = if *is_modified { " with uncommitted changes" } else { "" };
                write!(f, " (development version, commit {commit:.12}{changes})")
            }
        }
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
