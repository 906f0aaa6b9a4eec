//! `sin`, `cos` and `sincos` in the `nearest` tier: the [fast method](super::sin_cos_fast) in `f64`, with a polynomial
//! of 43 bits. What that leaves in doubt, and a huge argument, goes to the accurate kernel in `f64`, and a tie to
//! Taylor's series in two words.

use super::reduction::{ROUGH_LIMIT, multiple_for_cos, multiple_for_sin, subtract_rough_multiple};
use super::sin_cos::sincos;
use super::sin_cos_precise::long_sincos;
use super::tables::ROUGH_SIN;
use crate::kernels::nearest_f64::return_if_f64;
use crate::lanes::{Lanes, in_f64, patch};
use crate::numeric::{break_f32_tie, is_near_f32_midpoint, polynomial};

/// The good bits of [`rough_sin_of_reduced`].
const ROUGH_BITS: u32 = 42;

/// [`rough_sin`], unless that is too near a midpoint or `|x|` is past [`ROUGH_LIMIT`].
#[inline(always)]
pub fn nearest_sin<L: Lanes>(x: L) -> L {
    return_if_f64!(sin(x));
    in_f64!(|x| {
        let sin = rough_sin(x);
        patch!(sin, is_in_doubt(x, sin), slow_sincos(x, 0))
    })
}

/// Likewise from [`rough_cos`].
#[inline(always)]
pub fn nearest_cos<L: Lanes>(x: L) -> L {
    return_if_f64!(cos(x));
    in_f64!(|x| {
        let cos = rough_cos(x);
        patch!(cos, is_in_doubt(x, cos), slow_sincos(x, 1))
    })
}

/// Both, behind one rare path.
#[inline(always)]
pub fn nearest_sincos<L: Lanes>(x: L) -> [L; 2] {
    return_if_f64!(sincos(x));
    L::in_f64(
        [x],
        #[inline(always)]
        |[x]| {
            let (sin, cos) = (rough_sin(x), rough_cos(x));
            Lanes::patch(
                [sin, cos],
                is_in_doubt(x, sin) | is_near_f32_midpoint(cos, ROUGH_BITS),
                #[inline(always)]
                || [slow_sincos(x, 0), slow_sincos(x, 1)],
            )
        },
    )
}

#[inline(always)]
fn rough_sin<W: Lanes<Float = f64>>(x: W) -> W {
    let (n, half_turns) = multiple_for_sin(x);
    rough_sin_of_reduced(subtract_rough_multiple(x, n, 2.0), half_turns)
}

#[inline(always)]
fn rough_cos<W: Lanes<Float = f64>>(x: W) -> W {
    let (multiple, half_turns) = multiple_for_cos(x);
    rough_sin_of_reduced(subtract_rough_multiple(x, multiple, 2.0), half_turns)
}

/// `(-1)^half_turns sin r`, for `|r| <= pi / 2`.
#[inline(always)]
fn rough_sin_of_reduced<W: Lanes<Float = f64>>(r: W, half_turns: W::Bits) -> W {
    let z = r * r;
    W::from_bits(r.to_bits() ^ (half_turns << 63)) * z.mul_add(polynomial(z, ROUGH_SIN), 1.0)
}

#[inline(always)]
fn is_in_doubt<W: Lanes<Float = f64>>(x: W, rough: W) -> W::Mask {
    is_near_f32_midpoint(rough, ROUGH_BITS) | x.abs().gt(ROUGH_LIMIT)
}

/// The sine for `part` 0, and the cosine for 1.
#[inline(always)]
fn slow_sincos<W: Lanes<Float = f64>>(x: W, part: usize) -> W {
    break_f32_tie!(sincos(x)[part], by(long_sincos(x)[part]))
}
