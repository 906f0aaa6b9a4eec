//! The screen for functions that oscillate, at arguments so large that a polynomial would cover few of them.
//!
//! Within a binade `x` is an integer times one ULP, so its phase is that integer times a constant, in fixed point.

use std::f64::consts::{FRAC_2_PI, TAU};

use libm::scalbn;
use rug::Float;
use rug::float::Constant;

use super::UNKNOWN;
use crate::run::vectorised;
use model::definition::Oracle;
use model::number::Type;

/// From here on a polynomial covers too little, and Hankel's series for a Bessel function is accurate.
const FAR: f64 = 512.0;
/// The phase is known to `2^-61`, which is not enough for a value below this.
const NEAR_ZERO: f64 = 1.0 / 65536.0;

pub struct Wave {
    oracle: Oracle,
    ty: Type,
    ulp: f64,
    /// The phase of one ULP, in `2^-128` of a turn.
    step: u128,
}

impl Wave {
    /// For the binade of `x`, if the function is a wave there.
    pub fn new(oracle: Oracle, ty: Type, x: f64) -> Option<Self> {
        let oscillates = match oracle {
            Oracle::Sin | Oracle::Cos | Oracle::Sincos | Oracle::Tan | Oracle::J0 | Oracle::J1 => true,
            Oracle::Y0 | Oracle::Y1 => x > 0.0,
            _ => false,
        };
        (oscillates && x.is_finite() && x.abs() >= FAR).then_some(())?;
        let ulp_exponent = libm::ilogb(x) - ty.fraction_bits() as i32;
        let mut turns = Float::with_val(512, Constant::Pi).recip() << (ulp_exponent - 1);
        let step = (0..4).fold(0, |step, _| {
            turns.fract_mut();
            turns <<= 32;
            step << 32 | u128::from(turns.clone().floor().to_f64() as u32)
        });
        Some(Self { oracle, ty, ulp: scalbn(1.0, ulp_exponent), step })
    }

    /// From `first` upwards, which for negative numbers is towards zero.
    pub fn fill(&self, first: u64, is_negative: bool, columns: &mut [Vec<f64>]) {
        let (x, ulp) = (self.ty.value(first).abs(), self.ulp);
        let (sign, stride) = if is_negative { (-1.0, self.step.wrapping_neg()) } else { (1.0, self.step) };
        // A Bessel function goes as a cosine that lags by some eighths of a turn.
        let lag = match self.oracle {
            Oracle::J0 => 1 << 125,
            Oracle::J1 | Oracle::Y0 => 3 << 125,
            Oracle::Y1 => 5 << 125,
            _ => 0,
        };
        let mut phase = self.step.wrapping_mul((x / ulp) as u128).wrapping_sub(lag);
        // Each phase waits in its slot, as bits, for the vector loops below.
        for slot in &mut columns[0] {
            *slot = f64::from_bits((phase >> 64) as u64);
            phase = phase.wrapping_add(stride);
        }
        vectorised(
            #[inline(always)]
            || match (self.oracle, columns) {
                (Oracle::Sincos, [sines, cosines]) => {
                    for (sin_slot, cos_slot) in sines.iter_mut().zip(cosines) {
                        let (sin, cos) = sin_cos(*sin_slot);
                        (*sin_slot, *cos_slot) = (known(sin, sign * sin), known(cos, cos));
                    }
                }
                (Oracle::Sin, columns) => each(&mut columns[0], |_, sin, _| known(sin, sign * sin)),
                (Oracle::Cos, columns) => each(&mut columns[0], |_, _, cos| known(cos, cos)),
                (Oracle::Tan, columns) => each(&mut columns[0], |_, sin, cos| known(sin * cos, sign * sin / cos)),
                (oracle, columns) => {
                    let (mu, parity) = if matches!(oracle, Oracle::J1 | Oracle::Y1) { (4.0, sign) } else { (0.0, 1.0) };
                    each(&mut columns[0], |index, sin, cos| {
                        hankel(mu, x + sign * index * ulp, parity * sin, parity * cos)
                    });
                }
            },
        );
    }
}

#[inline(always)]
fn each(slots: &mut [f64], value: impl Fn(f64, f64, f64) -> f64) {
    for (index, slot) in slots.iter_mut().enumerate() {
        let (sin, cos) = sin_cos(*slot);
        *slot = value(f64::from(index as i32), sin, cos);
    }
}

#[inline(always)]
fn known(size: f64, value: f64) -> f64 {
    if size.abs() < NEAR_ZERO { UNKNOWN } else { value }
}

/// Taylor's series, on the nearest quarter turn of a phase whose bits count `2^-64` of a turn.
#[inline(always)]
fn sin_cos(phase: f64) -> (f64, f64) {
    const RECIPROCAL_FACTORIALS: [f64; 18] = {
        let (mut terms, mut n) = ([1.0; 18], 1);
        while n < terms.len() {
            terms[n] = terms[n - 1] / n as f64;
            n += 1;
        }
        terms
    };
    let shifted = phase.to_bits().wrapping_add(1 << 61);
    let (quadrant, rest) = (shifted >> 62, shifted & ((1 << 62) - 1));
    // In two halves, since AVX2 converts only 32-bit integers.
    let (upper, lower) = (f64::from((rest >> 31) as i32 - (1 << 30)), f64::from(rest as i32 & i32::MAX));
    let r = (upper * (1_u64 << 31) as f64 + lower) * (TAU / (1_u128 << 64) as f64);
    let minus_square = -r * r;
    let (mut sin, mut cos) = (0.0, 0.0);
    for pair in RECIPROCAL_FACTORIALS.as_chunks::<2>().0.iter().rev() {
        (cos, sin) = (cos * minus_square + pair[0], sin * minus_square + pair[1]);
    }
    let (sin, cos) = if quadrant & 1 == 0 { (sin * r, cos) } else { (cos, -sin * r) };
    if quadrant & 2 == 0 { (sin, cos) } else { (-sin, -cos) }
}

/// Hankel's expansion, given four times the square of the order, and the sine and cosine of the phase.
#[inline(always)]
fn hankel(mu: f64, x: f64, sin: f64, cos: f64) -> f64 {
    let t = 1.0 / (8.0 * x);
    let z = t * t;
    // Term k is the last one times `factor(k) * t`.
    let factor = |k: f64| (mu - (2.0 * k - 1.0) * (2.0 * k - 1.0)) / k;
    let nest = |k: f64, inner: f64| 1.0 - z * (factor(k) * factor(k + 1.0)) * inner;
    let (p, q) = (nest(1.0, nest(3.0, nest(5.0, 1.0))), t * factor(1.0) * nest(2.0, nest(4.0, nest(6.0, 1.0))));
    let wave = p * cos - q * sin;
    known(wave, wave * (FRAC_2_PI * 8.0 * t).sqrt())
}
