//! The gamma function, its logarithm, and the derivative of that.

mod any_argument;
mod digamma;
mod positive;
mod tables;

pub use any_argument::*;
pub use digamma::*;
pub use positive::*;
