//! Plumbing that knows nothing of math functions.

pub mod files;
pub mod git;
mod hash;
pub mod interrupt;
pub mod machine;
pub mod names;
mod stderr;

pub use hash::Hash;
pub use stderr::note;
