//! The operations that only `fast` kernels may use, since their last bits differ between back ends.

use super::Lanes;

pub trait Estimates: Lanes {
    /// Whether a look-up among 16 entries costs as little as a sum. A kernel may choose its method by this.
    const HAS_LONG_LOOKUP: bool = false;

    /// `1 / sqrt(self)` to a relative `2^-14`, for a positive normal `self`, where there is an instruction for it.
    #[inline(always)]
    fn rsqrt_estimate(self) -> Option<Self> {
        None
    }
}
