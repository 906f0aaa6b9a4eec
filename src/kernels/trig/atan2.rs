//! `atan2` and `atan2pi`: [a multiple of `pi / 4` plus `atan q`](super::atan_reduction), for a budget of 0.95 ULP. The
//! fast tier always takes the plain quotient for `q`, with a longer polynomial that holds up to 1, for a budget of 3.35
//! ULP.
//!
//! The catalog has the guarded kernels, in which no step is subnormal, since flush-to-zero would lose it. Their rare
//! path moves a point with a tiny `y` along its ray, and adds no error. A kernel that scales its own points needs no
//! guard.
//!
//! `atan2pi` takes `atan q` [in two words](crate::kernels::angle). The `nearest` tier takes the `f64` result, which
//! leaves no doubt unless it is within 4 ULP of the midpoint of two `f32`. Then the side of that direction on which the
//! point lies is found to a relative `2^-100`. The points have about `2^54` directions that matter, so the chance that
//! any is closer is about `2^-20`. None lies on it, since the tangent of a midpoint is irrational.

use core::cmp::Ordering;
use core::f64::consts::PI;

use super::atan_reduction::{AtanReduction, sorted_magnitudes};
use super::half_turns::long_sincospi;
use super::sin_cos_precise::long_sincos;
use super::tables::{FAST_WIDE_ATAN, HALF_PI};
use crate::kernels::angle::{INVERSE_PI, in_half_turns};
use crate::kernels::nearest_f64::return_if_f64;
use crate::lanes::{Float, Lanes, in_f64, patch, power_of_two};
use crate::numeric::{DoubleWord, TINY, break_f32_tie, polynomial};

/// The angle of `(x, |y|)`, with the sign of `y`. Budget: that of [`AtanReduction::accurate`].
#[inline(always)]
pub fn atan2<L: Lanes>(y: L, x: L) -> L {
    reduce(y, x).accurate().rounded().copysign(y)
}

/// A tiny angle is its tangent, which a division rounds correctly. On a side of length 1, that leaves no remainder.
#[inline(always)]
pub fn guarded_atan2<L: Lanes>(y: L, x: L) -> L {
    let [y, x] = L::patch(
        [y, x],
        y.abs().lt(x.abs().mul_add(least::<L>(), least::<L>())),
        #[inline(always)]
        || {
            let ([rise, run], is_flat) = (magnified(y, x), (y.abs() * (1.0 / TINY)).lt(x.abs()));
            [rise.replace_if(is_flat, y / x.abs()), run.replace_if(is_flat, x.splat(1.0).mulsign(x))]
        },
    );
    atan2(y, x)
}

/// Budget: 0.502 ULP, and 0.75 if subnormal. A tiny angle is its tangent, which the rare path scales up.
#[inline(always)]
pub fn atan2pi<L: Lanes>(y: L, x: L) -> L {
    let reduced = reduce(y, x);
    let angle = reduced.precise();
    let magnitude = patch!(in_half_turns(angle).rounded(), angle.hi.lt(TINY), {
        let tangent = DoubleWord::exact(reduced.numerator / TINY).div_unnormalised(reduced.denominator);
        in_half_turns(tangent).rounded() * TINY
    });
    magnitude.copysign(y)
}

/// [`atan2pi`] scales a tiny tangent itself.
#[inline(always)]
pub fn guarded_atan2pi<L: Lanes>(y: L, x: L) -> L {
    let [y, x] = L::patch(
        [y, x],
        y.abs().lt(least::<L>()),
        #[inline(always)]
        || magnified(y, x),
    );
    atan2pi(y, x)
}

/// One polynomial for the first octant, mirrored. Budget, in ULP: `q` 0.5, its arctangent 1.6, `pi` 0.75, the mirroring
/// 0.5. The range is `1e38` in `f32` and `1e308` in `f64`, for each magnitude.
#[inline(always)]
pub fn fast_atan2<L: Lanes>(y: L, x: L) -> L {
    let ([small, large], steep) = sorted_magnitudes(y, x);
    let q = small / large.max(L::Float::MIN_SUBNORMAL);
    let (z, half_pi) = (q * q, HALF_PI.of::<L>()[0]);
    let angle = (q * z).mul_add(polynomial(z, FAST_WIDE_ATAN.of::<L>()), q);
    let angle = angle.replace_if(steep, -angle + half_pi);
    angle.replace_if(x.is_sign_negative(), -angle + 2.0 * half_pi).mulsign(y)
}

/// At the origin, [`fast_atan2`] divides by a subnormal number.
#[inline(always)]
pub fn guarded_fast_atan2<L: Lanes>(y: L, x: L) -> L {
    patch!(fast_atan2(y, x), x.abs().max(y.abs()).eq(0.0), x.splat(0.0).replace_if(x.is_sign_negative(), PI).mulsign(y))
}

/// The `f64` result. Near a midpoint, the side of that direction on which the point lies decides.
#[inline(always)]
pub fn nearest_atan2<L: Lanes>(y: L, x: L) -> L {
    return_if_f64!(atan2(y, x));
    in_f64!(|y, x| break_f32_tie!(atan2(y, x), |midpoint| cross_product(y, x, long_sincos(midpoint))))
}

/// The product is within 3 ULP in `f64`.
#[inline(always)]
pub fn nearest_atan2pi<L: Lanes>(y: L, x: L) -> L {
    in_f64!(|y, x| {
        break_f32_tie!(atan2(y, x) * INVERSE_PI.f64[0], |midpoint| cross_product(y, x, long_sincospi(midpoint)))
    })
}

/// `atan2` meets a midpoint only as the tiny quotient `y / x`, and is a little less than that.
pub fn atan2_tiebreak(_: &[f64], _: f64) -> Ordering {
    Ordering::Less
}

/// Of the angle of `(x, |y|)`. The rare path moves the point along its ray, to where the quotient's remainder neither
/// overflows nor underflows.
#[inline(always)]
fn reduce<L: Lanes>(y: L, x: L) -> AtanReduction<L> {
    let precision = L::Float::FRACTION_BITS as i32 + 1;
    // Its reciprocal is `2^(precision + 2)` times the least normal number, which leaves room for a second word.
    let limit = power_of_two(L::Float::BIAS - precision - 3);
    let ([small, large], steep) = sorted_magnitudes(y, x);
    let sides = L::patch(
        [small, large],
        !(small.gt(1.0 / limit) & large.lt(limit)),
        #[inline(always)]
        || {
            // Going up lifts even the least subnormal to `1 / limit`, and from under `2^40` it stays under `limit`.
            // Going down brings the largest number under `limit`.
            let factor = x.splat(1.0).replace_if(large.lt(power_of_two(40)), power_of_two(2 * precision + 2));
            let factor = factor.replace_if(large.ge(limit), power_of_two(-precision - 6));
            let infinite = large.eq(f64::INFINITY);
            let small = (small * factor.replace_if(infinite, 0.0)).replace_if(small.eq(f64::INFINITY), 1.0);
            [small, (large * factor).replace_if(infinite | large.eq(0.0), 1.0)]
        },
    );
    AtanReduction::new(sides, steep).subtracted_from(4.0, x.is_sign_negative())
}

/// Above this, what can be flushed is under `u^2` of a side or of a tangent.
#[inline(always)]
fn least<L: Lanes>() -> f64 {
    L::Float::MIN_NORMAL * power_of_two(2 * L::Float::FRACTION_BITS as i32 + 4)
}

/// For a `|y|` under twice [`least`]. Beside an `|x|` from 1 on, the angle is tiny and is not found by these sides.
#[inline(always)]
fn magnified<L: Lanes>(y: L, x: L) -> [L; 2] {
    let factor = x.splat(1.0).replace_if(x.abs().lt(1.0), 1.0 / least::<L>());
    [y * factor, x * factor]
}

/// Positive if the point `(x, y)` lies anticlockwise of the direction with this sine and cosine.
#[inline(always)]
fn cross_product<W: Lanes<Float = f64>>(y: W, x: W, [sin, cos]: [DoubleWord<W>; 2]) -> W {
    (cos * y - sin * x).hi
}
