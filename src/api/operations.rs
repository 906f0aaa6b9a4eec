//! One type per function and tier, whose `call`, `map` and `in_place` take the back end to run on, and whose
//! `on_vectors` runs on that of its arguments.

/// The catalog's routes:
///
/// - `lanes(kernel)` is vectorised, and rounds correctly in 16 bits. `lanes(kernel, side)` is for a function whose `f64`
///   result can lie on a midpoint of two 16-bit numbers while the exact one does not.
/// - `plain_lanes(kernel)` is vectorised, and rounds its `f32` result again.
/// - `nearest(kernel)` is vectorised, and leaves the 16-bit types to `accurate`, which rounds them correctly.
/// - `scalar(kernel)` runs on one lane of `f64`, and may branch.
/// - `lanes_or_scalar(usual, rest)` is `lanes(usual)`, and `scalar(rest)` for the elements where that gives NaN.
///   `plain_lanes_or_scalar` is the same for exact results.
/// - `bits(function)` is generic over the four types, and needs no back end.
/// - `vector(kernel)` and `tag(function)` serve the signatures of those names.
macro_rules! operation {
    ($arguments:tt $results:tt $name:ident (lanes($kernel:ident)) $chain:tt) => {
        crate::api::operation!(@lanes $arguments $results $name $kernel $chain [] Self, Recompute(|_, _| core::cmp::Ordering::Equal));
    };
    ($arguments:tt $results:tt $name:ident (lanes($kernel:ident, $side:ident)) $chain:tt) => {
        crate::api::operation!(@lanes $arguments $results $name $kernel $chain [] Self, Recompute(crate::kernels::$side));
    };
    ($arguments:tt $results:tt $name:ident (lanes_or_scalar($kernel:ident, $rest:ident)) $chain:tt) => {
        crate::api::operation!(@lanes $arguments $results $name $kernel $chain [$rest] Self, Recompute(|_, _| core::cmp::Ordering::Equal));
    };
    ($arguments:tt $results:tt $name:ident (plain_lanes($kernel:ident)) $chain:tt) => {
        crate::api::operation!(@lanes $arguments $results $name $kernel $chain [] Self, ToEven);
    };
    ($arguments:tt $results:tt $name:ident (plain_lanes_or_scalar($kernel:ident, $rest:ident)) $chain:tt) => {
        crate::api::operation!(@lanes $arguments $results $name $kernel $chain [$rest] Self, ToEven);
    };
    ($arguments:tt $results:tt $name:ident (nearest($kernel:ident))) => {
        crate::api::operation!(@lanes $arguments $results $name $kernel [] [] crate::accurate::operations::$name, ToEven);
    };
    ($arguments:tt $results:tt $name:ident $route:tt []) => {
        crate::api::operation!($arguments $results $name $route);
    };
    ($arguments:tt $results:tt $name:ident (accurate_is(nearest))) => {
        pub use crate::accurate::operations::$name;
    };
    (($($x:ident: $X:tt),*) ($($y:ident: T),*) $name:ident (scalar($kernel:ident))) => {
        crate::api::operation!(@rows ($($x: $X),*) ($($y: T),*) $name backend {
            let [$($y),*] = crate::dispatch::call_one_lane::<Self, _, _>(backend, [$(crate::dispatch::Argument::into_f64($x)),*]);
            ($($y.round()),*)
        });
        crate::api::operation!(@one_lane ($($x),*) ($($y),*) $name $kernel);
    };
    (($($x:ident: $X:tt),*) $results:tt $name:ident (bits($function:ident))) => {
        crate::api::operation!(@rows ($($x: $X),*) $results $name _backend { crate::kernels::$function($($x),*) });
    };
    (($($x:ident: $X:tt),*) $results:tt $name:ident (vector($kernel:ident))) => {
        crate::api::operation!(@rows ($($x: $X),*) $results $name backend {
            crate::dispatch::call_reduction::<Self, T>(backend, &[$($x),*])
        });

        impl crate::dispatch::ReductionKernel for $name {
            #[inline(always)]
            fn apply<L: crate::lanes::OneLane, T: crate::numeric::Format>(like: L, vector: &[T]) -> crate::numeric::Unrounded {
                crate::kernels::$kernel(like, vector)
            }
        }
    };
    (($x:ident: $X:tt) $results:tt $name:ident (tag($function:ident))) => {
        crate::api::operation!(@rows ($x: $X) $results $name _backend { crate::kernels::nan_with_payload($x) });

        impl $name {
            pub fn of_text<T: crate::Real>(tag: &str) -> T {
                crate::kernels::$function(tag)
            }
        }
    };
    (($($x:ident: $X:tt),*) $results:tt $name:ident (symbol($signature:ident $symbol:literal))) => {
        crate::api::operation!(@rows ($($x: $X),*) $results $name _backend {
            // SAFETY: the catalog gives each C function the signature that has its prototype.
            unsafe { crate::c_library::prototypes::$signature::<T>(Self::symbols().expect::<T>(), $($x),*) }
        });

        impl $name {
            pub fn symbols() -> &'static crate::c_library::Symbols {
                static SYMBOLS: crate::c_library::Symbols = crate::c_library::Symbols::new(concat!($symbol, "f"), $symbol);
                &SYMBOLS
            }

            pub fn of_text<T: crate::Real>(tag: &str) -> T {
                // SAFETY: only the public form of the signature `Tag` calls this.
                unsafe { crate::c_library::prototypes::of_text(Self::symbols().expect::<T>(), tag) }
            }
        }
    };

    (@lanes ($x:ident: T, $n:ident: i32) ($y:ident: T) $name:ident $($kernel:tt)*) => {
        crate::api::operation!(@kernel ($x, $n) ($y) $name $($kernel)*);

        impl $name {
            #[inline]
            pub fn call<T: crate::Real>(backend: crate::lanes::Backend, $x: T, $n: i32) -> T {
                crate::dispatch::call_with_integer::<Self, T>(backend, $x, $n)
            }

            #[inline]
            #[track_caller]
            pub fn map<T: crate::Real>(backend: crate::lanes::Backend, $x: &[T], $n: &[i32], $y: &mut [T]) {
                crate::dispatch::map_with_integers::<Self, T>(backend, crate::dispatch::Columns::new([$x], [$y]), $n);
            }

            #[inline]
            #[track_caller]
            pub fn in_place<T: crate::Real>(backend: crate::lanes::Backend, $x: &mut [T], $n: &[i32]) {
                crate::dispatch::map_with_integers::<Self, T>(backend, crate::dispatch::Columns::in_place($x, [], []), $n);
            }
        }
    };
    (@lanes ($x:ident: T, $more:ident: T) ($y:ident: T, $n:ident: i32) $name:ident $($kernel:tt)*) => {
        crate::api::operation!(@kernel ($x, $more) ($y, $n) $name $($kernel)*);

        impl $name {
            #[inline]
            pub fn call<T: crate::Real>(backend: crate::lanes::Backend, $x: T, $more: T) -> (T, i32) {
                let [$y, $n] = T::call::<Self, _, _>(backend, [$x, $more]);
                ($y, crate::dispatch::to_integer($n))
            }

            #[inline]
            #[track_caller]
            pub fn map<T: crate::Real>(backend: crate::lanes::Backend, $x: &[T], $more: &[T], $y: &mut [T], $n: &mut [i32]) {
                crate::dispatch::map_to_integers::<Self, T>(backend, crate::dispatch::Columns::new([$x, $more], [$y]), $n);
            }

            #[inline]
            #[track_caller]
            pub fn in_place<T: crate::Real>(backend: crate::lanes::Backend, $x: &mut [T], $more: &[T], $n: &mut [i32]) {
                crate::dispatch::map_to_integers::<Self, T>(backend, crate::dispatch::Columns::in_place($x, [$more], []), $n);
            }
        }
    };
    (@lanes ($x:ident: T $(, $more:ident: T)*) ($y:ident: T $(, $second:ident: T)?) $name:ident $($kernel:tt)*) => {
        crate::api::operation!(@kernel ($x $(, $more)*) ($y $(, $second)?) $name $($kernel)*);

        impl $name {
            #[inline]
            pub fn call<T: crate::Real>(backend: crate::lanes::Backend, $x: T $(, $more: T)*)
                -> (T $(, crate::api::operation!(@type T $second))?)
            {
                let [$y $(, $second)?] = T::call::<Self, _, _>(backend, [$x $(, $more)*]);
                ($y $(, $second)?)
            }

            #[inline]
            #[track_caller]
            pub fn map<T: crate::Real>(
                backend: crate::lanes::Backend, $x: &[T] $(, $more: &[T])*, $y: &mut [T] $(, $second: &mut [T])?
            ) {
                T::map::<Self, _, _>(backend, crate::dispatch::Columns::new([$x $(, $more)*], [$y $(, $second)?]));
            }

            #[inline]
            #[track_caller]
            pub fn in_place<T: crate::Real>(
                backend: crate::lanes::Backend, $x: &mut [T] $(, $more: &[T])* $(, $second: &mut [T])?
            ) {
                T::map::<Self, _, _>(backend, crate::dispatch::Columns::in_place($x, [$($more),*], [$($second)?]));
            }

            #[inline(always)]
            pub fn on_vectors<S: fearless_simd::Simd, V: fearless_simd::SimdFloat<S, Element: crate::Real>>(
                $x: V $(, $more: V)*
            ) -> (V $(, crate::api::operation!(@type V $second))?) {
                let [$y $(, $second)?] = crate::dispatch::call_on_vectors::<Self, S, V, _, _>([$x $(, $more)*]);
                ($y $(, $second)?)
            }
        }
    };
    (@kernel $arguments:tt $results:tt $name:ident $kernel:ident $chain:tt [$($rest:ident)?]
        $for_16_bits:ty, $ties:ident $($tiebreak:tt)?
    ) => {
        pub struct $name;

        $(crate::api::operation!(@one_lane $arguments $results $name $rest);)?

        const _: () = {
            use crate::dispatch::{Rest, ResultTable, Ties};
            const IN: usize = crate::api::operation!(@count $arguments);
            const OUT: usize = crate::api::operation!(@count $results);

            impl crate::dispatch::Kernel<IN, OUT> for $name {
                type For16Bits = $for_16_bits;

                const TIES: Ties = Ties::$ties $($tiebreak)?;
                const IS_CHAIN: bool = crate::api::operation!(@is_chain $chain);
                const REST: Option<Rest<IN, OUT>> = crate::api::operation!(@rest $($rest)?);

                crate::api::operation!(@apply $arguments $kernel);

                #[inline]
                fn result_tables() -> Option<&'static [ResultTable<OUT>; 2]> {
                    crate::api::operation!(@tables $arguments $ties)
                }
            }
        };
    };
    (@apply ($($x:ident),*) $kernel:ident) => {
        #[inline(always)]
        fn apply<L: crate::lanes::NativeLanes>([$($x),*]: [L; IN]) -> [L; OUT] {
            crate::dispatch::Results::into_array(crate::kernels::$kernel($($x),*))
        }
    };
    (@one_lane ($($x:ident),*) $results:tt $name:ident $kernel:ident) => {
        const _: () = {
            const IN: usize = crate::api::operation!(@count ($($x),*));
            const OUT: usize = crate::api::operation!(@count $results);

            impl crate::dispatch::OneLaneKernel<IN, OUT> for $name {
                #[inline(always)]
                fn apply<L: crate::lanes::OneLane>([$($x),*]: [L; IN]) -> [crate::numeric::Unrounded; OUT] {
                    crate::dispatch::Results::into_array(crate::kernels::$kernel($($x),*))
                }
            }
        };
    };
    (@count ($($x:ident),*)) => { [$(stringify!($x)),*].len() };
    (@is_chain []) => { false };
    (@is_chain [chain]) => { true };
    (@rest) => { None };
    (@rest $rest:ident) => { Some(crate::dispatch::call_one_lane::<Self, IN, OUT>) };
    // A program without `std` may not have the memory.
    (@tables ($x:ident) Recompute) => {{
        static TABLES: [ResultTable<OUT>; 2] = [const { ResultTable::empty() }; 2];
        if cfg!(feature = "std") { Some(&TABLES) } else { None }
    }};
    (@tables $($other:tt)*) => { None };
    (@type $type:ident $result:ident) => { $type };

    // One element at a time.
    (@rows ($($x:ident: $X:tt),*) ($($y:ident: $Y:tt),*) $name:ident $backend:ident $call:block) => {
        pub struct $name;

        impl $name {
            #[inline]
            pub fn call<T: crate::Real>($backend: crate::lanes::Backend, $($x: $X),*) -> ($($Y),*) $call

            #[inline]
            #[track_caller]
            pub fn map<T: crate::Real>(backend: crate::lanes::Backend, $($x: &[$X],)* $($y: &mut [$Y]),*) {
                for row in crate::dispatch::rows([$($x.len(),)* $($y.len()),*]) {
                    ($($y[row]),*) = Self::call::<T>(backend, $($x[row]),*);
                }
            }

            crate::api::operation!(@rows_in_place ($($x: $X),*) ($($y: $Y),*));
            crate::api::operation!(@rows_on_vectors ($($x: $X),*) ($($y: $Y),*));
        }
    };
    (@rows_in_place ($x:ident: T $(, $more:ident: $More:tt)*) ($y:ident: T $(, $second:ident: $Second:tt)?)) => {
        #[inline]
        #[track_caller]
        pub fn in_place<T: crate::Real>(
            backend: crate::lanes::Backend, $x: &mut [T] $(, $more: &[$More])* $(, $second: &mut [$Second])?
        ) {
            for row in crate::dispatch::rows([$x.len() $(, $more.len())* $(, $second.len())?]) {
                ($x[row] $(, $second[row])?) = Self::call::<T>(backend, $x[row] $(, $more[row])*);
            }
        }
    };
    (@rows_in_place $($other:tt)*) => {};
    (@rows_on_vectors ($x:ident: T $(, $more:ident: T)*) ($($y:ident: T),*)) => {
        #[inline(always)]
        pub fn on_vectors<S: fearless_simd::Simd, V: fearless_simd::SimdFloat<S, Element: crate::Real>>(
            $x: V $(, $more: V)*
        ) -> ($(crate::api::operation!(@type V $y)),*) {
            $(let mut $y = $x;)*
            for lane in 0..V::LEN {
                ($($y[lane]),*) = Self::call(crate::lanes::Backend::of($x.token()), $x[lane] $(, $more[lane])*);
            }
            ($($y),*)
        }
    };
    (@rows_on_vectors $($other:tt)*) => {};
}

/// [`operation`], with one more route. `fast(kernel)` is `lanes` for a function of one argument, which gives its 16-bit
/// slices a table of results. For the others it is `plain_lanes`, which spares them the search for midpoints.
macro_rules! routed {
    (($x:ident: T) $results:tt $name:ident (fast $kernel:tt) $chain:tt) => {
        crate::api::operation!(($x: T) $results $name (lanes $kernel) $chain);
    };
    ($arguments:tt $results:tt $name:ident (fast $kernel:tt) $chain:tt) => {
        crate::api::operation!($arguments $results $name (plain_lanes $kernel) $chain);
    };
    ($($other:tt)*) => {
        crate::api::operation!($($other)*);
    };
}

pub(crate) use {operation, routed};
