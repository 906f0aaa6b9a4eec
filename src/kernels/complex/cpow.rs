//! `cpow`, on one lane: `z^w = e^(w log z)`, with the logarithm to `2^-66`, so that an exponent of 1000 leaves 56 bits.
//!
//! The budget is relative to the result's modulus, in units of `2u`: the exponent 0.2, the exponential 0.1, rounding
//! both parts 0.5 or, near underflow, 0.7.
//!
//! A tiny phase gets an exponent of its own, so that the smaller part does not go through a subnormal number.
//!
//! A larger exponent takes [a longer logarithm](super::large_power). From `2^120` on, the result is NaN unless its
//! phase is exact, or it is sure to overflow or underflow.

use super::large_power::exponent_and_half_turns;
use super::{exactly, is_finite, is_infinite};
use crate::kernels::extended::{self, PI};
use crate::kernels::{EXP_SATURATION_LIMIT, exp_of_double_word, extended_log, reduce_half_turns};
use crate::lanes::{OneLane, power_of_two};
use crate::numeric::{DoubleWord, Scaled, Unrounded};

/// The largest parts of an exponent for which the logarithm in two words will do, and that in fixed point.
const DOUBLE_WORD_LIMIT: f64 = 1024.0;
const FIXED_POINT_LIMIT: f64 = power_of_two(120);
/// Under `2^this`, the second word of a phase is near underflow.
const TINY_PHASE: i32 = -900;

/// `(x + iy)^(c + id)`: the special values, the exponent and the phase by the size of `c` and `d`, and then the
/// exponential times the cosine and sine.
#[inline(always)]
pub fn cpow<L: OneLane>(x: L, y: L, c: L, d: L) -> [Unrounded; 2] {
    let (is_zero, has_infinity) = (x.eq(0.0) && y.eq(0.0), is_infinite(x) || is_infinite(y));
    if c.eq(0.0) && d.eq(0.0) {
        return exactly(1.0, 0.0);
    }
    if !(is_finite(c) && is_finite(d))
        || (!has_infinity && (x.is_nan() || y.is_nan()))
        || ((is_zero || has_infinity) && c.eq(0.0))
    {
        return exactly(f64::NAN, f64::NAN);
    }
    if is_zero || has_infinity {
        return if is_zero == c.gt(0.0) { exactly(0.0, 0.0) } else { exactly(f64::INFINITY, f64::NAN) };
    }
    let (size, pi) = (c.abs().max(d.abs()), DoubleWord::constant(x, PI));
    let (exponent_re, turns) = if size.gt(DOUBLE_WORD_LIMIT) && size.lt(FIXED_POINT_LIMIT) {
        let [exponent_re, turns] = exponent_and_half_turns(x.value(), y.value(), c.value(), d.value());
        (DoubleWord::constant(x, exponent_re).normalised(), DoubleWord::constant(x, turns).normalised())
    } else {
        // Scaled so that no product overflows. That leaves every result below as it is.
        let scale = if size.gt(power_of_two(900)) { power_of_two(-120) } else { 1.0 };
        let ([log_modulus, angle], c, d) = (logarithm(x, y), c * scale, d * scale);
        let exponent_re = log_modulus * c - angle * pi * d;
        let is_phase_exact = is_on_axis_or_diagonal(x, y) && d.eq(0.0) || x.eq(1.0) && y.eq(0.0);
        if size.ge(FIXED_POINT_LIMIT) && !is_phase_exact {
            let doubt = size * scale * power_of_two(-60);
            return match () {
                () if exponent_re.hi.lt(-doubt) => exactly(0.0, 0.0),
                () if exponent_re.hi.gt(doubt) => exactly(f64::INFINITY, f64::NAN),
                () => exactly(f64::NAN, f64::NAN),
            };
        }
        (exponent_re, angle * c + log_modulus / pi * d)
    };

    let (exp, reduced) = exp_of_double_word(DoubleWord {
        hi: exponent_re.hi.clamp_magnitude(EXP_SATURATION_LIMIT.f64),
        lo: exponent_re.lo.clamp_magnitude(0.25),
    });
    let (f, quadrant) = reduce_half_turns(turns.hi);
    // The second word of a huge phase is not small, and would leave the range of the polynomials.
    let (mut phase, mut binades) = (DoubleWord::two_sum(f, turns.lo.clamp_magnitude(0.01)) * pi, 0);
    if size.le(DOUBLE_WORD_LIMIT) && phase.hi.abs().lt(power_of_two(TINY_PHASE)) {
        // The sine is linear here, so the smaller part can take the rest of the phase's exponent.
        let tiny = tiny_phase(x, y, c, d);
        if !tiny.is_zero() {
            (phase, binades) = (tiny.in_units_of(tiny.exponent + 100.0), tiny.exponent.value() as i32 + 100);
        }
    }
    let [sin, cos] = extended::sincos(phase, quadrant);
    let exponent = reduced.n.value() as i32;
    let [re, im] = if sin.hi.abs().lt(0.5) { [exponent, exponent + binades] } else { [exponent + binades, exponent] };
    [Unrounded::new(exp.mul_unnormalised(cos), re), Unrounded::new(exp.mul_unnormalised(sin), im)]
}

/// `ln |z|`, and the angle in half turns, which is exact on the axes and the diagonals. So `cpow(-1, 0.5)` is `i`.
#[inline(always)]
fn logarithm<L: OneLane>(x: L, y: L) -> [DoubleWord<L>; 2] {
    let (larger, smaller) = (x.abs().max(y.abs()), x.abs().min(y.abs()));
    let ratio = (Scaled::of(smaller) / Scaled::of(larger)).unscaled();
    let excess = extended_log(DoubleWord::exact(x.splat(1.0)) + ratio * ratio).mul_pow2(x.splat(0.5));
    let log_modulus = extended_log(DoubleWord::exact(larger)) + excess;

    let angle = extended::atan2(Scaled::of(y.abs()), Scaled::of(x)).unscaled() / DoubleWord::constant(x, PI);
    let angle = if is_on_axis_or_diagonal(x, y) { DoubleWord::exact((angle.hi * 4.0).rint() * 0.25) } else { angle };
    [log_modulus, angle.mulsign(y)]
}

/// `c arg z + d ln |z|`, less a term that is not tiny: where the phase is that near an axis, such a term lies on it.
#[cfg_attr(not(debug_assertions), inline(always))]
fn tiny_phase<L: OneLane>(x: L, y: L, c: L, d: L) -> Scaled<L> {
    let (zero, smaller) = (Scaled::of(x.splat(0.0)), Scaled::of(x.abs().min(y.abs())));
    let log_modulus = match () {
        () if d.eq(0.0) => zero,
        () if x.abs().max(y.abs()).eq(1.0) && smaller.exponent.lt(-50.0) => (smaller * smaller).ldexp(-1.0),
        () => Scaled::new(logarithm(x, y)[0], x.splat(0.0)),
    };
    let angle = extended::atan2(Scaled::of(y.abs()), Scaled::of(x));
    let mut phase = zero;
    for term in [angle * Scaled::of(c.mulsign(y)), log_modulus * Scaled::of(d)] {
        if term.exponent.lt(f64::from(TINY_PHASE + 100)) {
            phase = phase + term;
        }
    }
    phase
}

#[inline(always)]
fn is_on_axis_or_diagonal<L: OneLane>(x: L, y: L) -> bool {
    x.eq(0.0) || y.eq(0.0) || x.abs().eq(y.abs())
}
