//! Rounding to an integer, and to a narrower type.

use crate::lanes::Lanes;
use crate::numeric::Format;

#[inline(always)]
pub fn floor<L: Lanes>(x: L) -> L {
    x.floor()
}

#[inline(always)]
pub fn ceil<L: Lanes>(x: L) -> L {
    -(-x).floor()
}

#[inline(always)]
pub fn trunc<L: Lanes>(x: L) -> L {
    x.abs().floor().mulsign(x)
}

#[inline(always)]
pub fn rint<L: Lanes>(x: L) -> L {
    x.rint()
}

/// Adding a half first would round the number just below it up to 1.
#[inline(always)]
pub fn round<L: Lanes>(x: L) -> L {
    let whole = x.abs().floor();
    whole.replace_if((x.abs() - whole).ge(0.5), whole + 1.0).mulsign(x)
}

#[inline(always)]
pub fn modf<L: Lanes>(x: L) -> [L; 2] {
    let whole = trunc(x);
    [(x - whole).replace_if(x.eq(whole), 0.0).copysign(x), whole]
}

#[inline]
pub fn lround<T: Format>(x: T) -> i64 {
    nearest_i64(T::as_double(x), |_| true)
}

#[inline]
pub fn lrint<T: Format>(x: T) -> i64 {
    nearest_i64(T::as_double(x), |whole| whole & 1 == 1)
}

#[inline]
pub fn from_f64<T: Format>(x: f64) -> T {
    T::nearest_to(x)
}

/// The cast saturates, and takes NaN to zero. The fraction is exact.
#[inline]
fn nearest_i64(x: f64, tie_goes_away: impl Fn(i64) -> bool) -> i64 {
    let whole = x as i64;
    let fraction = (x - whole as f64).abs();
    let goes_away = (fraction > 0.5) | ((fraction == 0.5) & tie_goes_away(whole));
    whole.saturating_add(i64::from(goes_away) * if x < 0.0 { -1 } else { 1 })
}
