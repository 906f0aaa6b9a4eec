//! Powers and roots.

mod cbrt;
mod pow;
mod rsqrt;
mod tables;

pub use cbrt::*;
pub use pow::*;
pub use rsqrt::*;
