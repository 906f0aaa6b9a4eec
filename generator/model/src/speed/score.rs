//! A run against the project's goals for speed. Every ratio is turned so that more is better.

use itertools::Itertools;
use serde::Serialize;

use super::goals::{Goal, Peers, Ratio, Side};
use super::plan::PLAN;
use super::record::{Case, DROP_IN, IN_CACHE, Inputs, Mode, Run, Timing};
use crate::catalog::{FunctionName, Tier};
use crate::number::Type;

/// The peer of single calls.
const C_LIBRARY: [&str; 1] = ["glibc"];

/// One goal in one type.
#[derive(Clone, Debug, Serialize)]
pub struct Headline {
    pub goal: &'static str,
    pub label: &'static str,
    #[serde(rename = "type")]
    pub ty: Type,
    pub functions: usize,
    /// The geometric mean of their ratios.
    pub mean: f64,
    pub worst_function: FunctionName,
    pub worst_ratio: f64,
    pub wanted_mean: Option<f64>,
    pub wanted_each: f64,
    pub is_met: bool,
    /// Each function's ratio.
    #[serde(skip)]
    pub ratios: Vec<(FunctionName, f64)>,
    /// The tier whose lead over its peers it is.
    #[serde(skip)]
    pub lead_of: Option<Tier>,
}

/// The fastest peer of that tier's class in a case: on slices a vector library, and in single calls the C library.
pub fn rival(case: &Case, tier: Tier) -> Option<&Timing> {
    match case.mode {
        Mode::Throughput | Mode::Latency => case.fastest(&C_LIBRARY),
        _ => case.fastest(PLAN.peers.get(&tier)?),
    }
}

/// That peer's time over the tier's.
pub fn speed_up(case: &Case, tier: Tier) -> Option<f64> {
    Some(rival(case, tier)?.ns / case.ours(tier)?.ns)
}

/// To two decimals, so that no loss reads as 1.
pub fn rounded_down(ratio: f64) -> f64 {
    (ratio * 100.0).floor() / 100.0
}

/// Those that the run has timings for.
pub fn headlines(run: &Run) -> Vec<Headline> {
    let Some(widest) = run.widest() else { return Vec::new() };
    let applies =
        |goal: &&Goal| goal.widest.is_none_or(|it| it == widest) && goal.cpu.iter().all(|it| run.cpu.contains(it));
    let functions = run.cases.iter().map(|case| case.function).unique().collect_vec();
    let headline = |(goal, ty): (&'static Goal, Type)| {
        let ratio = |&function| Some((function, Timings { run, function, ty, widest }.least_ratio(goal)?));
        let ratios = functions.iter().filter_map(ratio).collect_vec();
        let &(worst_function, worst_ratio) = ratios.iter().min_by(|a, b| a.1.total_cmp(&b.1))?;
        let mean = (ratios.iter().map(|(_, ratio)| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
        let (wanted_mean, wanted_each) = (goal.mean.get(&ty).copied(), goal.each[0] / goal.each[1]);
        Some(Headline {
            goal: &goal.name,
            label: &goal.label,
            ty,
            functions: ratios.len(),
            mean,
            worst_function,
            worst_ratio,
            wanted_mean,
            wanted_each,
            is_met: worst_ratio >= wanted_each && wanted_mean.is_none_or(|wanted| mean >= wanted),
            ratios,
            lead_of: goal.lead_of,
        })
    };
    let typed = PLAN.goals.iter().filter(applies).flat_map(|goal| goal.types.iter().map(move |&ty| (goal, ty)));
    typed.filter_map(headline).collect()
}

/// Those of one function in one type.
struct Timings<'a> {
    run: &'a Run,
    function: FunctionName,
    ty: Type,
    widest: Mode,
}

impl Timings<'_> {
    /// `None` if the goal is not about this function, or a timing is missing.
    fn least_ratio(&self, goal: &Goal) -> Option<f64> {
        let ratios = goal.ratios.iter().filter(|ratio| self.is_among(&ratio.functions));
        ratios.map(|ratio| self.ratio(ratio)).collect::<Option<Vec<_>>>()?.into_iter().reduce(f64::min)
    }

    fn is_among(&self, functions: &str) -> bool {
        let ty = Some(self.ty.max(Type::F32));
        let is_common = || self.case(Side { ty, ..Side::default() }).and_then(|case| case.ours(Tier::Fast)).is_some();
        match functions {
            "all" => true,
            "common" => is_common(),
            "uncommon" => !is_common() && !PLAN.has(self.function, |group| group.is_only_in_cache),
            group => PLAN.groups[group].functions.contains(&self.function),
        }
    }

    fn case(&self, Side { ty, mode, inputs, length, .. }: Side) -> Option<&Case> {
        let (ty, mode) = (ty.unwrap_or(self.ty), mode.unwrap_or(self.widest));
        let key = (self.function, ty, mode, inputs.unwrap_or(Inputs::Ordinary), length.unwrap_or(IN_CACHE));
        self.run.cases.iter().find(|case| case.key() == key)
    }

    fn time(&self, side: Side) -> Option<f64> {
        let case = self.case(side)?;
        let timing =
            if side.is_drop_in { case.fastest(&[DROP_IN]) } else { case.ours(side.tier.unwrap_or(Tier::Accurate)) };
        Some(timing?.ns)
    }

    fn ratio(&self, ratio: &Ratio) -> Option<f64> {
        let case = self.case(ratio.ours)?;
        let against = match &ratio.peers {
            Some(Peers::OfTier(tier)) => rival(case, *tier).map(|peer| peer.ns),
            Some(Peers::Named(names)) => case.fastest(names).map(|peer| peer.ns),
            None => self.time(ratio.against),
        };
        let otherwise = || ratio.otherwise.as_ref().and_then(|it| Some(case.fastest(&[&it.peer])?.ns / it.times));
        let least = if ratio.allows_plain_loop { case.plain_loop.unwrap_or(case.copy) } else { 0.0 };
        Some(against.or_else(otherwise)?.max(least) / self.time(ratio.ours)?)
    }
}
