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
use super::script::Name;
use super::span::{Span, binade, last_bit, real};
use super::worksheet::{Product, Worksheet};

/// Stands for many pieces of one shape: each of their numbers is in its range here.
pub struct Family<'a> {
    /// Only its shape counts.
    pub piece: &'a Piece,
    /// For each term of each node.
    pub coefficients: Vec<Vec<Span>>,
    /// Each node's least and largest scale, and the same less the scale of the value.
    pub scales: Vec<[i32; 2]>,
    pub relative_scales: Vec<[i32; 2]>,
    /// The least of each node's.
    pub last_bits: Vec<i32>,
    /// `t` is a multiple of `2^last_bit_of_t`.
    pub last_bit_of_t: i32,
    /// That of the [reduced node](Piece::reduced_node), whose constant may differ far more than its value does.
    pub reduced_range: Option<Span>,
}

/// The range of a node on one piece, with any of the roundings before it.
pub fn range_of_node(piece: &Piece, place: usize) -> Result<Span> {
    let nodes = || piece.nodes[..=place].iter();
    let family = Family {
        piece,
        coefficients: nodes().map(|it| it.terms.iter().map(|it| Span::at(it.coefficient.clone())).collect()).collect(),
        scales: nodes().map(|node| [node.scale; 2]).collect(),
        relative_scales: Vec::new(),
        last_bits: nodes().map(|node| node.last_bit).collect(),
        last_bit_of_t: piece.last_bit_of_t,
        reduced_range: None,
    };
    let work = Work::with_values(&family, &piece.t, &needed(&piece.nodes, place))?;
    Ok(work.sheet.range(work.names[&Atom::Value(place)]).clone())
}

/// In the units of the value.
pub struct Bounds {
    /// With any of the roundings, or none.
    pub value: Span,
    /// Of the value from the ideal one.
    pub error: Span,
    /// What is left of a rounding test's margin, or else the magnitude of a second word.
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
        let mut work = Work::with_values(family, t, &vec![true; family.piece.nodes.len()])?;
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

    fn with_values(family: &'a Family<'a>, t: &Span, is_wanted: &[bool]) -> Result<Self> {
        let mut work = Self { family, sheet: Worksheet::default(), names: HashMap::new() };
        let t = work.sheet.variable(t);
        work.names.insert(Atom::T, t);
        work.nodes().filter(|it| is_wanted[it.0]).try_for_each(|(place, node)| work.value(place, node))?;
        Ok(work)
    }

    fn value(&mut self, place: usize, node: &Node) -> Result<()> {
        let factors = node.terms.iter().map(|term| term.factors.iter().map(|atom| self.names[atom]).collect());
        let products: Vec<Product> = self.family.coefficients[place].iter().cloned().zip(factors).collect();
        if node.form == Form::Deviation {
            let size = |(coefficient, factors): &Product| {
                factors.iter().fold(coefficient.most(), |size, &it| &size * &self.sheet.range(it).most())
            };
            let bound = products.iter().map(size).fold(Span::of(0.0), |sum, size| &sum + &size);
            let deviation = self.sheet.given(Span::within(bound.hi));
            self.names.extend([Atom::Value(place), Atom::Error(place)].map(|atom| (atom, deviation)));
            return Ok(());
        }
        let mut sum = self.sheet.sum(products);
        if let Some(range) = &self.family.reduced_range
            && self.family.piece.reduced_node() == Some(place)
            && range.width() < self.sheet.range(sum).width()
        {
            sum = self.sheet.given(range.clone());
        }
        let mut value = match node.form {
            Form::Sum | Form::Deviation => sum,
            Form::Quotient(divisor) => self.sheet.quotient(sum, self.names[&divisor])?,
            Form::Magnitude => self.sheet.magnitude(sum),
            Form::Root => self.sheet.root(sum)?,
        };
        if node.rounding == Rounding::Nearest && node.form == Form::Sum && self.has_few_bits(place, sum) {
            self.names.insert(Atom::Error(place), self.sheet.sum(Vec::new()));
        } else if node.rounding != Rounding::Exact {
            let least_bit = (node.rounding == Rounding::MayUnderflow).then(|| LEAST_BIT - self.family.scales[place][0]);
            let error = self.sheet.rounding_error(value, least_bit);
            self.names.insert(Atom::Error(place), error);
            value = self.sheet.sum(vec![once(value), once(error)]);
        }
        self.names.insert(Atom::Value(place), value);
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
            Atom::Value(node) => Some(self.family.last_bits[node]),
            Atom::Error(_) => None,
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
        // A running total, since Gappa is slow on a long sum.
        let mut total = self.sheet.sum(Vec::new());
        for (place, node) in self.nodes().rev().filter(|it| live[it.0]) {
            let mut slope = self.sheet.sum(shares.remove(&Atom::Value(place)).unwrap_or_default());
            if let Some(&error) = self.names.get(&Atom::Error(place)).filter(|&&it| !self.sheet.range(it).is_zero()) {
                let mut own = shares.remove(&Atom::Error(place)).unwrap_or_default();
                own.push(once(slope));
                let own = self.sheet.sum(own);
                let movement = (self.sheet.range(error).most(), vec![self.sheet.magnitude(own)]);
                total = self.sheet.plain_sum(vec![once(total), movement]);
            }
            match node.form {
                Form::Quotient(divisor) => {
                    slope = self.sheet.quotient(slope, self.names[&divisor])?;
                    shares.entry(divisor).or_default().push((Span::of(-1.0), vec![slope, self.unrounded(place, 1.0)]));
                }
                Form::Root => {
                    let twice = self.unrounded(place, 2.0);
                    slope = self.sheet.quotient(slope, twice)?;
                }
                Form::Deviation => continue,
                Form::Sum | Form::Magnitude => {}
            }
            for (term, coefficient) in node.terms.iter().zip(&self.family.coefficients[place]) {
                for (index, &atom) in term.factors.iter().enumerate() {
                    let others = term.factors.iter().enumerate().filter(|it| it.0 != index);
                    let factors = others.map(|it| self.names[it.1]).chain([slope]).collect();
                    shares.entry(atom).or_default().push((coefficient.clone(), factors));
                }
            }
        }
        Ok(total)
    }

    /// A multiple of a node's value before its own rounding.
    fn unrounded(&mut self, place: usize, factor: f64) -> Name {
        let mut terms = vec![(Span::of(factor), vec![self.names[&Atom::Value(place)]])];
        terms.extend(self.names.get(&Atom::Error(place)).map(|&error| (Span::of(-factor), vec![error])));
        self.sheet.sum(terms)
    }

    fn margin(&mut self) -> Name {
        let Family { piece, scales, relative_scales, .. } = self.family;
        let mut size = |place: usize| {
            let [lo, hi] = relative_scales[place].map(|scale| real(1.0) << scale);
            (Span { lo, hi }, vec![self.sheet.magnitude(self.names[&Atom::Value(place)])])
        };
        let [margin, second_word] = match piece.end {
            End::Test { margin, second_word } => [margin, second_word].map(size),
            End::Words { second_word } => {
                let second_word = size(second_word);
                return self.sheet.sum(vec![second_word]);
            }
            _ => return self.sheet.sum(Vec::new()),
        };
        let largest_sum = self.sheet.sum(vec![margin.clone(), second_word]);
        let lost = self.sheet.rounding_error(largest_sum, Some(LEAST_BIT - scales[piece.value][0]));
        self.sheet.sum(vec![margin, once(lost)])
    }
}
