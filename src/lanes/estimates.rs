//! The operations that only `fast` kernels may use, since their last bits differ between back ends.

use super::{Float, Lanes};

/// Every argument and result is a normal number.
pub trait Estimates: Lanes {
    /// `1 / self` to a relative `2^-14`, where that is much quicker than a division.
    #[inline(always)]
    fn reciprocal_estimate(self) -> Option<Self> {
        None
    }

    /// `1 / sqrt(self)` to a relative `2^-14`, where that is much quicker than a square root.
    #[inline(always)]
    fn rsqrt_estimate(self) -> Option<Self> {
        None
    }

    /// `self / divisor` to 0.63 ULP. `self` may be zero or subnormal.
    #[inline(always)]
    fn rough_quotient(self, divisor: Self) -> Self {
        let Some(mut reciprocal) = divisor.reciprocal_estimate() else { return self / divisor };
        if Self::Float::WIDTH == 64 {
            reciprocal = reciprocal.mul_add((-reciprocal).mul_add(divisor, 1.0), reciprocal);
        }
        let quotient = self * reciprocal;
        (-quotient).mul_add(divisor, self).mul_add(reciprocal, quotient)
    }

    /// `sqrt(self)` to 0.7 ULP. `self` may be zero.
    #[inline(always)]
    fn rough_sqrt(self) -> Self {
        let Some(inverse) = self.at_least(Self::Float::MIN_NORMAL).rsqrt_estimate() else { return self.sqrt() };
        let (mut root, mut half_inverse) = (self * inverse, inverse * 0.5);
        if Self::Float::WIDTH == 64 {
            let residual = (-root).mul_add(half_inverse, 0.5);
            (root, half_inverse) = (root.mul_add(residual, root), half_inverse.mul_add(residual, half_inverse));
        }
        (-root).mul_add(root, self).mul_add(half_inverse, root)
    }
}
