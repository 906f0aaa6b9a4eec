//! Every ufunc, as the build script wrote it from the catalog.

use std::ffi::CStr;

use crate::loops::Loop;
use crate::operand::Operand;

pub struct Ufunc {
    pub tier: &'static str,
    pub name: &'static CStr,
    /// Its `__name__`, which has the tier too. pandas and others take a ufunc with one of NumPy's names to be NumPy's.
    pub qualified_name: &'static CStr,
    pub doc: &'static CStr,
    pub shape: Shape,
    /// What `reduce` starts from, if the function is associative and commutative.
    pub identity: Option<f64>,
    pub loops: &'static [Loop],
}

/// What one call of a loop's function takes and gives.
#[derive(Clone, Copy)]
pub enum Shape {
    Elements,
    /// One number from a whole axis.
    Reduction,
    /// A whole axis from a whole axis.
    Row,
}

#[allow(clippy::undocumented_unsafe_blocks, reason = "`Loop::run` says what each needs")]
pub static UFUNCS: &[Ufunc] = include!(concat!(env!("OUT_DIR"), "/ufuncs.rs"));

/// A function of text, on integers.
unsafe fn from_tags<T>(tags: *const u64, results: *mut T, len: usize, function: fn(&str) -> T) {
    for row in 0..len {
        // SAFETY: both arrays have `len` elements.
        unsafe { results.add(row).write(function(&tags.add(row).read().to_string())) };
    }
}
