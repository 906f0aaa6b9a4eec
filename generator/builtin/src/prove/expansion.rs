//! How far a piece's ideal value is from the function, where there is no identity: both are expanded as [series](Series)
//! on short stretches of `t`. That takes any formula, but each piece must be expanded on its own.

use anyhow::{Context, Result, ensure};

use super::approximation::Approximation;
use super::exact_series::ExactSeries;
use super::expression::{Atom, Form, needed};
use super::piece::{End, Piece};
use super::series::Series;
use super::span::Span;

type Expansion = Series<14>;

/// A piece that needs more has a singularity, or a formula that is far from the function.
const MOST_STRETCHES: usize = 2000;

pub fn bound(piece: &Piece, exact: &ExactSeries) -> Result<Vec<Approximation>> {
    let (mut open, mut bounds, mut tried) = (vec![piece.t.clone()], Vec::new(), 0);
    while let Some(t) = open.pop() {
        tried += 1;
        match on_stretch(piece, exact, &t) {
            Ok(bound) => bounds.push(bound),
            Err(cause) if tried > MOST_STRETCHES || t.is_point() => return Err(cause).context("it cannot be expanded"),
            Err(_) => open.extend(t.halves()),
        }
    }
    Ok(bounds)
}

fn on_stretch(piece: &Piece, exact: &ExactSeries, t: &Span) -> Result<Approximation> {
    let ([middle, reach], [_, c, s]) = (t.centred(), piece.line.inverse()?);
    let (function, factor) = (exact.function, Span::at(piece.factor.clone()));
    let exact: Expansion = exact.at(&(&c + &(&s * &middle)), &(&s * &reach))?;
    let exact = exact.scaled(&Span::of(1.0).over(&factor)?);
    let size = exact.range().abs();
    // That is 0.0005 ULP of a result, and a small share of any margin or tolerance.
    let negligible = 2_f64.powi(match piece.end {
        End::Test { .. } => -80,
        End::Words { .. } => -86,
        _ => -64,
    });
    let tolerance = size.lo.clone() * negligible;
    ensure!(*exact.radius() < tolerance, "the function's series leaves too much out");
    let error = ideal(piece, &Series::line(&middle, &reach))?.plus(&exact.negated());
    ensure!(*error.radius() < tolerance.clone() << 1, "the kernel's series leaves too much out");

    let mut relative = vec![error.range().over(&size)?.most().ends()[1]];
    if relative[0] > 4.0 * negligible {
        let share = error.over(&exact, &exact.range())?;
        ensure!(*share.radius() < 4.0 * negligible, "their quotient's series leaves too much out");
        relative = share.most_on_parts();
        // A margin shrinks with `t`, so the parts must too.
        ensure!(
            !piece.end.has_margin()
                || t.width() <= t.abs().lo << 4_u32
                || relative.iter().all(|&it| it < 8.0 * negligible),
            "it is far from the function where t is zero"
        );
    }
    // Where it starts at a power of two, the series would blur which ULP it has.
    let sharp = (!piece.end.has_margin()).then(|| function.on_line(&piece.line, t).ok()?.over(&factor).ok()).flatten();
    let [least, reach] = sharp.and_then(|it| it.abs().meet(&size)).unwrap_or(size).ends();
    Ok(Approximation { t: t.clone(), relative, remainder: 0.0, offset: 0.0, reach, least })
}

fn ideal(piece: &Piece, t: &Expansion) -> Result<Expansion> {
    let (zero, mut values) = (Expansion::constant(&Span::of(0.0)), Vec::new());
    for (node, is_needed) in piece.nodes.iter().zip(needed(&piece.nodes, piece.value)) {
        let of = |atom: &Atom| match *atom {
            Atom::T => t,
            Atom::Value(place) => &values[place],
            Atom::Error(_) => &zero,
        };
        let terms = node.terms.iter().filter(|_| is_needed).map(|term| {
            let coefficient = Series::constant(&Span::at(term.coefficient.clone()));
            term.factors.iter().fold(coefficient, |product, atom| product.times(of(atom)))
        });
        let sum = terms.reduce(|sum, term| sum.plus(&term)).unwrap_or(zero.clone());
        values.push(match &node.form {
            Form::Quotient(divisor) if is_needed => sum.over(of(divisor), &of(divisor).range())?,
            Form::Root if is_needed => sum.sqrt(&sum.range())?,
            Form::Magnitude => Series::constant(&sum.range().abs()),
            Form::Deviation => zero.clone(),
            _ => sum,
        });
    }
    Ok(values.swap_remove(piece.value))
}
