//! A tier is a variant of a library's functions.

use super::Bound;
use crate::support::names::named_enum;

named_enum! {
    /// `Platform` is the one tier of every library but ulpwise.
    pub enum Tier ("tier") { Accurate = "accurate", Nearest = "nearest", Fast = "fast", Platform = "platform" }
}

impl Tier {
    pub const OURS: [Self; 3] = [Self::Accurate, Self::Nearest, Self::Fast];

    pub fn is_ours(self) -> bool {
        self != Self::Platform
    }

    /// What tells it from its library's other tiers, if there are any.
    pub fn distinction(self) -> Option<&'static str> {
        self.is_ours().then(|| self.name())
    }

    /// Whether it gives the same bits on every target, and keeps the properties that the specs state.
    pub fn is_strict(self) -> bool {
        matches!(self, Self::Accurate | Self::Nearest)
    }

    /// Whether it promises something only on a range of inputs, which each spec gives under the tier's name.
    pub fn has_range(self) -> bool {
        self == Self::Fast
    }

    /// What most of its functions promise in f32 and f64.
    pub fn usual_bound(self) -> Option<Bound> {
        match self {
            Self::Accurate => Some(Bound::Under(1.0)),
            Self::Nearest => Some(Bound::CorrectlyRounded),
            Self::Fast => Some(Bound::AtMost(3.5)),
            Self::Platform => None,
        }
    }
}
