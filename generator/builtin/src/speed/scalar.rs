//! Loops of single calls, as a program would make them: ours through the public functions, with their dispatch.

use std::hint::black_box;
use std::mem::transmute;
use std::ops::{Add, Mul};

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use measure::target::shared_object::Address;
use model::number::Signature;
use ulpwise::{Real, accurate};

use super::call::Call;
use model::speed::record::Mode;

pub trait Float: Real + Pod + Add<Output = Self> + Mul<Output = Self> {}

impl Float for f32 {}
impl Float for f64 {}

/// `call` takes the first argument and the last. For latency, each waits for the result before it.
fn each<T: Float>(mode: Mode, call: impl Fn(T, T) -> T + 'static) -> Call {
    Box::new(move |arguments, results| {
        let (xs, ys): (&[T], &[T]) = (cast_slice(arguments[0]), cast_slice(arguments[arguments.len() - 1]));
        let rows = xs.iter().zip(ys).zip(cast_slice_mut::<_, T>(results[0]));
        if mode != Mode::Latency {
            return rows.for_each(|((&x, &y), result)| *result = call(x, y));
        }
        let (zero, mut last) = (black_box(T::zeroed()), T::zeroed());
        for ((&x, &y), result) in rows {
            last = call(x + last * zero, y);
            *result = last;
        }
    })
}

/// The loop alone.
pub fn copy<T: Float>(mode: Mode) -> Call {
    each(mode, |x: T, _| x)
}

/// `None` for a function that is not timed one call at a time.
pub fn ours<T: Float>(name: &str, mode: Mode) -> Option<Call> {
    macro_rules! by_name {
        ($($unary:ident)*; $($binary:ident)*) => {
            match name {
                $(stringify!($unary) => each(mode, |x: T, _| accurate::$unary(x)),)*
                $(stringify!($binary) => each(mode, accurate::$binary::<T>),)*
                "sincos" => each(mode, |x: T, _| {
                    let (sin, cos) = accurate::sincos(x);
                    black_box(cos);
                    sin
                }),
                _ => return None,
            }
        };
    }
    Some(by_name!(
        exp exp2 exp10 expm1 log log2 log10 log1p sin cos tan sinpi cospi asin acos atan
        sinh cosh tanh asinh acosh atanh sigmoid gelu gelu_tanh silu softplus log_sigmoid cbrt rsqrt erf erfc;
        atan2 pow hypot
    ))
}

/// # Safety
/// `address` is a C function with this signature in the type `T`, and [`ours`] has that function.
pub unsafe fn in_c<T: Float>(signature: Signature, Address(address): Address, mode: Mode) -> Call {
    // SAFETY: those functions have one of these three prototypes.
    unsafe {
        match (signature.arguments.len(), signature.results.len()) {
            (1, 1) => {
                let call = transmute::<*const _, extern "C" fn(T) -> T>(address);
                each(mode, move |x, _| call(x))
            }
            (2, 1) => {
                let call = transmute::<*const _, extern "C" fn(T, T) -> T>(address);
                each(mode, move |x, y| call(x, y))
            }
            _ => {
                let call = transmute::<*const _, extern "C" fn(T, &mut T, &mut T)>(address);
                each(mode, move |x: T, _| {
                    let (mut first, mut second) = (x, x);
                    call(x, &mut first, &mut second);
                    first
                })
            }
        }
    }
}
