//! Speed: timing our tiers beside other libraries, and the records of it.

pub mod bench;
mod buffer;
mod complex;
mod contender;
pub mod cpu_names;
mod groups;
mod inputs;
mod others;
pub mod record;
mod scalar;
pub mod score;
mod trial;

pub use others::Others;
