//! Each function and operator of a formula, extended from numbers to enclosures.

use itertools::Itertools;
use rug::Float;
use rug::float::Round::Zero;
use rug::ops::{AddAssignRound, DivAssignRound, MulAssignRound, PowAssignRound};

use super::enclosure::Enclosure::{self, Between, Exactly, Indeterminate, Unknown};
use crate::oracle::mpfr;
use model::definition::Oracle;
use model::definition::formula::Operator::{self, *};

/// Reducing an angle takes as many bits of pi as it has before the point.
const WIDEST_ANGLE: i32 = 20_000;

pub fn call(function: Oracle, x: Enclosure) -> Enclosure {
    use Oracle::*;
    let Between(lo, hi) = &x else {
        return if let Exactly(x) = x { at_number(function, x) } else { x };
    };
    let number = |value: f64| Float::with_val(lo.prec(), value);
    let at_ends = || [lo, hi].map(|end| at_number(function, end.clone()));
    let monotonic = || match at_ends() {
        // Each bounded domain holds 1/2, so this interval misses the domain.
        [nan, other] if nan.is_nan() && other.is_nan() && !(*lo < 0.5 && *hi > 0.5) => nan,
        ends => Enclosure::hull(&ends),
    };
    // The factor 2 covers the roundings in the radius.
    let with_slope = |steepest: Float| {
        let radius = (hi.clone() - lo) * steepest * 2_u32;
        match radius < 1 {
            true => operate(Operator::Add, at_number(function, lo.clone()), Between(-radius.clone(), radius)),
            false => Unknown,
        }
    };
    match function {
        Cosh | Fabs | I0 | Rcbrt | Recip if x.straddles_zero() => Unknown,
        Sin | Cos if hi.clone() - lo < 3 && !(function == Cos && x.straddles_zero()) => {
            // It turns once at most, and at no rational number.
            let rises = |end: &Float| match function {
                Sin => Float::with_val(8, end.cos_ref()).is_sign_positive(),
                _ => Float::with_val(8, end.sin_ref()).is_sign_negative(),
            };
            let [first, last] = at_ends();
            match first {
                Unknown => Unknown,
                _ if rises(lo) == rises(hi) => Enclosure::hull(&[first, last]),
                _ => Enclosure::hull(&[first, last, Exactly(number(if rises(lo) { 1.0 } else { -1.0 }))]),
            }
        }
        Sin | Cos | J0 | J1 => with_slope(number(1.0)),
        Sinpi | Cospi => with_slope(number(4.0)),
        Y0 | Y1 if *lo > 0 => with_slope((lo.clone().recip() + 1_u32).square()),
        Y0 | Y1 if *hi <= 0 => Exactly(number(f64::NAN)),
        Y0 | Y1 => Unknown,
        Tan => operate(Divide, call(Sin, x.clone()), call(Cos, x)),
        Tanpi => operate(Divide, call(Sinpi, x.clone()), call(Cospi, x)),
        Lgamma | Tgamma => {
            // Between two poles the slope of lgamma, which is digamma, only rises.
            let rises = |end: &Float| *end > 2 || Float::with_val(32, end.digamma_ref()) > 0;
            if is_between_poles(lo, hi) && rises(lo) == rises(hi) { monotonic() } else { Unknown }
        }
        Digamma if is_between_poles(lo, hi) => monotonic(),
        Digamma => Unknown,
        // Each turns once, between these two.
        Gelu | GeluTanh | Silu if *lo < -0.7 && *hi > -1.3 => with_slope(number(1.2)),
        Saturate => operate(Min, operate(Max, x.clone(), Exactly(number(0.0))), Exactly(number(1.0))),
        Ceil | Floor | Logb | Rint | Round | Trunc => {
            let inside = [(lo, hi), (hi, lo)].map(|(end, other)| {
                let mut inside = Float::with_val(end.prec() + 8, end);
                inside.next_toward(other);
                at_number(function, inside)
            });
            match Enclosure::hull(&inside) {
                Exactly(step) if !(function == Logb && x.straddles_zero()) => {
                    Enclosure::of_rounded(Float::with_val_round(lo.prec(), step, Zero))
                }
                _ => Unknown,
            }
        }
        _ => monotonic(),
    }
}

/// Of the gamma function.
fn is_between_poles(lo: &Float, hi: &Float) -> bool {
    *lo > 0 || (!lo.is_integer() && !hi.is_integer() && holds_no_integer(lo, hi))
}

fn holds_no_integer(lo: &Float, hi: &Float) -> bool {
    hi.clone().ceil() - lo.clone().floor() <= 1
}

/// The composed oracles are made for the numbers of a type. These limits keep them to what they get right.
fn at_number(function: Oracle, mut x: Float) -> Enclosure {
    use Oracle::*;
    let exponent = x.get_exp();
    // Far beyond every type's range, they give only some number that is as far out.
    let true_value_towards = match function {
        _ if !x.is_finite() => None,
        Erfcx if x < -300 => Some(f64::INFINITY),
        I0 | I1 if *x.as_abs() > 1e5 => Some(f64::INFINITY),
        Gelu | Normcdf if x < -100 => Some(0.0),
        GeluTanh if x < -50 => Some(0.0),
        Sigmoid | Silu | Softplus if x < -1e4 => Some(0.0),
        LogSigmoid if x > 1e4 => Some(0.0),
        _ => None,
    };
    match function {
        Sin | Cos | Tan | J0 | J1 | Y0 | Y1 if exponent > Some(WIDEST_ANGLE) => return Unknown,
        Erfinv | Erfcinv | Normcdfinv if x.prec() > 1000 || exponent.is_some_and(|it| it < -1074) => return Unknown,
        _ => {}
    }
    let direction = mpfr::unary(function).expect("the parser takes no other function")(&mut x);
    match true_value_towards {
        Some(factor) => Enclosure::hull(&[Exactly(x.clone() * factor), Enclosure::of_rounded((x, direction))]),
        None => Enclosure::of_rounded((x, direction)),
    }
}

pub fn operate(operator: Operator, left: Enclosure, right: Enclosure) -> Enclosure {
    let [a, b] = match left.both_known(right) {
        Ok([Exactly(a), Exactly(b)]) => return on_numbers(operator, a, &b),
        Ok([nan, _] | [_, nan]) if nan.is_nan() => return nan,
        Ok(known) => known,
        Err(doubt) => return doubt,
    };
    match operator {
        Divide if b.straddles_zero() => Unknown,
        Hypot | Atan2 if a.straddles_zero() || b.straddles_zero() => Unknown,
        Power if a.straddles_zero() => Unknown,
        Power if a.ends().is_some_and(|(lo, _)| *lo < 0) => power_of_negative(a, b),
        Max if a.is_at_most(&b) => b,
        Max if b.is_at_most(&a) => a,
        // The result may be an end itself.
        Max => match at_corners(Max, &a, &b) {
            Between(mut lo, hi) => {
                lo.next_down();
                Enclosure::between(lo, hi)
            }
            other => other,
        },
        Min => -operate(Max, -a, -b),
        _ => at_corners(operator, &a, &b),
    }
}

/// For an operator that is monotonic in each argument there.
fn at_corners(operator: Operator, a: &Enclosure, b: &Enclosure) -> Enclosure {
    let corners = a.distinct_ends().cartesian_product(b.distinct_ends());
    Enclosure::hull(&corners.map(|(a, b)| on_numbers(operator, a.clone(), b)).collect_vec())
}

fn power_of_negative(base: Enclosure, exponent: Enclosure) -> Enclosure {
    let (lo, hi) = exponent.ends().expect("it is known");
    match &exponent {
        Exactly(power) if power.is_integer() => {
            let is_odd = !(power.clone() / 2_u32).is_integer();
            let magnitude = at_corners(Power, &-base, &exponent);
            if is_odd { -magnitude } else { magnitude }
        }
        _ if holds_no_integer(lo, hi) => Exactly(Float::with_val(lo.prec(), f64::NAN)),
        _ => Unknown,
    }
}

fn on_numbers(operator: Operator, mut a: Float, b: &Float) -> Enclosure {
    let has_nan = a.is_nan() || b.is_nan();
    let direction = match operator {
        Add => a.add_assign_round(b, Zero),
        Subtract => a.add_assign_round(&*b.as_neg(), Zero),
        Multiply => a.mul_assign_round(b, Zero),
        Divide => a.div_assign_round(b, Zero),
        Power => a.pow_assign_round(b, Zero),
        Hypot => a.hypot_round(b, Zero),
        Atan2 => a.atan2_round(b, Zero),
        Max | Min | LogAddExp if has_nan => return Exactly(a + b),
        Max => a.max_round(b, Zero),
        Min => a.min_round(b, Zero),
        LogAddExp => {
            let (larger, smaller) = (a.clone().max(b), a.min(b));
            if larger.is_infinite() {
                return Exactly(larger);
            }
            let ratio = call(Oracle::Exp, on_numbers(Subtract, smaller, &larger));
            return operate(Add, Exactly(larger), call(Oracle::Log1p, ratio));
        }
    };
    if a.is_nan() && !has_nan && operator != Power { Indeterminate } else { Enclosure::of_rounded((a, direction)) }
}
