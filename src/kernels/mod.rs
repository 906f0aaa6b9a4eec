//! The algorithms, each written once for every back end and for both `f32` and `f64`.
//!
//! Error budgets are worst-case sums. `u` is `2^-precision`: one ULP of a result in `[0.5, 1)`.

mod complex;
mod exp_log;
mod hyperbolic;
mod power;
mod trig;

pub use complex::*;
pub use exp_log::*;
pub use hyperbolic::*;
pub use power::*;
pub use trig::*;
