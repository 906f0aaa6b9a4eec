//! A logarithm with some twelve bits beyond the type's precision, for `pow` and the other kernels that magnify its
//! error, and for correct rounding.
//!
//! It has a table of `ln c`, and a polynomial for `atanh s` in two words, where `s = (m - c) / (m + c)` is under 1/32.

use super::Base;
use super::tables::{ATANH, HALF_LN_2, HALF_LOG_HI, HALF_LOG_LO};
use crate::lanes::{Float, Lanes, PerType, power_of_two};
use crate::numeric::{Bracket, DoubleWord, frexp_of_one_plus, polynomial};

/// The fraction bits that index the tables.
const INDEX_BITS: PerType<u32> = PerType { f32: 3, f64: 4 };
/// The least significand that rounds to 0.75, the first table point.
pub const MIN_SIGNIFICAND: PerType<f64> = PerType { f32: 0.75 - 1.0 / 32.0, f64: 0.75 - 1.0 / 64.0 };

/// `ln(2^k m) / 2`, for an `m` from [`MIN_SIGNIFICAND`] to twice that.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn half_log<L: Lanes>((m, k): (L, L)) -> DoubleWord<L> {
    let (index, c) = table_point(m);
    half_log_near_point((m, k), (index, c), m - c)
}

/// `ln(1 + y) / 2`, for a `y` above -1 that is not tiny. With `w = 2^-k`, `f = y w + (w - c)` is exact up to
/// `2^(precision - 1)`. Between the point 1 and its neighbour it is exact only for 1, so `m` is nudged that way.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn half_log1p<L: Lanes>(y: L) -> DoubleWord<L> {
    let (m, k, w) = frexp_of_one_plus(y, MIN_SIGNIFICAND.of::<L>());
    let (index, c) = table_point(m.mul_add(1.0 - power_of_two(-18), power_of_two(-18)));
    half_log_near_point((m, k), (index, c), y.mul_add(w, w - c))
}

/// `ln x` for a positive normal `x`, normalised, as accurate as [`half_log`].
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn extra_precise_log<L: Lanes>(x: L) -> DoubleWord<L> {
    from_half_log(half_log(x.frexp_normal_from(MIN_SIGNIFICAND.of::<L>())), Base::E).normalised()
}

/// `ln x` for a positive finite `x`, to within `2^-70`, and to a relative `2^-65`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn extended_log<L: Lanes<Float = f64>>(x: DoubleWord<L>) -> DoubleWord<L> {
    let log = from_half_log(half_log(x.hi.frexp_finite_from(MIN_SIGNIFICAND.of::<L>())), Base::E);
    DoubleWord::fast_two_sum(log.hi, log.lo + x.lo / x.hi)
}

/// The logarithm in some base, from half of the natural one.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn from_half_log<L: Lanes>(half: DoubleWord<L>, base: Base) -> DoubleWord<L> {
    let [hi, lo] = base.log_of_e::<L>();
    match base {
        Base::E => half.mul_pow2(half.hi.splat(2.0)),
        _ => half.mul_unnormalised(DoubleWord::constant(half.hi, [2.0 * hi, 2.0 * lo])),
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

/// `ln(2^k (c + f)) / 2 = k ln(2) / 2 + ln(c) / 2 + atanh(s)`, where `m` is `c + f` rounded. The relative error is
/// `2^-10 u` in f32 and `2^-12 u` in f64, nearly all from the cubic term.
#[cfg_attr(not(debug_assertions), inline(always))]
fn half_log_near_point<L: Lanes>((m, k): (L, L), (index, c): (L::Bits, L), f: L) -> DoubleWord<L> {
    let reciprocal = m.splat(1.0) / (m + c);
    let s = f * reciprocal;
    let s_lo = (-s).mul_add(f, (-s).mul_add(c + c, f)) * reciprocal;
    let z = s * s;
    let tail = z.mul_add(s.mul_add(polynomial(z, ATANH.of::<L>()), s_lo), s_lo);

    let [half_ln2_hi, half_ln2_lo] = HALF_LN_2.of::<L>();
    let leading = DoubleWord::fast_two_sum(k.mul_add(half_ln2_hi, L::lookup(HALF_LOG_HI, index)), s);
    DoubleWord { hi: leading.hi, lo: (k.mul_add(half_ln2_lo, L::lookup(HALF_LOG_LO, index)) + leading.lo) + tail }
}

/// The index of the table point that is nearest to `m`, and that point.
#[cfg_attr(not(debug_assertions), inline(always))]
fn table_point<L: Lanes>(m: L) -> (L::Bits, L) {
    let dropped = L::Float::FRACTION_BITS - INDEX_BITS.of::<L>();
    let index = (m.to_bits() + m.splat_bits(1 << (dropped - 1))) >> dropped;
    (index, L::from_bits(index << dropped))
}
