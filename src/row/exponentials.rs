//! The exponentials of a row, all scaled by one power of two so that none overflows.
//!
//! The usual `e^(x - max)` rounds the difference, which costs up to 64 ULP in `f32` and 512 in `f64`. So `x` is reduced as
//! it stands, and only the power of two is shifted.

use crate::kernels::Ln2Reduction;
use crate::lanes::{Float, Isa, Lanes, PerType, Scalar, power_of_two};
use crate::numeric::DoubleWord;

/// A score this far below the largest counts as masked. Even `2^30` of them would not add up to a subnormal number.
const GAP: PerType<f64> = PerType { f32: 128.0, f64: 768.0 };
/// The largest score's power of two, by which those within [`GAP`] of it stay normal.
const HEADROOM: PerType<i32> = PerType { f32: 64, f64: 128 };

#[derive(Clone, Copy)]
pub struct Exponentials<W: Float, S: Isa> {
    /// Taken from every score first. It is zero, or so large that this is exact within [`GAP`].
    offset: W,
    /// The least score that is not masked, less `offset`.
    lowest: W,
    shift: W,
    /// The largest score's, over `2^HEADROOM`. The error is `0.2 u`.
    largest: DoubleWord<Scalar<W, S>>,
}

impl<W: Float, S: Isa> Exponentials<W, S> {
    /// For a finite `max`.
    #[inline(always)]
    pub fn new(isa: S, max: W) -> Self {
        let (max, gap) = (Scalar(max, isa), GAP.of::<Scalar<W, S>>());
        let offset = max.replace_if(max.abs().lt(2.0 * gap), 0.0);
        let reduced = Ln2Reduction::new(max - offset, 0);
        Self {
            offset: offset.0,
            lowest: (max - offset - gap).0,
            shift: (-reduced.n + f64::from(HEADROOM.of::<Scalar<W, S>>())).0,
            largest: reduced.precise_exp(reduced.r_lo()),
        }
    }

    /// Each to a relative `1.5 u`.
    #[inline(always)]
    pub fn of<L: Lanes<Float = W>>(self, scores: L) -> L {
        let x = scores - self.offset.to_f64();
        let reduced = Ln2Reduction::shifted_by(x, x.splat(self.shift.to_f64()));
        (reduced.exp() * reduced.power).replace_if(x.lt(self.lowest.to_f64()), 0.0)
    }

    /// A sum of them over the largest score's, which is a sum of `e^(x - max)`.
    #[inline(always)]
    pub fn over_largest(self, sum: DoubleWord<Scalar<f64, S>>) -> Scalar<f64, S> {
        let (like, down) = (sum.hi, power_of_two(-HEADROOM.of::<Scalar<W, S>>()));
        let largest = DoubleWord::constant(like, [self.largest.hi.0.to_f64(), self.largest.lo.0.to_f64()]).normalised();
        if W::WIDTH == 32 {
            return sum.hi * (like.splat(down) / largest.hi);
        }
        // Scaling it up keeps its second word clear of underflow.
        sum.mul_pow2(like.splat(1.0 / down)).div_rounded(largest) * (down * down)
    }
}
