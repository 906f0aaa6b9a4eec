//! Generated from `tables.sollya` by `scripts/tables.py`. Do not edit.
#![allow(clippy::approx_constant, clippy::excessive_precision)]

use crate::lanes::PerType;
use crate::numeric::Polynomial;

/// `cosh r = 1 + r^2 P(r^2)`.
/// Relative error, in thousandths of `u`: 2 in f32, 1 in f64.
pub const COSH: Polynomial = PerType {
    f32: &[0.5, 0.04166645556688309, 0.0013935762690380216],
    f64: &[
        0.5,
        0.041666666666666685,
        0.0013888888888873325,
        2.4801587349048726e-05,
        2.7557252001946e-07,
        2.092170018892389e-09,
    ],
};

/// `sinh r = r + r^3 P(r^2)`.
/// Relative error, in thousandths of `u`: 1 in f32, 3 in f64.
pub const SINH: Polynomial = PerType {
    f32: &[0.1666666716337204, 0.008333192206919193, 0.00019958474149461836],
    f64: &[
        0.16666666666666677,
        0.008333333333321456,
        0.00019841269886514097,
        2.755724385584515e-06,
        2.5109151050980364e-08,
    ],
};

/// `sinh r = r + r^3 P(r^2)`.
/// Relative error, in thousandths of `u`: 222 in f32, 3 in f64.
pub const FAST_SINH: Polynomial = PerType {
    f32: &[0.1666654348373413, 0.00836654007434845],
    f64: &[
        0.16666666666666677,
        0.008333333333321456,
        0.00019841269886514097,
        2.755724385584515e-06,
        2.5109151050980364e-08,
    ],
};

/// `r coth r = 1 + r^2 P(r^2)`.
/// Relative error, in thousandths of `u`: 38 in f32, 8 in f64.
pub const COTH: Polynomial = PerType {
    f32: &[0.33333250880241394, -0.02213377319276333],
    f64: &[
        0.33333333333333204,
        -0.02222222222161076,
        0.0021164020226666987,
        -0.00021163393934233574,
        2.1187119938892286e-05,
    ],
};

/// `ln(2) / 2` as a sum.
pub const HALF_LN_2: PerType<[f64; 2]> =
    PerType { f32: [0.3465735912322998, -9.523271060629668e-10], f64: [0.34657359027997264, 1.1595234069231498e-17] };
