//! Machine-checked error bounds of the `f64` kernels, from their recordings. The book's chapter on proofs has the method.
//!
//! Each module imports only from those above it in this table.
//!
//! | Module | Job |
//! |---|---|
//! | `span`, `polynomial` | Interval arithmetic, on numbers and on polynomials |
//! | `tools` | Running Gappa and Sollya |
//! | `expression` | A formula with its roundings |
//! | `identity`, `hints` | What a person supplies: the identity, and the cases with their claims |
//! | `ranges`, `goal` | Cuts the inputs into pieces, on each of which the kernel takes one path |
//! | `value`, `lemmas`, `trace`, `piece` | The formula of a piece, and which of its steps are exact |
//! | `ideal`, `approximation` | Sollya's bound on the error without the roundings |
//! | `worksheet`, `rounding` | Gappa's bound on what they add |
//! | `cells` | Their sum in ULP, on parts that are small enough for the claim to hold |
//! | `kernel` | All of that, for one kernel |
//! | `proof` | A kernel that can have a proof, and making one |
//! | `audit` | Whether the stored proofs still hold |

mod approximation;
mod audit;
mod cells;
mod expression;
mod goal;
mod hints;
mod ideal;
mod identity;
mod kernel;
mod lemmas;
mod piece;
mod polynomial;
mod proof;
mod ranges;
#[cfg(test)]
mod replay_test;
mod rounding;
mod span;
mod tools;
mod trace;
mod value;
mod worksheet;

pub use audit::check_proofs;
pub use hints::Hints;
pub use kernel::Prover;
pub use proof::{Kernel, start_tools};
