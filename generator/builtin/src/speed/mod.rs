//! Speed: timing our tiers beside other libraries.

pub mod bench;
mod buffer;
mod call;
mod complex;
mod contender;
mod inputs;
mod others;
mod rows;
mod scalar;
mod trial;
mod verdict;

pub use contender::widest;
pub use others::Others;
