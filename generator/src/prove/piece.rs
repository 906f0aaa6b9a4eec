//! One piece of the inputs, as a formula that is ready for the tools.

use std::cmp::Reverse;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use rug::Float;

use super::expression::{Line, Node, Rounding};
use super::goal::{Goal, Reconstruction};
use super::span::{Span, binade, is_power_of_two, last_bit, real};
use super::trace::Trace;
use crate::number::{Interval, Type};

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
        let piece =
            lines.dedup().filter(|line| fits(&x, line)).find_map(|line| Self::with_line(goal, inputs, &x, line).ok());
        piece.context("the identity does not hold")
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

#[cfg(test)]
mod tests {
    use std::path::Path;

    use rand_xoshiro::SplitMix64;
    use rand_xoshiro::rand_core::{RngCore, SeedableRng};

    use super::super::expression::{Atom, Form};
    use super::super::identity::{Enclosed, fits};
    use super::super::ranges::is_constant;
    use super::super::{Hints, Kernel};
    use super::*;
    use crate::catalog::Catalog;

    /// The piece's value at `x`, with the roundings that it says there are. Every other step must need none.
    fn replay(piece: &Piece, x: f64) -> Float {
        let exact = |value: &Float| Float::with_val(4500, value);
        let (t, mut values, mut errors) = (exact(&real(x)) * &piece.line.slope + &piece.line.intercept, vec![], vec![]);
        for (place, node) in piece.nodes.iter().enumerate() {
            let of = |atom: &Atom| match *atom {
                Atom::T => &t,
                Atom::Value(place) => &values[place],
                Atom::Error(place) => &errors[place],
            };
            let products =
                node.terms.iter().map(|it| it.factors.iter().map(of).fold(exact(&it.coefficient), |a, b| a * b));
            let sum = products.fold(exact(&real(0.0)), |a, b| a + b);
            let unrounded = match &node.form {
                Form::Sum => sum,
                Form::Quotient(divisor) => sum / of(divisor),
                Form::Magnitude => sum.abs(),
            };
            let rounded = exact(&real((unrounded.clone() << node.scale).to_f64())) >> node.scale;
            let is_a_step = place != piece.value && !matches!(piece.end, End::Test { margin, .. } if margin == place);
            match node.rounding {
                Rounding::Exact => assert!(!is_a_step || rounded == unrounded, "node {place} is rounded at {x:e}"),
                Rounding::Nearest => assert_eq!(rounded, Float::with_val(53, &unrounded), "it underflows at {x:e}"),
                Rounding::MayUnderflow => {}
            }
            let value = if node.rounding == Rounding::Exact { unrounded.clone() } else { rounded };
            errors.push(value.clone() - unrounded);
            values.push(value);
        }
        values.swap_remove(piece.value) * &piece.factor
    }

    #[test]
    fn each_formula_gives_the_bits_of_its_kernel() {
        let data = Path::new(env!("CARGO_MANIFEST_DIR")).join("../data");
        let (mut random, mut replayed) = (SplitMix64::seed_from_u64(1), 0);
        for (name, hints) in Hints::all(&Catalog::built_in(&data).unwrap(), &data).unwrap() {
            let function = Enclosed::parse(&format!("{name}(t)")).unwrap();
            for (kernel, round) in Kernel::all_of(name).collect_vec().iter().cartesian_product(0..400) {
                let share = random.next_u64() as i64 as f64 / i64::MAX as f64;
                let any = f64::from_bits(hints.inputs.nearest(Type::F64, f64::from_bits(random.next_u64() >> 1)));
                let x = [share, share * 20.0, share * 1100.0, share.powi(9) + 1.0, any.copysign(share)][round % 5];
                let ordinal = Type::F64.ordinal_near(x);
                let Some((case, own)) = hints.cases.iter().find(|it| it.0.inputs.contains(ordinal)) else { continue };
                let mut goals = Goal::rounding_tests(&kernel.program);
                let goal = if kernel.tier.name() == "nearest" {
                    goals.remove(round % 2)
                } else {
                    Goal::result(&kernel.program)
                };
                let around = Interval::around(ordinal, 1 << 46).intersect(case.inputs).unwrap();
                let inputs = goal.pieces(around).unwrap().into_iter().find(|it| it.contains(ordinal)).unwrap();
                let mut ranges = goal.ranges(inputs);
                if is_constant(ranges.float(kernel.program.results[0]).unwrap()) || goal.is_left_to_another(&mut ranges)
                {
                    continue;
                }
                let piece = Piece::new(&goal, inputs, |x, line| fits(own, &function, x, line)).unwrap();
                assert!(kernel.gives(x.to_bits(), replay(&piece, x).to_f64().to_bits()), "{kernel} at {x:e}");
                replayed += 1;
            }
        }
        assert!(replayed > 4000, "{replayed}");
    }
}
