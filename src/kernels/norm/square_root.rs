//! A square root from the CPU's estimate of its inverse, for the tiers of `hypot`.

use crate::lanes::{Lanes, NativeLanes, PerType, power_of_two};
use crate::numeric::{Bracket, Polynomial, polynomial};

/// A Newton step for the root is good to `2^-13` of itself, which is this much of twice the step.
pub(super) const STEP_MARGIN: f64 = power_of_two(-14);

/// `square.sqrt()`, or else NaN. Where there is an estimate, every other vector does without the instruction.
#[inline(always)]
pub(super) fn shared_sqrt<L: NativeLanes>(square: L) -> L {
    let root = square.sqrt();
    let Some(inverse) = square.rsqrt_estimate() else { return root };
    root.alternate_with(certain_sqrt_from_estimate(square, inverse))
}

/// The correctly rounded root, by a Newton step that is good to `2^-13` of itself, or NaN where that leaves a doubt.
/// The root of a square near underflow may be a little off.
#[inline(always)]
pub fn certain_sqrt_from_estimate<L: Lanes>(square: L, inverse: L) -> L {
    let rough = sqrt_from_estimate(square, inverse);
    let bracket = Bracket::of_newton_step(rough, (-rough).mul_add(rough, square) * inverse, STEP_MARGIN);
    L::select(bracket.is_certain(), bracket.first, square.splat(f64::NAN))
}

/// `sqrt(square)` from the estimate of its inverse, by the series of `(1 - e)^(-1/2)`. On Intel's CPUs the instruction
/// for a root takes four times as long.
///
/// Budget, in ULP: the first product 0.5, the series 0.6, the last step 0.5.
#[inline(always)]
pub(super) fn sqrt_from_estimate<L: Lanes>(square: L, inverse: L) -> L {
    /// Taylor's series: 1/2, 3/8 and 5/16.
    const SERIES: Polynomial = PerType { f32: &[0.5], f64: &[0.5, 0.375, 0.3125] };
    let rough = square * inverse;
    let e = (-rough).mul_add(inverse, 1.0);
    (rough * e).mul_add(polynomial(e, SERIES.of::<L>()), rough)
}
