//! Measured quantities, which are never printed smaller than they are.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// A measured quantity. JSON has no infinity, so that is the string `"inf"`.
#[derive(Clone, Copy, Debug, Default, PartialOrd)]
pub struct Figure(pub f64);

/// The bias of infinite errors of both signs is NaN, and its record must still equal itself.
impl PartialEq for Figure {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0 || (self.0.is_nan() && other.0.is_nan())
    }
}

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
