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
/// - `bits(function)` is generic over the four types, and needs no back end.
/// - `vector(kernel)` and `tag(function)` serve the signatures of those names.
macro_rules! operation {
    ($arguments:tt $results:tt $name:ident (lanes($kernel:ident))) => {
        crate::api::operation!(@lanes $arguments $results $name $kernel Self, Recompute(|_, _| core::cmp::Ordering::Equal));
    };
    ($arguments:tt $results:tt $name:ident (lanes($kernel:ident, $side:ident))) => {
        crate::api::operation!(@lanes $arguments $results $name $kernel Self, Recompute(crate::kernels::$side));
    };
    ($arguments:tt $results:tt $name:ident (plain_lanes($kernel:ident))) => {
        crate::api::operation!(@lanes $arguments $results $name $kernel Self, ToEven);
    };
    ($arguments:tt $results:tt $name:ident (nearest($kernel:ident))) => {
        crate::api::operation!(@lanes $arguments $results $name $kernel crate::accurate::operations::$name, ToEven);
    };
    ($arguments:tt $results:tt $name:ident (accurate_is(nearest))) => {
        pub use crate::accurate::operations::$name;
    };
    (($($x:ident: $X:tt),*) ($($y:ident: T),*) $name:ident (scalar($kernel:ident))) => {
        crate::api::operation!(@rows ($($x: $X),*) ($($y: T),*) $name backend {
            let [$($y),*] = crate::dispatch::call_one_lane::<Self, _, _>(backend, [$(crate::dispatch::Argument::into_f64($x)),*]);
            ($($y.round()),*)
        });

        impl $name {
            const IN: usize = [$(stringify!($x)),*].len();
            const OUT: usize = [$(stringify!($y)),*].len();
        }

        impl crate::dispatch::OneLaneKernel<{ $name::IN }, { $name::OUT }> for $name {
            #[inline(always)]
            fn apply<L: crate::lanes::OneLane>([$($x),*]: [L; $name::IN]) -> [crate::numeric::Unrounded; $name::OUT] {
                crate::dispatch::Results::into_array(crate::kernels::$kernel($($x),*))
            }
        }
    };
    (($x:ident: T) ($y:ident: T) $name:ident (lanes_or_scalar($usual:ident, $rest:ident))) => {
        pub struct $name;

        #[allow(dead_code, reason = "each of the two parts has every form")]
        const _: () = {
            use crate::lanes::Backend;
            use crate::dispatch::map_with_fallback;
            use crate::dispatch::Columns;

            crate::api::operation!(($x: T) ($y: T) Usual (lanes($usual)));
            crate::api::operation!(($x: T) ($y: T) Rest (scalar($rest)));

            impl $name {
                #[inline]
                pub fn call<T: crate::Real>(backend: Backend, $x: T) -> T {
                    let usual = Usual::call(backend, $x);
                    if T::as_double(usual).is_nan() { Rest::call(backend, $x) } else { usual }
                }

                #[inline]
                #[track_caller]
                pub fn map<T: crate::Real>(backend: Backend, $x: &[T], $y: &mut [T]) {
                    map_with_fallback(backend, Columns::new([$x], [$y]), Usual::map, Rest::call);
                }

                #[inline]
                pub fn in_place<T: crate::Real>(backend: Backend, $x: &mut [T]) {
                    map_with_fallback(backend, Columns::in_place($x, [], []), Usual::map, Rest::call);
                }

                #[inline(always)]
                pub fn on_vectors<S: fearless_simd::Simd, V: fearless_simd::SimdFloat<S, Element: crate::Real>>(
                    $x: V,
                ) -> V {
                    crate::dispatch::patch_declined($x, Usual::on_vectors($x), Rest::call)
                }
            }
        };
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

    (@lanes ($x:ident: T $(, $more:ident: T)*) ($y:ident: T $(, $second:ident: T)?)
        $name:ident $kernel:ident $for_16_bits:ty, $($ties:tt)*
    ) => {
        pub struct $name;

        impl $name {
            const IN: usize = [stringify!($x) $(, stringify!($more))*].len();
            const OUT: usize = [stringify!($y) $(, stringify!($second))?].len();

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

        impl crate::dispatch::Kernel<{ $name::IN }, { $name::OUT }> for $name {
            type For16Bits = $for_16_bits;

            const TIES: crate::dispatch::Ties = crate::dispatch::Ties::$($ties)*;

            #[inline(always)]
            fn apply<L: crate::lanes::NativeLanes>([$x $(, $more)*]: [L; $name::IN]) -> [L; $name::OUT] {
                crate::dispatch::Results::into_array(crate::kernels::$kernel($x $(, $more)*))
            }
        }
    };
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

pub(crate) use operation;
