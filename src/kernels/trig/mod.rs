//! Trigonometric functions and their inverses.

mod asin_acos;
mod atan;
mod atan2;
mod atan_reduction;
mod half_turns;
mod quadrant;
mod reduction;
mod sin_cos;
mod sin_cos_fast;
mod sin_cos_nearest;
mod sin_cos_precise;
mod tables;
mod tan;

pub use asin_acos::*;
pub use atan::*;
pub use atan_reduction::*;
pub use atan2::*;
pub use half_turns::*;
pub use quadrant::*;
pub use reduction::{CODY_WAITE_LIMIT, reduce_half_pi, reduce_half_turns, subtract_precise_multiple};
pub use sin_cos::*;
pub use sin_cos_fast::*;
pub use sin_cos_nearest::*;
pub use sin_cos_precise::*;
pub use tables::HALF_PI;
pub use tan::*;
