//! Whether promises, records and proofs hold, and how they have changed. Nothing here stores a record.

mod check;
pub mod diff;
mod limits;
mod promises;
mod proofs;
pub mod speed_diff;
mod verify;

use serde::Serialize;

pub use check::{Coverage, check};
pub use promises::{broken_promises, exceeds_limit, known_fault_entry, new_faults};
pub use proofs::check_proofs;
pub use verify::verify;

/// What `check` or `verify` found.
#[derive(Default, Serialize)]
pub struct Report {
    /// How many records were looked at.
    pub records: usize,
    pub failures: Vec<String>,
    pub warnings: Vec<String>,
}
