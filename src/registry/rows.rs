//! The macros that make the registry's rows from the catalog's.

/// Each tier comes as `(TIER PROMISE TYPES ROUTE [MARKS])`. Any mark says that it has GPU source.
macro_rules! real_row {
    (@recorder $types:ident $tier:ident $name:ident []) => { None };
    (@recorder Real $tier:ident $name:ident $marks:tt) => { Some(crate::registry::record::<$tier::operations::$name, _, _>) };
    (@recorder UpToF32 $tier:ident $name:ident $marks:tt) => {
        Some(crate::registry::record_f32::<$tier::operations::$name, _, _>)
    };
    (@vector_recorder Real $tier:ident $name:ident [$($mark:tt)+]) => {
        Some(crate::registry::record_vector_steps::<$tier::operations::$name, _, _>)
    };
    (@vector_recorder $($rest:tt)*) => { None };
    (@tracer scalar $($rest:tt)*) => { None };
    (@tracer bits $($rest:tt)*) => { None };
    (@tracer vector $($rest:tt)*) => { None };
    (@tracer tag $($rest:tt)*) => { None };
    (@tracer $route:ident Real $tier:ident $name:ident) => { Some(crate::registry::trace::<$tier::operations::$name, _, _>) };
    (@tracer $route:ident UpToF32 $tier:ident $name:ident) => {
        Some(crate::registry::trace_up_to_f32::<$tier::operations::$name, _, _>)
    };
    (@is_marked []) => { false };
    (@is_marked $marks:tt) => { true };
    (@c_name) => { None };
    (@c_name $symbol:literal) => { Some($symbol) };
    (@tier Real $($rest:tt)*) => { crate::registry::real_row!(@tier [f16 bf16 f32 f64] Real $($rest)*) };
    (@tier UpToF32 $($rest:tt)*) => { crate::registry::real_row!(@tier [f16 bf16 f32] UpToF32 $($rest)*) };
    (@tier $formats:tt $types:ident $tier:ident $promise:ident $route:ident $marks:tt $name:ident
        ($($x:ident: $X:tt),*) ($($y:ident: $Y:tt),*)
    ) => {
        crate::registry::Implementation {
            tier: stringify!($tier),
            promise: crate::registry::Promise::$promise,
            formats: crate::registry::describe!(@formats $formats),
            has_gpu_source: crate::registry::real_row!(@is_marked $marks),
            #[cfg(feature = "registry-runners")]
            runners: crate::registry::runners!($formats form ($($x: $X),*) ($($y: $Y),*) match form {
                crate::registry::Form::Slice(backend) => $tier::operations::$name::map::<T>(backend, $($x,)* $($y),*),
                crate::registry::Form::Scalar(backend) => {
                    for row in crate::dispatch::rows([$($x.len(),)* $($y.len()),*]) {
                        ($($y[row]),*) = $tier::operations::$name::call::<T>(backend, $($x[row]),*);
                    }
                }
            }),
            #[cfg(feature = "registry-recording")]
            recorder: crate::registry::real_row!(@recorder $types $tier $name $marks),
            #[cfg(feature = "registry-recording")]
            vector_recorder: crate::registry::real_row!(@vector_recorder $types $tier $name $marks),
            #[cfg(feature = "registry-recording")]
            tracer: crate::registry::real_row!(@tracer $route $types $tier $name),
        }
    };
    ($arguments:tt $results:tt $name:ident $signature:ident [$($symbol:literal)?]
        $(($tier:ident $promise:ident $types:ident $route:ident $marks:tt))*
    ) => {
        crate::registry::Function {
            name: stringify!($name),
            signature: crate::registry::describe!($signature $arguments $results),
            implementations: &[
                $(crate::registry::real_row!(@tier $types $tier $promise $route $marks $name $arguments $results)),*
            ],
            c_name: crate::registry::real_row!(@c_name $($symbol)?),
            description: crate::registry::describe!(@words $name),
        }
    };
}

macro_rules! integer_row {
    ($name:ident ($($x:ident: $X:tt),*) $Y:tt, $formats:tt) => {
        crate::registry::Function {
            name: stringify!($name),
            signature: crate::registry::describe!(Integer ($($x: $X),*) (results: $Y)),
            implementations: &[crate::registry::Implementation {
                tier: "accurate",
                promise: crate::registry::Promise::Exact,
                formats: crate::registry::describe!(@formats $formats),
                has_gpu_source: false,
                #[cfg(feature = "registry-runners")]
                runners: crate::registry::runners!($formats form ($($x: $X),*) (results: $Y) match form {
                    crate::registry::Form::Slice(_) => integer::slice::$name($($x,)* results),
                    crate::registry::Form::Scalar(_) => {
                        for row in crate::dispatch::rows([$($x.len(),)* results.len()]) {
                            results[row] = integer::$name($($x[row]),*);
                        }
                    }
                }),
                #[cfg(feature = "registry-recording")]
                recorder: None,
                #[cfg(feature = "registry-recording")]
                vector_recorder: None,
                #[cfg(feature = "registry-recording")]
                tracer: None,
            }],
            c_name: None,
            description: crate::registry::describe!(@words $name),
        }
    };
}

#[rustfmt::skip]
macro_rules! describe {
    ($signature:ident ($($x:ident: $X:tt),*) ($($y:ident: $Y:tt),*)) => {
        crate::registry::Signature {
            name: stringify!($signature),
            style: crate::registry::describe!(@style $signature),
            arguments: &[$(crate::registry::describe!(@column $X)),*],
            results: &[$(crate::registry::describe!(@column $Y)),*],
        }
    };
    (@words $name:ident) => {{
        use crate::registry::Description;
        include!(concat!(env!("OUT_DIR"), "/", stringify!($name), ".description.rs"))
    }};
    (@style Complex) => { crate::registry::Style::Complex };
    (@style ComplexToReal) => { crate::registry::Style::Complex };
    (@style ComplexBinary) => { crate::registry::Style::Complex };
    (@style Vector) => { crate::registry::Style::Vector };
    (@style Tag) => { crate::registry::Style::Tag };
    (@style $other:ident) => { crate::registry::Style::Plain };
    (@column T) => { crate::registry::Column::Own };
    (@column $type:tt) => { crate::registry::Column::Always(crate::registry::describe!(@format $type)) };
    (@formats [$($type:ident)*]) => { &[$(crate::registry::describe!(@format $type)),*] };
    (@format f16) => { crate::registry::Format::F16 };
    (@format bf16) => { crate::registry::Format::Bf16 };
    (@format f32) => { crate::registry::Format::F32 };
    (@format f64) => { crate::registry::Format::F64 };
    (@format i32) => { crate::registry::Format::I32 };
    (@format u32) => { crate::registry::Format::U32 };
    (@format i64) => { crate::registry::Format::I64 };
    (@format u64) => { crate::registry::Format::U64 };
    (@format bool) => { crate::registry::Format::Bool };
}

pub(crate) use {describe, integer_row, real_row};
