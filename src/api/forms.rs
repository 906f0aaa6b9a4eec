//! The public functions. They are generic and `#[inline]`, so a program compiles only those that it calls.

/// One form of one real function, if its signature has that form.
macro_rules! public {
    ($columns:tt $results:tt scalar Complex $name:ident $($docs:tt)*) => {
        crate::api::form!(scalar $name $($docs)* (z: crate::Complex<T>) -> crate::Complex<T> {
            let (re, im) = operations::$name::call(crate::lanes::Backend::best(), z.re, z.im);
            crate::Complex::new(re, im)
        });
    };
    ($columns:tt $results:tt slice Complex $name:ident $types:ident) => {
        crate::api::form!(slice $name $types (z: &[crate::Complex<T>], results: &mut [crate::Complex<T>]) {
            crate::api::public!(@staged $name crate::dispatch::Columns::new([z], [results]), [x, y]);
        });
    };
    ($columns:tt $results:tt in_place Complex $name:ident $types:ident) => {
        crate::api::form!(in_place $name $types (z: &mut [crate::Complex<T>]) {
            crate::api::public!(@staged $name crate::dispatch::Columns::<_, 1, 1>::in_place(z, [], []), [x, y]);
        });
    };

    ($columns:tt $results:tt scalar ComplexBinary $name:ident $($docs:tt)*) => {
        crate::api::form!(scalar $name $($docs)* (z: crate::Complex<T>, w: crate::Complex<T>) -> crate::Complex<T> {
            let (re, im) = operations::$name::call(crate::lanes::Backend::best(), z.re, z.im, w.re, w.im);
            crate::Complex::new(re, im)
        });
    };
    ($columns:tt $results:tt slice ComplexBinary $name:ident $types:ident) => {
        crate::api::form!(slice $name $types (z: &[crate::Complex<T>], w: &[crate::Complex<T>], results: &mut [crate::Complex<T>]) {
            crate::api::public!(@staged $name crate::dispatch::Columns::new([z, w], [results]), [a, b], [c, d]);
        });
    };
    ($columns:tt $results:tt in_place ComplexBinary $name:ident $types:ident) => {
        crate::api::form!(in_place $name $types (z: &mut [crate::Complex<T>], w: &[crate::Complex<T>]) {
            crate::api::public!(@staged $name crate::dispatch::Columns::<_, 2, 1>::in_place(z, [w], []), [a, b], [c, d]);
        });
    };
    (@staged $name:ident $columns:expr, $([$x:ident, $y:ident]),*) => {
        crate::dispatch::map_complex($columns, |backend, [$([$x, $y]),*], [re, im]| {
            super::operations::$name::map(backend, $($x, $y,)* re, im);
        })
    };

    ($columns:tt $results:tt scalar ComplexToReal $name:ident $($docs:tt)*) => {
        crate::api::form!(scalar $name $($docs)* (z: crate::Complex<T>) -> T {
            operations::$name::call(crate::lanes::Backend::best(), z.re, z.im)
        });
    };
    ($columns:tt $results:tt slice ComplexToReal $name:ident $types:ident) => {
        crate::api::form!(slice $name $types (z: &[crate::Complex<T>], results: &mut [T]) {
            crate::dispatch::map_complex_to_real(z, results, super::operations::$name::map);
        });
    };
    ($columns:tt $results:tt in_place ComplexToReal $name:ident $types:ident) => {};

    ($columns:tt $results:tt scalar Vector $name:ident $($docs:tt)*) => {
        crate::api::form!(scalar $name $($docs)* (vector: &[T]) -> T {
            crate::dispatch::call_reduction::<operations::$name, T>(crate::lanes::Backend::best(), vector)
        });
    };
    ($columns:tt $results:tt $form:ident Vector $name:ident $types:ident) => {};

    ($columns:tt $results:tt scalar Tag $name:ident $($docs:tt)*) => {
        crate::api::form!(scalar $name $($docs)* (tag: &str) -> T { operations::$name::of_text(tag) });
    };
    ($columns:tt $results:tt $form:ident Tag $name:ident $types:ident) => {};

    (($($x:ident: $X:tt),*) ($($y:ident: $Y:tt),*) scalar $signature:ident $name:ident $($docs:tt)*) => {
        crate::api::form!(scalar $name $($docs)* ($($x: $X),*) -> ($($Y),*) {
            operations::$name::call::<T>(crate::lanes::Backend::best(), $($x),*)
        });
    };
    (($($x:ident: $X:tt),*) ($($y:ident: $Y:tt),*) slice $signature:ident $name:ident $types:ident) => {
        crate::api::form!(slice $name $types ($($x: &[$X],)* $($y: &mut [$Y]),*) {
            super::operations::$name::map::<T>(crate::lanes::Backend::best(), $($x,)* $($y),*);
        });
    };
    (($x:ident: T $(, $more:ident: $More:tt)*) ($y:ident: T $(, $second:ident: $Second:tt)?)
        in_place $signature:ident $name:ident $types:ident
    ) => {
        crate::api::form!(in_place $name $types ($x: &mut [T] $(, $more: &[$More])* $(, $second: &mut [$Second])?) {
            super::operations::$name::in_place(crate::lanes::Backend::best(), $x $(, $more)* $(, $second)?);
        });
    };
    ($columns:tt $results:tt in_place $signature:ident $name:ident $types:ident) => {};
}

/// A public function with its documentation.
macro_rules! form {
    (scalar $name:ident $types:ident $promise:ident $($rest:tt)*) => {
        crate::api::with_aliases! {
            $name
            #[doc = include_str!(concat!(
                env!("OUT_DIR"), "/", stringify!($name), ".", stringify!($promise), ".", stringify!($types), ".md"
            ))]
            #[allow(unused_parens, reason = "one result is no tuple")]
            #[inline]
            pub fn $name<T: crate::$types> $($rest)*
        }
    };
    (slice $name:ident $types:ident $($rest:tt)*) => {
        #[doc = concat!("[`", stringify!($name), "`](super::", stringify!($name), ") of each element.")]
        #[doc = "\n# Panics\nIf the slices differ in length."]
        #[inline]
        #[track_caller]
        pub fn $name<T: crate::$types> $($rest)*
    };
    (in_place $name:ident $types:ident $($rest:tt)*) => {
        #[doc = concat!("[`", stringify!($name), "`](super::", stringify!($name), ") of each element, in place.")]
        #[inline]
        #[track_caller]
        pub fn $name<T: crate::$types> $($rest)*
    };

    (integer $name:ident [$($bound:ident)?] ($($x:ident: $X:ty),*) $result:ty) => {
        crate::api::with_aliases! {
            $name
            #[doc = include_str!(concat!(env!("OUT_DIR"), "/", stringify!($name), ".Integer.md"))]
            #[inline]
            pub fn $name$(<T: $bound>)?($($x: $X),*) -> $result {
                crate::kernels::integer::$name($($x),*)
            }
        }
    };
    (integer_slice $name:ident [$($bound:ident)?] ($($x:ident: $X:ty),*) $result:ty) => {
        #[doc = concat!("[`", stringify!($name), "`](super::", stringify!($name), ") of each element.")]
        #[doc = "\n# Panics\nIf the slices differ in length."]
        #[inline]
        #[track_caller]
        pub fn $name$(<T: super::$bound>)?($($x: &[$X],)* results: &mut [$result]) {
            for row in crate::dispatch::rows([$($x.len(),)* results.len()]) {
                results[row] = super::$name($($x[row]),*);
            }
        }
    };
}

pub(crate) use {form, public};
