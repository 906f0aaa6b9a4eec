//! The lengths of vectors, and their reciprocals.

mod any_length;
mod few;
mod sides;
mod squares;

pub use any_length::*;
pub use few::*;
pub use sides::*;
pub use squares::Squares;
