//! Speed: timing our tiers beside their peers, and the records of it.

pub mod record;
