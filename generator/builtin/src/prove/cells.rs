//! Divides the pieces of one shape, and their range of `t`, into *cells* on which a claim can be proved.

use anyhow::{Result, bail};
use itertools::Itertools;
use rayon::prelude::*;

use super::approximation::Approximation;
use super::expression::{Atom, Form, Node, shape};
use super::piece::{End, Piece};
use super::rounding::{Analysis, Bounds, Family, range_of_node};
use super::span::{Span, binade, is_power_of_two, real};
use model::number::Type;

/// A claim that needs more is too near to what can be shown.
const MOST_CELLS: usize = 4000;
/// Gappa's figure is a little above the estimate.
const ALLOWANCE: f64 = 1e-6;

/// A part of a piece, and an interval for each number that its error depends on.
pub struct Member<'a> {
    piece: &'a Piece,
    approximation: Approximation,
    numbers: Vec<[f64; 2]>,
    reduced_range: Option<Span>,
}

#[derive(Clone)]
pub struct Cell<'a> {
    members: Vec<&'a Member<'a>>,
    t: Span,
    /// Each holds that number of every member.
    numbers: Vec<[f64; 2]>,
}

/// The worst of each number among a cell's members. Most are those of an [`Approximation`].
struct Extremes {
    relative: f64,
    offset: f64,
    reach: f64,
    least: f64,
    /// Of the factor that takes a value to the result. The larger it is, the finer subnormal numbers are in the value.
    largest_exponent: i32,
    last_bit_of_t: i32,
}

impl Extremes {
    const COUNT: usize = 6;
}

impl<'a> Member<'a> {
    fn new(piece: &'a Piece, approximation: Approximation) -> Self {
        let Approximation { offset, reach, least, .. } = approximation;
        let relative = approximation.relative.iter().copied().fold(0.0, f64::max);
        let (mut numbers, unit) = (Vec::new(), piece.nodes[piece.value].scale);
        numbers.extend(
            [relative, offset, reach, least, binade(&piece.factor).into(), piece.last_bit_of_t.into()]
                .map(|it| [it; 2]),
        );
        for node in &piece.nodes {
            numbers.extend([node.scale, node.scale - unit].map(|scale| [scale.into(); 2]));
            numbers.extend(node.terms.iter().map(|term| Span::at(term.coefficient.clone()).ends()));
        }
        // A bare range hides how the node depends on `t`. A margin is too tight for that: its slopes must cancel.
        let reduced_node = piece.reduced_node().filter(|_| !piece.end.has_margin());
        let reduced_range = reduced_node.and_then(|place| range_of_node(piece, place).ok());
        Self { piece, approximation, numbers, reduced_range }
    }
}

/// The pieces that may share a cell.
pub fn groups<'a>(parts: Vec<(&'a Piece, Approximation)>) -> Vec<Vec<Member<'a>>> {
    let key = |piece: &Piece| {
        // A rounding test has no room for them to differ.
        let cancelling = piece.end.has_margin().then(|| cancelling(&piece.nodes));
        (shape(&piece.nodes), piece.value, piece.end, piece.is_negative, piece.top_binade, cancelling)
    };
    let members = parts.into_par_iter().map(|(piece, its)| (key(piece), Member::new(piece, its)));
    members
        .collect::<Vec<_>>()
        .into_iter()
        .into_group_map()
        .into_values()
        .sorted_by_key(|group| group[0].piece.inputs.lo)
        .collect()
}

/// The coefficients whose effects must cancel: those of a divisor, and of a product whose rounding error is recovered.
fn cancelling(nodes: &[Node]) -> Vec<u64> {
    let mut terms = Vec::new();
    for node in nodes {
        if let Form::Quotient(Atom::Value(divisor)) = node.form {
            terms.extend(&nodes[divisor].terms);
        }
        for atom in node.terms.iter().flat_map(|term| &term.factors) {
            let &Atom::Error(rounded) = atom else { continue };
            terms.extend(
                nodes[rounded].terms.iter().filter(|it| !it.factors.is_empty() && !is_power_of_two(&it.coefficient)),
            );
        }
    }
    terms.iter().map(|term| term.coefficient.to_f64().to_bits()).collect()
}

/// Every member lies in these, and the estimate of each is within the claim.
pub fn cover<'a>(members: &'a [Member<'a>], claim: f64) -> Result<Vec<Cell<'a>>> {
    let everywhere = Span::of_ends([f64::NEG_INFINITY, f64::INFINITY]);
    let (mut cells, mut open) = (Vec::new(), Vec::from_iter(Cell::new(members.iter(), &everywhere)));
    while let Some(cell) = open.pop() {
        match cell.estimate() {
            figure if figure <= claim - ALLOWANCE => cells.push(cell),
            figure if cells.len() + open.len() > MOST_CELLS => return cell.refuse(figure),
            _ => open.extend(cell.halves(claim - ALLOWANCE)?),
        }
    }
    Ok(cells)
}

impl<'a> Cell<'a> {
    /// Of those members that have some of this `t`.
    fn new(members: impl Iterator<Item = &'a Member<'a>>, t: &Span) -> Option<Self> {
        let members = members.filter(|it| it.approximation.t.lo <= t.hi && it.approximation.t.hi >= t.lo).collect_vec();
        let (mut all, mut numbers) = (members.first()?.approximation.t.clone(), members[0].numbers.clone());
        for member in &members {
            all = all.hull(&member.approximation.t);
            for (hull, own) in numbers.iter_mut().zip(&member.numbers) {
                *hull = [hull[0].min(own[0]), hull[1].max(own[1])];
            }
        }
        let (t, ends) = (all.meet(t)?, t.ends());
        numbers[0][1] = members.iter().map(|it| it.approximation.relative_on(ends)).fold(0.0, f64::max);
        Some(Self { members, t, numbers })
    }

    /// Returns the bound that it has shown.
    pub fn prove(&self, claim: f64) -> Result<f64> {
        let figure = self.figure(&self.analysis()?.prove()?);
        if figure <= claim { Ok(figure) } else { self.refuse(figure) }
    }

    /// The bits of an input in its middle.
    pub fn some_input(&self) -> u64 {
        let Member { piece, approximation, .. } = self.members[0];
        let t = self.t.meet(&approximation.t).expect("each member has some of it").middle();
        piece.inputs.nearest(Type::F64, ((t - &piece.line.intercept) / &piece.line.slope).to_f64())
    }

    fn refuse<T>(&self, figure: f64) -> Result<T> {
        bail!("only {figure:.4} can be shown near {}", Type::F64.decimal(self.some_input()))
    }

    fn estimate(&self) -> f64 {
        self.analysis().map_or(f64::INFINITY, |analysis| self.figure(&analysis.estimate()))
    }

    /// It halves the members or `t`, whichever does more harm with the other held still.
    fn halves(&self, claim: f64) -> Result<Vec<Self>> {
        let (members, sides) = (self.members.iter().copied(), self.t.halves());
        let worst =
            |cells: Vec<Self>| cells.into_iter().map(|it| (it.estimate(), it)).max_by(|a, b| a.0.total_cmp(&b.0));
        let points = [&self.t.lo, &sides[0].hi, &self.t.hi].map(|t| Self::new(members.clone(), &Span::at(t.clone())));
        let (by_members, point) = worst(points.into_iter().flatten().collect()).expect("some member has each end");
        let is_narrow = self.t.width() <= self.t.abs().lo >> 40 || self.t.abs().hi < real(1.0) >> 1200;
        let singles = [0, self.members.len() - 1].map(|it| Self::new([self.members[it]].into_iter(), &self.t));
        let by_t = || worst(singles.into_iter().flatten().collect()).expect("each has some of it").0;
        if by_members > claim || is_narrow || by_members > by_t() {
            match self.halves_by_members(claim) {
                Some(halves) => return Ok(halves),
                None if by_members > claim || is_narrow => return point.refuse(by_members),
                None => {}
            }
        }
        Ok(sides.iter().filter_map(|t| Self::new(members.clone(), t)).collect())
    }

    /// At the middle of the number that does most harm, if they differ in any.
    fn halves_by_members(&self, claim: f64) -> Option<Vec<Self>> {
        let sides = (0..self.numbers.len()).filter_map(|place| {
            let keys = self.members.iter().map(|member| Type::F64.ordinal_near(member.numbers[place][0]));
            let (lo, hi) = keys.clone().minmax().into_option().filter(|(lo, hi)| lo < hi)?;
            let median = keys.clone().sorted_unstable().nth(self.members.len() / 2)?;
            Some(keys.map(|key| key >= median.clamp(lo + 1, hi)).collect_vec())
        });
        let halves = sides.unique().map(|is_upper| {
            let side = |upper| self.members.iter().zip(&is_upper).filter(move |it| *it.1 == upper).map(|it| *it.0);
            [false, true].into_iter().filter_map(|upper| Self::new(side(upper), &self.t)).collect_vec()
        });
        let harm = |half: &Self| half.members.len() as f64 * (half.estimate() / claim).clamp(1.0, 1e30).ln();
        halves.map(|it| (it.iter().map(harm).sum::<f64>(), it)).min_by(|a, b| a.0.total_cmp(&b.0)).map(|it| it.1)
    }

    fn extremes(&self) -> Extremes {
        let numbers: &[_; Extremes::COUNT] = self.numbers.first_chunk().expect("a member's numbers start with these");
        let &[[_, relative], [_, offset], [_, reach], [least, _], [_, exponent], [last_bit, _]] = numbers;
        Extremes { relative, offset, reach, least, largest_exponent: exponent as i32, last_bit_of_t: last_bit as i32 }
    }

    fn analysis(&self) -> Result<Analysis> {
        let (piece, mut numbers) = (self.members[0].piece, self.numbers[Extremes::COUNT..].iter().copied());
        let least_last_bit =
            |place: usize| self.members.iter().fold(i32::MAX, |least, it| least.min(it.piece.nodes[place].last_bit));
        let reduced_ranges = self.members.iter().map(|member| member.reduced_range.clone());
        let mut family = Family {
            piece,
            coefficients: Vec::new(),
            scales: Vec::new(),
            relative_scales: Vec::new(),
            last_bits: (0..piece.nodes.len()).map(least_last_bit).collect(),
            last_bit_of_t: self.extremes().last_bit_of_t,
            reduced_range: reduced_ranges.reduce(|all, own| Some(all?.hull(&own?))).flatten(),
        };
        for node in &piece.nodes {
            for scales in [&mut family.scales, &mut family.relative_scales] {
                scales.extend(numbers.next().map(|ends| ends.map(|end| end as i32)));
            }
            family.coefficients.push(numbers.by_ref().take(node.terms.len()).map(Span::of_ends).collect());
        }
        Analysis::new(&family, &self.t)
    }

    /// An error in ULP, or the share of a margin or tolerance that the error takes. It is a bound if it is at most 1.
    fn figure(&self, bounds: &Bounds) -> f64 {
        let Extremes { relative, offset, reach, least, largest_exponent, .. } = self.extremes();
        let ([relative, offset, reach], known_least) = ([relative, offset, reach].map(Span::of), real(least));
        let (&Piece { end, tolerance, top_binade, .. }, one) = (self.members[0].piece, Span::of(1.0));
        // The ideal value is within `share * |f| + fixed` of the function `f`.
        let remainder = Span::of(self.members.iter().map(|it| it.approximation.remainder).fold(0.0, f64::max));
        let (share, fixed) = (&relative + &remainder, &relative * &offset);
        if share.hi > 0.5 {
            return f64::INFINITY;
        }
        let most = &(&bounds.value.most() + &fixed) * &(&one + &share.ldexp(1));
        let by_size = (&(&share * &most) + &fixed).hi;
        let approximation = Span::at(by_size.min(&(&(&relative * &reach) + &(&remainder * &most)).hi));
        if matches!(end, End::Test { .. }) {
            return (&bounds.error.most() + &approximation).share_of(&Span::at(real(0.0).max(&bounds.margin.lo)));
        }
        if let Some(tolerance) = tolerance {
            return tolerance.share_taken(&(&bounds.error.most() + &approximation), &bounds.value, &bounds.margin);
        }
        let least = (&(&bounds.value.least() - &fixed) * &(&one - &share)).lo.max(&known_least);
        let highest = top_binade.map_or(i32::MAX, |it| it - largest_exponent);
        let ulp = one.ldexp(binade(&least).max(-1022 - largest_exponent).min(highest) - 52);
        // However many binades the cell has, the function is under 2^53 of its own ULP, unless it overflows.
        let by_share = &(&share.ldexp(53) * &ulp) + &fixed;
        let approximation = if top_binade.is_some() { approximation.hi } else { approximation.hi.min(&by_share.hi) };
        let before_last = &bounds.error.most() + &Span::at(approximation);
        // The last rounding is of a number in the exact value's binade, or so near above it that it rounds to its edge.
        let error = if end == End::Rounded { &before_last + &ulp.ldexp(-1) } else { before_last };
        error.share_of(&ulp.ldexp(-i32::from(end == End::Nearest)))
    }
}
