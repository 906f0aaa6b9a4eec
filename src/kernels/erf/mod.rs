//! The error function and its kin.

mod complement;
mod direct;
mod grid;
mod inverse;
mod tables;

pub use complement::*;
pub use direct::*;
pub use inverse::*;
