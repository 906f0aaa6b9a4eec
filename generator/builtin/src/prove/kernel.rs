//! The two things that are proved of a recorded kernel.

use anyhow::{Context, Result, bail, ensure};
use indicatif::ProgressBar;
use itertools::Itertools;
use rayon::prelude::*;
use ulpwise::registry::Program;

use super::goal::Goal;
use super::hints::Hints;
use super::identity::{self, Enclosed, Part};
use super::piece::Piece;
use super::ranges::is_constant;
use super::span::{Span, binade, real};
use super::{approximation, cells};
use model::number::{Interval, Row, Type};

/// How many of its cells a case names, for the search to start from.
const TIGHTEST: usize = 12;

pub struct Prover<'a> {
    pub program: &'a Program,
    /// The function's name, which a formula can call.
    pub function: &'a str,
    pub hints: &'a Hints,
    /// It counts the cells.
    pub progress: &'a ProgressBar,
}

impl Prover<'_> {
    /// That each case has the error that it claims. It returns the inputs at which the cases are tightest.
    pub fn error_bound(&self) -> Result<Vec<Row>> {
        let tightest = self.hints.cases.par_iter().map(|(case, identity)| {
            let claim = || format!("{} ULP is not proved on {}", case.ulp, case.inputs.text(Type::F64));
            self.prove(&[Goal::result(self.program)], identity, case.inputs, case.ulp).with_context(claim)
        });
        Ok(tightest.collect::<Result<Vec<_>>>()?.concat())
    }

    /// That the exact value is between the ends which each rounding test compares. It returns how many tests there are.
    pub fn rounding_tests(&self) -> Result<usize> {
        let goals = Goal::rounding_tests(self.program);
        ensure!(!goals.is_empty(), "it has no rounding test");
        let proved = self.prove(&goals, &self.hints.identity, self.hints.inputs, 1.0);
        proved.map(|_| goals.len()).context("the error may exceed a rounding test's margin, which counts as 1")
    }

    /// Returns an input of each of the cells whose bounds are nearest the claim.
    fn prove(&self, goals: &[Goal], identity: &[Part], inputs: Interval, claim: f64) -> Result<Vec<Row>> {
        let function = Enclosed::parse(&format!("{}(t)", self.function))?;
        // Each zero is on its own, and the rest is shared out between threads.
        let parts = inputs.cut((-2047..2048).step_by(64).map(|binade| binade << 52).chain([-1, 0, 1]));
        let parts = parts.par_iter().flat_map_iter(|&part| goals.iter().map(move |goal| (goal, part)));
        let cuts = parts.map(|(goal, part)| Ok(goal.pieces(part)?.into_iter().map(|it| (goal, it)).collect_vec()));
        let cuts = cuts.collect::<Result<Vec<_>>>()?.concat();
        let pieces = cuts.par_iter().map(|&(goal, inputs)| {
            piece(goal, &function, identity, inputs, claim).with_context(|| format!("on {}", inputs.text(Type::F64)))
        });
        let pieces = pieces.collect::<Result<Vec<_>>>()?.into_iter().flatten();
        // Two tests may be of the same numbers.
        let pieces = pieces.sorted_by_key(|piece| piece.inputs.lo).dedup().collect_vec();

        let approximations = approximation::bound(&pieces, &function, identity)?;
        let groups = cells::groups(&pieces, &approximations);
        let cells = groups.par_iter().map(|group| cells::cover(group, claim)).collect::<Result<Vec<_>>>()?.concat();
        self.progress.inc_length(cells.len() as u64);
        let bounds = cells.par_iter().map(|cell| Ok((cell.prove(claim)?.to_bits(), cell.some_input())));
        let bounds: Vec<_> = bounds.inspect(|_| self.progress.inc(1)).collect::<Result<_>>()?;
        Ok(bounds.into_iter().k_largest(TIGHTEST).map(|(_, input)| Type::F64.row([input])).unique().collect())
    }
}

/// `None` where interval arithmetic alone settles the claim.
fn piece(goal: &Goal, function: &Enclosed, identity: &[Part], inputs: Interval, claim: f64) -> Result<Option<Piece>> {
    let mut ranges = goal.ranges(inputs);
    let [lo, hi] = ranges.float(goal.program.results[0]).context("the result has no range")?;
    match goal.bracket {
        None if is_constant([lo, hi]) => return check_constant(function, inputs, lo, claim).map(|()| None),
        Some(_) if goal.is_left_to_another(&mut ranges) => return Ok(None),
        // It has overflowed or vanished, perhaps from a clamped argument, or else it is a special value.
        Some(_) if !lo.is_finite() || lo == 0.0 => return check_constant(function, inputs, lo, 0.5).map(|()| None),
        Some(bracket) if let Some(ends) = bracket.constant_ends(&mut ranges) => {
            let exact = exact(function, inputs)?;
            ensure!(ends.lo <= exact.lo && exact.hi <= ends.hi, "the exact value is outside the bracket");
            return Ok(None);
        }
        _ => {}
    }
    let may_overflow = lo.abs().max(hi.abs()) > f64::MAX * (1.0 - 1e-9);
    let is_finite = !may_overflow || exact(function, inputs)?.abs().hi < overflow().lo;
    ensure!(is_finite, "the result is finite, and may have to overflow");
    Piece::new(goal, inputs, |x, line| identity::fits(identity, function, x, line)).map(Some)
}

/// From here on a value rounds to infinity.
fn overflow() -> Span {
    Span::at((real(1.0) << 1024) - (real(1.0) << 970))
}

fn exact(function: &Enclosed, inputs: Interval) -> Result<Span> {
    function.on(&Span::of_ends(inputs.values(Type::F64)), &[])
}

/// A result that is not finite must be the correctly rounded one, and a zero must have the exact value's sign.
fn check_constant(function: &Enclosed, inputs: Interval, result: f64, claim: f64) -> Result<()> {
    let holds = exact(function, inputs).is_ok_and(|exact| {
        let size = exact.abs();
        let has_its_sign = [&exact.lo, &exact.hi].iter().all(|end| end.is_sign_negative() == result.is_sign_negative());
        match result {
            _ if result.is_nan() || exact.lo.is_nan() => result.is_nan() && exact.lo.is_nan(),
            _ if result.is_infinite() => size.lo >= overflow().lo && has_its_sign,
            _ => {
                let ulps = (&exact - &Span::of(result)).most().ldexp(52 - binade(&size.lo).max(-1022));
                size.hi < overflow().lo && ulps.hi <= claim && has_its_sign
            }
        }
    });
    match inputs.halves() {
        _ if holds => Ok(()),
        Some(halves) => halves.into_iter().try_for_each(|half| check_constant(function, half, result, claim)),
        None => bail!("the result at {} is {result:e}", inputs.text(Type::F64)),
    }
}
