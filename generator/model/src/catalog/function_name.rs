//! The name of a function.

use std::fmt;
use std::ops::Deref;
use std::str::FromStr;

use anyhow::{Context, Error, Result};
use arrayvec::ArrayString;
use serde::{Deserialize, Serialize};

/// It is safe as the name of a file, and as an identifier in C.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct FunctionName(ArrayString<{ Self::LONGEST }>);

impl FunctionName {
    const LONGEST: usize = 28;
}

impl FromStr for FunctionName {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let is_plain = text.starts_with(|c: char| c.is_ascii_lowercase())
            && text.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_');
        ArrayString::from(text).ok().filter(|_| is_plain).map(Self).with_context(|| {
            let most = Self::LONGEST;
            format!(
                "`{text}` is not a function's name: write up to {most} letters, digits and `_`, with a letter first"
            )
        })
    }
}

impl TryFrom<String> for FunctionName {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<FunctionName> for String {
    fn from(name: FunctionName) -> Self {
        name.to_string()
    }
}

impl Deref for FunctionName {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl PartialEq<&str> for FunctionName {
    fn eq(&self, other: &&str) -> bool {
        **self == **other
    }
}

impl fmt::Display for FunctionName {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self)
    }
}
