//! The numbers of one call.

use std::fmt;
use std::ops::Deref;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::{Shape, Type};

/// The arguments or the results of one call. In JSON, a list of bit patterns in hex.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "Vec<String>", try_from = "Vec<String>")]
pub struct Row {
    bits: [u64; Self::CAPACITY],
    /// Zero past the last value.
    widths: [u8; Self::CAPACITY],
    len: u8,
}

impl Type {
    /// A row whose values are all of this type.
    #[inline]
    pub fn row(self, values: impl IntoIterator<Item = u64>) -> Row {
        values.into_iter().map(|bits| (self, bits)).collect()
    }
}

impl FromIterator<(Type, u64)> for Row {
    #[inline]
    fn from_iter<I: IntoIterator<Item = (Type, u64)>>(values: I) -> Self {
        let mut row = Self { bits: [0; Self::CAPACITY], widths: [0; Self::CAPACITY], len: 0 };
        for (ty, bits) in values {
            (row.bits[usize::from(row.len)], row.widths[usize::from(row.len)]) = (bits, ty.width() as u8);
            row.len += 1;
        }
        row
    }
}

impl Row {
    pub const CAPACITY: usize = 4;
    pub const MOST_RESULTS: usize = 2;

    #[inline]
    pub fn with(mut self, column: usize, bits: u64) -> Self {
        self.bits[column] = bits;
        self
    }

    pub fn fits(self, shape: Shape) -> bool {
        self.widths == shape.row([0; Self::CAPACITY]).widths
    }

    pub fn hex(self) -> Vec<String> {
        let hex = |(bits, width): (&u64, u8)| format!("0x{bits:0digits$x}", digits = usize::from(width / 4));
        self.iter().zip(self.widths).map(hex).collect()
    }
}

impl Deref for Row {
    type Target = [u64];

    #[inline]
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
        let parse = |text: &String| {
            let ty = Type::ALL.into_iter().find(|ty| text.len() == 2 + ty.width() as usize / 4).unwrap_or(Type::F32);
            Ok((ty, ty.parse_pattern(text)?.ok_or_else(|| anyhow::anyhow!("`{text}` is not a bit pattern"))?))
        };
        texts.iter().map(parse).collect()
    }
}
