//! `fmod`, `remainder` and `remquo`. On vectors, a fused multiply-add takes away the multiple exactly. A quotient with
//! too many bits for that goes to a long division of the significands on one lane: 64 bits a step, in 33 steps at most.

use crate::lanes::{Float, Lanes, OneLane, power_of_two};
use crate::numeric::{Unpacked, Unrounded};

/// A quotient that was rounded up to an integer leaves a negative remainder.
#[inline(always)]
pub fn usual_fmod<L: Lanes>(x: L, y: L) -> L {
    let (a, b) = (x.abs(), y.abs());
    let quotient = (a / b).floor();
    let rest = (-quotient).mul_add(b, a);
    rest.replace_if(rest.lt(0.0), rest + b).mulsign(x).replace_if(!quotient.lt(quotient_limit::<L>()), f64::NAN)
}

/// The quotient is corrected by what it leaves. So this declines a divisor that could leave a subnormal number, which
/// flush-to-zero would lose.
#[inline(always)]
pub fn guarded_fmod<L: Lanes>(x: L, y: L) -> L {
    usual_fmod(x, y).replace_if(is_tiny(y), f64::NAN)
}

/// A quotient that was rounded onto a half may have gone the wrong way from there, and is declined.
#[inline(always)]
pub fn usual_remquo<L: Lanes>(x: L, y: L) -> [L; 2] {
    let (a, b) = (x.abs(), y.abs());
    let quotient = (a / b).rint();
    let rest = (-quotient).mul_add(b, a);
    let is_right = quotient.lt(quotient_limit::<L>()) & (rest + rest).abs().le(b);
    let last_bits = (quotient * 0.125).floor().mul_add(-8.0, quotient);
    [rest.mulsign(x).replace_if(!is_right, f64::NAN), last_bits.mulsign(x).mulsign(y)]
}

/// As [`guarded_fmod`].
#[inline(always)]
pub fn guarded_remquo<L: Lanes>(x: L, y: L) -> [L; 2] {
    let [rest, last_bits] = usual_remquo(x, y);
    [rest.replace_if(is_tiny(y), f64::NAN), last_bits]
}

/// The remainder of [`usual_remquo`], which declines the same arguments.
#[inline(always)]
pub fn usual_remainder<L: Lanes>(x: L, y: L) -> L {
    usual_remquo(x, y)[0]
}

/// By long division, for any arguments, as are the two below.
#[inline(always)]
pub fn fmod<L: OneLane>(x: L, y: L) -> Unrounded {
    Unrounded::exact(divide(x.value(), y.value(), false).0)
}

#[inline(always)]
pub fn remainder<L: OneLane>(x: L, y: L) -> Unrounded {
    remquo(x, y)[0]
}

#[inline(always)]
pub fn remquo<L: OneLane>(x: L, y: L) -> [Unrounded; 2] {
    let (rest, last_bits) = divide(x.value(), y.value(), true);
    [Unrounded::exact(rest), Unrounded::exact(last_bits.into())]
}

/// The remainder of `x / y` for a quotient that is truncated or rounded to nearest, and that quotient's sign and last
/// three bits.
fn divide(x: f64, y: f64, to_nearest: bool) -> (f64, i32) {
    if !x.is_finite() || y.is_nan() || y == 0.0 {
        return (f64::NAN, 0);
    }
    if 2.0 * x.abs() < y.abs() || y.is_infinite() {
        return (x, 0);
    }
    // In units of half of y's last bit, since x may lie in the binade below.
    let (x, y) = (Unpacked::of(x), Unpacked::of(y));
    let (divisor, exponent) = (2 * y.significand, y.exponent - 1);
    let (mut rest, mut shift) = (x.significand, x.exponent - exponent);
    while shift > 0 {
        rest = ((u128::from(rest) << shift.min(64)) % u128::from(8 * divisor)) as u64;
        shift -= 64;
    }
    let (quotient, rest) = (rest / divisor, rest % divisor);
    let goes_up = to_nearest && 2 * rest + quotient % 2 > divisor;
    let significand = if goes_up { divisor - rest } else { rest };
    let last_bits = (quotient as i32 + i32::from(goes_up)) % 8;
    (
        Unpacked { is_negative: x.is_negative != goes_up, significand, exponent }.round(),
        if x.is_negative == y.is_negative { last_bits } else { -last_bits },
    )
}

/// Below this, the halves of a quotient are floats.
#[inline(always)]
fn quotient_limit<L: Lanes>() -> f64 {
    power_of_two(L::Float::FRACTION_BITS as i32 - 1)
}

/// What a quotient leaves is a multiple of half the divisor's ULP.
#[inline(always)]
fn is_tiny<L: Lanes>(divisor: L) -> L::Mask {
    divisor.abs().lt(L::Float::MIN_NORMAL * power_of_two(L::Float::FRACTION_BITS as i32 + 1))
}
