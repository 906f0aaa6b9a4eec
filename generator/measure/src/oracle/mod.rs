//! The exact value of each function: from MPFR and MPC or, for an integer intrinsic, from its definition bit by bit.

mod activations;
mod cause;
pub mod complex;
mod composed;
mod exact;
mod formula;
mod integer;
mod judge;
mod latitude;
mod mpfr;
mod overflow;
mod signals;
mod terms;
mod verdict;

pub use cause::explain;
pub use exact::{Exact, PRECISION};
pub use formula::{Evaluable, evaluations};
pub use judge::Judge;
pub use mpfr::rint_in;
pub use overflow::overflows;
pub use signals::{Expected, expected_signals};
pub use terms::Judging;
pub use verdict::{Metric, Truth, Verdict};
