//! A race of hill climbers, for the errors that a beam's boxes miss: those along a curve, such as where a result is
//! subnormal or about to overflow.
//!
//! Each climber starts at an input that is chosen by its result, or by a relation between its arguments. A step moves
//! one argument, and perhaps another to keep the result. Each round drops the lower half, and doubles the steps of the
//! rest. In a final, copies of the winner race again, which maps the hill that it was lucky enough to find.

use anyhow::Result;
use libm::scalbn;

use super::aim::Line;
use super::prober::Prober;
use super::sift::sift;
use super::{Bracket, Budget, FEW_WALKS, longest_run_bits};
use crate::inputs::Random;
use crate::run::Job;
use crate::run::findings::Findings;

use model::definition::Kind;
use model::number::{Interval, Ordinal, Region, Row};
use model::records::Effort;

/// The inputs that are screened in each step.
const POINTS: usize = 4096;

pub struct Climb {
    pub subject: usize,
    /// The place among the subject's ranges of the one on whose terms it climbs.
    range: Option<usize>,
    seed: usize,
    region: Region,
}

pub fn climbs(job: &Job) -> Vec<Climb> {
    let subjects = super::searched(job).filter(|&index| super::can_search(job) && !super::is_twin(job, index));
    let of_subject = |index: usize| {
        let subject = &job.subjects[index];
        // Larger errors elsewhere would draw every climber away from where a promise must hold.
        let promised =
            subject.ranges.iter().enumerate().filter(|(_, it)| it.role.is_promised() && !job.is_whole(subject, it));
        let races = if job.is_addition { 0 } else { Budget::of(job.effort).races };
        let regions = std::iter::repeat_n((None, &job.region), races)
            .chain(promised.map(|(place, it)| (Some(place), &it.region)));
        regions.enumerate().filter_map(move |(seed, (range, region))| {
            let region = region.intersect(&job.region)?.intersect(&subject.domain.arguments)?.finite_part()?;
            Some(Climb { subject: index, range, seed, region })
        })
    };
    subjects.flat_map(of_subject).collect()
}

#[derive(Clone, Copy)]
struct Climber {
    input: Row,
    error: Option<f64>,
    run_bits: [u32; Row::CAPACITY],
}

/// One task of a race.
struct Mover<'a> {
    job: &'a Job<'a>,
    climb: &'a Climb,
    prober: &'a Prober<'a>,
    random: Random,
}

impl Climb {
    pub fn run(&self, job: &Job, findings: &mut Findings) -> Result<()> {
        // With one argument a beam does as well. A complex or Bessel function's oracle is slow.
        let is_slow = job.function.kind == Kind::Bessel || (job.function.is_complex() && job.effort < Effort::Full);
        let is_short = self.region.axes.len() == 1 || is_slow;
        let (starts, climbers): (_, usize) = if is_short { (192, 64) } else { (4096, 512) };
        let prober = &Prober::new(job, self.subject, &self.region, self.range, findings);
        let mut race = Mover { job, climb: self, prober, random: Random::seeded(&format!("climb {}", self.seed)) };

        let known = job.known_hard.iter().chain(&job.typed().hard_cases).filter(|&&input| self.region.contains(input));
        let starts = std::iter::repeat_n(None, starts).chain(known.copied().map(Some));
        let field = prober.batches.run_all(starts.map(|start| race.fork().enter(start)))?;
        let (winner, budget) = (race.rounds(field, climbers, 1)?, Budget::of(job.effort));
        if !is_short && budget.finalists > 0 {
            race.rounds(vec![Climber { error: None, ..winner }; budget.finalists], budget.finalists, 4)?;
        }
        sift(prober, &mut race.random, if is_short { FEW_WALKS } else { budget.walks[1] })
    }
}

impl<'a> Mover<'a> {
    fn fork(&mut self) -> Self {
        Self { random: self.random.fork(), ..*self }
    }

    /// The best `climbers` of the field take `steps` each in the first round. Returns the winner.
    fn rounds(&mut self, mut field: Vec<Climber>, climbers: usize, steps: usize) -> Result<Climber> {
        let batches = &self.prober.batches;
        for round in 0..=climbers.ilog2() {
            field.sort_by(|a, b| b.error.unwrap_or(-1.0).total_cmp(&a.error.unwrap_or(-1.0)));
            field.truncate(climbers >> round);
            batches.run_all(field.iter_mut().map(|climber| self.fork().steps(climber, steps << round)))?;
        }
        Ok(field[0])
    }

    /// A climber at a known input, or else at a new one.
    async fn enter(mut self, known: Option<Row>) -> Climber {
        let input = match known {
            Some(input) => input,
            None => self.starting_point().await,
        };
        let run_bits = [longest_run_bits(self.job.ty); Row::CAPACITY];
        // The start itself may be a tie, which no input around it is.
        let mut bracket = Bracket { region: self.climb.region.clone(), best: None, run_bits };
        self.prober.confirm_input(&mut bracket, input).await;
        let mut climber = Climber { input, error: bracket.best.map(|(error, _)| error), run_bits };
        self.explore(&mut climber, input, POINTS / 8).await;
        climber
    }

    async fn starting_point(&mut self) -> Row {
        let (region, ty) = (&self.climb.region, self.job.ty);
        let mut input = match self.random.up_to(3) {
            0 => self.random.by_pattern(region),
            1 => self.random.sparse(region),
            _ => self.random.ordinary(region),
        };
        let axis = self.float_axis();
        let other = region.shape.floats().find(|&other| other != axis && region.shape[other] == region.shape[axis]);
        // Near 1, or near another argument, down to all but equal.
        let relatives = [Some(region.shape[axis].round(1.0)), other.map(|other| input[other]), None];
        let relative = relatives[self.random.up_to(2) as usize];
        if let Some(relative) = relative {
            let most_depth = ty.precision() >> (1 + self.random.up_to(1));
            let radius = 1 << (u64::from(ty.precision()) - self.random.up_to(most_depth.into()));
            let near = self.random.ordinal(Interval::around(region.shape[axis].ordinal(relative), radius));
            input = input.with(axis, region.shape[axis].at(near.clamp(region.axes[axis].lo, region.axes[axis].hi)));
            if self.random.up_to(2) == 0 {
                return input;
            }
        }
        let ty = self.job.result_type();
        let (least, most) = (ty.min_exponent(), ty.max_exponent());
        let (significand, few) = (1.0 + self.fraction(), [0, 0, 1, 2][self.random.up_to(3) as usize]);
        let gap = scalbn(self.fraction(), -(self.random.up_to(12) as i32) - 1);
        let magnitude = match self.random.up_to(7) {
            0 => scalbn(significand, least - 1 - few),
            1 => scalbn(significand, least - self.random.up_to(ty.precision().into()) as i32),
            2 => scalbn(significand, most - few),
            3 => scalbn(significand, least + few),
            4 => 1.0 + if few == 0 { gap } else { -gap },
            // Just under a power of two, a relative error counts double.
            5 => scalbn(1.0 - gap, self.random.up_to(16) as i32 - 8),
            _ => return input,
        };
        // Another argument is moved, so that the relation lasts.
        let (part, axis) = (self.part(), if relative.is_some() { (axis + 1) % input.len() } else { self.any_axis() });
        let goal = magnitude.copysign(self.result(input, part).await);
        // A result near an end of the range may need every argument near one too.
        if self.random.up_to(1) == 0
            && let Some(scaled) = self.scaled(input, part, goal).await
        {
            return scaled;
        }
        self.line(input, axis, part).aim_at(goal).await.unwrap_or(input)
    }

    /// Every float argument times the one power of two that would bring a homogeneous function near `goal`.
    async fn scaled(&self, input: Row, part: usize, goal: f64) -> Option<Row> {
        let (region, shape) = (&self.climb.region, self.climb.region.shape);
        let shift = libm::ilogb(goal).saturating_sub(libm::ilogb(self.result(input, part).await)).clamp(-3000, 3000);
        for shift in [shift, -shift, shift / 2] {
            let scale =
                |row: Row, axis: usize| row.with(axis, shape[axis].round(scalbn(shape[axis].value(row[axis]), shift)));
            let scaled = shape.floats().fold(input, scale);
            if region.contains(scaled) && (0.25..4.0).contains(&(self.result(scaled, part).await / goal)) {
                return Some(scaled);
            }
        }
        None
    }

    async fn steps(mut self, climber: &mut Climber, count: usize) {
        for _ in 0..count {
            let (axis, other, part) = (self.any_axis(), self.any_axis(), self.part());
            let mut input = self.moved(climber.input, axis);
            if axis != other {
                let goal = self.result(climber.input, part).await;
                input = self.line(input, other, part).aim_at(goal).await.unwrap_or(input);
            }
            self.explore(climber, input, POINTS).await;
        }
    }

    /// Screens the inputs around `centre` along one argument, and moves the climber if one of them is worse.
    async fn explore(&mut self, climber: &mut Climber, centre: Row, points: usize) {
        let (axis, region) = (self.float_axis(), &self.climb.region);
        let point = |column: usize| Interval::around(region.shape[column].ordinal(centre[column]), 0);
        let narrowest = u64::from(points.ilog2().min(climber.run_bits[axis]));
        let radius = 1 << (narrowest + self.random.up_to(u64::from(climber.run_bits[axis]) - narrowest));
        let mut window = Region { shape: region.shape, axes: (0..centre.len()).map(point).collect() };
        window.axes[axis] = Interval::around(point(axis).lo, radius);
        let Some(window) = window.intersect(region) else { return };

        let best = climber.error.map(|error| (error, climber.input));
        let mut bracket = Bracket { region: window, best, run_bits: climber.run_bits };
        self.prober.probe_along(&mut bracket, (centre, axis), points, &mut self.random).await;
        if let Some((error, input)) = bracket.best.filter(|&found| Some(found) != best) {
            *climber = Climber { input, error: Some(error), run_bits: bracket.run_bits };
        }
    }

    /// With one argument moved by anything from a few binades to a tiny share of one.
    fn moved(&mut self, input: Row, axis: usize) -> Row {
        let (ty, within) = (self.climb.region.shape[axis], self.climb.region.axes[axis]);
        let start = ty.ordinal(input[axis]);
        let most_bits = if ty.is_float() { ty.precision() + 2 } else { 2 + start.unsigned_abs().max(1).ilog2() };
        // Long steps are the likelier, since a probe takes the short ones.
        let depth = self.random.up_to(u64::from(most_bits.min(28)) - 1);
        let radius: Ordinal = 1 << (u64::from(most_bits) - self.random.up_to(depth)).min(62);
        let end = match self.random.up_to(15) {
            // The same digits in another binade often meet the same rounding errors.
            0 if ty.is_float() => start.saturating_add((self.random.up_to(8) as Ordinal - 4) << ty.fraction_bits()),
            _ => self.random.ordinal(Interval::around(start, radius)),
        };
        input.with(axis, ty.at(end.clamp(within.lo, within.hi)))
    }

    fn line(&self, start: Row, axis: usize, part: usize) -> Line<'a> {
        Line { batches: &self.prober.batches, start, axis, within: self.climb.region.axes[axis], part }
    }

    async fn result(&self, input: Row, part: usize) -> f64 {
        let ty = self.job.function.result_shape(self.job.ty)[part];
        ty.value(self.prober.batches.call_rows(&[input]).await[0][part])
    }

    fn any_axis(&mut self) -> usize {
        self.random.up_to(self.climb.region.axes.len() as u64 - 1) as usize
    }

    fn float_axis(&mut self) -> usize {
        self.random.float_axis(self.climb.region.shape)
    }

    fn part(&mut self) -> usize {
        self.random.float_axis(self.job.function.result_shape(self.job.ty))
    }

    fn fraction(&mut self) -> f64 {
        scalbn(self.random.up_to((1 << 52) - 1) as f64, -52)
    }
}
