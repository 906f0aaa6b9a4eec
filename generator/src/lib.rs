//! `ulpgen` measures the error of math functions against MPFR, and writes a Math API site.
//!
//! Its contract is the command line and the files that it writes. This library is for its `main` and its tests.
//!
//! ```text
//! spec, project ─> workspace ─> inputs ─> target ─> measure ─> store ─┬─> check, verify, diff
//!                                                      ↑              └─> evidence ─> site, cite, pick
//!                                                   oracle
//! ```

pub mod bins;
pub mod check;
pub mod cite;
pub mod cli;
pub mod diff;
pub mod documented;
pub mod edition;
pub mod emit;
pub mod evidence;
pub mod files;
pub mod function;
pub mod inputs;
pub mod measure;
pub mod names;
pub mod number;
pub mod oracle;
pub mod pick;
pub mod project;
pub mod record;
pub mod region;
pub mod site;
pub mod spec;
pub mod speed;
pub mod store;
pub mod subject;
pub mod target;
pub mod verify;
pub mod words;
pub mod workspace;
