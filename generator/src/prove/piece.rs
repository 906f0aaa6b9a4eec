//! One piece of the inputs, made ready for the tools.

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use rug::Float;
use ulpwise::registry::{Operation, Program, Step};

use super::expression::{Node, Rounding};
use super::ranges::{Ranges, is_constant};
use super::span::{Line, Span, binade, real};
use super::trace::Trace;
use crate::number::{Interval, Type};

/// What is proved of a kernel.
#[derive(Clone, Copy)]
pub enum Goal {
    /// That this step is within some ULP of the exact value.
    Result(usize),
    /// That the exact value is between the ends that are rounded and compared.
    RoundingTest(Test),
}

/// The steps of `hi + (lo ± factor * size)`, whose lower end is a power of two away from `result`.
#[derive(Clone, Copy)]
pub struct Test {
    hi: usize,
    lo: usize,
    size: usize,
    factor: usize,
    /// The brackets, and then the ends.
    inner: [usize; 2],
    first: usize,
    result: usize,
}

pub struct Piece {
    pub inputs: Interval,
    /// `t`, as a function of the input.
    pub line: Line,
    pub t: Span,
    pub nodes: Vec<Node>,
    /// The node that stands for the function, and the power of two, or its negative, that takes it there.
    pub value: usize,
    pub factor: Float,
    pub end: End,
}

/// What happens to a piece's value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum End {
    /// It is the result, and its own rounding, if it has one, is the last.
    Result,
    /// It must be within the node `margin` of the exact value, less the rounding errors of the nodes `inner`.
    Test { margin: usize, inner: [Option<usize>; 2] },
}

impl Goal {
    /// The first test that the result's rare path depends on.
    pub fn rounding_test(program: &Program) -> Result<Self> {
        let applied = |place: usize, wanted| match &program.steps[place].1 {
            Step::Apply(operation, operands) if *operation == wanted => Some(&operands[..]),
            _ => None,
        };
        let &Step::Part { patch, .. } = &program.steps[program.results[0]].1 else { bail!("it has no rare path") };
        let Step::Patch { mask, usual, .. } = &program.steps[patch].1 else { unreachable!("a part's") };
        let test_at = |place| {
            let &[first, second] = applied(place, Operation::Eq)? else { return None };
            let (below, above) = (applied(first, Operation::Add)?, applied(second, Operation::Add)?);
            let (down, up) = (applied(below[1], Operation::MulAdd)?, applied(above[1], Operation::MulAdd)?);
            let factors = [down[1], up[1]].map(|place| &program.steps[place].1);
            let are_opposite = matches!(factors, [Step::Constant(a), Step::Constant(b)] if a ^ b == 1 << 63);
            let is_bracket = are_opposite && (below[0], down[0], down[2]) == (above[0], up[0], up[2]);
            let inner = [below[1], above[1]];
            is_bracket.then_some(Test {
                hi: below[0],
                lo: up[2],
                size: up[0],
                factor: up[1],
                inner,
                first,
                result: usual[0],
            })
        };
        (0..*mask).find_map(test_at).map(Self::RoundingTest).context("it has no rounding test")
    }

    /// Whether the kernel takes one path on these inputs, to results of one sign that are all normal or all not.
    pub fn is_one_piece(self, program: &Program, inputs: Interval) -> bool {
        let mut ranges = Ranges::new(program, inputs);
        let (result, is_known) = match self {
            Self::Result(result) => (result, true),
            Self::RoundingTest(test) => {
                (test.result, ranges.float(test.first).is_some_and(|ends| ends[0] * ends[1] > 0.0))
            }
        };
        let is_alike =
            |[lo, hi]: [f64; 2]| lo != 0.0 && (lo > 0.0) == (hi > 0.0) && hi != 0.0 && lo.is_normal() == hi.is_normal();
        ranges.float(result).is_some_and(|range| {
            is_constant(range) && inputs.span() == 0 || is_known && (is_constant(range) || is_alike(range))
        })
    }
}

impl Piece {
    /// `t` is the line that is most nearly centred on zero, of those that the kernel uses and that `fits` accepts.
    pub fn new(program: &Program, goal: Goal, inputs: Interval, fits: impl Fn(&Span, &Line) -> bool) -> Result<Self> {
        let [lo, hi] = inputs.values(Type::F64).map(real);
        let (x, input) = (Span { lo, hi }, Line { slope: real(1.0), intercept: real(0.0) });
        let (_, lines) = Self::with_line(program, goal, inputs, &x, input.clone())?;
        let distance = |line: &Line| (line.on(&x).middle() / &line.slope).abs().to_f64().to_bits();
        let lines =
            lines.into_iter().chain([input]).sorted_by_cached_key(|line| (distance(line), binade(&line.slope).abs()));
        let mut fitting = lines.dedup().filter(|line| fits(&x, line));
        let piece = fitting.find_map(|line| Self::with_line(program, goal, inputs, &x, line).ok());
        Ok(piece.context("the identity does not hold")?.0)
    }

    fn with_line(program: &Program, goal: Goal, inputs: Interval, x: &Span, line: Line) -> Result<(Self, Vec<Line>)> {
        let mut trace = Trace::new(Ranges::new(program, inputs), line.clone());
        let (value, factor, end) = match goal {
            Goal::Result(result) => match trace.rounded_node(result)? {
                Some((value, factor)) => (value, factor, End::Result),
                None => {
                    let value = trace.sum(&[&[result]])?;
                    (value, real(1.0) << trace.nodes[value].scale, End::Result)
                }
            },
            Goal::RoundingTest(test) => {
                let (value, margin) = (trace.sum(&[&[test.hi], &[test.lo]])?, trace.sum(&[&[test.size, test.factor]])?);
                let inner = test.inner.map(|place| trace.rounded_node(place)).map(|it| it.map(|it| Some(it?.0)));
                let mut ranges = Ranges::new(program, inputs);
                let [first, result] = [test.first, test.result].map(|place| ranges.float(place).map(|it| real(it[0])));
                let power = result.zip(first).map(|(result, first)| result / first).context("a step has no range")?;
                ensure!(
                    power == real(1.0) << binade(&power),
                    "the result is not the tested number times a power of two"
                );
                let inner = inner.into_iter().try_collect::<_, Vec<_>, _>()?;
                (value, power << trace.nodes[value].scale, End::Test { margin, inner: [inner[0], inner[1]] })
            }
        };
        let Trace { nodes, lines, .. } = trace;
        Ok((Self { inputs, t: line.on(x), line, nodes, value, factor, end }, lines))
    }

    pub fn is_rounded_last(&self) -> bool {
        self.end == End::Result && self.nodes[self.value].rounding != Rounding::Exact
    }
}

/// The range of one coefficient over pieces of one shape.
pub fn coefficient(pieces: &[&Piece], node: usize, term: usize) -> Span {
    let values = pieces.iter().map(|piece| &piece.nodes[node].terms[term].coefficient);
    let (lo, hi) = values.minmax_by(|a, b| a.total_cmp(b)).into_option().expect("there is a piece");
    Span { lo: lo.clone(), hi: hi.clone() }
}
