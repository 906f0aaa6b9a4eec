//! `data/benchmark.toml`: what is timed, on which inputs, beside which peers, and to what goals.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use super::goals::Goal;
use crate::catalog::{FunctionName, Tier};

pub static PLAN: LazyLock<Plan> = LazyLock::new(|| {
    toml::from_str(include_str!("../../embedded/benchmark.toml")).expect("data/benchmark.toml is valid")
});

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Plan {
    /// For each tier, the libraries that promise about as much.
    pub peers: BTreeMap<Tier, Vec<String>>,
    pub groups: BTreeMap<String, Group>,
    usual_inputs: Spread,
    inputs: BTreeMap<FunctionName, Vec<Spread>>,
    #[serde(rename = "goal")]
    pub goals: Vec<Goal>,
}

/// Functions that are timed by default, whatever their tiers.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Group {
    pub functions: Vec<FunctionName>,
    pub is_only_in_cache: bool,
    pub has_c_loop: bool,
    pub has_negative_inputs: bool,
    pub has_tensor: bool,
}

/// How one argument's ordinary inputs are drawn.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Spread {
    Uniform(f64, f64),
    Logarithmic(f64, f64),
}

impl Plan {
    /// Whether it is in some such group.
    pub fn has(&self, function: FunctionName, is_wanted: impl Fn(&Group) -> bool) -> bool {
        self.groups.values().any(|group| is_wanted(group) && group.functions.contains(&function))
    }

    pub fn ordinary_inputs(&self, function: FunctionName, argument: usize) -> Spread {
        self.inputs
            .get(&function)
            .and_then(|all| all.get(argument).or(all.last()))
            .copied()
            .unwrap_or(self.usual_inputs)
    }
}
