//! `csqrt`: the larger part is `t = sqrt((|x| + |z|) / 2)`, and the other `|y| / 2t`, all in two words. A rare path
//! gives very large or small parts their own exponents, and handles infinities and NaN.
//!
//! The budget is barely over 0.5 ULP, and 0.75 for a subnormal part.

use super::{is_finite, is_infinite, is_moderate};
use crate::lanes::Lanes;
use crate::numeric::{DoubleWord, Scaled};

/// The larger part is the real one, unless `x` is negative.
#[inline(always)]
pub fn csqrt<L: Lanes>(x: L, y: L) -> [L; 2] {
    let (a, b) = (x.abs(), y.abs());
    let modulus = (DoubleWord::two_product(a, a) + DoubleWord::two_product(b, b)).sqrt();
    let sum = DoubleWord::fast_two_sum(modulus.hi, a);
    let larger = DoubleWord { hi: sum.hi, lo: sum.lo + modulus.lo }.mul_pow2(x.splat(0.5)).sqrt();
    let [larger, smaller] = L::patch(
        [larger.rounded(), DoubleWord::exact(b * 0.5).div_rounded(larger)],
        !(is_moderate(a) & is_moderate(b)) | larger.hi.eq(0.0),
        #[inline(always)]
        || {
            let [larger, smaller] = root_parts(Scaled::of(a), Scaled::of(b));
            let finite = is_finite(a) & is_finite(b);
            let beyond = (a + b).replace_if(is_infinite(a) | is_infinite(b), f64::INFINITY);
            [
                beyond.replace_if(finite, larger.rounded()),
                (b / beyond).replace_if(finite, smaller.rounded()).replace_if(is_infinite(b), b),
            ]
        },
    );
    let is_left = x.lt(0.0);
    [L::select(is_left, smaller, larger), L::select(is_left, larger, smaller).mulsign(y)]
}

/// The larger and the smaller part of the root of `a + ib`, for `a, b >= 0`.
#[inline(always)]
pub(super) fn root_parts<L: Lanes>(a: Scaled<L>, b: Scaled<L>) -> [Scaled<L>; 2] {
    let larger = (a + (a * a + b * b).sqrt()).ldexp(-1.0).sqrt();
    // At the origin, any divisor will do.
    let divisor =
        Scaled { significand: DoubleWord { hi: larger.significand.hi.max(0.5), ..larger.significand }, ..larger };
    [larger, (b / divisor).ldexp(-1.0)]
}
