//! The `accurate` tier under the names of the x86-64 vector function ABI, as in glibc's libmvec.

#![cfg(target_arch = "x86_64")]
#![allow(improper_ctypes_definitions, reason = "the ABI passes vectors in registers, as C's own compilers do")]
#![allow(non_snake_case, non_camel_case_types, reason = "the ABI fixes the names")]

mod widths;

use std::arch::x86_64::{__m128, __m256, __m512};

use bytemuck::{Zeroable, must_cast, must_cast_mut, must_cast_ref};
use ulpwise::fearless_simd::prelude::*;
use widths::{Kernel, of_128_bits, of_256_bits, of_512_bits};

macro_rules! kernel {
    ($name:ident, $function:path, $type:ty, $arguments:tt ($($x:ident)*) -> $results:tt) => {
        struct $name;

        impl Kernel<$arguments, $results> for $name {
            type Element = $type;

            #[inline(always)]
            fn apply<S: Simd, V: SimdFloat<S, Element = $type>>([$($x),*]: [V; $arguments]) -> [V; $results] {
                kernel!(@array $results $function($($x),*))
            }
        }
    };
    (@array 1 $result:expr) => { [$result] };
    (@array 2 $results:expr) => { $results.into() };
}

macro_rules! export {
    ($symbol:ident, $feature:literal, $kernel:ident, $width:ident, $register:ty, ($($x:ident)*)) => {
        #[unsafe(no_mangle)]
        #[target_feature(enable = $feature)]
        extern "C" fn $symbol($($x: $register),*) -> $register {
            let (arguments, mut result) = ([$($x),*], <$register>::zeroed());
            $width::<$kernel, _, 1>(must_cast_ref(&arguments), must_cast_mut(&mut result));
            result
        }
    };
    // Each lane has its own pointer for each result.
    ($symbol:ident, $feature:literal, $kernel:ident, $width:ident, $register:ty,
        $type:ty, $pointers:ty, ($($first:ident)*) ($($second:ident)*)
    ) => {
        #[unsafe(no_mangle)]
        #[target_feature(enable = $feature)]
        unsafe extern "C" fn $symbol(x: $register, $($first: $pointers,)* $($second: $pointers),*) {
            const COUNT: usize = 2 * size_of::<$register>() / size_of::<$type>();
            let mut results = [0.0; COUNT];
            $width::<$kernel, 1, 2>(must_cast_ref(&x), must_cast_mut(&mut results));
            let addresses: [usize; COUNT] = must_cast([$($first,)* $($second),*]);
            for (address, result) in addresses.into_iter().zip(results) {
                // SAFETY: the caller passes pointers that it may write to.
                unsafe { std::ptr::with_exposed_provenance_mut::<$type>(address).write(result) };
            }
        }
    };
}

include!(concat!(env!("OUT_DIR"), "/exports.rs"));
