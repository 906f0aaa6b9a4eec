//! Measuring: the oracle, the inputs, the drivers that call each target, the search, and the gate.
//!
//! Each module imports only those that are declared above it, which a test enforces.

#![deny(clippy::print_stderr, reason = "`eprintln!` can panic, and `note!` cannot")]

pub mod oracle;

pub mod inputs;

pub mod target;

pub mod run;

pub mod audit;
