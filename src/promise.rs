//! What each tier promises. The build script reads this file too, so the rustdoc, the site and `ulpgen check` agree.

use core::fmt;

/// A limit on the error.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Bound {
    CorrectlyRounded,
    /// Strictly less than this many ULP.
    Under(f64),
    AtMost(f64),
}

/// A tier's bounds.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    /// In `f16` and `bf16`.
    pub short: Bound,
    /// In `f32` and `f64`.
    pub full: Bound,
}

/// On every input.
pub const ACCURATE: Bounds = Bounds { short: Bound::CorrectlyRounded, full: Bound::Under(1.0) };
/// On the range in the function's spec.
pub const FAST: Bounds = Bounds { short: Bound::Under(1.0), full: Bound::AtMost(3.5) };

impl fmt::Display for Bound {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::CorrectlyRounded => write!(f, "correctly rounded"),
            Self::Under(ulp) => write!(f, "under {ulp} ULP"),
            Self::AtMost(ulp) => write!(f, "at most {ulp} ULP"),
        }
    }
}
