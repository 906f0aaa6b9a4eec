//! Exponentials and logarithms.

mod exp;
mod log;
mod tables;

pub use exp::*;
pub use log::*;
