//! Where interval arithmetic cannot tell which way a kernel goes, it follows each way. The *branches* cover the region.

use anyhow::{Result, bail};
use itertools::Itertools;
use model::number::{Interval, Type};
use rayon::prelude::*;
use ulpwise::registry::{Kind, Operation, Step};

use super::goal::longest_pieces;
use super::ranges::{Range, Ranges};
use super::steps::{choice, corners, operands};

/// Narrows a step to these ends, with all that is known to follow from that.
pub type Narrow<'a, 'b> = dyn Fn(&Ranges<'a>, usize, [f64; 2]) -> Option<Ranges<'a>> + Sync + 'b;

pub type Visit<'a, 'b> = dyn Fn(Ranges<'a>) -> Result<()> + Sync + 'b;

pub struct Branching<'a, 'b> {
    /// The step that has a range on every branch.
    pub goal: usize,
    /// Steps whose ranges may be cut into stretches, as for a table's entries.
    pub sliced: &'b [usize],
    pub narrow: &'b Narrow<'a, 'b>,
}

impl<'a> Branching<'a, '_> {
    pub fn visit(&self, mut ranges: Ranges<'a>, visit: &Visit<'a, '_>) -> Result<()> {
        if ranges.of(self.goal).is_some() {
            return visit(ranges);
        }
        for place in undecided(&mut ranges, self.goal).into_iter().rev() {
            let ways = match overflows(&mut ranges, place) {
                Some(ways) => Some(ways),
                None => self.stretches(&mut ranges, place)?.or_else(|| outcomes(&mut ranges, place)),
            };
            if let Some(ways) = ways {
                return ways.into_par_iter().try_for_each(|way| self.visit(way, visit));
            }
        }
        bail!("a step cannot be followed")
    }

    /// The longest on which this step is decided, if cutting a sliced one does that.
    fn stretches(&self, ranges: &mut Ranges<'a>, place: usize) -> Result<Option<Vec<Ranges<'a>>>> {
        for &sliced in self.sliced {
            let Some(ends) = ranges.float(sliced) else { continue };
            let on = |ends| (self.narrow)(ranges, sliced, ends);
            let is_decided = |ends| on(ends).is_none_or(|mut it| it.of(place).is_some());
            if ends.iter().all(|&end| is_decided([end; 2])) {
                let [lo, hi] = ends.map(|end| Type::F64.ordinal(end.to_bits()));
                let stretches = longest_pieces(Interval { lo, hi }, |it| is_decided(it.values(Type::F64)))?;
                return Ok(Some(stretches.into_iter().filter_map(|it| on(it.values(Type::F64))).collect()));
            }
        }
        Ok(None)
    }
}

/// A step that has no range, one that it needs and that has none either, and so on.
fn undecided(ranges: &mut Ranges, goal: usize) -> Vec<usize> {
    let program = ranges.program;
    let next = |&place: &usize| match choice(program, place) {
        Some([mask, if_true, if_false]) => {
            Some(ranges.mask(mask).map_or(mask, |it| if it { if_true } else { if_false }))
        }
        None => operands(&program.steps[place].1).iter().copied().find(|&it| ranges.of(it).is_none()),
    };
    std::iter::successors(Some(goal), next).collect()
}

/// For a sum or a product that is finite only for some of its operands.
fn overflows<'a>(ranges: &mut Ranges<'a>, place: usize) -> Option<Vec<Ranges<'a>>> {
    use Operation::*;
    let (Kind::Float(_), Step::Apply(operation @ (Add | Sub | Mul | MulAdd), operands)) = &ranges.program.steps[place]
    else {
        return None;
    };
    let sides: Vec<_> = operands.iter().map(|&it| ranges.float(it)).collect::<Option<_>>()?;
    let results = corners(*operation, &sides).into_iter().filter(|it| !it.is_nan());
    let (lo, hi) = results.minmax_by(f64::total_cmp).into_option()?;
    let finite = Range::Float(lo.max(-f64::MAX), hi.min(f64::MAX));
    // With an infinite operand no result is finite, and one between the corners may be NaN.
    let other = if sides.iter().all(|it| it[0].is_finite()) { finite } else { Range::Float(f64::NAN, f64::NAN) };
    let infinite = [lo, hi].into_iter().dedup().filter(|it| it.is_infinite()).map(|it| Range::Float(it, it));
    let way = |range| {
        let mut way = ranges.clone();
        way.suppose(place, range);
        way
    };
    Some(infinite.chain([other]).map(way).collect())
}

/// Both of a comparison's, each with what it says of the sides.
fn outcomes<'a>(ranges: &mut Ranges<'a>, place: usize) -> Option<Vec<Ranges<'a>>> {
    use Operation::*;
    let Step::Apply(operation @ (Lt | Le | Eq), sides) = &ranges.program.steps[place].1 else { return None };
    let ends = [sides[0], sides[1]].map(|it| ranges.float(it));
    let way = |holds: bool| {
        let mut ranges = ranges.clone();
        ranges.assume(place, Range::Mask(holds));
        let ([Some(first), Some(second)], Lt | Le) = (ends, operation) else { return Some(ranges) };
        let [(less, [least, _]), (more, [_, most])] =
            if holds { [(sides[0], first), (sides[1], second)] } else { [(sides[1], second), (sides[0], first)] };
        let is_strict = holds == (*operation == Lt);
        let [least, most] = if is_strict { [least.next_up(), most.next_down()] } else { [least, most] };
        ranges.narrowed(less, [f64::NEG_INFINITY, most])?.narrowed(more, [least, f64::INFINITY])
    };
    Some([false, true].into_iter().filter_map(way).collect())
}
