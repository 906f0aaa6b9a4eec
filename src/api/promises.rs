//! The promises as constants, for other people's tests.

use core::ops::RangeInclusive;

use crate::promise::Bound;

/// What one function promises in one tier and type: a bound, and where it holds.
///
/// ```
/// use ulpwise::{Bound, accurate, fast};
///
/// const TOLERANCE: f64 = accurate::promise::tanh::F32.bound.max_ulp().unwrap();
/// assert_eq!(TOLERANCE, 1.0);
///
/// let promise = fast::promise::exp::F32;
/// assert_eq!(promise.bound, Bound::AtMost(3.5));
/// assert!(promise.covers(&[1.0], 2.7) && !promise.covers(&[100.0], 2.7e43));
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Promised {
    /// The limit on the error.
    pub bound: Bound,
    /// For each argument, or each part of a complex one, the values that are covered. `None` is every value, and so
    /// is an argument past the end of this list.
    pub arguments: &'static [Option<RangeInclusive<f64>>],
    /// Where the correctly rounded result must lie, if that is limited too.
    pub result: Option<RangeInclusive<f64>>,
}

impl Promised {
    /// Whether the bound holds for these arguments, whose correctly rounded result is `correct`.
    pub fn covers(&self, arguments: &[f64], correct: f64) -> bool {
        let mut values = self.arguments.iter().zip(arguments).chain([(&self.result, &correct)]);
        values.all(|(range, value)| range.as_ref().is_none_or(|range| range.contains(value)))
    }
}

/// A module of constants for each function of a tier. The build script writes their ranges from the specs.
macro_rules! promises {
    ($tier:literal $(($name:ident $promise:ident $types:ident $kernel:ident))*) => {
        /// Each function's promise, as a [`Promised`](crate::Promised) for each type.
        pub mod promise {
            $(
                #[doc = concat!("What [`", stringify!($name), "`](fn@super::", stringify!($name), ") promises.")]
                pub mod $name {
                    crate::api::promises!(@each $tier $name $promise [$types]);
                }
            )*
        }
    };
    (@each $tier:literal $name:ident $promise:ident [Real]) => {
        crate::api::promises!(@each $tier $name $promise F16 16 BF16 16 F32 32 F64 64);
    };
    (@each $tier:literal $name:ident $promise:ident [UpToF32]) => {
        crate::api::promises!(@each $tier $name $promise F16 16 BF16 16 F32 32);
    };
    (@each $tier:literal $name:ident $promise:ident $($type:ident $width:literal)*) => {$(
        /// In this type.
        #[allow(clippy::excessive_precision, reason = "the ends of a range are as the spec writes them")]
        pub const $type: crate::Promised = {
            let (arguments, result): (&[_], _) =
                include!(concat!(env!("OUT_DIR"), "/", stringify!($name), ".", $tier, $width, ".rs"));
            crate::Promised { bound: crate::promise::Promise::$promise.bound($width), arguments, result }
        };
    )*};
}

pub(crate) use promises;
