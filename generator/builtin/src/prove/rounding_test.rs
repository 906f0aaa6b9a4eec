//! Finds the rounding tests in a recording.

use itertools::Itertools;
use rug::Float;
use ulpwise::registry::{Operation, Program, Step};

use super::ranges::{Ranges, is_constant};
use super::span::{Span, real};
use super::steps::{choice, operands_of, read_steps};

/// A comparison of the two ends of a [`Bracket`], or of the same multiple of each.
#[derive(Clone, Copy)]
pub struct RoundingTest {
    pub comparison: usize,
    pub first: usize,
    /// Its outcome where the ends are equal.
    pub passes: bool,
}

/// The steps that round the two ends `hi + (lo ± factor * size)`.
#[derive(Clone, Copy)]
pub struct Bracket {
    pub hi: usize,
    pub lo: usize,
    pub size: usize,
    pub factor: usize,
    /// The sums in parentheses.
    inner: [usize; 2],
    ends: [usize; 2],
}

/// A step is `factor * (source - bias)`.
#[derive(PartialEq)]
pub struct Reconstruction {
    pub factor: Float,
    pub bias: f64,
}

impl RoundingTest {
    /// Those that the result depends on.
    pub fn all(program: &Program) -> Vec<Self> {
        let test = |comparison| {
            let equal = operands_of(program, comparison, Operation::Eq);
            let &[first, second] = equal.or(operands_of(program, comparison, Operation::Lt))? else { return None };
            Bracket::is_behind(program, [first, second]).then_some(Self { comparison, first, passes: equal.is_some() })
        };
        read_steps(program, |_| None).into_iter().positions(|is_read| is_read).filter_map(test).collect()
    }

    /// The one whose ends it compares on these inputs, if there is one.
    pub fn bracket(&self, ranges: &mut Ranges) -> Option<Bracket> {
        let Step::Apply(_, compared) = &ranges.program.steps[self.comparison].1 else { return None };
        let [first, second] = [self.first, compared[1]].map(|place| sources(ranges, place));
        let mut alike = first.into_iter().zip(second).filter(|(a, b)| a.1 == b.1);
        alike.find_map(|(a, b)| Bracket::with_ends(ranges.program, [a.0, b.0]))
    }
}

impl Bracket {
    fn with_ends(program: &Program, ends: [usize; 2]) -> Option<Self> {
        let applied = |place, wanted| operands_of(program, place, wanted);
        let (below, above) = (applied(ends[0], Operation::Add)?, applied(ends[1], Operation::Add)?);
        let (down, up) = (applied(below[1], Operation::MulAdd)?, applied(above[1], Operation::MulAdd)?);
        let factors = [down[1], up[1]].map(|place| &program.steps[place].1);
        let are_opposite = matches!(factors, [Step::Constant(a), Step::Constant(b)] if a ^ b == 1 << 63);
        (are_opposite && (below[0], down[0], down[2]) == (above[0], up[0], up[2])).then_some(Self {
            hi: below[0],
            lo: up[2],
            size: up[0],
            factor: up[1],
            inner: [below[1], above[1]],
            ends,
        })
    }

    /// Whether two steps are made in the same way from the ends of one, on some path.
    fn is_behind(program: &Program, places: [usize; 2]) -> bool {
        let operands = places.map(|place| match (choice(program, place), &program.steps[place].1) {
            (Some([_, if_true, if_false]), _) => vec![if_true, if_false],
            (_, Step::Apply(_, operands)) => operands.clone(),
            _ => Vec::new(),
        });
        let mut different = operands[0].iter().zip(&operands[1]).filter(|(a, b)| a != b).dedup();
        let is_choice = choice(program, places[0]).is_some();
        let is_behind = |(&a, &b): (&usize, &usize)| Self::is_behind(program, [a, b]);
        Self::with_ends(program, places).is_some()
            || if is_choice { different.any(is_behind) } else { different.exactly_one().is_ok_and(is_behind) }
    }

    /// What is certainly between its ends, as the result has them, if they are the same for all these inputs.
    pub fn constant_ends(&self, ranges: &mut Ranges) -> Option<Span> {
        let Reconstruction { factor, bias } = self.reconstruction(ranges)?;
        let mut constant = |place| ranges.float(place).filter(|&range| is_constant(range)).map(Span::of_ends);
        let hi = &constant(self.hi)? - &Span::of(bias);
        let end = |inner: Span| &(&hi + &inner) * &Span::at(factor.clone());
        let (one, other) = (end(constant(self.inner[0])?), end(constant(self.inner[1])?));
        Some(Span { lo: one.hi.min(&other.hi), hi: one.lo.max(&other.lo) })
    }

    /// How the result is made from its lower end, if it is.
    pub fn reconstruction(&self, ranges: &mut Ranges) -> Option<Reconstruction> {
        sources(ranges, ranges.program.results[0]).into_iter().find(|it| it.0 == self.ends[0]).map(|it| it.1)
    }
}

/// The steps that this one is made from by changes of sign and scale and then one of bias, the nearest first.
fn sources(ranges: &mut Ranges, place: usize) -> Vec<(usize, Reconstruction)> {
    let (mut sources, mut next) = (Vec::new(), Some((place, Reconstruction { factor: real(1.0), bias: 0.0 })));
    while let Some((place, how)) = next.and_then(|(place, how)| Some((ranges.chosen(place)?, how))) {
        let source = source(ranges, place).filter(|_| how.bias == 0.0);
        next = source
            .map(|(source, [factor, bias])| (source, Reconstruction { factor: how.factor.clone() * factor, bias }));
        sources.push((place, how));
    }
    sources
}

/// With the factor and the bias.
fn source(ranges: &mut Ranges, place: usize) -> Option<(usize, [f64; 2])> {
    let Step::Apply(operation, operands) = &ranges.program.steps[place].1 else { return None };
    let constant = operands.get(1).and_then(|&it| ranges.constant(it)).map(f64::from_bits);
    let mut sign = |place| ranges.float(place).filter(|[lo, hi]| lo.signum() == hi.signum()).map(|it| it[0].signum());
    Some(match operation {
        Operation::Sub => (operands[0], [1.0, constant?]),
        Operation::Mul => (operands[0], [constant?, 0.0]),
        Operation::Add if operands[0] == operands[1] => (operands[0], [2.0, 0.0]),
        Operation::Copysign => (operands[0], [sign(operands[0])? * sign(operands[1])?, 0.0]),
        Operation::FromBits => ranges.flipped(place).map(|(source, sign)| (source, [sign, 0.0]))?,
        _ => return None,
    })
}
