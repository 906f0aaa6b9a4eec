//! The `platform` tier: the C library's functions, looked up at run time.
//!
//! An `extern "C"` declaration would not do. Rust links its own `cbrt`, `fma`, `fmod` and others ahead of the C
//! library's, and the compiler folds calls with constant arguments.

pub mod prototypes;

use core::ffi::c_void;
use std::string::String;
use std::sync::{LazyLock, OnceLock};

use libloading::os::unix::Library;

use crate::dispatch::Real;
use crate::lanes::Float;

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

    pub fn expect<T: Real>(&self) -> Address {
        let form = usize::from(T::Working::WIDTH == 64);
        let name = self.names[form];
        self.addresses[form]
            .get_or_init(|| c_function(name))
            .unwrap_or_else(|| panic!("this C library has no `{name}`"))
    }
}

/// Looks a function up in the C library.
fn c_function(name: &str) -> Option<Address> {
    // SAFETY: the symbol is only read as an address.
    spellings(name).find_map(|name| unsafe { LIBRARY.get::<*const c_void>(&*name) }.ok()).map(|symbol| Address(*symbol))
}

/// The symbols that a C function may have, with the usual one first. macOS has four of C23's under reserved names.
fn spellings(name: &str) -> impl Iterator<Item = String> + use<> {
    let is_reserved = ["exp10", "sinpi", "cospi", "tanpi"].contains(&name.strip_suffix('f').unwrap_or(name));
    [name.into()].into_iter().chain(is_reserved.then(|| ["__", name].concat()))
}
