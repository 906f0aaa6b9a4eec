//! `fabs`, `copysign`, `frexp`, `ldexp`, `ilogb`, `logb` and `nextafter`, by integer arithmetic on the bits of any
//! type.

use crate::numeric::{Format, Unpacked};

#[inline]
pub fn fabs<T: Format>(x: T) -> T {
    T::with_pattern(T::pattern_of(x) & !T::SIGN_PATTERN)
}

#[inline]
pub fn copysign<T: Format>(x: T, y: T) -> T {
    T::with_pattern(T::pattern_of(fabs(x)) | T::pattern_of(y) & T::SIGN_PATTERN)
}

#[inline]
pub fn frexp<T: Format>(x: T) -> (T, i32) {
    parts(x).map_or((x, 0), |parts| {
        let fraction = parts.significand as f64 / (1_u64 << 53) as f64;
        (copysign(T::nearest_to(fraction), x), parts.ilogb() + 1)
    })
}

#[inline]
pub fn ldexp<T: Format>(x: T, n: i32) -> T {
    parts(x).map_or(x, |parts| parts.ldexp(n).round())
}

#[inline]
pub fn ilogb<T: Format>(x: T) -> i32 {
    parts(x).map_or(if super::isinf(x) { i32::MAX } else { i32::MIN }, Unpacked::ilogb)
}

#[inline]
pub fn logb<T: Format>(x: T) -> T {
    match parts(x) {
        Some(parts) => T::nearest_to(parts.ilogb().into()),
        None if T::as_double(x) == 0.0 => T::nearest_to(f64::NEG_INFINITY),
        None => fabs(x),
    }
}

#[inline]
pub fn nextafter<T: Format>(x: T, y: T) -> T {
    let (from, to) = (T::as_double(x), T::as_double(y));
    match () {
        () if from.is_nan() => x,
        () if to.is_nan() || from == to => y,
        () if from == 0.0 => copysign(T::with_pattern(1), y),
        () if (from < to) == (from > 0.0) => T::with_pattern(T::pattern_of(x) + 1),
        () => T::with_pattern(T::pattern_of(x) - 1),
    }
}

/// `None` for a zero, an infinity or a NaN.
#[inline]
fn parts<T: Format>(x: T) -> Option<Unpacked> {
    let x = T::as_double(x);
    (x != 0.0 && x.is_finite()).then(|| Unpacked::of(x))
}
