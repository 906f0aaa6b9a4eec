//! Kernels with an integer argument or result, which they hold in lanes of floats.

use super::columns::{BLOCK_LEN, Columns, blocks, rows};
use super::kernel::Kernel;
use super::real::Real;
use crate::lanes::{Backend, Float};

/// Whether `T` holds `n`, and every smaller integer.
#[inline(always)]
fn holds<T: Real>(n: i32) -> bool {
    u64::from(n.unsigned_abs()) <= 1 << T::PRECISION_BITS
}

#[inline(always)]
fn to_real<T: Real>(n: i32) -> T {
    T::narrow(T::Working::from_f64(n.into()))
}

/// For a small integer. Unlike `as`, this vectorises.
#[inline(always)]
pub fn to_integer<T: Real>(value: T) -> i32 {
    let shifted = value.widen() + T::Working::from_f64(T::Working::SHIFTER);
    shifted.to_bits_u64() as i16 as i32
}

/// An `n` that `T` cannot hold goes through `f64`.
#[inline]
pub fn call_with_integer<K: Kernel<2, 1>, T: Real>(backend: Backend, x: T, n: i32) -> T {
    if holds::<T>(n) {
        return T::call::<K, 2, 1>(backend, [x, to_real(n)])[0];
    }
    T::nearest_to(super::scalar_call::call::<K, f64, 2, 1>(backend, [T::as_double(x), n.into()])[0])
}

#[track_caller]
pub fn map_with_integers<K: Kernel<2, 1>, T: Real>(backend: Backend, mut columns: Columns<T, 1, 1>, integers: &[i32]) {
    let mut reals = [T::default(); BLOCK_LEN];
    for block in blocks(rows([columns.len(), integers.len()]).end) {
        let (integers, reals) = (&integers[block.clone()], &mut reals[..block.len()]);
        let are_held = backend.autovectorise(
            #[inline(always)]
            || {
                let mut misses = 0;
                for (real, &n) in reals.iter_mut().zip(integers) {
                    (*real, misses) = (to_real(n), misses | u32::from(!holds::<T>(n)));
                }
                misses == 0
            },
        );
        if are_held {
            T::map::<K, 2, 1>(backend, columns.with_argument(block, reals));
            continue;
        }
        for (row, &n) in block.zip(integers) {
            columns.result(0)[row] = call_with_integer::<K, T>(backend, columns.argument(0)[row], n);
        }
    }
}

#[track_caller]
pub fn map_to_integers<K: Kernel<2, 2>, T: Real>(
    backend: Backend,
    mut columns: Columns<T, 2, 1>,
    integers: &mut [i32],
) {
    let mut reals = [T::default(); BLOCK_LEN];
    for block in blocks(rows([columns.len(), integers.len()]).end) {
        let (integers, reals) = (&mut integers[block.clone()], &mut reals[..block.len()]);
        T::map::<K, 2, 2>(backend, columns.with_result(block, reals));
        backend.autovectorise(
            #[inline(always)]
            || integers.iter_mut().zip(&*reals).for_each(|(n, &real)| *n = to_integer(real)),
        );
    }
}
