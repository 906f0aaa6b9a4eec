//! Functions on slices of complex numbers, so that parting and joining them is paid for.

use std::mem::transmute;

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use measure::target::shared_object::Address;
use ulpwise::{Complex, Real, accurate};

use super::call::Call;
use super::scalar::Float;

fn on_numbers<T: Pod>(call: impl Fn(&[Complex<T>], &mut [Complex<T>]) + 'static) -> Call {
    Box::new(move |arguments, results| {
        let (numbers, results): (&[[T; 2]], &mut [[T; 2]]) = (cast_slice(arguments[0]), cast_slice_mut(results[0]));
        // SAFETY: `Complex<T>` has the layout of `[T; 2]`.
        unsafe { call(numbers.align_to().1, results.align_to_mut().1) }
    })
}

pub fn cexp<T: Real + Pod>() -> Call {
    on_numbers(accurate::slice::cexp::<T>)
}

pub fn ours<T: Float>(name: &str) -> Call {
    macro_rules! by_name {
        ($($name:ident)*) => {
            match name {
                $( stringify!($name) => on_numbers(accurate::slice::$name::<T>),)*
                "cexp" => cexp::<T>(),
                _ => panic!("`{name}` is in no group of the benchmark"),
            }
        };
    }
    by_name!(cacos cacosh casin casinh catan catanh ccos ccosh csin csinh ctan ctanh)
}

/// `e^x (cos y + i sin y)`, in blocks that stay in the cache.
pub fn textbook<T: Float>() -> Call {
    const BLOCK: usize = 256;
    on_numbers(|numbers: &[Complex<T>], results| {
        let mut blocks = [[T::zeroed(); BLOCK]; 3];
        for (numbers, results) in numbers.chunks(BLOCK).zip(results.chunks_mut(BLOCK)) {
            let [sizes, sines, cosines] = blocks.each_mut().map(|block| &mut block[..numbers.len()]);
            (0..numbers.len()).for_each(|i| (sizes[i], sines[i]) = (numbers[i].re, numbers[i].im));
            accurate::in_place::exp(sizes);
            accurate::in_place::sincos(sines, cosines);
            (0..numbers.len()).for_each(|i| results[i] = Complex::new(sizes[i] * cosines[i], sizes[i] * sines[i]));
        }
    })
}

/// # Safety
/// `address` is a C function of one complex number in the type `T`.
pub unsafe fn in_c<T: Float>(Address(address): Address) -> Call {
    // SAFETY: that is its prototype, and `Complex` is passed as C's complex numbers are.
    let call = unsafe { transmute::<*const _, extern "C" fn(Complex<T>) -> Complex<T>>(address) };
    on_numbers(move |numbers, results| numbers.iter().zip(results).for_each(|(&z, result)| *result = call(z)))
}
