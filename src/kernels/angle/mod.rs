//! Angles in two words: what the inverse trigonometric functions share in the `nearest` tier, and for results in half
//! turns.

mod tables;

use tables::SERIES_STEP;
pub use tables::{ASIN_OVER_S, ATAN_OVER_S, INVERSE_PI};

use crate::lanes::{Lanes, power_of_two};
use crate::numeric::{DoubleWord, PiecewisePolynomial, piece_by_step};

/// The relative error of an angle in `f32`. In units of `2^-37`: the quadratic term of a piece 2, its fit 2, the
/// product, the quotient and the sums about 6. It is `2^-66` in `f64`.
pub const ANGLE_ERROR: f64 = 10.0 * power_of_two(-37);

/// `s G(s^2)` for `|s| <= 1/2`, where `series` is `G` by pieces.
#[inline(always)]
pub fn odd_series<L: Lanes>(series: PiecewisePolynomial, s: DoubleWord<L>, square: DoubleWord<L>) -> DoubleWord<L> {
    let (index, d) = piece_by_step(square.hi, SERIES_STEP.of::<L>());
    let factor = series.eval_double_word(index, d);
    s.mul_unnormalised(DoubleWord { hi: factor.hi, lo: square.lo.mul_add(series.slope::<L>(index), factor.lo) })
}

/// An angle over `pi`.
#[inline(always)]
pub fn in_half_turns<L: Lanes>(angle: DoubleWord<L>) -> DoubleWord<L> {
    angle.mul_unnormalised(DoubleWord::constant(angle.hi, INVERSE_PI.of::<L>()))
}
