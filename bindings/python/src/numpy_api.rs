//! The functions of NumPy 2's C interface that the `numpy` crate lacks.

use std::ffi::{c_char, c_int, c_void};

use numpy::npyffi::PyUFuncGenericFunction;
use pyo3::ffi::PyObject;
use pyo3::prelude::*;
use pyo3::types::PyCapsule;

type NewUfunc = unsafe extern "C" fn(
    functions: *mut PyUFuncGenericFunction,
    data: *mut *mut c_void,
    types: *mut c_char,
    loops: c_int,
    arguments: c_int,
    results: c_int,
    identity: c_int,
    name: *const c_char,
    doc: *const c_char,
    unused: c_int,
    signature: *const c_char,
    identity_value: *mut PyObject,
) -> *mut PyObject;

type AddPromoter = unsafe extern "C" fn(ufunc: *mut PyObject, types: *mut PyObject, capsule: *mut PyObject) -> c_int;

/// `PyUFunc_FromFuncAndDataAndSignatureAndIdentity`.
pub fn new_ufunc(py: Python) -> PyResult<NewUfunc> {
    // SAFETY: its place and its type are part of NumPy's ABI.
    unsafe { entry(py, 42) }
}

/// `PyUFunc_AddPromoter`.
pub fn add_promoter(py: Python) -> PyResult<AddPromoter> {
    // SAFETY: as above.
    unsafe { entry(py, 44) }
}

/// # Safety
/// NumPy 2's table has a function of this type at this place.
unsafe fn entry<F>(py: Python, place: usize) -> PyResult<F> {
    let table = py.import("numpy._core._multiarray_umath")?.getattr("_UFUNC_API")?.cast_into::<PyCapsule>()?;
    // SAFETY: passed on to the caller.
    Ok(unsafe { table.pointer_checked(None)?.cast::<F>().add(place).read() })
}
