//! ulpwise as one library among the others, with its GPU source, its proofs and its benchmark. No other crate of the
//! generator imports it.
//!
//! Each module imports only those that are declared above it, which a test enforces.

#![deny(clippy::print_stderr, reason = "`eprintln!` can panic, and `note!` cannot")]

pub mod registry;

mod keys;

mod textbook;

pub mod emit;

pub mod prove;

mod usage;

mod library;

pub mod speed;

pub use keys::SOURCE;
pub use library::{Ulpwise, describe};
