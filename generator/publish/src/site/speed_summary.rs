//! Speed in a few figures and one picture, for the front page and the top of the timings.

use anyhow::Result;
use itertools::Itertools;
use serde::Serialize;

use super::contents::Contents;
use super::library_names::Name;
use super::pages::{Image, Pages};
use super::speed_plot::{self, Point};
use model::catalog::{Function, FunctionName, TargetName, Tier};
use model::number::Type;
use model::speed::cpu_names::common_name;
use model::speed::plan::PLAN;
use model::speed::record::{Case, Mode, Run};
use model::speed::score;
use model::support::names::starts_with_words;

/// On the CPU where our lead is the smallest, of those that have timed the present source if there are any.
#[derive(Serialize)]
pub struct SpeedSummary {
    pub image: Image,
    pub cpu: String,
    pub width: Option<&'static str>,
    pub anchor: TargetName,
    pub is_current: bool,
    /// How many it was chosen from.
    pub cpus: usize,
    /// The first tier's.
    pub lead: Lead,
}

/// One tier against the fastest library of like accuracy for each function.
#[derive(Serialize)]
pub struct Lead {
    pub tier: Tier,
    pub peers: Vec<String>,
    pub has_generic_code: bool,
    pub by_type: Vec<SpeedUp>,
}

#[derive(Serialize)]
pub struct SpeedUp {
    pub ty: Type,
    /// Geometric.
    pub mean: f64,
    pub functions: usize,
    /// Of all the functions that were timed, common or not: where a peer is faster, the worst first, with the speed-up.
    pub losses: Vec<(FunctionName, f64)>,
}

impl Lead {
    pub fn all(contents: &Contents, run: &Run) -> Vec<Self> {
        let headlines = score::headlines(run);
        let lead = |tier| {
            let own = headlines.iter().filter(|it| it.lead_of == Some(tier));
            let by_type = own.map(|it| {
                let ratio = |function: &Function| {
                    Some((function.name, score::speed_up(run.quoted(function.name, it.ty)?, tier)?))
                };
                let losses = contents.functions().iter().filter_map(ratio).filter(|&(_, ratio)| ratio < 1.0);
                let losses = losses.sorted_by(|a, b| a.1.total_cmp(&b.1)).collect();
                SpeedUp { ty: it.ty, mean: it.mean, functions: it.functions, losses }
            });
            let timed = |peer: &String| run.targets.iter().find(|it| starts_with_words(it.name.as_str(), peer));
            let peers = PLAN.peers[&tier].iter().filter_map(timed).map(|it| Name::of(contents.catalog, it));
            let has_generic_code = peers.clone().any(|peer| peer.is_generic);
            Self { tier, peers: peers.map(|peer| peer.short).collect(), has_generic_code, by_type: by_type.collect() }
        };
        Tier::OURS.into_iter().map(lead).filter(|lead| !lead.by_type.is_empty()).collect()
    }
}

impl SpeedSummary {
    /// Writes its picture too. `None` if nothing has been timed beside another library.
    pub fn new(contents: &Contents, pages: &Pages) -> Result<Option<Self>> {
        let leads = contents.runs().iter().filter_map(|run| Some((run, Lead::all(contents, run).into_iter().next()?)));
        let leads = leads.max_set_by_key(|(run, _)| run.is_of(contents.library().source));
        let cpus = leads.len();
        let Some((run, lead)) = leads.into_iter().min_by(|a, b| a.1.by_type[0].mean.total_cmp(&b.1.by_type[0].mean))
        else {
            return Ok(None);
        };
        let (ty, cpu) = (lead.by_type[0].ty, common_name(&run.cpu));
        let points = points(contents, run, ty, lead.tier);
        if points.is_empty() {
            return Ok(None);
        }
        let axes = [
            &*format!("time, as a multiple of {}'s (geometric mean)", lead.tier),
            "largest error in ULP (median of the functions)",
        ];
        let title = format!("Speed against error of the common functions in {ty}, on {cpu}");
        let image = speed_plot::save(&points, axes, &title, "speed-and-error.svg".to_owned(), pages)?;
        let anchor = TargetName::from_words(&run.cpu);
        Ok(Some(Self {
            image,
            cpu,
            width: run.widest().map(Mode::title),
            anchor,
            is_current: run.is_of(contents.library().source),
            cpus,
            lead,
        }))
    }
}

/// The quoted cases of the common functions, which are those in every tier.
fn common_cases<'a>(contents: &'a Contents, run: &'a Run, ty: Type) -> impl Iterator<Item = &'a Case> {
    let common = contents.functions().iter().filter(|function| contents.library().tiers_of(function).eq(Tier::OURS));
    common.filter_map(move |function| run.quoted(function.name, ty))
}

/// Each implementation, over the common functions that it has.
fn points(contents: &Contents, run: &Run, ty: Type, unit: Tier) -> Vec<Point> {
    let of_case = |case| {
        speed_plot::points(contents, run, case)
            .into_iter()
            .filter_map(|point| Some(Point { time: point.time / case.ours(unit)?.ns, ..point }))
    };
    let all =
        common_cases(contents, run, ty).flat_map(of_case).sorted_by_key(|it| (it.tier, it.label.clone())).collect_vec();
    let summarise = |same: &[Point]| {
        let median = same.iter().sorted_by(|a, b| a.error.total_cmp(&b.error)).collect_vec()[same.len() / 2];
        Point {
            time: (same.iter().map(|it| it.time.ln()).sum::<f64>() / same.len() as f64).exp(),
            has_wrong_specials: false,
            ..median.clone()
        }
    };
    // A runtime with only a few of the functions has no mean that compares with the others'.
    let enough = common_cases(contents, run, ty).count() / 2;
    all.chunk_by(|a, b| a.label == b.label).filter(|same| same.len() >= enough).map(summarise).collect()
}
