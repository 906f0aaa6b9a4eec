//! What measurements leave behind: the stored format, the store, and whether a record still describes the code. The
//! stored proofs are here too.

mod answers;
mod pooling;
pub mod proofs;
mod record;
mod staleness;
mod store;
mod unsupported;
mod validation;

pub use pooling::pooled;
pub use record::{
    Effort, Entry, FORMAT, Figures, HISTOGRAM_EDGES, Histogram, Method, MissedValue, Plots, Property, PropertyOutcome,
    RangeFigures, Record, WRONG_SPECIAL, WorstPart, read_versioned,
};
pub use staleness::{Freshness, Staleness, faults_hash, is_of_this_code, source_hash, spec_hash};
pub use store::{Damage, Store, description_under};
pub use unsupported::Unsupported;
