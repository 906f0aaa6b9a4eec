//! The catalog as data, for the generator, the bindings and the tests to loop over. It is not a stable interface.
//!
//! Values cross it as columns of bytes, aligned for their type: one column per argument and result, two if complex.

mod rows;

pub(crate) use rows::{c_caller, describe, integer_row, real_row, runners, signature};

#[cfg(unix)]
pub use crate::c_library::{Address, c_function, spellings};
pub use crate::catalog::{FUNCTIONS, TIERS};
use crate::dispatch::Kernel;
pub use crate::lanes::Backend;
pub use crate::lanes::recording::{Kind, Operation, Program, Step};
pub use crate::promise::{Bound, Promise};

/// A hash of the library's source. It tells whether a program that was built for another CPU has these kernels.
pub const SOURCE_HASH: &str = env!("SOURCE_HASH");

/// One of the library's own tiers. The generator knows no more of a tier than this.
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
    pub aliases: &'static [&'static str],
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
    pub runners: Runners<Form>,
    /// Present if it has GPU source.
    pub recorder: Option<Recorder>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Signature {
    /// Two signatures with the same columns may differ in their C prototypes, as those of `sincos` and `modf` do.
    pub name: &'static str,
    pub style: Style,
    pub arguments: &'static [Column],
    pub results: &'static [Column],
}

macro_rules! signatures {
    ($($name:ident)*) => {
        /// The signatures of the real and complex functions.
        #[allow(non_upper_case_globals, reason = "they are spelt as in the catalog")]
        pub mod signatures {
            $(pub const $name: super::Signature = crate::api::with_signature!($name signature $name);)*
        }

        #[cfg(unix)]
        static C_CALLERS: &[(&str, Runners<Callee>)] =
            &[$((stringify!($name), crate::api::with_signature!($name c_caller $name))),*];
    };
}

signatures!(
    Unary Binary Ternary Quaternary Pair Parts Power Order Split Division ToI32 ToI64 Test FromF64
    Complex ComplexToReal ComplexBinary Vector Tag
);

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

/// How a kernel is called.
#[derive(Clone, Copy, Debug)]
pub enum Form {
    /// One element at a time, as the scalar functions do.
    Scalar(Backend),
    Slice(Backend),
}

pub type Runner<How> = fn(How, &[&[u8]], &mut [&mut [u8]]);

/// One function in one tier, in each of its types.
#[derive(Clone, Copy)]
pub struct Runners<How: 'static>(pub(crate) &'static [(Format, Runner<How>)]);

impl<How> Runners<How> {
    pub fn formats(&self) -> impl Iterator<Item = Format> + use<How> {
        self.0.iter().map(|&(format, _)| format)
    }

    pub fn run(&self, format: Format, how: How, arguments: &[&[u8]], results: &mut [&mut [u8]]) {
        self.in_format(format)(how, arguments, results);
    }

    pub fn in_format(&self, format: Format) -> Runner<How> {
        self.0.iter().find(|(own, _)| *own == format).expect("the function has this type").1
    }
}

/// Gives a kernel's steps in `F32` or `F64`.
pub type Recorder = fn(Format) -> Option<Program>;

pub(crate) fn record<K: Kernel<IN, OUT>, const IN: usize, const OUT: usize>(format: Format) -> Option<Program> {
    match format {
        Format::F64 => Some(Program::of::<f64, IN, OUT>(|arguments| K::apply(arguments))),
        _ => record_f32::<K, IN, OUT>(format),
    }
}

pub(crate) fn record_f32<K: Kernel<IN, OUT>, const IN: usize, const OUT: usize>(format: Format) -> Option<Program> {
    (format == Format::F32).then(|| Program::of::<f32, IN, OUT>(|arguments| K::apply(arguments)))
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

    /// It changes with any source that the function's kernels depend on, but not with comments or layout.
    pub fn source_hash(&self) -> u64 {
        static HASHES: &[(&str, u64)] = include!(concat!(env!("OUT_DIR"), "/source_hashes.rs"));
        HASHES.iter().find(|(name, _)| *name == self.name).expect("the build script hashes every row").1
    }

    pub fn in_tier(&self, tier: &str) -> Option<&'static Implementation> {
        self.implementations.iter().find(|implementation| implementation.tier == tier)
    }
}

/// A C function, and what to do after each call of it, given the row.
#[cfg(unix)]
#[derive(Clone, Copy)]
pub struct Callee {
    pub address: Address,
    pub after_call: fn(usize),
}

#[cfg(unix)]
impl Signature {
    /// Calls a C function on each row, as the `platform` tier does. There is no such form of an integer intrinsic.
    ///
    /// # Safety
    /// The address is that of a C function with this signature's prototype, in `double` for `F64` and in `float`
    /// otherwise.
    pub unsafe fn call_c(self, callee: Callee, format: Format, arguments: &[&[u8]], results: &mut [&mut [u8]]) {
        let (_, caller) = C_CALLERS.iter().find(|(name, _)| *name == self.name).expect("it has a C prototype");
        caller.run(format, callee, arguments, results);
    }
}
