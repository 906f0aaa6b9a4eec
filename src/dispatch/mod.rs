//! The way from a public function's arguments to a kernel, on the instruction set that the CPU has.
//!
//! Each module imports only from those above it in this table.
//!
//! | Module | Job |
//! |---|---|
//! | `columns` | The argument and result slices of one call |
//! | `one_lane` | The kernels that branch |
//! | `result_table` | Every result of a function of one 16-bit number |
//! | `kernel` | A vectorised kernel as a type |
//! | `broadcast` | Single values in the place of such slices |
//! | `declined` | The one-lane kernel that takes what a vectorised one declines |
//! | `scalar_call`, `slice_loop` | Running a kernel on one set of arguments, and over slices |
//! | `half_precision` | `f16` and `bf16`, computed in `f32` and rounded correctly |
//! | `real` | The four number types, each joined to the above |
//! | `vector_call` | Running a kernel on the caller's own vectors |
//! | `complex`, `integers` | The kernels whose arguments or results are not all real numbers |

mod broadcast;
mod columns;
mod complex;
mod declined;
mod half_precision;
mod integers;
mod kernel;
mod one_lane;
mod real;
mod result_table;
mod scalar_call;
mod slice_loop;
mod vector_call;

pub use broadcast::{Broadcast, Source};
pub use columns::{Columns, blocks, rows};
pub use complex::{map_complex, map_complex_to_real};
pub use integers::{call_with_integer, map_to_integers, map_with_integers, to_integer};
pub use kernel::{Kernel, Rest, Results, Ties};
pub use one_lane::{Argument, OneLaneKernel, ReductionKernel, call_one_lane, call_reduction};
#[cfg(all(feature = "std", unix))]
pub use real::Element;
pub use real::{Real, UpToF32};
pub use result_table::ResultTable;
pub use vector_call::call_on_vectors;
