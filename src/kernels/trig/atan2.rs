//! `atan2` and `atan2pi`: a multiple of `pi / 4` plus `atan q`, which is a polynomial for `|q| <= 1/2`.
//!
//! `q` is the smaller magnitude over the larger or, near a diagonal, their difference over their sum. It is kept in two
//! words, for a budget of 0.95 ULP. The fast tier always takes the plain quotient, with a longer polynomial that holds
//! up to 1, for a budget of 3.35 ULP.
//!
//! `atan2pi` takes `atan q` [in two words](crate::kernels::angle). The `nearest` tier takes the `f64` result, which leaves
//! no doubt unless it is within 4 ULP of the midpoint of two `f32`. Then the side of that direction on which the point
//! lies is found to a relative `2^-100`. The points have about `2^54` directions that matter, so the chance that any is
//! closer is about `2^-20`. None lies on it, since the tangent of a midpoint is irrational.

use core::cmp::Ordering;

use super::half_turns::long_sincospi;
use super::sin_cos::long_sincos;
use super::tables::{ATAN, FAST_WIDE_ATAN, HALF_PI};
use crate::kernels::angle::{ATAN_OVER_S, INVERSE_PI, in_half_turns, odd_series};
use crate::lanes::{Float, Lanes, in_f64, patch, power_of_two};
use crate::numeric::{DoubleWord, TINY, break_f32_tie, polynomial};

/// `octants * pi / 4 + atan(numerator / denominator)`, all of it exact.
#[derive(Clone, Copy)]
struct AtanReduction<L> {
    octants: L,
    numerator: L,
    denominator: DoubleWord<L>,
}

impl<L: Lanes> AtanReduction<L> {
    /// The angle of the point `(large, small)`, or of `(small, large)` in the lanes of `steep`.
    #[inline(always)]
    fn new([small, large]: [L; 2], steep: L::Mask) -> Self {
        let (zero, diagonal) = (small.splat(0.0), (small + small).gt(large));
        let angle = Self {
            octants: zero.replace_if(diagonal, 1.0),
            numerator: small - zero.replace_if(diagonal, large),
            denominator: DoubleWord::fast_two_sum(large, zero.replace_if(diagonal, small)),
        };
        angle.subtracted_from(2.0, steep)
    }

    #[inline(always)]
    fn subtracted_from(self, octants: f64, mask: L::Mask) -> Self {
        Self {
            octants: self.octants.replace_if(mask, -self.octants + octants),
            numerator: self.numerator.replace_if(mask, -self.numerator),
            ..self
        }
    }

    /// Budget, in ULP, at its worst for `q` near 1/2: the cubic term 0.26, `P` 0.09, the slope for `q.lo` 0.1, the last
    /// sum 0.5. Total 0.95.
    #[inline(always)]
    fn accurate(self) -> DoubleWord<L> {
        let q = DoubleWord::exact(self.numerator).div_unnormalised(self.denominator);
        let z = q.hi * q.hi;
        let tail = (q.hi * z).mul_add(polynomial(z, ATAN.of::<L>()), (-z).mul_add(q.lo, q.lo));
        self.add_octants(DoubleWord { hi: q.hi, lo: tail })
    }

    /// The angle in two words.
    #[inline(always)]
    fn precise(self) -> DoubleWord<L> {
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
fn sorted_magnitudes<L: Lanes>(y: L, x: L) -> ([L; 2], L::Mask) {
    let (rise, run) = (y.abs(), x.abs());
    let steep = rise.gt(run);
    ([rise.min(run), run.max(rise)], steep)
}

/// Of the angle of `(x, |y|)`. The rare path moves the point along its ray, to where the quotient's remainder neither
/// overflows nor underflows.
#[inline(always)]
fn reduce<L: Lanes>(y: L, x: L) -> AtanReduction<L> {
    let precision = L::Float::FRACTION_BITS as i32 + 1;
    let limit = power_of_two(L::Float::BIAS - precision - 3);
    let ([small, large], steep) = sorted_magnitudes(y, x);
    let sides = L::patch(
        [small, large],
        !(small.gt(1.0 / limit) & large.lt(limit)),
        #[inline(always)]
        || {
            let factor = x.splat(1.0).replace_if(large.lt(power_of_two(40)), power_of_two(2 * precision + 2));
            let factor = factor.replace_if(large.ge(limit), power_of_two(-precision - 6));
            let infinite = large.eq(f64::INFINITY);
            let small = (small * factor.replace_if(infinite, 0.0)).replace_if(small.eq(f64::INFINITY), 1.0);
            [small, (large * factor).replace_if(infinite | large.eq(0.0), 1.0)]
        },
    );
    AtanReduction::new(sides, steep).subtracted_from(4.0, x.is_sign_negative())
}

#[inline(always)]
pub fn atan2<L: Lanes>(y: L, x: L) -> L {
    reduce(y, x).accurate().rounded().copysign(y)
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

/// Budget: 0.502 ULP, and 0.75 if subnormal. A tiny angle is its tangent, which the rare path scales up.
#[inline(always)]
pub fn atan2pi<L: Lanes>(y: L, x: L) -> L {
    let reduced = reduce(y, x);
    let angle = reduced.precise();
    let magnitude = patch!(in_half_turns(angle).rounded(), angle.hi.lt(TINY), {
        let tangent = DoubleWord::exact(reduced.numerator / TINY).div_unnormalised(reduced.denominator);
        in_half_turns(tangent).rounded() * TINY
    });
    magnitude.copysign(y)
}

/// Positive if the point `(x, y)` lies anticlockwise of the direction with this sine and cosine.
#[inline(always)]
fn cross_product<W: Lanes<Float = f64>>(y: W, x: W, [sin, cos]: [DoubleWord<W>; 2]) -> W {
    (cos * y - sin * x).hi
}

#[inline(always)]
pub fn nearest_atan2<L: Lanes>(y: L, x: L) -> L {
    in_f64!(|y, x| break_f32_tie!(atan2(y, x), |midpoint| cross_product(y, x, long_sincos(midpoint))))
}

/// The product is within 3 ULP in `f64`.
#[inline(always)]
pub fn nearest_atan2pi<L: Lanes>(y: L, x: L) -> L {
    in_f64!(|y, x| {
        break_f32_tie!(atan2(y, x) * INVERSE_PI.f64[0], |midpoint| cross_product(y, x, long_sincospi(midpoint)))
    })
}

/// `atan2` meets a midpoint only as the tiny quotient `y / x`, and is a little less than that.
pub fn atan2_tiebreak(_: &[f64], _: f64) -> Ordering {
    Ordering::Less
}

/// One polynomial for the first octant, mirrored. Budget, in ULP: `q` 0.5, its arctangent 1.6, `pi` 0.75, the mirroring
/// 0.5.
#[inline(always)]
pub fn fast_atan2<L: Lanes>(y: L, x: L) -> L {
    let ([small, large], steep) = sorted_magnitudes(y, x);
    let q = small / large.max(L::Float::MIN_SUBNORMAL);
    let (z, half_pi) = (q * q, HALF_PI.of::<L>()[0]);
    let angle = (q * z).mul_add(polynomial(z, FAST_WIDE_ATAN.of::<L>()), q);
    let angle = angle.replace_if(steep, -angle + half_pi);
    angle.replace_if(x.is_sign_negative(), -angle + 2.0 * half_pi).mulsign(y)
}
