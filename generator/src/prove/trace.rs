//! Follows a recorded kernel through one piece, and writes down its [expression](super::expression).
//!
//! A step counts as rounded unless one of the lemmas in [`Trace::is_exact`] applies.

use std::collections::HashMap;

use anyhow::{Context, Result, bail};
use itertools::Itertools;
use rug::Float;
use ulpwise::registry::{Operation, Step};

use super::expression::{Atom, Form, Node, Rounding, Term};
use super::ranges::{Range, Ranges, is_constant};
use super::span::{Line, Span, binade, exactly, last_bit, real};

const LEAST_BIT: i32 = -1074;

#[derive(Clone, Debug)]
enum Meaning {
    Constant(Float),
    Line(Line),
    /// `factor` times a node, where that is plus or minus a power of two.
    Node {
        place: usize,
        factor: Float,
    },
}

/// A float of the kernel.
#[derive(Clone, Debug)]
pub struct Value {
    meaning: Meaning,
    magnitudes: [f64; 2],
    /// It is a multiple of `2^last_bit`.
    last_bit: i32,
}

impl Value {
    fn of_constant(value: f64) -> Self {
        Self { meaning: Meaning::Constant(real(value)), magnitudes: [value.abs(); 2], last_bit: last_bit(&real(value)) }
    }

    fn constant(&self) -> Option<&Float> {
        if let Meaning::Constant(value) = &self.meaning { Some(value) } else { None }
    }

    fn is_power_of_two(&self) -> bool {
        self.constant().is_some_and(|value| binade(value) == last_bit(value))
    }

    fn times(&self, power: &Float) -> Self {
        let meaning = match &self.meaning {
            Meaning::Constant(value) => Meaning::Constant(value.clone() * power),
            Meaning::Line(it) => {
                Meaning::Line(Line { slope: it.slope.clone() * power, intercept: it.intercept.clone() * power })
            }
            Meaning::Node { place, factor } => Meaning::Node { place: *place, factor: factor.clone() * power },
        };
        let magnitudes = self.magnitudes.map(|end| (real(end) * power).abs().to_f64());
        Self { meaning, magnitudes, last_bit: self.last_bit + binade(power) }
    }
}

/// What the lemmas need to know of a rounded node.
#[derive(Clone, Default)]
struct Facts {
    /// Its rounding error is a float.
    has_exact_error: bool,
    /// The addends whose difference from it is a float.
    near: Vec<Vec<Term>>,
}

pub struct Trace<'a> {
    ranges: Ranges<'a>,
    /// The reduced argument.
    t: Line,
    values: HashMap<usize, Value>,
    facts: Vec<Facts>,
    pub nodes: Vec<Node>,
    /// Every line that a step has used.
    pub lines: Vec<Line>,
}

impl<'a> Trace<'a> {
    pub fn new(ranges: Ranges<'a>, t: Line) -> Self {
        Self { ranges, t, values: HashMap::new(), facts: Vec::new(), nodes: Vec::new(), lines: Vec::new() }
    }

    pub fn value(&mut self, place: usize) -> Result<Value> {
        let place = self.ranges.chosen(place).context("a choice is not decided")?;
        if !self.values.contains_key(&place) {
            let value = self.follow(place)?;
            self.values.insert(place, value);
        }
        Ok(self.values[&place].clone())
    }

    /// A node for the exact sum of these products of steps.
    pub fn sum(&mut self, products: &[&[usize]]) -> Result<usize> {
        let products = products
            .iter()
            .map(|it| it.iter().map(|&place| self.value(place)).try_collect())
            .collect::<Result<Vec<_>>>()?;
        let terms = self.terms(&products)?;
        Ok(self.push(terms, Form::Sum, Rounding::Exact, Facts::default()))
    }

    /// The node whose rounding gives this step, if it has one, and the power of two between them.
    pub fn rounded_node(&mut self, place: usize) -> Result<Option<(usize, Float)>> {
        Ok(match self.value(place)?.meaning {
            Meaning::Node { place, factor } if self.nodes[place].rounding != Rounding::Exact => Some((place, factor)),
            _ => None,
        })
    }

    fn follow(&mut self, place: usize) -> Result<Value> {
        use Operation::*;
        let range = self.ranges.float(place).context("a step has no range")?;
        let magnitudes = Span::between(real(range[0]), real(range[1])).abs();
        let magnitudes = [magnitudes.lo.to_f64(), magnitudes.hi.to_f64()];
        let least_bit = (binade(&real(magnitudes[0])) - 52).max(LEAST_BIT);
        if is_constant(range) {
            return Ok(Value::of_constant(range[0]));
        }
        let Step::Apply(operation, operands) = &self.ranges.program.steps[place].1 else {
            let meaning = Meaning::Line(Line { slope: real(1.0), intercept: real(0.0) });
            return Ok(Value { meaning, magnitudes, last_bit: least_bit });
        };
        let sign = |range: [f64; 2]| real(if range[1] > 0.0 { 1.0 } else { -1.0 });
        if *operation == FromBits {
            let Some(Range::Bits { of, .. }) = self.ranges.of(operands[0]) else { bail!("its bits have no range") };
            let (source, from) = (self.value(of)?, self.ranges.float(of).context("a step has no range")?);
            let ratio = real(magnitudes[1]) / real(from[0].abs().max(from[1].abs()));
            return Ok(source.times(&(ratio * sign(range) * sign(from))));
        }
        let (first, from) = (self.value(operands[0])?, self.ranges.float(operands[0]).context("a step has no range")?);
        let mut operand = |index: usize| self.value(operands[index]);
        let products = match operation {
            Neg => return Ok(first.times(&real(-1.0))),
            Abs if from[0] < 0.0 && from[1] > 0.0 => {
                let (last_bit, terms) = (first.last_bit, self.terms(&[vec![first]])?);
                let place = self.push(terms, Form::Magnitude, Rounding::Exact, Facts::default());
                return Ok(self.of_node(place, magnitudes, last_bit));
            }
            Abs | Copysign => return Ok(first.times(&(sign(range) * sign(from)))),
            Div => {
                let divisor = operand(1)?;
                return self.divide(first, &divisor, magnitudes, least_bit);
            }
            Add if operands[0] == operands[1] => vec![vec![first, Value::of_constant(2.0)]],
            Add => vec![vec![first], vec![operand(1)?]],
            Sub => vec![vec![first], vec![operand(1)?.times(&real(-1.0))]],
            Mul => vec![vec![first, operand(1)?]],
            MulAdd => vec![vec![first, operand(1)?], vec![operand(2)?]],
            _ => bail!("`{operation:?}` of a varying number cannot be followed"),
        };
        self.round(products, magnitudes, least_bit)
    }

    /// A sum of up to two products, rounded once.
    fn round(&mut self, mut products: Vec<Vec<Value>>, magnitudes: [f64; 2], least_bit: i32) -> Result<Value> {
        products.retain(|product| !product.iter().any(|it| it.constant().is_some_and(Float::is_zero)));
        for product in &mut products {
            // A float times a power of two is one too, unless it loses bits to underflow.
            if let [a, b] = &product[..]
                && let (power, other) = (if a.is_power_of_two() { (a, b) } else { (b, a) })
                && power.is_power_of_two()
                && let scaled = other.times(power.constant().expect("it is one"))
                && scaled.magnitudes[1].is_finite()
                && (scaled.last_bit >= LEAST_BIT || scaled.magnitudes[0] > f64::MIN_POSITIVE)
            {
                *product = vec![scaled];
            }
        }
        if products.is_empty() {
            return Ok(Value::of_constant(0.0));
        }
        // A constant under a quarter of an ULP changes nothing.
        if let [a, b] = &products[..]
            && let ([a], [b]) = (&a[..], &b[..])
            && let (large, small) = (if a.constant().is_some() { (b, a) } else { (a, b) })
            && small.constant().is_some_and(|it| binade(it) < binade(&real(large.magnitudes[0])) - 54)
        {
            return Ok(large.clone());
        }
        if let [product] = &products[..]
            && let [only] = &product[..]
        {
            return Ok(only.clone());
        }
        let last_bit = products.iter().map(|it| it.iter().map(|factor| factor.last_bit).sum()).min().unwrap_or(0);
        // Rounding never crosses a float, so a rounded result under this had no more bits.
        let has_few_bits = last_bit >= LEAST_BIT && real(magnitudes[1]) < real(1.0) << (last_bit + 53).min(2000);
        let (line, last_bit_now) = (as_line(&products).ok().flatten(), last_bit.max(least_bit));
        if let Some(Line { intercept, .. }) = line.as_ref().filter(|line| line.slope.is_zero()) {
            return Ok(Value::of_constant(intercept.to_f64()));
        }
        let lines = products
            .iter()
            .flatten()
            .filter_map(|it| if let Meaning::Line(line) = &it.meaning { Some(line) } else { None });
        self.lines.extend(lines.chain(&line).cloned());
        let terms = match line {
            Some(line) if has_few_bits => {
                return Ok(Value { meaning: Meaning::Line(line), magnitudes, last_bit: last_bit_now });
            }
            Some(line) => self.line_terms(&line)?,
            None => self.terms(&products)?,
        };
        let flat = self.cancelled(&terms)?;
        let rounding = match () {
            _ if has_few_bits || self.is_exact(&terms, flat.as_deref()) => Rounding::Exact,
            _ if last_bit < LEAST_BIT && magnitudes[0] <= f64::MIN_POSITIVE => Rounding::MayUnderflow,
            _ => Rounding::Nearest,
        };
        let facts = self.facts_of(&products, last_bit)?;
        let place = self.push(flat.unwrap_or(terms), Form::Sum, rounding, facts);
        Ok(self.of_node(place, magnitudes, last_bit_now))
    }

    /// The lemmas, for a sum that is `flat` once its operands' own terms have cancelled:
    ///
    /// - The rounding error of a sum of two floats is a float, and so is that of a product that does not underflow.
    /// - `a` less the rounded `a + b` is a float, if `a` is a multiple of the ULP of the float `b` (Dekker), or if
    ///   `|b| <= |a| / 2` for any `b` (Sterbenz).
    fn is_exact(&self, terms: &[Term], flat: Option<&[Term]>) -> bool {
        if let Some([Term { coefficient, factors }]) = flat
            && let [Atom::Error(place)] = factors[..]
        {
            return self.facts[place].has_exact_error && self.is_unit(coefficient, place);
        }
        terms.iter().enumerate().any(|(index, term)| {
            let &[Atom::Value(place)] = &term.factors[..] else { return false };
            let rest = terms.iter().enumerate().filter(|it| it.0 != index).map(|it| it.1);
            let is_rest = |addend: &Vec<Term>| {
                let negated =
                    |it: &Term| if term.coefficient < 0 { it.coefficient.clone() } else { -it.coefficient.clone() };
                rest.clone()
                    .map(|it| (negated(it), &it.factors))
                    .eq(addend.iter().map(|it| (it.coefficient.clone(), &it.factors)))
            };
            self.is_unit(&term.coefficient, place) && self.facts[place].near.iter().any(is_rest)
        })
    }

    /// Whether this multiple of a node is plus or minus the kernel's own number.
    fn is_unit(&self, coefficient: &Float, place: usize) -> bool {
        coefficient.clone().abs() == real(1.0) << self.nodes[place].scale
    }

    fn facts_of(&mut self, products: &[Vec<Value>], last_bit: i32) -> Result<Facts> {
        let are_floats = products.iter().all(|product| product.len() == 1);
        let mut facts =
            Facts { has_exact_error: are_floats || products.len() == 1 && last_bit >= LEAST_BIT, near: Vec::new() };
        for (a, b) in products.iter().tuple_combinations().flat_map(|(a, b)| [(a, b), (b, a)]) {
            let [addend] = &a[..] else { continue };
            let (own, most) = (
                self.terms(std::slice::from_ref(a))?,
                b.iter().fold(Span::of(1.0), |it, factor| &it * &Span::of(factor.magnitudes[1])),
            );
            let is_multiple =
                are_floats && (addend.last_bit >= binade(&most.hi) - 52 || most.hi <= addend.magnitudes[0]);
            let is_small_share = |(same, share): (&Value, &Value)| is_same(same, addend) && share.magnitudes[1] <= 0.5;
            let is_under_half = most.hi.clone() << 1 <= addend.magnitudes[0]
                || matches!(&b[..], [p, q] if [(p, q), (q, p)].into_iter().any(is_small_share));
            facts.near.extend((is_multiple || is_under_half).then_some(own));
        }
        Ok(facts)
    }

    /// The sum with a node replaced by its own terms and its error, if some term then cancels.
    fn cancelled(&self, terms: &[Term]) -> Result<Option<Vec<Term>>> {
        for (index, term) in terms.iter().enumerate() {
            let &[Atom::Value(place)] = &term.factors[..] else { continue };
            let node = &self.nodes[place];
            let error = Term { coefficient: real(1.0), factors: vec![Atom::Error(place)] };
            let (mut flat, mut has_cancelled) = ([&terms[..index], &terms[index + 1..]].concat(), false);
            for own in node.terms.iter().chain((node.rounding != Rounding::Exact).then_some(&error)) {
                let coefficient = exactly(&own.coefficient * &term.coefficient)?;
                match flat.iter().position(|it| it.factors == own.factors && it.coefficient == -coefficient.clone()) {
                    Some(opposite) => (_, has_cancelled) = (flat.remove(opposite), true),
                    None => flat.push(Term { coefficient, factors: own.factors.clone() }),
                }
            }
            if has_cancelled && node.form == Form::Sum {
                return Ok(Some(flat));
            }
        }
        Ok(None)
    }

    fn divide(&mut self, dividend: Value, divisor: &Value, magnitudes: [f64; 2], least_bit: i32) -> Result<Value> {
        let ([mut term], [by]) = ([self.term(&[dividend])?], [self.term(std::slice::from_ref(divisor))?]);
        let &[atom] = &by.factors[..] else { bail!("a division by a constant cannot be followed") };
        term.coefficient = exactly(&term.coefficient / &by.coefficient)?;
        let rounding = if magnitudes[0] > f64::MIN_POSITIVE { Rounding::Nearest } else { Rounding::MayUnderflow };
        let place = self.push(vec![term], Form::Quotient(atom), rounding, Facts::default());
        Ok(self.of_node(place, magnitudes, least_bit))
    }

    fn terms(&mut self, products: &[Vec<Value>]) -> Result<Vec<Term>> {
        products.iter().map(|product| self.term(product)).collect()
    }

    fn term(&mut self, product: &[Value]) -> Result<Term> {
        let mut term = Term { coefficient: real(1.0), factors: Vec::new() };
        for value in product {
            if let Meaning::Line(line) = &value.meaning {
                self.lines.push(line.clone());
            }
            let (factor, atom) = match &value.meaning {
                Meaning::Constant(value) => (value.clone(), None),
                Meaning::Node { place, factor } => (factor.clone(), Some(Atom::Value(*place))),
                Meaning::Line(line) => match &self.line_terms(line)?[..] {
                    [only] => (only.coefficient.clone(), Some(Atom::T)),
                    both => {
                        let place = self.push(both.to_vec(), Form::Sum, Rounding::Exact, Facts::default());
                        (real(1.0) << self.nodes[place].scale, Some(Atom::Value(place)))
                    }
                },
            };
            term.coefficient = exactly(&term.coefficient * &factor)?;
            term.factors.extend(atom);
        }
        term.factors.sort();
        Ok(term)
    }

    fn line_terms(&mut self, line: &Line) -> Result<Vec<Term>> {
        let slope = exactly(&line.slope / &self.t.slope)?;
        let intercept = exactly(&line.intercept - &exactly(&slope * &self.t.intercept)?)?;
        let terms =
            [Term { coefficient: slope, factors: vec![Atom::T] }, Term { coefficient: intercept, factors: Vec::new() }];
        Ok(terms.into_iter().filter(|term| !term.coefficient.is_zero()).collect())
    }

    /// The node takes the scale of its largest coefficient. An exact one is shared with its like.
    fn push(&mut self, mut terms: Vec<Term>, form: Form, rounding: Rounding, facts: Facts) -> usize {
        let scale = terms.iter().map(|term| binade(&term.coefficient)).max().unwrap_or(0);
        terms.iter_mut().for_each(|term| term.coefficient >>= scale);
        let is_alike = |old: &Node| {
            (old.form, old.rounding, old.scale) == (form, Rounding::Exact, scale)
                && old
                    .terms
                    .iter()
                    .map(|it| (&it.coefficient, &it.factors))
                    .eq(terms.iter().map(|it| (&it.coefficient, &it.factors)))
        };
        if let Some(place) = self.nodes.iter().position(is_alike).filter(|_| rounding == Rounding::Exact) {
            return place;
        }
        self.nodes.push(Node { terms, form, rounding, scale });
        self.facts.push(facts);
        self.nodes.len() - 1
    }

    fn of_node(&self, place: usize, magnitudes: [f64; 2], last_bit: i32) -> Value {
        Value { meaning: Meaning::Node { place, factor: real(1.0) << self.nodes[place].scale }, magnitudes, last_bit }
    }
}

fn is_same(a: &Value, b: &Value) -> bool {
    match (&a.meaning, &b.meaning) {
        (Meaning::Line(a), Meaning::Line(b)) => (&a.slope, &a.intercept) == (&b.slope, &b.intercept),
        (Meaning::Node { place, factor }, Meaning::Node { place: other, factor: its }) => {
            (place, factor) == (other, its)
        }
        _ => false,
    }
}

/// The sum as a line, if no term has a node or a square in it.
fn as_line(products: &[Vec<Value>]) -> Result<Option<Line>> {
    let mut sum = Line { slope: real(0.0), intercept: real(0.0) };
    for product in products {
        let factor =
            product.iter().filter_map(Value::constant).try_fold(real(1.0), |it, factor| exactly(&it * factor))?;
        match product.iter().filter(|it| it.constant().is_none()).map(|it| &it.meaning).collect_vec()[..] {
            [] => sum.intercept = exactly(&sum.intercept + &factor)?,
            [Meaning::Line(line)] => {
                sum.slope = exactly(&sum.slope + &exactly(&line.slope * &factor)?)?;
                sum.intercept = exactly(&sum.intercept + &exactly(&line.intercept * &factor)?)?;
            }
            _ => return Ok(None),
        }
    }
    Ok(Some(sum))
}
