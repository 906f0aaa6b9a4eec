//! Exponentials and logarithms.

mod base;
mod exp;
mod exp10;
mod exp2;
mod exp_precise;
mod exp_table;
mod expm1;
mod log;
mod log1p;
mod log_precise;
mod log_series;
mod multi_word;
mod tables;

pub use base::Base;
pub use exp::*;
pub use exp_precise::*;
pub use exp_table::*;
pub use exp2::*;
pub use exp10::*;
pub use expm1::*;
pub use log::*;
pub use log_precise::*;
pub use log_series::*;
pub use log1p::*;
pub use multi_word::*;
