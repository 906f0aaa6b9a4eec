//! How far the roundings can take a value from its ideal one, which has none.
//!
//! Each rounding adds an error of at most `h`, which is half an ULP of its largest operand. By the mean value theorem, the
//! value moves by at most the sum of each `h` times the largest slope of the value in that error. An error that a later
//! step makes up for has a slope near zero.

use std::collections::HashMap;

use anyhow::Result;

use super::expression::{Atom, Form, LEAST_BIT, Node, Rounding, needed};
use super::lemmas;
use super::piece::{End, Piece};
use super::span::{Span, binade, last_bit, real};
use super::worksheet::{Name, Product, Worksheet};

/// Stands for many pieces of one shape: each of their numbers is in its range here.
pub struct Family<'a> {
    /// Only its shape counts.
    pub piece: &'a Piece,
    /// For each term of each node.
    pub coefficients: Vec<Vec<Span>>,
    /// Each node's least and largest scale, and the same less the scale of the value.
    pub scales: Vec<[i32; 2]>,
    pub relative_scales: Vec<[i32; 2]>,
    /// `t` is a multiple of `2^last_bit_of_t`.
    pub last_bit_of_t: i32,
}

/// In the units of the value.
pub struct Bounds {
    /// With any of the roundings, or none.
    pub value: Span,
    /// Of the value from the ideal one.
    pub error: Span,
    /// What is left of a rounding test's margin.
    pub margin: Span,
}

pub struct Analysis {
    sheet: Worksheet,
    /// Those of the [`Bounds`].
    results: [Name; 3],
}

impl Analysis {
    /// It fails if a divisor may be zero.
    pub fn new(family: &Family, t: &Span) -> Result<Self> {
        let mut work = Work { family, sheet: Worksheet::default(), names: HashMap::new() };
        let t = work.sheet.variable(t);
        work.names.insert(Atom::T, t);
        work.values()?;
        let results = [work.names[&Atom::Value(family.piece.value)], work.error()?, work.margin()];
        Ok(Self { sheet: work.sheet, results })
    }

    /// What Gappa is likely to prove.
    pub fn estimate(&self) -> Bounds {
        let [value, error, margin] = self.results.map(|name| self.sheet.range(name).clone());
        Bounds { value, error, margin }
    }

    pub fn prove(&self) -> Result<Bounds> {
        let [value, error, margin] = self.sheet.prove(self.results)?;
        Ok(Bounds { value, error, margin })
    }
}

struct Work<'a> {
    family: &'a Family<'a>,
    sheet: Worksheet,
    names: HashMap<Atom, Name>,
}

fn once(name: Name) -> Product {
    (Span::of(1.0), vec![name])
}

impl<'a> Work<'a> {
    fn nodes(&self) -> impl DoubleEndedIterator<Item = (usize, &'a Node)> + use<'a> {
        self.family.piece.nodes.iter().enumerate()
    }

    fn values(&mut self) -> Result<()> {
        for (place, node) in self.nodes() {
            let factors = node.terms.iter().map(|term| term.factors.iter().map(|atom| self.names[atom]).collect());
            let sum = self.sheet.sum(self.family.coefficients[place].iter().cloned().zip(factors).collect());
            let mut value = match node.form {
                Form::Sum => sum,
                Form::Quotient(divisor) => self.sheet.quotient(sum, self.names[&divisor])?,
                Form::Magnitude => self.sheet.magnitude(sum),
            };
            if node.rounding == Rounding::Nearest && node.form == Form::Sum && self.has_few_bits(place, sum) {
                self.names.insert(Atom::Error(place), self.sheet.sum(Vec::new()));
            } else if node.rounding != Rounding::Exact {
                let least_bit =
                    (node.rounding == Rounding::MayUnderflow).then(|| LEAST_BIT - self.family.scales[place][0]);
                let error = self.sheet.rounding_error(value, least_bit);
                self.names.insert(Atom::Error(place), error);
                value = self.sheet.sum(vec![once(value), once(error)]);
            }
            self.names.insert(Atom::Value(place), value);
        }
        Ok(())
    }

    /// Whether that lemma shows a sum to be exact on this cell, as it does the remainder of a division.
    fn has_few_bits(&mut self, place: usize, sum: Name) -> bool {
        let (nodes, mut floats) = (&self.family.piece.nodes, Vec::new());
        let mut last_bit_of = |atom: &Atom| match *atom {
            Atom::T => Some(self.family.last_bit_of_t),
            Atom::Value(node) if nodes[node].rounding != Rounding::Exact => {
                floats.push(self.names[atom]);
                Some(self.sheet.sizes(self.names[atom]).lo).filter(|it| *it > 0).map(|it| binade(&it) - 52)
            }
            _ => None,
        };
        let terms = nodes[place].terms.iter().zip(&self.family.coefficients[place]).map(|(term, coefficient)| {
            let factors: Option<i32> = term.factors.iter().map(&mut last_bit_of).sum();
            Some(last_bit(&coefficient.lo) + factors.filter(|_| coefficient.is_point())?)
        });
        let last = terms.min().flatten();
        let holds = last.is_some_and(|last| lemmas::has_few_bits(&self.sheet.sizes(sum).hi, last));
        floats.into_iter().chain([sum]).filter(|_| holds).for_each(|name| self.sheet.rely_on_sizes(name));
        holds
    }

    /// From the value backward, each node hands its slope on to its operands, by the chain rule.
    fn error(&mut self) -> Result<Name> {
        let piece = self.family.piece;
        let live = needed(&piece.nodes, piece.value);
        let mut shares = HashMap::from([(Atom::Value(piece.value), vec![(Span::of(1.0), Vec::new())])]);
        let mut moves = Vec::new();
        for (place, node) in self.nodes().rev().filter(|it| live[it.0]) {
            let mut slope = self.sheet.sum(shares.remove(&Atom::Value(place)).unwrap_or_default());
            if let Some(&error) = self.names.get(&Atom::Error(place)).filter(|&&it| !self.sheet.range(it).is_zero()) {
                let mut own = shares.remove(&Atom::Error(place)).unwrap_or_default();
                own.push(once(slope));
                let own = self.sheet.sum(own);
                moves.push((self.sheet.range(error).most(), vec![self.sheet.magnitude(own)]));
            }
            if let Form::Quotient(divisor) = node.form {
                slope = self.sheet.quotient(slope, self.names[&divisor])?;
                let mut quotient = vec![once(self.names[&Atom::Value(place)])];
                quotient.extend(self.names.get(&Atom::Error(place)).map(|&error| (Span::of(-1.0), vec![error])));
                shares.entry(divisor).or_default().push((Span::of(-1.0), vec![slope, self.sheet.sum(quotient)]));
            }
            for (term, coefficient) in node.terms.iter().zip(&self.family.coefficients[place]) {
                for (index, &atom) in term.factors.iter().enumerate() {
                    let others = term.factors.iter().enumerate().filter(|it| it.0 != index);
                    let factors = others.map(|it| self.names[it.1]).chain([slope]).collect();
                    shares.entry(atom).or_default().push((coefficient.clone(), factors));
                }
            }
        }
        Ok(self.sheet.sum(moves))
    }

    fn margin(&mut self) -> Name {
        let Family { piece, scales, relative_scales, .. } = self.family;
        let End::Test { margin, second_word } = piece.end else { return self.sheet.sum(Vec::new()) };
        let [margin, second_word] = [margin, second_word].map(|place| {
            let [lo, hi] = relative_scales[place].map(|scale| real(1.0) << scale);
            (Span { lo, hi }, vec![self.sheet.magnitude(self.names[&Atom::Value(place)])])
        });
        let largest_sum = self.sheet.sum(vec![margin.clone(), second_word]);
        let lost = self.sheet.rounding_error(largest_sum, Some(LEAST_BIT - scales[piece.value][0]));
        self.sheet.sum(vec![margin, once(lost)])
    }
}
