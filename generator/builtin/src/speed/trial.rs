//! One case being timed: its buffers, its contenders and their rounds.

use std::hint::black_box;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use bytemuck::{cast_slice, cast_slice_mut};
use itertools::{Itertools, izip};

use super::buffer::Buffer;
use super::call::Call;
use super::contender::{self, Contender};
use super::inputs;
use super::verdict::Standard;
use crate::registry::accurate_results;
use model::catalog::{Function, Tier};
use model::number::{Row, Type};
use model::speed::record::{Case, DROP_IN, IN_CACHE, Inputs, Mode, ROUGH, TENSOR, Timing};

/// Longer slices repeat this many inputs, which no branch predictor can learn.
const DISTINCT: usize = 1 << 18;
/// After scalar code, Intel's CPUs run wide vectors at a quarter of their speed for some 20 microseconds.
const WAKING: Duration = Duration::from_micros(100);

pub struct Trial {
    /// With no timings yet.
    case: Case,
    /// How many one call takes.
    elements: usize,
    contenders: Vec<Contender>,
    /// The largest error of each, as [`ROUGH`] counts it.
    errors: Vec<f64>,
    /// The copy and, for a long slice, the plain loop.
    baselines: Vec<Call>,
    arguments: Vec<Buffer>,
    results: Vec<Buffer>,
    /// Nanoseconds per element in each round: of each contender, and then of each baseline.
    rounds: Vec<Vec<f64>>,
}

impl Trial {
    /// Fails if a contender's results are wrong.
    pub fn new(function: &Function, case: Case, contenders: Vec<Contender>) -> Result<Self> {
        let (ty, parts) = (case.ty, 1 + usize::from(function.is_complex()));
        let rows = inputs::draw(function, ty, case.inputs, case.length.min(DISTINCT));
        let column = |ty: Type, first: usize| {
            let (size, values) = (ty.bytes(), rows.iter().flat_map(|row| &row[first..first + parts]));
            let pattern = values.flat_map(|bits| bits.to_le_bytes().into_iter().take(size)).collect_vec();
            Buffer::repeating(&pattern, case.length * parts * size)
        };
        let (arguments, results) = (function.argument_shape(ty), function.result_shape(ty));
        let plain_loop = (case.length > TENSOR).then(contender::plain_loop);
        let baselines = [contender::copy(ty, case.mode)].into_iter().chain(plain_loop).collect_vec();
        let mut trial = Self {
            arguments: (0..arguments.len()).step_by(parts).map(|first| column(arguments[first], first)).collect(),
            results: results.iter().step_by(parts).map(|&ty| column(ty, 0)).collect(),
            rounds: vec![Vec::new(); contenders.len() + baselines.len()],
            errors: vec![0.0; contenders.len()],
            elements: case.length,
            baselines,
            contenders,
            case,
        };
        trial.check(function, &rows[..rows.len().min(IN_CACHE)], parts)?;
        Ok(trial)
    }

    /// For a function of a whole row of `f32`. The first contender is ours, and the others are held to it.
    pub fn of_rows(case: Case, contenders: Vec<Contender>, scores: &[f32]) -> Result<Self> {
        let bytes = cast_slice(scores);
        let run = |contender: &Contender| {
            let mut results = vec![0_u32; scores.len()];
            (contender.call)(&[bytes], &mut [cast_slice_mut(&mut results)]);
            results
        };
        let expected = run(&contenders[0]);
        let errors = contenders.iter().map(|contender| {
            let mut pairs = run(contender).into_iter().zip(&expected);
            let error = pairs.try_fold(0.0, |worst, (found, &expected)| {
                Some(Standard::Plausible.error(case.ty, found.into(), expected.into())?.max(worst))
            });
            error.with_context(|| {
                format!("{} on {} gives wrong results, so it cannot be timed", case.function, contender.target.name)
            })
        });
        Ok(Self {
            errors: errors.try_collect()?,
            elements: scores.len(),
            arguments: vec![Buffer::repeating(bytes, bytes.len())],
            results: vec![Buffer::repeating(bytes, bytes.len())],
            baselines: vec![contender::copy(case.ty, case.mode)],
            rounds: vec![Vec::new(); contenders.len() + 1],
            contenders,
            case,
        })
    }

    /// `accurate` must give its own bits everywhere. The others are held to them on ordinary inputs.
    fn check(&mut self, function: &Function, rows: &[Row], parts: usize) -> Result<()> {
        let Case { ty, mode, inputs, .. } = self.case;
        let (expected, shape) = (accurate_results(function, ty, rows), function.result_shape(ty));
        let stored = if matches!(mode, Mode::Throughput | Mode::Latency) { 1 } else { expected[0].len() };
        for (Contender { target, tier, call }, worst) in self.contenders.iter().zip(&mut self.errors) {
            let standard = match tier {
                _ if *tier == Tier::Accurate || target.name.as_str() == DROP_IN => Standard::SameBits,
                _ if tier.is_ours() => Standard::Near,
                _ => Standard::Plausible,
            };
            if standard != Standard::SameBits && !matches!(inputs, Inputs::Ordinary | Inputs::Negative) {
                continue;
            }
            let size = |column: &Buffer| column.bytes().len() / self.case.length * rows.len();
            let results = self.results.iter_mut().map(|column| (size(column), column.bytes_mut()));
            let mut results = results.map(|(size, bytes)| &mut bytes[..size]).collect_vec();
            results.iter_mut().for_each(|column| column.fill(0xff));
            call(&self.arguments.iter().map(|column| &column.bytes()[..size(column)]).collect_vec(), &mut results);
            for (row, part) in (0..rows.len()).cartesian_product(0..stored) {
                let (ty, expected) = (shape[part], expected[row][part]);
                // C fixes only the last three bits of a quotient. Rounding to 16 bits can move an input onto a pole.
                let is_open = !ty.is_float() || (tier.has_range() && !ty.value(expected).is_finite());
                if is_open && standard != Standard::SameBits {
                    continue;
                }
                let found = self.results[part / parts].get(ty, row * parts + part % parts);
                *worst = worst.max(standard.error(ty, found, expected).with_context(|| {
                    format!(
                        "{} {ty} {tier} on {} gives {} at {}, where {} is expected, so it cannot be timed",
                        function.name,
                        target.name,
                        ty.decimal(found),
                        rows[row],
                        ty.decimal(expected),
                    )
                })?);
            }
        }
        Ok(())
    }

    /// Each contender in turn, and the baselines.
    pub fn run_round(&mut self) {
        let arguments = self.arguments.iter().map(Buffer::bytes).collect_vec();
        let mut results = self.results.iter_mut().map(Buffer::bytes_mut).collect_vec();
        // A short slice is repeated, so that reading the clock does not count.
        let (length, repeats) = (self.elements, (IN_CACHE / self.elements).max(1));
        let woken = Instant::now() + WAKING;
        while length <= TENSOR && Instant::now() < woken {
            (self.contenders[0].call)(&arguments, &mut results);
        }
        let calls = self.contenders.iter().map(|contender| &contender.call).chain(&self.baselines);
        for (call, rounds) in calls.zip(&mut self.rounds) {
            if length <= TENSOR {
                call(&arguments, &mut results);
            }
            let start = Instant::now();
            (0..repeats).for_each(|_| call(black_box(&arguments), black_box(&mut results)));
            rounds.push(start.elapsed().as_secs_f64() * 1e9 / (length * repeats) as f64);
        }
    }

    pub fn finish(mut self) -> Case {
        self.rounds.iter_mut().for_each(|rounds| rounds.sort_by(f64::total_cmp));
        let baseline = |place: usize| Some(to_places(self.rounds.get(self.contenders.len() + place)?[0], 4));
        let (copy, plain_loop) = (baseline(0).expect("each case has a copy"), baseline(1));
        let timings = izip!(self.contenders, &self.rounds, self.errors).map(|(contender, rounds, error)| Timing {
            target: contender.target.name,
            tier: contender.tier,
            ns: to_places(rounds[0], 4),
            spread: to_places(rounds[rounds.len() / 2] / rounds[0] - 1.0, 3),
            off_by: (error > ROUGH).then(|| to_places(error, 6)),
        });
        Case { timings: timings.collect(), copy, plain_loop, ..self.case }
    }
}

fn to_places(value: f64, places: i32) -> f64 {
    (value * 10_f64.powi(places)).round() / 10_f64.powi(places)
}
