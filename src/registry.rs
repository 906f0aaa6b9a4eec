//! The catalog as data, for the generator and the tests to loop over. It is not a stable interface.
//!
//! Values cross it as columns of bytes, aligned for their type: one column per argument and result, two if complex.

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use half::{bf16, f16};

pub use crate::c_library::Address;
use crate::c_library::{CallC, Prototype, Symbols, map_c};
pub use crate::catalog::FUNCTIONS;
pub use crate::lanes::Backend;
use crate::operation::Operation;
pub use crate::promise::{ACCURATE, Bound, Bounds, FAST};
use crate::real::Real;
use crate::slice::Columns;

pub struct Function {
    pub name: &'static str,
    pub signature: Signature,
    pub aliases: &'static [&'static str],
    pub accurate: Option<Kernels>,
    pub fast: Option<Kernels>,
    pub(crate) platform: Option<fn() -> &'static Symbols>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Signature {
    Unary,
    Binary,
    /// One argument and two results.
    Pair,
    Complex,
}

impl Signature {
    pub const fn arguments(self) -> usize {
        match self {
            Self::Unary | Self::Pair => 1,
            Self::Binary | Self::Complex => 2,
        }
    }

    pub const fn results(self) -> usize {
        match self {
            Self::Unary | Self::Binary => 1,
            Self::Pair | Self::Complex => 2,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    F16,
    Bf16,
    F32,
    F64,
}

/// How a kernel is called.
#[derive(Clone, Copy, Debug)]
pub enum Form {
    /// One element at a time, as the scalar functions do.
    Scalar(Backend),
    Slice(Backend),
}

type Runner = fn(Form, &[&[u8]], &mut [&mut [u8]]);

/// One of our functions in one tier, in every type.
#[derive(Clone, Copy)]
pub struct Kernels([Runner; 4]);

impl Kernels {
    pub(crate) const fn of<O: Operation<IN, OUT>, const IN: usize, const OUT: usize>() -> Self {
        Self([run::<O, f16, IN, OUT>, run::<O, bf16, IN, OUT>, run::<O, f32, IN, OUT>, run::<O, f64, IN, OUT>])
    }

    pub fn run(&self, format: Format, form: Form, arguments: &[&[u8]], results: &mut [&mut [u8]]) {
        self.0[format as usize](form, arguments, results);
    }
}

fn run<O: Operation<IN, OUT>, T: Real + Pod, const IN: usize, const OUT: usize>(
    form: Form,
    arguments: &[&[u8]],
    results: &mut [&mut [u8]],
) {
    let columns = typed::<T, IN, OUT>(arguments, results);
    match form {
        Form::Scalar(backend) => columns.for_each_row(|arguments| O::call(backend, arguments)),
        Form::Slice(backend) => O::map(backend, columns),
    }
}

fn typed<'a, T: Pod, const IN: usize, const OUT: usize>(
    arguments: &[&'a [u8]],
    results: &'a mut [&mut [u8]],
) -> Columns<'a, T, IN, OUT> {
    let arguments: [_; IN] = arguments.try_into().expect("one column per argument");
    let results: &mut [_; OUT] = results.try_into().expect("one column per result");
    Columns::new(arguments.map(cast_slice), results.each_mut().map(|column| cast_slice_mut(column)))
}

impl Function {
    pub fn has_platform_tier(&self) -> bool {
        self.platform.is_some()
    }

    /// The function that the `platform` tier calls, if this C library has it.
    pub fn platform(&self, format: Format) -> Option<Address> {
        let symbols = self.platform?();
        if format == Format::F64 { symbols.find::<f64>() } else { symbols.find::<f32>() }.ok()
    }
}

/// Calls a C function on each row, as the `platform` tier does.
///
/// # Safety
/// `address` is a C function with this signature's prototype, in `double` for `F64` and in `float` otherwise.
pub unsafe fn run_c(
    address: Address,
    signature: Signature,
    format: Format,
    arguments: &[&[u8]],
    results: &mut [&mut [u8]],
) {
    unsafe fn run<const IN: usize, const OUT: usize>(
        address: Address,
        format: Format,
        arguments: &[&[u8]],
        results: &mut [&mut [u8]],
    ) where
        Prototype<IN, OUT>: CallC<IN, OUT>,
    {
        // SAFETY: passed on to the caller.
        unsafe {
            match format {
                Format::F16 => map_c::<f16, IN, OUT>(address, typed(arguments, results)),
                Format::Bf16 => map_c::<bf16, IN, OUT>(address, typed(arguments, results)),
                Format::F32 => map_c::<f32, IN, OUT>(address, typed(arguments, results)),
                Format::F64 => map_c::<f64, IN, OUT>(address, typed(arguments, results)),
            }
        }
    }

    let run = match signature {
        Signature::Unary => run::<1, 1>,
        Signature::Binary => run::<2, 1>,
        Signature::Pair => run::<1, 2>,
        Signature::Complex => run::<2, 2>,
    };
    // SAFETY: passed on to the caller.
    unsafe { run(address, format, arguments, results) }
}
