//! Which C functions a call has, and how they hand back their results.

use ulpwise_interface::{Call, Parameter, Style};

/// C has no portable way to pass a 16-bit float by value. A norm takes its numbers from an array.
pub fn has_scalar(call: Call) -> bool {
    call.format.bytes() > 2 || call.style() == Style::Vector
}

pub fn has_slice(call: Call) -> bool {
    matches!(call.style(), Style::Plain | Style::Complex)
}

/// The result that a scalar function returns, and those that it stores through pointers, as in `<math.h>`.
pub fn returned_and_stored(call: Call) -> (Option<Parameter>, Vec<Parameter>) {
    let mut results = call.results();
    ((call.function.signature.name != "Pair").then(|| results.remove(0)), results)
}
