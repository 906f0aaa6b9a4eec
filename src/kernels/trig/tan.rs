//! `tan`: reduce `|x|` modulo `pi / 2`, then take `sin r / cos r` in an even quadrant and `-cos r / sin r` in an odd
//! one. Both are in two words, for a budget of 0.8 ULP.
//!
//! The fast tier divides the two polynomials of Lambert's continued fraction instead, for a budget of 3.4 ULP. The
//! `nearest` tier does that in `f64`, to 40 bits, and leaves what is in doubt to the accurate kernel in `f64`.

use super::reduction::{ROUGH_LIMIT, cody_waite, reduce_half_pi, subtract_rough_multiple};
use super::sin_cos::{cos_of_reduced, precise_sin_of_reduced};
use super::tables::{ROUGH_TAN_DENOMINATOR, ROUGH_TAN_NUMERATOR, TAN_DENOMINATOR, TAN_NUMERATOR, TWO_OVER_PI};
use crate::lanes::{Lanes, in_f64, patch};
use crate::numeric::{DoubleWord, bit_as_sign, is_near_f32_midpoint, nearest_integer, polynomial};

/// The quotient of the sine and the cosine, each in two words. Near a pole the divisor is the sine of a tiny `r`, which
/// is as accurate as any other. Budget, in ULP: the sine 0.1, the cosine 0.16, `r` 0.04, the division 0.5. Total 0.8.
#[inline(always)]
pub(super) fn tan_of_reduced<L: Lanes>(r: DoubleWord<L>, quadrant: L::Bits) -> L {
    let (sin, cos) = (precise_sin_of_reduced(r).normalised(), cos_of_reduced(r).normalised());
    let odd = bit_as_sign::<L>(quadrant, 0);
    let swap = odd.is_sign_negative();
    DoubleWord::select(swap, cos, sin).div_rounded(DoubleWord::select(swap, sin, cos)).mulsign(odd)
}

#[inline(always)]
pub fn tan<L: Lanes>(x: L) -> L {
    let (r, quadrant) = reduce_half_pi(x.abs());
    tan_of_reduced(r, quadrant).mulsign(x)
}

/// Budget, in ULP: the one-word `r` 1.1, the numerator and denominator 1.8, the division 0.5. Total 3.4.
#[inline(always)]
pub fn fast_tan<L: Lanes>(x: L) -> L {
    let [hi, lo, quadrant] = cody_waite(x.abs());
    let r = hi + lo;
    let z = r * r;
    let numerator = (r * z).mul_add(polynomial(z, TAN_NUMERATOR.of::<L>()), r);
    let denominator = z.mul_add(polynomial(z, TAN_DENOMINATOR.of::<L>()), 1.0);
    let odd = bit_as_sign::<L>(quadrant.to_bits(), 0);
    let swap = odd.is_sign_negative();
    let quotient = L::select(swap, denominator, numerator) / L::select(swap, numerator, denominator);
    quotient.mulsign(L::from_bits(odd.to_bits() ^ x.to_bits()))
}

#[inline(always)]
fn rough_tan<W: Lanes<Float = f64>>(x: W) -> W {
    let (n, quadrant) = nearest_integer(x, TWO_OVER_PI.f64, 0);
    let r = subtract_rough_multiple(x, n, 1.0);
    let z = r * r;
    let numerator = r * z.mul_add(polynomial(z, ROUGH_TAN_NUMERATOR), 1.0);
    let denominator = z.mul_add(polynomial(z, ROUGH_TAN_DENOMINATOR), 1.0);
    let swap = bit_as_sign::<W>(quadrant, 0).is_sign_negative();
    W::select(swap, -denominator, numerator) / W::select(swap, numerator, denominator)
}

#[inline(always)]
pub fn nearest_tan<L: Lanes>(x: L) -> L {
    in_f64!(|x| {
        let rough = rough_tan(x);
        patch!(rough, is_near_f32_midpoint(rough, 40) | x.abs().gt(ROUGH_LIMIT), tan(x))
    })
}
