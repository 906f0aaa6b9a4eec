//! Cuts the pairs of finite arguments into *patches*, on each of which a kernel takes one path.
//!
//! A patch bounds both magnitudes and their ratio. It is cut at the powers of two where a comparison may change. Where
//! that does not settle one, as in the sliver that a rounding blurs, both outcomes are followed.

use anyhow::{Result, ensure};
use itertools::Itertools;
use rayon::prelude::*;
use rug::float::Round::{Down, Up};
use ulpwise::registry::Program;

use super::form::{Form, Region, Symbol};
use super::front::{Front, Undecided};
use super::number::{Number, Varying};
use crate::prove::ranges::{Range, Ranges};
use crate::prove::span::{Span, binade, real};

/// Far above what a kernel's guards need.
const DEEPEST: usize = 60;
const SIGNS: [f64; 4] = [1.0, -1.0, 0.0, -0.0];

#[derive(Clone)]
struct Patch {
    /// 1 or -1, or the argument itself where that is a zero.
    signs: [f64; 2],
    /// The magnitudes, and the ratio of the second to the first. That of a zero counts as 1.
    sizes: [Span; 3],
    /// The outcomes that it takes some comparisons to have.
    outcomes: Vec<(usize, bool)>,
}

/// What `examine` gives on each patch. It fails with [`Undecided`] on one that must be cut.
pub fn on_every_patch<T: Send>(program: &Program, examine: impl Fn(Front) -> Result<T> + Sync) -> Result<Vec<T>> {
    let quadrants = SIGNS.into_iter().cartesian_product(SIGNS).map(<[f64; 2]>::from);
    let whole = |signs: [f64; 2]| {
        let [x, y] = signs.map(|it| if it == 0.0 { Span::of(1.0) } else { Span::of_ends([0_f64.next_up(), f64::MAX]) });
        let ratio = y.over(&x).expect("it is positive");
        Patch { signs, sizes: [x, y, ratio], outcomes: Vec::new() }
    };
    examine_all(quadrants.map(whole).collect(), program, &examine, 0)
}

fn examine_all<T: Send>(
    patches: Vec<Patch>,
    program: &Program,
    examine: &(impl Fn(Front) -> Result<T> + Sync),
    depth: usize,
) -> Result<Vec<T>> {
    ensure!(depth < DEEPEST, "its comparisons cannot be settled");
    let outcomes =
        patches.into_par_iter().map(|patch| match examine(patch.front(program)).map_err(|it| it.downcast()) {
            Ok(outcome) => Ok(vec![outcome]),
            Err(Ok(comparison)) => examine_all(patch.parts(&comparison), program, examine, depth + 1),
            Err(Err(error)) => Err(anyhow::Error::context(error, patch.text())),
        });
    Ok(outcomes.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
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

    fn front<'a>(&self, program: &'a Program) -> Front<'a> {
        let mut ranges = Ranges::new(program, [0, 1].map(|it| self.ends(it)));
        self.outcomes.iter().for_each(|&(place, holds)| ranges.assume(place, Range::Mask(holds)));
        let argument = |index: usize| match self.signs[index] {
            zero @ 0.0 => Number::Constant(zero),
            sign => {
                let form = Form::of(Symbol::Variable(index)).scaled(&Span::of(sign));
                Number::Varying(Varying::exact(form, binade(&self.sizes[index].lo).max(-1022) - 52))
            }
        };
        let [x, y, ratio] = self.sizes.clone();
        Front::new(ranges, Region::new([x, y], Some(ratio)), vec![argument(0), argument(1)])
    }

    /// They cover it.
    fn parts(&self, Undecided { place, difference }: &Undecided) -> Vec<Self> {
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
            let with = |holds| Self { outcomes: [&self.outcomes[..], &[(*place, holds)]].concat(), ..self.clone() };
            return vec![with(false), with(true)];
        };
        // A float, or a ratio of two, that is not a power of two is further from it than this.
        let (gap, Span { lo, hi }) = (at.lo.clone() >> 54_u32, self.sizes[size].clone());
        let sides = [Span { lo, hi: at.lo.clone() - &gap }, Span { lo: at.lo.clone() + &gap, hi }, at];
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
