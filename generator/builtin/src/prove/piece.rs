//! One piece of the inputs, as a formula that is ready for the tools.

use std::cmp::Reverse;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use rug::Float;

use super::expression::{Atom, Form, Line, NO_BIT, Node, Rounding, Tolerance};
use super::goal::Goal;
use super::rounding_test::Reconstruction;
use super::span::{Span, binade, is_power_of_two, last_bit, real};
use super::trace::Trace;
use model::number::Interval;

#[derive(PartialEq)]
pub struct Piece {
    pub inputs: Interval,
    /// `t`, as a function of the input.
    pub line: Line,
    pub t: Span,
    /// `t` is a multiple of `2^last_bit_of_t`.
    pub last_bit_of_t: i32,
    pub nodes: Vec<Node>,
    /// The node that stands for the function, and the power of two, or its negative, that takes it there.
    pub value: usize,
    pub factor: Float,
    /// Whether that node is.
    pub is_negative: bool,
    pub end: End,
    /// Those of its goal.
    pub tolerance: Option<Tolerance>,
    pub top_binade: Option<i32>,
}

/// What happens to a piece's value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum End {
    /// It is the result.
    Result,
    /// It is the result, and must be within half an ULP.
    Nearest,
    /// It is rounded once more, to give the result. That rounding is not among its nodes'.
    Rounded,
    /// It must be within one node of the exact value, less the error of rounding that node's sum with another.
    Test { margin: usize, second_word: usize },
    /// It is the sum of two words, and must be within the piece's tolerance.
    Words { second_word: usize },
}

impl End {
    /// Then the error must be far below an ULP, and shrink with the second word.
    pub fn has_margin(self) -> bool {
        matches!(self, Self::Test { .. } | Self::Words { .. })
    }
}

impl Piece {
    /// `t` is the line that is most nearly centred on zero, of those that the kernel uses and that `fits` accepts.
    pub fn new(goal: &Goal, inputs: Interval, fits: impl Fn(&Span, &Line) -> bool) -> Result<Self> {
        let x = goal.arguments(inputs);
        if goal.words.is_some() {
            return Self::with_line(goal, inputs, &x, Line::input());
        }
        let bracket = goal.test.and_then(|test| test.bracket(&mut goal.ranges(inputs)));
        let words = [goal.program.results[0]].into_iter().chain(goal.second_word.map(|it| it.0)).collect();
        let steps = bracket.map_or(words, |bracket| vec![bracket.hi, bracket.lo]);
        let lines = Trace::lines(goal.ranges(inputs), &steps)?;
        let root = |line: &Line| -(line.intercept.clone() / &line.slope);
        let lines = lines.into_iter().dedup().collect_vec();
        let roots = lines.iter().map(root).collect_vec();
        // Of two that are about as near, the later has had more of the reduction's constant taken away.
        let rank = |own: &Float| (binade(&(x.middle() - own)), Reverse(roots.iter().position(|it| it == own)));
        let lines =
            lines.into_iter().zip(&roots).sorted_by_cached_key(|it| rank(it.1)).map(|it| it.0).chain([Line::input()]);
        // A line fails if the others are not exact multiples of it.
        let mut pieces =
            lines.dedup().filter(|line| fits(&x, line)).map(|line| Self::with_line(goal, inputs, &x, line));
        let first = pieces.next().context("the identity does not hold")?;
        first.or_else(|cause| pieces.find_map(Result::ok).ok_or(cause)).context("its formula cannot be written")
    }

    /// The node that takes a constant from a rounded square and is exact, as the reduction of `e^(-x^2)` does.
    pub fn reduced_node(&self) -> Option<usize> {
        let is_square = |place: usize| matches!(&self.nodes[place].terms[..], [only] if only.factors.len() == 2);
        self.nodes.iter().position(|node| match &node.terms[..] {
            [a, b] if node.rounding == Rounding::Exact && node.form == Form::Sum => {
                matches!([&a.factors[..], &b.factors], [[], &[Atom::Value(it)]] | [&[Atom::Value(it)], []] if is_square(it))
            }
            _ => false,
        })
    }

    fn with_line(goal: &Goal, inputs: Interval, x: &Span, line: Line) -> Result<Self> {
        let (mut ranges, result) = (goal.ranges(inputs), goal.program.results[0]);
        let bracket = goal.test.and_then(|test| test.bracket(&mut ranges));
        let reconstruction = bracket.and_then(|bracket| bracket.reconstruction(&mut ranges));
        let is_below_zero = ranges.float(result).is_some_and(|[lo, _]| lo < 0.0);
        let mut trace = Trace::new(ranges, line.clone(), goal.words);
        let (value, factor, end) = if let Some(bracket) = bracket {
            let Reconstruction { factor, bias } = reconstruction.context("the result is not made from the bracket")?;
            ensure!(is_power_of_two(&factor), "the bracket is not scaled by a power of two");
            let value = trace.sum(&[&[bracket.hi], &[bracket.lo]], -bias)?;
            // A float that is between two equal ends is both.
            let end = if trace.is_zero(bracket.lo)? && bias == 0.0 {
                End::Nearest
            } else {
                let margin = trace.sum(&[&[bracket.size, bracket.factor]], 0.0)?;
                End::Test { margin, second_word: trace.sum(&[&[bracket.lo]], 0.0)? }
            };
            (value, factor << trace.nodes[value].scale, end)
        } else if let Some((second, _)) = goal.second_word {
            let value = trace.sum(&[&[result], &[second]], 0.0)?;
            (value, real(1.0) << trace.nodes[value].scale, End::Words { second_word: trace.sum(&[&[second]], 0.0)? })
        } else if goal.test.is_some() {
            let value = trace.sum(&[&[result]], 0.0)?;
            (value, real(1.0) << trace.nodes[value].scale, End::Nearest)
        } else {
            // A subnormal number that is scaled up has been rounded by more than half an ULP of the result.
            let last = trace.rounded_node(result)?.filter(|(node, factor)| {
                trace.nodes[*node].rounding == Rounding::Nearest || binade(factor) <= trace.nodes[*node].scale
            });
            if let Some((value, factor)) = last {
                trace.nodes[value].rounding = Rounding::Exact;
                (value, factor, End::Rounded)
            } else {
                let value = trace.sum(&[&[result]], 0.0)?;
                (value, real(1.0) << trace.nodes[value].scale, End::Result)
            }
        };
        let (t, is_negative) = (line.on(x), is_below_zero != (factor < 0));
        let last_bit_of_x = if goal.words.is_some() { NO_BIT } else { binade(&x.abs().lo).max(-1022) - 52 };
        let last_bit_of_t = (last_bit(&line.slope) + last_bit_of_x).min(last_bit(&line.intercept));
        let (nodes, tolerance, top_binade) = (trace.nodes, goal.second_word.map(|it| it.1), goal.top_binade);
        Ok(Self { inputs, line, t, last_bit_of_t, nodes, value, factor, is_negative, end, tolerance, top_binade })
    }
}
