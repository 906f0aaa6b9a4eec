//! `log`, `log2` and `log10`, by table. With `x = 2^k c (1 + r)` for a [table point](super::log_table) `c`, in any
//! base,
//!
//! ```text
//! log x = k log 2 + log c + log(1 + r)
//! ```
//!
//! and the last term is a polynomial. `1 / c` has so few bits that `r` is exact. On both sides of 1, `2^k c` is 1, so
//! nothing cancels.
//!
//! The fast tier is for a positive normal `x`. It uses the table only where a look-up is cheap, which is on AVX-512,
//! and elsewhere the [series](super::log_series). The `nearest` tier rounds the [logarithm in two
//! words](super::log_precise).

use super::log_precise::{bracket_of_log, with_special_logs};
use super::log_series::{log_by_series, log2_by_series, log10_by_series};
use super::log_table::{log_of_frexp, reduce};
use super::tables::{LOG2_E, LOG2_HI, LOG2_LO, LOG2_TAIL, LOG10_E, LOG10_HI, LOG10_LO, LOG10_TAIL};
use super::{Base, MIN_SIGNIFICAND, exp_minus, from_half_log, half_log};
use crate::lanes::{Float, Lanes, NativeLanes, Table, in_f64, patch};
use crate::numeric::{DoubleWord, MultiWord, Polynomial, narrowable, polynomial};

/// The table and the polynomial, with no rare path: `frexp_any` takes a subnormal `x`, and passes on the special
/// values.
///
/// `log.proof.toml` has the bound. The worst `f32` is `0x3f5f026f`, at 0.769 ULP.
#[inline(always)]
pub fn log<L: Lanes>(x: L) -> L {
    let (m, k) = x.frexp_any();
    log_of_frexp(m, k)
}

/// As [`log`], with its own tables. `log2.proof.toml` has the bound. The worst `f32` is `0x3f8a7808`, at 0.615 ULP.
#[inline(always)]
pub fn log2<L: Lanes>(x: L) -> L {
    log_in_base(x, [LOG2_HI, LOG2_LO], LOG2_E.of::<L>(), LOG2_TAIL)
}

/// As [`log`], with its own tables. `log10.proof.toml` has the bound. The worst `f32` is `0x3f8e8773`, at 0.619 ULP.
#[inline(always)]
pub fn log10<L: Lanes>(x: L) -> L {
    log_in_base(x, [LOG10_HI, LOG10_LO], LOG10_E.of::<L>(), LOG10_TAIL)
}

/// Where a look-up is cheap, no series is quicker than the accurate kernel. Budget: 2.1 ULP by the series.
#[inline(always)]
pub fn fast_log<L: NativeLanes>(x: L) -> L {
    if L::HAS_FAST_LOOKUP { log(x) } else { log_by_series(x) }
}

/// Budget: 2.4 ULP by the table, and 2.5 by the series.
#[inline(always)]
pub fn fast_log2<L: NativeLanes>(x: L) -> L {
    if L::HAS_FAST_LOOKUP {
        fast_log_in_base(x, [LOG2_HI, LOG2_LO], LOG2_E.of::<L>()[0], LOG2_TAIL)
    } else {
        log2_by_series(x)
    }
}

/// Budget: 2.4 ULP by the table, and 3.3 by the series.
#[inline(always)]
pub fn fast_log10<L: NativeLanes>(x: L) -> L {
    if L::HAS_FAST_LOOKUP {
        fast_log_in_base(x, [LOG10_HI, LOG10_LO], LOG10_E.of::<L>()[0], LOG10_TAIL)
    } else {
        log10_by_series(x)
    }
}

/// `ln x` in two words with a rounding test, in `f32` and `f64`.
#[inline(always)]
pub fn nearest_log<L: Lanes>(x: L) -> L {
    nearest_log_in_base(x, Base::E)
}

/// `log2 x`, likewise.
#[inline(always)]
pub fn nearest_log2<L: Lanes>(x: L) -> L {
    nearest_log_in_base(x, Base::Two)
}

/// `log10 x`, likewise.
#[inline(always)]
pub fn nearest_log10<L: Lanes>(x: L) -> L {
    nearest_log_in_base(x, Base::Ten)
}

/// The error is under 1 ULP, so a result that is a float, as for a power of the base, comes out exactly.
#[inline(always)]
fn log_in_base<L: Lanes>(x: L, logs: [Table; 2], slope: [f64; 2], tail: Polynomial) -> L {
    let (m, k) = x.frexp_any();
    reduced_in_base(reduce(m, k, logs), slope, tail)
}

/// `point + log(1 + r)`, whose linear term is added in two words.
#[inline(always)]
pub(super) fn reduced_in_base<L: Lanes>(
    (r, point): (L, DoubleWord<L>),
    [slope, slope_lo]: [f64; 2],
    tail: Polynomial,
) -> L {
    let linear = DoubleWord::fast_two_fma(r, r.splat(slope), point.hi);
    // At zero and infinity the small terms are NaN, which this drops.
    let small = r.splat(-1.0).max(linear.lo + point.lo);
    linear.hi + r.mul_add(r.mul_add(polynomial(r, tail.of::<L>()), slope_lo), small)
}

/// The linear term is in one word. Budget, in ULP: its slope 0.4, the inner sum 1, the product 0.5, the last sum 0.5.
#[inline(always)]
fn fast_log_in_base<L: Lanes>(x: L, logs: [Table; 2], slope: f64, tail: Polynomial) -> L {
    let (m, k) = x.frexp_normal();
    let (r, point) = reduce(m, k, logs);
    point.hi + r.mul_add(r.mul_add(polynomial(r, tail.of::<L>()), slope), point.lo)
}

/// What `f32` leaves in doubt, two words of `f64` decide. In `f64`, the logarithm is above a midpoint if `x` is above
/// that power of the base, which three words decide.
#[inline(always)]
fn nearest_log_in_base<L: Lanes>(x: L, base: Base) -> L {
    let bracket = bracket_of_log(from_half_log(half_log(x.frexp_normal_from(MIN_SIGNIFICAND.of::<L>())), base));
    patch!(
        bracket.first,
        !(bracket.is_certain() & x.is_positive_normal()),
        in_f64!(|x| {
            let (m, k) = x.frexp_finite_from(MIN_SIGNIFICAND.f64);
            let log = from_half_log(half_log((m, k)), base);
            let rounded = if const { L::Float::WIDTH == 32 } {
                narrowable(log)
            } else {
                bracket_of_log(log).decide(
                    #[inline(always)]
                    |midpoint| -exp_minus(base.natural_exponent(MultiWord::of(midpoint)), k, DoubleWord::exact(m)).hi,
                )
            };
            with_special_logs(rounded, x)
        })
    )
}
