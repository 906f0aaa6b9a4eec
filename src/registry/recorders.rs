//! Seeing what a vectorised kernel does, without running it.

use super::Format;
use crate::dispatch::{Kernel, Ties};
pub use crate::lanes::recording::{Kind, Operation, Program, Step};
pub use crate::lanes::tracing::Trace;
use crate::lanes::{Float, tracing::Traced};

/// Gives a kernel's steps in `F32` or `F64`, unless it has a slow path that takes one lane at a time.
pub type Recorder = fn(Format) -> Option<Program>;

/// Gives a kernel's steps in `F64`, with NaN for the result of such a slow path.
pub type VectorRecorder = fn() -> Program;

/// Traces every vectorised kernel that a call in this type may reach.
pub type Tracer = fn(Format) -> Trace;

pub(crate) fn record<K: Kernel<IN, OUT>, const IN: usize, const OUT: usize>(format: Format) -> Option<Program> {
    match format {
        Format::F64 if in_type::<K, f64, IN, OUT>().methods().any(|name| name == "patch_one_by_one") => None,
        Format::F64 => Some(record_vector_steps::<K, IN, OUT>()),
        _ => record_f32::<K, IN, OUT>(format),
    }
}

pub(crate) fn record_vector_steps<K: Kernel<IN, OUT>, const IN: usize, const OUT: usize>() -> Program {
    Program::of::<f64, IN, OUT>(|arguments| K::apply(arguments))
}

/// What `hypot` does for a root in `F64` if the CPU can estimate its inverse, which a recording takes it not to. The
/// arguments are the square and the estimate.
pub fn record_root_from_estimate() -> Program {
    Program::of::<f64, 2, 1>(|[square, inverse]| [crate::kernels::certain_sqrt_from_estimate(square, inverse)])
}

pub(crate) fn record_f32<K: Kernel<IN, OUT>, const IN: usize, const OUT: usize>(format: Format) -> Option<Program> {
    (format == Format::F32).then(|| Program::of::<f32, IN, OUT>(|arguments| K::apply(arguments)))
}

pub(crate) fn trace<K: Kernel<IN, OUT>, const IN: usize, const OUT: usize>(format: Format) -> Trace {
    if format == Format::F64 { in_type::<K, f64, IN, OUT>() } else { trace_up_to_f32::<K, IN, OUT>(format) }
}

/// The 16-bit types are computed in `f32`, and perhaps again in `f64`.
pub(crate) fn trace_up_to_f32<K: Kernel<IN, OUT>, const IN: usize, const OUT: usize>(format: Format) -> Trace {
    match (format, K::For16Bits::TIES) {
        (Format::F32, _) => in_type::<K, f32, IN, OUT>(),
        (_, Ties::ToEven) => in_type::<K::For16Bits, f32, IN, OUT>(),
        (_, Ties::Recompute(_)) => in_type::<K::For16Bits, f32, IN, OUT>().and(in_type::<K::For16Bits, f64, IN, OUT>()),
    }
}

/// A kernel may choose its method by the back end, so both ways are traced.
#[inline(never)]
fn in_type<K: Kernel<IN, OUT>, T: Float, const IN: usize, const OUT: usize>() -> Trace {
    let plain = Trace::of(K::apply(Traced::<T, false>::arguments()));
    let native = Trace::of(K::apply(Traced::<T, true>::arguments()));
    plain.and(native).and(Trace::constant(K::IS_CHAIN.into()))
}
