//! `atan2` and `atan2pi` as the catalog has them: with no subnormal step, which flush-to-zero would lose.
//!
//! A rare path moves a point with a tiny `y` along its ray, and adds no error. The kernels that build on
//! [the angle](mod@super::atan2) scale their own points, and need no guard.

use core::f64::consts::PI;

use super::{atan2, atan2pi, fast_atan2};
use crate::lanes::{Float, Lanes, patch, power_of_two};
use crate::numeric::TINY;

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

/// At the origin, [`fast_atan2`] divides by a subnormal number.
#[inline(always)]
pub fn guarded_fast_atan2<L: Lanes>(y: L, x: L) -> L {
    patch!(fast_atan2(y, x), x.abs().max(y.abs()).eq(0.0), x.splat(0.0).replace_if(x.is_sign_negative(), PI).mulsign(y))
}
