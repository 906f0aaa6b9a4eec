//! What a function can promise. The build script reads this file too, so the rustdoc, the site and `ulpgen check` agree.

use core::fmt;

/// A limit on the error.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Bound {
    /// The result needs no rounding, or is an integer.
    Exact,
    /// The nearest number to the exact value, and the even one at a tie.
    CorrectlyRounded,
    /// Strictly less than this many ULP.
    Under(f64),
    /// No more than this many ULP.
    AtMost(f64),
    /// `|result - exact| / |exact|` of a complex number is under the type's epsilon, wherever its larger part is normal.
    Normwise,
}

/// What a row of the catalog promises in its `accurate` tier, on every input. `Fast` is for every `fast` tier, on the
/// range in the function's spec.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Promise {
    Exact,
    Rounded,
    /// Under 1 ULP, and correctly rounded in 16 bits.
    Faithful,
    Bessel,
    UnderOne,
    UnderTwo,
    Normwise,
    Fast,
}

impl Promise {
    /// For a type of this many bits.
    pub const fn bound(self, width: u32) -> Bound {
        match (self, width) {
            (Self::Exact, _) => Bound::Exact,
            (Self::Rounded, _) | (Self::Faithful | Self::Bessel, 16) => Bound::CorrectlyRounded,
            (Self::Normwise, _) => Bound::Normwise,
            (Self::UnderTwo, 32 | 64) => Bound::Under(2.0),
            (Self::Bessel, 64) => Bound::Under(4.0),
            (Self::Faithful | Self::Bessel | Self::UnderOne | Self::UnderTwo, _) | (Self::Fast, 16) => {
                Bound::Under(1.0)
            }
            (Self::Fast, _) => Bound::AtMost(3.5),
        }
    }
}

impl Bound {
    /// No error in ULP is larger than this. A normwise bound sets no such limit on a part.
    pub const fn max_ulp(self) -> Option<f64> {
        match self {
            Self::Exact => Some(0.0),
            Self::CorrectlyRounded => Some(0.5),
            Self::Under(ulp) | Self::AtMost(ulp) => Some(ulp),
            Self::Normwise => None,
        }
    }
}

impl fmt::Display for Bound {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Exact => write!(f, "exact"),
            Self::CorrectlyRounded => write!(f, "correctly rounded"),
            Self::Under(ulp) => write!(f, "under {ulp} ULP"),
            Self::Normwise => write!(f, "normwise under 1 epsilon"),
            Self::AtMost(ulp) => write!(f, "at most {ulp} ULP"),
        }
    }
}
