//! The four floating-point types, as bit patterns.

use std::fmt;
use std::ops::Deref;
use std::str::FromStr;

use anyhow::{Result, bail, ensure};
use rug::Float;
use rug::float::{Constant, Round};
use serde::{Deserialize, Serialize};
use ulpwise::registry::Format;
use ulpwise::{bf16, f16};

use crate::names::named_enum;
use crate::oracle::Exact;

named_enum! {
    pub enum Type ("type") { F16 = "f16", Bf16 = "bf16", F32 = "f32", F64 = "f64" }
}

/// A bit pattern's place when all are sorted by value. -0 is -1, +0 is 0, and the NaNs lie beyond the infinities.
pub type Ordinal = i64;

impl Type {
    pub const fn width(self) -> u32 {
        match self {
            Self::F16 | Self::Bf16 => 16,
            Self::F32 => 32,
            Self::F64 => 64,
        }
    }

    pub const fn precision(self) -> u32 {
        match self {
            Self::F16 => 11,
            Self::Bf16 => 8,
            Self::F32 => 24,
            Self::F64 => 53,
        }
    }

    pub const fn fraction_bits(self) -> u32 {
        self.precision() - 1
    }

    pub const fn max_exponent(self) -> i32 {
        (1 << (self.width() - self.precision() - 1)) - 1
    }

    pub const fn min_exponent(self) -> i32 {
        1 - self.max_exponent()
    }

    pub const fn sign(self) -> u64 {
        1 << (self.width() - 1)
    }

    pub const fn infinity(self) -> u64 {
        self.sign() - (1 << self.fraction_bits())
    }

    /// The one NaN that stands for all of them.
    pub const fn nan(self) -> u64 {
        self.infinity() | 1 << (self.fraction_bits() - 1)
    }

    pub const fn is_nan(self, bits: u64) -> bool {
        bits & !self.sign() > self.infinity()
    }

    pub const fn canonical(self, bits: u64) -> u64 {
        if self.is_nan(bits) { self.nan() } else { bits }
    }

    pub const fn format(self) -> Format {
        match self {
            Self::F16 => Format::F16,
            Self::Bf16 => Format::Bf16,
            Self::F32 => Format::F32,
            Self::F64 => Format::F64,
        }
    }

    #[inline]
    pub fn value(self, bits: u64) -> f64 {
        match self {
            Self::F16 => f16::from_bits(bits as u16).to_f64_const(),
            Self::Bf16 => f32::from_bits((bits as u32) << 16).into(),
            Self::F32 => f32::from_bits(bits as u32).into(),
            Self::F64 => f64::from_bits(bits),
        }
    }

    /// The nearest number, rounded once.
    pub fn round(self, value: f64) -> u64 {
        // Through an f32 that is rounded to odd, since `half` misrounds from f64.
        let odd = || match value as f32 {
            nearest if !nearest.is_finite() || f64::from(nearest) == value => nearest,
            nearest => f32::from_bits((nearest.to_bits() - u32::from(f64::from(nearest).abs() > value.abs())) | 1),
        };
        self.canonical(match self {
            Self::F16 => f16::from_f32(odd()).to_bits().into(),
            Self::Bf16 => bf16::from_f32(odd()).to_bits().into(),
            Self::F32 => (value as f32).to_bits().into(),
            Self::F64 => value.to_bits(),
        })
    }

    #[inline]
    pub const fn ordinal(self, bits: u64) -> Ordinal {
        if bits & self.sign() == 0 { bits as Ordinal } else { !((bits ^ self.sign()) as Ordinal) }
    }

    #[inline]
    pub const fn at(self, ordinal: Ordinal) -> u64 {
        if ordinal >= 0 { ordinal as u64 } else { !ordinal as u64 | self.sign() }
    }

    pub fn ordinal_near(self, value: f64) -> Ordinal {
        self.ordinal(self.round(value))
    }

    pub fn row(self, values: impl IntoIterator<Item = u64>) -> Row {
        let mut row = Row { bits: [0; Row::CAPACITY], len: 0, width: self.width() as u8 };
        for value in values {
            row.bits[usize::from(row.len)] = value;
            row.len += 1;
        }
        row
    }

    /// A decimal, a hex float, a bit pattern of the type's full width, `inf`, `nan` or `pi`.
    pub fn parse(self, text: &str) -> Result<u64> {
        Ok(match self.parse_pattern(text)? {
            Some(bits) => bits,
            None => self.parse_exact(text)?.correct,
        })
    }

    pub(crate) fn parse_pattern(self, text: &str) -> Result<Option<u64>> {
        let Some(digits) = text.strip_prefix("0x").or(text.strip_prefix("0X")) else { return Ok(None) };
        if !digits.bytes().all(|digit| digit.is_ascii_hexdigit()) {
            return Ok(None);
        }
        let wanted = self.width() as usize / 4;
        ensure!(
            digits.len() == wanted,
            "`{text}` is not a bit pattern of {self}, which has {wanted} hex digits. A hex float needs an exponent, as \
             in 0x1.8p3"
        );
        Ok(Some(u64::from_str_radix(digits, 16)?))
    }

    pub(crate) fn parse_exact(self, text: &str) -> Result<Exact> {
        let lower = text.to_ascii_lowercase();
        let unsigned = lower.strip_prefix(['-', '+']).unwrap_or(&lower);
        let Some((value, direction)) = parse_magnitude(unsigned) else {
            bail!("`{text}` is not a number: write a decimal, a hex float such as 0x1.8p3, a bit pattern, inf or nan");
        };
        Ok(Exact::new(self, if lower.starts_with('-') { -value } else { value }, direction.is_ne()))
    }

    /// The shortest decimal that reads back as the same number.
    pub fn decimal(self, bits: u64) -> String {
        let value = self.value(bits);
        if !value.is_finite() {
            return value.to_string().to_lowercase();
        }
        let candidates = (0..17).map(|digits| format!("{value:.digits$e}").parse().expect("a printed float"));
        let mut readable = candidates.filter(|&short: &f64| self.round(short) == bits);
        let short = readable.next().unwrap_or(value);
        if short == 0.0 || (1e-4..1e7).contains(&short.abs()) { short.to_string() } else { format!("{short:e}") }
    }

    pub fn decimals(self, row: Row) -> String {
        row.iter().map(|&bits| self.decimal(bits)).collect::<Vec<_>>().join(", ")
    }
}

/// Rounded toward zero, to the oracle's precision.
fn parse_magnitude(text: &str) -> Option<(Float, std::cmp::Ordering)> {
    let precision = crate::oracle::PRECISION;
    if text == "pi" {
        return Some(Float::with_val_round(precision, Constant::Pi, Round::Zero));
    }
    if let Some(hex) = text.strip_prefix("0x") {
        let (digits, exponent) = hex.split_once('p')?;
        let digits = Some(digits).filter(|digits| digits.chars().all(|c| c.is_ascii_hexdigit() || c == '.'))?;
        let (value, direction) = Float::with_val_round(precision, Float::parse_radix(digits, 16).ok()?, Round::Zero);
        return Some((value << exponent.parse::<i32>().ok()?.clamp(-1 << 20, 1 << 20), direction));
    }
    // MPFR's syntax is wider than a decimal's: it skips spaces and underscores, for one.
    text.parse::<f64>().ok().filter(|_| !text.starts_with(['-', '+']))?;
    Some(Float::with_val_round(precision, Float::parse(text).ok()?, Round::Zero))
}

/// The arguments or the results of one call. In JSON, a list of bit patterns in hex.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "Vec<String>", try_from = "Vec<String>")]
pub struct Row {
    bits: [u64; Self::CAPACITY],
    len: u8,
    width: u8,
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

/// A measured quantity. JSON has no infinity, so that is the string `"inf"`.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub struct Figure(pub f64);

impl Figure {
    /// Rounded up to four digits, where a record needs no more.
    pub fn shortened(self) -> Self {
        Self(f64::from_str(&self.scientific(3)).unwrap_or(self.0))
    }

    /// Its magnitude rounded up, with this many decimals before the exponent.
    pub fn scientific(self, decimals: usize) -> String {
        let nearest = format!("{:.decimals$e}", self.0);
        match nearest.parse::<f64>() {
            Ok(printed) if printed.abs() < self.0.abs() => {
                let exponent: i32 = nearest.split_once('e').and_then(|(_, e)| e.parse().ok()).unwrap_or(0);
                format!(
                    "{:.decimals$e}",
                    printed + 10_f64.powf(f64::from(exponent - decimals as i32)).copysign(printed)
                )
            }
            _ => nearest,
        }
    }
}

/// An error in ULP, rounded up: 3.2062 prints as 3.207.
impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let nearest = format!("{:.3}", self.0);
        f.pad(&match nearest.parse::<f64>() {
            _ if self.0 >= 1e5 => self.scientific(2),
            Ok(printed) if printed < self.0 => format!("{:.3}", printed + 0.001),
            _ => nearest,
        })
    }
}

impl Serialize for Figure {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.0.is_finite() { serializer.serialize_f64(self.0) } else { serializer.collect_str(&self.0) }
    }
}

impl<'de> Deserialize<'de> for Figure {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = serde_json::Value::deserialize(deserializer)?;
        let named = || value.as_str()?.parse().ok().filter(|number: &f64| !number.is_finite());
        let problem = || serde::de::Error::custom(format!("expected a number or \"inf\", not {value}"));
        value.as_f64().or_else(named).map(Self).ok_or_else(problem)
    }
}
