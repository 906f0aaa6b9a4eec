//! Building blocks that kernels share.

mod ball;
mod double_word;
mod double_word_polynomial;
mod expansion;
mod fixed_point;
mod format;
mod multi_word;
mod piecewise;
mod polynomial;
mod reduction;
mod rounding_test;
mod scaled;
mod unpacked;
mod unrounded;

pub use ball::Ball;
pub use double_word::{DoubleWord, TINY, mul_tiny};
pub use double_word_polynomial::{DoubleWordPolynomial, quarter_binade};
pub use expansion::{sign_of_sum, sum_by_expansion};
pub use fixed_point::{FixedPoint, LongAccumulator};
pub use format::{Format, round_to_odd};
pub use multi_word::MultiWord;
pub use piecewise::{PiecewisePolynomial, paired};
pub use polynomial::{Polynomial, Rational, polynomial, polynomial_in_pairs};
pub use reduction::{bit_as_sign, frexp_of_one_plus, is_even, nearest_integer, piece_by_step, piece_of_binade};
pub(crate) use rounding_test::break_f32_tie;
pub use rounding_test::{Bracket, is_near_f32_midpoint, move_off_f32_midpoint, narrowable};
pub use scaled::Scaled;
pub use unpacked::Unpacked;
pub use unrounded::Unrounded;
