//! Polynomials whose coefficients are intervals.

use anyhow::Result;
use itertools::{EitherOrBoth, Itertools};

use super::span::{Span, literal, real};

/// Enough to show that terms cancel to 20 bits on a cell.
const TAYLOR_DEGREE: usize = 4;

/// From the constant term up. At each argument, it holds all that any choice of the coefficients gives.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Polynomial(pub Vec<Span>);

impl Polynomial {
    pub fn constant(value: Span) -> Self {
        Self(vec![value])
    }

    pub fn plus(self, other: Self) -> Self {
        let sums = self.0.into_iter().zip_longest(other.0).map(|pair| match pair {
            EitherOrBoth::Both(a, b) if b.is_zero() => a,
            EitherOrBoth::Both(a, b) => &a + &b,
            EitherOrBoth::Left(only) | EitherOrBoth::Right(only) => only,
        });
        Self(sums.collect())
    }

    pub fn scaled(&self, factor: &Span) -> Self {
        Self(self.0.iter().map(|coefficient| coefficient * factor).collect())
    }

    pub fn times(&self, other: &Self) -> Self {
        if let [factor] = &self.0[..] {
            return other.scaled(factor);
        }
        let mut product = vec![Span::of(0.0); (self.0.len() + other.0.len()).saturating_sub(1)];
        for (i, a) in self.0.iter().enumerate().filter(|(_, a)| !a.is_zero()) {
            for (j, b) in other.0.iter().enumerate().filter(|(_, b)| !b.is_zero()) {
                product[i + j] = &product[i + j] + &(a * b);
            }
        }
        Self(product)
    }

    pub fn middle(&self) -> Self {
        Self(self.0.iter().map(|coefficient| Span::at(coefficient.middle())).collect())
    }

    pub fn on(&self, t: &Span) -> Span {
        self.0.iter().rev().fold(Span::of(0.0), |sum, coefficient| &(&sum * t) + coefficient)
    }

    /// In `t`, with the lower end of each coefficient.
    pub fn text(&self) -> String {
        let terms = self.0.iter().enumerate().map(|(power, it)| format!("({}) * t^{power}", literal(&it.lo)));
        ["0".to_owned()].into_iter().chain(terms).join(" + ")
    }
}

/// A Taylor model: a short polynomial in an argument from -1 to 1, whose constant term takes in the higher powers. Unlike
/// an interval, it sees that two functions of that argument cancel.
#[derive(Clone, Default)]
pub struct Taylor(Polynomial);

impl Taylor {
    pub fn constant(value: Span) -> Self {
        Self(Polynomial::constant(value))
    }

    /// What runs through `range` as the argument does from -1 to 1.
    pub fn variable(range: &Span) -> Self {
        let (lo, hi) = (Span::at(range.lo.clone()), Span::at(range.hi.clone()));
        let terms = [&hi + &lo, &hi - &lo].map(|twice| twice.ldexp(-1));
        Self(Polynomial(terms.into_iter().take(if range.is_point() { 1 } else { 2 }).collect()))
    }

    pub fn plus(self, other: Self) -> Self {
        Self(self.0.plus(other.0))
    }

    pub fn times(&self, other: &Self) -> Self {
        Self(self.0.times(&other.0)).cut_to(TAYLOR_DEGREE)
    }

    /// With `self = m (1 - u)`, `1 / self = (1 + u + ... + u^(n-1)) / m + u^n / self`. `range` holds its values.
    pub fn reciprocal(&self, range: &Span) -> Result<Self> {
        let (one, inverse) = (Span::of(1.0), Span::of(1.0).over(&Span::at(range.middle()))?);
        let (u, u_range) =
            (Self(self.0.scaled(&-&inverse)).plus(Self::constant(one.clone())), &one - &(range * &inverse));
        let (mut series, mut rest) = (Self::default(), one.over(range)?);
        for _ in 0..=TAYLOR_DEGREE {
            (series, rest) = (series.times(&u).plus(Self::constant(inverse.clone())), &rest * &u_range);
        }
        Ok(series.plus(Self::constant(rest)))
    }

    /// With `self = m (1 + u)`, by the binomial series of `sqrt(1 + u)` and Lagrange's remainder.
    pub fn sqrt(&self, range: &Span) -> Result<Self> {
        const BINOMIALS: [f64; TAYLOR_DEGREE + 2] = [1.0, 0.5, -0.125, 0.0625, -0.0390625, 0.02734375];
        let (one, middle) = (Span::of(1.0), Span::at(range.middle()));
        let (u, share) = (Self(self.0.scaled(&one.over(&middle)?)).plus(Self::constant(-&one)), range.over(&middle)?);
        let order = TAYLOR_DEGREE as i32 + 1;
        let rest = &(&(&share - &one).powi(order)? * &share.powi(-order)?) * &share.sqrt()?;
        let (&last, terms) = BINOMIALS.split_last().expect("there are some");
        let series = terms.iter().rfold(Self::default(), |sum, &it| sum.times(&u).plus(Self::constant(Span::of(it))));
        Ok(Self(series.plus(Self::constant(&rest * &Span::of(last))).0.scaled(&middle.sqrt()?)))
    }

    pub fn range(&self) -> Span {
        self.clone().cut_to(0).0.0.pop().unwrap_or_else(|| Span::of(0.0))
    }

    fn cut_to(mut self, degree: usize) -> Self {
        let terms = &mut self.0.0;
        for (power, term) in terms.split_off(terms.len().min(degree + 1)).iter().enumerate() {
            let lowest = if (degree + 1 + power).is_multiple_of(2) { 0.0 } else { -1.0 };
            terms[0] = &terms[0] + &(term * &Span { lo: real(lowest), hi: real(1.0) });
        }
        self
    }
}
