//! The macros that turn the catalog's rows into the three tiers' modules and the registry.

macro_rules! catalog {
    ($($name:ident: $signature:ident $aliases:tt {
        $(accurate: $accurate:ident,)? $(fast: $fast:ident,)? $(platform: $symbol:literal)?
    })*) => {
        /// Our kernels, strict about every special value, with the same bits on every target.
        ///
        /// Each function states its promise. NaN, infinities, signed zeros and subnormal numbers follow C23 Annexes F
        /// and G. A result does not depend on the CPU, on its place in a slice or on its neighbours, except for the
        /// sign and payload of a NaN.
        pub mod accurate {
            crate::api::tier!(accurate $($(($name $signature $aliases (kernel $accurate true)))?)*);
        }

        /// Our kernels, without the rare paths: a looser bound, on a stated range.
        ///
        /// Outside a function's range, and for NaN or infinity, the result is some value, never a panic. Results may
        /// differ between targets.
        pub mod fast {
            crate::api::tier!(fast $($(($name $signature $aliases (kernel $fast false)))?)*);
        }

        /// The C library's functions, called one element at a time. They are not vectorised and promise nothing.
        ///
        /// `f16` and `bf16` go through the `float` function. A call panics if the C library lacks the function.
        #[cfg(all(feature = "std", unix))]
        pub mod platform {
            crate::api::tier!(platform $($(($name $signature $aliases (symbol $symbol)))?)*);
        }

        #[cfg(feature = "registry")]
        pub static FUNCTIONS: &[crate::registry::Function] = &[$(crate::registry::Function {
            name: stringify!($name),
            signature: crate::registry::Signature::$signature,
            aliases: &$aliases,
            accurate: crate::api::entry!(accurate $name $signature $($accurate)?),
            fast: crate::api::entry!(fast $name $signature $($fast)?),
            platform: crate::api::entry!(platform $name $signature $($symbol)?),
        }),*];
    };
}

/// The contents of one tier's module.
macro_rules! tier {
    ($tier:ident $(($name:ident $signature:ident [$($alias:literal),*] $source:tt))*) => {
        #[allow(non_camel_case_types, reason = "each type is named after its function")]
        pub(crate) mod operations {
            $(
                pub struct $name;
                crate::api::operation!($name $signature $source);
            )*
        }

        $(crate::api::function! {
            #[doc = include_str!(concat!(env!("OUT_DIR"), "/", stringify!($name), ".", stringify!($tier), ".md"))]
            $(#[doc(alias = $alias)])*
            scalar $signature $name operations::$name
        })*

        /// The same functions from slices into slices. They panic if the lengths differ.
        pub mod slice {
            $(crate::api::function! {
                #[doc = concat!("[`", stringify!($name), "`](super::", stringify!($name), ") of each element.")]
                #[doc = "\n# Panics\nIf the slices differ in length."]
                slice $signature $name super::operations::$name
            })*
        }

        /// The same functions, with the first result written over the first argument.
        pub mod in_place {
            $(crate::api::function! {
                #[doc = concat!("[`", stringify!($name), "`](super::", stringify!($name), ") of each element, in place.")]
                in_place $signature $name super::operations::$name
            })*
        }
    };
}

/// Says what the marker type `$name` runs.
macro_rules! operation {
    ($name:ident $signature:ident (symbol $symbol:literal)) => {
        impl crate::operation::Marker for $name {
            type Operation = crate::c_library::Platform<Self>;
        }

        impl crate::c_library::CFunction for $name {
            fn symbols() -> &'static crate::c_library::Symbols {
                static SYMBOLS: crate::c_library::Symbols =
                    crate::c_library::Symbols::new(concat!($symbol, "f"), $symbol);
                &SYMBOLS
            }
        }
    };
    ($name:ident Unary (kernel $kernel:ident $correct:literal)) => {
        crate::api::operation!(@kernel $name $correct 1 1 [x] [crate::kernels::$kernel(x)]);
    };
    ($name:ident Binary (kernel $kernel:ident $correct:literal)) => {
        crate::api::operation!(@kernel $name $correct 2 1 [x, y] [crate::kernels::$kernel(x, y)]);
    };
    ($name:ident Pair (kernel $kernel:ident $correct:literal)) => {
        crate::api::operation!(@kernel $name $correct 1 2 [x] crate::kernels::$kernel(x));
    };
    ($name:ident Complex (kernel $kernel:ident $correct:literal)) => {
        crate::api::operation!(@kernel $name $correct 2 2 [x, y] crate::kernels::$kernel(x, y));
    };
    (@kernel $name:ident $correct:literal $in:literal $out:literal [$($argument:ident),*] $results:expr) => {
        impl crate::operation::Marker for $name {
            type Operation = crate::operation::Ours<Self>;
        }

        impl crate::slice::Kernel<$in, $out> for $name {
            const ROUNDS_CORRECTLY: bool = $correct;

            #[inline(always)]
            fn apply<L: crate::lanes::Lanes>([$($argument),*]: [L; $in]) -> [L; $out] {
                $results
            }
        }
    };
}

/// One public function. They are generic and `#[inline]`, so a program compiles only those that it calls.
macro_rules! function {
    ($(#[$attribute:meta])* $form:ident $signature:ident $name:ident $marker:ty) => {
        crate::api::function!(@$form $signature [$(#[$attribute])*] $name $marker);
    };
    (@scalar Unary $($head:tt)*) => {
        crate::api::function!(@item $($head)*, O backend (x: T) -> T {
            let [result] = O::call(backend, [x]);
            result
        });
    };
    (@scalar Binary $($head:tt)*) => {
        crate::api::function!(@item $($head)*, O backend (x: T, y: T) -> T {
            let [result] = O::call(backend, [x, y]);
            result
        });
    };
    (@scalar Pair $($head:tt)*) => {
        crate::api::function!(@item $($head)*, O backend (x: T) -> (T, T) {
            let [first, second] = O::call(backend, [x]);
            (first, second)
        });
    };
    (@scalar Complex $($head:tt)*) => {
        crate::api::function!(@item $($head)*, O backend (z: crate::Complex<T>) -> crate::Complex<T> {
            let [re, im] = O::call(backend, [z.re, z.im]);
            crate::Complex::new(re, im)
        });
    };
    (@slice Unary $($head:tt)*) => {
        crate::api::function!(@item $($head)*, O backend (xs: &[T], results: &mut [T]) {
            O::map(backend, crate::slice::Columns::new([xs], [results]));
        });
    };
    (@slice Binary $($head:tt)*) => {
        crate::api::function!(@item $($head)*, O backend (xs: &[T], ys: &[T], results: &mut [T]) {
            O::map(backend, crate::slice::Columns::new([xs, ys], [results]));
        });
    };
    (@slice Pair $($head:tt)*) => {
        crate::api::function!(@item $($head)*, O backend (xs: &[T], firsts: &mut [T], seconds: &mut [T]) {
            O::map(backend, crate::slice::Columns::new([xs], [firsts, seconds]));
        });
    };
    (@slice Complex $($head:tt)*) => {
        crate::api::function!(@item $($head)*, O backend (zs: &[crate::Complex<T>], results: &mut [crate::Complex<T>]) {
            crate::operation::map_complex::<O, T>(backend, crate::slice::Columns::new([zs], [results]));
        });
    };
    (@in_place Unary $($head:tt)*) => {
        crate::api::function!(@item $($head)*, O backend (xs: &mut [T]) {
            O::map(backend, crate::slice::Columns::overwriting([xs]));
        });
    };
    (@in_place Binary $($head:tt)*) => {
        crate::api::function!(@item $($head)*, O backend (xs: &mut [T], ys: &[T]) {
            O::map(backend, crate::slice::Columns::<T, 2, 1>::in_place(xs, [ys], []));
        });
    };
    (@in_place Pair $($head:tt)*) => {
        crate::api::function!(@item $($head)*, O backend (xs: &mut [T], seconds: &mut [T]) {
            O::map(backend, crate::slice::Columns::<T, 1, 2>::in_place(xs, [], [seconds]));
        });
    };
    (@in_place Complex $($head:tt)*) => {
        crate::api::function!(@item $($head)*, O backend (zs: &mut [crate::Complex<T>]) {
            crate::operation::map_complex::<O, T>(backend, crate::slice::Columns::overwriting([zs]));
        });
    };
    (@item [$($attribute:tt)*] $name:ident $marker:ty, $operation:ident $backend:ident
        ($($parameter:tt)*) $(-> $result:ty)? { $($body:tt)* }
    ) => {
        $($attribute)*
        #[inline]
        #[track_caller]
        pub fn $name<T: crate::Real>($($parameter)*) $(-> $result)? {
            #[allow(unused_imports, reason = "the complex slice forms name no method")]
            use crate::operation::Operation as _;
            type $operation = <$marker as crate::operation::Marker>::Operation;
            let $backend = crate::lanes::Backend::best();
            $($body)*
        }
    };
}

/// One tier of a row of the registry.
#[cfg(feature = "registry")]
macro_rules! entry {
    ($tier:ident $name:ident $signature:ident) => {
        None
    };
    (platform $name:ident $signature:ident $symbol:literal) => {
        Some(<platform::operations::$name as crate::c_library::CFunction>::symbols)
    };
    ($tier:ident $name:ident $signature:ident $kernel:ident) => {
        Some(crate::registry::Kernels::of::<crate::operation::Ours<$tier::operations::$name>, _, _>())
    };
}

#[cfg(feature = "registry")]
pub(crate) use entry;
pub(crate) use {catalog, function, operation, tier};
