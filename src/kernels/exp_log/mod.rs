//! Exponentials and logarithms.

mod exp;
mod exp_bases;
mod expm1;
mod log;
mod log1p;
mod log_bases;
mod tables;

pub use exp::*;
pub use exp_bases::*;
pub use expm1::*;
pub use log::*;
pub use log_bases::*;
pub use log1p::*;
