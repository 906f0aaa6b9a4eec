//! Powers and roots.

mod pow;
mod roots;
mod tables;

pub use pow::*;
pub use roots::*;
