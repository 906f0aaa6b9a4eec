//! The public functions on vectors.

/// One function on vectors, if all its arguments and results have its own type.
macro_rules! simd_form {
    ($columns:tt $results:tt Complex $name:ident $types:ident) => {
        crate::api::simd_form!(@function $name $types (z: crate::Complex<V>) -> crate::Complex<V> {
            let (re, im) = super::operations::$name::on_vectors(z.re, z.im);
            crate::Complex::new(re, im)
        });
    };
    ($columns:tt $results:tt ComplexBinary $name:ident $types:ident) => {
        crate::api::simd_form!(@function $name $types (z: crate::Complex<V>, w: crate::Complex<V>) -> crate::Complex<V> {
            let (re, im) = super::operations::$name::on_vectors(z.re, z.im, w.re, w.im);
            crate::Complex::new(re, im)
        });
    };
    ($columns:tt $results:tt ComplexToReal $name:ident $types:ident) => {
        crate::api::simd_form!(@function $name $types (z: crate::Complex<V>) -> V {
            super::operations::$name::on_vectors(z.re, z.im)
        });
    };
    ($columns:tt $results:tt Vector $name:ident $types:ident) => {};
    (($($x:ident: T),*) ($($y:ident: T),*) $signature:ident $name:ident $types:ident) => {
        crate::api::simd_form!(@function $name $types ($($x: V),*) -> ($(crate::api::operation!(@type V $y)),*) {
            super::operations::$name::on_vectors($($x),*)
        });
    };
    (@function $name:ident $types:ident $($rest:tt)*) => {
        #[doc = concat!("[`", stringify!($name), "`](super::", stringify!($name), ") of each lane.")]
        #[allow(unused_parens, reason = "one result is no tuple")]
        #[cfg_attr(not(debug_assertions), inline(always))]
        pub fn $name<S: fearless_simd::Simd, V: fearless_simd::SimdFloat<S, Element: crate::$types>> $($rest)*
    };
    ($columns:tt $results:tt $signature:ident $name:ident $types:ident) => {};
}

pub(crate) use simd_form;
