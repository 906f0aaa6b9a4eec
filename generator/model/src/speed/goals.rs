//! A goal for speed, as `data/benchmark.toml` states it. That file explains the keys.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::record::{Inputs, Mode};
use crate::catalog::Tier;
use crate::number::Type;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Goal {
    pub name: String,
    pub label: String,
    /// The tier whose lead over its peers it is.
    pub lead_of: Option<Tier>,
    #[serde(default = "full_precision")]
    pub types: Vec<Type>,
    pub widest: Option<Mode>,
    pub cpu: Option<String>,
    #[serde(default)]
    pub mean: BTreeMap<Type, f64>,
    /// A numerator and a denominator, since a third has no decimal.
    pub each: [f64; 2],
    #[serde(rename = "ratio")]
    pub ratios: Vec<Ratio>,
}

/// One time over another of ours.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ratio {
    pub functions: String,
    #[serde(default)]
    pub ours: Side,
    #[serde(default)]
    pub against: Side,
    pub peers: Option<Peers>,
    pub otherwise: Option<Fallback>,
    #[serde(default)]
    pub allows_plain_loop: bool,
}

/// One of our tiers in one case.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Side {
    pub tier: Option<Tier>,
    pub is_drop_in: bool,
    #[serde(rename = "type")]
    pub ty: Option<Type>,
    pub mode: Option<Mode>,
    pub inputs: Option<Inputs>,
    pub length: Option<usize>,
}

#[derive(Deserialize)]
#[serde(untagged)]
pub enum Peers {
    OfTier(Tier),
    Named(Vec<String>),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Fallback {
    pub peer: String,
    pub times: f64,
}

fn full_precision() -> Vec<Type> {
    vec![Type::F32, Type::F64]
}
