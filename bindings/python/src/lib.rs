//! ulpwise as NumPy ufuncs. NumPy does the broadcasting, casting and masking, and releases the GIL around long loops.

mod loops;
mod operand;
mod table;

use std::ffi::{c_char, c_int, c_void};
use std::ptr;

use loops::{Loop, Strided};
use numpy::npyffi::{PY_UFUNC_API, npy_intp};
use operand::OutOfRange;
use pyo3::exceptions::PyOverflowError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use table::{UFUNCS, Ufunc};

/// `PyUFunc_None`: a reduction has no identity, and keeps its order.
const NO_IDENTITY: c_int = -1;

#[pymodule]
fn _ufuncs(module: &Bound<PyModule>) -> PyResult<()> {
    // The `numpy` crate would panic where this raises `ImportError`.
    module.py().import("numpy")?;
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_function(wrap_pyfunction!(define_tier, module)?)
}

/// Adds a tier's ufuncs to the globals of its module.
#[pyfunction]
fn define_tier(tier: &str, namespace: &Bound<PyDict>) -> PyResult<()> {
    let mut names = Vec::new();
    for ufunc in UFUNCS.iter().filter(|ufunc| ufunc.tier == tier) {
        let (name, object) = (ufunc.name, create(namespace.py(), ufunc)?);
        // Only from NumPy 2.2 on does a ufunc have attributes of its own.
        if object.hasattr("__dict__")? {
            object.setattr("__module__", namespace.get_item("__name__")?)?;
        }
        namespace.set_item(name, object)?;
        names.push(name);
    }
    namespace.set_item("__all__", names)
}

fn create<'py>(py: Python<'py>, ufunc: &'static Ufunc) -> PyResult<Bound<'py, PyAny>> {
    let (loops, Loop { operands, arguments, .. }) = (ufunc.loops, &ufunc.loops[0]);
    let function = if ufunc.is_reduction { reduce } else { map };
    // NumPy keeps these pointers for as long as the ufunc lives.
    let functions = vec![Some(function as _); loops.len()].leak();
    let data = Vec::from_iter(loops.iter().map(|it| ptr::from_ref(it).cast_mut().cast())).leak();
    let types = Vec::from_iter(loops.iter().flat_map(|it| it.operands).map(|it| it.type_number() as c_char)).leak();
    // SAFETY: the three arrays have an entry for each loop, and the text is static.
    unsafe {
        let object = PY_UFUNC_API.PyUFunc_FromFuncAndDataAndSignature(
            py,
            functions.as_mut_ptr(),
            data.as_mut_ptr(),
            types.as_mut_ptr(),
            loops.len() as c_int,
            *arguments as c_int,
            (operands.len() - arguments) as c_int,
            NO_IDENTITY,
            ufunc.name.as_ptr(),
            ufunc.doc.as_ptr(),
            0,
            if ufunc.is_reduction { c"(n)->()".as_ptr() } else { ptr::null() },
        );
        Bound::from_owned_ptr_or_err(py, object)
    }
}

unsafe extern "C" fn map(starts: *mut *mut c_char, lengths: *mut npy_intp, strides: *mut npy_intp, data: *mut c_void) {
    // SAFETY: NumPy passes an entry for each operand, and the data that `create` gave it.
    unsafe {
        let array = |place| Strided { start: starts.add(place).read().cast(), stride: strides.add(place).read() };
        if let Err(OutOfRange(value)) = (*data.cast::<Loop>()).map(array, *lengths as usize) {
            let message = format!("{value} is out of range for this function's integer argument");
            Python::attach(|py| PyOverflowError::new_err(message).restore(py));
        }
    }
    clear_exception_flags();
}

unsafe extern "C" fn reduce(
    starts: *mut *mut c_char,
    lengths: *mut npy_intp,
    strides: *mut npy_intp,
    data: *mut c_void,
) {
    // SAFETY: as for `map`. The vectors' own length and stride come last.
    unsafe {
        let array = |place| Strided { start: starts.add(place).read().cast(), stride: strides.add(place).read() };
        (*data.cast::<Loop>()).reduce([0, 1].map(array), *lengths as usize, *strides.add(2), *lengths.add(1) as usize);
    }
    clear_exception_flags();
}

/// A kernel raises flags in steps whose results it discards, and NumPy would turn them into false warnings.
fn clear_exception_flags() {
    // SAFETY: `create` has loaded NumPy's table of functions, and this one does not use the interpreter.
    unsafe { PY_UFUNC_API.PyUFunc_clearfperr(Python::assume_attached()) }
}
