//! The search for the largest error, where there are too many inputs to run them all.
//!
//! A beam starts from brackets that cover its region and surround each landmark. Each round it halves the best
//! brackets and scores each half by the largest error that probes find in it. Races of climbers search
//! beside the beams, and each beam and race ends by sifting around its worst input.

mod aim;
mod batches;
mod climb;
mod fitted;
mod prober;
mod sift;

use anyhow::Result;
use itertools::Itertools;
use libm::scalbn;

use self::aim::Line;
use self::batches::Batches;
pub use self::climb::{Climb, climbs};
pub use self::fitted::FittedRuns;
use self::prober::Prober;
use super::Job;
use super::findings::Findings;
use super::fit::SHORTEST_RUN;
use crate::inputs::Random;
use crate::target::Layout;
use model::catalog::{NamedRange, Role};
use model::definition::Kind;
use model::number::{Interval, Region, Row, Type};
use model::records::Effort;

/// Counts and never times, so that a search is the same on every machine.
#[derive(Clone, Copy)]
struct Budget {
    /// Independent beams on the whole domain. Each named range gets one more.
    beams: usize,
    brackets: usize,
    /// Rounds of halving, per argument.
    rounds: usize,
    probes: usize,
    points: usize,
    /// Independent races of climbers.
    races: usize,
    /// The climbers that start afresh from a race's winner.
    finalists: usize,
    /// Of sifting: after a beam on the whole domain, and after a race of several arguments. Any other has
    /// [`FEW_WALKS`].
    walks: [usize; 2],
}

const FEW_WALKS: usize = 8;

impl Budget {
    fn of(effort: Effort) -> Self {
        match effort {
            Effort::Full => Self {
                beams: 2,
                brackets: 30,
                rounds: 20,
                probes: 2,
                points: 8192,
                races: 8,
                finalists: 64,
                walks: [192, 64],
            },
            Effort::Quick | Effort::Search => Self {
                beams: 1,
                brackets: 12,
                rounds: 20,
                probes: 2,
                points: 4096,
                races: 1,
                finalists: 0,
                walks: [32, 16],
            },
        }
    }
}

pub struct Beam {
    pub subject: usize,
    start: Start,
    /// The place among the subject's ranges of the one on whose terms it searches.
    range: Option<usize>,
    seed: usize,
    region: Region,
}

/// Where a beam's first brackets lie.
#[derive(Clone, Copy)]
enum Start {
    Whole,
    /// Across a named range.
    Range,
    /// On every run of ordinary magnitude, so that a fault in one narrow interval is seen.
    Scan,
    /// On each side of the powers of two, of the argument and of the result. An error in ULP may be twice as large in the
    /// sliver where one of the two has passed into the next binade and the other has not.
    Seams,
}

/// A scan covers the magnitudes from `2^-this` to `2^this`.
const SCANNED_EXPONENT: i32 = 10;

/// The seams are those from `2^-this` to `2^this`.
const SEAM_EXPONENT: i32 = 40;

/// Not a function that no polynomial follows, where sparse samples are the search.
fn can_search(job: &Job) -> bool {
    job.function.kind != Kind::Exact && job.region.shape.contains(&job.ty)
}

/// The places of the subjects that get searches of their own. The others are tried on the worst inputs of those.
pub fn searched(job: &Job) -> impl Iterator<Item = usize> + Clone {
    (0..job.subjects.len())
        .filter(|&index| matches!(job.subjects[index].layout, Layout::Long | Layout::Last | Layout::Anywhere))
}

/// Whether an earlier subject has the same bits, which makes a second climb or sifting of no use.
fn is_twin(job: &Job, subject: usize) -> bool {
    let tier = job.subjects[subject].tier;
    tier.is_strict() && job.subjects[..subject].iter().any(|earlier| earlier.tier == tier)
}

pub fn beams<'a>(job: &'a Job) -> Vec<Beam> {
    if !can_search(job) {
        return Vec::new();
    }
    let scan = (job.region.axes.len() == 1).then_some(Start::Scan);
    let seams = scan.map(|_| Start::Seams);
    let of_subject = |index: usize| {
        let subject = &job.subjects[index];
        let on_all = |start| (start, None, &job.region);
        let ranges =
            subject.ranges.iter().enumerate().filter(|(_, it)| it.role != Role::Fault && !job.is_whole(subject, it));
        let (reported, own): (Vec<_>, Vec<_>) = ranges.partition(|(_, range)| range.role == Role::Reported);
        let across = |&(place, range): &(usize, &'a NamedRange)| (Start::Range, Some(place), &range.region);

        let mut starts =
            std::iter::repeat_n(Start::Whole, Budget::of(job.effort).beams).chain(scan).map(on_all).collect_vec();
        starts.extend(reported.iter().map(across));
        starts.extend(seams.map(on_all));
        starts.extend(job.typed().search_in.iter().map(|case| (Start::Whole, None, case)));
        starts.extend(own.iter().map(across));
        // What its terms excuse, or what lies outside it, would draw the others away from a contract's own faults.
        let contracts = own.iter().filter(|(_, range)| range.role == Role::Contract);
        starts.extend(
            contracts
                .cartesian_product([scan, seams])
                .filter_map(|(it, start)| Some((start?, Some(it.0), &it.1.region))),
        );

        let wanted = starts.into_iter().enumerate().filter(|(_, (_, range, _))| range.is_some() || !job.is_addition);
        wanted.filter_map(move |(seed, (start, range, region))| {
            let region = region.intersect(&job.region)?.intersect(&subject.domain.arguments)?.finite_part()?;
            Some(Beam { subject: index, start, range, seed, region })
        })
    };
    // An addition is quick, and twins are tried on each other's worst inputs.
    searched(job).filter(|&index| !(job.is_addition && is_twin(job, index))).flat_map(of_subject).collect()
}

#[derive(Clone)]
struct Bracket {
    region: Region,
    /// The largest error found in it, and where.
    best: Option<(f64, Row)>,
    /// For each argument, `log2` of a length of run that is likely to fit.
    run_bits: [u32; Row::CAPACITY],
}

impl Beam {
    pub fn run(&self, job: &Job, findings: &mut Findings) -> Result<()> {
        let (budget, arguments) = (Budget::of(job.effort), self.region.axes.len());

        let prober = &Prober::new(job, self.subject, &self.region, self.range, findings);
        let mut random = Random::seeded(&format!("beam {}", self.seed));
        let is_scan = matches!(self.start, Start::Scan);
        let regions = match self.start {
            Start::Scan => self.ordinary_runs(),
            Start::Seams => self.slivers(&prober.batches)?,
            Start::Whole | Start::Range => self.cover(job),
        };
        let bracket = |region| Bracket { region, best: None, run_bits: [longest_run_bits(job.ty); Row::CAPACITY] };
        let mut brackets = regions.into_iter().map(bracket).collect_vec();
        for round in 0..=budget.rounds * arguments {
            let (probes, points) = match round {
                0 if is_scan => (1, budget.points),
                // The first brackets are many, and most are of no interest.
                0 => (budget.probes, budget.points / 4),
                _ => (budget.probes.div_ceil(arguments), budget.points),
            };
            let probe = async |bracket: &mut Bracket, mut random| {
                for _ in 0..probes {
                    prober.probe(bracket, points, &mut random).await;
                }
            };
            prober.batches.run_all(brackets.iter_mut().map(|bracket| probe(bracket, random.fork())))?;
            let score = |bracket: &Bracket| bracket.best.map_or(-1.0, |(error, _)| error);
            brackets.sort_by(|a, b| score(b).total_cmp(&score(a)));
            brackets.truncate(budget.brackets);
            brackets = brackets.iter().flat_map(|bracket| bracket.halves(round % arguments)).collect();
        }
        Ok(())
    }

    /// Goes on from the worst input of `findings`.
    pub fn sift(&self, job: &Job, findings: &mut Findings) -> Result<()> {
        let walks =
            if matches!(self.start, Start::Whole | Start::Seams) { Budget::of(job.effort).walks[0] } else { FEW_WALKS };
        let seed = format!("sifting {}", self.seed);
        let prober = Prober::new(job, self.subject, &self.region, self.range, findings);
        sift::sift(&prober, &mut Random::seeded(&seed), if is_twin(job, self.subject) { 0 } else { walks })
    }

    fn ordinary_runs(&self) -> Vec<Region> {
        let ty = self.region.shape[0];
        let [lo, end] = [-SCANNED_EXPONENT, SCANNED_EXPONENT].map(|exponent| ty.ordinal_near(scalbn(1.0, exponent)));
        let len = 1 << longest_run_bits(ty);
        let runs = (lo..end).step_by(len as usize).map(|lo| Interval { lo, hi: lo + len - 1 });
        let inside = runs.flat_map(|run| [run, run.mirrored()]).filter_map(|run| run.intersect(self.region.axes[0]));
        inside.map(|run| self.region.with(0, run)).collect()
    }

    /// Of several widths, on each side of each seam.
    fn slivers(&self, batches: &Batches) -> Result<Vec<Region>> {
        let (ty, within) = (self.region.shape[0], self.region.axes[0]);
        let powers = (-SEAM_EXPONENT..=SEAM_EXPONENT).map(|exponent| scalbn(1.0, exponent));
        let powers = powers.flat_map(|power| [power, -power]).collect_vec();
        let mut seams = powers.iter().map(|&power| ty.ordinal_near(power)).collect_vec();
        let lines = [0.5, -0.5].map(|start| Line {
            batches,
            start: ty.row([within.nearest(ty, start)]),
            axis: 0,
            within,
            part: 0,
        });
        let aimed = batches.run_all(lines.iter().cartesian_product(&powers).map(|(line, &goal)| line.aim_at(goal)))?;
        seams.extend(aimed.into_iter().flatten().map(|input| ty.ordinal(input[0])));
        let widths = (SHORTEST_RUN.ilog2()..longest_run_bits(ty)).rev().step_by(7).take(5).map(|bits| 1 << bits);
        let sides = seams.into_iter().cartesian_product(widths).flat_map(|(seam, width)| {
            [Interval { lo: seam - width, hi: seam }, Interval { lo: seam, hi: seam + width }]
        });
        Ok(sides.filter_map(|side| side.intersect(within)).unique().map(|side| self.region.with(0, side)).collect())
    }

    /// Boxes that fill the region, and one around each landmark and known hard input.
    fn cover(&self, job: &Job) -> Vec<Region> {
        let (ty, arguments) = (job.ty, self.region.axes.len());
        // A grid of every edge would be too many boxes for several arguments.
        let stride = [1, 5, 18, 40][arguments - 1];
        let edges = job.by_magnitude.0.iter().map(|bin| bin.lo).step_by(stride).collect_vec();
        let shape = self.region.shape;
        let cover = self.region.cut(|axis| edges.iter().copied().filter(move |_| shape[axis].is_float()).chain([0]));
        let radius = 1 << ty.fraction_bits().saturating_sub(5);
        let around = |centre: &Row| {
            let near =
                |(ty, &bits): (&Type, _)| Interval::around(ty.ordinal(bits), if ty.is_float() { radius } else { 0 });
            Region { shape, axes: shape.iter().zip(centre.iter()).map(near).collect() }.intersect(&self.region)
        };
        let centres = job.landmarks().boundaries.iter().chain(&job.known_hard).chain(&job.typed().hard_cases);
        cover.into_iter().chain(centres.filter_map(around)).unique().collect()
    }
}

/// A polynomial of degree 7 follows a tame function across 1/64 of a binade in f64, and 1/4 in a narrower type.
fn longest_run_bits(ty: Type) -> u32 {
    ty.fraction_bits() - if ty == Type::F64 { 6 } else { 2 }
}

impl Bracket {
    /// Nothing, once it is a single input.
    fn halves(&self, preferred_axis: usize) -> Vec<Self> {
        let mut axes = [preferred_axis].into_iter().chain(0..self.region.axes.len());
        let Some((axis, halves)) = axes.find_map(|axis| Some((axis, self.region.axes[axis].halves()?))) else {
            return Vec::new();
        };
        let half = |interval| {
            let region = self.region.with(axis, interval);
            Self { best: self.best.filter(|&(_, input)| region.contains(input)), region, run_bits: self.run_bits }
        };
        halves.map(half).into()
    }
}
