//! What is to be proved of a recorded kernel, and the *pieces* of its inputs: the intervals on which it takes one path,
//! with one value for each integer, exponent and table entry.

use anyhow::{Result, ensure};
use ulpwise::registry::Program;

use super::expression::{Tolerance, Words};
use super::identity::Enclosed;
use super::ranges::{Range, Ranges, is_constant};
use super::rounding_test::RoundingTest;
use super::span::Span;
use model::number::{Interval, Type};

/// Far above what a kernel with a table for every binade needs in one call of [`Goal::pieces`].
const MOST_PIECES: usize = 100_000;
/// The results of a piece are within this factor of each other, so that what is negligible for one is for all.
const WIDEST_RATIO: f64 = 1e7;

pub struct Goal<'a> {
    pub program: &'a Program,
    /// What it is to compute, and the range of its first argument.
    pub function: &'a Enclosed,
    pub inputs: Interval,
    /// With them, its arguments are the two words of the function's.
    pub words: Option<&'a Words>,
    /// With one, the exact value must lie between its ends. Without, the result must be near the exact value.
    pub test: Option<RoundingTest>,
    /// The kernel's other rounding tests.
    others: Vec<RoundingTest>,
    /// Then a NaN result stands for that.
    pub has_slow_path: bool,
    /// With one, the result is only a first word, and this step is the second.
    pub second_word: Option<(usize, Tolerance)>,
    /// The last binade that has an ULP of its own, where the result is to be scaled so that the next one overflows.
    pub top_binade: Option<i32>,
}

impl<'a> Goal<'a> {
    pub fn result(program: &'a Program, function: &'a Enclosed, inputs: Interval) -> Self {
        let (words, test, others, has_slow_path, second_word, top_binade) = Default::default();
        Self { program, function, inputs, words, test, others, has_slow_path, second_word, top_binade }
    }

    pub fn with_second_word(self, place: usize, tolerance: Tolerance) -> Self {
        Self { second_word: Some((place, tolerance)), ..self }
    }

    /// For a program whose arguments are those.
    pub fn of_words(self, words: &'a Words, top_binade: Option<i32>) -> Self {
        let [lo, hi] = words.first().map(|end| Type::F64.ordinal(end.to_bits()));
        Self { words: Some(words), inputs: Interval { lo, hi }, top_binade, ..self }
    }

    pub fn rounding_tests(
        program: &'a Program,
        function: &'a Enclosed,
        inputs: Interval,
        has_slow_path: bool,
    ) -> Vec<Self> {
        let tests = RoundingTest::all(program);
        let goal = |own: &RoundingTest| {
            let others = tests.iter().filter(|other| other.first != own.first).copied().collect();
            Self { test: Some(*own), others, has_slow_path, ..Self::result(program, function, inputs) }
        };
        tests.iter().map(goal).collect()
    }

    /// Those of the function, on these inputs.
    pub fn arguments(&self, inputs: Interval) -> Span {
        let ends = inputs.values(Type::F64);
        self.words.map_or_else(|| Span::of_ends(ends), |words| words.t_where(ends))
    }

    pub fn exact(&self, inputs: Interval) -> Result<Span> {
        self.function.on(&self.arguments(inputs), &[])
    }

    /// On the path where the rounding tests before this goal's fail, and the rest pass.
    pub fn ranges(&self, inputs: Interval) -> Ranges<'a> {
        let first = inputs.values(Type::F64);
        let mut ranges = Ranges::new(self.program, [first, self.words.map_or(first, |it| it.second_where(first))]);
        if let Some(own) = &self.test {
            for test in self.others.iter().chain([own]) {
                ranges.assume(test.comparison, Range::Mask(test.passes == (test.comparison >= own.comparison)));
            }
        }
        ranges
    }

    /// Whether the results come from another rounding test, even if this goal's passes.
    pub fn is_left_to_another(&self, ranges: &mut Ranges) -> bool {
        self.others.iter().any(|other| other.bracket(ranges).and_then(|it| it.reconstruction(ranges)).is_some())
    }

    pub fn pieces(&self, inputs: Interval) -> Result<Vec<Interval>> {
        // A piece's inputs count as having the last bit of its least binade, which can hide that a sum is exact. Only
        // the margins of kernels with a slow path have no room for that.
        let by_binade = |piece: Interval| {
            let is_cut = self.has_slow_path && piece.span() < 1 << 52;
            piece.cut([piece.hi >> 52 << 52].into_iter().filter(|_| is_cut))
        };
        Ok(longest_pieces(inputs, |piece| self.is_one_piece(piece))?.into_iter().flat_map(by_binade).collect())
    }

    /// The results must also be alike: all equal, or of one sign and on one side of the least normal number.
    fn is_one_piece(&self, inputs: Interval) -> bool {
        let mut ranges = self.ranges(inputs);
        ranges.float(self.program.results[0]).is_some_and(|[lo, hi]| {
            let sides = [lo, hi].map(|end| end.abs().total_cmp(&f64::MIN_POSITIVE));
            let is_alike = (1.0 / WIDEST_RATIO..WIDEST_RATIO).contains(&(lo / hi)) && sides[0] == sides[1];
            is_alike || is_constant([lo, hi]) && (lo.is_nan() || lo.to_bits() == hi.to_bits())
        })
    }
}

/// In order, and with no gap. Pieces tend to be as long as their neighbours, so each search starts from that.
pub fn longest_pieces(inputs: Interval, is_one: impl Fn(Interval) -> bool) -> Result<Vec<Interval>> {
    let (mut pieces, mut lo, mut guess) = (Vec::new(), inputs.lo, inputs.span());
    while lo <= inputs.hi {
        let rest = Interval { lo, hi: inputs.hi };
        let piece = |span| Interval { lo, hi: rest.nth(span) };
        let first = || piece(0).text(Type::F64);
        ensure!(pieces.len() < MOST_PIECES, "it takes over {MOST_PIECES} pieces to reach {}", first());
        guess = last_that_holds(guess.min(rest.span()), rest.span(), |span| is_one(piece(span)));
        ensure!(guess > 0 || is_one(piece(0)), "a step cannot be followed at {}", first());
        pieces.push(piece(guess));
        lo = rest.nth(guess) + 1;
    }
    Ok(pieces)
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
