//! The sine and cosine in two words: to a relative `0.16 u` for the complex and Bessel kernels, and to `2^-102` for
//! breaking ties.

use super::quadrant::{apply_quadrant, in_quadrant};
use super::reduction::{CODY_WAITE_LIMIT, cody_waite, reduce_half_pi};
use super::tables::{COS, LONG_COS, LONG_SIN, SIN};
use crate::lanes::Lanes;
use crate::numeric::{DoubleWord, polynomial};

/// The sine and cosine in two words, to a relative `0.16 u`, or NaN for a huge `x`.
#[inline(always)]
pub fn precise_sincos<L: Lanes>(x: L) -> [DoubleWord<L>; 2] {
    let [hi, lo, quadrant] = cody_waite(x.abs().replace_if(x.abs().gt(CODY_WAITE_LIMIT.of::<L>()), f64::NAN));
    let r = DoubleWord { hi, lo };
    in_quadrant(x, quadrant.to_bits(), precise_sin_of_reduced(r).normalised(), cos_of_reduced(r).normalised())
}

/// `factor` times the sine and the cosine, each from two words that are good to a relative `0.16 u`, and rounded once.
#[inline(always)]
pub fn sincos_times<L: Lanes>(x: L, factor: DoubleWord<L>) -> [L; 2] {
    let (r, quadrant) = reduce_half_pi(x.abs());
    scaled_sincos_of_reduced(x, r, quadrant, factor)
}

/// The same, where `|x| = quadrant * pi / 2 + r`.
#[inline(always)]
pub fn scaled_sincos_of_reduced<L: Lanes>(x: L, r: DoubleWord<L>, quadrant: L::Bits, factor: DoubleWord<L>) -> [L; 2] {
    let (sin, cos) = (precise_sin_of_reduced(r).normalised(), cos_of_reduced(r).normalised());
    apply_quadrant(x, quadrant, factor.mul_rounded(sin), factor.mul_rounded(cos))
}

/// The sine and cosine of any `x`, to a relative `2^-102`.
#[inline(always)]
pub(super) fn long_sincos<W: Lanes<Float = f64>>(x: W) -> [DoubleWord<W>; 2] {
    let (r, quadrant) = reduce_half_pi(x.abs());
    long_sincos_of_reduced(x, r, quadrant)
}

/// The same, where `|x| = quadrant * pi / 2 + r`.
#[inline(always)]
pub fn long_sincos_of_reduced<W: Lanes<Float = f64>>(x: W, r: DoubleWord<W>, quadrant: W::Bits) -> [DoubleWord<W>; 2] {
    let square = r * r;
    in_quadrant(x, quadrant, LONG_SIN.eval(square) * r, LONG_COS.eval(square))
}

/// As [`sin_of_reduced`](super::sin_cos::sin_of_reduced), with the cubic term in two words too: a relative error of
/// `0.1 u`.
#[inline(always)]
pub(super) fn precise_sin_of_reduced<L: Lanes>(DoubleWord { hi, lo }: DoubleWord<L>) -> DoubleWord<L> {
    let coefficients = SIN.of::<L>();
    let square = DoubleWord::two_product(hi, hi);
    let cube = DoubleWord::two_product(hi, square.hi);
    let leading = DoubleWord::fast_two_fma(cube.hi, hi.splat(coefficients[0]), hi);
    let small = hi.mul_add(square.lo, cube.lo).mul_add(coefficients[0], (square.hi * -0.5).mul_add(lo, lo));
    let tail = (cube.hi * square.hi).mul_add(polynomial(square.hi, &coefficients[1..]), small + leading.lo);
    DoubleWord { hi: leading.hi, lo: tail }
}

/// `1 - hi^2 / 2` in two words, `+ hi^4 P(hi^2) - hi lo`: a relative error of `0.16 u`, so 0.62 ULP once rounded.
#[inline(always)]
pub(super) fn cos_of_reduced<L: Lanes>(DoubleWord { hi, lo }: DoubleWord<L>) -> DoubleWord<L> {
    let z = hi * hi;
    let leading = DoubleWord::fast_two_fma(hi * -0.5, hi, hi.splat(1.0));
    DoubleWord { hi: leading.hi, lo: (z * z).mul_add(polynomial(z, COS.of::<L>()), (-hi).mul_add(lo, leading.lo)) }
}
