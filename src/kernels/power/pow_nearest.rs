//! `pow` in the `nearest` tier. It takes the `f64` result, which leaves no doubt unless it is within 4 ULP of the
//! midpoint of two `f32`. Then an exact test says whether `x^y` is that midpoint. If not, three words give the side,
//! unless the two agree to 130 bits. Among `2^64` pairs of arguments, the chance that any does is about `2^-40`.

use super::pow::pow;
use crate::kernels::nearest_f64::return_if_f64;
use crate::kernels::{exp_minus, multi_word_log};
use crate::lanes::{Lanes, in_f64};
use crate::numeric::{DoubleWord, MultiWord, break_f32_tie};

/// Near a midpoint, the sign of `e^(y ln |x|)` less that midpoint decides.
#[inline(always)]
pub fn nearest_pow<L: Lanes>(x: L, y: L) -> L {
    return_if_f64!(pow(x, y));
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
