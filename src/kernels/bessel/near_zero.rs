//! `J` and `Y` near one of their zeros, in 192-bit fixed point: the power series or Hankel's for orders 0 and 1, then
//! the forward recurrence. It takes a few microseconds.
//!
//! The error is `2^-125` of the envelope. An `f64` is expected to come within about `2^-70` of some zero of some order,
//! which leaves 55 bits.

use super::Kind;
use super::tables::{FIXED_EULER, FIXED_LN_2, FIXED_TWO_PI, TURNS_PER_RADIAN};
use crate::numeric::{FixedPoint, Unpacked};

type Fixed192 = FixedPoint<5, 3>;

/// Hankel's series has a term as small as `e^-2x`, and the series at zero one as large as `e^x`.
pub const HANKEL_FROM: f64 = 48.0;

/// For `x` above `n + 1/2`. From [`HANKEL_FROM`] on it lacks the factor `1 / sqrt(pi x)`, and below, `Y` lacks `2 /
/// pi`.
#[cold]
#[inline(never)]
pub fn unscaled(kind: Kind, n: u32, x: f64) -> [f64; 2] {
    let reciprocal = reciprocal(x);
    let first_two = if x < HANKEL_FROM { by_series(kind, x, reciprocal) } else { by_hankel(kind, x, reciprocal) };
    (1..=n).fold(first_two, |[previous, current], k| [current, reciprocal * (2 * k) * current - previous])[0]
        .to_double_word()
}

fn reciprocal(x: f64) -> Fixed192 {
    let parts = Unpacked::of(x);
    let significand: f64 = parts.ldexp(-parts.ilogb()).round();
    Fixed192::new(significand).recip() * Fixed192::new(significand / x)
}

/// With `t = (-x^2 / 4)^k / k!^2` and the harmonic numbers `H`, `J0` is the sum of `t`, and `Y0 pi / 2` that of
/// `(ln(x / 2) + Euler's constant - H) t`. Order 1 is minus the derivative.
fn by_series(kind: Kind, x: f64, reciprocal: Fixed192) -> [Fixed192; 2] {
    let (one, half_x) = (Fixed192::new(1.0), Fixed192::new(x / 2.0));
    let (minus_q, is_second) = (-half_x * half_x, kind == Kind::Second);
    let (mut term, mut weight) = (one, if is_second { log(x / 2.0) + FixedPoint(FIXED_EULER) } else { one });
    let (mut j0, mut value, mut slope) = (term, weight, Fixed192::ZERO);
    // Up to `HANKEL_FROM`, the first term that this leaves out is under `2^-170`.
    for k in 1..=30 + (1.75 * x) as u32 {
        term = term * minus_q / (k * k);
        weight = if is_second { weight - one / k } else { weight };
        let weighted = term * weight;
        (j0, value, slope) = (j0 + term, value + weighted, slope + weighted * (2 * k));
    }
    [value, -(if is_second { slope + j0 } else { slope }) * reciprocal]
}

/// `k ln 2 + 2 atanh(s)`, with `s` under 1/3. So 44 terms leave `3^-89`, or `2^-141`.
fn log(x: f64) -> Fixed192 {
    let parts = Unpacked::of(x);
    let (m, one) = (Fixed192::new(parts.ldexp(-parts.ilogb()).round()), Fixed192::new(1.0));
    let s = (m - one) * (m + one).recip();
    let square = s * s;
    let series = (0..44).rev().fold(Fixed192::ZERO, |sum, k| sum * square + one / (2 * k + 1));
    Fixed192::new(parts.ilogb().into()) * FixedPoint(FIXED_LN_2) + s * series * 2
}

/// `P cos - Q sin` of the phase `x - (2n + 1) pi / 4`, which for `Y` lags by a quarter turn more.
fn by_hankel(kind: Kind, x: f64, reciprocal: Fixed192) -> [Fixed192; 2] {
    let [sin, cos] = sincos(x);
    let mut phase = [cos + sin, sin - cos];
    if kind == Kind::Second {
        phase = [phase[1], -phase[0]];
    }
    [(0, phase), (1, [phase[1], -phase[0]])].map(|(order, mut phase): (u32, _)| {
        let (mut term, mut sum) = (Fixed192::new(1.0), phase[0]);
        for k in 1..=2 * HANKEL_FROM as u32 {
            term = (term * (4 * order) - term * (2 * k - 1).pow(2)) * reciprocal / (8 * k);
            if term == Fixed192::ZERO {
                break;
            }
            phase = [-phase[1], phase[0]];
            sum = sum + term * phase[0];
        }
        sum
    })
}

/// Payne and Hanek's reduction to half a turn either way, then Taylor's series, which leaves `pi^56 / 56!`, or
/// `2^-156`.
fn sincos(x: f64) -> [Fixed192; 2] {
    let Unpacked { significand, exponent, .. } = Unpacked::of(x);
    // `x = digits * 2^(64 limbs)`, so the table's limbs above this window give whole turns.
    let (limbs, shift) = (exponent.div_euclid(64), exponent.rem_euclid(64));
    let digits = u128::from(significand) << shift;
    let window = FixedPoint::<5, 0>(core::array::from_fn(|i| TURNS_PER_RADIAN[(16 - limbs) as usize + i]));
    let [.., low, middle, high] = (window * FixedPoint([digits as u64, (digits >> 64) as u64, 0, 0, 0])).0;
    let sign = if high >> 63 == 1 { u64::MAX } else { 0 };
    let angle = FixedPoint([low, middle, high, sign, sign]) * FixedPoint(FIXED_TWO_PI);

    let (minus_square, one) = (-angle * angle, Fixed192::new(1.0));
    let step = |[sin, cos]: [Fixed192; 2], k: u32| {
        [one + sin * minus_square / (2 * k * (2 * k + 1)), one + cos * minus_square / (2 * k * (2 * k - 1))]
    };
    let [sin, cos] = (1..=27).rev().fold([one; 2], step);
    [sin * angle, cos]
}
