//! How far a piece's ideal value, which has no rounding, is from the function.
//!
//! The ideal value is a polynomial in `t`, perhaps over a power of another. Sollya's `supnorm` bounds its relative error
//! on a few pieces, the *references*. By the identity, any other piece is a multiple of one of those plus a constant, but
//! for a remainder that interval arithmetic shows to be negligible.

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use rayon::prelude::*;
use rug::Float;

use super::expression::{Atom, Form};
use super::hints::{Enclosed, Part};
use super::piece::{End, Piece};
use super::rounding::needed;
use super::span::{Line, Polynomial, Span, literal, real};
use super::tools;
use crate::number::Type;

/// The remainder that is negligible, as a power of two of the function's value.
pub fn negligible(end: End) -> i32 {
    if end == End::Result { -66 } else { -80 }
}

/// With `f` the function in the units of the piece's value, the error is at most `relative * |f - offset|`, and twice
/// what is [`negligible`].
pub struct Approximation {
    pub relative: Span,
    pub offset: Span,
    /// The largest `|f - offset|` on the piece.
    pub reach: Span,
}

/// `numerator / divisor^power`.
#[derive(Clone)]
struct Fraction {
    numerator: Polynomial,
    power: usize,
}

/// A piece's ideal value, and the function as the identity gives it there.
struct Ideal {
    value: Fraction,
    divisor: Polynomial,
    /// One for each part, in the units of the value.
    weights: Vec<Span>,
    line: Line,
    /// Its `k`, `c` and `s`.
    place: [Span; 3],
}

struct Reference {
    ideal: Ideal,
    t: Span,
}

pub fn bound(pieces: &[Piece], function: &Enclosed, identity: &[Part]) -> Result<Vec<Approximation>> {
    let ideals = pieces.par_iter().map(|piece| {
        let both = Ideal::of(piece, identity).and_then(|ideal| Ok((ideal, sizes(piece, function)?)));
        both.with_context(|| format!("on {}", piece.inputs.text(Type::F64)))
    });
    let ideals: Vec<_> = ideals.collect::<Result<_>>()?;
    // The smallest results need the closest reference.
    let least = |index: usize| (ideals[index].1.lo.clone() * &pieces[index].factor).abs();
    let order = (0..pieces.len()).sorted_by(|&a, &b| least(a).total_cmp(&least(b)));
    let (mut references, mut joined, mut last): (Vec<Reference>, _, _) = (Vec::new(), Vec::new(), 0);
    for index in order {
        let (piece, (ideal, size)) = (&pieces[index], &ideals[index]);
        let join = |reference: &Reference| {
            ideal.beside(&reference.ideal, identity, &piece.t, &size.ldexp(negligible(piece.end)).lo)
        };
        let mut nearest_first = (0..references.len()).sorted_by_key(|place| place.abs_diff(last));
        let (place, (offset, reach)) = match nearest_first.find_map(|place| Some((place, join(&references[place])?))) {
            Some(found) => found,
            None => {
                references.push(Reference { ideal: ideal.middle(), t: piece.t.clone() });
                let own = join(&references[references.len() - 1]).with_context(|| {
                    format!("its ideal value is too loosely known on {}", piece.inputs.text(Type::F64))
                })?;
                (references.len() - 1, own)
            }
        };
        references[place].t = piece.t.clone().hull(&references[place].t);
        last = place;
        joined.push((index, place, offset, reach));
    }
    let errors: Vec<_> = references.par_iter().map(|it| it.supnorm(identity)).collect::<Result<_>>()?;
    let in_order = joined.into_iter().sorted_by_key(|it| it.0);
    Ok(in_order
        .map(|(_, place, offset, reach)| Approximation { relative: errors[place].clone(), offset, reach })
        .collect())
}

/// The function's magnitudes on a piece, in the units of its value.
fn sizes(piece: &Piece, function: &Enclosed) -> Result<Span> {
    let [lo, hi] = piece.inputs.values(Type::F64).map(real);
    Ok(function.on(&[&Span { lo, hi }])?.over(&Span::at(piece.factor.clone()))?.abs())
}

impl Ideal {
    fn of(piece: &Piece, identity: &[Part]) -> Result<Self> {
        let whole = |numerator| Fraction { numerator, power: 0 };
        let (mut values, mut divisor): (Vec<Fraction>, Option<Polynomial>) = (Vec::new(), None);
        for (node, is_needed) in piece.nodes.iter().zip(needed(&piece.nodes, piece.value)) {
            let of_atom = |atom: Atom| match atom {
                Atom::T => whole(Polynomial(vec![Span::of(0.0), Span::of(1.0)])),
                Atom::Value(place) => values[place].clone(),
                Atom::Error(_) => whole(Polynomial::default()),
            };
            let mut sum = whole(Polynomial::default());
            for term in node.terms.iter().filter(|_| is_needed) {
                let mut product = whole(Polynomial::constant(Span::at(term.coefficient.clone())));
                for factor in term.factors.iter().map(|&atom| of_atom(atom)) {
                    product = Fraction {
                        numerator: factor.numerator.times(&product.numerator),
                        power: product.power + factor.power,
                    };
                }
                let (power, by) = (sum.power.max(product.power), divisor.clone().unwrap_or_default());
                let raised = |it: Fraction| {
                    if it.power == power { it.numerator } else { it.numerator.times(&by.power(power - it.power)) }
                };
                sum = Fraction { numerator: raised(sum).plus(raised(product)), power };
            }
            match node.form {
                Form::Quotient(atom) if is_needed => {
                    let by = of_atom(atom);
                    ensure!(
                        by.power == 0 && *divisor.get_or_insert(by.numerator.clone()) == by.numerator,
                        "it has two divisors"
                    );
                    sum.power += 1;
                }
                Form::Magnitude if is_needed => bail!("it takes the magnitude of a number with either sign"),
                _ => {}
            }
            values.push(sum);
        }
        let place = piece.line.inverse()?;
        let weight = |part: &Part| {
            part.weight.on(&[&piece.t, &place[0], &place[1], &place[2]])?.over(&Span::at(piece.factor.clone()))
        };
        let (value, weights) = (values.swap_remove(piece.value), identity.iter().map(weight).try_collect()?);
        Ok(Self { value, divisor: divisor.unwrap_or_default(), weights, place, line: piece.line.clone() })
    }

    fn base(&self, part: &Part, t: &Span) -> Result<Span> {
        part.base.on(&[t, &self.place[0], &self.place[1], &self.place[2]])
    }

    fn function(&self, identity: &[Part], t: &Span) -> Result<Span> {
        let add = |sum: Span, (part, weight)| Ok(&sum + &(weight * &self.base(part, t)?));
        identity.iter().zip(&self.weights).try_fold(Span::of(0.0), add)
    }

    fn least_divisor(&self, t: &Span) -> Span {
        (0..self.value.power).fold(Span::of(1.0), |it, _| &it * &self.divisor.on(t).least())
    }

    /// With a number for each interval, so that Sollya can be given exactly this. It fails on the first terms of an odd
    /// function's own series, so two negligible ones follow them.
    fn middle(&self) -> Self {
        let mut numerator = self.value.numerator.middle();
        numerator.0.extend(vec![Span::of(1.0).ldexp(-200); 2]);
        let middle = |span: &Span| Span::at(span.middle());
        Self {
            value: Fraction { numerator, power: self.value.power },
            divisor: self.divisor.middle(),
            weights: self.weights.iter().map(middle).collect(),
            line: self.line.clone(),
            place: self.place.clone(),
        }
    }

    /// Its offset and its reach, if it is within `tolerance` of a multiple of `reference`.
    fn beside(&self, reference: &Self, identity: &[Part], t: &Span, tolerance: &Float) -> Option<(Span, Span)> {
        let varying = (0..identity.len()).filter(|&part| !identity[part].base.is_constant()).rev();
        let largest =
            varying.max_by(|&a, &b| reference.weights[a].abs().hi.total_cmp(&reference.weights[b].abs().hi))?;
        let ratio = Span::at(self.weights[largest].over(&reference.weights[largest]).ok()?.middle());
        let (mut offset, mut remainder) = (Span::of(0.0), Span::of(0.0));
        for (part, (own, theirs)) in identity.iter().zip(self.weights.iter().zip(&reference.weights)) {
            let (base, theirs) = (self.base(part, t).ok()?, &ratio * theirs);
            let difference = if part.base.is_same_on(&self.line, &reference.line) {
                &(own - &theirs) * &base
            } else {
                &(own * &base) - &(&theirs * &reference.base(part, t).ok()?)
            };
            let total = if part.base.is_constant() { &mut offset } else { &mut remainder };
            *total = &*total + &difference;
        }
        if remainder.abs().hi > *tolerance {
            return None;
        }
        let [own_divisor, their_divisor] = [self, reference].map(|it| it.divisor.power(it.value.power));
        let expected = reference.value.numerator.scaled(&-&ratio).plus(their_divisor.scaled(&-&offset));
        let excess = self.value.numerator.times(&their_divisor).plus(expected.times(&own_divisor)).on(t);
        let excess = excess.over(&(&self.least_divisor(t) * &reference.least_divisor(t))).ok()?;
        if (&excess.most() + &remainder.most()).hi > *tolerance {
            return None;
        }
        Some((offset.most(), (&ratio * &reference.function(identity, t).ok()?).most()))
    }
}

impl Reference {
    /// Sollya finds a zero that both sides share only at an end. A range that is very near zero is widened, since so
    /// small an error would take great precision to measure.
    fn supnorm(&self, identity: &[Part]) -> Result<Span> {
        let (tiny, t) = (real(1.0) >> 100_u32, &self.t);
        if t.abs().lo >= tiny {
            return self.supnorm_on(t, identity);
        }
        let sides =
            [(t.lo < 0).then(|| t.lo.clone().min(&-tiny.clone())), (t.hi >= 0).then(|| t.hi.clone().max(&tiny))];
        let larger =
            |most: Span, end| Ok(most.hull(&self.supnorm_on(&Span::between(end, real(0.0)), identity)?).most());
        sides.into_iter().flatten().try_fold(Span::of(0.0), larger)
    }

    fn supnorm_on(&self, t: &Span, identity: &[Part]) -> Result<Span> {
        let Ideal { value, divisor, weights, line, .. } = &self.ideal;
        let parts = identity.iter().zip(weights).filter(|it| !it.1.is_zero());
        let function =
            parts.map(|(part, weight)| format!("({}) * ({})", literal(&weight.lo), part.base_text)).join(" + ");
        let times = if value.power == 0 { String::new() } else { format!(" * ({})^{}", divisor.text(), value.power) };
        let [slope, intercept, lo, hi] = [&line.slope, &line.intercept, &t.lo, &t.hi].map(literal);
        let printed = tools::sollya(&format!(
            "prec = 600!; verbosity = 0!; display = dyadic!; s = 1 / ({slope}); k = -({intercept}); c = k * s;\n\
             print(sup(supnorm(horner({}), ({function}){times}, [{lo}; {hi}], relative, 2^-6)));",
            value.numerator.text(),
        ))?;
        let bound = tools::dyadic(printed.trim()).map(|bound| bound.most());
        bound.with_context(|| format!("Sollya found no bound for t from {:e} to {:e}", t.lo.to_f64(), t.hi.to_f64()))
    }
}
