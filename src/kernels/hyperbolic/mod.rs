//! Hyperbolic functions, their inverses, and the logistic function.

mod inverse;
mod sigmoid;
mod sinh_cosh;
mod tables;
mod tanh;

pub use inverse::*;
pub use sigmoid::*;
pub use sinh_cosh::*;
pub use tanh::*;
