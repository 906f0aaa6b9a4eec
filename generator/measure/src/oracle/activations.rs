//! The activation functions, [composed](super::composed) of MPFR's in forms that do not cancel.

use std::cmp::Ordering;

use rug::float::Constant;
use rug::{Assign, Float};

use super::composed::{Estimate, away_from_zero, decide, estimate_normcdf, give};

/// Below this, an exponential times any float vanishes in every type.
const LEAST_EXPONENT: f64 = -1e5;

/// `1 / (1 + e^-v)`, to decide a result of `digits` bits. Past the clamp those are the same.
fn logistic(v: Float, digits: u32) -> Float {
    ((-v.clamp(&LEAST_EXPONENT, &f64::from(digits))).exp() + 1_u32).recip()
}

fn estimate_sigmoid(x: &Float, precision: u32) -> Estimate {
    (logistic(away_from_zero(x, precision), x.prec()), 4)
}

pub fn sigmoid(x: &mut Float) -> Ordering {
    if x.is_normal() { decide(x, estimate_sigmoid) } else { give(x, 1.0 / (1.0 + (-x.to_f64()).exp())) }
}

/// `x` times a gate that rises from 0 to 1.
fn gated(x: &mut Float, gate: impl Fn(&Float, u32) -> Estimate) -> Ordering {
    if !x.is_normal() {
        return give(x, if *x < 0 { -0.0 } else { x.to_f64() });
    }
    decide(x, |x, precision| {
        let (factor, lost) = gate(x, precision);
        (factor * x, lost + 1)
    })
}

pub fn silu(x: &mut Float) -> Ordering {
    gated(x, estimate_sigmoid)
}

pub fn gelu(x: &mut Float) -> Ordering {
    gated(x, estimate_normcdf)
}

/// `(1 + tanh u) / 2` is the sigmoid of `2u`. The roundings of that argument cost a few ULP times its size.
pub fn gelu_tanh(x: &mut Float) -> Ordering {
    gated(x, |x, precision| {
        let t = away_from_zero(x, precision);
        let cubic = (t.clone().square() * 44_715_u32 / 1_000_000_u32 + 1_u32) * t;
        (logistic(cubic * (8_u32 / Float::with_val(precision, Constant::Pi)).sqrt(), x.prec()), 24)
    })
}

/// The larger argument plus `ln(1 + e^-|x - y|)`. Those two cancel where the result is near zero.
pub fn logaddexp(x: &mut Float, y: &Float) -> Ordering {
    if x.is_nan() || y.is_nan() {
        return give(x, f64::NAN);
    }
    let (larger, smaller) = (x.clone().max(y), x.clone().min(y));
    if larger.is_infinite() || smaller.is_infinite() {
        return give(x, larger.to_f64() + 0.0);
    }
    decide(x, |x, precision| {
        let gap = Float::with_val(precision, &smaller - &larger).max(&Float::with_val(precision, LEAST_EXPONENT));
        // A smaller term than this leaves the same digits.
        let term = gap.exp().ln_1p().max(&(larger.clone().abs() >> (x.prec() + 8)));
        let sum = term.clone() + &larger;
        let cancelled = term.get_exp().zip(sum.get_exp()).map_or(precision, |(term, sum)| (term - sum).max(0) as u32);
        (sum, cancelled + 24)
    })
}

pub fn softplus(x: &mut Float) -> Ordering {
    logaddexp(x, &Float::new(x.prec()))
}

pub fn log_sigmoid(x: &mut Float) -> Ordering {
    let mut negated = -x.clone();
    let direction = softplus(&mut negated);
    x.assign(-negated);
    direction
}

/// From 1/4 on it is `ln(1 + (2x - 1) / (1 - x))`, where both differences are exact.
pub fn logit(x: &mut Float) -> Ordering {
    if !(*x > 0 && *x < 1) || *x == 0.5 {
        return give(x, (x.to_f64() / (1.0 - x.to_f64())).ln());
    }
    decide(x, |x, precision| {
        let rest = Float::with_val(precision, 1 - x);
        (if *x < 0.25 { (x / rest).ln() } else { ((Float::with_val(precision, x) * 2_u32 - 1_u32) / rest).ln_1p() }, 6)
    })
}
