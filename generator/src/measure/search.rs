//! The search for the largest error, where there are too many inputs to run them all.
//!
//! A beam starts from brackets that cover its region and surround each landmark. Each round it halves the best
//! brackets and scores each half by the largest error that probes find in it. A probe fits a polynomial to MPFR on a
//! short run, screens thousands of inputs with it, and has MPFR judge the worst.

use std::collections::HashMap;
use std::rc::Rc;

use anyhow::Result;
use itertools::Itertools;
use libm::scalbn;

use super::findings::Findings;
use super::fit::{Fit, Nodes, SHORTEST_RUN};
use super::tally::Origin;
use super::{Job, vectorised};
use crate::inputs::Random;
use crate::number::{Ordinal, Row, Type};
use crate::oracle::{Metric, Truth};
use crate::record::Effort;
use crate::region::{Interval, Region};
use crate::subject::Subject;
use crate::target::Columns;

/// How closely a fit must follow MPFR, in ULP.
const FIT_ULP: f64 = 1.0 / 512.0;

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
}

impl Budget {
    fn of(effort: Effort) -> Self {
        match effort {
            Effort::Full => Self { beams: 4, brackets: 30, rounds: 28, probes: 2, points: 8192 },
            Effort::Quick | Effort::Search => Self { beams: 1, brackets: 12, rounds: 20, probes: 2, points: 4096 },
        }
    }
}

pub struct Beam {
    pub subject: usize,
    start: Start,
    seed: usize,
    region: Region,
}

/// Where a beam's first brackets lie.
#[derive(Clone, Copy)]
enum Start {
    Whole,
    /// Across a named range, given by its place in the spec.
    Range(usize),
    /// On every run of ordinary magnitude, so that a fault in one narrow interval is seen.
    Scan,
}

/// A scan covers the magnitudes from `2^-this` to `2^this`.
const SCANNED_EXPONENT: i32 = 10;

pub fn beams(job: &Job) -> Vec<Beam> {
    let scan = (job.region.axes.len() == 1).then_some(Start::Scan);
    let whole = std::iter::repeat_n(Start::Whole, Budget::of(job.effort).beams).chain(scan);
    let named = job.typed().ranges.iter().enumerate().map(|(index, range)| (Start::Range(index), &range.region));
    let starts = whole.map(|start| (start, &job.region)).chain(named).enumerate().collect_vec();
    let beams = job.subjects.iter().enumerate().cartesian_product(starts);
    let beams = beams.filter_map(|((index, subject), (seed, (start, region)))| {
        let region = region.intersect(&job.region)?.intersect(&subject.domain.arguments)?.finite_part()?;
        Some(Beam { subject: index, start, seed, region })
    });
    beams.collect()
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
        let mut prober = Prober {
            job,
            subject: &job.subjects[self.subject],
            beam: self,
            models: HashMap::new(),
            findings,
            random: Random::seeded(&format!("beam {}", self.seed)),
            ordinals: Vec::new(),
            arguments: Columns::new(job.ty, arguments, 0),
            results: Columns::new(job.ty, job.function.signature().results(), 0),
            errors: Vec::new(),
        };
        let is_scan = matches!(self.start, Start::Scan);
        let regions = if is_scan { self.ordinary_runs() } else { self.cover(job) };
        let bracket = |region| Bracket { region, best: None, run_bits: [longest_run_bits(job.ty); Row::CAPACITY] };
        let mut brackets = regions.into_iter().map(bracket).collect_vec();
        for round in 0..=budget.rounds * arguments {
            let (probes, points) = match round {
                0 if is_scan => (1, budget.points),
                // The first brackets are many, and most are of no interest.
                0 => (budget.probes, budget.points / 4),
                _ => (budget.probes.div_ceil(arguments), budget.points),
            };
            for bracket in &mut brackets {
                (0..probes).try_for_each(|_| prober.probe(bracket, points))?;
            }
            let score = |bracket: &Bracket| bracket.best.map_or(-1.0, |(error, _)| error);
            brackets.sort_by(|a, b| score(b).total_cmp(&score(a)));
            brackets.truncate(budget.brackets);
            brackets = brackets.iter().flat_map(|bracket| bracket.halves(round % arguments)).collect();
        }
        Ok(())
    }

    fn ordinary_runs(&self) -> Vec<Region> {
        let ty = self.region.ty;
        let [lo, end] = [-SCANNED_EXPONENT, SCANNED_EXPONENT].map(|exponent| ty.ordinal_near(scalbn(1.0, exponent)));
        let len = 1 << longest_run_bits(ty);
        let runs = (lo..end).step_by(len as usize).map(|lo| Interval { lo, hi: lo + len - 1 });
        let inside = runs.flat_map(|run| [run, run.mirrored()]).filter_map(|run| run.intersect(self.region.axes[0]));
        inside.map(|run| self.region.with(0, run)).collect()
    }

    /// Boxes that fill the region, and one around each landmark and known hard input.
    fn cover(&self, job: &Job) -> Vec<Region> {
        let (ty, arguments) = (job.ty, self.region.axes.len());
        // A grid of every edge would be too many boxes for two arguments.
        let edges =
            job.by_magnitude.0.iter().map(|bin| bin.lo).step_by(if arguments == 1 { 1 } else { 5 }).collect_vec();
        let cover = self.region.cut(|_| edges.iter().copied().chain([0]));
        let radius = 1 << ty.fraction_bits().saturating_sub(5);
        let around = |centre: &Row| {
            let axes = centre.iter().map(|&bits| Interval::around(ty.ordinal(bits), radius)).collect();
            Region { ty, axes }.intersect(&self.region)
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

/// What the oracle has shown about a run.
enum Model {
    Fits(Vec<Fit>),
    /// Every correct result is this NaN, infinity or zero.
    Saturated(Row),
    /// Some results lie outside the subject's domain.
    Outside,
    /// Too long for one polynomial.
    Rough,
}

struct Prober<'a> {
    job: &'a Job<'a>,
    subject: &'a Subject<'a>,
    beam: &'a Beam,
    findings: &'a mut Findings,
    random: Random,
    /// By the other argument, the axis and the run. Runs are aligned, so later rounds find theirs here.
    models: HashMap<(Row, usize, Interval), Rc<Model>>,
    ordinals: Vec<Ordinal>,
    arguments: Columns,
    results: Columns,
    errors: Vec<f64>,
}

impl Prober<'_> {
    fn probe(&mut self, bracket: &mut Bracket, points: usize) -> Result<()> {
        let (job, ty) = (self.job, self.job.ty);
        let start = self.random.by_pattern(&bracket.region);
        let axis = self.random.up_to(start.len() as u64 - 1) as usize;
        let (base, centre) = (start.with(axis, 0), ty.ordinal(start[axis]));
        for _ in 0..3 {
            let low_bits = (1 << bracket.run_bits[axis]) - 1;
            let aligned = Interval { lo: centre & !low_bits, hi: centre | low_bits };
            let run = aligned.intersect(self.beam.region.axes[axis]).expect("both hold the centre");
            if run.span() < SHORTEST_RUN {
                break;
            }
            let window = run.intersect(bracket.region.axes[axis]).expect("both hold the centre");
            let suspect = match &*self.model(bracket, base, axis, run)? {
                Model::Outside => return Ok(()),
                Model::Rough => {
                    bracket.run_bits[axis] = bracket.run_bits[axis].saturating_sub(ty.precision() / 16 + 1);
                    continue;
                }
                Model::Saturated(correct) => {
                    self.draw(base, axis, window, points / 16)?;
                    let differs = |&row: &usize| {
                        (0..correct.len()).any(|part| ty.canonical(self.results.get(part, row)) != correct[part])
                    };
                    (0..self.results.len()).find(differs)
                }
                Model::Fits(fits) => {
                    self.draw(base, axis, window, points)?;
                    let (row, error) = self.worst_by(fits);
                    let is_beaten = bracket.best.is_some_and(|(best, _)| error < best - FIT_ULP);
                    (!is_beaten).then_some(row)
                }
            };
            let range = if let Start::Range(index) = self.beam.start { Some(index) } else { None };
            self.findings.add_screened(range, (self.results.len() - usize::from(suspect.is_some())) as u64);
            let suspect = suspect.map(|row| job.function.truth(ty, self.arguments.row(row)));
            return self.confirm(bracket, suspect.as_slice());
        }
        // No polynomial fits here, so MPFR judges a few inputs itself.
        let inputs = (0..16).map(|_| self.random.by_pattern(&bracket.region)).unique();
        let truths = inputs.map(|input| job.function.truth(ty, input)).collect_vec();
        self.confirm(bracket, &truths)
    }

    fn model(&mut self, bracket: &mut Bracket, base: Row, axis: usize, run: Interval) -> Result<Rc<Model>> {
        if let Some(model) = self.models.get(&(base, axis, run)) {
            return Ok(model.clone());
        }
        let ty = self.job.ty;
        let nodes = Nodes::new(self.job.function, ty, base, axis, run);
        // The nodes are paid for, so they serve as samples too.
        self.confirm(bracket, &nodes.truths)?;
        let first = nodes.truths[0].correct;
        let is_saturated =
            |truth: &Truth| truth.correct == first && truth.parts().iter().all(|part| !part.is_normal(ty));
        let model =
            Rc::new(if !nodes.truths.iter().all(|truth| self.subject.domain.admits(truth.input, truth.correct)) {
                Model::Outside
            } else if nodes.truths.iter().all(is_saturated) {
                Model::Saturated(first)
            } else {
                nodes.fits(scalbn(FIT_ULP, -(ty.precision() as i32))).map_or(Model::Rough, Model::Fits)
            });
        self.models.insert((base, axis, run), model.clone());
        Ok(model)
    }

    /// Runs the subject at one random point in each of `points` equal parts of a run.
    fn draw(&mut self, base: Row, axis: usize, run: Interval, points: usize) -> Result<()> {
        let ty = self.job.ty;
        self.ordinals.clear();
        let stride = (run.span() + 1).div_ceil(points as u64);
        let starts = (run.lo..=run.hi).step_by(stride as usize);
        self.ordinals.extend(starts.map(|start| run.hi.min(start + self.random.up_to(stride - 1) as Ordinal)));
        self.arguments.resize(self.ordinals.len());
        self.results.resize(self.ordinals.len());
        for column in 0..base.len() {
            self.arguments.fill(column, |row| if column == axis { ty.at(self.ordinals[row]) } else { base[column] });
        }
        self.subject.evaluator.run(&self.arguments, &mut self.results)
    }

    /// The point whose result is furthest from the fits, and how far in ULP.
    fn worst_by(&mut self, fits: &[Fit]) -> (usize, f64) {
        let ty = self.job.ty;
        let mut worst = (0, 0.0);
        for (part, fit) in fits.iter().enumerate() {
            // In two factors, since 2^-exponent itself may not be an f64.
            let exponent = fit.exponent.clamp(-2000, 2000);
            let unscale = [scalbn(fit.sign, -exponent / 2), scalbn(1.0, -exponent + exponent / 2)];
            let smallest_binade = scalbn(1.0, ty.min_exponent() - exponent);
            self.errors.clear();
            self.errors.extend((0..self.results.len()).map(|row| ty.value(self.results.get(part, row))));
            let (fit, errors, ordinals) = (*fit, &mut self.errors[..], &self.ordinals[..]);
            vectorised(
                #[inline(always)]
                move || {
                    for (slot, &ordinal) in errors.iter_mut().zip(ordinals) {
                        let (hi, lo) = fit.precise(fit.offset(ordinal));
                        let binade = f64::from_bits(hi.to_bits() & f64::INFINITY.to_bits());
                        let binade = if binade < smallest_binade { smallest_binade } else { binade };
                        *slot = ((*slot * unscale[0] * unscale[1] - hi) - lo).abs() / binade;
                    }
                },
            );
            // NaN sorts above every error, so that a wrong special is the one confirmed.
            for (row, error) in self.errors.iter().enumerate() {
                if error.abs().to_bits() > f64::to_bits(worst.1) {
                    worst = (row, error.abs());
                }
            }
        }
        (worst.0, scalbn(worst.1, ty.fraction_bits() as i32))
    }

    fn confirm(&mut self, bracket: &mut Bracket, truths: &[Truth]) -> Result<()> {
        let admitted =
            truths.iter().filter(|truth| self.subject.domain.admits(truth.input, truth.correct)).collect_vec();
        let results = self.subject.run(&admitted.iter().map(|truth| truth.input).collect_vec())?;
        for (&truth, result) in admitted.into_iter().zip(results) {
            let verdict = self.job.function.judge(truth, result);
            self.findings.add(self.job, &verdict, Origin::Chosen);
            if bracket.region.contains(truth.input) && verdict.size(Metric::Ulp) > bracket.best.map(|(error, _)| error)
            {
                bracket.best = verdict.size(Metric::Ulp).zip(Some(truth.input));
            }
        }
        Ok(())
    }
}
