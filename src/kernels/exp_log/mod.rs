//! Exponentials and logarithms.

mod exp;
mod exp_bases;
mod expm1;
mod log;
mod log_series;
mod stepped;
mod tables;

pub use exp::*;
pub use exp_bases::*;
pub use expm1::*;
pub use log::*;
pub use log_series::*;
pub use stepped::*;
