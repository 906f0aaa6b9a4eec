//! The gamma function and its logarithm.

mod anywhere;
mod positive;
mod tables;

pub use anywhere::*;
pub use positive::*;
