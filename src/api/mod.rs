//! The macros that turn the catalog's rows into the tiers' modules and the registry.

mod broadcast;
mod forms;
mod operations;
mod promises;
mod signatures;
mod simd;

#[cfg(feature = "registry")]
pub(crate) use crate::registry::real_row;
pub(crate) use broadcast::broadcast_form;
pub(crate) use forms::{form, public};
pub(crate) use operations::{operation, routed};
pub use promises::Promised;
pub(crate) use promises::promises;
pub(crate) use signatures::with_signature;
pub(crate) use simd::simd_form;

include!(concat!(env!("OUT_DIR"), "/aliases.rs"));

macro_rules! catalog {
    (
        real { $($name:ident: $signature:ident $promise:ident {
            accurate $(+ $shared:ident)?: $route:ident $kernel:tt $($chain:ident)? $(, with $gpu_source:ident)?
            $(, nearest: $nearest:ident<$nearest_types:ident>)? $(, fast: $fast:ident $($fast_chain:ident)?)?
            $(, platform: $symbol:literal)?
        })* }
        integer { $($intrinsic:ident $(<T: $bound:ident>)? ($($x:ident: $X:tt),*) -> $result:tt, $types:tt)* }
    ) => {
        /// The usual tier: it has every function, covers every input, and gives the same bits on every CPU.
        ///
        /// Each function states its promise. NaN, infinities, signed zeros and subnormal numbers follow C23 Annexes F
        /// and G. A result does not depend on the CPU, on its place in a slice or on its neighbours, except for the
        /// sign and payload of a NaN.
        pub mod accurate {
            crate::api::tier!($(($name $signature $promise Real ($route $kernel) [$($chain)?]))*);
            crate::api::simd_module!($(($name $signature Real))*);
            crate::api::promises!("accurate" $(($name $promise Real $route))*);
        }

        /// The correctly rounded tier: each result is the nearest number to the exact value, and the even one at a tie.
        ///
        /// So it has the bits of every other correctly rounded library. It covers every input, and treats special
        /// values as `accurate` does. Some of its functions have no `f64` form: see [`UpToF32`](crate::UpToF32).
        pub mod nearest {
            crate::api::tier!(
                $($(($name $signature Rounded $nearest_types (nearest($nearest)) []))?)*
                $($(($name $signature $promise Real (accurate_is($shared)) []))?)*
            );
            crate::api::simd_module!(
                $($(($name $signature $nearest_types))?)* $($(($name $signature Real $shared))?)*
            );
            crate::api::promises!(
                "nearest" $($(($name Rounded $nearest_types $nearest))?)* $($(($name $promise Real $shared))?)*
            );
        }

        /// The faster tier: it skips the handling of unusual inputs, and has a looser limit on a stated range.
        ///
        /// Outside its range, a function that tends to a limit, such as `exp` or `tanh`, returns that limit, and NaN
        /// for NaN. The others return some value, and never panic. Results may differ between CPUs.
        pub mod fast {
            crate::api::tier!($($(($name $signature Fast Real (fast($fast)) [$($fast_chain)?]))?)*);
            crate::api::simd_module!($($(($name $signature Real $fast))?)*);
            crate::api::promises!("fast" $($(($name Fast Real $fast))?)*);
        }

        /// The C library's functions, called one element at a time. They are not vectorised and promise nothing.
        ///
        /// `f16` and `bf16` go through the `float` function. A call panics if the C library lacks the function.
        #[cfg(all(feature = "std", unix))]
        pub mod platform {
            crate::api::tier!($($(($name $signature Platform Real (symbol($signature $symbol)) []))?)*);
        }

        /// The integer intrinsics of CUDA and HIP. Every result is exact, and none panics.
        pub mod integer {
            pub use crate::kernels::integer::{Integer, Integer32, Unsigned};

            $(crate::api::form!(integer $intrinsic [$($bound)?] ($($x: $X),*) $result);)*

            /// The same functions from slices into slices. They panic if the lengths differ.
            pub mod slice {
                $(crate::api::form!(integer_slice $intrinsic [$($bound)?] ($($x: $X),*) $result);)*
            }

            /// The slice functions of several arguments, any of which may be [a single value](crate::Broadcast).
            pub mod broadcast {
                $(crate::api::broadcast_form!(
                    ($($x: $X),*) (results: $result) slice Integer $intrinsic [$(super::$bound)?]
                );)*
            }
        }

        #[cfg(feature = "registry")]
        pub static TIERS: &[crate::registry::Tier] = {
            use crate::registry::{Promise, Tier};
            &[
                Tier { name: "accurate", usual_promise: Promise::Faithful, is_strict: true, has_range: false },
                Tier { name: "nearest", usual_promise: Promise::Rounded, is_strict: true, has_range: false },
                Tier { name: "fast", usual_promise: Promise::Fast, is_strict: false, has_range: true },
            ]
        };

        #[cfg(feature = "registry")]
        pub static FUNCTIONS: &[crate::registry::Function] = &[
            $(crate::api::with_signature!(
                $signature real_row $name $signature [$($symbol)?]
                (accurate $promise Real $route [$($gpu_source)? $($nearest)? $($fast)?])
                $((nearest Rounded $nearest_types lanes [$nearest]))?
                $(($shared $promise Real $route []))?
                $((fast Fast Real lanes [$fast]))?
            ),)*
            $(crate::registry::integer_row!($intrinsic ($($x: $X),*) $result, $types),)*
        ];
    };
}

/// The contents of one tier's module. `$types` is the trait that bounds a function's type.
macro_rules! tier {
    ($(($name:ident $signature:ident $promise:ident $types:ident $source:tt $chain:tt))*) => {
        #[allow(non_camel_case_types, reason = "each type is named after its function")]
        #[allow(dead_code, unused_parens, reason = "every signature gets every method, and one result is no tuple")]
        pub(crate) mod operations {
            $(pub use each::$name::$name;)*

            /// Each has a module, which lets rustc compile them in parallel.
            mod each {$(
                pub mod $name {
                    crate::api::with_signature!($signature routed $name $source $chain);
                }
            )*}
        }

        $(crate::api::with_signature!($signature public scalar $signature $name $types $promise);)*

        /// The same functions from slices into slices. They panic if the lengths differ.
        pub mod slice {
            $(crate::api::with_signature!($signature public slice $signature $name $types);)*
        }

        /// The same functions, with the first result written over the first argument, where they have one type.
        pub mod in_place {
            $(crate::api::with_signature!($signature public in_place $signature $name $types);)*
        }

        /// The slice functions of several arguments, any of which may be [a single value](crate::Broadcast).
        pub mod broadcast {
            $(crate::api::with_signature!($signature broadcast_form slice $signature $name [crate::$types]);)*

            /// The same, with the first result written over the first argument.
            pub mod in_place {
                $(crate::api::with_signature!($signature broadcast_form in_place $signature $name [crate::$types]);)*
            }
        }
    };
}

/// A tier's functions on vectors. `$key` is whatever in the row put the function in this tier.
macro_rules! simd_module {
    ($(($name:ident $signature:ident $types:ident $($key:ident)?))*) => {
        /// The same functions on a vector of [`fearless_simd`], of any width. Wherever the tier's promise holds,
        /// each lane has the bits of the scalar call.
        ///
        /// They are inlined, and take their instruction set from the caller. So call them as you would a vector's own
        /// methods: within [`dispatch!`](fearless_simd::dispatch), and through `#[inline(always)]` functions only.
        pub mod simd {
            $(crate::api::with_signature!($signature simd_form $signature $name $types);)*
        }
    };
}

pub(crate) use {catalog, simd_module, tier, with_aliases};
