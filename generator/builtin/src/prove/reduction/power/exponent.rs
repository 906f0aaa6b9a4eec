//! The exponent `y ln |x|` of a power, in two words, from half of the logarithm in two words.
//!
//! The variables are the magnitudes of the logarithm's first word and of `y`. The second word is some share of the first.
//! Its roundings count in proportion to that share, so each narrow *band* of shares is followed on its own.

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use rayon::prelude::*;
use ulpwise::registry::{Operation, Program};

use crate::prove::expression::{Allowance, LEAST_BIT, Tolerance};
use crate::prove::ranges::{Range, Ranges};
use crate::prove::reduction::form::{Form, Region, Symbol};
use crate::prove::reduction::front::Front;
use crate::prove::reduction::number::{Number, Varying};
use crate::prove::reduction::subject::Subject;
use crate::prove::span::{Span, real};
use crate::prove::steps::{operands, operands_of};

/// Up to this magnitude of `y`, no product overflows. Beyond it, every power does, or vanishes, unless `x` is 1.
pub const LARGE_Y: f64 = (1_u128 << 64) as f64;
/// Far more than underflow adds to the exponent, or takes from a margin.
pub const UNDERFLOW: f64 = 1e-310;
/// The first word of half of any logarithm but that of 1 is within these.
const LOG_SIZES: [f64; 2] = [1e-17, 400.0];
/// The ratio of a band's ends, and the share below which there is only one.
const BAND: f64 = 1.02;
const LEAST_SHARE: f64 = 1e-13;

/// The places of the steps `small = w log[1]`, `words[0] = w log[0] + small`, and of the word that makes up for that
/// rounding. A kernel may have several, for its rare path.
#[derive(Clone, Copy)]
pub struct Stage {
    pub log: [usize; 2],
    pub small: usize,
    pub words: [usize; 2],
}

/// A stage with its errors, each in terms of the first word.
pub struct Exponent {
    pub stage: Stage,
    pub second_word: Allowance,
    /// Of their sum from `y ln |x|`.
    pub slip: Allowance,
}

/// A rounding test that allows for a slip of `of_first |words[0]| + of_small |small|`.
#[derive(Clone)]
pub struct Cover {
    pub of_first: Span,
    pub of_small: Span,
}

impl Stage {
    pub fn all(program: &Program) -> Vec<Self> {
        let places = || 0..program.steps.len();
        let stage = |first: usize| {
            let &[w, hi, small] = operands_of(program, first, Operation::MulAdd)? else { return None };
            let lo = operands_of(program, small, Operation::Mul).filter(|it| it[0] == w)?[1];
            let negated = places().find(|&it| operands_of(program, it, Operation::Neg) == Some(&[first]))?;
            let rest = places().find(|&it| operands_of(program, it, Operation::MulAdd) == Some(&[w, hi, negated]))?;
            let second = places().find(|&it| operands(&program.steps[it].1).contains(&rest))?;
            Some(Self { log: [hi, lo], small, words: [first, second] })
        };
        places().filter_map(stage).collect()
    }

    /// Takes its logarithm to be within the tolerance, where half of the true one is within `log`.
    pub fn assume_log(&self, ranges: &mut Ranges, log: &Span, tolerance: Tolerance) {
        let first = log * &Span::of_ends([0.99, 1.01]);
        let second = Span::within((&first.most() * &Span::of(largest_share(tolerance))).hi);
        for (place, [lo, hi]) in self.log.into_iter().zip([first.ends(), second.ends()]) {
            ranges.assume(place, Range::Float(lo, hi));
        }
    }

    /// For any `y` up to [`LARGE_Y`] but zero. It fails if a cover is short of the slip, but for what underflow loses.
    pub fn prove(&self, subject: Subject, tolerance: Tolerance, cover: Option<&Cover>) -> Result<Exponent> {
        let Tolerance { of_sum, of_second_word, second_word } = tolerance;
        let is_small = [of_sum, of_second_word].iter().all(|it| (0.0..1e-12).contains(it));
        ensure!(is_small && (LEAST_SHARE..1e-3).contains(&second_word), "the logarithm's tolerance is out of range");
        let edges =
            std::iter::successors(Some(largest_share(tolerance)), |&it| (it > LEAST_SHARE).then_some(it / BAND));
        let bands = edges.chain([0.0]).tuple_windows().flat_map(|(hi, lo)| [[lo, hi], [-hi, -lo]]);
        let cases = bands.cartesian_product([[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]]).collect_vec();
        let all = cases.into_par_iter().map(|(band, signs)| self.on_band(subject, tolerance, cover, band, signs));
        let joined = all.try_reduce_with(|mut all, more| {
            all.second_word.widen(&more.second_word);
            all.slip.widen(&more.slip);
            Ok(all)
        });
        joined.expect("there are bands")
    }

    fn on_band(
        &self,
        subject: Subject,
        tolerance: Tolerance,
        cover: Option<&Cover>,
        band: [f64; 2],
        [log_sign, y_sign]: [f64; 2],
    ) -> Result<Exponent> {
        let sizes = [Span::of_ends(LOG_SIZES), Span::of_ends([0_f64.next_up(), LARGE_Y])];
        let mut region = Region::new(sizes.clone(), None);
        let [hi, y] =
            [(0, log_sign), (1, y_sign)].map(|(it, sign)| Form::of(Symbol::Variable(it)).scaled(&Span::of(sign)));
        let mut within = |size: Span| Form::of(region.new_error(size.most().hi));
        let (band, any_x) = (Span::of_ends(band), within(Span::of(f64::MAX)));
        let [middle, reach] = band.centred();
        let lo = &hi * &(&Form::term(middle, [0; 2]) + &within(reach));
        let of_sum = &Span::of(tolerance.of_sum) * &(&Span::of(1.0) + &band).most();
        let log_error = within(&of_sum + &(&Span::of(tolerance.of_second_word) * &band.most()));
        let exact = (&y * &(&(&hi + &lo) + &(&hi * &log_error))).scaled(&Span::of(2.0));

        let ranges = subject.ranges([[0.0, f64::MAX], (&sizes[1] * &Span::of(y_sign)).ends()]);
        let arguments = [any_x, y].map(|it| Number::Varying(Varying::exact(it, LEAST_BIT)));
        let mut front = Front::new(subject, ranges, region, arguments.into());
        front.give(self.log[0], Varying::exact(hi, LEAST_BIT));
        front.give(self.log[1], Varying::exact(lo, LEAST_BIT));
        let [first, second, small] = [self.words[0], self.words[1], self.small].map(|it| front.form(it));
        let (first, second, region) = (first?, second?, &front.arithmetic.region);
        let slip = Size::of(&(&(&first + &second) - &exact), region)?;
        let (first, second, small) =
            (Size::of(&first, region)?, Size::of(&second, region)?, Size::of(&small?, region)?);

        if let Some(Cover { of_first, of_small }) = cover {
            let covered = &(of_first * &first.share.least()) + &(of_small * &small.share.least());
            let taken = slip.share.share_of(&covered);
            ensure!(taken < 1.0, "the exponent's error may be {taken:.4} of what the margin allows for it");
        }
        Ok(Exponent { stage: *self, second_word: second.beside(&first)?, slip: slip.beside(&first)? })
    }
}

impl Exponent {
    pub fn first_word(&self, ranges: &mut Ranges) -> Span {
        Span::of_ends(ranges.float(self.stage.words[0]).expect("it has been assumed"))
    }

    /// Holds both words to their ranges, which narrowing the first then keeps in step.
    pub fn assume(&self, ranges: &mut Ranges) -> Result<()> {
        let first = ranges.float(self.stage.words[0]).context("the exponent has no range")?;
        let second = self.second_word.on(&Span::of_ends(first)).ends();
        for (place, [lo, hi]) in self.stage.words.into_iter().zip([first, second]) {
            ranges.assume(place, Range::Float(lo, hi));
        }
        Ok(())
    }

    /// Where the first word has these ends.
    pub fn narrowed<'a>(&self, ranges: &Ranges<'a>, ends: [f64; 2]) -> Option<Ranges<'a>> {
        let [first, second] = self.stage.words;
        ranges.narrowed(first, ends)?.narrowed(second, self.second_word.on(&Span::of_ends(ends)).ends())
    }

    /// The range of `y ln |x|`.
    pub fn exact(&self, ranges: &mut Ranges) -> Span {
        let Span { lo, hi } = self.first_word(ranges);
        let [lo, hi] = [lo, hi].map(Span::at).map(|it| &(&it + &self.second_word.on(&it)) + &self.slip.on(&it));
        lo.hull(&hi)
    }
}

/// Of the logarithm's second word in its first.
fn largest_share(tolerance: Tolerance) -> f64 {
    1.002 * tolerance.second_word
}

/// A number as a share of the product of the variables, but for what underflow adds.
struct Size {
    share: Span,
}

impl Size {
    fn of(form: &Form, region: &Region) -> Result<Self> {
        let mut share = Span::of(0.0);
        for (powers, part) in form.parts() {
            match region.over_powers(&part, powers)? {
                own if powers == [1, 1] => share = own,
                own if powers == [0, 0] && own.abs().hi < UNDERFLOW / 16.0 => {}
                _ => bail!("the exponent is not a product of `y` and the logarithm"),
            }
        }
        Ok(Self { share })
    }

    fn beside(&self, first: &Self) -> Result<Allowance> {
        let relative = self.share.over(&first.share).context("the exponent may be zero")?.most().hi;
        ensure!(relative < 1e-9, "the exponent is far from exact");
        Ok(Allowance { relative, absolute: real(UNDERFLOW) })
    }
}
