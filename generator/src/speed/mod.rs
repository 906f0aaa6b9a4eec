//! Speed: timing our tiers beside their peers, and the records of it.

pub mod bench;
mod buffer;
mod complex;
mod contender;
pub mod diff;
mod inputs;
pub mod record;
mod scalar;
pub mod score;
mod trial;
