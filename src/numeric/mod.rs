//! Building blocks that kernels share.

mod double_word;
mod polynomial;
mod reduction;

pub use double_word::DoubleWord;
pub use polynomial::{Polynomial, polynomial};
pub use reduction::{bit_as_sign, nearest_integer};
