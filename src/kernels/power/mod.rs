//! Powers and roots.

mod pow;
mod tables;

pub use pow::*;
