//! `digamma`, in two words of `f64` for either type. From 8 on it is the asymptotic series, and a smaller argument gets
//! there by `digamma(x + 1) = digamma(x) + 1 / x`. A negative one is reflected:
//!
//! ```text
//! digamma(-a) = digamma(a) + 1 / a + pi cot(pi a)
//! ```
//!
//! That leaves an error under `2^-60`, which is enough for every `f32`. In `f64`, a result under 1/32 takes a rare
//! path: beside the positive zero a polynomial in the distance from it, and beside the negative ones the same formulas
//! in three words, to `2^-120`. There is such a zero in every unit interval. By their count, the `f64` that is nearest
//! to any of them should give about `2^-56`.
//!
//! Budget, in ULP: the two words 0.13 at that threshold, the last sum 0.5.

use super::tables::{COT, DIGAMMA_TAIL, DIGAMMA_ZERO, LONG_COT, LONG_DIGAMMA_TAIL, NEAR_DIGAMMA_ZERO};
use crate::kernels::{extended_log, multi_word_log};
use crate::lanes::{Float, Lanes, in_f64, patch};
use crate::numeric::{DoubleWord, MultiWord, TINY, polynomial};

/// Two words, and in `f64` a rare path for a result under 1/32. Budget: 0.63 ULP.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn digamma<L: Lanes>(x: L) -> L {
    in_f64!(|x| {
        let result = in_two_words(x);
        if const { L::Float::WIDTH == 32 } {
            result
        } else {
            let is_small = result.abs().lt(1.0 / 32.0);
            let result = patch!(result, is_small & x.gt(0.0), near_positive_zero(x));
            patch!(result, is_small & x.lt(0.0), near_negative_zero(-x))
        }
    })
}

/// The result to within `2^-60`, with the special values. A tiny `x` gives `-1 / x`.
#[cfg_attr(not(debug_assertions), inline(always))]
fn in_two_words<W: Lanes<Float = f64>>(x: W) -> W {
    let (a, positive) = (x.abs(), of_positive(x.abs()));
    let result = patch!(positive.hi, x.lt(0.0), {
        let f = a - a.rint();
        let cot = reciprocal(DoubleWord::exact(f)) - COT.eval(DoubleWord::two_product(f, f)) * f;
        // At a pole, `1 / f` is infinite and its second word is NaN, as the result must be.
        (positive + reciprocal(DoubleWord::exact(a)) + cot).hi
    });
    patch!(result, a.lt(TINY) | x.eq(f64::INFINITY), (x.splat(-1.0) / x).replace_if(x.gt(1.0), x))
}

/// For a finite `a` that is not tiny.
#[cfg_attr(not(debug_assertions), inline(always))]
fn of_positive<W: Lanes<Float = f64>>(a: W) -> DoubleWord<W> {
    let (zero, is_low) = (a.splat(0.0), a.lt(8.0));
    let t = DoubleWord::fast_two_sum(zero.replace_if(is_low, 8.0), a);
    // From here on the reciprocal is negligible, and its square would underflow.
    let inverse = reciprocal(DoubleWord { hi: t.hi.min(1.0 / TINY), lo: t.lo });
    let w = inverse.hi.mul_add(inverse.hi, (inverse.hi + inverse.hi) * inverse.lo);
    let series = DoubleWord { hi: inverse.hi * 0.5, lo: w.mul_add(polynomial(w, DIGAMMA_TAIL), inverse.lo * 0.5) };
    extended_log(t) - series - DoubleWord::select(is_low, eight_reciprocals(a.min(8.0)), DoubleWord::exact(zero))
}

/// `1 / a + ... + 1 / (a + 7)`. With `w = a (a + 7)`, the terms pair off into `(2a + 7) / (w + c)` for `c` = 0, 6, 10
/// and 12, and those into `2 (w + 6) / (w (w + 12))` and `2 (w + 8) / ((w + 6) (w + 10))`.
#[cfg_attr(not(debug_assertions), inline(always))]
fn eight_reciprocals<W: Lanes>(a: W) -> DoubleWord<W> {
    let w = DoubleWord::two_sum(a, a.splat(7.0)) * a;
    let mut plus = [w; 4];
    for (sum, c) in plus.iter_mut().zip([6.0, 8.0, 10.0, 12.0]) {
        *sum = w + DoubleWord::exact(a.splat(c));
    }
    let [six, eight, ten, twelve] = plus;
    let pairs = six.div_unnormalised(w.mul_unnormalised(twelve)) + eight.div_unnormalised(six.mul_unnormalised(ten));
    pairs.mul_unnormalised(DoubleWord::two_sum(a * 4.0, a.splat(14.0)))
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn near_positive_zero<W: Lanes<Float = f64>>(x: W) -> W {
    let [first, second, third] = DIGAMMA_ZERO;
    let d = DoubleWord::exact(x - first) - DoubleWord::constant(x, [second, third]);
    (NEAR_DIGAMMA_ZERO.eval(d) * d).hi
}

/// `digamma(-a)`, from the series at `a + 16`. The 15 reciprocals between are summed as one fraction.
#[cfg_attr(not(debug_assertions), inline(always))]
fn near_negative_zero<W: Lanes<Float = f64>>(a: W) -> W {
    let (mut numerator, mut denominator) = (MultiWord::<W, 3>::exact(a.splat(0.0)), MultiWord::exact(a.splat(1.0)));
    for step in 1..16 {
        let term = MultiWord::of(DoubleWord::two_sum(a, a.splat(f64::from(step))));
        (numerator, denominator) = (numerator * term + denominator, denominator * term);
    }
    let (t, f) = (DoubleWord::two_sum(a, a.splat(16.0)), MultiWord::exact(a - a.rint()));
    let inverse = MultiWord::of(t).recip();
    let series = inverse * (inverse * (inverse * inverse).polynomial(LONG_DIGAMMA_TAIL) + a.splat(0.5));
    let cot = f.recip() - f * (f * f).polynomial(LONG_COT);
    (multi_word_log(t) - series - numerator * denominator.recip() + cot).to_double_word().hi
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn reciprocal<W: Lanes>(x: DoubleWord<W>) -> DoubleWord<W> {
    DoubleWord::exact(x.hi.splat(1.0)).div_unnormalised(x)
}
