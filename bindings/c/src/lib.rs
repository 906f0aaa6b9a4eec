//! ulpwise for C and C++. The build script writes the functions, and `ulpwise.h` says what their callers must uphold.
//!
//! No kernel panics. If one did, `extern "C"` would abort the process and not unwind into the caller.

mod pointers;
#[allow(clippy::missing_safety_doc, reason = "the header has it")]
mod row;

pub use exports::*;
pub use row::*;

#[allow(unused_unsafe, clippy::missing_safety_doc, clippy::undocumented_unsafe_blocks, clippy::unused_unit)]
mod exports {
    use std::ffi::{c_char, c_int};

    use super::pointers::*;

    include!(concat!(env!("OUT_DIR"), "/exports.rs"));
}
