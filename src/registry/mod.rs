//! The catalog as data, for the generator, the bindings and the tests to loop over. It is not a stable interface.
//!
//! The feature `registry` only describes the functions, and compiles no kernel. `registry-runners` adds a way to call
//! each, and `registry-recording` a way to see its operations.

#[cfg(feature = "registry-recording")]
mod recorders;
mod rows;
#[cfg(feature = "registry-runners")]
mod runners;

#[cfg(feature = "registry-recording")]
pub use recorders::*;
pub(crate) use rows::{describe, integer_row, real_row};
#[cfg(feature = "registry-runners")]
pub use runners::*;

pub use crate::catalog::{FUNCTIONS, TIERS};
pub use crate::promise::{Bound, Promise};

pub struct Tier {
    pub name: &'static str,
    /// What most of its functions promise.
    pub usual_promise: Promise,
    /// Whether it gives the same bits on every target, and keeps the symmetries and exact values that the specs state.
    pub is_strict: bool,
    /// Whether it covers only a range of inputs, which each function's spec gives under the tier's name.
    pub has_range: bool,
}

pub struct Function {
    pub name: &'static str,
    pub signature: Signature,

    /// In the order of [`TIERS`]. An integer intrinsic counts as `accurate`.
    pub implementations: &'static [Implementation],
    /// The `double` function that the `platform` tier calls. The `float` one ends in `f`.
    pub c_name: Option<&'static str>,
    pub description: Description,
}

/// The words of a function's spec, as plain text.
pub struct Description {
    pub summary: &'static str,
    pub details: &'static str,
    pub arguments: &'static [&'static str],
    /// What a tier without a range covers, unless that is every input.
    pub domain: Option<&'static str>,
    /// What a tier with a range covers in 16, 32 and 64 bits.
    pub ranges: Option<[&'static str; 3]>,
    /// Whether such a tier gives the function's limits beyond its range.
    pub has_limits: bool,
}

/// One function in one tier.
pub struct Implementation {
    pub tier: &'static str,
    pub promise: Promise,
    pub formats: &'static [Format],
    pub has_gpu_source: bool,
    #[cfg(feature = "registry-runners")]
    pub runners: Runners,
    /// Present if it has GPU source.
    #[cfg(feature = "registry-recording")]
    pub recorder: Option<Recorder>,
    /// Present if it has GPU source in some type, and a kernel in `F64`.
    #[cfg(feature = "registry-recording")]
    pub vector_recorder: Option<VectorRecorder>,
    /// Present if it has a vectorised kernel.
    #[cfg(feature = "registry-recording")]
    pub tracer: Option<Tracer>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Signature {
    /// Two signatures with the same columns may differ in their C prototypes, as those of `sincos` and `modf` do.
    pub name: &'static str,
    pub style: Style,
    pub arguments: &'static [Column],
    pub results: &'static [Column],
}

/// How the public function takes its columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Plain,
    /// Two columns make one complex number.
    Complex,
    /// As one slice, which may have any length.
    Vector,
    /// As text.
    Tag,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Column {
    /// In the type that the function is asked for.
    Own,
    Always(Format),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    F16,
    Bf16,
    F32,
    F64,
    I32,
    U32,
    I64,
    U64,
    Bool,
}

impl Format {
    pub fn bytes(self) -> usize {
        match self {
            Self::Bool => 1,
            Self::F16 | Self::Bf16 => 2,
            Self::F32 | Self::I32 | Self::U32 => 4,
            Self::F64 | Self::I64 | Self::U64 => 8,
        }
    }
}

impl Column {
    pub fn format(self, own: Format) -> Format {
        if let Self::Always(format) = self { format } else { own }
    }
}

impl Function {
    pub fn named(name: &str) -> Option<&'static Self> {
        FUNCTIONS.iter().find(|function| function.name == name)
    }

    pub fn in_tier(&self, tier: &str) -> Option<&'static Implementation> {
        self.implementations.iter().find(|implementation| implementation.tier == tier)
    }
}
