//! How near a double can come to a multiple of `pi / 2`.
//!
//! In one binade it is `m 2^e` for an integer `m` under `2^53`. No such multiple of `2^e 2 / pi` is nearer to an integer
//! than is that by the last denominator under `2^53` in its continued fraction.

use anyhow::Result;
use rug::Float;
use rug::float::{Constant, Round::Down};

use crate::prove::span::{PRECISION, Span, exactly, real};

/// `2^exponent 2 / pi`, less a multiple of 4.
pub fn quarter_turns_in(exponent: i32) -> Span {
    let long = PRECISION + 10 + exponent.max(0).unsigned_abs();
    let turns = (Float::with_val(long, Constant::Pi).recip() << (exponent - 1)).fract();
    let value = Float::with_val(PRECISION, turns << 2);
    &Span::at(value) + &Span::within(real(1.0) << (exponent.min(0) + 4 - PRECISION as i32))
}

/// At most the distance of any double that has this exponent.
pub fn least_distance(exponent: i32) -> Result<Float> {
    const BITS: i32 = 190;
    let turns = quarter_turns_in(exponent - 52);
    let fraction = ((turns.lo.clone().fract() << BITS).floor()) >> BITS;
    // Each distance is that of its denominator times the fraction.
    let (mut distances, mut denominators) = ([real(1.0), fraction], [real(0.0), real(1.0)]);
    loop {
        let ([before, last], [q_before, q]) = (&distances, &denominators);
        let step = Float::with_val_round(PRECISION, before / last, Down).0.floor();
        let next = Float::with_val_round(PRECISION, &step * q + q_before, Down).0;
        if next >= real(1.0) << 53 {
            let unknown = (&Span::at(turns.width()) + &Span::of(1.0).ldexp(-BITS)).ldexp(53);
            return Ok((&(&Span::at(last.clone()) - &unknown) * &Span::pi().ldexp(-1)).lo);
        }
        (distances, denominators) = ([last.clone(), exactly(before - &step * last)?], [q.clone(), next]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Muller's *Elementary Functions* gives the closest double.
    #[test]
    fn the_least_distance_is_that_of_the_known_closest_double() {
        let all = (0..1024).map(|exponent| (least_distance(exponent).unwrap().to_f64(), exponent));
        let (least, exponent) = all.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
        let distance = (real(6_381_956_970_095_103.0) << 797_u32).cos().abs().to_f64();
        assert!((least / distance - 1.0).abs() < 1e-12 && exponent == 797 + 52, "{least} at {exponent}");
    }
}
