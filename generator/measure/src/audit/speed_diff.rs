//! `diff`: our speed before and after.

use itertools::Itertools;
use serde::Serialize;

use super::diff::Change;
use model::catalog::{FunctionName, Tier};
use model::number::Type;
use model::speed::record::{Case, Inputs, Mode, Run};
use model::speed::score::rival;

/// Two runs of the same code differ by about this share, beside the spread within each.
const NOISE: f64 = 0.05;

/// One of our tiers in one case, on both sides.
#[derive(Serialize)]
pub struct Comparison {
    pub function: FunctionName,
    #[serde(rename = "type")]
    pub ty: Type,
    pub tier: Tier,
    pub mode: Mode,
    pub inputs: Inputs,
    pub length: usize,
    pub change: Change,
    pub old: Option<Side>,
    pub new: Option<Side>,
}

#[derive(Clone, Copy, Serialize)]
pub struct Side {
    pub ns: f64,
    pub spread: f64,
    /// Over the fastest peer of its class in the same run.
    pub speed_up: Option<f64>,
}

/// One run on each side is compared whatever its CPU. Otherwise each CPU is compared with itself.
pub fn compare(old: &[Run], new: &[Run]) -> Vec<Comparison> {
    let is_pair = |(before, after): &(&Run, &Run)| before.cpu == after.cpu || (old.len(), new.len()) == (1, 1);
    old.iter().cartesian_product(new).filter(is_pair).flat_map(|(old, new)| compare_runs(old, new)).collect()
}

fn compare_runs(old: &Run, new: &Run) -> Vec<Comparison> {
    let keys = old.cases.iter().chain(&new.cases).map(Case::key).sorted().dedup();
    let comparisons = keys.cartesian_product(Tier::OURS).filter_map(|(key, tier)| {
        let [old, new] = [old, new].map(|run| Side::of(run.cases.iter().find(|case| case.key() == key)?, tier));
        let change = match (old, new) {
            (Some(old), Some(new)) => old.change_to(new),
            (Some(_), None) => Change::Removed,
            (None, Some(_)) => Change::Added,
            (None, None) => return None,
        };
        let (function, ty, mode, inputs, length) = key;
        Some(Comparison { function, ty, tier, mode, inputs, length, change, old, new })
    });
    comparisons.collect()
}

impl Side {
    fn of(case: &Case, tier: Tier) -> Option<Self> {
        let ours = case.ours(tier)?;
        Some(Self { ns: ours.ns, spread: ours.spread, speed_up: rival(case, tier).map(|peer| peer.ns / ours.ns) })
    }

    /// By the speed-ups where both have one, since the machine's own speed cancels in those.
    fn change_to(self, new: Self) -> Change {
        let gain = self.speed_up.zip(new.speed_up).map_or(self.ns / new.ns, |(old, new)| new / old);
        let margin = 1.0 + NOISE + self.spread.max(new.spread);
        match gain {
            _ if gain > margin => Change::Better,
            _ if gain < 1.0 / margin => Change::Worse,
            _ => Change::Same,
        }
    }
}

impl std::fmt::Display for Side {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{:.3} ns", self.ns)?;
        self.speed_up.map_or(Ok(()), |speed_up| write!(f, ", {speed_up:.2} times as fast as the other library"))
    }
}
