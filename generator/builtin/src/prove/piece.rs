//! One piece of the inputs, as a formula that is ready for the tools.

use std::cmp::Reverse;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use rug::Float;

use super::expression::{Line, Node, Rounding};
use super::goal::{Goal, Reconstruction};
use super::span::{Span, binade, is_power_of_two, last_bit, real};
use super::trace::Trace;
use model::number::{Interval, Type};

#[derive(PartialEq)]
pub struct Piece {
    pub inputs: Interval,
    /// `t`, as a function of the input.
    pub line: Line,
    pub t: Span,
    pub nodes: Vec<Node>,
    /// The node that stands for the function, and the power of two, or its negative, that takes it there.
    pub value: usize,
    pub factor: Float,
    /// Whether that node is.
    pub is_negative: bool,
    pub end: End,
}

/// What happens to a piece's value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum End {
    /// It is the result.
    Result,
    /// It is rounded once more, to give the result. That rounding is not among its nodes'.
    Rounded,
    /// It must be within one node of the exact value, less the error of rounding that node's sum with another.
    Test { margin: usize, second_word: usize },
}

impl Piece {
    /// `t` is the line that is most nearly centred on zero, of those that the kernel uses and that `fits` accepts.
    pub fn new(goal: &Goal, inputs: Interval, fits: impl Fn(&Span, &Line) -> bool) -> Result<Self> {
        let x = Span::of_ends(inputs.values(Type::F64));
        let steps = goal.bracket.map_or(vec![goal.program.results[0]], |bracket| vec![bracket.hi, bracket.lo]);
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

    /// `t` is a multiple of this power of two.
    pub fn last_bit_of_t(&self) -> i32 {
        let least = Span::of_ends(self.inputs.values(Type::F64)).abs().lo;
        (last_bit(&self.line.slope) + binade(&least).max(-1022) - 52).min(last_bit(&self.line.intercept))
    }

    fn with_line(goal: &Goal, inputs: Interval, x: &Span, line: Line) -> Result<Self> {
        let (mut ranges, result) = (goal.ranges(inputs), goal.program.results[0]);
        let reconstruction = goal.bracket.and_then(|bracket| bracket.reconstruction(&mut ranges, result));
        let is_below_zero = ranges.float(result).is_some_and(|[lo, _]| lo < 0.0);
        let mut trace = Trace::new(ranges, line.clone());
        let (value, factor, end) = if let Some(bracket) = goal.bracket {
            let Reconstruction { factor, bias } = reconstruction.context("the result is not made from the bracket")?;
            ensure!(is_power_of_two(&factor), "the bracket is not scaled by a power of two");
            let value = trace.sum(&[&[bracket.hi], &[bracket.lo]], -bias)?;
            let margin = trace.sum(&[&[bracket.size, bracket.factor]], 0.0)?;
            let second_word = trace.sum(&[&[bracket.lo]], 0.0)?;
            (value, factor << trace.nodes[value].scale, End::Test { margin, second_word })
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
        Ok(Self { inputs, line, t, nodes: trace.nodes, value, factor, is_negative, end })
    }
}
