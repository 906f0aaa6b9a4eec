//! Whether the exact length of a 16-bit vector is above or below a midpoint. One tiny component is enough to break a
//! tie, so the squares are summed exactly, in fixed point.

use core::cmp::Ordering;

use crate::numeric::{Format, LongAccumulator};

/// With no component under `2^-13` of `value`, every square is a multiple of `2^-52` of the sum, which `f64` then
/// holds.
pub fn norm_tiebreak<T: Format>(components: &[T], value: f64) -> Ordering {
    let magnitudes = || components.iter().map(|&component| T::as_double(component).abs());
    if magnitudes().all(|magnitude| magnitude == 0.0 || magnitude * 8192.0 >= value) {
        return magnitudes().map(|magnitude| magnitude * magnitude).sum::<f64>().total_cmp(&(value * value));
    }
    compare_squares(components, 1.0, value)
}

pub fn rnorm_tiebreak<T: Format>(components: &[T], value: f64) -> Ordering {
    compare_squares(components, value, 1.0).reverse()
}

fn compare_squares<T: Format>(components: &[T], factor: f64, value: f64) -> Ordering {
    let square = |value: f64| LongAccumulator::new(value) * LongAccumulator::new(value);
    components.iter().fold(-square(value), |sum, &component| sum + square(T::as_double(component) * factor)).sign()
}
