//! The angle of a point, as a multiple of `pi / 4` plus `atan q`, which is a polynomial for `|q| <= 1/2`.
//!
//! `q` is the smaller magnitude over the larger or, near a diagonal, their difference over their sum. It is kept in two
//! words.

use super::tables::{ATAN, HALF_PI};
use crate::kernels::angle::{ATAN_OVER_S, odd_series};
use crate::lanes::{Lanes, power_of_two};
use crate::numeric::{DoubleWord, polynomial};

/// `octants * pi / 4 + atan(numerator / denominator)`, all of it exact.
#[derive(Clone, Copy)]
pub(super) struct AtanReduction<L> {
    octants: L,
    pub(super) numerator: L,
    pub(super) denominator: DoubleWord<L>,
}

impl<L: Lanes> AtanReduction<L> {
    /// The angle of the point `(large, small)`, or of `(small, large)` in the lanes of `steep`.
    #[inline(always)]
    pub(super) fn new([small, large]: [L; 2], steep: L::Mask) -> Self {
        let (zero, diagonal) = (small.splat(0.0), (small + small).gt(large));
        let angle = Self {
            octants: zero.replace_if(diagonal, 1.0),
            numerator: small - zero.replace_if(diagonal, large),
            denominator: DoubleWord::fast_two_sum(large, zero.replace_if(diagonal, small)),
        };
        angle.subtracted_from(2.0, steep)
    }

    #[inline(always)]
    pub(super) fn subtracted_from(self, octants: f64, mask: L::Mask) -> Self {
        Self {
            octants: self.octants.replace_if(mask, -self.octants + octants),
            numerator: self.numerator.replace_if(mask, -self.numerator),
            ..self
        }
    }

    /// Budget, in ULP, at its worst for `q` near 1/2: the cubic term 0.26, `P` 0.09, the slope for `q.lo` 0.1, the last
    /// sum 0.5. Total 0.95.
    #[inline(always)]
    pub(super) fn accurate(self) -> DoubleWord<L> {
        let q = DoubleWord::exact(self.numerator).div_unnormalised(self.denominator);
        let z = q.hi * q.hi;
        let tail = (q.hi * z).mul_add(polynomial(z, ATAN.of::<L>()), (-z).mul_add(q.lo, q.lo));
        self.add_octants(DoubleWord { hi: q.hi, lo: tail })
    }

    /// The angle in two words.
    #[inline(always)]
    pub(super) fn precise(self) -> DoubleWord<L> {
        let q = DoubleWord::exact(self.numerator).div_unnormalised(self.denominator);
        let square = DoubleWord::two_product(q.hi, q.hi);
        let square = DoubleWord { hi: square.hi, lo: (q.hi + q.hi).mul_add(q.lo, square.lo) };
        self.add_octants(odd_series(ATAN_OVER_S, q, square))
    }

    #[inline(always)]
    fn add_octants(self, angle: DoubleWord<L>) -> DoubleWord<L> {
        let [hi, lo, _] = HALF_PI.of::<L>();
        let sum = self.octants.mul_add(hi / 2.0, angle.hi);
        let rest = self.octants.mul_add(lo / 2.0, self.octants.mul_add(hi / 2.0, -sum) + angle.hi);
        DoubleWord { hi: sum, lo: rest + angle.lo }
    }
}

/// The smaller and the larger magnitude, and whether the larger is `y`'s. A NaN stays in one of them.
#[inline(always)]
pub fn sorted_magnitudes<L: Lanes>(y: L, x: L) -> ([L; 2], L::Mask) {
    let (rise, run) = (y.abs(), x.abs());
    let steep = rise.gt(run);
    ([rise.min(run), run.max(rise)], steep)
}

/// For `y >= 0`, away from the origin and from overflow. The second words turn the angle, which adds 0.1 ULP.
#[inline(always)]
pub fn atan2_of_double_words<L: Lanes>(y: DoubleWord<L>, x: DoubleWord<L>) -> L {
    let (sides, steep) = sorted_magnitudes(y.hi, x.hi);
    let angle = AtanReduction::new(sides, steep).subtracted_from(4.0, x.hi.is_sign_negative()).accurate();
    angle.hi + (angle.lo + x.hi.mul_add(y.lo, -y.hi * x.lo) / x.hi.mul_add(x.hi, y.hi * y.hi))
}

/// `atan |x|` in two words. From `2^60` on the result is the same.
#[inline(always)]
pub(super) fn precise_atan<L: Lanes>(x: L) -> DoubleWord<L> {
    let (sides, steep) = sorted_magnitudes(x.abs().min(power_of_two(60)), x.splat(1.0));
    AtanReduction::new(sides, steep).precise()
}
