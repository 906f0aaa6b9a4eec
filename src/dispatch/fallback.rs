//! A vectorised kernel for the usual arguments, with a one-lane kernel for those that it declines by returning NaN.

use fearless_simd::prelude::*;

use super::columns::{BLOCK_LEN, Columns, blocks};
use super::real::Real;
use crate::lanes::Backend;
use crate::numeric::Format;

/// `usual` on blocks, and `fallback` on the elements where that gives NaN.
pub fn map_with_fallback<T: Real>(
    backend: Backend,
    mut columns: Columns<T, 1, 1>,
    usual: impl Fn(Backend, &[T], &mut [T]),
    fallback: impl Fn(Backend, T) -> T,
) {
    let mut staged = [T::default(); BLOCK_LEN];
    for block in blocks(columns.len()) {
        let (arguments, results) = (&columns.argument(0)[block.clone()], &mut staged[..block.len()]);
        usual(backend, arguments, results);
        let is_declined = |result: &T| T::as_double(*result).is_nan();
        // Without an early exit, this is one vectorised pass.
        if results.iter().fold(false, |any, result| any | is_declined(result)) {
            for (&argument, result) in arguments.iter().zip(&mut *results).filter(|(_, result)| is_declined(result)) {
                *result = fallback(backend, argument);
            }
        }
        columns.result(0)[block].copy_from_slice(results);
    }
}

/// `usual`, with `fallback` of `x` in the lanes where that is NaN.
#[inline(always)]
pub fn patch_declined<S: Simd, V: SimdFloat<S, Element: Real>>(
    x: V,
    mut usual: V,
    fallback: impl Fn(Backend, V::Element) -> V::Element,
) -> V {
    if usual.simd_eq(usual).any_false() {
        core::hint::cold_path();
        for lane in 0..V::LEN {
            if Format::as_double(usual[lane]).is_nan() {
                usual[lane] = fallback(Backend::of(x.token()), x[lane]);
            }
        }
    }
    usual
}
