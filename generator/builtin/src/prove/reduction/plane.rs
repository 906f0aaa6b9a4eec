//! Cuts the pairs of finite arguments into *patches*, on each of which a kernel takes one path.
//!
//! A patch bounds both magnitudes and their ratio. It is cut at the powers of two where a comparison may change. Where
//! that does not settle one, as in the sliver that a rounding blurs, both outcomes are followed. Where the
//! quotient of the arguments chooses a table's entry, the ratio is cut wherever that changes.

use anyhow::{Result, ensure};
use itertools::Itertools;
use model::number::{Interval, Type};
use rayon::prelude::*;
use rug::Float;
use rug::float::Round::{Down, Up};
use ulpwise::registry::Step;

use super::form::{Form, Powers, Region, Symbol};
use super::front::{Front, Undecided};
use super::number::{Number, Varying};
use super::subject::Subject;
use crate::prove::goal::longest_pieces;
use crate::prove::ranges::{Range, Ranges};
use crate::prove::span::{Span, binade, is_power_of_two, real};

/// Far above what a kernel's guards need.
const DEEPEST: usize = 60;

#[derive(Clone)]
struct Patch {
    /// 1 or -1, or the argument itself where that is a zero.
    signs: [f64; 2],
    /// The magnitudes, and the ratio of the second to the first. That of a zero counts as 1.
    sizes: [Span; 3],
    /// Those that it takes some comparisons and quotients to have.
    outcomes: Vec<(usize, Range)>,
}

/// What `examine` gives on each patch with these first arguments. It fails with [`Undecided`] on one that must be cut.
pub fn on_every_patch<T: Send>(
    subject: Subject,
    inputs: Interval,
    examine: impl Fn(Front) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let kind = |part: Interval| match part.values(Type::F64) {
        [zero @ 0.0, _] => (zero, Span::of(1.0)),
        ends => (ends[0].signum(), Span::of_ends(ends).abs()),
    };
    let [firsts, seconds] = [inputs, Interval::finite(Type::F64)].map(|it| it.cut([-1, 0, 1]).into_iter().map(kind));
    let quadrants = firsts.cartesian_product(seconds).map(|((first, x), (second, y))| {
        let ratio = y.over(&x).expect("it is positive");
        Patch { signs: [first, second], sizes: [x, y, ratio], outcomes: Vec::new() }
    });
    examine_all(quadrants.collect(), subject, &examine, 0)
}

fn examine_all<T: Send>(
    patches: Vec<Patch>,
    subject: Subject,
    examine: &(impl Fn(Front) -> Result<T> + Sync),
    depth: usize,
) -> Result<Vec<T>> {
    ensure!(depth < DEEPEST, "its comparisons cannot be settled");
    let outcomes =
        patches.into_par_iter().map(|patch| match examine(patch.front(subject)).map_err(|it| it.downcast()) {
            Ok(outcome) => Ok(vec![outcome]),
            Err(Ok(Undecided::Comparison { place, difference })) => {
                examine_all(patch.by_comparison(place, &difference), subject, examine, depth + 1)
            }
            Err(Ok(Undecided::Quotient { place, powers })) => {
                examine_all(patch.by_entry(subject, place, powers)?, subject, examine, depth + 1)
            }
            Err(Ok(Undecided::Width { size, at })) => examine_all(patch.cut(size, at), subject, examine, depth + 1),
            Err(Err(error)) => Err(anyhow::Error::context(error, patch.text())),
        });
    Ok(outcomes.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
}

/// Of each table.
pub fn has_one_entry(ranges: &mut Ranges) -> bool {
    let mut steps = ranges.program.steps.iter().enumerate();
    steps.all(|(place, (_, step))| !matches!(step, Step::Lookup { .. }) || ranges.constant(place).is_some())
}

/// Any other float, or ratio of two, is further than this from a power of two.
fn gap(at: &Float) -> Float {
    if is_power_of_two(at) { at.clone() >> 54 } else { real(0.0) }
}

impl Patch {
    fn ends(&self, argument: usize) -> [f64; 2] {
        let ends = (&self.sizes[argument] * &Span::of(self.signs[argument])).ends();
        if self.signs[argument] == 0.0 { [self.signs[argument]; 2] } else { ends }
    }

    fn text(&self) -> String {
        format!(
            "for arguments in {:?} and {:?}, with a ratio in {:?}",
            self.ends(0),
            self.ends(1),
            self.sizes[2].ends()
        )
    }

    fn ranges<'a>(&self, subject: Subject<'a>) -> Ranges<'a> {
        let mut ranges = subject.ranges([0, 1].map(|it| self.ends(it)));
        self.outcomes.iter().for_each(|&(place, outcome)| ranges.assume(place, outcome));
        ranges
    }

    fn front<'a>(&self, subject: Subject<'a>) -> Front<'a> {
        let argument = |index: usize| match self.signs[index] {
            zero @ 0.0 => Number::Constant(zero),
            sign => {
                let form = Form::of(Symbol::Variable(index)).scaled(&Span::of(sign));
                Number::Varying(Varying::exact(form, binade(&self.sizes[index].lo).max(-1022) - 52))
            }
        };
        let [x, y, ratio] = self.sizes.clone();
        Front::new(subject, self.ranges(subject), Region::new([x, y], Some(ratio)), vec![argument(0), argument(1)])
    }

    fn assuming(&self, place: usize, outcome: Range) -> Self {
        Self { outcomes: [&self.outcomes[..], &[(place, outcome)]].concat(), ..self.clone() }
    }

    /// They cover it. Each has the ratios that may round to one stretch of the quotient's values.
    fn by_entry(&self, subject: Subject, place: usize, [_, power]: Powers) -> Result<Vec<Self>> {
        let Span { lo, hi } = self.sizes[2].powi(power)?;
        let [lo, hi] = [lo, hi].map(|end| Type::F64.ordinal(end.to_f64().to_bits()));
        let with = |quotients: Interval| {
            let [lo, hi] = quotients.values(Type::F64);
            self.assuming(place, Range::Float(lo, hi))
        };
        let stretches = longest_pieces(Interval { lo, hi }, |it| has_one_entry(&mut with(it).ranges(subject)))?;
        let part = |stretch: Interval| {
            let ratio = Span::rounding_to(stretch.values(Type::F64)).powi(power)?;
            Ok(with(stretch).with(2, &ratio))
        };
        stretches.into_iter().map(part).flatten_ok().collect()
    }

    /// They cover it.
    fn by_comparison(&self, place: usize, difference: &Form) -> Vec<Self> {
        let terms = difference.main_terms().collect_vec();
        // Which size two terms differ by, and its exponent where they are about equal.
        let crossings = terms.iter().tuple_combinations().filter_map(|((own, a), (other, b))| {
            let exponent = binade(&b.middle()) - binade(&a.middle());
            let sizes = [[1, 0], [0, 1], [-1, 1]].into_iter().enumerate().cartesian_product([1, -1]);
            let is_it = |&((_, powers), sign): &((usize, [i32; 2]), i32)| {
                (0..2).all(|it| own[it] - other[it] == sign * powers[it])
            };
            sizes.into_iter().find(is_it).map(|((size, _), sign)| (size, sign * exponent))
        });
        let crossings = crossings.collect_vec();
        let cuts = [0, 1, -1, 2, -2].into_iter().cartesian_product(crossings);
        let mut cuts = cuts.map(|(step, (size, exponent))| (size, Span::of(1.0).ldexp(exponent + step)));
        let Some((size, at)) =
            cuts.find(|(size, at)| !self.sizes[*size].is_point() && self.sizes[*size].meet(at).is_some())
        else {
            return [false, true].map(|holds| self.assuming(place, Range::Mask(holds))).into();
        };
        let (gap, Span { lo, hi }) = (gap(&at.lo), self.sizes[size].clone());
        let sides = [Span { lo, hi: at.lo.clone() - &gap }, Span { lo: at.lo.clone() + &gap, hi }, at];
        sides.into_iter().filter_map(|side| self.with(size, &side)).collect()
    }

    /// They cover it, and only the upper one has a power of two at which it is cut.
    fn cut(&self, size: usize, at: Float) -> Vec<Self> {
        let Span { lo, hi } = self.sizes[size].clone();
        let sides = [Span { lo, hi: at.clone() - gap(&at) }, Span { lo: at, hi }];
        sides.into_iter().filter_map(|side| self.with(size, &side)).collect()
    }

    /// `None` if that has no pair of floats.
    fn with(&self, size: usize, range: &Span) -> Option<Self> {
        let of_floats = |it: Span| Span { lo: real(it.lo.to_f64_round(Up)), hi: real(it.hi.to_f64_round(Down)) };
        let mut sizes = self.sizes.clone();
        sizes[size] = range.meet(&sizes[size])?;
        let [mut x, mut y, mut ratio] = sizes;
        for _ in 0..2 {
            x = of_floats(y.over(&ratio).ok()?).meet(&of_floats(x))?;
            y = of_floats(&x * &ratio).meet(&of_floats(y))?;
            ratio = y.over(&x).ok()?.meet(&ratio)?;
        }
        Some(Self { sizes: [x, y, ratio], ..self.clone() })
    }
}
