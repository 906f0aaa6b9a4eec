//! The elementary functions on [balls](Ball), each by a reduction and a power series.

use super::tables::{LONG_LN_2, LONG_QUARTER_PI, LONG_TWO_OVER_PI};
use crate::numeric::{Ball, Unpacked};

pub fn pi<const N: usize>() -> Ball<N> {
    Ball::of_fraction(&LONG_QUARTER_PI, 0).ldexp(2)
}

/// For `|x|` under `2^20`.
pub fn exp<const N: usize>(x: Ball<N>) -> Ball<N> {
    let n = (x * Ball::of(core::f64::consts::LOG2_E)).nearest_integer();
    (x - Ball::of_integer(n) * Ball::of_fraction(&LONG_LN_2, 0)).series(|k| (1, k)).ldexp(n as i32)
}

/// For a positive `x`, which is `2^k (1 + s) / (1 - s)` with `|s|` under 0.18: `k ln 2 + 2 atanh s`.
pub fn ln<const N: usize>(x: Ball<N>) -> Ball<N> {
    let k = (x * x).exponent() >> 1;
    let s = (x.ldexp(-k) - Ball::ONE) / (x.ldexp(-k) + Ball::ONE);
    Ball::of_integer(k.into()) * Ball::of_fraction(&LONG_LN_2, 0) + s.ldexp(1) * (s * s).series(odd_reciprocals)
}

/// `sin(x + quadrants * pi / 2)`. Those bits of `2 / pi` whose product with `x` is a whole turn are skipped, as in Payne
/// and Hanek's method.
pub fn sin<const N: usize>(x: f64, quadrants: i64) -> Ball<N> {
    let turns = Ball::of(x) * Ball::of_fraction(&LONG_TWO_OVER_PI, (Unpacked::of(x).exponent - 2).max(0));
    let n = turns.nearest_integer();
    let r = (turns - Ball::of_integer(n)) * pi().ldexp(-1);
    let magnitude = match (n + quadrants) & 1 {
        0 => r * (-r * r).series(|k| (1, 2 * k * (2 * k + 1))),
        _ => (-r * r).series(|k| (1, 2 * k * (2 * k - 1))),
    };
    if (n + quadrants) & 2 == 0 { magnitude } else { -magnitude }
}

/// The angle of the point `(x, y)` in the first quadrant. Adding its distance to `x` halves the angle.
pub fn angle<const N: usize>(y: Ball<N>, x: Ball<N>) -> Ball<N> {
    const HALVINGS: i32 = 3;
    let tangent = y / (0..HALVINGS).fold(x, |x, _| x + (x * x + y * y).sqrt());
    tangent.ldexp(HALVINGS) * (-tangent * tangent).series(odd_reciprocals)
}

/// For a positive `x`, by the series whose terms are all positive: `2x e^(-x^2) / sqrt(pi)` times the sum of
/// `(2 x^2)^k / (2k + 1)!!`.
pub fn erf<const N: usize>(x: Ball<N>) -> Ball<N> {
    x.ldexp(1) * exp(-x * x) / pi().sqrt() * (x * x).ldexp(1).series(|k| (1, 2 * k + 1))
}

/// For an `x` from 4 on, by Laplace's continued fraction `1 / (1 + w / (1 + 2w / (1 + ...)))` in `w = 1 / (2 x^2)`. Its
/// terms are positive, so its value lies between any two successive convergents.
pub fn far_erfc<const N: usize>(x: Ball<N>) -> Ball<N> {
    let w = (x * x).ldexp(1).recip();
    // The last two convergents, which differ by `gap` over the product of their denominators.
    let (mut numerators, mut denominators) = ([Ball::ONE; 2], [Ball::ONE, Ball::ONE + w]);
    let (mut term, mut gap) = (w, w);
    while gap.exponent() - 2 * denominators[0].exponent() > -Ball::<N>::BITS {
        term = term + w;
        gap = gap * term;
        [numerators, denominators] = [numerators, denominators].map(|[older, last]| [last, last + term * older]);
    }
    let fraction = (numerators[1] / denominators[1]).widened(gap / (denominators[0] * denominators[1]));
    exp(-x * x) * fraction / (x * pi().sqrt())
}

/// The ratios of 1, 1/3, 1/5 and so on.
fn odd_reciprocals(k: u64) -> (u64, u64) {
    (2 * k - 1, 2 * k + 1)
}
