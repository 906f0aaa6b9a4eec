//! The three bases, for the methods that differ between them only in their constants.

use super::tables::{LN_2, LN_10, LOG2_E, LOG10_E, LONG_LN_2, LONG_LN_10};
use crate::lanes::Lanes;
use crate::numeric::MultiWord;

#[derive(Clone, Copy)]
pub enum Base {
    E,
    Two,
    Ten,
}

impl Base {
    /// Its natural logarithm, as a sum.
    #[inline(always)]
    pub(super) fn ln<L: Lanes>(self) -> [f64; 2] {
        match self {
            Self::E => [1.0, 0.0],
            Self::Two => LN_2.of::<L>(),
            Self::Ten => LN_10.of::<L>(),
        }
    }

    /// The reciprocal of that.
    #[inline(always)]
    pub(super) fn log_of_e<L: Lanes>(self) -> [f64; 2] {
        match self {
            Self::E => [1.0, 0.0],
            Self::Two => LOG2_E.of::<L>(),
            Self::Ten => LOG10_E.of::<L>(),
        }
    }

    /// The power of `e` that equals this power of the base.
    #[inline(always)]
    pub(super) fn natural_exponent<L: Lanes<Float = f64>>(self, exponent: MultiWord<L, 3>) -> MultiWord<L, 3> {
        match self {
            Self::E => exponent,
            Self::Two => exponent * MultiWord::constant(exponent.leading(), &LONG_LN_2),
            Self::Ten => exponent * MultiWord::constant(exponent.leading(), &LONG_LN_10),
        }
    }
}
