//! Powers and roots.

mod cbrt;
mod pow;
mod pow_nearest;
mod rcbrt;
mod rsqrt;
mod tables;

pub use cbrt::*;
pub use pow::*;
pub use pow_nearest::*;
pub use rcbrt::*;
pub use rsqrt::*;
