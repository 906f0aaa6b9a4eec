//! Power series with a bound on what they leave out.
//!
//! They share only `Span` with the [Taylor models](super::polynomial::Taylor), so that each can check the other.

use anyhow::{Result, ensure};
use itertools::{EitherOrBoth, Itertools};
use rug::Float;
use rug::float::Round::Up;
use rug::ops::AssignRound;

use super::span::{PRECISION, Span, real};

/// A function of an argument from -1 to 1, which is within `radius` of the polynomial with these terms.
#[derive(Clone)]
pub struct Series<const DEGREE: usize> {
    /// From the constant term up. There is always that one.
    terms: Vec<Float>,
    radius: Float,
}

/// A short number that is at least the result of an operation.
fn above<T>(operation: T) -> Float
where
    Float: AssignRound<T, Round = rug::float::Round, Ordering = std::cmp::Ordering>,
{
    Float::with_val_round(f64::MANTISSA_DIGITS, operation, Up).0
}

/// At least the sum of their magnitudes.
fn total<'a>(numbers: impl IntoIterator<Item = &'a Float>) -> Float {
    numbers.into_iter().fold(above(0), |sum, number| above(&sum + &*number.as_abs()))
}

/// At least the error of rounding a thousand sums of at most this size.
fn rounding(size: Float) -> Float {
    size >> (PRECISION - 10)
}

impl<const DEGREE: usize> Series<DEGREE> {
    pub fn constant(value: &Span) -> Self {
        let middle = value.middle();
        Self { radius: above(&(value - &Span::at(middle.clone())).abs().hi), terms: vec![middle] }
    }

    /// `centre` plus `rate` times the argument.
    pub fn line(centre: &Span, rate: &Span) -> Self {
        let [centre, rate] = [centre, rate].map(Self::constant);
        Self { radius: total([&centre.radius, &rate.radius]), terms: [centre.terms, rate.terms].concat() }
    }

    /// Its values for some of the arguments.
    pub fn on(&self, arguments: &Span) -> Span {
        let sum = self.terms.iter().rfold(Span::of(0.0), |sum, term| &(&sum * arguments) + &Span::at(term.clone()));
        &sum + &Span::within(self.radius.clone())
    }

    pub fn range(&self) -> Span {
        &Span::at(self.terms[0].clone()) + &Span::within(total(self.terms[1..].iter().chain([&self.radius])))
    }

    /// At least its magnitude on each of some equal parts of its arguments. Between two samples, a polynomial leaves the
    /// chord by an eighth of the squared step times its second derivative at most.
    pub fn most_on_parts(&self) -> Vec<f64> {
        const STEPS: i32 = 512;
        const STEPS_IN_PART: usize = 16;
        let unit = total(&self.terms).max(&real(f64::MIN_POSITIVE));
        let terms = self.terms.iter().map(|term| (term.clone() / &unit).to_f64()).collect_vec();
        let at = |step| terms.iter().rfold(0.0, |sum, term| sum * (f64::from(step) / f64::from(STEPS)) + term).abs();
        let curvature: f64 = terms.iter().zip(0..).map(|(term, power)| term.abs() * f64::from(power * power)).sum();
        // The terms sum to 1 at most, so all the roundings in `f64` come to less than the last term.
        let (samples, rest) =
            ((-STEPS..=STEPS).map(at).collect_vec(), curvature / f64::from(8 * STEPS * STEPS) + 1e-13);
        let parts = samples.windows(STEPS_IN_PART + 1).step_by(STEPS_IN_PART);
        let shares = parts.map(|part| real(part.iter().copied().fold(0.0, f64::max) + rest));
        shares.map(|share| above(&unit * &share + &self.radius).to_f64_round(Up)).collect()
    }

    pub fn radius(&self) -> &Float {
        &self.radius
    }

    pub fn plus(&self, other: &Self) -> Self {
        let sums = self.terms.iter().zip_longest(&other.terms).map(|pair| match pair {
            EitherOrBoth::Both(a, b) => Float::with_val(PRECISION, a + b),
            EitherOrBoth::Left(only) | EitherOrBoth::Right(only) => only.clone(),
        });
        let terms = sums.collect_vec();
        Self { radius: total([&self.radius, &other.radius, &rounding(total(&terms))]), terms }
    }

    pub fn negated(&self) -> Self {
        Self { terms: self.terms.iter().map(|term| -term.clone()).collect(), radius: self.radius.clone() }
    }

    pub fn times(&self, other: &Self) -> Self {
        let mut terms = vec![real(0.0); (self.terms.len() + other.terms.len() - 1).min(DEGREE + 1)];
        let (mut dropped, mut too_high) = (above(0), above(0));
        for (power, own) in self.terms.iter().enumerate() {
            terms[power..].iter_mut().zip(&other.terms).for_each(|(sum, theirs)| *sum += own * theirs);
            too_high = total([&too_high].into_iter().chain(other.terms.get(DEGREE + 1 - power)));
            dropped = above(&*own.as_abs() * &too_high + &dropped);
        }
        let (own, theirs) = (total(&self.terms), total(&other.terms));
        let spread = [(&own, &other.radius), (&theirs, &self.radius), (&self.radius, &other.radius)];
        let spread = spread.map(|(a, b)| above(a * b));
        Self { terms, radius: total(spread.iter().chain([&dropped, &rounding(above(&own * &theirs))])) }
    }

    pub fn scaled(&self, factor: &Span) -> Self {
        self.times(&Self::constant(factor))
    }

    /// `range` holds the divisor's values. The terms are a guess, and what that leaves over gives the radius.
    pub fn over(&self, divisor: &Self, range: &Span) -> Result<Self> {
        ensure!(!range.holds_zero() && !divisor.terms[0].is_zero(), "a divisor may be zero");
        let mut terms: Vec<Float> = Vec::new();
        for power in 0..=DEGREE {
            let known = divisor.terms[1..].iter().zip(terms.iter().rev());
            terms.push(known.fold(self.term(power), |rest, (a, b)| rest - a * b) / &divisor.terms[0]);
        }
        let guess = Self { terms, radius: above(0) };
        let rest = self.plus(&guess.times(divisor).negated());
        Ok(Self { radius: above(&rest.range().over(range)?.abs().hi), ..guess })
    }

    /// Likewise, as the root less a guess is what that leaves over, divided by their sum.
    pub fn sqrt(&self, range: &Span) -> Result<Self> {
        ensure!(self.terms[0] > 0, "the number under a root may not be positive");
        let mut terms = vec![self.terms[0].clone().sqrt()];
        for power in 1..=DEGREE {
            let known = terms[1..].iter().zip(terms[1..].iter().rev());
            terms.push((known.fold(self.term(power), |rest, (a, b)| rest - a * b) / &terms[0]) >> 1);
        }
        let guess = Self { terms, radius: above(0) };
        let rest = self.plus(&guess.times(&guess).negated());
        Ok(Self { radius: above(&rest.range().over(&(&range.sqrt()? + &guess.range()))?.abs().hi), ..guess })
    }

    /// A function of it, by Taylor's theorem. `derivative` takes an order and a range of arguments.
    pub fn passed_to(&self, derivative: impl Fn(usize, &Span) -> Result<Span>) -> Result<Self> {
        let centre = Span::at(self.terms[0].clone());
        let step = self.plus(&Self::constant(&-&centre));
        let mut sum = Self::constant(&derivative(DEGREE + 1, &self.range())?);
        for order in (0..=DEGREE).rev() {
            let share = Span::of(1.0).over(&Span::of(order as f64 + 1.0))?;
            sum = sum.times(&step.scaled(&share)).plus(&Self::constant(&derivative(order, &centre)?));
        }
        Ok(sum)
    }

    /// From zero.
    pub fn integral(&self) -> Self {
        let raised = self.terms.iter().zip(1_u32..).map(|(term, power)| term.clone() / power);
        let mut terms = [real(0.0)].into_iter().chain(raised).collect_vec();
        let dropped = terms.split_off(terms.len().min(DEGREE + 1));
        Self { radius: total(dropped.iter().chain([&self.radius, &rounding(total(&self.terms))])), terms }
    }

    fn term(&self, power: usize) -> Float {
        self.terms.get(power).map_or(real(0.0), Float::clone)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::prove::polynomial::Taylor;

    /// Of low degree and on a wide range, so that what is left out is large.
    #[test]
    fn a_series_and_a_taylor_model_hold_every_value_of_a_formula() {
        let (range, three) = (Span::of_ends([1.0, 2.5]), Span::of(3.0));
        let (x, model) = (Series::<3>::line(&Span::of(1.75), &Span::of(0.75)), Taylor::variable(&range));
        let (square, squares) = (x.times(&x).plus(&Series::constant(&three)), &(&range * &range) + &three);
        let series = x.sqrt(&range).unwrap().times(&x).over(&square, &squares).unwrap();
        let inverse = model.times(&model).plus(Taylor::constant(three.clone())).reciprocal(&squares).unwrap();
        let model = model.sqrt(&range).unwrap().times(&model).times(&inverse).range();
        let exp = x.passed_to(|_, at| Ok(Span { lo: at.lo.clone().exp(), hi: at.hi.clone().exp() })).unwrap();
        for u in (-20..=20).map(|step| Span::of(f64::from(step) / 20.0)) {
            let at = x.on(&u);
            let exact = (&at.sqrt().unwrap() * &at).over(&(&(&at * &at) + &three)).unwrap();
            assert!(series.on(&u).meet(&exact).is_some() && model.meet(&exact).is_some());
            assert!(exact.hi <= series.most_on_parts()[((u.lo.to_f64() + 1.0) * 32.0).min(63.0) as usize]);
            let grown = (at.lo.clone().exp() - x.on(&Span::of(0.0)).lo.exp()) / 0.75;
            assert!(exp.integral().on(&u).meet(&Span::at(grown)).is_some());
        }
        assert!(series.radius < 0.1 && exp.radius < 0.5, "{} {}", series.radius, exp.radius);
    }
}
