//! The `nearest` tier in `f64`, for the functions that share one [slow path](slow).
//!
//! Each kernel computes its result in two words, `hi + lo`, where `lo` holds the terms that are rounded as usual: under
//! `2^-15` of the result. So its error is a few `u` of `lo`, and each budget here is in those units. The rounding test
//! allows [`MARGIN`] of them, which leaves about one argument in 10,000 in doubt.
//!
//! The slow path takes those, and every argument that a kernel does not cover.

mod angles;
mod enclosures;
mod erf;
mod exponentials;
mod logarithms;
mod power;
mod sin_cos_tan;
mod slow;
mod tables;

pub use angles::*;
pub use erf::*;
pub use exponentials::*;
pub use logarithms::*;
pub use power::*;
pub use sin_cos_tan::*;

use crate::lanes::{Lanes, power_of_two};
use crate::numeric::{Bracket, DoubleWord};

/// Opens a `nearest` kernel whose further lines are for `f32`: `return_if_f64!(sin(x))`.
macro_rules! return_if_f64 {
    ($kernel:ident $arguments:tt) => {
        if const { <L::Float as $crate::lanes::Float>::WIDTH == 64 } {
            return $crate::kernels::nearest_f64::$kernel $arguments;
        }
    };
}

pub(super) use return_if_f64;

/// `16 u`. The test's own sum takes one.
const MARGIN: f64 = power_of_two(-49);
/// A size counts as at least this share of the result, for the errors of second order. They are under `2^-77` of it.
const LEAST_SHARE: f64 = power_of_two(-26);

/// For a value whose error is under [`MARGIN`] times `size`.
#[inline(always)]
fn bracket<L: Lanes>(value: DoubleWord<L>, size: L) -> Bracket<L> {
    Bracket::new(value, MARGIN, value.hi.abs().mul_add(LEAST_SHARE, size))
}

/// The bracket's result, and that of `slow` where it is in doubt or the arguments are not covered.
#[inline(always)]
fn decided<L: Lanes, const IN: usize>(
    bracket: Bracket<L>,
    is_covered: L::Mask,
    arguments: [L; IN],
    slow: fn([f64; IN]) -> f64,
) -> L {
    bracket.first.patch_one_by_one(!(bracket.is_certain() & is_covered), arguments, slow)
}

/// The same, for a kernel that gives NaN wherever it does not cover the argument.
#[inline(always)]
fn decided_or_declined<L: Lanes>(bracket: Bracket<L>, x: L, slow: fn([f64; 1]) -> f64) -> L {
    bracket.first.patch_one_by_one(!bracket.is_certain(), [x], slow)
}
