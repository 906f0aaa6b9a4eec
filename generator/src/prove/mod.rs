//! Machine-checked error bounds of the `f64` kernels, from their recordings.
//!
//! Each module imports only from those above it in this table.
//!
//! | Module | Job |
//! |---|---|
//! | `span` | Interval arithmetic |
//! | `tools` | Running Gappa and Sollya |
//! | `hints` | What a person supplies: the identity, and the cases with their claims |
//! | `ranges` | Cuts the inputs into pieces, on each of which the kernel takes one path |
//! | `expression`, `trace`, `piece` | What the kernel computes on a piece, with its roundings |
//! | `rounding` | Gappa's bound on what the roundings add |
//! | `approximation` | Sollya's bound on the error without them |
//! | `cells` | Their sum in ULP, on ever smaller parts until the claim holds |
//! | `kernel` | All of that, for one kernel |

mod approximation;
mod cells;
mod expression;
mod hints;
mod kernel;
mod piece;
mod ranges;
mod rounding;
mod span;
mod tools;
mod trace;

pub use hints::Hints;
pub use kernel::Prover;
