//! A vectorised kernel on a single set of arguments.

use core::array;
use core::marker::PhantomData;

use super::declined;
use super::kernel::Kernel;
use crate::lanes::{Backend, Float, Isa, IsaTask, Scalar};

#[inline]
pub fn call<K: Kernel<IN, OUT>, T: Float, const IN: usize, const OUT: usize>(
    backend: Backend,
    arguments: [T; IN],
) -> [T; OUT] {
    // Two numbers travel in registers. An array goes through memory, where a load wider than the store stalls.
    let (first, last) = (arguments[0], arguments[IN - 1]);
    let (first, last) = if const { IN <= 2 } {
        let in_registers = move || array::from_fn(|i| [first, last][i]);
        backend.run_scalar(Call::<K, _, IN, OUT>(in_registers, PhantomData))
    } else {
        backend.run_scalar(Call::<K, _, IN, OUT>(move || arguments, PhantomData))
    };
    match const { K::REST } {
        Some(rest) if first.to_f64().is_nan() => declined::call(backend, rest, arguments),
        _ => array::from_fn(|i| [first, last][i]),
    }
}

struct Call<K, Arguments, const IN: usize, const OUT: usize>(Arguments, PhantomData<K>);

impl<K: Kernel<IN, OUT>, T: Float, Arguments: FnOnce() -> [T; IN], const IN: usize, const OUT: usize> IsaTask
    for Call<K, Arguments, IN, OUT>
{
    /// The first result and the last.
    type Output = (T, T);

    #[inline(always)]
    fn run<S: Isa>(self, isa: S) -> (T, T) {
        let results = K::apply(self.0().map(|argument| Scalar(argument, isa)));
        (results[0].0, results[OUT - 1].0)
    }
}
