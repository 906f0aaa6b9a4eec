//! A piece's *ideal* value, which is what it would compute with no rounding: a polynomial in `t`, perhaps over a power
//! of another.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use rug::float::OrdFloat;

use super::expression::{Atom, Form, Node, needed};
use super::piece::Piece;
use super::polynomial::Polynomial;
use super::span::Span;

/// `numerator / divisor^power`.
#[derive(Clone, Default)]
pub struct Fraction {
    pub numerator: Polynomial,
    /// The divisor's powers, from the first up to the one that it is over.
    powers: Vec<Arc<Polynomial>>,
}

/// A node, with the place in [`Ideals`] of each atom.
type Key = (Vec<(OrdFloat, Vec<usize>)>, Option<usize>);

/// Remembers each node that it has expanded, since neighbouring pieces differ in few.
pub struct Ideals {
    places: HashMap<Key, usize>,
    fractions: Vec<Fraction>,
}

impl Ideals {
    const ZERO: usize = 0;
    const T: usize = 1;

    pub fn new() -> Self {
        let t = Fraction::whole(Polynomial(vec![Span::of(0.0), Span::of(1.0)]));
        Self { places: HashMap::new(), fractions: vec![Fraction::default(), t] }
    }

    pub fn of(&mut self, piece: &Piece) -> Result<Fraction> {
        let mut places = Vec::new();
        for (node, is_needed) in piece.nodes.iter().zip(needed(&piece.nodes, piece.value)) {
            places.push(if is_needed { self.place_of(node, &places)? } else { Self::ZERO });
        }
        Ok(self.fractions[places[piece.value]].clone())
    }

    fn place_of(&mut self, node: &Node, earlier: &[usize]) -> Result<usize> {
        let place = |atom: &Atom| match *atom {
            Atom::T => Self::T,
            Atom::Value(node) => earlier[node],
            Atom::Error(_) => Self::ZERO,
        };
        let terms = node.terms.iter().map(|it| (it.coefficient.clone().into(), it.factors.iter().map(place).collect()));
        let key: Key = match &node.form {
            Form::Sum => (terms.collect(), None),
            Form::Quotient(divisor) => (terms.collect(), Some(place(divisor))),
            Form::Magnitude => bail!("it takes the magnitude of a number with either sign"),
            Form::Root | Form::Deviation => bail!("it is no polynomial, so it can have no identity"),
        };
        if let Some(&place) = self.places.get(&key) {
            return Ok(place);
        }
        let mut sum = Fraction::default();
        for (coefficient, factors) in key.0.iter().filter(|it| !it.1.contains(&Self::ZERO)) {
            let constant = Fraction::whole(Polynomial::constant(Span::at(coefficient.as_float().clone())));
            sum = sum.plus(factors.iter().try_fold(constant, |product, &it| product.times(&self.fractions[it]))?)?;
        }
        if let Some(divisor) = key.1.map(|place| &self.fractions[place]) {
            ensure!(divisor.powers.is_empty(), "it divides by a quotient");
            let one = Polynomial::constant(Span::of(1.0));
            sum = sum.times(&Fraction { numerator: one, powers: vec![Arc::new(divisor.numerator.clone())] })?;
        }
        self.fractions.push(sum);
        self.places.insert(key, self.fractions.len() - 1);
        Ok(self.fractions.len() - 1)
    }
}

impl Fraction {
    fn whole(numerator: Polynomial) -> Self {
        Self { numerator, powers: Vec::new() }
    }

    pub fn divisor(&self) -> Option<(&Polynomial, usize)> {
        self.powers.first().map(|divisor| (&**divisor, self.powers.len()))
    }

    /// A constant, as the numerator that it has over the same denominator.
    pub fn numerator_of(&self, constant: &Span) -> Polynomial {
        self.powers.last().map_or_else(|| Polynomial::constant(constant.clone()), |it| it.scaled(constant))
    }

    /// The powers of the divisor that they share.
    fn shared_powers(&self, other: &Self) -> Result<Vec<Arc<Polynomial>>> {
        ensure!(self.powers.first().zip(other.powers.first()).is_none_or(|(a, b)| a == b), "it has two divisors");
        Ok(if self.powers.len() > other.powers.len() { self } else { other }.powers.clone())
    }

    fn plus(self, other: Self) -> Result<Self> {
        let powers = self.shared_powers(&other)?;
        let raised = |it: Self| match powers.len() - it.powers.len() {
            0 => it.numerator,
            lacking => it.numerator.times(&powers[lacking - 1]),
        };
        Ok(Self { numerator: raised(self).plus(raised(other)), powers })
    }

    fn times(&self, other: &Self) -> Result<Self> {
        let mut powers = self.shared_powers(other)?;
        while powers.len() < self.powers.len() + other.powers.len() {
            powers.push(Arc::new(powers[powers.len() - 1].times(&powers[0])));
        }
        Ok(Self { numerator: self.numerator.times(&other.numerator), powers })
    }
}
