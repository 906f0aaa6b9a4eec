//! Follows a recorded kernel through one piece, and writes down its [expression](super::expression).
//!
//! A step counts as rounded unless one of the [lemmas] applies.

use std::collections::HashMap;

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use rug::Float;
use ulpwise::registry::{Operation, Step};

use super::expression::{Allowance, Atom, Form, LEAST_BIT, Line, NO_BIT, Node, Rounding, Term, Words};
use super::lemmas::{self, Facts};
use super::ranges::{Range, Ranges, is_constant};
use super::span::{Span, binade, exactly, is_power_of_two, real};
use super::value::{Meaning, Value, as_line};

pub struct Trace<'a> {
    ranges: Ranges<'a>,
    /// The reduced argument.
    t: Line,
    /// With them, the arguments are the two words of `t`.
    words: Option<&'a Words>,
    /// Then it only looks for lines, which is far quicker, and its nodes mean nothing.
    is_scout: bool,
    values: HashMap<usize, Value>,
    facts: Vec<Facts>,
    pub nodes: Vec<Node>,
    /// Every line that a step has used.
    lines: Vec<Line>,
}

impl<'a> Trace<'a> {
    pub fn new(ranges: Ranges<'a>, t: Line, words: Option<&'a Words>) -> Self {
        let (values, facts, nodes, lines) = Default::default();
        Self { ranges, t, words, is_scout: false, values, facts, nodes, lines }
    }

    /// The lines that these steps depend on, in the order of their use.
    pub fn lines(ranges: Ranges<'a>, steps: &[usize]) -> Result<Vec<Line>> {
        let mut scout = Self { is_scout: true, ..Self::new(ranges, Line::input(), None) };
        for &step in steps {
            let value = scout.value(step)?;
            scout.lines.extend(value.line().cloned());
        }
        Ok(scout.lines)
    }

    fn value(&mut self, place: usize) -> Result<Value> {
        let place = self.ranges.chosen(place).context("a choice is not decided")?;
        if !self.values.contains_key(&place) {
            let value = self.follow(place)?;
            self.values.insert(place, value);
        }
        Ok(self.values[&place].clone())
    }

    pub fn is_zero(&mut self, place: usize) -> Result<bool> {
        Ok(self.value(place)?.constant().is_some_and(Float::is_zero))
    }

    /// A node for the exact sum of a constant and these products of steps.
    pub fn sum(&mut self, products: &[&[usize]], constant: f64) -> Result<usize> {
        let products = products.iter().map(|it| it.iter().map(|&place| self.value(place)).try_collect());
        let mut products = products.collect::<Result<Vec<_>>>()?;
        products.extend((constant != 0.0).then(|| vec![Value::of_constant(constant)]));
        let terms = self.terms(&products)?;
        let flat = if constant == 0.0 { None } else { self.cancelled(&terms)? };
        Ok(self.push(flat.unwrap_or(terms), Form::Sum, Rounding::Exact, Facts::default()))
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
            return match self.words {
                Some(words) => self.word(words, place, magnitudes, least_bit),
                None => Ok(Value { meaning: Meaning::Line(Line::input()), magnitudes, last_bit: least_bit }),
            };
        };
        let sign = |range: [f64; 2]| real(if range[1] > 0.0 { 1.0 } else { -1.0 });
        if let Some((source, sign)) = self.ranges.flipped(place).or_else(|| self.ranges.absorbing(place)) {
            return Ok(self.value(source)?.times(&real(sign)));
        }
        if *operation == FromBits {
            if let Some(Range::Reversed { of, .. }) = self.ranges.of(operands[0]) {
                return self.reversed(of, range, magnitudes, least_bit);
            }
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
            Sqrt => return self.root(first, magnitudes, least_bit),
            Div => {
                let divisor = operand(1)?;
                match divisor.constant().filter(|_| divisor.is_power_of_two()) {
                    Some(power) => vec![vec![first, Value::of_constant(power.clone().recip().to_f64())]],
                    None => return self.divide(first, &divisor, magnitudes, least_bit),
                }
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

    /// The first word is `t + drift` rounded, and the second is what `t + slip` has beyond that. A first word that is
    /// smaller than the drift says nothing of `t`, and is just any number of its size.
    fn word(&mut self, words: &Words, place: usize, magnitudes: [f64; 2], least_bit: i32) -> Result<Value> {
        let t = Term { coefficient: real(1.0), factors: vec![Atom::T] };
        let (terms, rounding) = if place == 1 {
            let first = self.value(0)?.times(&real(-1.0));
            let mut terms = vec![t, self.term(&[first])?];
            terms.retain(|term| !term.coefficient.is_zero());
            terms.extend(self.deviation(&words.slip));
            (self.cancelled(&terms)?.unwrap_or(terms), Rounding::Exact)
        } else if magnitudes[1] < words.drift.absolute {
            let size = Allowance { relative: real(0.0), absolute: real(magnitudes[1]) };
            (Vec::from_iter(self.deviation(&size)), Rounding::Exact)
        } else {
            let is_normal = magnitudes[0] > f64::MIN_POSITIVE;
            let terms = [t].into_iter().chain(self.deviation(&words.drift)).collect();
            (terms, if is_normal { Rounding::Nearest } else { Rounding::MayUnderflow })
        };
        let node = self.push(terms, Form::Sum, rounding, Facts::default());
        Ok(self.of_node(node, magnitudes, least_bit))
    }

    fn deviation(&mut self, Allowance { relative, absolute }: &Allowance) -> Option<Term> {
        let terms = [(relative, vec![Atom::T]), (absolute, Vec::new())].into_iter().filter(|it| !it.0.is_zero());
        let terms = terms.map(|(size, factors)| Term { coefficient: size.clone(), factors }).collect_vec();
        let place =
            (!terms.is_empty()).then(|| self.push(terms, Form::Deviation, Rounding::Exact, Facts::default()))?;
        Some(Term { coefficient: real(1.0) << self.nodes[place].scale, factors: vec![Atom::Value(place)] })
    }

    /// A float whose bits are a constant less those of the step `of`. It falls from one end of `range` to the other.
    fn reversed(&mut self, of: usize, range: [f64; 2], magnitudes: [f64; 2], last_bit: i32) -> Result<Value> {
        let [least, most] = self.ranges.float(of).context("a step has no range")?;
        ensure!(least > 0.0 && range[0] > 0.0, "the bits of a negative number are subtracted");
        let slope = exactly(&(real(range[0]) - range[1]) / &(real(most) - least))?;
        let intercept = exactly(&real(range[1]) - &exactly(&slope * least)?)?;
        let falling = self.value(of)?.times(&slope);
        self.lines.extend(falling.line().cloned());
        let terms = vec![self.term(&[falling])?, Term { coefficient: intercept, factors: Vec::new() }];
        let place = self.push(terms, Form::Sum, Rounding::Exact, Facts::default());
        Ok(self.of_node(place, magnitudes, last_bit))
    }

    fn root(&mut self, square: Value, magnitudes: [f64; 2], last_bit: i32) -> Result<Value> {
        self.lines.extend(square.line().cloned());
        let mut term = self.term(&[square])?;
        let scale = binade(&term.coefficient).div_euclid(2);
        term.coefficient >>= 2 * scale;
        self.nodes.push(Node {
            terms: vec![term],
            form: Form::Root,
            rounding: Rounding::Nearest,
            scale,
            last_bit: NO_BIT,
        });
        self.facts.push(Facts::default());
        Ok(self.of_node(self.nodes.len() - 1, magnitudes, last_bit))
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
        if let [product] = &products[..]
            && let [only] = &product[..]
        {
            return Ok(only.clone());
        }
        let last_bit = products.iter().map(|it| it.iter().map(|factor| factor.last_bit).sum()).min().unwrap_or(0);
        // Rounding never crosses a float, so the rounded sum shows how many bits the exact one has.
        let has_few_bits = last_bit >= LEAST_BIT && lemmas::has_few_bits(&real(magnitudes[1]), last_bit);
        let (line, last_bit_now) = (as_line(&products).ok().flatten(), last_bit.max(least_bit));
        if let Some(Line { intercept, .. }) = line.as_ref().filter(|line| line.slope.is_zero()) {
            return Ok(Value::of_constant(intercept.to_f64()));
        }
        if self.is_scout {
            self.lines.extend(products.iter().flatten().filter_map(Value::line).chain(&line).cloned());
        }
        let terms = match line {
            // The input itself is a float too.
            Some(line) if has_few_bits || line.intercept.is_zero() && *line.slope.as_abs() == 1 => {
                return Ok(Value { meaning: Meaning::Line(line), magnitudes, last_bit: last_bit_now });
            }
            _ if self.is_scout => {
                let meaning = Meaning::Node { place: 0, factor: real(1.0) };
                return Ok(Value { meaning, magnitudes, last_bit: last_bit_now });
            }
            Some(line) => self.line_terms(&line)?,
            None => self.terms(&products)?,
        };
        let flat = self.cancelled(&terms)?;
        let rounding = match () {
            _ if has_few_bits || lemmas::is_exact(&terms, flat.as_deref(), &self.nodes, &self.facts) => Rounding::Exact,
            _ if last_bit < LEAST_BIT && magnitudes[0] <= f64::MIN_POSITIVE => Rounding::MayUnderflow,
            _ => Rounding::Nearest,
        };
        let facts = self.facts_of(&products, last_bit)?;
        let place = self.push(flat.unwrap_or(terms), Form::Sum, rounding, facts);
        Ok(self.of_node(place, magnitudes, last_bit_now))
    }

    fn facts_of(&mut self, products: &[Vec<Value>], last_bit: i32) -> Result<Facts> {
        let mut near = Vec::new();
        for addend in lemmas::near_addends(products) {
            near.push(self.terms(std::slice::from_ref(addend))?);
        }
        Ok(Facts { has_exact_error: lemmas::has_exact_error(products, last_bit), near })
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
        self.lines.extend([&dividend, divisor].into_iter().filter_map(Value::line).cloned());
        let (mut term, mut by) = (self.term(&[dividend])?, self.term(std::slice::from_ref(divisor))?);
        if by.factors.is_empty() {
            let place = self.push(vec![by], Form::Sum, Rounding::Exact, Facts::default());
            by = Term { coefficient: real(1.0) << self.nodes[place].scale, factors: vec![Atom::Value(place)] };
        }
        let atom = by.factors[0];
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

    /// An exact node is shared with its like.
    fn push(&mut self, mut terms: Vec<Term>, form: Form, rounding: Rounding, facts: Facts) -> usize {
        let scale = scale_of(&terms);
        terms.iter_mut().for_each(|term| term.coefficient >>= scale);
        let is_alike =
            |old: &Node| (old.form, old.rounding, old.scale) == (form, rounding, scale) && old.terms == terms;
        let is_shared = rounding == Rounding::Exact && form != Form::Deviation;
        if let Some(place) = self.nodes.iter().position(|old| is_shared && is_alike(old)) {
            return place;
        }
        self.nodes.push(Node { terms, form, rounding, scale, last_bit: NO_BIT });
        self.facts.push(facts);
        self.nodes.len() - 1
    }

    fn of_node(&mut self, place: usize, magnitudes: [f64; 2], last_bit: i32) -> Value {
        self.nodes[place].last_bit = last_bit - self.nodes[place].scale;
        Value { meaning: Meaning::Node { place, factor: real(1.0) << self.nodes[place].scale }, magnitudes, last_bit }
    }
}

/// That of the largest coefficient. In a plain sum a constant does not count, so that pieces which add different ones
/// have the same other coefficients.
fn scale_of(terms: &[Term]) -> i32 {
    let is_plain = |term: &Term| term.factors.len() == 1 && is_power_of_two(&term.coefficient);
    let is_plain_sum = terms.iter().any(is_plain) && terms.iter().all(|it| it.factors.is_empty() || is_plain(it));
    terms.iter().filter(|it| !is_plain_sum || is_plain(it)).map(|it| binade(&it.coefficient)).max().unwrap_or(0)
}
