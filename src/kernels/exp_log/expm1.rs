//! `expm1`, `exp2m1` and `exp10m1`.
//!
//! `expm1` has the reduction of `exp`. With `x = n ln 2 + r`, `e^x - 1 = (2^n - 1) + 2^n (e^r - 1)`.
//!
//! At `n = 0` that is the polynomial for `e^r - 1` alone, so nothing cancels near zero.
//!
//! In `f64`, `exp2m1` goes the same way with `r ln 2` in two words. The rest, and the `nearest` tier of all three, round
//! the [exponential in two words](super::exp_precise).

use core::f64::consts::LOG2_E;

use super::exp_rounding::rounded_precise_exp;
use super::{Base, EXP_NORMAL_LIMIT, EXP_SATURATION_LIMIT, Ln2Reduction, PreciseExp, exp, expm1_tail};
use crate::kernels::nearest_f64::return_if_f64;
use crate::lanes::{Float, Lanes, PerType, in_f64, patch, power_of_two};
use crate::numeric::{Bracket, DoubleWord, TINY, mul_tiny, narrowable, nearest_integer};

/// Below this the result rounds to -1, since `e^-40` is under `2^-57`.
const SATURATION_LIMIT: f64 = -40.0;

/// The linear part is kept in two words. Near overflow the 1 is negligible, and a rare path gives `e^x`.
///
/// The main path is at its worst just above `ln(2) / 2`. Where `2^n - 1` loses its first term, the result is -1.
///
/// `expm1.proof.toml` has the bound. The worst `f32` is `0x3eb4f4ea`, at 0.86 ULP.
#[inline(always)]
pub fn expm1<L: Lanes>(x: L) -> L {
    let clamped = x.max(SATURATION_LIMIT);
    let reduced = Ln2Reduction::new(clamped, 0);
    let result = scaled_minus_one(reduced.r, reduced.r_lo(), reduced.power);
    patch!(result.copysign(x), |clamped| > EXP_NORMAL_LIMIT.of::<L>(), exp(x))
}

/// In one word, and infinite above `HIGHEST`.
///
/// Budget, in ULP, just above `ln(2) / 2`: rounding `r` 0.7, `e^r - 1` 1.3, the last step 0.5. Total 2.5.
#[inline(always)]
pub fn fast_expm1<L: Lanes>(x: L) -> L {
    /// Just inside where `2^n` is finite.
    const HIGHEST: PerType<f64> = PerType { f32: 88.0, f64: 709.0 };
    let reduced = Ln2Reduction::new(x.max(SATURATION_LIMIT), 0);
    let r = reduced.rounded_r();
    let result = (r * r).mul_add(expm1_tail(r), r).mul_add(reduced.power, reduced.power - 1.0).copysign(x);
    result.replace_if(x.gt(HIGHEST.of::<L>()), f64::INFINITY)
}

/// `2^x - 1`. Budget: that of [`expm1`] in `f64`, and in `f32` that of [`minus_one_in_base`].
#[inline(always)]
pub fn exp2m1<L: Lanes>(x: L) -> L {
    if const { L::Float::WIDTH == 32 } {
        return minus_one_in_base(x, Base::Two);
    }
    let (clamped, [ln_2, ln_2_lo]) = (x.max(SATURATION_LIMIT * LOG2_E), Base::Two.ln::<L>());
    let (n, biased) = nearest_integer(clamped, 1.0, L::Float::BIAS);
    let r = DoubleWord::two_product(clamped - n, x.splat(ln_2));
    let power = L::from_bits(biased << L::Float::FRACTION_BITS);
    with_extremes(scaled_minus_one(r.hi, (clamped - n).mul_add(ln_2_lo, r.lo), power), x, Base::Two)
}

/// `10^x - 1` in two words. Budget: that of [`minus_one_in_base`].
#[inline(always)]
pub fn exp10m1<L: Lanes>(x: L) -> L {
    minus_one_in_base(x, Base::Ten)
}

/// `e^x - 1` in two words, with a rounding test.
#[inline(always)]
pub fn nearest_expm1<L: Lanes>(x: L) -> L {
    return_if_f64!(expm1(x));
    nearest_minus_one(x, Base::E)
}

/// `2^x - 1`, likewise.
#[inline(always)]
pub fn nearest_exp2m1<L: Lanes>(x: L) -> L {
    nearest_minus_one(x, Base::Two)
}

/// `10^x - 1`, likewise.
#[inline(always)]
pub fn nearest_exp10m1<L: Lanes>(x: L) -> L {
    nearest_minus_one(x, Base::Ten)
}

/// `power e^(r + r_lo) - 1`, for a power of two.
#[inline(always)]
fn scaled_minus_one<L: Lanes>(r: L, r_lo: L, power: L) -> L {
    let offset = DoubleWord::fast_two_sum(power, r.splat(-1.0));
    let linear = DoubleWord::fast_two_fma(power, r, offset.hi);
    let (square, tail) = (r * r, expm1_tail(r));
    let rest = square.mul_add(tail, square.mul_add(tail, r).mul_add(r_lo, r_lo));
    linear.hi + rest.mul_add(power, linear.lo + offset.lo)
}

/// Budget: 0.502 ULP, and 0.75 if subnormal.
#[inline(always)]
fn minus_one_in_base<L: Lanes>(x: L, base: Base) -> L {
    with_extremes(precise_minus_one(x, base).rounded(), x, base)
}

/// A rare path has the tangent for a tiny `x`, and drops the 1 for a large.
#[inline(always)]
fn with_extremes<L: Lanes>(usual: L, x: L, base: Base) -> L {
    patch!(
        usual,
        !is_ordinary(x, base),
        L::select(x.lt(1.0), mul_tiny(x.abs(), base.ln::<L>()).mulsign(x), rounded_precise_exp(x, base))
    )
}

/// What `f32` leaves in doubt goes the same way in `f64`, where no `f32` argument is tiny.
#[inline(always)]
fn nearest_minus_one<L: Lanes>(x: L, base: Base) -> L {
    /// As the power vanishes, the roundings of the second word remain, at about `2^-49` each. This allows `2^-43`.
    const FLOOR: f64 = 0.001;
    let value = precise_minus_one(x, base);
    // Near zero the error is `2^-33` of the result. Elsewhere it is `2^-35` of the power, so `2^-33` of
    // `(value + 1) / 4`.
    let bracket = Bracket::new(value, power_of_two(-33), value.hi.abs().min(value.hi.mul_add(0.25, 0.25 + FLOOR)));
    patch!(
        bracket.first,
        !(bracket.is_certain() & is_ordinary(x, base)),
        in_f64!(|x| narrowable(precise_minus_one(x.min(EXP_SATURATION_LIMIT.f32), base)).copysign(x))
    )
}

/// `base^x - 1` in two words, unless `x` is tiny or the result is near overflow.
#[inline(always)]
fn precise_minus_one<L: Lanes>(x: L, base: Base) -> DoubleWord<L> {
    PreciseExp::new(x.max(SATURATION_LIMIT * base.log_of_e::<L>()[0]), base).minus_one()
}

#[inline(always)]
fn is_ordinary<L: Lanes>(x: L, base: Base) -> L::Mask {
    x.abs().gt(TINY) & x.lt(EXP_NORMAL_LIMIT.of::<L>() * base.log_of_e::<L>()[0])
}
