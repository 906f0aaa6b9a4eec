//! Machine-checked error bounds of the `f64` kernels, from their recordings. The book's chapter on proofs has the method.
//!
//! Each module imports only from those above it in this table.
//!
//! | Module | Job |
//! |---|---|
//! | `span`, `polynomial`, `series` | Interval arithmetic: on numbers, on polynomials, and on power series |
//! | `tools`, `script` | Running Gappa and Sollya |
//! | `expression` | A formula with its roundings |
//! | `identity`, `exact_series` | The function: as a person's identity, and as a power series |
//! | `steps`, `ranges`, `rounding_test`, `goal` | Cuts the inputs into pieces, on each of which the kernel takes one path |
//! | `branches` | Follows each way that a kernel may go, where one interval does not settle it |
//! | `value`, `lemmas`, `trace`, `piece` | The formula of a piece, and which of its steps are exact |
//! | `reduction` | An argument reduction, proved once for a whole region |
//! | `hints` | What a person supplies: the cases, with their claims and methods |
//! | `ideal`, `approximation`, `expansion` | The error without the roundings: by Sollya, or else by series |
//! | `worksheet`, `rounding` | Gappa's bound on what they add |
//! | `cells` | Their sum in ULP, on parts that are small enough for the claim to hold |
//! | `kernel` | All of that, for one kernel |
//! | `proof` | A kernel that can have a proof, and making one |
//! | `audit` | Whether the stored proofs still hold |

mod approximation;
mod audit;
mod branches;
mod cells;
mod exact_series;
mod expansion;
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
mod reduction;
#[cfg(test)]
mod replay_test;
mod rounding;
mod rounding_test;
mod script;
mod series;
mod span;
mod steps;
mod tools;
mod trace;
mod value;
mod worksheet;

pub use audit::check_proofs;
pub use hints::{Hints, Method};
pub use proof::{Kernel, start_tools};
