//! `pow` and `powi`: `x^y = e^(y ln x)`. The exponent reaches 745, which magnifies the logarithm's error as many times,
//! so both are in two words and the [logarithm](half_log) has some twelve bits beyond the type's.
//!
//! The budget is 0.95 ULP. A rare path takes an `x` that is not positive and normal, and results that overflow or are
//! subnormal. The fast tier keeps the logarithm and uses the fast exponential, for a budget of 3.35 ULP.

use crate::kernels::{
    EXP_NORMAL_LIMIT, EXP_SATURATION_LIMIT, MIN_SIGNIFICAND, TableExp, exp_of_double_word, fast_exp_of_double_word,
    half_log,
};
use crate::lanes::{Float, Lanes, power_of_two};
use crate::numeric::{DoubleWord, is_even};

/// The exponent in two words, then the exponential by table.
///
/// Budget, in ULP: the exponent 0.25 at the ends of the range, the exponential 0.2, the last sum 0.5. Total 0.95.
#[inline(always)]
pub fn pow<L: Lanes>(x: L, y: L) -> L {
    let exponent = exponent(x.frexp_normal_from(MIN_SIGNIFICAND.of::<L>()), y);
    let exp = TableExp::of_double_word(exponent);
    let [result] = L::patch(
        [exp.reconstruct(exp.significand())],
        !(x.is_positive_normal() & exponent.hi.abs().lt(EXP_NORMAL_LIMIT.of::<L>())),
        #[inline(always)]
        || [with_special_cases(x, y, pow_of_magnitude(x.abs(), y))],
    );
    result
}

/// [`pow`] of the magnitude, with its budget. Repeated squaring would lose half an ULP per unit of `n`.
#[inline(always)]
pub fn powi<L: Lanes>(x: L, n: L) -> L {
    pow(x.abs(), n).mulsign(x.replace_if(is_even(n), 1.0))
}

/// The accurate logarithm, then the fast exponential, for a positive normal `x` and a result well within the normal
/// numbers.
///
/// Budget, in ULP: the exponent 0.25, the exponential 3.1.
#[inline(always)]
pub fn fast_pow<L: Lanes>(x: L, y: L) -> L {
    // 1^y is in range for every finite y, and doubling y must not overflow.
    fast_exp_of_double_word(exponent(
        x.frexp_normal_from(MIN_SIGNIFICAND.of::<L>()),
        y.clamp_magnitude(power_of_two(100)),
    ))
}

/// `y ln(2^k m)`, normalised.
#[inline(always)]
fn exponent<L: Lanes>(x: (L, L), y: L) -> DoubleWord<L> {
    let (log, y) = (half_log(x), y + y);
    let hi = y.mul_add(log.hi, y * log.lo);
    DoubleWord { hi, lo: y.mul_add(log.lo, y.mul_add(log.hi, -hi)) }
}

/// `a^y` for any `a >= 0` and `y`, NaN and `0^0` aside.
#[inline(always)]
fn pow_of_magnitude<L: Lanes>(a: L, y: L) -> L {
    // Unless a is 1, |ln a| is at least u, so at this y the exponent is at least 4096, and has saturated.
    let y = y.clamp_magnitude(power_of_two(L::Float::FRACTION_BITS as i32 + 13));
    let exponent = exponent(a.frexp_finite_from(MIN_SIGNIFICAND.of::<L>()), y);
    // Where `hi` saturates, `lo` may be large too. It enters as the factor `1 + lo`, which must stay near 1.
    let clamped = DoubleWord {
        hi: exponent.hi.clamp_magnitude(EXP_SATURATION_LIMIT.of::<L>()),
        lo: exponent.lo.clamp_magnitude(0.25),
    };
    let (exp, reduced) = exp_of_double_word(clamped);
    let result = exp.rounded().ldexp(reduced.n);
    let (zero, infinite, inverse) = (a.eq(0.0), a.eq(f64::INFINITY), y.lt(0.0));
    result.replace_if(zero | infinite, 0.0).replace_if((zero & inverse) | (infinite & !inverse), f64::INFINITY)
}

/// Signs, NaN and the results that C23 F.10.4.5 fixes at 1.
#[inline(always)]
pub fn with_special_cases<L: Lanes>(x: L, y: L, magnitude: L) -> L {
    let integer = y.rint().eq(y);
    let odd = integer & !is_even(y);
    let no_real_root = x.lt(0.0) & x.gt(f64::NEG_INFINITY) & !integer;
    magnitude
        .replace_if(odd, magnitude.mulsign(x))
        .replace_if(no_real_root | x.is_nan() | y.is_nan(), f64::NAN)
        .replace_if(x.eq(1.0) | y.eq(0.0), 1.0)
}
