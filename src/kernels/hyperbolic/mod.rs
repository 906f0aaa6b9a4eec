//! Hyperbolic functions, and the logistic function.

mod sigmoid;
mod sinh_cosh;
mod tables;
mod tanh;

pub use sigmoid::*;
pub use sinh_cosh::*;
pub use tanh::*;
