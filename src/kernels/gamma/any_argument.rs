//! `lgamma` and `tgamma` on one lane, for the arguments that the [vectorised kernels](super::usual) decline. Both
//! come from `ln |Gamma(x)|` in two words, which is good to `2^-61` wherever `Gamma` is finite:
//!
//! - from 16 on, by Stirling's formula;
//! - from 1/2 to 16, as `(x - 1) (x - 2) P(x)` with a piecewise `P`, so that both zeros are exact;
//! - within 1/2 of zero, as `lgamma(1 + x) - ln |x|`;
//! - below that, by reflection: `ln pi - ln |x sin(pi x)| - lgamma(-x)`.
//!
//! The budget is 0.63 ULP for `lgamma`, and 0.71 for `tgamma`, which takes the exponential.

use super::tables::{HALF_LN_TWO_PI, LGAMMA, LN_PI, NEAR_ZEROS, STIRLING, ZEROS};
use crate::kernels::extended::{self, PI};
use crate::kernels::{exp_of_double_word, extended_log, reduce_half_turns};
use crate::lanes::{OneLane, power_of_two};
use crate::numeric::{DoubleWord, Unrounded, quarter_binade};

/// Beyond this or its reciprocal, the leading term is enough.
const HUGE: f64 = power_of_two(70);

/// Between -17 and -2, where the reflection cancels to under 1/32, it is a polynomial in the distance from the zero,
/// which is known to three words. Further down no `f64` is that near a zero.
///
/// Budget, in ULP: the reflection 0.13 at that edge, the last rounding 0.5.
#[inline(always)]
pub fn lgamma<L: OneLane>(x: L) -> Unrounded {
    match x.value() {
        _ if is_pole(x) || x.eq(f64::INFINITY) => Unrounded::exact(f64::INFINITY),
        1.0 | 2.0 => Unrounded::exact(0.0),
        HUGE.. => {
            Unrounded::new((extended_log(DoubleWord::exact(x)) - DoubleWord::exact(x.splat(1.0))) * (x / HUGE), 70)
        }
        ..HUGE => {
            let log = log_gamma(x);
            if !(log.hi.abs().lt(1.0 / 32.0) && x.lt(-2.0) && x.gt(-17.0)) {
                return Unrounded::new(log, 0);
            }
            // Each half of a unit holds one zero, and the table starts four halves down.
            let index = (-2.0 * x.value()) as usize - 4;
            let [first, second, third] = ZEROS[index];
            let d = DoubleWord::exact(x - first) - DoubleWord::constant(x, [second, third]);
            Unrounded::new(NEAR_ZEROS[index].eval(d) * d, 0)
        }
        _ => Unrounded::exact(f64::NAN),
    }
}

/// Budget, in ULP: the logarithm 0.01, the exponential 0.2, the last rounding 0.5. So a factorial that fits is exact.
#[inline(always)]
pub fn tgamma<L: OneLane>(x: L) -> Unrounded {
    let magnitude = match x.value() {
        0.0 => return Unrounded::exact(1.0 / x.value()),
        _ if is_pole(x) || x.is_nan() => return Unrounded::exact(f64::NAN),
        // Beyond these it overflows, or vanishes even beside a pole.
        172.0.. => Unrounded::exact(f64::INFINITY),
        ..-190.0 => Unrounded::exact(0.0),
        _ => {
            let (exp, reduced) = exp_of_double_word(log_gamma(x));
            Unrounded::new(exp, reduced.n.value() as i32)
        }
    };
    magnitude.negated_if(x.lt(0.0) && x.floor().value() as i64 & 1 == 1)
}

/// For `x` below [`HUGE`] and not a pole.
#[inline(always)]
fn log_gamma<L: OneLane>(x: L) -> DoubleWord<L> {
    let a = x.abs();
    if a.lt(0.5) {
        let pole = -extended_log(DoubleWord::exact(a));
        return if a.lt(1.0 / HUGE) {
            pole
        } else {
            pole + log_gamma_by_pieces(DoubleWord::fast_two_sum(x.splat(1.0), x))
        };
    }
    let of_magnitude = log_gamma_of_positive(a);
    if x.gt(0.0) {
        return of_magnitude;
    }
    let (f, quadrant) = reduce_half_turns(a);
    let [sin, _] = extended::sincos(DoubleWord::constant(x, PI) * f, quadrant);
    DoubleWord::constant(x, LN_PI) - extended_log(sin.mulsign(sin.hi) * a) - of_magnitude
}

/// For `x` from 1/2 to [`HUGE`].
#[inline(always)]
fn log_gamma_of_positive<L: OneLane>(x: L) -> DoubleWord<L> {
    let exact = DoubleWord::exact(x);
    if x.lt(16.0) {
        return log_gamma_by_pieces(exact);
    }
    let reciprocal = DoubleWord::exact(x.splat(1.0)).div_unnormalised(exact);
    let remainder = STIRLING.eval(reciprocal.mul_unnormalised(reciprocal)).mul_unnormalised(reciprocal);
    let leading = extended_log(exact).mul_unnormalised(DoubleWord::fast_two_sum(x, x.splat(-0.5))) - exact;
    leading + (DoubleWord::constant(x, HALF_LN_TWO_PI.f64) + remainder)
}

#[inline(always)]
fn log_gamma_by_pieces<L: OneLane>(x: DoubleWord<L>) -> DoubleWord<L> {
    let (from_one, from_two) =
        (DoubleWord::fast_two_sum(x.hi - 1.0, x.lo), DoubleWord::two_sum(x.hi, x.hi.splat(-2.0)));
    let from_two = DoubleWord { hi: from_two.hi, lo: from_two.lo + x.lo };
    from_one.mul_unnormalised(from_two) * LGAMMA[quarter_binade(x.hi, 0.5)].eval(x)
}

#[inline(always)]
fn is_pole<L: OneLane>(x: L) -> bool {
    x.le(0.0) && x.rint().eq(x)
}
