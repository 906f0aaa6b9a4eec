//! Polynomials in two *variables*, whose powers may be negative, and in any number of small *errors*.

use std::collections::BTreeMap;
use std::ops::{Add, Mul, Neg, Sub};

use anyhow::{Context, Result};
use itertools::Itertools;
use rug::Float;

use crate::prove::expression::Allowance;
use crate::prove::span::Span;

/// Of the two variables.
pub type Powers = [i32; 2];

/// The powers, and the errors in order.
type Monomial = (Powers, Vec<usize>);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Form(BTreeMap<Monomial, Span>);

/// What a form depends on.
#[derive(Clone, Copy)]
pub enum Symbol {
    Variable(usize),
    Error(usize),
}

impl Symbol {
    fn monomial(self) -> Monomial {
        match self {
            Self::Variable(index) => ([0, 1].map(|it| i32::from(it == index)), Vec::new()),
            Self::Error(index) => ([0; 2], vec![index]),
        }
    }
}

impl Form {
    pub fn of(symbol: Symbol) -> Self {
        Self::sum([(symbol.monomial(), Span::of(1.0))])
    }

    pub fn term(coefficient: Span, powers: Powers) -> Self {
        Self::sum([((powers, Vec::new()), coefficient)])
    }

    pub fn constant(value: f64) -> Self {
        Self::term(Span::of(value), [0; 2])
    }

    fn sum(terms: impl IntoIterator<Item = (Monomial, Span)>) -> Self {
        let mut sums = BTreeMap::<_, Span>::new();
        for (monomial, coefficient) in terms {
            sums.entry(monomial).and_modify(|sum| *sum = &*sum + &coefficient).or_insert(coefficient);
        }
        sums.retain(|_, sum| !sum.is_zero());
        Self(sums)
    }

    pub fn is_zero(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has_errors(&self) -> bool {
        self.0.keys().any(|(_, errors)| !errors.is_empty())
    }

    /// It is never true of coefficients that are not known exactly.
    pub fn equals(&self, other: &Self) -> bool {
        self == other && self.0.values().all(Span::is_point)
    }

    pub fn scaled(&self, factor: &Span) -> Self {
        Self::sum(self.0.iter().map(|(monomial, coefficient)| (monomial.clone(), coefficient * factor)))
    }

    /// That of the term with this symbol alone, or of the constant term.
    pub fn coefficient(&self, symbol: Option<Symbol>) -> Span {
        self.0.get(&symbol.map_or(([0; 2], Vec::new()), Symbol::monomial)).map_or(Span::of(0.0), Span::clone)
    }

    /// Its terms that have no error.
    pub fn main_terms(&self) -> impl Iterator<Item = (Powers, &Span)> {
        self.0.iter().filter(|it| it.0.1.is_empty()).map(|((powers, _), coefficient)| (*powers, coefficient))
    }

    /// Its terms with each pair of powers, those without the second variable first.
    pub fn parts(&self) -> Vec<(Powers, Self)> {
        let parts = self.0.clone().into_iter().chunk_by(|((powers, _), _)| *powers);
        let parts = parts.into_iter().map(|(powers, terms)| (powers, Self(terms.collect())));
        parts.sorted_by_key(|(powers, _)| powers[1].abs()).collect()
    }

    /// If it is one term with no error.
    pub fn reciprocal(&self) -> Option<Self> {
        let (powers, coefficient) = self.main_terms().next().filter(|_| self.0.len() == 1)?;
        Some(Self::term(Span::of(1.0).over(coefficient).ok()?, powers.map(Neg::neg)))
    }

    /// What `symbol` is where the form equals `value`, if only one term has it, and that has nothing else.
    pub fn solved_for(&self, symbol: Symbol, value: &Self) -> Result<Self> {
        let (own, rest) = (self.coefficient(Some(symbol)), self.with(symbol, &Self::default())?);
        let is_linear = self.0.len() == rest.0.len() + 1;
        let inverse = Span::of(1.0).over(&own).ok().filter(|_| is_linear).context("a change of variable fails")?;
        Ok((value - &rest).scaled(&inverse))
    }

    /// With `value` in the place of a symbol.
    pub fn with(&self, symbol: Symbol, value: &Self) -> Result<Self> {
        let mut terms = Vec::new();
        for ((powers, errors), coefficient) in &self.0 {
            let (mut powers, mut errors) = (*powers, errors.clone());
            let power = match symbol {
                Symbol::Variable(index) => usize::try_from(std::mem::take(&mut powers[index]))?,
                Symbol::Error(index) => errors.extract_if(.., |it| *it == index).count(),
            };
            let rest = Self::sum([((powers, errors), coefficient.clone())]);
            terms.extend((0..power).fold(rest, |product, _| &product * value).0);
        }
        Ok(Self::sum(terms))
    }
}

impl Add for &Form {
    type Output = Form;

    fn add(self, other: Self) -> Form {
        Form::sum(self.0.clone().into_iter().chain(other.0.clone()))
    }
}

impl Neg for &Form {
    type Output = Form;

    fn neg(self) -> Form {
        self.scaled(&Span::of(-1.0))
    }
}

impl Sub for &Form {
    type Output = Form;

    fn sub(self, other: Self) -> Form {
        self + &-other
    }
}

impl Mul for &Form {
    type Output = Form;

    fn mul(self, other: Self) -> Form {
        Form::sum(self.0.iter().cartesian_product(&other.0).map(|((a, first), (b, second))| {
            (([0, 1].map(|it| a.0[it] + b.0[it]), a.1.iter().merge(&b.1).copied().collect()), first * second)
        }))
    }
}

/// The values that the symbols may have.
#[derive(Clone)]
pub struct Region {
    pub variables: [Span; 2],
    /// Of the second variable to the first, where both are floats.
    pub ratio: Option<Span>,
    /// The largest magnitude of each.
    errors: Vec<Float>,
    /// An error that is known in terms of the other symbols.
    pub known: Option<(Symbol, Form)>,
}

impl Region {
    pub fn new(variables: [Span; 2], ratio: Option<Span>) -> Self {
        Self { variables, ratio, errors: Vec::new(), known: None }
    }

    pub fn new_error(&mut self, bound: Float) -> Symbol {
        self.errors.push(bound);
        Symbol::Error(self.errors.len() - 1)
    }

    /// With what is known put in.
    pub fn informed(&self, form: &Form) -> Result<Form> {
        self.known.as_ref().map_or(Ok(form.clone()), |(symbol, value)| form.with(*symbol, value))
    }

    pub fn of_powers(&self, [a, b]: Powers) -> Result<Span> {
        let [x, y] = &self.variables;
        let plain = &x.powi(a)? * &y.powi(b)?;
        let Some(ratio) = &self.ratio else { return Ok(plain) };
        let others = [&x.powi(a + b)? * &ratio.powi(b)?, &y.powi(a + b)? * &ratio.powi(-a)?];
        others.iter().try_fold(plain, |all, other| all.meet(other)).context("the region is empty")
    }

    /// Of a form divided by these powers.
    pub fn over_powers(&self, form: &Form, [a, b]: Powers) -> Result<Span> {
        let parts = form.0.iter().chunk_by(|((powers, _), _)| *powers);
        parts.into_iter().try_fold(Span::of(0.0), |sum, ([own_a, own_b], terms)| {
            let factor = terms.fold(Span::of(0.0), |factor, ((_, errors), coefficient)| {
                let errors = errors.iter().map(|&it| Span::within(self.errors[it].clone()));
                &factor + &errors.fold(coefficient.clone(), |product, error| &product * &error)
            });
            Ok(&sum + &(&factor * &self.of_powers([own_a - a, own_b - b])?))
        })
    }

    /// Any of the powers in either may be taken out of both first, which shows that their terms move together.
    pub fn of_quotient(&self, above: &Form, below: &Form) -> Result<Span> {
        let forms = [above, below];
        let powers = || forms.iter().flat_map(|form| form.0.keys().map(|it| it.0)).unique().collect_vec();
        let ranges = powers().into_iter().cartesian_product(powers()).filter_map(|(own, theirs)| {
            let rest = self.of_powers([own[0] - theirs[0], own[1] - theirs[1]]).ok()?;
            Some(&self.over_powers(above, own).ok()?.over(&self.over_powers(below, theirs).ok()?).ok()? * &rest)
        });
        ranges.reduce(|all, range| all.meet(&range).unwrap_or(all)).context("a divisor may be zero")
    }

    pub fn range(&self, form: &Form) -> Result<Span> {
        self.of_quotient(form, &Form::constant(1.0))
    }

    /// How far a number is from `t`, which is the quotient of two forms.
    pub fn distance(&self, number: &Form, [above, below]: &[Form; 2]) -> Result<Allowance> {
        let [mut relative, mut absolute] = [Span::of(0.0), Span::of(0.0)];
        for (_, part) in self.informed(&(&(number * below) - above))?.parts() {
            let size = self.of_quotient(&part, below)?.most();
            // What underflow loses stays absolute.
            match self.of_quotient(&part, above).map(|share| share.most()) {
                Ok(share) if share.hi < 1e-15 && size.hi > 1e-300 => relative = &relative + &share,
                _ => absolute = &absolute + &size,
            }
        }
        Ok(Allowance { relative: relative.hi, absolute: absolute.hi })
    }
}
