//! A power for one kind of `x`, and one sign of the result. It follows the kernel for every `y`.

use std::sync::Mutex;

use anyhow::{Context, Result, ensure};
use itertools::{Itertools, iproduct};
use model::number::{Interval, Type};
use rayon::prelude::*;
use ulpwise::registry::{Operation, Step};

use super::exponent::{Exponent, LARGE_Y};
use super::margin::Margin;
use super::stretch;
use crate::prove::branches::{Branching, Visit};
use crate::prove::expression::Tolerance;
use crate::prove::goal::longest_pieces;
use crate::prove::ranges::{Range, Ranges};
use crate::prove::reduction::cores::Cores;
use crate::prove::reduction::subject::Subject;
use crate::prove::span::{Span, binade};
use crate::prove::steps::operands_of;

/// Beyond these exponents the correctly rounded power is infinite, or zero.
const OVERFLOWS: f64 = 709.79;
const VANISHES: f64 = -745.14;

/// The outcomes of the comparisons that say whether `y` is an integer, and whether it is even.
pub type Parity = Vec<(usize, bool)>;

pub struct Case<'a> {
    pub subject: Subject<'a>,
    pub tolerance: Tolerance,
    pub margin: Option<&'a Margin>,
    pub x: [f64; 2],
    /// Half of `ln |x|`, and the exponents whose logarithms are within the tolerance of that.
    pub log: &'a Span,
    pub exponents: &'a [&'a Exponent],
    pub parity: Parity,
    /// 1 or -1, or NaN where the power is not real.
    pub sign: f64,
    pub cores: &'a Mutex<Cores>,
}

impl<'a> Case<'a> {
    pub fn follow(&self) -> Result<()> {
        for side in [1.0, -1.0].map(Span::of) {
            let y = |ends: [f64; 2]| &Span::of_ends(ends) * &side;
            if self.exponents.is_empty() || self.sign.is_nan() {
                let every = y([0_f64.next_up(), f64::MAX]);
                self.settle(self.log, every.ends(), &(self.log * &every))?;
                continue;
            }
            let mut ranges = self.ranges(self.log, y([0_f64.next_up(), LARGE_Y]).ends());
            self.exponents.iter().try_for_each(|it| it.assume(&mut ranges))?;
            self.branches(ranges, self.exponents, &|it| self.on_branch(it))?;

            let boxes = iproduct!(slices(self.log), slices(&y([LARGE_Y, f64::MAX]))).collect_vec();
            boxes.into_par_iter().try_for_each(|(log, y)| self.settle(&log, y.ends(), &(&log * &y).ldexp(1)))?;
        }
        // Zero is an even integer.
        let zeros = [0.0, -0.0].into_iter().filter(|_| self.parity.iter().all(|it| it.1));
        zeros.into_iter().try_for_each(|zero| self.settle(self.log, [zero; 2], &Span::of(0.0)))
    }

    fn ranges(&self, log: &Span, y: [f64; 2]) -> Ranges<'a> {
        let mut ranges = self.subject.ranges([self.x, y]);
        self.parity.iter().for_each(|&(place, holds)| ranges.assume(place, Range::Mask(holds)));
        self.exponents.iter().for_each(|it| it.stage.assume_log(&mut ranges, log, self.tolerance));
        ranges
    }

    fn branches(&self, ranges: Ranges<'a>, exponents: &[&Exponent], visit: &Visit<'a, '_>) -> Result<()> {
        let sliced = exponents.iter().map(|it| it.stage.words[0]).collect_vec();
        let narrow = |ranges: &Ranges<'a>, place: usize, ends: [f64; 2]| {
            exponents
                .iter()
                .find(|it| it.stage.words[0] == place)
                .expect("only those are sliced")
                .narrowed(ranges, ends)
        };
        Branching { goal: self.subject.program.results[0], sliced: &sliced, narrow: &narrow }.visit(ranges, visit)
    }

    /// For a box on which the power is one number.
    fn settle(&self, log: &Span, y: [f64; 2], exponent: &Span) -> Result<()> {
        self.branches(self.ranges(log, y), &[], &|mut it| {
            ensure!(self.is_settled(&mut it, exponent), "the result may be wrong for y in {y:?}");
            Ok(())
        })
    }

    /// Whether the result is the correctly rounded one for all these exponents, or is left to the slow path.
    fn is_settled(&self, ranges: &mut Ranges, exponent: &Span) -> bool {
        let Some(result) = ranges.constant(self.subject.program.results[0]).map(f64::from_bits) else { return false };
        let is = |size: f64| result.to_bits() == (self.sign * size).to_bits();
        match result.is_nan() {
            true => self.sign.is_nan() || self.margin.is_some(),
            _ if exponent.lo > OVERFLOWS => is(f64::INFINITY),
            _ if exponent.hi < VANISHES => is(0.0),
            _ => exponent.is_zero() && is(1.0),
        }
    }

    fn on_branch(&self, mut ranges: Ranges<'a>) -> Result<()> {
        let mut exponent = Span::of_ends([f64::NEG_INFINITY, f64::INFINITY]);
        for own in self.exponents {
            // Where they disagree, no input takes the branch.
            let Some(both) = exponent.meet(&own.exact(&mut ranges)) else { return Ok(()) };
            exponent = both;
        }
        if self.is_settled(&mut ranges, &exponent) {
            return Ok(());
        }
        let place = || format!("for an exponent in {:?}", exponent.ends());
        if exponent.lo > OVERFLOWS || exponent.hi < VANISHES {
            let parts = finer(ranges, self.exponents[self.exponents.len() - 1]).with_context(place)?;
            return parts
                .into_iter()
                .try_for_each(|part| self.branches(part, self.exponents, &|it| self.on_branch(it)));
        }
        let cores = stretch::cores(self.subject, ranges, self.exponents, self.margin, self.sign).with_context(place)?;
        self.cores.lock().expect("no panic holds it").extend(cores);
        Ok(())
    }
}

/// Intervals show the sign of what overflows or vanishes only for one multiple of `ln 2`, and part of its stretch.
fn finer<'a>(mut ranges: Ranges<'a>, exponent: &Exponent) -> Result<Vec<Ranges<'a>>> {
    let (first, program) = (exponent.first_word(&mut ranges), ranges.program);
    let is_multiple = |&place: &usize| {
        let operands = operands_of(program, place, Operation::MulAdd);
        operands.is_some_and(|it| it[1..].iter().all(|&it| matches!(program.steps[it].1, Step::Constant(_))))
    };
    let multiple = (exponent.stage.words[0]..program.steps.len()).find(is_multiple).context("it is not reduced")?;
    let parts = if ranges.constant(multiple).is_some() {
        ensure!(first.width() > first.abs().lo >> 20_u32, "the result may be wrong");
        first.halves().map(|half| half.ends()).into()
    } else {
        let [lo, hi] = first.ends().map(|end| Type::F64.ordinal(end.to_bits()));
        let on = |stretch: Interval| exponent.narrowed(&ranges, stretch.values(Type::F64));
        let has_one = |stretch| on(stretch).is_none_or(|mut it| it.constant(multiple).is_some());
        longest_pieces(Interval { lo, hi }, has_one)?.into_iter().map(|it| it.values(Type::F64)).collect_vec()
    };
    Ok(parts.into_iter().filter_map(|ends| exponent.narrowed(&ranges, ends)).collect())
}

/// They cover a span of one sign, and none has more than four binades.
fn slices(span: &Span) -> Vec<Span> {
    let size = span.abs();
    if binade(&size.hi) - binade(&size.lo) < 4 {
        vec![span.clone()]
    } else {
        span.halves().iter().flat_map(slices).collect()
    }
}
