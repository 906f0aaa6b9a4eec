//! `j0`, `j1`, `y0` and `y1` on vectors, in `f64` for every type. Each of three methods runs only if a lane needs it.
//!
//! - Up to 28, a piecewise polynomial. A piece near a zero is centred on the nearest float to it, so nothing cancels.
//! - Below 1/4, `Y` is a series with its logarithm and its pole.
//! - From 28 on, with `w = 1 / x^2` and the order `n`, the amplitude is `sqrt(2 / (pi x)) (1 + w M(w))`, and the phase is
//!   `x - (2n + 1) pi / 4 + ((4n - 1) / 8 + w A(w)) / x`.
//!
//! The budget is 1.2 ULP. The [one-lane kernels](super::any_order) take the special values, the tiny arguments of `Y`,
//! and those from 28 on that are very near a zero: at most one in 5,000.

use super::Kind;
use super::low_order::rsqrt_of_pi_times;
use super::tables::{
    AMPLITUDE_0, AMPLITUDE_1, J0_PIECES, J1_PIECES, PHASE_0, PHASE_1, QUARTER_PI, SMALL_J0, SMALL_J1, SMALL_Y0,
    SMALL_Y1, TWO_OVER_PI, Y0_PIECES, Y1_PIECES,
};
use crate::kernels::{ROOT_TWO, extra_precise_log, reduce_half_pi, scaled_sincos_of_reduced};
use crate::lanes::{Float, Lanes, in_f64, patch, power_of_two};
use crate::numeric::{DoubleWord, polynomial};

const PIECES_FROM: f64 = 0.25;
const PIECES_TO: f64 = 28.0;

/// The pieces or the phase, at `|x|`. Budget: 1.2 ULP.
#[inline(always)]
pub fn usual_j0<L: Lanes>(x: L) -> L {
    of_positive(Kind::First, false, x.abs())
}

/// Likewise, with the sign of `x`.
#[inline(always)]
pub fn usual_j1<L: Lanes>(x: L) -> L {
    of_positive(Kind::First, true, x.abs()).mulsign(x)
}

/// The series, the pieces or the phase, for an `x` above `2^-500`. Budget: 1.2 ULP.
#[inline(always)]
pub fn usual_y0<L: Lanes>(x: L) -> L {
    of_positive(Kind::Second, false, x)
}

/// Likewise.
#[inline(always)]
pub fn usual_y1<L: Lanes>(x: L) -> L {
    of_positive(Kind::Second, true, x)
}

#[inline(always)]
fn of_positive<L: Lanes>(kind: Kind, is_order_one: bool, x: L) -> L {
    in_f64!(|x| {
        let (first, declined) = (if kind == Kind::First { 0.0 } else { PIECES_FROM }, x.splat(f64::NAN));
        let near = patch!(declined, x.ge(first) & x.lt(PIECES_TO), by_pieces(kind, is_order_one, x, L::Float::WIDTH));
        let result = patch!(near, x.ge(PIECES_TO), by_phase(kind, is_order_one, x));
        if kind == Kind::First {
            return [result];
        }
        // Above `2^-500`, the square of `x` is a normal number.
        patch!(result, x.gt(power_of_two(-500)) & x.lt(PIECES_FROM), y_by_series(is_order_one, x))
    })
}

/// The pieces are the quarter binades up to 2, and then half a unit wide.
///
/// Budget, in ULP: the terms past the linear one 0.7 beside the first zero, the last sum 0.5.
#[cfg_attr(not(debug_assertions), inline(always))]
fn by_pieces<W: Lanes<Float = f64>>(kind: Kind, is_order_one: bool, x: W, bits: u32) -> W {
    let quarters = (x.max(PIECES_FROM).min(2.0).to_bits() - x.splat(PIECES_FROM).to_bits()) >> (f64::FRACTION_BITS - 2);
    let halves = x.max(2.0).mul_add(2.0, -4.0).floor() + f64::SHIFTER;
    let pieces = match (kind, is_order_one) {
        (Kind::First, false) => &J0_PIECES,
        (Kind::First, true) => &J1_PIECES,
        (Kind::Second, false) => &Y0_PIECES,
        (Kind::Second, true) => &Y1_PIECES,
    };
    pieces.eval(quarters + halves.to_bits(), x, bits).rounded()
}

/// The leading term is in two words, and the rest is under a tenth of it. Budget, in ULP: the rest 0.3, the last sum
/// 0.5.
#[cfg_attr(not(debug_assertions), inline(always))]
fn y_by_series<W: Lanes<Float = f64>>(is_order_one: bool, x: W) -> W {
    let (log, z) = (extra_precise_log(x) * TWO_OVER_PI, x * x);
    if !is_order_one {
        return log.hi + (log.hi * z).mul_add(polynomial(z, SMALL_J0), polynomial(z, SMALL_Y0) + log.lo);
    }
    let pole = DoubleWord::constant(x, TWO_OVER_PI).div_unnormalised(DoubleWord::exact(-x));
    pole.hi + x.mul_add(log.hi.mul_add(polynomial(z, SMALL_J1), polynomial(z, SMALL_Y1)), pole.lo)
}

/// The phase is good to six roundings of its last term, so a lane where it is under 32 times that term is declined.
///
/// Budget, in ULP: the phase 0.2, its sine 0.16, the product 0.5.
#[cfg_attr(not(debug_assertions), inline(always))]
fn by_phase<W: Lanes<Float = f64>>(kind: Kind, is_order_one: bool, x: W) -> W {
    // The slope is `(4n - 1) / 8`.
    let (slope, phases, amplitudes) =
        if is_order_one { (0.375, PHASE_1, AMPLITUDE_1) } else { (-0.125, PHASE_0, AMPLITUDE_0) };
    // Further out the corrections are negligible, and their powers would underflow.
    let clamped = DoubleWord::exact(x.min(power_of_two(120)));
    let (leading, reciprocal) =
        (DoubleWord::exact(x.splat(slope)).div_unnormalised(clamped), x.splat(1.0) / clamped.hi);
    let w = reciprocal * reciprocal;
    let last = (w * reciprocal) * polynomial(w, phases);

    let (r, quadrant) = reduce_half_pi(x);
    let sum = r + DoubleWord { hi: leading.hi, lo: leading.lo + last };
    let phase = sum - DoubleWord::constant(x, QUARTER_PI).mulsign(sum.hi);
    let lag = u64::from(is_order_one) + u64::from(kind == Kind::Second);
    // Only its last two bits count, so the 5 is a 1 that `lag` cannot take below zero.
    let quadrant = quadrant + x.splat_bits(5 - lag) - (sum.hi.to_bits() >> (f64::WIDTH - 1));

    let envelope = rsqrt_of_pi_times(x) * ROOT_TWO.f64;
    let amplitude =
        DoubleWord::fast_two_sum(envelope.hi, (envelope.hi * w).mul_add(polynomial(w, amplitudes), envelope.lo));
    let [value, _] = scaled_sincos_of_reduced(x, phase, quadrant, amplitude);
    // Beside a zero, the rounding of `last` and the absolute error of the reduction are no longer small beside the phase.
    value.replace_if(phase.hi.abs().lt(last.abs().mul_add(32.0, power_of_two(-45))), f64::NAN)
}
