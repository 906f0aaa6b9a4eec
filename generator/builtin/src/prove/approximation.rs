//! How far a piece's [ideal value](super::ideal) is from the function.
//!
//! Sollya's `supnorm` bounds the relative error on a few pieces, the *references*. By the identity, any other piece is a
//! multiple of one of those plus a constant, but for a remainder that interval arithmetic shows to be negligible. That
//! is where each table entry, and each multiple of a reduction's constant, is held to its true value.

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use rayon::prelude::*;

use super::expression::Line;
use super::ideal::{Fraction, Ideals};
use super::identity::{Enclosed, Part};
use super::piece::{End, Piece};
use super::span::{Span, literal, real};
use super::tools;
use model::number::Type;

/// If more pieces than this are unlike each other, the kernel's constants are wrong.
const MOST_REFERENCES: usize = 2000;
/// How many a piece is compared with: more than a table has entries.
const NEIGHBOURS: usize = 40;

/// With `f` the function in the units of the piece's value, the error is at most `relative * |f - offset|`, and
/// `remainder * |f|`.
pub struct Approximation {
    /// The part of the piece that it is for.
    pub t: Span,
    /// On each of some equal parts of that.
    pub relative: Vec<f64>,
    pub remainder: f64,
    /// Its magnitude.
    pub offset: f64,
    /// The largest `|f - offset|` on the piece, and the least `|f|`.
    pub reach: f64,
    pub least: f64,
}

impl Approximation {
    /// The relative error for those `t` that are also in this range.
    pub fn relative_on(&self, [least, most]: [f64; 2]) -> f64 {
        let ([lo, hi], count) = (self.t.ends(), self.relative.len() as f64);
        // Where `f64` cannot tell the parts apart, they all count.
        let blur = ((lo.abs() + hi.abs() + f64::MIN_POSITIVE) * 1e-14 / (hi - lo)).min(1.0);
        let place = |t: f64, blur: f64| (((t - lo) / (hi - lo) + blur) * count).clamp(0.0, count - 1.0) as usize;
        let parts = if blur < 1.0 { &self.relative[place(least, -blur)..=place(most, blur)] } else { &self.relative };
        parts.iter().copied().fold(0.0, f64::max)
    }
}

/// That is 0.0002 ULP of a result, and far less than any rounding test's margin.
fn negligible(end: End) -> Span {
    Span::of(1.0).ldexp(if end.has_margin() { -76 } else { -65 })
}

/// A piece's ideal value, and the function as the identity gives it there, in the same units.
#[derive(Clone)]
struct Sides<'a> {
    piece: &'a Piece,
    ideal: Fraction,
    /// One for each part of the identity.
    weights: Vec<Span>,
    /// The line's `k`, `c` and `s`.
    place: [Span; 3],
    least: Span,
}

/// With a number for each interval of a piece's, so that Sollya can be given exactly this.
struct Reference<'a> {
    sides: Sides<'a>,
    /// The `t` of all the pieces that are a multiple of it.
    t: Span,
}

pub fn bound(pieces: &[Piece], function: &Enclosed, identity: &[Part]) -> Result<Vec<Approximation>> {
    let on = |piece: &Piece| format!("on {}", piece.inputs.text(Type::F64));
    let chunks = pieces.par_chunks(2048).flat_map_iter(|chunk| {
        let mut ideals = Ideals::new();
        chunk.iter().map(move |it| Sides::new(it, ideals.of(it)?, function, identity).with_context(|| on(it)))
    });
    let all: Vec<_> = chunks.collect::<Result<_>>()?;
    // The smallest results need the closest reference.
    let size = |sides: &Sides| (sides.least.lo.clone() * &sides.piece.factor).abs().to_f64().to_bits();
    let (mut references, mut joined, mut last): (Vec<Reference>, _, _) = (Vec::new(), Vec::new(), 0);
    for (index, sides) in all.iter().enumerate().sorted_by_cached_key(|it| size(it.1)) {
        let join = |reference: &Reference| sides.beside(&reference.sides, identity);
        let mut nearest_first = (0..references.len()).sorted_by_key(|place| place.abs_diff(last)).take(NEIGHBOURS);
        let (place, fit) = match nearest_first.find_map(|place| Some((place, join(&references[place])?))) {
            Some(found) => found,
            None => {
                let forms = sides.without_constant(identity).into_iter().chain([sides.clone()]).map(Reference::new);
                let own = forms.take(MOST_REFERENCES - references.len()).find_map(|it| Some((join(&it)?, it)));
                let (fit, own) = own.with_context(|| {
                    format!("{}, the kernel without its roundings cannot be matched to the identity", on(sides.piece))
                })?;
                references.push(own);
                (references.len() - 1, fit)
            }
        };
        references[place].t = sides.piece.t.clone().hull(&references[place].t);
        last = place;
        joined.push((index, place, fit));
    }
    let errors = references.par_iter().map(|it| it.relative_errors(identity).with_context(|| on(it.sides.piece)));
    let errors: Vec<_> = errors.collect::<Result<_>>()?;
    let approximation = |(index, place, [offset, reach]): (usize, usize, [f64; 2])| {
        let own = errors[place].iter().filter(|(_, t)| t.meet(&pieces[index].t).is_some()).map(|it| it.0);
        let relative = vec![own.reduce(f64::max).expect("the stretches cover its `t`")];
        let remainder = negligible(pieces[index].end).ends()[1];
        Approximation {
            t: pieces[index].t.clone(),
            relative,
            remainder,
            offset,
            reach,
            least: all[index].least.ends()[0],
        }
    };
    Ok(joined.into_iter().sorted_by_key(|it| it.0).map(approximation).collect())
}

impl<'a> Sides<'a> {
    fn new(piece: &'a Piece, ideal: Fraction, function: &Enclosed, identity: &[Part]) -> Result<Self> {
        let (place, factor) = (piece.line.inverse()?, Span::at(piece.factor.clone()));
        let weight = |part: &Part| part.weight.on(&piece.t, &place)?.over(&factor);
        let least = function.on_line(&piece.line, &piece.t)?.over(&factor)?.least();
        Ok(Self { piece, ideal, weights: identity.iter().map(weight).try_collect()?, place, least })
    }

    /// Its offset and its reach, if it is a multiple of `reference` but for a negligible remainder.
    fn beside(&self, reference: &Self, identity: &[Part]) -> Option<[f64; 2]> {
        let (t, tolerance) = (&self.piece.t, (&self.least * &negligible(self.piece.end)).lo);
        if self.ideal.divisor() != reference.ideal.divisor() {
            return None;
        }
        let varying = (0..identity.len()).filter(|&part| !identity[part].base.is_constant()).rev();
        let largest = varying.max_by_key(|&part| reference.weights[part].abs().hi.as_ord().clone())?;
        let ratio = Span::at(self.weights[largest].over(&reference.weights[largest]).ok()?.middle());

        let [mut offset, mut remainder, mut multiple] = [(); 3].map(|()| Span::of(0.0));
        for (part, (own, theirs)) in identity.iter().zip(self.weights.iter().zip(&reference.weights)) {
            let (base, theirs) = (part.base.on(t, &reference.place).ok()?, &ratio * theirs);
            let difference = match part.base.is_same_on(&self.piece.line, &reference.piece.line) {
                true => &(own - &theirs) * &base,
                false => &(own * &part.base.on(t, &self.place).ok()?) - &(&theirs * &base),
            };
            let total = if part.base.is_constant() { &mut offset } else { &mut remainder };
            *total = &*total + &difference;
            multiple = &multiple + &(&theirs * &base);
        }
        let is_negligible = |error: &Span| error.lo >= -tolerance.clone() && error.hi <= tolerance;
        if !is_negligible(&remainder) {
            return None;
        }
        let expected = reference.ideal.numerator.scaled(&-&ratio).plus(self.ideal.numerator_of(&-&offset));
        let mut excess = self.ideal.numerator.clone().plus(expected).on(t);
        if let Some((divisor, power)) = self.ideal.divisor() {
            let inverse = Span::of(1.0).over(&divisor.on(t)).ok()?;
            excess = (0..power).fold(excess, |excess, _| &excess * &inverse);
        }
        // The remainder counts twice: as an error, and as a part of `f - offset` that the reference lacks.
        let is_multiple = is_negligible(&(&excess.most() + &remainder.most().ldexp(1)));
        is_multiple.then(|| [offset, multiple].map(|it| it.most().ends()[1]))
    }

    /// If its other parts have a simple zero at `t = 0`. An error that is relative to those serves beside any constant.
    fn without_constant(&self, identity: &[Part]) -> Option<Self> {
        let (mut sides, zero) = (self.clone(), Span::of(0.0));
        for (part, weight) in identity.iter().zip(&mut sides.weights) {
            let at_zero = &*weight * &part.base.on(&zero, &self.place).ok()?;
            if part.base.is_constant() {
                sides.ideal.numerator = self.ideal.numerator_of(&-&at_zero).plus(sides.ideal.numerator);
                *weight = zero.clone();
            } else if !at_zero.is_zero() {
                return None;
            }
        }
        let terms = &mut sides.ideal.numerator.0;
        if self.piece.t.abs().hi > 2 || terms.get(1)?.abs().lo < 1e-9 {
            return None;
        }
        terms[0] = zero;
        // Sollya fails to find the order of an odd function's zero, unless the polynomial's degree is odd and above 1.
        terms.resize(terms.len().next_multiple_of(2) + 2, Span::of(0.0));
        *terms.last_mut()? = Span::of(1.0).ldexp(-200);
        Some(sides)
    }
}

impl<'a> Reference<'a> {
    fn new(mut sides: Sides<'a>) -> Self {
        sides.ideal.numerator = sides.ideal.numerator.middle();
        sides.weights.iter_mut().for_each(|weight| *weight = Span::at(weight.middle()));
        Self { t: sides.piece.t.clone(), sides }
    }

    /// Each stretch, with the error on it.
    fn relative_errors(&self, identity: &[Part]) -> Result<Vec<(f64, Span)>> {
        self.stretches().into_par_iter().map(|t| Ok((self.supnorm(&t, identity)?, t))).collect()
    }

    /// They cover its `t`. Sollya finds a zero that both sides share only at an end, and is slow on a long stretch.
    fn stretches(&self) -> Vec<Span> {
        let (Span { lo, hi }, tiny) = (self.t.clone(), real(1.0) >> 100_u32);
        let mut open = if self.sides.ideal.numerator.0.first().is_none_or(Span::is_zero) {
            let ends = [(lo < 0).then(|| lo.min(&-tiny.clone())), (hi >= 0).then(|| hi.max(&tiny))];
            ends.into_iter().flatten().map(|end| Span::between(end, real(0.0))).collect()
        } else {
            vec![Span { lo, hi }]
        };
        // A rounding test's margin shrinks with `t`, so the bound must too.
        let longest = real(if matches!(self.sides.piece.end, End::Test { .. }) { 0.01 } else { 0.36 });
        let mut stretches = Vec::new();
        while let Some(t) = open.pop() {
            match t.width() > (t.abs().lo >> 1_u32).max(&longest) {
                true => open.extend(t.halves()),
                false => stretches.push(t),
            }
        }
        stretches
    }

    /// The function is nudged by a negligible factor, since a tiny error would take great precision to measure.
    fn supnorm(&self, t: &Span, identity: &[Part]) -> Result<f64> {
        let Sides { ideal, weights, piece, .. } = &self.sides;
        let parts = identity.iter().zip(weights).filter(|it| !it.1.is_zero());
        let function =
            parts.map(|(part, weight)| Ok(format!("({}) * {}", literal(&weight.lo), part.base.for_sollya()?)));
        let function = function.collect::<Result<Vec<_>>>()?;
        let times = match ideal.divisor() {
            Some((divisor, power)) => {
                ensure!(divisor.0.iter().all(Span::is_point), "a coefficient of its divisor has too many bits");
                format!(" * horner({})^{power}", divisor.text())
            }
            None => String::new(),
        };
        let (nudge, Line { slope, intercept }) = (negligible(piece.end), &piece.line);
        let [slope, intercept, lo, hi, by] = [slope, intercept, &t.lo, &t.hi, &nudge.lo].map(literal);
        let error = tools::sollya(&format!(
            "s = 1 / ({slope}); k = -({intercept}); c = k * s;\n\
             print(sup(supnorm(horner({}), (1 + {by}) * ({}){times}, [{lo}; {hi}], relative, 2^-5)));",
            ideal.numerator.text(),
            function.join(" + "),
        ));
        let error = error.with_context(|| format!("Sollya found no bound for t in {:?}", t.ends()))?.most();
        Ok((&(&error * &(&Span::of(1.0) + &nudge)) + &nudge).ends()[1])
    }
}
