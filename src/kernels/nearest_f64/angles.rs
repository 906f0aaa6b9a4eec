//! The inverse trigonometric functions, each as the angle of a point.
//!
//! In the first octant, a table gives `atan c` for the multiple `c` of 1/256 that is nearest to the tangent. Turning the
//! point back by that angle leaves a tangent `t` under `2^-9`, whose arctangent is a short series.

use super::tables::{ARCTANGENTS, ATAN_TAIL};
use super::{bracket, decided, decided_or_declined, slow};
use crate::kernels::trig::{HALF_PI, sorted_magnitudes};
use crate::lanes::{Float, Lanes, power_of_two};
use crate::numeric::{Bracket, DoubleWord, TINY, polynomial};

const POINTS: f64 = ARCTANGENTS.f64.len() as f64;

/// From `2^60` on the result is the same.
#[inline(always)]
pub fn atan<L: Lanes>(x: L) -> L {
    let a = x.abs();
    decided_or_declined(angle(a.min(power_of_two(60)), x.splat(1.0), x.splat(-0.0)), a, slow::atan).mulsign(x)
}

/// It covers the points on which no step overflows or underflows.
#[inline(always)]
pub fn atan2<L: Lanes>(y: L, x: L) -> L {
    let ([small, large], _) = sorted_magnitudes(y, x);
    let is_covered = small.gt(power_of_two(-400)) & large.lt(power_of_two(500));
    decided(angle(y, x, x.splat(-0.0)), is_covered, [y.abs(), x], slow::atan2).mulsign(y)
}

/// The angle of `(sqrt(1 - x^2), |x|)`.
#[inline(always)]
pub fn asin<L: Lanes>(x: L) -> L {
    let (a, root) = (x.abs(), other_side(x));
    decided_or_declined(angle(a, root.hi, -a * root.lo), a, slow::asin).mulsign(x)
}

/// The angle of `(x, sqrt(1 - x^2))`.
#[inline(always)]
pub fn acos<L: Lanes>(x: L) -> L {
    let root = other_side(x);
    decided_or_declined(angle(root.hi, x, x * root.lo), x, slow::acos)
}

/// `sqrt(1 - x^2)`, to a relative `2^-100`. From `|x| = 1/2` on the square is `2d - d^2` for `d = 1 - |x|`, so nothing
/// cancels.
#[inline(always)]
fn other_side<L: Lanes>(x: L) -> DoubleWord<L> {
    let distance = x.splat(1.0) - x.abs();
    let least = x.abs().min(distance);
    let square = DoubleWord::fast_two_fma(-least, least, (distance + distance).min(1.0));
    let hi = square.hi.sqrt();
    DoubleWord { hi, lo: ((-hi).mul_add(hi, square.hi) + square.lo) / hi.mul_add(2.0, TINY * TINY) }
}

/// The angle of `(x, |y|)`, plus a `correction` of an ULP or so. The turned point's height is exact, and so is the sum of
/// the leading words of the angles.
///
/// Budget: the cubic term 6, the sums 3.
#[inline(always)]
fn angle<L: Lanes>(y: L, x: L, correction: L) -> Bracket<L> {
    let ([small, large], is_steep) = sorted_magnitudes(y, x);
    let shifter = L::Float::SHIFTER / POINTS;
    let shifted = (small / large).min(1.0 - 1.0 / POINTS) + shifter;
    let (c, [point, point_lo]) = (shifted - shifter, L::lookup_pair(ARCTANGENTS, shifted.to_bits()));
    let t = DoubleWord { hi: (-c).mul_add(large, small), lo: c.splat(-0.0) }
        .div_unnormalised(DoubleWord::fast_two_fma(c, small, large));
    let z = t.hi * t.hi;
    let tail = z.mul_add(t.hi.mul_add(polynomial(z, ATAN_TAIL), -t.lo), t.lo + point_lo);

    // The angle in the octant is added to 0, 1 or 2 right angles, or taken from them.
    let (one, [right, right_lo, _]) = (c.splat(1.0), HALF_PI.f64);
    let sign = one.replace_if(is_steep, -1.0).mulsign(x);
    let right_angles = (one - one.mulsign(x)).replace_if(is_steep, 1.0);
    let leading = DoubleWord::fast_two_fma(sign, t.hi, sign.mul_add(point, right_angles * right));
    let lo = sign.mul_add(tail, right_angles.mul_add(right_lo, correction) + leading.lo);
    bracket(DoubleWord { hi: leading.hi, lo }, lo.abs())
}
