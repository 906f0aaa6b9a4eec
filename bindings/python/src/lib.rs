//! ulpwise as NumPy ufuncs. NumPy does the broadcasting, casting and masking, and releases the GIL around long loops.

mod loops;
mod numpy_api;
mod operand;
mod promoter;
mod table;

use std::ffi::{c_char, c_int, c_void};
use std::ptr;

use loops::{Loop, Strided};
use numpy::npyffi::{PY_UFUNC_API, npy_intp};
use operand::Operand;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyFloat};
use table::{Shape, UFUNCS, Ufunc};

/// `PyUFunc_None`: a reduction has no identity, and keeps its order.
const NO_IDENTITY: c_int = -1;
/// `PyUFunc_IdentityValue`: it has one, and may take several axes in any order.
const HAS_IDENTITY: c_int = -3;
/// NumPy keeps the GIL for a loop of up to this many elements.
const SHORT_LEN: usize = 500;

type LoopFunction = unsafe extern "C" fn(*mut *mut c_char, *mut npy_intp, *mut npy_intp, *mut c_void);

#[pymodule]
fn _ufuncs(module: &Bound<PyModule>) -> PyResult<()> {
    // The `numpy` crate would panic where this raises `ImportError`. NumPy 1 lacks the name, and `numpy_api`'s functions.
    module.py().import("numpy")?.getattr("__array_api_version__")?;
    // The first call loads NumPy's table of functions, which needs the GIL that a loop lacks.
    clear_exception_flags();
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_function(wrap_pyfunction!(define_tier, module)?)
}

/// Adds a tier's ufuncs to the globals of its module.
#[pyfunction(pass_module)]
fn define_tier(module: &Bound<PyModule>, tier: &str, namespace: &Bound<PyDict>) -> PyResult<()> {
    let (mut names, bfloat16) = (Vec::new(), bfloat16_number(module.py()).ok());
    for ufunc in UFUNCS.iter().filter(|ufunc| ufunc.tier == tier) {
        let (name, object) = (ufunc.name, create(namespace.py(), ufunc, bfloat16)?);
        // Only from NumPy 2.2 on does a ufunc have attributes of its own.
        if object.hasattr("__dict__")? {
            object.setattr("__module__", module.name()?)?;
        }
        // `pickle` finds it by its `__name__`.
        module.setattr(ufunc.qualified_name, &object)?;
        namespace.set_item(name, object)?;
        names.push(name);
    }
    namespace.set_item("__all__", names)
}

/// What NumPy knows the type of `ml_dtypes` by, if that package is there.
fn bfloat16_number(py: Python) -> PyResult<c_int> {
    let scalar_type = py.import("ml_dtypes")?.getattr("bfloat16")?;
    py.import("numpy")?.call_method1("dtype", (scalar_type,))?.getattr("num")?.extract()
}

fn create<'py>(py: Python<'py>, ufunc: &'static Ufunc, bfloat16: Option<c_int>) -> PyResult<Bound<'py, PyAny>> {
    let Loop { operands, arguments, .. } = &ufunc.loops[0];
    let (in_bf16, loops): (Vec<_>, Vec<_>) = ufunc.loops.iter().partition(|it| it.operands.contains(&Operand::Bf16));
    let (function, signature): (LoopFunction, _) = match ufunc.shape {
        Shape::Elements => (map, ptr::null()),
        Shape::Reduction => (on_axis::<false>, c"(n)->()".as_ptr()),
        Shape::Row => (on_axis::<true>, c"(n)->(n)".as_ptr()),
    };
    // NumPy keeps these pointers for as long as the ufunc lives.
    let functions = vec![Some(function as _); loops.len()].leak();
    let data = Vec::from_iter(loops.iter().map(|&it| ptr::from_ref(it).cast_mut().cast())).leak();
    let types = Vec::from_iter(loops.iter().flat_map(|it| it.operands).map(|it| it.type_number() as c_char)).leak();
    let identity = ufunc.identity.map(|value| PyFloat::new(py, value));
    // SAFETY: the three arrays have an entry for each loop, and the text is static.
    let object = unsafe {
        let object = numpy_api::new_ufunc(py)?(
            functions.as_mut_ptr(),
            data.as_mut_ptr(),
            types.as_mut_ptr(),
            loops.len() as c_int,
            *arguments as c_int,
            (operands.len() - arguments) as c_int,
            if identity.is_some() { HAS_IDENTITY } else { NO_IDENTITY },
            ufunc.qualified_name.as_ptr(),
            ufunc.doc.as_ptr(),
            0,
            signature,
            identity.as_ref().map_or(ptr::null_mut(), Bound::as_ptr),
        );
        Bound::from_owned_ptr_or_err(py, object)?
    };
    for (chosen, number) in in_bf16.into_iter().filter_map(|it| Some((it, bfloat16?))) {
        let type_number = |it: &Operand| if *it == Operand::Bf16 { number } else { it.type_number() as c_int };
        let (mut types, data) = (Vec::from_iter(chosen.operands.iter().map(type_number)), ptr::from_ref(chosen));
        // SAFETY: the object is a ufunc with an operand for each of these types, which NumPy copies.
        let status = unsafe {
            let (ufunc, types) = (object.as_ptr().cast(), types.as_mut_ptr());
            PY_UFUNC_API.PyUFunc_RegisterLoopForType(py, ufunc, number, Some(function), types, data.cast_mut().cast())
        };
        if status != 0 {
            return Err(PyErr::fetch(py));
        }
    }
    promoter::add_to(&object, operands.len())?;
    Ok(object)
}

unsafe extern "C" fn map(starts: *mut *mut c_char, lengths: *mut npy_intp, strides: *mut npy_intp, data: *mut c_void) {
    // SAFETY: NumPy passes an entry for each operand, and the data that `create` gave it.
    let outcome = unsafe {
        let array = |place| Strided { start: starts.add(place).read().cast(), stride: strides.add(place).read() };
        let (chosen, len) = (&*data.cast::<Loop>(), *lengths as usize);
        match chosen.operands {
            // NumPy keeps the GIL for an array of objects, but only reading them needs it.
            [_, Operand::ObjectClamped, _] if len > SHORT_LEN => {
                let arrays = [0, 1, 2].map(array);
                Python::attach(|py| py.detach(move || chosen.map(|place| arrays[place], len)))
            }
            _ => chosen.map(array, len),
        }
    };
    if let Err(error) = outcome {
        Python::attach(|py| error.restore(py));
    }
    clear_exception_flags();
}

unsafe extern "C" fn on_axis<const GIVES_A_ROW: bool>(
    starts: *mut *mut c_char,
    lengths: *mut npy_intp,
    strides: *mut npy_intp,
    data: *mut c_void,
) {
    // SAFETY: as for `map`. The vectors' own length and strides come last.
    unsafe {
        let array = |place| Strided { start: starts.add(place).read().cast(), stride: strides.add(place).read() };
        let (len, result_stride) = (*lengths.add(1) as usize, GIVES_A_ROW.then(|| *strides.add(3)));
        (*data.cast::<Loop>()).on_axis([0, 1].map(array), *lengths as usize, len, *strides.add(2), result_stride);
    }
    clear_exception_flags();
}

/// A kernel raises flags in steps whose results it discards, and NumPy would turn them into false warnings.
fn clear_exception_flags() {
    // SAFETY: the module has loaded NumPy's table of functions while attached, and this one does not use the interpreter.
    unsafe { PY_UFUNC_API.PyUFunc_clearfperr(Python::assume_attached()) }
}
