//! The macros that make the registry's rows from the catalog's.

/// Each tier comes as `(TIER PROMISE TYPES [MARKS])`. Any mark says that it has GPU source.
macro_rules! real_row {
    (@recorder $types:ident $tier:ident $name:ident []) => { None };
    (@recorder Real $tier:ident $name:ident $marks:tt) => { Some(crate::registry::record::<$tier::operations::$name, _, _>) };
    (@recorder UpToF32 $tier:ident $name:ident $marks:tt) => {
        Some(crate::registry::record_f32::<$tier::operations::$name, _, _>)
    };
    (@c_name) => { None };
    (@c_name $symbol:literal) => { Some($symbol) };
    (@ours Real $($rest:tt)*) => { crate::registry::real_row!(@ours [f16 bf16 f32 f64] $($rest)*) };
    (@ours UpToF32 $($rest:tt)*) => { crate::registry::real_row!(@ours [f16 bf16 f32] $($rest)*) };
    (@ours $types:tt $tier:ident $name:ident ($($x:ident: $X:tt),*) ($($y:ident: $Y:tt),*)) => {
        crate::registry::runners!($types form ($($x: $X),*) ($($y: $Y),*) match form {
            #[cfg(not(feature = "registry-slices"))]
            crate::registry::Form::Slice(_) => panic!("this build has no slice kernels"),
            #[cfg(feature = "registry-slices")]
            crate::registry::Form::Slice(backend) => $tier::operations::$name::map::<T>(backend, $($x,)* $($y),*),
            crate::registry::Form::Scalar(backend) => {
                for row in crate::dispatch::rows([$($x.len(),)* $($y.len()),*]) {
                    ($($y[row]),*) = $tier::operations::$name::call::<T>(backend, $($x[row]),*);
                }
            }
        })
    };
    ($arguments:tt $results:tt $name:ident $signature:ident $aliases:tt [$($symbol:literal)?]
        $(($tier:ident $promise:ident $types:ident $marks:tt))*
    ) => {
        crate::registry::Function {
            name: stringify!($name),
            signature: crate::registry::describe!($signature $arguments $results),
            aliases: &$aliases,
            implementations: &[$(crate::registry::Implementation {
                tier: stringify!($tier),
                promise: crate::registry::Promise::$promise,
                runners: crate::registry::real_row!(@ours $types $tier $name $arguments $results),
                recorder: crate::registry::real_row!(@recorder $types $tier $name $marks),
            }),*],
            c_name: crate::registry::real_row!(@c_name $($symbol)?),
            description: crate::registry::describe!(@words $name),
        }
    };
}

macro_rules! signature {
    ($arguments:tt $results:tt $name:ident) => {
        crate::registry::describe!($name $arguments $results)
    };
}

/// Calls any C function of one signature.
macro_rules! c_caller {
    (($($x:ident: $X:tt),*) ($($y:ident: $Y:tt),*) $signature:ident) => {
        crate::registry::runners!([f16 bf16 f32 f64] callee ($($x: $X),*) ($($y: $Y),*) {
            for row in crate::dispatch::rows([$($x.len(),)* $($y.len()),*]) {
                // SAFETY: only `call_c` reaches this, and its caller vouches for the prototype.
                ($($y[row]),*) = unsafe { crate::c_library::prototypes::$signature::<T>(callee.address, $($x[row]),*) };
                (callee.after_call)(row);
            }
        })
    };
}

macro_rules! integer_row {
    ($name:ident ($($x:ident: $X:tt),*) $Y:tt, $types:tt $aliases:tt) => {
        crate::registry::Function {
            name: stringify!($name),
            signature: crate::registry::describe!(Integer ($($x: $X),*) (results: $Y)),
            aliases: &$aliases,
            implementations: &[crate::registry::Implementation {
                tier: "accurate",
                promise: crate::registry::Promise::Exact,
                runners: crate::registry::runners!($types form ($($x: $X),*) (results: $Y) match form {
                    crate::registry::Form::Slice(_) => integer::slice::$name($($x,)* results),
                    crate::registry::Form::Scalar(_) => {
                        for row in crate::dispatch::rows([$($x.len(),)* results.len()]) {
                            results[row] = integer::$name($($x[row]),*);
                        }
                    }
                }),
                recorder: None,
            }],
            c_name: None,
            description: crate::registry::describe!(@words $name),
        }
    };
}

/// For each type, a function that gives `$body` its columns as typed slices, and that type as `T`.
macro_rules! runners {
    ([$($type:ident)*] $how:ident $arguments:tt $results:tt $body:expr) => {
        crate::registry::Runners(&[$(crate::registry::runners!(@one $type $how $arguments $results $body)),*])
    };
    (@one $type:ident $how:ident ($($x:ident: $X:tt),*) ($($y:ident: $Y:tt),*) $body:expr) => {
        (crate::registry::describe!(@format $type), #[allow(unused, reason = "not every row needs `T`")] |$how, arguments, results| {
            use crate::{bf16, f16};
            type T = $type;
            let (&[$($x),*], [$($y),*]) = (arguments, results) else { panic!("one column per argument and result") };
            $(let $x: &[$X] = bytemuck::cast_slice($x);)*
            $(let $y: &mut [$Y] = bytemuck::checked::cast_slice_mut($y);)*
            $body
        })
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

pub(crate) use {c_caller, describe, integer_row, real_row, runners, signature};
