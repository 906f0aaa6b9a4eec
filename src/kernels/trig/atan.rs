//! `atan` and `atan2`: a multiple of `pi / 4` plus `atan q`, with `|q| <= 1/2`, for one division in all.

use core::cmp::Ordering;

use super::tables::{ATAN, HALF_PI};
use crate::lanes::{Float, Lanes, power_of_two};
use crate::numeric::{DoubleWord, polynomial};

/// `eighths * pi / 4 + angle`, rounded once. `eighths` is 0 to 4.
#[inline(always)]
pub(super) fn plus_eighths<L: Lanes>(eighths: L, angle: DoubleWord<L>) -> L {
    let [hi, lo, _] = HALF_PI.of::<L>();
    let sum = eighths.mul_add(hi / 2.0, angle.hi);
    sum + (eighths.mul_add(lo / 2.0, eighths.mul_add(hi / 2.0, -sum) + angle.hi) + angle.lo)
}

/// The same with a one-word `pi`, which costs 0.75 ULP.
#[inline(always)]
pub(super) fn fast_plus_eighths<L: Lanes>(eighths: L, angle: L) -> L {
    eighths.mul_add(HALF_PI.of::<L>()[0] / 2.0, angle)
}

/// `eighths * pi / 4 + atan(numerator / denominator)`, all of it exact.
#[derive(Clone, Copy)]
struct Angle<L> {
    eighths: L,
    numerator: L,
    denominator: DoubleWord<L>,
}

impl<L: Lanes> Angle<L> {
    /// Of the point `(large, small)`, or of `(small, large)` where it is steep.
    #[inline(always)]
    fn new([small, large]: [L; 2], steep: L::Mask) -> Self {
        let (zero, diagonal) = (small.splat(0.0), (small + small).gt(large));
        let angle = Self {
            eighths: zero.except(diagonal, 1.0),
            numerator: small - zero.except(diagonal, large),
            denominator: DoubleWord::ordered_sum(large, zero.except(diagonal, small)),
        };
        angle.taken_from(2.0, steep)
    }

    #[inline(always)]
    fn taken_from(self, eighths: f64, mask: L::Mask) -> Self {
        Self {
            eighths: self.eighths.except(mask, -self.eighths + eighths),
            numerator: self.numerator.except(mask, -self.numerator),
            ..self
        }
    }

    /// Budget, in ULP, at its worst for `q` near 1/2: the cubic term 0.26, `P` 0.09, the slope for `q.lo` 0.1, the last
    /// sum 0.5. Total 0.95.
    #[inline(always)]
    fn precise(self) -> L {
        let q = DoubleWord::exact(self.numerator).loose_quotient(self.denominator);
        let z = q.hi * q.hi;
        let tail = (q.hi * z).mul_add(polynomial(z, ATAN.of::<L>()), (-z).mul_add(q.lo, q.lo));
        plus_eighths(self.eighths, DoubleWord { hi: q.hi, lo: tail })
    }

    /// Budget, in ULP: `q` 1.2, its arctangent 0.6, `pi` 0.75, the last step 0.5. Total 3.05.
    #[inline(always)]
    fn rough(self) -> L {
        let q = self.numerator / self.denominator.hi;
        let z = q * q;
        fast_plus_eighths(self.eighths, (q * z).mul_add(polynomial(z, ATAN.of::<L>()), q))
    }
}

/// The smaller and the larger magnitude, and whether the larger is `y`'s. A NaN stays in one of them.
#[inline(always)]
fn sorted<L: Lanes>(y: L, x: L) -> ([L; 2], L::Mask) {
    let (rise, run) = (y.abs(), x.abs());
    let steep = rise.gt(run);
    ([L::select(steep, run, rise), L::select(steep, rise, run)], steep)
}

#[inline(always)]
pub fn atan<L: Lanes>(x: L) -> L {
    // From 2^60 on the result is the same, and no reciprocal is subnormal.
    let (sides, steep) = sorted(x.abs().at_most(power_of_two(60)), x.splat(1.0));
    Angle::new(sides, steep).precise().copysign(x)
}

#[inline(always)]
pub fn fast_atan<L: Lanes>(x: L) -> L {
    let (sides, steep) = sorted(x, x.splat(1.0));
    Angle::new(sides, steep).rough().copysign(x)
}

/// The rare path moves the point along its ray, to where the quotient's remainder neither overflows nor underflows.
#[inline(always)]
pub fn atan2<L: Lanes>(y: L, x: L) -> L {
    let precision = L::Float::FRACTION_BITS as i32 + 1;
    let limit = power_of_two(L::Float::BIAS - precision - 3);
    let ([small, large], steep) = sorted(y, x);
    let sides = L::patch(
        [small, large],
        !(small.gt(1.0 / limit) & large.lt(limit)),
        #[inline(always)]
        || {
            let factor = x.splat(1.0).except(large.lt(power_of_two(40)), power_of_two(2 * precision + 2));
            let factor = factor.except(large.ge(limit), power_of_two(-precision - 6));
            let infinite = large.eq(f64::INFINITY);
            let small = (small * factor.except(infinite, 0.0)).except(small.eq(f64::INFINITY), 1.0);
            [small, (large * factor).except(infinite | large.eq(0.0), 1.0)]
        },
    );
    Angle::new(sides, steep).taken_from(4.0, x.is_sign_negative()).precise().copysign(y)
}

/// `atan2` meets a midpoint only as the tiny quotient `y / x`, and is a little less than that.
pub fn atan2_side(_: &[f64], _: f64) -> Ordering {
    Ordering::Less
}

#[inline(always)]
pub fn fast_atan2<L: Lanes>(y: L, x: L) -> L {
    let ([small, large], steep) = sorted(y, x);
    let angle = Angle::new([small, large.at_least(L::Float::MIN_SUBNORMAL)], steep);
    angle.taken_from(4.0, x.is_sign_negative()).rough().copysign(y)
}
