//! `j0`, `j1`, `jn`, `y0`, `y1` and `yn`: the special values, and the choice of a method. A tiny `x` takes two terms of
//! the power series. Otherwise orders 0 and 1 are [computed directly](super::low_order), and higher ones by
//! [recurrence](super::recurrence).
//!
//! Those are good to `2^-64` of the envelope, which is the amplitude `sqrt(2 / (pi x))` of the oscillation, and a few
//! times more where `x` is near the order. A result under `2^-10` of the envelope, which about one input in a thousand
//! has, is [computed again](super::near_zero) with 192 bits. Budget, in ULP: 0.5 at that edge, and the last rounding
//! 0.5.

use super::low_order::{low_order, rsqrt_of_pi_times};
use super::near_zero::HANKEL_FROM;
use super::recurrence::{backward_recurrence, forward_recurrence};
use super::tables::TWO_OVER_PI;
use super::{Kind, near_zero};
use crate::lanes::{OneLane, power_of_two};
use crate::numeric::{DoubleWord, Unrounded};

/// A recurrence takes about as many steps as the order, so this bounds the time.
const HIGHEST_ORDER: u32 = 100_000;
/// Below this, two terms of the series at zero are enough.
const TINY: f64 = power_of_two(-20);

/// [`jn`] of order 0.
#[inline(always)]
pub fn j0<L: OneLane>(x: L) -> Unrounded {
    jn(x.splat(0.0), x)
}

/// [`jn`] of order 1.
#[inline(always)]
pub fn j1<L: OneLane>(x: L) -> Unrounded {
    jn(x.splat(1.0), x)
}

/// [`yn`] of order 0.
#[inline(always)]
pub fn y0<L: OneLane>(x: L) -> Unrounded {
    yn(x.splat(0.0), x)
}

/// [`yn`] of order 1.
#[inline(always)]
pub fn y1<L: OneLane>(x: L) -> Unrounded {
    yn(x.splat(1.0), x)
}

/// `J` of the magnitudes, signed by `J(-n, x) = J(n, -x) = (-1)^n J(n, x)`. Past [`HIGHEST_ORDER`] it is NaN, unless it
/// is sure to vanish.
#[inline(always)]
pub fn jn<L: OneLane>(order: L, x: L) -> Unrounded {
    let n = order.abs().value() as u32;
    let of_magnitudes = match x.abs().value() {
        0.0 => Unrounded::exact(if n == 0 { 1.0 } else { 0.0 }),
        f64::INFINITY => Unrounded::exact(0.0),
        0.0.. => of_positive(Kind::First, n, x.abs()),
        _ => Unrounded::exact(f64::NAN),
    };
    of_magnitudes.negated_if(n % 2 == 1 && order.lt(0.0) != x.is_sign_negative())
}

/// `Y` of the order's magnitude, signed by `Y(-n, x) = (-1)^n Y(n, x)`. Past [`HIGHEST_ORDER`] it is NaN, unless it is
/// sure to overflow.
#[inline(always)]
pub fn yn<L: OneLane>(order: L, x: L) -> Unrounded {
    let n = order.abs().value() as u32;
    let of_magnitude = match x.value() {
        0.0 => Unrounded::exact(f64::NEG_INFINITY),
        f64::INFINITY => Unrounded::exact(0.0),
        0.0.. => of_positive(Kind::Second, n, x),
        _ => Unrounded::exact(f64::NAN),
    };
    of_magnitude.negated_if(n % 2 == 1 && order.lt(0.0))
}

#[inline(always)]
fn of_positive<L: OneLane>(kind: Kind, n: u32, x: L) -> Unrounded {
    let order = f64::from(n);
    if n > HIGHEST_ORDER {
        // Below 0.9 of such an order, J is under e^-2000 and Y beyond its reciprocal.
        let saturated = if kind == Kind::First { 0.0 } else { f64::NEG_INFINITY };
        return Unrounded::exact(if x.lt(0.9 * order) { saturated } else { f64::NAN });
    }
    let series_limit = match (kind, n) {
        (Kind::Second, 0) => 0.0,
        (Kind::Second, 1) => TINY * TINY,
        _ => TINY,
    };
    if x.lt(series_limit) {
        return by_series(kind, n, x);
    }
    let (value, exponent) = match kind {
        _ if n <= 1 => (low_order(kind, n == 1, x), 0),
        Kind::First if x.lt(order) => backward_recurrence(n, x),
        _ => forward_recurrence(kind, n, x),
    };
    // `2^-10` of the envelope, squared and times `x`, is `2^-19 / pi`, or about `2^-21`.
    let is_near_zero = x.gt(order + 0.5) && (value.hi * x * value.hi).lt(power_of_two(-21));
    if !is_near_zero {
        return Unrounded::new(value, exponent);
    }
    let value = DoubleWord::constant(x, near_zero::unscaled(kind, n, x.value()));
    let scaled = match kind {
        _ if x.ge(HANKEL_FROM) => value * rsqrt_of_pi_times(x),
        Kind::First => value,
        Kind::Second => value * TWO_OVER_PI,
    };
    Unrounded::new(scaled, 0)
}

/// `J = t (1 - q / (n + 1))` and `Y = -(1 + q / (n - 1)) / (pi n t)`, with `t = (x / 2)^n / n!` and `q = x^2 / 4`.
#[inline(always)]
fn by_series<L: OneLane>(kind: Kind, n: u32, x: L) -> Unrounded {
    // By order 64 the result is far outside every type.
    let (n, (m, k)) = (n.min(64), x.frexp_finite_from(1.0));
    let (order, exponent) = (f64::from(n), n as i32 * (k.value() as i32 - 1));
    let [mut power, mut factorial] = [DoubleWord::exact(x.splat(1.0)); 2];
    for factor in 1..=n {
        (power, factorial) = (power * m, factorial * x.splat(factor.into()));
    }
    // `t` can be a midpoint of a narrow type, so `q` is kept from vanishing.
    let clamped = x.max(TINY * TINY);
    let (one, q) = (x.splat(1.0), clamped * clamped * 0.25);
    match kind {
        Kind::First => Unrounded::new(power / factorial * DoubleWord { hi: one, lo: -q / (order + 1.0) }, exponent),
        Kind::Second => {
            let correction = DoubleWord { hi: one, lo: q / (order - 1.0).max(1.0) };
            Unrounded::new(factorial / (power * x.splat(-2.0 * order)) * TWO_OVER_PI * correction, -exponent)
        }
    }
}
