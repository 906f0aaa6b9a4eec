//! Trigonometric functions and their inverses.

mod asin_acos;
mod atan;
mod atan2;
mod atan2_guard;
mod half_turns;
mod reduction;
mod sin_cos;
mod tables;
mod tan;

pub use asin_acos::*;
pub use atan::*;
pub use atan2::*;
pub use atan2_guard::*;
pub use half_turns::*;
pub use reduction::reduce_half_pi;
pub use sin_cos::*;
pub use tan::*;
