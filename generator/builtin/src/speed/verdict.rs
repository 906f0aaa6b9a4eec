//! Whether a contender's result is right enough for its time to mean something.

use model::number::Type;
use model::speed::record::ROUGH;

/// How many ULP a result may be from that of `accurate`, and count as the same.
const TOLERANCE: u64 = 64;
/// An error past this means that the function was called wrongly.
const WRONG: f64 = 0.01;

/// What a contender is held to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Standard {
    SameBits,
    /// For our other tiers.
    Near,
    /// For another library, which may lose every digit of a tiny result, or be [`ROUGH`].
    Plausible,
}

impl Standard {
    /// The error as [`ROUGH`] counts it, or zero for one that is within the tolerance. `None` if it breaks the standard.
    pub fn error(self, ty: Type, found: u64, expected: u64) -> Option<f64> {
        let distance = ty.ordinal(ty.canonical(found)).abs_diff(ty.ordinal(ty.canonical(expected)));
        if distance <= if self == Self::SameBits { 0 } else { TOLERANCE } {
            return Some(0.0);
        }
        let error = (ty.value(found) - ty.value(expected)).abs() / ty.value(expected).abs().max(1.0);
        (self == Self::Plausible && error <= if ty == Type::F64 { ROUGH } else { WRONG }).then_some(error)
    }
}
