//! The sine and cosine to a relative `2^-68`, for the gamma and Bessel functions, in which they cancel.

mod tables;

pub use tables::PI;
use tables::{COS, SIN};

use crate::kernels::rotate;
use crate::lanes::OneLane;
use crate::numeric::DoubleWord;

/// Of `quadrant * pi / 2 + r`, where `|r| <= pi / 4`.
#[inline(always)]
pub fn sincos<L: OneLane>(r: DoubleWord<L>, quadrant: L::Bits) -> [DoubleWord<L>; 2] {
    let (square, positive) = (r.loose_product(r), r.hi.splat(1.0));
    let (sin, cos) = (SIN.at(square) * r, COS.at(square));
    let (hi, lo) = (rotate(positive, quadrant, sin.hi, cos.hi), rotate(positive, quadrant, sin.lo, cos.lo));
    [DoubleWord { hi: hi[0], lo: lo[0] }, DoubleWord { hi: hi[1], lo: lo[1] }]
}
