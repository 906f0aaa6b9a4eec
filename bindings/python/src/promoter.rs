//! Has NumPy ask `_promotion.py` for the loop where none has the arguments' very types. NumPy remembers each answer.

use std::ffi::{c_int, c_void};
use std::ptr::{self, NonNull};
use std::slice;

use pyo3::ffi::PyObject;
use pyo3::prelude::*;
use pyo3::types::{PyCapsule, PyTuple};

use crate::numpy_api;

pub fn add_to(ufunc: &Bound<PyAny>, operands: usize) -> PyResult<()> {
    let (py, address) = (ufunc.py(), NonNull::new(promote as *mut c_void).expect("a function has an address"));
    let any_types = PyTuple::new(py, vec![None::<bool>; operands])?;
    // SAFETY: `promote` has the prototype that NumPy expects of a capsule with this name.
    let capsule = unsafe { PyCapsule::new_with_pointer(py, address, c"numpy._ufunc_promoter")? };
    // SAFETY: the tuple has an entry for each operand.
    match unsafe { numpy_api::add_promoter(py)?(ufunc.as_ptr(), any_types.as_ptr(), capsule.as_ptr()) } {
        0 => Ok(()),
        _ => Err(PyErr::fetch(py)),
    }
}

/// `given` already has what `dtype=` or `signature=` fixes.
unsafe extern "C" fn promote(
    ufunc: *mut PyObject,
    given: *const *mut PyObject,
    _signature: *const *mut PyObject,
    chosen: *mut *mut PyObject,
) -> c_int {
    // SAFETY: NumPy passes a ufunc, and arrays with a class or null for each of its operands. It owns what is chosen.
    let choose = |py: Python| unsafe {
        let ufunc = Bound::from_borrowed_ptr(py, ufunc);
        let given = slice::from_raw_parts(given, ufunc.getattr("nargs")?.extract()?);
        let classes = Vec::from_iter(given.iter().map(|&class| Bound::from_borrowed_ptr_or_opt(py, class)));
        let classes: Vec<Option<Bound<PyAny>>> =
            py.import("ulpwise._promotion")?.call_method1("promote", (ufunc, classes))?.extract()?;
        for (slot, class) in slice::from_raw_parts_mut(chosen, given.len()).iter_mut().zip(classes) {
            *slot = class.map_or(ptr::null_mut(), Bound::into_ptr);
        }
        PyResult::Ok(())
    };
    Python::attach(|py| choose(py).map_err(|error| error.restore(py)).map_or(-1, |()| 0))
}
