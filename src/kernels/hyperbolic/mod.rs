//! Hyperbolic functions and their inverses.

mod cosh;
mod exponentials;
mod inverse;
mod sinh;
mod tables;
mod tanh;
mod tanh_addition;
mod tanh_quotient;

pub use cosh::*;
pub use exponentials::*;
pub use inverse::*;
pub use sinh::*;
pub use tanh::*;
