//! `cmul` and `cdiv`, by the schoolbook formulas with each product exact in two words, so that their sums may cancel. A
//! rare path gives very large or small parts their own exponents, and handles infinities and NaN.
//!
//! Budget, in ULP: a sum that cancels across a power of two 0.67, the last rounding 0.5. Total 1.17.

use super::{is_finite, is_infinite, is_moderate};
use crate::lanes::Lanes;
use crate::numeric::{DoubleWord, Scaled};

/// `(ac - bd) + i (ad + bc)`.
#[inline(always)]
pub fn cmul<L: Lanes>(a: L, b: L, c: L, d: L) -> [L; 2] {
    L::patch(
        [dot([a, -b], [c, d]).hi, dot([a, b], [d, c]).hi],
        !(is_moderate(a) & is_moderate(b) & is_moderate(c) & is_moderate(d)),
        #[inline(always)]
        || {
            let finite = is_finite(a) & is_finite(b) & is_finite(c) & is_finite(d);
            let infinite = is_infinite(a) | is_infinite(b) | is_infinite(c) | is_infinite(d);
            let size = a.splat(f64::NAN).replace_if(infinite, f64::INFINITY).replace_if(finite, 1.0);
            let ([a, b], [c, d]) = (box_infinity([a, b]), box_infinity([c, d]));
            [scaled_dot([a, -b], [c, d]).rounded() * size, scaled_dot([a, b], [d, c]).rounded() * size]
        },
    )
}

/// `((ac + bd) + i (bc - ad)) / (c^2 + d^2)`.
#[inline(always)]
pub fn cdiv<L: Lanes>(a: L, b: L, c: L, d: L) -> [L; 2] {
    let (re, im, norm) = (dot([a, b], [c, d]), dot([b, -a], [c, d]), dot([c, d], [c, d]));
    L::patch(
        [re.div_rounded(norm).copysign(re.hi), im.div_rounded(norm).copysign(im.hi)],
        !(is_moderate(a) & is_moderate(b) & is_moderate(c) & is_moderate(d)) | norm.hi.eq(0.0),
        #[inline(always)]
        || {
            let (z, w) = (box_infinity([a, b]), box_infinity([c, d]));
            let (re, im, norm) = (scaled_dot(z, w), scaled_dot([z[1], -z[0]], w), scaled_dot(w, w));
            let (finite_z, finite_w) = (is_finite(a) & is_finite(b), is_finite(c) & is_finite(d));
            let size = a.splat(f64::NAN).replace_if((is_infinite(a) | is_infinite(b)) & finite_w, f64::INFINITY);
            let size = size.replace_if((is_infinite(c) | is_infinite(d)) & finite_z, 0.0);
            let (finite, pole) = (finite_z & finite_w, c.eq(0.0) & d.eq(0.0));
            [
                (re.significand.hi * size).replace_if(finite, (re / norm).rounded()).replace_if(pole, a / c),
                (im.significand.hi * size).replace_if(finite, (im / norm).rounded()).replace_if(pole, b / c),
            ]
        },
    )
}

/// `a c + b d`.
#[inline(always)]
fn dot<L: Lanes>([a, b]: [L; 2], [c, d]: [L; 2]) -> DoubleWord<L> {
    DoubleWord::two_product(a, c).add_with_signed_zero(DoubleWord::two_product(b, d))
}

#[inline(always)]
fn scaled_dot<L: Lanes>([a, b]: [L; 2], [c, d]: [L; 2]) -> Scaled<L> {
    Scaled::of(a) * Scaled::of(c) + Scaled::of(b) * Scaled::of(d)
}

/// As in C23 G.5.1, an infinite number counts only by the signs of its infinite parts, and a NaN beside it as zero.
#[inline(always)]
fn box_infinity<L: Lanes>([x, y]: [L; 2]) -> [L; 2] {
    let (zero, infinite) = (x.splat(0.0), is_infinite(x) | is_infinite(y));
    [
        x.replace_if(infinite | x.is_nan(), zero.replace_if(is_infinite(x), 1.0).mulsign(x)),
        y.replace_if(infinite | y.is_nan(), zero.replace_if(is_infinite(y), 1.0).mulsign(y)),
    ]
}
