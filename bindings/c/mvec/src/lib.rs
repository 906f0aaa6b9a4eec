//! The `accurate` or the `nearest` tier under the names of the x86-64 vector function ABI, as in glibc's libmvec.

#![cfg(target_arch = "x86_64")]
#![allow(improper_ctypes_definitions, reason = "the ABI passes vectors in registers, as C's own compilers do")]
#![allow(non_snake_case, non_camel_case_types, reason = "the ABI fixes the names")]

mod widths;

use std::arch::x86_64::{__m128, __m256, __m512};
use std::ptr;

use bytemuck::must_cast;
use ulpwise::fearless_simd::prelude::*;
use widths::{Kernel, call};

macro_rules! kernel {
    ($name:ident, $function:path, $type:ty, ($x:ident $($y:ident)?) -> $results:tt) => {
        struct $name;

        impl Kernel for $name {
            type Element = $type;

            #[inline(always)]
            fn apply<S: Simd, V: SimdFloat<S, Element = $type>>($x: V, _second: V) -> (V, Option<V>) {
                $(let $y = _second;)?
                kernel!(@results $results $function($x $(, $y)?))
            }
        }
    };
    (@results 1 $result:expr) => { ($result, None) };
    (@results 2 $results:expr) => {{
        let (first, second) = $results;
        (first, Some(second))
    }};
}

macro_rules! export {
    ($symbol:ident, $feature:literal, $kernel:ident, $register:ident, ($x:ident $($y:ident)?)) => {
        #[unsafe(no_mangle)]
        #[target_feature(enable = $feature)]
        extern "C" fn $symbol($x: $register $(, $y: $register)?) -> $register {
            let [.., last] = [$x $(, $y)?];
            // SAFETY: it has one result.
            unsafe { call!($register, $kernel, $x, last, ptr::null_mut()) }
        }
    };
    // Each lane has its own pointer for each result.
    ($symbol:ident, $feature:literal, $kernel:ident, $register:ident,
        $type:ty, $pointers:ty, ($($first:ident)*) ($($second:ident)*)
    ) => {
        #[unsafe(no_mangle)]
        #[target_feature(enable = $feature)]
        unsafe extern "C" fn $symbol(x: $register, $($first: $pointers,)* $($second: $pointers),*) {
            const COUNT: usize = 2 * size_of::<$register>() / size_of::<$type>();
            let mut second = x;
            // SAFETY: there is room for the second result.
            let results: [$type; COUNT] = must_cast([unsafe { call!($register, $kernel, x, x, &raw mut second) }, second]);
            let addresses: [usize; COUNT] = must_cast([$($first,)* $($second),*]);
            for (address, result) in addresses.into_iter().zip(results) {
                // SAFETY: the caller passes pointers that it may write to.
                unsafe { ptr::with_exposed_provenance_mut::<$type>(address).write(result) };
            }
        }
    };
}

include!(concat!(env!("OUT_DIR"), "/exports.rs"));
