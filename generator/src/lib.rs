//! `ulpgen` measures the error of math functions against MPFR, and writes a Math API site.
//!
//! Its contract is the command line and the files that it writes. This library is for its `main` and its tests.
//!
//! ```text
//! catalog ─> inputs ─> target ─> measure ─> records ─┬─> audit      check, verify, diff
//!                                   ↑                └─> publish    site, cite, pick
//!                                oracle
//! ```
//!
//! Each module imports only those that are declared above it, which a test enforces.

#![deny(clippy::print_stderr, reason = "`eprintln!` can panic, and `note!` cannot")]

pub mod support;

pub mod number;

pub mod oracle;

pub mod catalog;

pub mod inputs;

pub mod emit;

pub mod prove;

pub mod target;

pub mod records;

pub mod measure;

pub mod speed;

pub mod audit;

pub mod publish;

pub mod cli;
