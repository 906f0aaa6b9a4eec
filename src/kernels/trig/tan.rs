//! `tan`: reduce `|x|` modulo `pi / 2`, and write `tan r` as a quotient of two polynomials, from Lambert's continued
//! fraction. An odd quadrant turns the quotient over. Both are in two words, for a budget of 0.95 ULP.
//!
//! The fast tier has them in one word, for a budget of 3.4 ULP. The
//! `nearest` tier does that in `f64`, to 40 bits, and leaves what is in doubt to the accurate kernel in `f64`.

use super::reduction::{ROUGH_LIMIT, cody_waite, reduce_half_pi, subtract_rough_multiple};
use super::tables::{
    FITTED_TAN_NUMERATOR, ROUGH_TAN_DENOMINATOR, ROUGH_TAN_NUMERATOR, TAN_DENOMINATOR, TAN_DENOMINATOR_REST,
    TAN_NUMERATOR, TWO_OVER_PI,
};
use crate::kernels::nearest_f64::return_if_f64;
use crate::lanes::{Lanes, in_f64, patch};
use crate::numeric::{DoubleWord, bit_as_sign, is_near_f32_midpoint, nearest_integer, polynomial};

/// The good bits of [`rough_tan`].
const ROUGH_BITS: u32 = 40;

/// The quotient in two words, after a reduction that takes any argument. Budget: that of [`tan_of_reduced`].
#[inline(always)]
pub fn tan<L: Lanes>(x: L) -> L {
    let (r, quadrant) = reduce_half_pi(x.abs());
    tan_of_reduced(r, quadrant).mulsign(x)
}

/// For `|x|` up to 32768 in `f32` and `1e9` in `f64`.
///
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

/// [`rough_tan`], unless that is too near a midpoint or `|x|` is past [`ROUGH_LIMIT`].
#[inline(always)]
pub fn nearest_tan<L: Lanes>(x: L) -> L {
    return_if_f64!(tan(x));
    in_f64!(|x| {
        let rough = rough_tan(x);
        patch!(rough, is_near_f32_midpoint(rough, ROUGH_BITS) | x.abs().gt(ROUGH_LIMIT), tan(x))
    })
}

/// The tangent of `quadrant * pi / 2 + hi + lo`. Near a pole the divisor is a tiny `r`, which is as accurate
/// as any other.
///
/// Budget, in ULP: the numerator's cubic term 0.29, the rest of the denominator 0.1, `r` 0.06, the division 0.5. Total
/// 0.95.
#[inline(always)]
pub(super) fn tan_of_reduced<L: Lanes>(DoubleWord { hi, lo }: DoubleWord<L>, quadrant: L::Bits) -> L {
    /// `lo` enters the numerator with the slope `1 / cos^2 hi` times the denominator. That is `1 + c hi^2` for a `c`
    /// that rises from about 0.55 to 0.75, and this one gives it within about 3%.
    const SLOPE_FIT: f64 = 0.68;
    let z = hi * hi;
    let small = lo * z.mul_add(SLOPE_FIT, 1.0);
    let numerator =
        DoubleWord::fast_two_sum(hi, (hi * z).mul_add(polynomial(z, FITTED_TAN_NUMERATOR.of::<L>()), small));
    let leading = DoubleWord::fast_two_fma(hi * -0.5, hi, hi.splat(1.0));
    let denominator = DoubleWord::fast_two_fma(z, polynomial(z, TAN_DENOMINATOR_REST.of::<L>()), leading.hi);
    let denominator = DoubleWord { lo: denominator.lo + leading.lo, ..denominator };
    let odd = bit_as_sign::<L>(quadrant, 0);
    let swap = odd.is_sign_negative();
    DoubleWord::select(swap, denominator, numerator)
        .div_rounded(DoubleWord::select(swap, numerator, denominator))
        .mulsign(odd)
}

/// The method of [`fast_tan`], for an `f32` in `f64` lanes.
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
