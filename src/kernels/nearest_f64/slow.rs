//! The slow path: each function's formula in [ball arithmetic](Ball), at 128, 256 and 512 bits until the ball passes
//! its rounding test. It takes every argument, one at a time. An odd function takes only the magnitude.
//!
//! Only a result that is exactly a midpoint would fail at every precision. Of these functions `pow` alone has any, and
//! it finds them first. A cube root has none, since the cube of a midpoint has over 53 bits. The other results are
//! transcendental, unless they are 0 or 1.

use core::f64::consts::{FRAC_PI_2, FRAC_PI_4, PI};

use super::enclosures::{self as on_balls, angle, exp, far_erfc, ln, pi};
use crate::lanes::power_of_two;
use crate::numeric::{Ball, Unpacked};

/// Under this, a function with the slope 1 at zero rounds to its argument.
const TINY: f64 = power_of_two(-54);

/// The correctly rounded value of a formula, in which the named numbers are balls and `$one` is 1. If even 512 bits
/// leave it in doubt, it is the number nearest to their centre.
macro_rules! rounded {
    (|| $formula:expr) => { rounded!(| | $formula) };
    (|$($x:ident),* $(; $one:ident)?| $formula:expr) => {
        rounded!(@ 2 [$($x)*] [$($one)?] $formula)
            .or_else(|_| rounded!(@ 4 [$($x)*] [$($one)?] $formula))
            .or_else(|_| rounded!(@ 8 [$($x)*] [$($one)?] $formula))
            .unwrap_or_else(|nearest| nearest)
    };
    (@ $limbs:literal [$($x:ident)*] [$($one:ident)?] $formula:expr) => {{
        $(let $x = Ball::<$limbs>::of($x);)*
        $(let $one = Ball::<$limbs>::ONE;)?
        Ball::<$limbs>::rounded($formula)
    }};
}

pub fn sin([a]: [f64; 1]) -> f64 {
    match a {
        ..TINY => a,
        ..f64::INFINITY => rounded!(|| on_balls::sin(a, 0)),
        _ => f64::NAN,
    }
}

pub fn cos([a]: [f64; 1]) -> f64 {
    if a.is_finite() { rounded!(|| on_balls::sin(a, 1)) } else { f64::NAN }
}

pub fn tan([a]: [f64; 1]) -> f64 {
    match a {
        ..TINY => a,
        ..f64::INFINITY => rounded!(|| on_balls::sin(a, 0) / on_balls::sin(a, 1)),
        _ => f64::NAN,
    }
}

pub fn asin([a]: [f64; 1]) -> f64 {
    match a {
        ..TINY => a,
        ..1.0 => rounded!(|a; one| angle(a, ((one - a) * (one + a)).sqrt())),
        1.0 => FRAC_PI_2,
        _ => f64::NAN,
    }
}

pub fn acos([x]: [f64; 1]) -> f64 {
    match x {
        -1.0 => PI,
        -1.0..1.0 => rounded!(|x; one| angle((one - x).sqrt(), (one + x).sqrt()).ldexp(1)),
        1.0 => 0.0,
        _ => f64::NAN,
    }
}

pub fn atan([a]: [f64; 1]) -> f64 {
    atan2([a, 1.0])
}

/// The angle of `(x, a)`, for an `a` that is not negative.
pub fn atan2([a, x]: [f64; 2]) -> f64 {
    let (run, is_leftward) = (x.abs(), x.is_sign_negative());
    let flat = if is_leftward { PI } else { 0.0 };
    match (a, run) {
        _ if a.is_nan() || x.is_nan() => return f64::NAN,
        (f64::INFINITY, f64::INFINITY) => return if is_leftward { 3.0 * FRAC_PI_4 } else { FRAC_PI_4 },
        (0.0, _) | (_, f64::INFINITY) => return flat,
        (f64::INFINITY, _) | (_, 0.0) => return FRAC_PI_2,
        _ => {}
    }
    let (above, below) = (Unpacked::of(a), Unpacked::of(run));
    match above.exponent - below.exponent {
        61.. => FRAC_PI_2,
        ..-61 if is_leftward => PI,
        // The angle is just under its tangent, by less than that can be above a midpoint.
        gap @ ..-61 => {
            let significand = (((u128::from(above.significand) << 62) - 1) / u128::from(below.significand)) as u64 | 1;
            Unpacked { is_negative: false, significand, exponent: gap - 62 }.round()
        }
        _ => rounded!(|a, run| if is_leftward { pi() - angle(a, run) } else { angle(a, run) }),
    }
}

pub fn expm1([x]: [f64; 1]) -> f64 {
    match x {
        _ if x.abs() < TINY || x.is_nan() => x,
        ..-40.0 => -1.0,
        ..710.0 => rounded!(|x; one| exp(x) - one),
        _ => f64::INFINITY,
    }
}

pub fn sinh([a]: [f64; 1]) -> f64 {
    match a {
        TINY..711.0 => rounded!(|a| (exp(a) - exp(-a)).ldexp(-1)),
        711.0.. => f64::INFINITY,
        _ => a,
    }
}

pub fn cosh([a]: [f64; 1]) -> f64 {
    match a {
        ..711.0 => rounded!(|a| (exp(a) + exp(-a)).ldexp(-1)),
        711.0.. => f64::INFINITY,
        _ => a,
    }
}

pub fn tanh([a]: [f64; 1]) -> f64 {
    match a {
        TINY..20.0 => rounded!(|a; one| one - (exp(a.ldexp(1)) + one).recip().ldexp(1)),
        20.0.. => 1.0,
        _ => a,
    }
}

pub fn log1p([x]: [f64; 1]) -> f64 {
    match x {
        _ if x.abs() < TINY || x == f64::INFINITY => x,
        -1.0 => f64::NEG_INFINITY,
        -1.0.. => rounded!(|x; one| ln(one + x)),
        _ => f64::NAN,
    }
}

pub fn asinh([a]: [f64; 1]) -> f64 {
    match a {
        TINY..f64::INFINITY => rounded!(|a; one| ln(a + (a * a + one).sqrt())),
        _ => a,
    }
}

pub fn acosh([x]: [f64; 1]) -> f64 {
    match x {
        1.0 => 0.0,
        1.0..f64::INFINITY => rounded!(|x; one| ln(x + ((x - one) * (x + one)).sqrt())),
        f64::INFINITY => x,
        _ => f64::NAN,
    }
}

pub fn atanh([a]: [f64; 1]) -> f64 {
    match a {
        ..TINY => a,
        ..1.0 => rounded!(|a; one| ln((one + a) / (one - a)).ldexp(-1)),
        1.0 => f64::INFINITY,
        _ => f64::NAN,
    }
}

pub fn erf([a]: [f64; 1]) -> f64 {
    match a {
        0.0 => a,
        ..4.0 => rounded!(|a| on_balls::erf(a)),
        ..6.0 => rounded!(|a; one| one - far_erfc(a)),
        6.0.. => 1.0,
        _ => a,
    }
}

pub fn erfc([x]: [f64; 1]) -> f64 {
    match x {
        ..-6.0 => 2.0,
        ..-4.0 => rounded!(|x; one| one + one - far_erfc(-x)),
        ..4.0 => rounded!(|x; one| one - on_balls::erf(x)),
        ..27.3 => rounded!(|x| far_erfc(x)),
        27.3.. => 0.0,
        _ => x,
    }
}

pub fn cbrt([a]: [f64; 1]) -> f64 {
    if a > 0.0 && a.is_finite() { rounded!(|a| exp(ln(a) / Ball::of(3.0))) } else { a }
}

/// `a^y` for an `a` that is not negative. The caller gives the results that C fixes at 1, and NaN.
pub fn pow([a, y]: [f64; 2]) -> f64 {
    let limit = if (a < 1.0) == (y < 0.0) { f64::INFINITY } else { 0.0 };
    if a == 0.0 || a == 1.0 || !a.is_finite() || !y.is_finite() {
        return if a == 1.0 { a } else { limit };
    }
    match exact_power(a, y) {
        Some(exact) => exact.round(),
        None => rounded!(|a, y; one| match y * ln(a) {
            // From 1024 on, the exponential overflows or vanishes.
            exponent if exponent.exponent() > 10 => one.ldexp(if limit == 0.0 { -2000 } else { 2000 }),
            exponent => exp(exponent),
        }),
    }
}

/// `a^y`, if that has at most 64 bits and a moderate exponent. Every midpoint does.
///
/// With `a = m 2^e` for an odd `m`, each halving in `y` takes an exact square root of `a`. An `m` above 1 has at most five,
/// and `e` at most ten.
fn exact_power(a: f64, mut y: f64) -> Option<Unpacked> {
    let Unpacked { significand, exponent, .. } = Unpacked::of(a);
    let (mut m, mut e) = (significand >> significand.trailing_zeros(), exponent + significand.trailing_zeros() as i32);
    while f64::from(y as i16) != y {
        let root = m.isqrt();
        if root * root != m || e % 2 != 0 {
            return None;
        }
        (m, e, y) = (root, e / 2, y + y);
    }
    let significand = if m == 1 { 1 } else { m.checked_pow(u32::try_from(y as i32).ok()?)? };
    Some(Unpacked { is_negative: false, significand, exponent: 0 }.ldexp(e * y as i32))
}
