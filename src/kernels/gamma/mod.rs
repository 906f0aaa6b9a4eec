//! The gamma function, its logarithm, and the derivative of that.

mod any_argument;
mod digamma;
mod tables;
mod usual;

pub use any_argument::*;
pub use digamma::*;
pub use usual::*;
