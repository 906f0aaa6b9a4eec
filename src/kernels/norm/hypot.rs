//! `hypot`: the root of a sum of squares that is rounded almost only once, for a budget of 0.9 ULP. It shares its rare
//! path, for squares that overflow or underflow, with the [`nearest` tier](super::hypot_nearest).
//!
//! The fast tier is the formula as written, at 2.8 ULP.

use super::hypot_nearest::scaled_hypot;
use super::square_root::{shared_sqrt, sqrt_from_estimate};
use crate::lanes::{Float, Lanes, NativeLanes, patch, power_of_two};

/// Within a factor 2 of each other, `x^2 + y^2` is `2xy + (x - y)^2`, whose difference is exact. Either way the square
/// that is rounded is at most a fifth of the sum.
///
/// Budget, in ULP: that square 0.05, the sum 0.35, the root 0.5. Total 0.9, so a result that is a float is exact.
#[inline(always)]
pub fn hypot<L: NativeLanes>(x: L, y: L) -> L {
    let (large, small) = (x.abs().max(y.abs()), y.abs().min(x.abs()));
    let lesser = small.min(large - small);
    let sum = large.mul_add(large.max(small + small), lesser * lesser);
    let root = shared_sqrt(sum);
    patch!(root, !root.eq(moderate(root)), {
        let root = sum.sqrt();
        patch!(root, !root.eq(moderate(root)), scaled_hypot(x, y))
    })
}

/// For a sum of squares that is a normal number.
///
/// The smallest normal number is added and taken away again, so that flush-to-zero cannot lose the first square.
///
/// Budget, in ULP: the sum 0.7, or 1.2 near underflow, and the root 1.6.
#[inline(always)]
pub fn fast_hypot<L: NativeLanes>(x: L, y: L) -> L {
    let sum = x.mul_add(x, y.mul_add(y, L::Float::MIN_NORMAL)) - L::Float::MIN_NORMAL;
    match sum.max(L::Float::MIN_NORMAL).rsqrt_estimate() {
        Some(inverse) => sqrt_from_estimate(sum, inverse),
        None => sum.sqrt(),
    }
}

/// Clamped to the roots of sums that neither overflow nor lose anything that matters to underflow, even if it flushes.
#[inline(always)]
fn moderate<L: Lanes>(root: L) -> L {
    root.max(power_of_two(L::Float::FRACTION_BITS as i32 - 3 - L::Float::BIAS / 2))
        .min(power_of_two(L::Float::BIAS / 2))
}
