//! Complex functions, on separate lanes of real and imaginary parts.

mod cexp;

pub use cexp::*;
