//! `hypot` in the `nearest` tier: the root of the sum in two words, and a test of whether its error could change the
//! rounding.
//!
//! A rare path scales the arguments whose squares overflow or underflow, and decides the hard roundings exactly. An
//! infinite argument wins over a NaN.

use super::square_root::{STEP_MARGIN, sqrt_from_estimate};
use super::squares::SumOfSquares;
use crate::lanes::{Float, Lanes, NativeLanes, PerType, patch, power_of_two};
use crate::numeric::{Bracket, DoubleWord, sign_of_sum, sum_by_expansion};

/// A subnormal result has been rounded twice, so it may be off by one. In units of the smallest number, every term is
/// an integer, and `r` is right if `r^2 - r < x^2 + y^2 <= r^2 + r`. There is no tie.
#[inline(always)]
pub fn nearest_hypot<L: NativeLanes>(x: L, y: L) -> L {
    let result = rounded_hypot(x, y);
    patch!(result, result.gt(0.0) & result.le(L::Float::MIN_NORMAL), {
        let (x, y, r) = (in_smallest_units(x), in_smallest_units(y), in_smallest_units(result));
        let (x, y, square) =
            (DoubleWord::two_product(x, x), DoubleWord::two_product(y, y), DoubleWord::two_product(-r, r));
        let excess = sum_by_expansion([x.hi, x.lo, y.hi, y.lo, square.hi, square.lo]);
        let step = r.splat(0.0).replace_if(((excess.hi - r) + excess.lo).gt(0.0), L::Float::MIN_SUBNORMAL);
        result + step.replace_if(((excess.hi + r) + excess.lo).le(0.0), -L::Float::MIN_SUBNORMAL)
    })
}

/// Correctly rounded wherever the result is normal. The Newton step is good to `2^-13` of itself, so where that leaves
/// no doubt the result is the same with the estimate or without it.
#[inline(always)]
fn rounded_hypot<L: NativeLanes>(x: L, y: L) -> L {
    const ROOTS_ARE_SLOW: PerType<bool> = PerType { f32: false, f64: true };
    let (large, small) = (x.abs().max(y.abs()), y.abs().min(x.abs()));
    let square = DoubleWord::two_product(large, large);
    let sum = DoubleWord::fast_two_fma(small, small, square.hi);
    let root = sum.hi.sqrt();
    let (root, inverse) = match sum.hi.rsqrt_estimate() {
        Some(inverse) if ROOTS_ARE_SLOW.of::<L>() => {
            (root.alternate_with(sqrt_from_estimate(sum.hi, inverse)), inverse)
        }
        Some(inverse) => (root, inverse),
        None => (root, x.splat(1.0) / root),
    };
    let residual = (-root).mul_add(root, sum.hi) + (sum.lo + square.lo);
    let bracket = Bracket::of_newton_step(root, residual * inverse, STEP_MARGIN);
    // Above this, flushing the second words to zero leaves the step that good.
    let least = L::Float::MIN_NORMAL * power_of_two(L::Float::FRACTION_BITS as i32 + 27);
    patch!(bracket.first, !(bracket.is_certain() & sum.hi.gt(least)), scaled_hypot(x, y))
}

/// A normal result is correctly rounded, so it overflows exactly when it must. Where the root's second word is too near
/// half an ULP to say which way to round, the sign of `x^2 + y^2` less the midpoint's square says.
#[inline(always)]
pub(super) fn scaled_hypot<L: Lanes>(x: L, y: L) -> L {
    let squares = SumOfSquares::of([x, y]);
    let root = squares.sum.sqrt();
    let margin = power_of_two(7 - L::Float::FRACTION_BITS as i32);
    let (near, far) = (root.lo.mul_add(1.0 - margin, root.hi), root.lo.mul_add(1.0 + margin, root.hi));
    let [rounded] = L::patch(
        [near],
        (near - far).abs().gt(0.0),
        #[inline(always)]
        || {
            let (x, y, step) = (squares.square(x), squares.square(y), far - near);
            let (whole, half) = (DoubleWord::two_product(-near, near), step * 0.5);
            let excess = sign_of_sum([x.hi, x.lo, y.hi, y.lo, whole.hi, whole.lo, -near * step, -half * half]);
            let nearer = near.replace_if(excess.mulsign(step).gt(0.0), far);
            [nearer.replace_if(excess.eq(0.0), near + half)]
        },
    );
    (rounded * squares.unit).replace_if(squares.is_infinite(), f64::INFINITY)
}

#[inline(always)]
fn in_smallest_units<L: Lanes>(x: L) -> L {
    x * (1.0 / L::Float::MIN_NORMAL) * power_of_two(L::Float::FRACTION_BITS as i32)
}
