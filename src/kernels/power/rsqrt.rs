//! `rsqrt`: an estimate `y`, then `y (1 - e)^(-1/2)` as a series in the residual `e = 1 - x y^2`. It needs no division
//! or square root, which are slow on many CPUs.
//!
//! In `f32` the estimate comes from the bits of `x`, and the budget is 0.58 ULP. In `f64` the result is correctly
//! rounded, which lets it start from the CPU's own estimate where there is one. So does the fast tier, which rounds the
//! residual, for a budget of 1.08 ULP. The `nearest` tier adds a Newton step with an exact residual to that.

use super::tables::{CLOSER_RSQRT, RSQRT, RSQRT_CORRECTION};
use crate::lanes::{Float, Lanes, NativeLanes, PerType, in_f64, patch, power_of_two};
use crate::numeric::{Bracket, DoubleWord, Polynomial, polynomial, sign_of_sum};

/// The series alone in `f32`, for a budget of 0.58 ULP. In `f64` it has a rounding test, and is correctly rounded.
#[inline(always)]
pub fn rsqrt<L: NativeLanes>(x: L) -> L {
    if const { L::Float::WIDTH == 32 } {
        // Past this range `y^2` may be subnormal, and flush-to-zero would lose it. In `f64` that fails the rounding
        // test.
        return patch!(rsqrt_in_f32(x), !(x.ge(f32::MIN_NORMAL) & x.lt(power_of_two(125))), {
            let scale = x.splat(power_of_two(32)).replace_if(x.gt(1.0), power_of_two(-32));
            with_special_roots(rsqrt_in_f32(x * (scale * scale)) * scale, x)
        });
    }
    let (bracket, is_certain) = match x.rsqrt_estimate() {
        // An unusual `x` makes the difference NaN.
        Some(estimate) => {
            let bracket = bracket_in_f64(x, estimate);
            (bracket, (bracket.first - bracket.second).eq(0.0))
        }
        None => {
            let bracket = bracket_in_f64(x, rsqrt_from_bits(x, CLOSER_RSQRT));
            (bracket, bracket.is_certain() & x.is_positive_normal())
        }
    };
    patch!(bracket.first, !is_certain, slow_rsqrt(x))
}

/// For a positive normal `x`. Budget, in ULP: the rounded `x y` 0.5, the series 0.08, the last step 0.5.
#[inline(always)]
pub fn fast_rsqrt<L: NativeLanes>(x: L) -> L {
    let y = match x.rsqrt_estimate() {
        Some(estimate) => estimate,
        None => rsqrt_from_bits(x, RSQRT),
    };
    let e = (-x * y).mul_add(y, 1.0);
    (y * e).mul_add(polynomial(e, RSQRT_CORRECTION.of::<L>()), y)
}

/// The step `y e / 2` is good to `2^-20` of itself. No result is within an `f64`'s ULP of a midpoint.
#[inline(always)]
pub fn nearest_rsqrt<L: NativeLanes>(x: L) -> L {
    let y = fast_rsqrt(x);
    let root = DoubleWord::two_product(x, y);
    let twice_step = y * (-root.lo).mul_add(y, (-root.hi).mul_add(y, 1.0));
    let bracket = Bracket::of_newton_step(y, twice_step, power_of_two(-18));
    patch!(bracket.first, !(bracket.is_certain() & x.is_positive_normal()), in_f64!(|x| slow_rsqrt(x)))
}

/// Budget, in ULP: the series 0.08, the last step 0.5.
#[inline(always)]
fn rsqrt_in_f32<L: Lanes>(x: L) -> L {
    let (y, e) = residual(x, rsqrt_from_bits(x, RSQRT));
    (y * e).mul_add(polynomial(e, RSQRT_CORRECTION.of::<L>()), y)
}

/// From 14 bits, by Taylor's series. In units of `2^-54`, the last factor is off by 1 for each of `e`, `y e` and its
/// two roundings, and by 1.2 for the terms that are left out. The margin is 8 of those units.
#[inline(always)]
fn bracket_in_f64<L: Lanes>(x: L, estimate: L) -> Bracket<L> {
    let ((y, e), margin) = (residual(x, estimate), power_of_two(-51));
    let (step, factor) = (y * e, polynomial(e, &[0.5 - margin, 3.0 / 8.0, 5.0 / 16.0, 35.0 / 128.0]));
    Bracket { first: step.mul_add(factor, y), second: step.mul_add(factor + 2.0 * margin, y) }
}

/// For any `x`. Where the bracket leaves a doubt, the result is above the midpoint `m` if `1 - x m^2` is positive.
#[cfg_attr(not(debug_assertions), inline(always))]
fn slow_rsqrt<L: Lanes>(x: L) -> L {
    let (m, k) = x.frexp_finite_from(1.0);
    let half = (k * 0.5).floor();
    let t = m * half.mul_add(-2.0, k).exp2_of_integer();
    let Bracket { first, second } = bracket_in_f64(t, rsqrt_from_bits(t, CLOSER_RSQRT));
    let (product, radius) = (DoubleWord::two_product(first, second), (second - first) * 0.5);
    let (hi, lo) = (DoubleWord::two_product(t, product.hi), DoubleWord::two_product(t, product.lo));
    let is_below = sign_of_sum([hi.hi - 1.0, hi.lo, lo.hi, lo.lo, t * (radius * radius)]).gt(0.0);
    with_special_roots(L::select(is_below, first.min(second), first.max(second)) * (-half).exp2_of_integer(), x)
}

/// `1 / sqrt x` as closely as `refinement` is fitted, for a positive normal `x`.
///
/// Halving the bits halves the logarithm. With this offset, `x y^2` lies in `[3/4, 27/32]`, the narrowest that it can.
#[inline(always)]
fn rsqrt_from_bits<L: Lanes>(x: L, refinement: Polynomial) -> L {
    let offset = x.splat_bits((6 * L::Float::BIAS as u64 - 1) << (L::Float::FRACTION_BITS - 2));
    let y = L::from_bits(offset - (x.to_bits() >> 1));
    y * polynomial(x * y * y, refinement.of::<L>())
}

/// `y`, cut so short that its square is exact even where that is subnormal, and `e`.
#[inline(always)]
fn residual<L: Lanes>(x: L, estimate: L) -> (L, L) {
    // That leaves 10 bits or 25.
    let dropped = PerType { f32: 14, f64: 28 }.of::<L>();
    let y = L::from_bits(estimate.to_bits() >> dropped << dropped);
    (y, (-x).mul_add(y * y, 1.0))
}

#[inline(always)]
fn with_special_roots<L: Lanes>(root: L, x: L) -> L {
    root.replace_if(x.eq(0.0), x.splat(f64::INFINITY).copysign(x))
        .replace_if(x.eq(f64::INFINITY), 0.0)
        .replace_if(!x.ge(0.0), f64::NAN)
}
