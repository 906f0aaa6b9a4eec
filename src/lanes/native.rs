//! Operations and costs that differ between back ends. An `accurate` kernel may use them only where its result is
//! correctly rounded, and so the same on all.

use super::Lanes;

pub trait NativeLanes: Lanes {
    /// Whether a look-up among 16 entries costs as little as a sum. A kernel may choose its method by this.
    const HAS_FAST_LOOKUP: bool = false;

    /// `1 / sqrt(self)` to a relative `2^-14`, where there is an instruction for it. It takes every `self`.
    #[inline(always)]
    fn rsqrt_estimate(self) -> Option<Self> {
        None
    }

    /// Either of two values that are equally good. A back end with two vectors in flight takes one of each, so that two
    /// units of the CPU share the work. What it does not take is never computed.
    #[inline(always)]
    fn alternate_with(self, _other: Self) -> Self {
        self
    }
}
