//! The public functions that take a single value in the place of a slice. They call the slice forms a block at a time.

/// One such function, `slice` or `in_place`, if the signature has several arguments and that form.
macro_rules! broadcast_form {
    ($columns:tt $results:tt $form:ident Complex $($rest:tt)*) => {};
    ($columns:tt $results:tt $form:ident ComplexToReal $($rest:tt)*) => {};
    ($columns:tt $results:tt $form:ident Vector $($rest:tt)*) => {};
    ($columns:tt $results:tt slice ComplexBinary $name:ident $bound:tt) => {
        crate::api::broadcast_form!(@function $name $bound super::slice::$name, super::$name,
            () (z: crate::Complex<T>, w: crate::Complex<T>) (results: crate::Complex<T>));
    };
    ($columns:tt $results:tt in_place ComplexBinary $name:ident $bound:tt) => {
        crate::api::broadcast_form!(@function $name $bound super::super::in_place::$name, super::super::$name,
            (z: crate::Complex<T>) (w: crate::Complex<T>) ());
    };
    (($x:ident: $X:tt, $($more:tt)+) $results:tt slice $signature:ident $name:ident $bound:tt) => {
        crate::api::broadcast_form!(@function $name $bound super::slice::$name, super::$name,
            () ($x: $X, $($more)+) $results);
    };
    (($x:ident: T, $($more:tt)+) ($y:ident: T $(, $($second:tt)+)?) in_place $signature:ident $name:ident $bound:tt) => {
        crate::api::broadcast_form!(@function $name $bound super::super::in_place::$name, super::super::$name,
            ($x: T) ($($more)+) ($($($second)+)?));
    };
    (@function $name:ident [$($bound:path)?] $on_slices:path, $scalar:path,
        ($($first:ident: $First:ty)?) ($($x:ident: $X:ty),*) ($($y:ident: $Y:ty),*)
    ) => {
        #[doc = concat!("[`", stringify!($name), "`](", stringify!($scalar), ") of each element.")]
        #[doc = "\n# Panics\nIf the slices differ in length."]
        #[inline]
        #[track_caller]
        pub fn $name$(<T: $bound>)?($($first: &mut [$First],)? $($x: impl crate::Broadcast<$X>,)* $($y: &mut [$Y]),*) {
            let len = crate::dispatch::rows([$($first.len(),)? $($y.len()),*]).len();
            $(let $x = crate::dispatch::Source::<$X>::column_of(&$x, len);)*
            for block in crate::dispatch::blocks(len) {
                $on_slices($(&mut $first[block.clone()],)? $($x.block(&block),)* $(&mut $y[block.clone()]),*);
            }
        }
    };
    ($columns:tt $results:tt $form:ident $signature:ident $name:ident $bound:tt) => {};
}

pub(crate) use broadcast_form;
