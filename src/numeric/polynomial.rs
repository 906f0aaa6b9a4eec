//! Polynomials with constant coefficients, and their quotients.

use crate::lanes::{Lanes, PerType};

/// Coefficients, from the constant term up.
pub type Polynomial = PerType<&'static [f64]>;

/// A quotient of two polynomials, for one type.
#[derive(Clone, Copy)]
pub struct Rational {
    pub numerator: &'static [f64],
    pub denominator: &'static [f64],
}

impl Rational {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn eval<L: Lanes>(self, x: L) -> L {
        polynomial(x, self.numerator) / polynomial(x, self.denominator)
    }
}

/// The last two steps are Horner's, since they set the rounding error. The terms above them run as two interleaved
/// chains in `x^2`, which halves their latency.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn polynomial<L: Lanes>(x: L, coefficients: &[f64]) -> L {
    if coefficients.len() < 7 {
        return horner(x, coefficients, 1);
    }
    let square = x * x;
    let upper = horner(square, &coefficients[3..], 2).mul_add(x, horner(square, &coefficients[2..], 2));
    upper.mul_add(x, coefficients[1]).mul_add(x, coefficients[0])
}

/// Horner's rule in `x^2`, on the terms in pairs. It has half the latency, and a rounding error more.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn polynomial_in_pairs<L: Lanes>(x: L, coefficients: &[f64]) -> L {
    let (square, last) = (x * x, (coefficients.len() - 1) / 2);
    let mut sum = horner(x, &coefficients[2 * last..], 1);
    for pair in (0..last).rev() {
        sum = sum.mul_add(square, x.mul_add(coefficients[2 * pair + 1], coefficients[2 * pair]));
    }
    sum
}

/// Horner's rule on every `step`th coefficient.
#[cfg_attr(not(debug_assertions), inline(always))]
fn horner<L: Lanes>(x: L, coefficients: &[f64], step: usize) -> L {
    let degree = (coefficients.len() - 1) / step;
    let mut sum = x.splat(coefficients[degree * step]);
    for power in (0..degree).rev() {
        sum = sum.mul_add(x, coefficients[power * step]);
    }
    sum
}
