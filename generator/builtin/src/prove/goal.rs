//! What is to be proved of a recorded kernel, and the *pieces* of its inputs: the intervals on which it takes one path,
//! with one value for each integer, exponent and table entry.

use anyhow::{Result, ensure};
use itertools::Itertools;
use rug::Float;
use ulpwise::registry::{Operation, Program, Step};

use super::ranges::{Ranges, is_constant};
use super::span::{Span, real};
use model::number::{Interval, Type};

/// Far above what a kernel with a table for every binade needs in one call of [`Goal::pieces`].
const MOST_PIECES: usize = 100_000;
/// The results of a piece are within this factor of each other, so that what is negligible for one is for all.
const WIDEST_RATIO: f64 = 1e7;

pub struct Goal<'a> {
    pub program: &'a Program,
    /// With one, the exact value must lie between its ends. Without, the result must be near the exact value.
    pub bracket: Option<Bracket>,
    /// The kernel's other rounding tests.
    others: Vec<Bracket>,
}

/// The steps of a rounding test, which rounds and compares the two ends `hi + (lo ± factor * size)`.
#[derive(Clone, Copy)]
pub struct Bracket {
    pub hi: usize,
    pub lo: usize,
    pub size: usize,
    pub factor: usize,
    /// The sums in parentheses.
    inner: [usize; 2],
    first: usize,
    comparison: usize,
    /// Its outcome where the ends are equal.
    passes: bool,
}

/// The result is `factor * (first - bias)`, where `first` is the lower end of the bracket.
pub struct Reconstruction {
    pub factor: Float,
    pub bias: f64,
}

impl<'a> Goal<'a> {
    pub fn result(program: &'a Program) -> Self {
        Self { program, bracket: None, others: Vec::new() }
    }

    pub fn rounding_tests(program: &'a Program) -> Vec<Self> {
        let brackets = (0..program.steps.len()).filter_map(|place| Bracket::compared_at(program, place)).collect_vec();
        let goal = |own: &Bracket| {
            let others = brackets.iter().filter(|other| other.first != own.first).copied().collect();
            Self { program, bracket: Some(*own), others }
        };
        brackets.iter().map(goal).collect()
    }

    /// On the path where the rounding tests before this goal's fail, and the rest pass.
    pub fn ranges(&self, inputs: Interval) -> Ranges<'a> {
        let mut ranges = Ranges::new(self.program, inputs);
        if let Some(own) = &self.bracket {
            for test in self.others.iter().chain([own]) {
                ranges.assume(test.comparison, test.passes == (test.comparison >= own.comparison));
            }
        }
        ranges
    }

    /// Whether the results come from another rounding test, even if this goal's passes.
    pub fn is_left_to_another(&self, ranges: &mut Ranges) -> bool {
        self.others.iter().any(|other| other.reconstruction(ranges, self.program.results[0]).is_some())
    }

    /// In order, and with no gap. Pieces tend to be as long as their neighbours, so each search starts from that.
    pub fn pieces(&self, inputs: Interval) -> Result<Vec<Interval>> {
        let (mut pieces, mut lo, mut guess) = (Vec::new(), inputs.lo, inputs.span());
        while lo <= inputs.hi {
            let rest = Interval { lo, hi: inputs.hi };
            let piece = |span| Interval { lo, hi: rest.nth(span) };
            let first = || piece(0).text(Type::F64);
            ensure!(pieces.len() < MOST_PIECES, "it takes over {MOST_PIECES} pieces to reach {}", first());
            guess = last_that_holds(guess.min(rest.span()), rest.span(), |span| self.is_one_piece(piece(span)));
            ensure!(guess > 0 || self.is_one_piece(piece(0)), "a step cannot be followed at {}", first());
            pieces.push(piece(guess));
            lo = rest.nth(guess) + 1;
        }
        Ok(pieces)
    }

    /// The results must also be alike: all equal, or of one sign and either all normal or all subnormal.
    fn is_one_piece(&self, inputs: Interval) -> bool {
        let mut ranges = self.ranges(inputs);
        ranges.float(self.program.results[0]).is_some_and(|[lo, hi]| {
            let is_alike = (1.0 / WIDEST_RATIO..WIDEST_RATIO).contains(&(lo / hi)) && lo.is_normal() == hi.is_normal();
            is_alike || is_constant([lo, hi]) && (lo.is_nan() || lo.to_bits() == hi.to_bits())
        })
    }
}

/// A number up to `most` for which `holds` does, and does not for the next, or else zero.
fn last_that_holds(guess: u64, most: u64, holds: impl Fn(u64) -> bool) -> u64 {
    let (mut yes, mut no, mut trial, mut stride) = (0, most + 1, guess, 1_u64);
    while yes + 1 < no {
        trial = if (yes + 1..no).contains(&trial) { trial } else { yes.midpoint(no) };
        (yes, no, trial) = match holds(trial) {
            true => (trial, no, trial.saturating_add(stride)),
            false => (yes, trial, trial.saturating_sub(stride)),
        };
        stride = stride.saturating_mul(4);
    }
    yes
}

impl Bracket {
    fn compared_at(program: &Program, comparison: usize) -> Option<Self> {
        let applied = |place: usize, wanted| match &program.steps[place].1 {
            Step::Apply(operation, operands) if *operation == wanted => Some(&operands[..]),
            _ => None,
        };
        let equal = applied(comparison, Operation::Eq);
        let &[first, second] = equal.or(applied(comparison, Operation::Lt))? else { return None };
        let (below, above) = (applied(first, Operation::Add)?, applied(second, Operation::Add)?);
        let (down, up) = (applied(below[1], Operation::MulAdd)?, applied(above[1], Operation::MulAdd)?);
        let factors = [down[1], up[1]].map(|place| &program.steps[place].1);
        let are_opposite = matches!(factors, [Step::Constant(a), Step::Constant(b)] if a ^ b == 1 << 63);
        (are_opposite && (below[0], down[0], down[2]) == (above[0], up[0], up[2])).then_some(Self {
            hi: below[0],
            lo: up[2],
            size: up[0],
            factor: up[1],
            inner: [below[1], above[1]],
            first,
            comparison,
            passes: equal.is_some(),
        })
    }

    /// What is certainly between its ends, as the result has them, if they are the same for all these inputs.
    pub fn constant_ends(&self, ranges: &mut Ranges) -> Option<Span> {
        let Reconstruction { factor, bias } = self.reconstruction(ranges, ranges.program.results[0])?;
        let mut constant = |place| ranges.float(place).filter(|&range| is_constant(range)).map(Span::of_ends);
        let hi = &constant(self.hi)? - &Span::of(bias);
        let end = |inner: Span| &(&hi + &inner) * &Span::at(factor.clone());
        let (one, other) = (end(constant(self.inner[0])?), end(constant(self.inner[1])?));
        Some(Span { lo: one.hi.min(&other.hi), hi: one.lo.max(&other.lo) })
    }

    /// How the step at `place` is made from this bracket, if it is.
    pub fn reconstruction(&self, ranges: &mut Ranges, place: usize) -> Option<Reconstruction> {
        let place = ranges.chosen(place)?;
        if place == self.first {
            return Some(Reconstruction { factor: real(1.0), bias: 0.0 });
        }
        let Step::Apply(operation, operands) = &ranges.program.steps[place].1 else { return None };
        let constant = ranges.float(*operands.get(1)?).filter(|&range| is_constant(range))?[0];
        match operation {
            Operation::Sub if ranges.chosen(operands[0])? == self.first => {
                Some(Reconstruction { factor: real(1.0), bias: constant })
            }
            Operation::Mul => {
                let inner = self.reconstruction(ranges, operands[0])?;
                Some(Reconstruction { factor: inner.factor * constant, ..inner })
            }
            _ => None,
        }
    }
}
