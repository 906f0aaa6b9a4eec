//! How a C function of each signature is called. `F` is `float`, or `double` for `f64`.
//!
//! # Safety
//! Each function here needs `address` to be a C function with the prototype that it names.
#![allow(non_snake_case, reason = "each function is named after its signature")]

use core::ffi::{c_char, c_int, c_long, c_void};
use std::ffi::CString;
use std::string::ToString;

use super::Address;
use crate::dispatch::{Element, Real};

type F<T> = <T as Element>::Working;
/// On x86-64 and AArch64, C passes a complex number as this struct.
type Z<T> = crate::Complex<F<T>>;

macro_rules! call {
    ($address:ident($($argument:expr => $type:ty),*) -> $result:ty) => {{
        // SAFETY: the caller vouches for the prototype.
        let function = unsafe { core::mem::transmute::<*const c_void, extern "C" fn($($type),*) -> $result>($address.0) };
        function($($argument),*)
    }};
}

pub unsafe fn Unary<T: Real>(address: Address, x: T) -> T {
    T::narrow(call!(address(x.widen() => F<T>) -> F<T>))
}

pub unsafe fn Binary<T: Real>(address: Address, x: T, y: T) -> T {
    T::narrow(call!(address(x.widen() => F<T>, y.widen() => F<T>) -> F<T>))
}

pub use Binary as Angle;

pub unsafe fn Ternary<T: Real>(address: Address, x: T, y: T, z: T) -> T {
    T::narrow(call!(address(x.widen() => F<T>, y.widen() => F<T>, z.widen() => F<T>) -> F<T>))
}

pub unsafe fn Pair<T: Real>(address: Address, x: T) -> (T, T) {
    let [mut first, mut second] = [F::<T>::default(); 2];
    call!(address(x.widen() => F<T>, &mut first => &mut F<T>, &mut second => &mut F<T>) -> ());
    (T::narrow(first), T::narrow(second))
}

pub unsafe fn Parts<T: Real>(address: Address, x: T) -> (T, T) {
    let mut whole = F::<T>::default();
    let fraction = call!(address(x.widen() => F<T>, &mut whole => &mut F<T>) -> F<T>);
    (T::narrow(fraction), T::narrow(whole))
}

/// `scalbln` takes a `long`, and the others an `int`. Both are passed in one register, so a `long` serves for either.
pub unsafe fn Power<T: Real>(address: Address, x: T, n: i32) -> T {
    T::narrow(call!(address(x.widen() => F<T>, c_long::from(n) => c_long) -> F<T>))
}

pub unsafe fn Order<T: Real>(address: Address, n: i32, x: T) -> T {
    T::narrow(call!(address(n => c_int, x.widen() => F<T>) -> F<T>))
}

/// C leaves the exponent of an infinity or a NaN open, so it is made zero.
pub unsafe fn Split<T: Real>(address: Address, x: T) -> (T, i32) {
    let mut exponent = 0;
    let fraction = call!(address(x.widen() => F<T>, &mut exponent => &mut c_int) -> F<T>);
    (T::narrow(fraction), if T::as_double(x).is_finite() { exponent } else { 0 })
}

/// C fixes only the quotient's sign and its last three bits, and not even those beside a NaN.
pub unsafe fn Division<T: Real>(address: Address, x: T, y: T) -> (T, i32) {
    let mut quotient = 0;
    let rest = T::narrow(call!(address(x.widen() => F<T>, y.widen() => F<T>, &mut quotient => &mut c_int) -> F<T>));
    (rest, if T::as_double(rest).is_nan() { 0 } else { quotient % 8 })
}

pub unsafe fn ToI32<T: Real>(address: Address, x: T) -> i32 {
    call!(address(x.widen() => F<T>) -> c_int)
}

pub unsafe fn ToI64<T: Real>(address: Address, x: T) -> i64 {
    call!(address(x.widen() => F<T>) -> i64)
}

pub unsafe fn Test<T: Real>(address: Address, x: T) -> bool {
    call!(address(x.widen() => F<T>) -> c_int) != 0
}

fn joined<T: Real>(re: T, im: T) -> Z<T> {
    Z::<T>::new(re.widen(), im.widen())
}

pub unsafe fn Complex<T: Real>(address: Address, re: T, im: T) -> (T, T) {
    let result = call!(address(joined(re, im) => Z<T>) -> Z<T>);
    (T::narrow(result.re), T::narrow(result.im))
}

pub unsafe fn ComplexToReal<T: Real>(address: Address, re: T, im: T) -> T {
    T::narrow(call!(address(joined(re, im) => Z<T>) -> F<T>))
}

pub unsafe fn ComplexBinary<T: Real>(address: Address, a: T, b: T, c: T, d: T) -> (T, T) {
    let result = call!(address(joined(a, b) => Z<T>, joined(c, d) => Z<T>) -> Z<T>);
    (T::narrow(result.re), T::narrow(result.im))
}

pub unsafe fn Tag<T: Real>(address: Address, tag: u64) -> T {
    // SAFETY: passed on to the caller.
    unsafe { of_text(address, &tag.to_string()) }
}

/// A tag with a NUL in it is no number, and so means what an empty one does.
pub unsafe fn of_text<T: Real>(address: Address, tag: &str) -> T {
    let tag = CString::new(tag).unwrap_or_default();
    T::narrow(call!(address(tag.as_ptr() => *const c_char) -> F<T>))
}
