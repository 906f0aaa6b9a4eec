//! Proves a claim for pieces of one shape, by halving them and their range of `t` until it holds in every *cell*.

use anyhow::{Result, bail};
use itertools::Itertools;
use rug::Float;

use super::approximation::{Approximation, negligible};
use super::expression::{Atom, Form};
use super::piece::{End, Piece, coefficient};
use super::rounding::{self, Bounds};
use super::span::{Span, binade, real};
use crate::number::Type;

/// A cell whose values are within this share of each other gains nothing by halving.
const FINEST: f64 = 1.0 / 4096.0;

pub type Member<'a> = (&'a Piece, &'a Approximation);

/// The largest figure of any cell: an error in ULP, or the share of a rounding test's margin that is used.
pub fn prove(members: Vec<Member>, t: &Span, claim: f64, on_cell: &(dyn Fn() + Sync)) -> Result<f64> {
    let parts = members.into_iter().filter_map(|member| Some((member, member.0.t.meet(t)?))).collect_vec();
    let Some(t) = parts.iter().map(|it| it.1.clone()).reduce(|all, it| all.hull(&it)) else { return Ok(0.0) };
    let mut members = parts.into_iter().map(|it| it.0).collect_vec();
    let pieces = members.iter().map(|it| it.0).collect_vec();
    let bounds = rounding::bound(&pieces, &t)?;
    let figure = figure(&members, &bounds);
    on_cell();
    if figure <= claim {
        return Ok(figure);
    }
    // Whichever spreads the values more is halved.
    let (middle, size) = (middle_of(&t), bounds.ideal.abs().hi);
    let by_piece = estimate(&pieces, &middle).width();
    let by_t = [pieces[0], pieces[pieces.len() - 1]]
        .map(|piece| (&estimate(&[piece], &t.hi) - &estimate(&[piece], &t.lo)).abs().hi);
    let (by_t, finest) = (by_t[0].clone().max(&by_t[1]), size * FINEST);
    let is_t_fine = by_t < finest && (t.width() < t.abs().hi * FINEST || t.abs().hi < real(1.0) >> 30);
    let halves = if members.len() > 1 && (by_piece > by_t || is_t_fine) {
        members.sort_by_cached_key(|it| Type::F64.ordinal_near(estimate(&[it.0], &middle).lo.abs().to_f64()));
        let upper = members.split_off(members.len() / 2);
        [(members, t.clone()), (upper, t)]
    } else if !is_t_fine {
        [(members.clone(), Span { lo: t.lo, hi: middle.clone() }), (members, Span { lo: middle, hi: t.hi })]
    } else {
        let input = (middle - &pieces[0].line.intercept) / &pieces[0].line.slope;
        bail!("only {figure:.3} can be shown near {}", Type::F64.decimal(input.to_f64().to_bits()));
    };
    // One after the other, so that a false claim ends at the first cell that cannot be halved.
    halves.into_iter().try_fold(0.0, |most: f64, (members, t)| Ok(most.max(prove(members, &t, claim, on_cell)?)))
}

/// Across many binades, it is the middle one.
fn middle_of(t: &Span) -> Float {
    let Span { lo, hi } = t.abs();
    match () {
        _ if t.lo < 0 && t.hi > 0 => real(0.0),
        _ if lo.is_zero() || binade(&hi) - binade(&lo) < 3 => t.middle(),
        _ => (real(1.0) << binade(&lo).midpoint(binade(&hi))).copysign(&t.middle()),
    }
}

/// The ideal values of these pieces, as their coefficients' ranges give them. It only guides the halving.
fn estimate(pieces: &[&Piece], t: &Float) -> Span {
    let mut values: Vec<Span> = Vec::new();
    for (place, node) in pieces[0].nodes[..=pieces[0].value].iter().enumerate() {
        let of = |atom: &Atom| match *atom {
            Atom::T => Span::at(t.clone()),
            Atom::Value(place) => values[place].clone(),
            Atom::Error(_) => Span::of(0.0),
        };
        let terms = node.terms.iter().enumerate().map(|(index, term)| {
            term.factors.iter().fold(coefficient(pieces, place, index), |product, atom| &product * &of(atom))
        });
        let sum = terms.fold(Span::of(0.0), |sum, term| &sum + &term);
        values.push(if let Form::Quotient(divisor) = node.form { sum.over(&of(&divisor)).unwrap_or(sum) } else { sum });
    }
    values.swap_remove(pieces[0].value)
}

/// Infinite if the cell is too wide to say.
fn figure(members: &[Member], bounds: &Bounds) -> f64 {
    let largest = |of: &dyn Fn(&Approximation) -> Span| {
        members.iter().map(|it| of(it.1)).reduce(|all, it| all.hull(&it)).expect("there is one").most()
    };
    let (relative, offset) = (largest(&|it| it.relative.clone()), largest(&|it| it.offset.clone()));
    // The function is within this share of the ideal value, or else the figure is far above any claim.
    let (size, slack) = (bounds.ideal.abs(), Span::of(1.0 + 1e-9));
    let (most, piece) = (&size.most() * &slack, members[0].0);
    let by_size = &relative * &(&most + &offset);
    let approximation = Span::at(by_size.hi.min(&largest(&|it| &it.relative * &it.reach).hi));
    let remainder = most.ldexp(negligible(piece.end) + 1);
    let share =
        |error: &Span, of: &Span| error.over(of).map_or(f64::INFINITY, |it| it.hi.to_f64_round(rug::float::Round::Up));
    if let (End::Test { .. }, Some(margin)) = (piece.end, &bounds.margin) {
        let margin = Span::at(margin.lo.clone().max(&real(0.0)));
        return share(&(&(&bounds.error.most() + &approximation) + &remainder), &margin);
    }
    let least = &size.least() - &(&approximation + &remainder);
    let least = if offset.is_zero() { least.lo.max(&(&size.least() * &Span::of(1.0 - 1e-9)).lo) } else { least.lo };
    let floor = members.iter().map(|it| -1022 - binade(&it.0.factor)).min().expect("there is one");
    let ulp = Span::at(real(1.0) << (if least > 0 { binade(&least).max(floor) } else { floor } - 52));
    // With no offset the error is relative, however many binades the cell has.
    let relative_ulps =
        if offset.is_zero() { share(&(&relative * &slack).ldexp(53), &Span::of(1.0)) } else { f64::INFINITY };
    let before_last = share(&bounds.error.most(), &ulp) + share(&approximation, &ulp).min(relative_ulps) + 1e-6;
    // The last rounding is of a number in the exact value's binade, or so near above it that it rounds to its edge.
    match piece.is_rounded_last() {
        true if before_last < 1.0 => before_last + 0.5,
        true => f64::INFINITY,
        false => before_last,
    }
}
