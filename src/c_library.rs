//! The `platform` tier: the C library's functions, looked up at run time.
//!
//! An `extern "C"` declaration would not do. Rust links its own `cbrt`, `fma`, `fmod` and others ahead of the C
//! library's, and the compiler folds calls with constant arguments.

use core::ffi::c_void;
use core::marker::PhantomData;
use core::mem::transmute;
use std::sync::{LazyLock, OnceLock};

use libloading::os::unix::Library;
use num_complex::Complex;

use crate::lanes::{Backend, Float};
use crate::operation::Operation;
use crate::real::Real;
use crate::slice::Columns;

static LIBRARY: LazyLock<Library> = LazyLock::new(|| {
    if cfg!(all(target_os = "linux", target_env = "gnu")) {
        // SAFETY: loading the C library's own libm runs no foreign initialiser.
        unsafe { Library::new("libm.so.6") }.expect("glibc comes with libm.so.6")
    } else {
        Library::this()
    }
});

/// The address of a C function.
#[derive(Clone, Copy, Debug)]
pub struct Address(pub *const c_void);

// SAFETY: the address of a function is the same in every thread.
unsafe impl Send for Address {}
// SAFETY: as for `Send`.
unsafe impl Sync for Address {}

/// The `float` and `double` forms of a C function.
pub struct Symbols {
    names: [&'static str; 2],
    addresses: [OnceLock<Option<Address>>; 2],
}

impl Symbols {
    pub const fn new(float: &'static str, double: &'static str) -> Self {
        Self { names: [float, double], addresses: [OnceLock::new(), OnceLock::new()] }
    }

    pub fn find<T: Real>(&self) -> Result<Address, &'static str> {
        let form = usize::from(T::Working::WIDTH == 64);
        let look_up = || {
            // SAFETY: the symbol is only read as an address.
            unsafe { LIBRARY.get::<*const c_void>(self.names[form]) }.ok().map(|symbol| Address(*symbol))
        };
        self.addresses[form].get_or_init(look_up).ok_or(self.names[form])
    }
}

/// A function of the C library.
pub trait CFunction {
    fn symbols() -> &'static Symbols;
}

/// The C prototype of functions with `IN` arguments and `OUT` results.
pub struct Prototype<const IN: usize, const OUT: usize>;

pub trait CallC<const IN: usize, const OUT: usize> {
    /// # Safety
    /// `address` is a C function with this prototype, in the type `F`.
    unsafe fn call<F: Float>(address: Address, arguments: [F; IN]) -> [F; OUT];
}

impl CallC<1, 1> for Prototype<1, 1> {
    unsafe fn call<F: Float>(address: Address, [x]: [F; 1]) -> [F; 1] {
        // SAFETY: the caller vouches for the prototype.
        [unsafe { transmute::<*const c_void, extern "C" fn(F) -> F>(address.0) }(x)]
    }
}

impl CallC<2, 1> for Prototype<2, 1> {
    unsafe fn call<F: Float>(address: Address, [x, y]: [F; 2]) -> [F; 1] {
        // SAFETY: the caller vouches for the prototype.
        [unsafe { transmute::<*const c_void, extern "C" fn(F, F) -> F>(address.0) }(x, y)]
    }
}

impl CallC<1, 2> for Prototype<1, 2> {
    unsafe fn call<F: Float>(address: Address, [x]: [F; 1]) -> [F; 2] {
        let [mut first, mut second] = [F::default(); 2];
        // SAFETY: the caller vouches for the prototype.
        let function = unsafe { transmute::<*const c_void, extern "C" fn(F, &mut F, &mut F)>(address.0) };
        function(x, &mut first, &mut second);
        [first, second]
    }
}

impl CallC<2, 2> for Prototype<2, 2> {
    unsafe fn call<F: Float>(address: Address, [re, im]: [F; 2]) -> [F; 2] {
        // SAFETY: the caller vouches for the prototype. On x86-64 and AArch64, C passes a complex as this struct.
        let function = unsafe { transmute::<*const c_void, extern "C" fn(Complex<F>) -> Complex<F>>(address.0) };
        let result = function(Complex::new(re, im));
        [result.re, result.im]
    }
}

/// Calls a C function on each row. A 16-bit type goes through the `float` form.
///
/// # Safety
/// As for [`CallC::call`], in the working type of `T`.
pub unsafe fn map_c<T: Real, const IN: usize, const OUT: usize>(address: Address, columns: Columns<T, IN, OUT>)
where
    Prototype<IN, OUT>: CallC<IN, OUT>,
{
    // SAFETY: passed on to the caller.
    columns.for_each_row(|arguments| unsafe { Prototype::call(address, arguments.map(T::widen)) }.map(T::narrow));
}

pub struct Platform<C>(PhantomData<C>);

impl<C: CFunction> Platform<C> {
    fn address<T: Real>() -> Address {
        C::symbols().find::<T>().unwrap_or_else(|name| panic!("this C library has no `{name}`"))
    }
}

impl<C: CFunction, const IN: usize, const OUT: usize> Operation<IN, OUT> for Platform<C>
where
    Prototype<IN, OUT>: CallC<IN, OUT>,
{
    fn call<T: Real>(_: Backend, arguments: [T; IN]) -> [T; OUT] {
        // SAFETY: the catalog gives each C function its standard prototype.
        unsafe { Prototype::call(Self::address::<T>(), arguments.map(T::widen)) }.map(T::narrow)
    }

    fn map<T: Real>(_: Backend, columns: Columns<T, IN, OUT>) {
        // SAFETY: as in `call`.
        unsafe { map_c(Self::address::<T>(), columns) }
    }
}
