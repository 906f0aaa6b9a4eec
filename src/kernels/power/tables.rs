//! Generated from `tables.sollya` by `scripts/tables.py`. Do not edit.
#![allow(clippy::approx_constant, clippy::excessive_precision)]

use crate::lanes::{PerType, Table};
use crate::numeric::Polynomial;

/// `m^(-1/3) = P(m)` on `[1, 2]`, to 17 bits.
/// Relative error, in thousandths of `u`: 96502 in f32, 51780451270161 in f64.
pub const INVERSE_CBRT: Polynomial = PerType {
    f32: &[
        1.781043529510498,
        -1.5659770965576172,
        1.2437113523483276,
        -0.5978202223777771,
        0.15605318546295166,
        -0.017016498371958733,
    ],
    f64: &[
        1.7810576996064043,
        -1.5660287124655696,
        1.243785481565577,
        -0.5978726945309986,
        0.1560714966748751,
        -0.017019019634901805,
    ],
};

/// `2^(-j/3) = P(j)` at -1, 0 and 1.
pub const INVERSE_CBRT_OF_POWER: PerType<[f64; 3]> = PerType {
    f32: [1.0, -0.23311026394367218, 0.026810787618160248],
    f64: [1.0, -0.23311026195538673, 0.02681078793948645],
};

/// `m^(1/3) = P(m)` on `[1, 2]`, to 10 bits.
/// Relative error, in thousandths of `u`: 10671000 in f32, 5728943512135913 in f64.
pub const CBRT: Polynomial = PerType {
    f32: &[0.6215136051177979, 0.43944182991981506, -0.06031939387321472],
    f64: &[0.6215135922472833, 0.43944184808046954, -0.06031939983096079],
};

/// `2^(j/3)`, for `j` modulo 4 from -1 to 2.
pub const CBRT_OF_POWER: Table = Table {
    f32: &[1.0, 1.2599210739135742, 1.587401032447815, 0.7937005162239075],
    f64: &[1.0, 1.2599210498948732, 1.5874010519681996, 0.7937005259840998],
};

/// `(1 - e)^(-1/3) = 1 + e P(e)`.
/// Relative error, in thousandths of `u`: 6 in f32, 3 in f64.
pub const CBRT_CORRECTION: Polynomial = PerType {
    f32: &[0.3333338499069214, 0.22222274541854858],
    f64: &[0.3333333333333333, 0.22222222222145732, 0.17283950618958666, 0.1440335398310307, 0.12482554511852491],
};

/// `t^(-1/2) = P(t)` on `[3/4, 27/32]`, to 10 bits.
/// Relative error, in thousandths of `u`: 10906542 in f32, 5855312684624700 in f64.
pub const RSQRT: Polynomial =
    PerType { f32: &[1.68191397190094, -0.7039520740509033], f64: &[1.6819139086872308, -0.7039520091048294] };

/// `(1 - e)^(-1/2) = 1 + e P(e)`.
/// Relative error, in thousandths of `u`: 77 in f32, 1 in f64.
pub const RSQRT_CORRECTION: Polynomial = PerType {
    f32: &[0.4999995827674866, 0.37657982110977173],
    f64: &[0.5, 0.3749999999996267, 0.31249999999961786, 0.27343811560217973, 0.2460943389891558],
};

/// The same as `RSQRT`, to 15 bits.
/// Relative error, in thousandths of `u`: 267579 in f32, 143643206851614 in f64.
pub const CLOSER_RSQRT: Polynomial = PerType {
    f32: &[2.1023542881011963, -1.7609269618988037, 0.6631520986557007],
    f64: &[2.1023549703036606, -1.7609286699482538, 0.6631531659288719],
};
