//! The way from a public function's arguments to a kernel, on the instruction set that the CPU has.
//!
//! Each module imports only from those above it in this table.
//!
//! | Module | Job |
//! |---|---|
//! | `kernel` | A vectorised kernel as a type |
//! | `columns` | The argument and result slices of one call |
//! | `broadcast` | Single values in the place of such slices |
//! | `storage` | Loading elements into lanes, and storing them |
//! | `scalar_call`, `slice_loop` | Running a kernel on one set of arguments, and over slices |
//! | `half_precision` | `f16` and `bf16`, computed in `f32` and rounded correctly |
//! | `real` | The four number types, each joined to the above |
//! | `vector_call` | Running a kernel on the caller's own vectors |
//! | `complex`, `fallback`, `one_lane` | The kernels that need more: complex ones, and those that branch |

mod broadcast;
mod columns;
mod complex;
mod fallback;
mod half_precision;
mod kernel;
mod one_lane;
mod real;
mod scalar_call;
mod slice_loop;
mod storage;
mod vector_call;

pub use broadcast::{Broadcast, Source};
pub use columns::{Columns, blocks, rows};
pub use complex::{map_complex, map_complex_to_real};
pub use fallback::{map_with_fallback, patch_declined};
pub use kernel::{Kernel, Results, Ties};
pub use one_lane::{Argument, OneLaneKernel, ReductionKernel, call_one_lane, call_reduction};
#[cfg(all(feature = "std", unix))]
pub use real::Element;
pub use real::{Real, UpToF32};
pub use vector_call::call_on_vectors;
