//! The lengths of vectors, and their reciprocals.

mod any_length;
mod fixed_length;
mod hypot;
mod hypot_nearest;
mod square_root;
mod squares;
mod tiebreak;

pub use any_length::*;
pub use fixed_length::*;
pub use hypot::*;
pub use hypot_nearest::*;
#[cfg(feature = "registry-recording")]
pub use square_root::certain_sqrt_from_estimate;
pub use squares::SumOfSquares;
pub use tiebreak::*;
