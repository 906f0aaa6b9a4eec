//! The result of a one-lane kernel, which is rounded once, to whichever type the caller has.

use super::{DoubleWord, Format, Unpacked};
use crate::lanes::OneLane;

/// `(hi + lo) * 2^exponent`: a result that is yet to be rounded. `lo` breaks a tie, however small it is.
#[derive(Clone, Copy)]
pub struct Unrounded {
    hi: f64,
    lo: f64,
    exponent: i32,
}

impl Unrounded {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn exact(value: f64) -> Self {
        Self { hi: value, lo: 0.0, exponent: 0 }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new<L: OneLane>(value: DoubleWord<L>, exponent: i32) -> Self {
        let value = value.normalised();
        Self { hi: value.hi.value(), lo: value.lo.value(), exponent }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn negated_if(self, negate: bool) -> Self {
        if negate { Self { hi: -self.hi, lo: -self.lo, ..self } } else { self }
    }

    #[inline]
    pub fn round<T: Format>(self) -> T {
        let outward = if self.hi < 0.0 { -self.lo } else { self.lo };
        let biased = (self.hi.abs().to_bits() >> 52) as i32 + self.exponent;
        if self.hi.is_normal() && (2..2047).contains(&biased) {
            // `hi` is the nearest f64 already. For a narrower type it is rounded to odd.
            let scaled = self.hi.to_bits().wrapping_add_signed(i64::from(self.exponent) << 52);
            let odd = (scaled - u64::from(outward < 0.0)) | u64::from(outward != 0.0);
            return T::nearest_to(f64::from_bits(if T::PATTERN_BITS == 64 { scaled } else { odd }));
        }
        if self.hi == 0.0 || !self.hi.is_finite() {
            return T::nearest_to(self.hi);
        }
        let parts = Unpacked::of(self.hi);
        let significand = (parts.significand << 8) + u64::from(outward > 0.0) - u64::from(outward < 0.0);
        Unpacked { significand, ..parts }.ldexp(self.exponent - 8).round()
    }
}
