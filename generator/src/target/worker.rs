//! The process that loads someone's library and calls it.
//!
//! Its standard input is a socket. It first sends a line, which is empty or says why it cannot work. Then it reads a
//! count and that many arguments, sends the results, and repeats.

use std::hint::black_box;
use std::io::{self, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use libloading::os::unix::{Library, RTLD_LOCAL, RTLD_NOW};
use ulpwise::registry::{Address, Function};

use super::{CFunction, Columns, Evaluate};
use crate::number::{Shape, Type};

pub fn serve(path: &Path, symbol: &str, function: &'static Function, ty: Type) -> Result<()> {
    let mut socket = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    let mode = FloatingPointMode::current();
    let (_library, address) = match load(path, symbol) {
        Ok(loaded) => loaded,
        Err(problem) => return Ok(writeln!(socket, "{problem}")?),
    };
    mode.restore();
    writeln!(socket)?;

    let mut arguments = Columns::new(Shape::new(function.signature.arguments, ty), 0);
    let mut results = Columns::new(Shape::new(function.signature.results, ty), 0);
    let function = CFunction { address, function, ty };
    let mut count = 0_usize.to_ne_bytes();
    while socket.read_exact(&mut count).is_ok() {
        arguments.resize(usize::from_ne_bytes(count));
        results.resize(arguments.len());
        arguments.bytes_mut().into_iter().try_for_each(|column| socket.read_exact(column))?;
        function.run(&arguments, &mut results)?;
        if !FloatingPointMode::is_default() {
            // One call has spoilt the later ones, so make each again from a clean start.
            arguments.one_by_one(&mut results, |argument, result| {
                mode.restore();
                function.run(argument, result)
            })?;
            mode.restore();
        }
        socket.write_all(&results.bytes().concat())?;
    }
    Ok(())
}

fn load(path: &Path, symbol: &str) -> Result<(Library, Address)> {
    // SAFETY: running the user's code is what this process is for.
    let library = unsafe { Library::open(Some(path), RTLD_NOW | RTLD_LOCAL) }.map_err(|error| {
        let cause = std::error::Error::source(&error).map_or(error.to_string(), ToString::to_string);
        anyhow!("cannot load {} as a shared library: {cause}", path.display())
    })?;
    // SAFETY: the symbol is only read as an address.
    let address = unsafe { library.get(symbol) }.map(|found| Address(*found));
    let address = address.map_err(|_| anyhow!("{} has no symbol `{symbol}`", path.display()))?;
    // The loader also looks in the libraries that this one needs, and would hand us libm's function under its name.
    if let Some(owner) = file_holding(address) {
        let is_own = Path::new(&owner).canonicalize().is_ok_and(|owner| owner == path);
        ensure!(is_own, "{} has no symbol `{symbol}` of its own: that one is in {owner}", path.display());
    }
    Ok((library, address))
}

fn file_holding(address: Address) -> Option<String> {
    let mut info = std::mem::MaybeUninit::<libc::Dl_info>::uninit();
    // SAFETY: on success `dladdr` fills `info`, with a C string that lives as long as the library.
    unsafe {
        (libc::dladdr(address.0, info.as_mut_ptr()) != 0)
            .then(|| std::ffi::CStr::from_ptr(info.assume_init().dli_fname).to_string_lossy().into_owned())
    }
}

/// C's `fenv_t`, with room to spare.
#[repr(C, align(16))]
struct FloatingPointMode([u8; 128]);

unsafe extern "C" {
    fn fegetenv(mode: &mut FloatingPointMode) -> i32;
    fn fesetenv(mode: &FloatingPointMode) -> i32;
}

impl FloatingPointMode {
    fn current() -> Self {
        let mut mode = Self([0; 128]);
        // SAFETY: the buffer is larger than any `fenv_t`.
        unsafe { fegetenv(&mut mode) };
        mode
    }

    fn restore(&self) {
        // SAFETY: `fegetenv` filled it.
        unsafe { fesetenv(self) };
    }

    /// Whether subnormal numbers survive, and sums round to nearest.
    fn is_default() -> bool {
        let sum = |a: f64, b: f64| black_box(black_box(a) + black_box(b)).to_bits();
        let one = 1_f64.to_bits();
        sum(f64::from_bits(1), f64::from_bits(1)) == 2
            && sum(1.0, 0.25 * f64::EPSILON) == one
            && sum(1.0, 0.75 * f64::EPSILON) == one + 1
    }
}
