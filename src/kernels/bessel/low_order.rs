//! `J` and `Y` of orders 0 and 1, in two words: a polynomial around each integer up to 32, and Hankel's asymptotic form
//! beyond. The error is under `2^-64` of the envelope `sqrt(2 / (pi x))`.

use super::Kind;
use super::tables::{INVERSE_ROOT_PI, J0, J1, P0, P1, Q0, Q1, TWO_OVER_PI, Y0, Y1};
use crate::kernels::{extended, extended_log, reduce_half_pi};
use crate::lanes::{Lanes, OneLane, power_of_two};
use crate::numeric::DoubleWord;

/// For a positive finite `x`, which in `Y1` is not tiny.
#[inline(always)]
pub fn low_order<L: OneLane>(kind: Kind, is_order_one: bool, x: L) -> DoubleWord<L> {
    if x.lt(32.5) { by_pieces(kind, is_order_one, x) } else { by_hankel(kind, is_order_one, x) }
}

/// `J` is entire, and so is `Y` once its logarithm and its pole are taken out.
#[inline(always)]
fn by_pieces<L: OneLane>(kind: Kind, is_order_one: bool, x: L) -> DoubleWord<L> {
    let (piece, exact) = (x.rint().value() as usize, DoubleWord::exact(x));
    let j = if is_order_one { J1[piece].eval(exact) * x } else { J0[piece].eval(exact) };
    match kind {
        Kind::First => j,
        Kind::Second if is_order_one => {
            (j * extended_log(exact) - DoubleWord::exact(x.splat(1.0)) / exact) * TWO_OVER_PI
                + Y1[piece].eval(exact) * x
        }
        Kind::Second => j * extended_log(exact) * TWO_OVER_PI + Y0[piece].eval(exact),
    }
}

/// `J0 = (P (cos x + sin x) + Q (cos x - sin x)) / sqrt(pi x)`. Order 1 lags by a quarter turn, and `Y` by another.
#[inline(always)]
fn by_hankel<L: OneLane>(kind: Kind, is_order_one: bool, x: L) -> DoubleWord<L> {
    let (r, quadrant) = reduce_half_pi(x);
    let lag = x.splat_bits(u64::from(is_order_one) + u64::from(kind == Kind::Second));
    let [sin, cos] = extended::sincos(r, quadrant - lag);
    let exact = DoubleWord::exact(x);
    let mut wave = cos + sin;
    // Further out, `P - 1` and `Q` are under `2^-70`.
    if x.lt(power_of_two(70)) {
        let reciprocal = DoubleWord::exact(x.splat(1.0)).div_unnormalised(exact);
        let w = reciprocal.mul_unnormalised(reciprocal);
        let (p, q) = if is_order_one { (&P1, &Q1) } else { (&P0, &Q0) };
        wave = p.eval(w).mul_unnormalised(wave) + q.eval(w).mul_unnormalised(reciprocal).mul_unnormalised(cos - sin);
    }
    wave * rsqrt_of_pi_times(x)
}

/// `1 / sqrt(pi x)`.
#[inline(always)]
pub fn rsqrt_of_pi_times<L: Lanes<Float = f64>>(x: L) -> DoubleWord<L> {
    DoubleWord::constant(x, INVERSE_ROOT_PI).div_unnormalised(DoubleWord::exact(x).sqrt())
}
