//! The functions that are called directly: our kernels, and C functions that are loaded into this process.

use anyhow::Result;
use ulpwise::registry::{self, Address, Callee, Form, Runner, Signature};

use super::shared_object::file_holding;
use super::{Columns, Evaluate, float_mode};
use crate::catalog::{Backend, Implementation};
use crate::number::Type;

pub struct Kernel {
    runner: Runner<Form>,
    form: Form,
}

impl Kernel {
    /// `None` if the implementation is not one of ours, or this CPU lacks the back end.
    pub fn new(implementation: &Implementation, backend: Backend) -> Option<Self> {
        Some(Self {
            runner: implementation.kernel()?.runners.in_format(implementation.ty.format()),
            form: backend.form()?,
        })
    }

    /// From columns of arguments to columns of results.
    #[inline]
    pub fn call(&self, arguments: &[&[u8]], results: &mut [&mut [u8]]) {
        (self.runner)(self.form, arguments, results);
    }
}

impl Evaluate for Kernel {
    fn run(&self, arguments: &Columns, results: &mut Columns) -> Result<()> {
        self.call(&arguments.bytes(), &mut results.bytes_mut());
        Ok(())
    }
}

pub(super) struct CFunction {
    callee: Callee,
    signature: Signature,
    ty: Type,
}

impl CFunction {
    pub fn new(implementation: &Implementation, address: Address) -> Self {
        let callee = Callee { address, after_call: |_| {} };
        Self { callee, signature: implementation.signature, ty: implementation.ty }
    }

    /// For a library that is not trusted to leave the floating-point mode alone.
    pub fn guarded(self) -> Self {
        Self { callee: Callee { after_call: float_mode::restore_after, ..self.callee }, ..self }
    }
}

impl Evaluate for CFunction {
    fn run(&self, arguments: &Columns, results: &mut Columns) -> Result<()> {
        // SAFETY: the address is the C library's, with its standard prototype, or it is a user's and this is a worker
        // process that exists to crash in our place.
        unsafe { self.signature.call_c(self.callee, self.ty.format(), &arguments.bytes(), &mut results.bytes_mut()) };
        Ok(())
    }
}

/// Where the C library of this process has an implementation, if it does.
pub fn in_c_library(implementation: &Implementation) -> Option<Address> {
    let address = registry::c_function(implementation.symbol.as_deref()?)?;
    // The name of a function that our library lacks may be that of anything in libc, such as `step` or `index`.
    let is_math = registry::Function::named(&implementation.function).is_some()
        || file_holding(address) == registry::c_function("exp").and_then(file_holding);
    is_math.then_some(address)
}
