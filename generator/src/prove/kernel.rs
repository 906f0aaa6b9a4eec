//! The two things that are proved of a recorded kernel.

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use rayon::prelude::*;
use ulpwise::registry::Program;

use super::expression::shape;
use super::hints::{Enclosed, Hints};
use super::piece::{Goal, Piece};
use super::ranges::{Ranges, cut, is_constant};
use super::span::{Span, binade, real};
use super::{approximation, cells};
use crate::number::{Interval, Type};

pub struct Prover<'a> {
    pub program: &'a Program,
    /// The function's name, which a formula can call.
    pub function: &'a str,
    pub hints: &'a Hints,
    /// Called for each run of Gappa.
    pub on_cell: &'a (dyn Fn() + Sync),
}

impl Prover<'_> {
    /// That each case has the error that it claims.
    pub fn error_bound(&self) -> Result<()> {
        for case in &self.hints.cases {
            let claim = || format!("{} ULP does not hold on {}", case.ulp, case.inputs.text(Type::F64));
            self.prove(Goal::Result(self.program.results[0]), case.inputs, case.ulp).with_context(claim)?;
        }
        Ok(())
    }

    /// That the margin of its rounding test covers the error on these inputs.
    pub fn rounding_test(&self, inputs: Interval) -> Result<()> {
        let proved = self.prove(Goal::rounding_test(self.program)?, inputs, 1.0);
        proved.context("the error may exceed the rounding test's margin, which counts as 1")
    }

    fn prove(&self, goal: Goal, inputs: Interval, claim: f64) -> Result<()> {
        let function = Enclosed::parse(&format!("{}(t)", self.function))?;
        // Each zero is on its own, and the rest is shared out between threads.
        let parts = inputs.cut((-2047..2048).step_by(64).map(|binade| binade << 52).chain([-1, 0, 1]));
        let pieces = parts.par_iter().map(|&part| cut(part, |piece| goal.is_one_piece(self.program, piece)));
        let pieces = pieces.collect::<Result<Vec<_>>>()?.concat();
        let pieces = pieces.par_iter().map(|&inputs| {
            self.piece(goal, &function, inputs, claim).with_context(|| format!("on {}", inputs.text(Type::F64)))
        });
        let pieces: Vec<Piece> = pieces.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
        let approximations = approximation::bound(&pieces, &function, &self.hints.identity)?;
        let groups =
            pieces.iter().zip(&approximations).into_group_map_by(|(it, _)| (shape(&it.nodes), it.value, it.end));
        let everywhere = Span::between(real(f64::MIN), real(f64::MAX));
        let groups = groups.into_values().sorted_by_key(|group| group[0].0.inputs.lo).collect_vec();
        groups.into_par_iter().try_for_each(|group| cells::prove(group, &everywhere, claim, self.on_cell).map(drop))
    }

    /// `None` where interval arithmetic alone settles the claim.
    fn piece(&self, goal: Goal, function: &Enclosed, inputs: Interval, claim: f64) -> Result<Option<Piece>> {
        if let Goal::Result(result) = goal {
            let range = Ranges::new(self.program, inputs).float(result).context("the result has no range")?;
            if is_constant(range) {
                return check_constant(function, inputs, range[0], claim).map(|()| None);
            }
            let may_overflow = range[0].abs().max(range[1].abs()) > f64::MAX * (1.0 - 1e-9);
            ensure!(
                !may_overflow || exact(function, inputs)?.abs().hi < overflow().lo,
                "the result is finite, and may have to overflow"
            );
        } else if inputs.span() == 0 && exact(function, inputs)?.is_zero() {
            return Ok(None);
        }
        Piece::new(self.program, goal, inputs, |x, line| self.hints.identity_fits(function, x, line)).map(Some)
    }
}

/// From here on a value rounds to infinity.
fn overflow() -> Span {
    Span::at((real(1.0) << 1024) - (real(1.0) << 970))
}

fn exact(function: &Enclosed, inputs: Interval) -> Result<Span> {
    let [lo, hi] = inputs.values(Type::F64).map(real);
    function.on(&[&Span { lo, hi }])
}

/// A result that is not finite must be the correctly rounded one.
fn check_constant(function: &Enclosed, inputs: Interval, result: f64, claim: f64) -> Result<()> {
    let holds = exact(function, inputs).is_ok_and(|exact| {
        let size = exact.abs();
        match result {
            _ if result.is_nan() || exact.lo.is_nan() => result.is_nan() && exact.lo.is_nan(),
            _ if result.is_infinite() => size.lo >= overflow().lo && (exact.lo > 0) == (result > 0.0),
            _ => {
                let ulps = (&exact - &Span::of(result)).most().ldexp(52 - binade(&size.lo).max(-1022));
                size.hi < overflow().lo && ulps.hi <= claim
            }
        }
    });
    match inputs.halves() {
        _ if holds => Ok(()),
        Some(halves) => halves.into_iter().try_for_each(|half| check_constant(function, half, result, claim)),
        None => anyhow::bail!("the result at {} is {result:e}", inputs.text(Type::F64)),
    }
}
