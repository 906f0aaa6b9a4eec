//! The algorithms, each written once for every back end and type.
//!
//! A kernel that takes `Lanes` is vectorised, and serves `f32` and `f64`. One that takes `OneLane` branches on its
//! data, and serves every type through `f64`. Its budget is for `f64`: a narrower type adds only its own rounding, of
//! 0.5 ULP.
//!
//! A kernel takes every argument, unless its comments give a range. A file opens with its
//! kernels, and their steps follow. The larger shared steps have files of their own.
//!
//! A `nearest` kernel follows [Ziv's strategy](crate::numeric::Bracket). Where one with a single argument breaks no tie
//! in `f64`, running every `f32` has shown that it needs to break none. One that opens with `return_if_f64!` is
//! described for `f32`, and has its method for `f64` in [`nearest_f64`].
//!
//! # Terms
//!
//! | Term | Means |
//! |---|---|
//! | Budget | The worst case of each source of error, and their sum |
//! | `u` | The unit roundoff `2^-precision`, which is one ULP of a result in `[0.5, 1)` |
//! | Word | One float. A number "in two words" is a [`DoubleWord`](crate::numeric::DoubleWord), `hi + lo` |
//! | Binade | The numbers between two neighbouring powers of two |
//! | Rare path | Code for unusual arguments, which [`patch`](crate::lanes::Lanes::patch) runs only if a lane needs it |
//! | `fast_NAME` | The kernel of the `fast` tier |
//! | `nearest_NAME` | The kernel of the `nearest` tier, for `f32` alone unless the catalog says otherwise |
//! | `usual_NAME` | A vectorised kernel that declines some arguments by giving NaN. The one-lane `NAME` then takes them |
//! | `guarded_NAME` | A kernel behind a rare path for the arguments on which flush-to-zero would spoil it |
//! | `precise_NAME` | A step whose result is in two words, for another kernel to go on with |
//! | `NAME_tiebreak` | Says on which side of a midpoint of two 16-bit numbers the exact result lies |

mod activation;
mod angle;
mod bessel;
mod complex;
mod erf;
mod exact;
mod exp_log;
mod extended;
mod gamma;
mod hyperbolic;
pub mod integer;
mod nearest_f64;
mod norm;
mod power;
mod trig;

pub use activation::*;
pub use bessel::*;
pub use complex::*;
pub use erf::*;
pub use exact::*;
pub use exp_log::*;
pub use gamma::*;
pub use hyperbolic::*;
pub use norm::*;
pub use power::*;
pub use trig::*;
