//! The parts that the vectorised circular and hyperbolic kernels and their inverses take. They decline any other.

use crate::lanes::{Float, Lanes, power_of_two};

/// `x`, or NaN unless it is zero or within the limits.
#[inline(always)]
pub(super) fn unless_extreme<L: Lanes>(x: L, highest: f64) -> L {
    x.replace_if(!(x.abs().lt(highest) & (x.abs().gt(1.0 / limit::<L>()) | x.eq(0.0))), f64::NAN)
}

/// Between this and its reciprocal, no second word that matters underflows.
#[inline(always)]
pub(super) fn limit<L: Lanes>() -> f64 {
    power_of_two(L::Float::BIAS / 4 - 1)
}
