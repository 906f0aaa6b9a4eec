//! The numbers of one call.

use std::fmt;
use std::ops::Deref;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::Type;

/// The arguments or the results of one call. In JSON, a list of bit patterns in hex.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "Vec<String>", try_from = "Vec<String>")]
pub struct Row {
    bits: [u64; Self::CAPACITY],
    len: u8,
    width: u8,
}

impl Type {
    pub fn row(self, values: impl IntoIterator<Item = u64>) -> Row {
        let mut row = Row { bits: [0; Row::CAPACITY], len: 0, width: self.width() as u8 };
        for value in values {
            row.bits[usize::from(row.len)] = value;
            row.len += 1;
        }
        row
    }

    /// The same numbers, with every NaN made the one that stands for all.
    pub fn canonical_row(self, row: Row) -> Row {
        self.row(row.iter().map(|&bits| self.canonical(bits)))
    }
}

impl Row {
    pub const CAPACITY: usize = 2;

    pub fn with(mut self, column: usize, bits: u64) -> Self {
        self.bits[column] = bits;
        self
    }

    pub fn fits(self, ty: Type, len: usize) -> bool {
        u32::from(self.width) == ty.width() && self.len() == len
    }

    pub fn hex(self) -> Vec<String> {
        self.iter().map(|bits| format!("0x{bits:0digits$x}", digits = usize::from(self.width / 4))).collect()
    }
}

impl Deref for Row {
    type Target = [u64];

    fn deref(&self) -> &[u64] {
        &self.bits[..usize::from(self.len)]
    }
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.hex().join(" "))
    }
}

impl From<Row> for Vec<String> {
    fn from(row: Row) -> Self {
        row.hex()
    }
}

impl TryFrom<Vec<String>> for Row {
    type Error = anyhow::Error;

    fn try_from(texts: Vec<String>) -> Result<Self> {
        ensure!((1..=Self::CAPACITY).contains(&texts.len()), "expected 1 to {} bit patterns", Self::CAPACITY);
        let ty = Type::ALL.into_iter().find(|ty| texts[0].len() == 2 + ty.width() as usize / 4).unwrap_or(Type::F32);
        let parse = |text: &String| ty.parse_pattern(text)?.ok_or(anyhow::anyhow!("`{text}` is not a bit pattern"));
        Ok(ty.row(texts.iter().map(parse).collect::<Result<Vec<_>>>()?))
    }
}
