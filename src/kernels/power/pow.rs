//! `pow` and `powi`: `x^y = e^(y ln x)`. The exponent reaches 745, which magnifies the logarithm's error as many times,
//! so both are in two words and the [logarithm](half_log) has some twelve bits beyond the type's.
//!
//! The budget is 0.95 ULP. A rare path takes an `x` that is not positive and normal, and results that overflow or are
//! subnormal. The fast tier keeps the logarithm and uses the fast exponential, for a budget of 3.35 ULP.
//!
//! The `nearest` tier takes the `f64` result, which leaves no doubt unless it is within 4 ULP of the midpoint of two
//! `f32`. Then an exact test says whether `x^y` is that midpoint. If not, three words give the side, unless the two
//! agree to 130 bits. Among `2^64` pairs of arguments, the chance that any does is about `2^-40`.

use crate::kernels::{
    EXP_NORMAL_LIMIT, EXP_SATURATION_LIMIT, MIN_SIGNIFICAND, TableExp, exp_minus, exp_of_double_word,
    fast_exp_of_double_word, half_log, multi_word_log,
};
use crate::lanes::{Float, Lanes, in_f64, power_of_two};
use crate::numeric::{DoubleWord, MultiWord, break_f32_tie};

/// `y ln(2^k m)`, normalised.
#[inline(always)]
fn exponent<L: Lanes>(x: (L, L), y: L) -> DoubleWord<L> {
    let (log, y) = (half_log(x), y + y);
    let hi = y.mul_add(log.hi, y * log.lo);
    DoubleWord { hi, lo: y.mul_add(log.lo, y.mul_add(log.hi, -hi)) }
}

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

/// `a^y` for any `a >= 0` and `y`, NaN and `0^0` aside.
#[inline(always)]
fn pow_of_magnitude<L: Lanes>(a: L, y: L) -> L {
    // Unless a is 1, |ln a| is at least u, so a larger y saturates just the same.
    let y = y.clamp_magnitude(power_of_two(L::Float::FRACTION_BITS as i32 + 13));
    let exponent = exponent(a.frexp_finite_from(MIN_SIGNIFICAND.of::<L>()), y);
    let clamped = DoubleWord {
        hi: exponent.hi.clamp_magnitude(EXP_SATURATION_LIMIT.of::<L>()),
        lo: exponent.lo.clamp_magnitude(0.25),
    };
    let (exp, reduced) = exp_of_double_word(clamped);
    let result = exp.rounded().ldexp(reduced.n);
    let (zero, infinite, inverse) = (a.eq(0.0), a.eq(f64::INFINITY), y.lt(0.0));
    result.replace_if(zero | infinite, 0.0).replace_if((zero & inverse) | (infinite & !inverse), f64::INFINITY)
}

#[inline(always)]
fn is_even<L: Lanes>(y: L) -> L::Mask {
    (y * 0.5).rint().eq(y * 0.5)
}

/// Repeated squaring would lose half an ULP per unit of `n`.
#[inline(always)]
pub fn powi<L: Lanes>(x: L, n: L) -> L {
    pow(x.abs(), n).mulsign(x.replace_if(is_even(n), 1.0))
}

/// Signs, NaN and the results that C23 F.10.4.5 fixes at 1.
#[inline(always)]
fn with_special_cases<L: Lanes>(x: L, y: L, magnitude: L) -> L {
    let integer = y.rint().eq(y);
    let odd = integer & !is_even(y);
    let no_real_root = x.lt(0.0) & x.gt(f64::NEG_INFINITY) & !integer;
    magnitude
        .replace_if(odd, magnitude.mulsign(x))
        .replace_if(no_real_root | x.is_nan() | y.is_nan(), f64::NAN)
        .replace_if(x.eq(1.0) | y.eq(0.0), 1.0)
}

/// The accurate logarithm, then the fast exponential. Budget, in ULP: the exponent 0.25, the exponential 3.1.
#[inline(always)]
pub fn fast_pow<L: Lanes>(x: L, y: L) -> L {
    // 1^y is in range for every finite y, and doubling y must not overflow.
    fast_exp_of_double_word(exponent(
        x.frexp_normal_from(MIN_SIGNIFICAND.of::<L>()),
        y.clamp_magnitude(power_of_two(100)),
    ))
}

#[inline(always)]
pub fn nearest_pow<L: Lanes>(x: L, y: L) -> L {
    in_f64!(|x, y| break_f32_tie!(pow(x, y), |midpoint| {
        let (a, (m, k)) = (x.abs(), midpoint.abs().frexp_normal());
        let excess = exp_minus(multi_word_log(DoubleWord::exact(a)) * MultiWord::exact(y), k, DoubleWord::exact(m));
        excess.hi.mulsign(midpoint).replace_if(is_exact_power(a, y, midpoint.abs()), 0.0)
    }))
}

/// Whether `a^y` is exactly `midpoint`, where `a` is a positive `f32` and `midpoint` lies between two.
///
/// Either both are powers of two, or their odd parts are `j^(2^i)` and `j^n` for some odd `j >= 3`, with `y = n / 2^i`.
/// Those have at most 24 and 25 bits, so `i <= 3` and `n <= 15`.
#[cfg_attr(not(debug_assertions), inline(always))]
fn is_exact_power<W: Lanes<Float = f64>>(a: W, y: W, midpoint: W) -> W::Mask {
    let ((m, k), (midpoint_m, midpoint_k)) = (a.frexp_normal(), midpoint.frexp_normal());
    let are_powers_of_two = m.eq(1.0) & midpoint_m.eq(1.0) & (k * y).eq(midpoint_k);

    let (mut root, mut n, mut is_exact) = (a, y, y.gt(0.0));
    for _ in 0..3 {
        let (is_whole, next) = (n.rint().eq(n), root.sqrt());
        is_exact = is_exact & (is_whole | next.mul_add(next, -root).eq(0.0));
        (root, n) = (W::select(is_whole, root, next), W::select(is_whole, n, n + n));
    }
    let mut power = root;
    for factors in 2..16 {
        let product = DoubleWord::two_product(power, root.replace_if(n.lt(f64::from(factors)), 1.0));
        (power, is_exact) = (product.hi, is_exact & product.lo.eq(0.0));
    }
    are_powers_of_two | (is_exact & n.rint().eq(n) & n.le(15.0) & power.eq(midpoint))
}
