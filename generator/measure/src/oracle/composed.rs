//! The functions that MPFR lacks. Each is estimated with a bound on its error, at a precision that rises until the
//! bound leaves one result. Like MPFR's own, each replaces its argument by that result, rounded toward zero.

use std::cmp::Ordering::{self, Equal, Less};

use rug::float::{Constant, Round};
use rug::ops::{AssignRound, Pow};
use rug::{Assign, Float};

/// A value, and how many of its last bits may be wrong.
pub type Estimate = (Float, u32);

/// `estimate` takes the argument and a precision. The true value must not be a float, or this would never end.
pub fn decide(x: &mut Float, estimate: impl Fn(&Float, u32) -> Estimate) -> Ordering {
    let mut precision = x.prec() + 64;
    loop {
        let (value, lost) = estimate(x, precision);
        let error = value.clone() >> precision.saturating_sub(lost);
        let cut = |bound: Float| Float::with_val_round(x.prec(), bound, Round::Zero).0;
        if cut(value.clone() - &error) == cut(value.clone() + &error) {
            x.assign_round(value, Round::Zero);
            return Less;
        }
        precision *= 2;
    }
}

pub fn give(x: &mut Float, value: f64) -> Ordering {
    x.assign(value);
    Equal
}

/// Nearer to zero than this, a function that tends to a constant has the same digits, which would take ever more bits
/// to decide.
pub fn away_from_zero(x: &Float, precision: u32) -> Float {
    let least = Float::with_val(precision, 1) >> (x.prec() + 8);
    Float::with_val(precision, x.abs_ref()).max(&least).copysign(x)
}

fn root_pi(precision: u32) -> Float {
    Float::with_val(precision, Constant::Pi).sqrt()
}

/// The sum of 1 and the terms that `next` makes from each one and its index, until they no longer count.
fn series(precision: u32, next: impl Fn(Float, u32) -> Float) -> Float {
    let (mut term, mut sum) = (Float::with_val(precision, 1), Float::with_val(precision, 1));
    for k in 1.. {
        term = next(term, k);
        if term.get_exp().zip(sum.get_exp()).is_some_and(|(small, large)| large - small > precision as i32) {
            break;
        }
        sum += &term;
    }
    sum
}

/// `erfc x` to a few ULP of the precision of `x`. MPFR's own is many times slower where `1 - erf x` cancels.
fn erfc(x: &Float) -> Float {
    let (precision, square) = (x.prec(), Float::with_val(2 * x.prec(), x.square_ref()));
    if *x > 0 && square > precision {
        return far_erfcx(x) * Float::with_val(precision, (-square).exp_ref());
    }
    let cancelled = if *x > 0 { (1.5 * square.to_f64()) as u32 + 8 } else { 0 };
    Float::with_val(precision, 1 - Float::with_val(precision + cancelled, x.erf_ref()))
}

/// The asymptotic series. It alternates, and its least term is `e^(-x^2)`.
fn far_erfcx(x: &Float) -> Float {
    let ratio = -x.clone().square().recip() / 2_u32;
    series(x.prec(), |term, k| term * &ratio * (2 * k - 1)) / x / root_pi(x.prec())
}

pub fn erfcx(x: &mut Float) -> Ordering {
    if !x.is_normal() {
        return give(x, (-x.to_f64()).exp());
    }
    decide(x, |x, precision| {
        // Past this it overflows in every type by far.
        let x = away_from_zero(x, precision).max(&Float::with_val(precision, -300));
        let square = Float::with_val(2 * precision, x.square_ref());
        (
            if x > 0 && square > precision {
                far_erfcx(&x)
            } else {
                erfc(&x) * Float::with_val(precision, square.exp_ref())
            },
            12,
        )
    })
}

pub fn normcdf(x: &mut Float) -> Ordering {
    if x.is_normal() { decide(x, estimate_normcdf) } else { give(x, 1.0 / (1.0 + (-x.to_f64()).exp())) }
}

/// Past the clamp the digits are the same, or the result vanishes in every type. The argument's rounding costs `x^2` ULP.
pub fn estimate_normcdf(x: &Float, precision: u32) -> Estimate {
    let x = away_from_zero(x, precision).clamp(&-400, &(1.4 * f64::from(x.prec() + 8)).sqrt());
    (erfc(&(-x / Float::with_val(precision, 2).sqrt())) / 2_u32, 24)
}

/// The positive `x` with `erf x = y`, given `y` or else `1 - y`, whichever is at most 1/2.
///
/// Halley's iteration from a bisection in `f64`. It stops when the cube of its step, times `x^2`, no longer counts.
fn inverse(target: &Float, is_complement: bool, precision: u32) -> Estimate {
    let rough = target.to_f64();
    let is_below = |x: f64| if is_complement { libm::erfc(x) > rough } else { libm::erf(x) < rough };
    let start = (0..63).rev().fold(0, |bits: u64, bit| {
        let higher = bits | 1 << bit;
        if f64::from_bits(higher) < 28.0 && is_below(f64::from_bits(higher)) { higher } else { bits }
    });
    let mut x = Float::with_val(precision, f64::from_bits(start.max(1)));
    loop {
        let excess = if is_complement { target - erfc(&x) } else { x.clone().erf() - target };
        let newton = excess * x.clone().square().exp() * root_pi(precision) / 2_u32;
        let step = newton.clone() / (newton * &x + 1_u32);
        x -= &step;
        let good_bits = step
            .get_exp()
            .zip(x.get_exp())
            .map_or(i32::MAX, |(small, large)| 3 * (large - small - 1) - 4 * large.max(0));
        let lost = (precision as i32).saturating_sub(good_bits).max(12) as u32;
        if lost <= 48 {
            return (x, lost);
        }
    }
}

/// `erfinv y`, times `-sqrt 2` for a quantile. `y` and `1 - |y|` are exact.
fn erfinv_of(y: Float, is_quantile: bool, x: &mut Float) -> Ordering {
    let (size, sign) = (y.clone().abs(), if y.is_sign_negative() == is_quantile { 1.0 } else { -1.0 });
    match () {
        () if y.is_zero() => give(x, if is_quantile { 0.0 } else { y.to_f64() }),
        () if size == 1 => give(x, sign * f64::INFINITY),
        () if size < 1 => decide(x, |_, precision| {
            let is_complement = size > 0.5;
            let (root, lost) =
                inverse(&if is_complement { 1 - size.clone() } else { size.clone() }, is_complement, precision);
            (root * Float::with_val(precision, if is_quantile { 2 } else { 1 }).sqrt() * sign, lost + 2)
        }),
        () => give(x, f64::NAN),
    }
}

/// `1 - factor x`, with bits enough to be exact for any `f64` that matters.
fn one_less(x: &Float, factor: u32) -> Float {
    Float::with_val(1100 + x.prec(), 1) - x.clone() * factor
}

pub fn erfinv(x: &mut Float) -> Ordering {
    erfinv_of(x.clone(), false, x)
}

pub fn erfcinv(x: &mut Float) -> Ordering {
    erfinv_of(one_less(x, 1), false, x)
}

pub fn normcdfinv(x: &mut Float) -> Ordering {
    erfinv_of(one_less(x, 2), true, x)
}

/// `In` if `sign` is 1, and `Jn` if it is -1. No term is above `e^|x|` times the first.
fn series_at_zero(n: u32, sign: i32, x: &Float, precision: u32) -> Estimate {
    let half_x = Float::with_val(precision, x) / 2_u32;
    let q = half_x.clone().square().max(&(Float::with_val(precision, 1) >> (x.prec() + 8))) * sign;
    let sum = series(precision, |term, k| term * &q / k / (k + n));
    let lost = (1.5 * x.to_f64().abs()) as i32 - sum.get_exp().unwrap_or(0) + 24;
    (sum * half_x.pow(n) / Float::with_val(precision, Float::factorial(n)), lost.max(24) as u32)
}

/// `I0` or `I1`: the series at zero, whose terms are all positive, or the asymptotic one, whose least term is `e^-2x`.
pub fn modified_bessel(order: u32, x: &mut Float) -> Ordering {
    if !x.is_normal() {
        return give(x, if order == 1 { x.to_f64() } else { x.to_f64().cosh() });
    }
    decide(x, |x, precision| {
        // Past this it overflows in every type by far.
        let a = Float::with_val(precision, x.abs_ref()).min(&Float::with_val(precision, 1e5));
        let magnitude = if a > precision / 2 {
            let ratio = a.clone().recip() / 8_u32;
            let sum = series(precision, |term, k| term * &ratio * ((2 * k as i32 - 1).pow(2) - 4 * order as i32) / k);
            sum * a.clone().exp() / (a * 2_u32).sqrt() / root_pi(precision)
        } else {
            series_at_zero(order, 1, x, precision).0.abs()
        };
        (if order == 1 { magnitude.copysign(x) } else { magnitude }, 14)
    })
}

/// Neumann's series for `Y0`, and its derivative, with bits added for what cancels. MPFR's own takes milliseconds.
fn near_y0_and_y1(x: &Float) -> [Float; 2] {
    let precision = x.prec() + (1.5 * x.to_f64()) as u32 + 16;
    let half_x = Float::with_val(precision, x) / 2_u32;
    let (minus_q, one) = (-half_x.clone().square(), Float::with_val(precision, 1));
    let mut weight = half_x.clone().ln() + Float::with_val(precision, Constant::Euler);
    let (mut term, mut value, mut slope) = (one.clone(), weight.clone(), one.clone());
    for k in 1_u32.. {
        term = term * &minus_q / k / k;
        weight -= one.clone() / k;
        let weighted = term.clone() * &weight;
        value += &weighted;
        slope += weighted * (2 * k) + &term;
        if term.get_exp() < Some(-(x.prec() as i32) - 32) {
            break;
        }
    }
    [value * 2_u32, -slope / half_x]
        .map(|sum| Float::with_val(x.prec(), sum / Float::with_val(precision, Constant::Pi)))
}

/// The series of `Jn` takes about `x` terms of `1.5 x` bits, which is too slow from here on.
const LONGEST_SERIES: u32 = 1000;

/// `Jn` for `|x| <= n`, from `J(n+1) Yn - Jn Y(n+1) = 2 / (pi x)`. `Y` comes from the forward recurrence, which is
/// stable for it, and `J(n+1) / Jn` from its continued fraction, whose tail lies between 0 and 1.
fn by_wronskian(n: u32, x: &Float, precision: u32) -> Estimate {
    let a = Float::with_val(precision, x.abs_ref());
    let two_over_a = 2_u32 / a.clone();
    let step = |[behind, current]: [Float; 2], k: u32| [current.clone(), current * &two_over_a * k - behind];
    let [y, next_y] = (1..=n).fold([a.clone().y0(), a.y1()], step);
    let [low, high] = [0, 1].map(|tail| {
        let terms = (n + 1..=n + 16 * precision).rev();
        let ratio = terms.fold(Float::with_val(precision, tail), |ratio, k| (two_over_a.clone() * k - ratio).recip());
        two_over_a.clone() / Float::with_val(precision, Constant::Pi) / (ratio * &y - &next_y)
    });
    let agreed = (high - &low).get_exp().zip(low.get_exp()).map_or(precision, |(gap, size)| size.abs_diff(gap));
    let lost = precision.saturating_sub(agreed) + 3 * n.ilog2() + 16;
    (if x.is_sign_negative() && n % 2 == 1 { -low } else { low }, lost)
}

/// `Jn` or `Yn`. At other orders than 0 and 1, MPFR's own can take minutes or run out of memory. So this takes the
/// series for `J` up to `x = n`, and otherwise the recurrence upward, which is stable there and loses only the bits
/// that cancel.
pub fn bessel(is_second_kind: bool, order: i32, x: &mut Float) -> Ordering {
    let n = order.unsigned_abs();
    let sign = if order < 0 && n % 2 == 1 { -1 } else { 1 };
    if n < 2 || !x.is_normal() || (is_second_kind && *x < 0) {
        let direction =
            if is_second_kind { x.yn_round(n as i32, Round::Zero) } else { x.jn_round(n as i32, Round::Zero) };
        *x *= sign;
        return direction;
    }
    decide(x, |x, precision| {
        if !is_second_kind && *x.as_abs() <= n {
            let is_short = *x.as_abs() < LONGEST_SERIES;
            let (value, lost) =
                if is_short { series_at_zero(n, -1, x, precision) } else { by_wronskian(n, x, precision) };
            return (value * sign, lost);
        }
        let x = Float::with_val(precision, x);
        let [mut behind, mut current] = match is_second_kind {
            true if x < precision / 2 + 4 => near_y0_and_y1(&x),
            true => [x.clone().y0(), x.clone().y1()],
            false => [x.clone().j0(), x.clone().j1()],
        };
        let (two_over_x, mut peak) = (2_u32 / x, behind.get_exp().max(current.get_exp()));
        for k in 1..n {
            let next = current.clone() * &two_over_x * k - behind;
            (peak, behind, current) = (peak.max(next.get_exp()), current, next);
        }
        let cancelled = peak.zip(current.get_exp()).map_or(precision, |(peak, last)| peak.abs_diff(last));
        (current * sign, cancelled + 2 * n.ilog2() + 8)
    })
}
