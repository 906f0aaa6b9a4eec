//! A C function of single numbers that is loaded into this process, and the C library's own.

use std::ffi::{CString, c_char, c_int, c_long, c_void};
use std::sync::LazyLock;

use anyhow::Result;
use bytemuck::{Pod, cast_slice, cast_slice_mut};
use half::{bf16, f16};
use libloading::os::unix::Library;
use model::catalog::{Implementation, Names};
use model::number::signatures::*;
use model::number::{Shape, Signature, Type};

use super::conditions::{Conditioned, Conditions};
use super::shared_object::{Address, file_holding};
use super::{Columns, Evaluate, float_mode};

#[derive(Clone)]
pub struct CFunction {
    address: Address,
    is_guarded: bool,
    signature: Signature,
    ty: Type,
}

/// A type of the columns. C has no 16-bit functions, so those go through `float`.
trait Element: Pod {
    type InC: Copy + Default + Into<f64>;
    fn widen(self) -> Self::InC;
    fn narrow(value: Self::InC) -> Self;
}

macro_rules! elements {
    ($($type:ty: $in_c:ty, $narrow:expr;)*) => {$(
        impl Element for $type {
            type InC = $in_c;
            fn widen(self) -> $in_c {
                self.into()
            }
            fn narrow(value: $in_c) -> Self {
                $narrow(value)
            }
        }
    )*};
}

elements! {
    f16: f32, f16::from_f32;
    bf16: f32, bf16::from_f32;
    f32: f32, f32::from;
    f64: f64, f64::from;
}

/// On x86-64 and AArch64, C passes a complex number as this struct.
#[repr(C)]
struct Z<F>(F, F);

impl CFunction {
    /// # Safety
    /// The address is that of a C function with the implementation's prototype, or else this is a worker process,
    /// which exists to crash in ulpgen's place.
    pub unsafe fn new(implementation: &Implementation, address: Address) -> Self {
        Self { address, is_guarded: false, signature: implementation.signature, ty: implementation.ty }
    }

    /// `None` if the C library of this process lacks it.
    pub fn in_c_library(implementation: &Implementation) -> Option<Self> {
        // SAFETY: C gives the function of that name this prototype.
        in_c_library(implementation).map(|address| unsafe { Self::new(implementation, address) })
    }

    /// For a library that is not trusted to leave the floating-point mode alone.
    pub fn guarded(self) -> Self {
        Self { is_guarded: true, ..self }
    }

    /// From columns of arguments to columns of results.
    pub fn call(&self, arguments: &[&[u8]], results: &mut [&mut [u8]]) {
        match self.ty {
            Type::F16 => self.call_in::<f16>(arguments, results),
            Type::Bf16 => self.call_in::<bf16>(arguments, results),
            Type::F32 => self.call_in::<f32>(arguments, results),
            _ => self.call_in::<f64>(arguments, results),
        }
    }

    #[allow(non_upper_case_globals, reason = "signatures are matched as variants are")]
    fn call_in<T: Element>(&self, arguments: &[&[u8]], results: &mut [&mut [u8]]) {
        /// `(ARGUMENTS) -> (RESULTS)` name the columns, and `$call` gives a row's results.
        macro_rules! each {
            (($($x:ident: $X:ty),*) -> ($($y:ident: $Y:ty),*) $call:expr) => {{
                let (&[$($x),*], [$($y),*]) = (arguments, results) else { panic!("one column for each argument and result") };
                $(let $x: &[$X] = cast_slice($x);)*
                $(let $y: &mut [$Y] = cast_slice_mut($y);)*
                for row in 0..[$($x.len()),*][0] {
                    $(let $x = $x[row];)*
                    ($($y[row]),*) = $call;
                    if self.is_guarded {
                        float_mode::restore_after(row);
                    }
                }
            }};
        }
        macro_rules! c {
            ($($argument:expr => $type:ty),*; $result:ty) => {{
                // SAFETY: `new` asks for this prototype.
                let function = unsafe { std::mem::transmute::<*const c_void, extern "C" fn($($type),*) -> $result>(self.address.0) };
                function($($argument),*)
            }};
        }
        type F<T> = <T as Element>::InC;
        let (wide, narrow, joined) = (T::widen, T::narrow, |re: T, im: T| Z(re.widen(), im.widen()));
        let parted = |Z(re, im)| (narrow(re), narrow(im));
        let ([mut first, mut second], mut integer) = ([F::<T>::default(); 2], 0);
        match self.signature {
            Unary => each!((x: T) -> (r: T) narrow(c!(wide(x) => F<T>; F<T>))),
            Binary => each!((x: T, y: T) -> (r: T) narrow(c!(wide(x) => F<T>, wide(y) => F<T>; F<T>))),
            Ternary => {
                each!((x: T, y: T, z: T) -> (r: T) narrow(c!(wide(x) => F<T>, wide(y) => F<T>, wide(z) => F<T>; F<T>)))
            }
            Quaternary => each!((x: T, y: T, z: T, w: T) -> (r: T) {
                narrow(c!(wide(x) => F<T>, wide(y) => F<T>, wide(z) => F<T>, wide(w) => F<T>; F<T>))
            }),
            Pair => each!((x: T) -> (r: T, s: T) {
                c!(wide(x) => F<T>, &mut first => &mut F<T>, &mut second => &mut F<T>; ());
                (narrow(std::mem::take(&mut first)), narrow(std::mem::take(&mut second)))
            }),
            Parts => each!((x: T) -> (r: T, s: T) {
                (narrow(c!(wide(x) => F<T>, &mut second => &mut F<T>; F<T>)), narrow(std::mem::take(&mut second)))
            }),
            // `scalbln` takes a `long`, and the others an `int`. Both are passed in one register.
            Power => each!((x: T, n: i32) -> (r: T) narrow(c!(wide(x) => F<T>, n.into() => c_long; F<T>))),
            Order => each!((n: i32, x: T) -> (r: T) narrow(c!(n => c_int, wide(x) => F<T>; F<T>))),
            // C leaves the exponent of an infinity or a NaN open.
            Split => each!((x: T) -> (r: T, n: i32) {
                let fraction = c!(wide(x) => F<T>, &mut integer => &mut c_int; F<T>);
                (narrow(fraction), std::mem::take(&mut integer) * i32::from(wide(x).into().is_finite()))
            }),
            // C fixes only the quotient's sign and its last three bits, and not even those beside a NaN.
            Division => each!((x: T, y: T) -> (r: T, n: i32) {
                let rest = c!(wide(x) => F<T>, wide(y) => F<T>, &mut integer => &mut c_int; F<T>);
                (narrow(rest), std::mem::take(&mut integer) % 8 * i32::from(!rest.into().is_nan()))
            }),
            ToI32 => each!((x: T) -> (n: i32) c!(wide(x) => F<T>; c_int)),
            ToI64 => each!((x: T) -> (n: i64) c!(wide(x) => F<T>; i64)),
            Test => each!((x: T) -> (is: u8) u8::from(c!(wide(x) => F<T>; c_int) != 0)),
            FromF64 => each!((x: f64) -> (r: T) narrow(c!(x => f64; F<T>))),
            Complex => each!((x: T, y: T) -> (re: T, im: T) parted(c!(joined(x, y) => Z<F<T>>; Z<F<T>>))),
            ComplexToReal => each!((x: T, y: T) -> (r: T) narrow(c!(joined(x, y) => Z<F<T>>; F<T>))),
            ComplexBinary => each!((a: T, b: T, x: T, y: T) -> (re: T, im: T) {
                parted(c!(joined(a, b) => Z<F<T>>, joined(x, y) => Z<F<T>>; Z<F<T>>))
            }),
            // A length and a pointer, as in CUDA and HIP. A `size_t` serves for their `int` too.
            Vector => each!((x: T, y: T, z: T, w: T) -> (r: T) {
                narrow(c!(4 => usize, &[x, y, z, w].map(wide) => &[F<T>; 4]; F<T>))
            }),
            Tag => each!((tag: u64) -> (r: T) {
                let text = CString::new(tag.to_string()).expect("digits hold no NUL");
                narrow(c!(text.as_ptr() => *const c_char; F<T>))
            }),
            _ => panic!("an integer intrinsic has no C prototype"),
        }
    }
}

impl Evaluate for CFunction {
    fn run(&self, arguments: &Columns, results: &mut Columns) -> Result<()> {
        self.call(&arguments.bytes(), &mut results.bytes_mut());
        Ok(())
    }

    fn under(&self, conditions: Conditions) -> Option<Box<dyn Evaluate>> {
        let results = Shape::new(self.signature.results, self.ty);
        Some(Box::new(Conditioned { function: Box::new(self.clone()), results, conditions }))
    }
}

/// Where the C library of this process has an implementation, if it does.
pub fn in_c_library(implementation: &Implementation) -> Option<Address> {
    static LIBM: LazyLock<Library> = LazyLock::new(|| match cfg!(all(target_os = "linux", target_env = "gnu")) {
        // SAFETY: loading the C library's own libm runs no foreign initialiser.
        true => unsafe { Library::new("libm.so.6") }.expect("glibc comes with libm.so.6"),
        false => Library::this(),
    });
    // SAFETY: the symbol is only read as an address.
    let find = |name: &str| unsafe { LIBM.get::<*const c_void>(name) }.ok().map(|symbol| Address(*symbol));
    let address = spellings(implementation.symbol.as_deref()?).find_map(|name| find(&name))?;
    // The name of a user's function may be that of anything in libc, such as `step` or `index`.
    let is_math =
        Names::listed(implementation.function).is_some() || file_holding(address) == find("exp").and_then(file_holding);
    is_math.then_some(address)
}

/// The symbols that a C function may have, with the usual one first. macOS has four of C23's under reserved names.
pub fn spellings(name: &str) -> impl Iterator<Item = String> + use<> {
    let is_reserved = ["exp10", "sinpi", "cospi", "tanpi"].contains(&name.trim_end_matches('f'));
    [name.to_owned()].into_iter().chain(is_reserved.then(|| format!("__{name}")))
}
