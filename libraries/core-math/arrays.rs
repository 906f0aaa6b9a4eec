//! `array_exp_f32(x, results, n)` calls core-math's `expf` on each element.

use std::ffi::c_char;

#[unsafe(no_mangle)]
extern "C" fn core_math_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

macro_rules! arrays {
    ($($arguments:tt -> $results:tt: $($name:ident $in_f32:ident),*;)*) => {
        $($(
            arrays!(@one $name f32 $in_f32 $arguments $results);
            arrays!(@one $name f64 $name $arguments $results);
        )*)*
    };
    (@one $name:ident $T:ident $scalar:ident ($($x:ident),*) ($($y:ident),*)) => {
        const _: () = {
            #[unsafe(export_name = concat!("array_", stringify!($name), "_", stringify!($T)))]
            #[allow(unused_parens, reason = "one result is no tuple")]
            unsafe extern "C" fn array($($x: *const $T,)* $($y: *mut $T,)* n: usize) {
                for i in 0..n {
                    // SAFETY: the caller gives `n` elements of each.
                    unsafe { ($(*$y.add(i)),*) = core_math::$scalar($(*$x.add(i)),*) };
                }
            }
        };
    };
}

arrays! {
    (x) -> (results):
        exp expf, exp10 exp10f, exp10m1 exp10m1f, exp2 exp2f, exp2m1 exp2m1f, expm1 expm1f,
        log logf, log10 log10f, log10p1 log10p1f, log1p log1pf, log2 log2f, log2p1 log2p1f,
        acos acosf, acospi acospif, asin asinf, asinpi asinpif, atan atanf, atanpi atanpif,
        cos cosf, cospi cospif, sin sinf, sinpi sinpif, tan tanf, tanpi tanpif,
        acosh acoshf, asinh asinhf, atanh atanhf, cosh coshf, sinh sinhf, tanh tanhf,
        cbrt cbrtf, rsqrt rsqrtf, erf erff, erfc erfcf, lgamma lgammaf, tgamma tgammaf;
    (x, y) -> (results): atan2 atan2f, atan2pi atan2pif, hypot hypotf, pow powf;
    (x) -> (sines, cosines): sincos sincosf;
}
