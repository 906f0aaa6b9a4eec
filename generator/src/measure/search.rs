//! The search for the largest error, where there are too many inputs to run them all.
//!
//! A beam starts from brackets that cover its region and surround each landmark. Each round it halves the best
//! brackets and scores each half by the largest error that probes find in it. A probe fits a polynomial to MPFR on a
//! short run, screens thousands of inputs with it, and has MPFR judge the worst.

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
            Effort::Full => Self { beams: 6, brackets: 20, rounds: 16, probes: 4, points: 16384 },
            Effort::Quick | Effort::Search => Self { beams: 1, brackets: 10, rounds: 14, probes: 3, points: 4096 },
        }
    }
}

pub struct Beam {
    pub subject: usize,
    /// The named range that it searches, by its place in the spec.
    range: Option<usize>,
    region: Region,
    seed: usize,
}

pub fn beams(job: &Job) -> Vec<Beam> {
    let whole = (0..Budget::of(job.effort).beams).map(|seed| (None, &job.region, seed));
    let named = job.typed().ranges.iter().enumerate().map(|(index, range)| (Some(index), &range.region, 0));
    let beams = job.subjects.iter().enumerate().cartesian_product(whole.chain(named).collect_vec());
    let beams = beams.filter_map(|((index, subject), (range, region, seed))| {
        let region = region.intersect(&job.region)?.intersect(&subject.domain.arguments)?.finite_part()?;
        Some(Beam { subject: index, range, region, seed })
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
            range: self.range,
            findings,
            random: Random::seeded(&format!("beam {:?} {}", self.range, self.seed)),
            ordinals: Vec::new(),
            arguments: Columns::new(job.ty, arguments, 0),
            results: Columns::new(job.ty, job.function.signature().results(), 0),
            errors: Vec::new(),
        };
        let mut brackets = self.first_brackets(job);
        for round in 0..=budget.rounds * arguments {
            // Two arguments have twice the rounds and many more first brackets, so each gets fewer probes.
            let probes = budget.probes.div_ceil(arguments);
            for bracket in &mut brackets {
                (0..probes).try_for_each(|_| prober.probe(bracket, budget.points))?;
            }
            let score = |bracket: &Bracket| bracket.best.map_or(-1.0, |(error, _)| error);
            brackets.sort_by(|a, b| score(b).total_cmp(&score(a)));
            brackets.truncate(budget.brackets);
            brackets = brackets.iter().flat_map(|bracket| bracket.halves(round % arguments)).collect();
        }
        Ok(())
    }

    fn first_brackets(&self, job: &Job) -> Vec<Bracket> {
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
        let regions = cover.into_iter().chain(centres.filter_map(around)).unique();
        regions.map(|region| Bracket { region, best: None, run_bits: [longest_run_bits(ty); Row::CAPACITY] }).collect()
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

struct Prober<'a> {
    job: &'a Job<'a>,
    subject: &'a Subject<'a>,
    range: Option<usize>,
    findings: &'a mut Findings,
    random: Random,
    ordinals: Vec<Ordinal>,
    arguments: Columns,
    results: Columns,
    errors: Vec<f64>,
}

impl Prober<'_> {
    fn probe(&mut self, bracket: &mut Bracket, points: usize) -> Result<()> {
        let (job, ty) = (self.job, self.job.ty);
        let base = self.random.by_pattern(&bracket.region);
        let axis = self.random.up_to(base.len() as u64 - 1) as usize;
        let centre = ty.ordinal(base[axis]);
        for _ in 0..3 {
            let within = [Interval::binade(ty, centre), Interval::around(centre, 1 << bracket.run_bits[axis] >> 1)];
            let run = within
                .into_iter()
                .try_fold(bracket.region.axes[axis], Interval::intersect)
                .expect("all hold the centre");
            if run.span() < SHORTEST_RUN {
                break;
            }
            let nodes = Nodes::new(job.function, ty, base, axis, run);
            // The nodes are paid for, so they serve as samples too.
            self.confirm(bracket, &nodes.truths)?;
            if !nodes.truths.iter().all(|truth| self.subject.domain.admits(truth.input, truth.correct)) {
                return Ok(());
            }
            let first = nodes.truths[0];
            let is_saturated =
                |truth: &Truth| truth.correct == first.correct && truth.parts().iter().all(|part| !part.is_normal(ty));
            let suspect = if nodes.truths.iter().all(is_saturated) {
                self.draw(base, axis, run, points / 16)?;
                let differs = |row: &usize| {
                    (0..first.correct.len())
                        .any(|part| ty.canonical(self.results.get(part, *row)) != first.correct[part])
                };
                (0..self.results.len()).find(differs)
            } else if let Some(fits) = nodes.fits(scalbn(1.0, -(ty.precision() as i32) - 9)) {
                bracket.run_bits[axis] = (bracket.run_bits[axis] + 1).min(longest_run_bits(ty));
                self.draw(base, axis, run, points)?;
                Some(self.worst_by(&fits))
            } else {
                bracket.run_bits[axis] = run.span().ilog2().saturating_sub(ty.precision() / 8 + 1);
                continue;
            };
            self.findings.add_screened(self.range, (self.results.len() - usize::from(suspect.is_some())) as u64);
            let suspect = suspect.map(|row| job.function.truth(ty, self.arguments.row(row)));
            return self.confirm(bracket, suspect.as_slice());
        }
        let inputs = (0..16).map(|_| self.random.by_pattern(&bracket.region)).unique();
        let truths = inputs.map(|input| job.function.truth(ty, input)).collect_vec();
        self.confirm(bracket, &truths)
    }

    /// Runs the subject at random points of a run, or at all of them if they are few.
    fn draw(&mut self, base: Row, axis: usize, run: Interval, points: usize) -> Result<()> {
        let ty = self.job.ty;
        self.ordinals.clear();
        match run.span() < points as u64 {
            true => self.ordinals.extend(run.lo..=run.hi),
            false => self.ordinals.extend((0..points).map(|_| self.random.ordinal(run))),
        }
        self.arguments.resize(self.ordinals.len());
        self.results.resize(self.ordinals.len());
        for column in 0..base.len() {
            self.arguments.fill(column, |row| if column == axis { ty.at(self.ordinals[row]) } else { base[column] });
        }
        self.subject.evaluator.run(&self.arguments, &mut self.results)
    }

    /// The point whose result is furthest from the fits, in ULP.
    fn worst_by(&mut self, fits: &[Fit]) -> usize {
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
        worst.0
    }

    fn confirm(&mut self, bracket: &mut Bracket, truths: &[Truth]) -> Result<()> {
        let admitted =
            truths.iter().filter(|truth| self.subject.domain.admits(truth.input, truth.correct)).collect_vec();
        let results = self.subject.run(&admitted.iter().map(|truth| truth.input).collect_vec())?;
        for (&truth, result) in admitted.into_iter().zip(results) {
            let verdict = self.job.function.judge(truth, result);
            self.findings.add(self.job, &verdict, Origin::Chosen);
            if verdict.size(Metric::Ulp) > bracket.best.map(|(error, _)| error) {
                bracket.best = verdict.size(Metric::Ulp).zip(Some(truth.input));
            }
        }
        Ok(())
    }
}
