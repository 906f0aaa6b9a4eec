//! `log`, `log2` and `log10`, by table. With `x = 2^k c (1 + r)` for a table point `c`, in any base,
//!
//! ```text
//! log x = k log 2 + log c + log(1 + r)
//! ```
//!
//! and the last term is a polynomial. `1 / c` has so few bits that `r` is exact. On both sides of 1, `2^k c` is 1, so
//! nothing cancels. `log.proof.toml` has the bound, and the other two have files like it.
//!
//! The fast tier uses the table only where a look-up is cheap, which is on AVX-512. Elsewhere it uses the
//! [series](super::log_series). The `nearest` tier rounds the [logarithm in two words](super::log_precise).

use super::log_series::{log_by_series, log2_by_series, log10_by_series};
use super::tables::{
    LN_HI, LN_LO, LN_TAIL, LOG2_E, LOG2_HI, LOG2_LO, LOG2_TAIL, LOG10_E, LOG10_HI, LOG10_LO, LOG10_TAIL, RECIPROCALS,
};
use super::{Base, MIN_SIGNIFICAND, exp_minus, from_half_log, half_log};
use crate::lanes::{Float, Lanes, NativeLanes, Table, in_f64, patch, power_of_two};
use crate::numeric::{Bracket, DoubleWord, MultiWord, Polynomial, narrowable, polynomial};

/// The first bits of the fraction of `x`, which choose `c`.
#[inline(always)]
pub(super) fn table_index<L: Lanes>(x: L) -> L::Bits {
    x.to_bits() >> (L::Float::FRACTION_BITS - RECIPROCALS.index_bits::<L>())
}

/// `k log 2 + log c`, from the tables of one base. `hi` is exact, and an infinite `k` makes `hi` infinite.
#[inline(always)]
pub(super) fn log_of_point<L: Lanes>(k: L, index: L::Bits, [hi, lo]: [Table; 2]) -> DoubleWord<L> {
    DoubleWord {
        hi: k.mul_add(hi.last::<L>(), L::lookup(hi, index)),
        lo: k.mul_add(lo.last::<L>(), L::lookup(lo, index)),
    }
}

/// `r`, and `k log 2 + log c` from the tables of one base, for `x = 2^k m`.
#[inline(always)]
fn reduce<L: Lanes>(m: L, k: L, logs: [Table; 2]) -> (L, DoubleWord<L>) {
    let index = table_index(m);
    (m.mul_add(L::lookup(RECIPROCALS, index), -1.0), log_of_point(k, index, logs))
}

/// `point + ln(1 + r)`. Unless `point` is zero, the result is in a higher binade than the second term.
#[inline(always)]
pub(super) fn log_of_reduced<L: Lanes>(r: L, point: DoubleWord<L>) -> L {
    point.hi + (r + (r * r).mul_add(polynomial(r, LN_TAIL.of::<L>()), point.lo))
}

/// `ln(2^k m)`.
#[inline(always)]
pub fn log_of_frexp<L: Lanes>(m: L, k: L) -> L {
    let (r, point) = reduce(m, k, [LN_HI, LN_LO]);
    log_of_reduced(r, point)
}

/// `ln x + small` as an exact `hi` on a coarse grid, and a `lo` under 1/8 that is off by `0.2 u`.
#[inline(always)]
pub fn log_in_two_parts<L: Lanes>(x: L, small: L) -> DoubleWord<L> {
    let (m, k) = x.frexp_any();
    let (r, point) = reduce(m, k, [LN_HI, LN_LO]);
    DoubleWord { hi: point.hi, lo: r + (r * r).mul_add(polynomial(r, LN_TAIL.of::<L>()), point.lo + small) }
}

#[inline(always)]
pub fn log<L: Lanes>(x: L) -> L {
    let (m, k) = x.frexp_any();
    log_of_frexp(m, k)
}

/// The linear term is added in two words. The error is under 1 ULP, so a result that is a float, as for a power of the
/// base, comes out exactly.
#[inline(always)]
fn log_in_base<L: Lanes>(x: L, logs: [Table; 2], [slope, slope_lo]: [f64; 2], tail: Polynomial) -> L {
    let (m, k) = x.frexp_any();
    let (r, point) = reduce(m, k, logs);
    let linear = DoubleWord::fast_two_fma(r, x.splat(slope), point.hi);
    // At zero and infinity the small terms are NaN, which this drops.
    let small = x.splat(-1.0).max(linear.lo + point.lo);
    linear.hi + r.mul_add(r.mul_add(polynomial(r, tail.of::<L>()), slope_lo), small)
}

#[inline(always)]
pub fn log2<L: Lanes>(x: L) -> L {
    log_in_base(x, [LOG2_HI, LOG2_LO], LOG2_E.of::<L>(), LOG2_TAIL)
}

#[inline(always)]
pub fn log10<L: Lanes>(x: L) -> L {
    log_in_base(x, [LOG10_HI, LOG10_LO], LOG10_E.of::<L>(), LOG10_TAIL)
}

/// Where a look-up is cheap, no series is quicker than the accurate kernel.
#[inline(always)]
pub fn fast_log<L: NativeLanes>(x: L) -> L {
    if L::HAS_FAST_LOOKUP { log(x) } else { log_by_series(x) }
}

/// The linear term is in one word. Budget, in ULP: its slope 0.4, the inner sum 1, the product 0.5, the last sum 0.5.
#[inline(always)]
fn fast_log_in_base<L: Lanes>(x: L, logs: [Table; 2], slope: f64, tail: Polynomial) -> L {
    let (m, k) = x.frexp_normal();
    let (r, point) = reduce(m, k, logs);
    point.hi + r.mul_add(r.mul_add(polynomial(r, tail.of::<L>()), slope), point.lo)
}

#[inline(always)]
pub fn fast_log2<L: NativeLanes>(x: L) -> L {
    if L::HAS_FAST_LOOKUP {
        fast_log_in_base(x, [LOG2_HI, LOG2_LO], LOG2_E.of::<L>()[0], LOG2_TAIL)
    } else {
        log2_by_series(x)
    }
}

#[inline(always)]
pub fn fast_log10<L: NativeLanes>(x: L) -> L {
    if L::HAS_FAST_LOOKUP {
        fast_log_in_base(x, [LOG10_HI, LOG10_LO], LOG10_E.of::<L>()[0], LOG10_TAIL)
    } else {
        log10_by_series(x)
    }
}

/// A bound on the error of a logarithm in two words, or of half of one. Most of it is the five roundings of the cubic
/// term, which is under `2^-11` of the result in f32, and under `2^-15` however large that is. In f64, where a lane in
/// doubt costs far more, the second word shows its size.
#[inline(always)]
pub fn error_of_log<L: Lanes>(log: DoubleWord<L>) -> L {
    let size = log.hi.abs();
    if L::Float::WIDTH == 32 {
        (size * power_of_two(-33)).min(size.mul_add(power_of_two(-38), power_of_two(-36)))
    } else {
        size.mul_add(power_of_two(-20), log.lo.abs()) * power_of_two(-49)
    }
}

#[inline(always)]
pub(super) fn bracket_of_log<L: Lanes>(log: DoubleWord<L>) -> Bracket<L> {
    Bracket::new(log, 1.0, error_of_log(log))
}

/// `value`, or the special value of every logarithm where `x` is not positive and finite.
#[inline(always)]
pub(super) fn with_special_logs<L: Lanes>(value: L, x: L) -> L {
    value.replace_if(!x.lt(f64::INFINITY), x).replace_if(x.eq(0.0), f64::NEG_INFINITY).replace_if(x.lt(0.0), f64::NAN)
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

#[inline(always)]
pub fn nearest_log<L: Lanes>(x: L) -> L {
    nearest_log_in_base(x, Base::E)
}

#[inline(always)]
pub fn nearest_log2<L: Lanes>(x: L) -> L {
    nearest_log_in_base(x, Base::Two)
}

#[inline(always)]
pub fn nearest_log10<L: Lanes>(x: L) -> L {
    nearest_log_in_base(x, Base::Ten)
}
