//! Building blocks that kernels share.

mod double_word;
mod fixed;
mod format;
mod pieces;
mod polynomial;
mod reduction;
mod scaled;
mod series;

pub use double_word::{DoubleWord, exact_sum, sign_of_sum, tiny_product};
pub use fixed::Fixed;
pub use format::{Format, Parts, Unrounded, round_to_odd};
pub use pieces::{Pieces, paired};
pub use polynomial::{Polynomial, polynomial};
pub use reduction::{bit_as_sign, nearest_integer};
pub use scaled::Scaled;
pub use series::{Series, quarter_octave};
