//! `w log z` in fixed point, for the exponents of `cpow` that would leave no digits of a logarithm in two words.
//!
//! The logarithm comes from the series of `atanh` and `atan`, to `2^-180`. So an exponent under `2^120` leaves `2^-60`.
//! It takes some tens of microseconds.

use crate::numeric::{FixedPoint, Unpacked};

type Fixed = FixedPoint<6, 3>;

/// The real part of `(c + id) log(x + iy)`, and its imaginary part in half turns modulo 2, each as the sum of two
/// `f64`. `x + iy` is finite and not zero.
#[cold]
#[inline(never)]
pub fn exponent_and_half_turns(x: f64, y: f64, c: f64, d: f64) -> [[f64; 2]; 2] {
    // Hutton's formula.
    let (one, pi) = (Fixed::new(1.0), (atan(Fixed::new(1.0) / 3) * 2 + atan(Fixed::new(1.0) / 7)) * 4);
    let binade = Unpacked::of(x.abs().max(y.abs())).ilogb();
    let [larger, smaller] =
        [x.abs().max(y.abs()), x.abs().min(y.abs())].map(|part| Fixed::new(Unpacked::of(part).ldexp(-binade).round()));
    let ratio = smaller * larger.recip();
    let log_modulus = Fixed::new(binade.into()) * log(one * 2) + log(larger) + log(one + ratio * ratio) / 2;

    // In half turns, which are exact on the axes and the diagonals. 0.4142 is `tan(pi / 8)`, where both ways take the
    // same tangent.
    let in_octant = match ratio.to_f64() < 0.4142 {
        true => atan(ratio) * pi.recip(),
        false => one / 4 - atan((larger - smaller) * (larger + smaller).recip()) * pi.recip(),
    };
    let in_quadrant = if y.abs() > x.abs() { one / 2 - in_octant } else { in_octant };
    let above_axis = if x < 0.0 { one - in_quadrant } else { in_quadrant };
    let angle = if y.is_sign_negative() { -above_axis } else { above_axis };

    let (c, d) = (Fixed::new(c), Fixed::new(d));
    let [low, middle, high, whole, ..] = (angle * c + log_modulus * d * pi.recip()).0;
    let half_turns: Fixed = FixedPoint([low, middle, high, whole & 1, 0, 0]);
    [log_modulus * c - angle * pi * d, half_turns].map(Fixed::to_double_word)
}

/// For `1 <= x <= 2`.
fn log(x: Fixed) -> Fixed {
    let s = (x - Fixed::new(1.0)) * (x + Fixed::new(1.0)).recip();
    odd_series(s, s * s) * 2
}

/// For `|x| <= 0.415`.
fn atan(x: Fixed) -> Fixed {
    odd_series(x, -(x * x))
}

/// `x (1 + q / 3 + q^2 / 5 + ...)`. For `|q| <= 0.415^2`, the terms that it leaves out are under `2^-192`.
fn odd_series(x: Fixed, q: Fixed) -> Fixed {
    x * (0..76).rev().fold(Fixed::ZERO, |sum, k| sum * q + Fixed::new(1.0) / (2 * k + 1))
}
