//! Exponentials and logarithms.

mod base;
mod exp;
mod exp10;
mod exp2;
mod exp_precise;
mod exp_range;
mod exp_reduction;
mod exp_rounding;
mod exp_table;
mod expm1;
mod log;
mod log1p;
mod log_precise;
mod log_series;
mod log_table;
mod multi_word;
mod tables;

pub use base::Base;
pub use exp::*;
pub use exp_precise::*;
pub use exp_range::*;
pub use exp_reduction::*;
pub use exp_table::*;
pub use exp2::*;
pub use exp10::*;
pub use expm1::*;
pub use log::*;
pub use log_precise::*;
pub use log_series::*;
pub use log_table::*;
pub use log1p::*;
pub use multi_word::*;
