//! Softmax, log-softmax and log-sum-exp, whose every result depends on a whole slice: a *row* of scores.
//!
//! ```
//! use ulpwise::row;
//!
//! let scores = [1000.0_f32, f32::NEG_INFINITY, 1000.0];
//! let mut weights = [0.0; 3];
//! row::softmax(&scores, &mut weights);
//! assert_eq!(weights, [0.5, 0.0, 0.5]);
//! assert_eq!(row::log_sum_exp(&scores), 1000.0 + core::f32::consts::LN_2);
//! ```
//!
//! # Accuracy
//!
//! Each result of [`softmax`] and [`log_softmax`] is within [`MAX_ULP`] of the exact value in `f32` and `f64`, and
//! within 0.501 ULP in `f16` and `bf16`. That holds for tiny results too, such as the log-softmax of a score that is far
//! above the others, and for rows of up to `2^30` scores. The limit rests on an error analysis and on tests against
//! MPFR. The bits are the same on every CPU.
//!
//! # Masks and special values
//!
//! | The row has | `softmax` | `log_softmax` | `log_sum_exp` |
//! |---|---|---|---|
//! | Some -∞ | 0 there | -∞ there | As without them |
//! | Only -∞, or nothing | All 0 | All -∞ | -∞ |
//! | +∞ | All NaN | All NaN | +∞ |
//! | NaN | All NaN | All NaN | NaN |

mod exponentials;
pub(crate) mod on_backend;
mod passes;
mod sum;
mod vectors;

use crate::Real;
use crate::dispatch::Columns;
use crate::lanes::Backend;

/// The limit on the error in `f32` and `f64`, in ULP.
pub const MAX_ULP: f64 = 5.0;

/// `e^x / sum(e^xs)` for each `x`. It panics if the lengths differ.
#[track_caller]
pub fn softmax<T: Real>(xs: &[T], results: &mut [T]) {
    on_backend::softmax(Backend::best(), Columns::new([xs], [results]));
}

/// `x - ln(sum(e^xs))` for each `x`. It panics if the lengths differ.
#[track_caller]
pub fn log_softmax<T: Real>(xs: &[T], results: &mut [T]) {
    on_backend::log_softmax(Backend::best(), Columns::new([xs], [results]));
}

/// `ln(sum(e^xs))`.
///
/// It is the largest score plus a term that is within [`MAX_ULP`], rounded once. Where the two nearly cancel, as they do
/// for the logarithms of probabilities that sum to 1, the error is that of the term and may exceed the result. In `f16`
/// and `bf16` the term has the precision of `f32`.
pub fn log_sum_exp<T: Real>(xs: &[T]) -> T {
    on_backend::log_sum_exp(Backend::best(), xs)
}

/// The same functions, with the results written over the scores.
pub mod in_place {
    use super::{Backend, Columns, Real, on_backend};

    /// [`softmax`](super::softmax()) in place.
    pub fn softmax<T: Real>(xs: &mut [T]) {
        on_backend::softmax(Backend::best(), Columns::in_place(xs, [], []));
    }

    /// [`log_softmax`](super::log_softmax()) in place.
    pub fn log_softmax<T: Real>(xs: &mut [T]) {
        on_backend::log_softmax(Backend::best(), Columns::in_place(xs, [], []));
    }
}
