//! `cosh x = (e^x + e^-x) / 2`, in which nothing cancels. One division gives the second term from the first.
//!
//! The accurate tier takes the exponential by table, and `cosh.proof.toml` has its bound. Near overflow a rare path
//! keeps `e^|x| / 2` alone. The fast tier takes the polynomial of `exp`, for a budget of 2.65 ULP. The `nearest` tier
//! is as for [`sinh`](super::sinh()).

use super::exponentials::{OVERFLOW_LIMIT, PRECISE_LIMIT, sum_of_exponentials};
use crate::kernels::nearest_f64::return_if_f64;
use crate::kernels::{EXP_NORMAL_LIMIT, Ln2Reduction, TableExp, small_expm1};
use crate::lanes::{Lanes, in_f64, patch, power_of_two};
use crate::numeric::{Bracket, break_f32_tie};

/// `T e^r + e^-r / (4T)`, where `e^|x| = 2T e^r` and `T` comes from the table. The worst `f32` is `0x3cfd53d7`, at 0.76
/// ULP.
#[inline(always)]
pub fn cosh<L: Lanes>(x: L) -> L {
    let exp = TableExp::new(x.abs());
    let rising = exp.reconstruct(exp.entry * 0.5);
    let falling = x.splat(0.25) / rising;
    let usual = rising + (falling + rising.mul_add(small_expm1(exp.r), falling * small_expm1(-exp.r)));
    // Stopping 2 short of the limit keeps `falling` a normal number.
    patch!(usual, |x| > EXP_NORMAL_LIMIT.of::<L>() - 2.0, {
        let exp = TableExp::new(x.abs().min(OVERFLOW_LIMIT.of::<L>()));
        exp.significand().ldexp(exp.n.floor() - 1.0)
    })
}

/// `2 (q + 1 / (16 q))` with `q = e^|x| / 4`, which is finite wherever the result is. The range is that of `fast_sinh`.
///
/// Budget, in ULP: the exponential 1.9, which cancels out near zero; the division 0.25, the sum 0.5. Total 2.65.
#[inline(always)]
pub fn fast_cosh<L: Lanes>(x: L) -> L {
    let reduced = Ln2Reduction::new(x.abs(), -2);
    let quarter = reduced.exp() * reduced.power;
    quarter.mul_add(2.0, x.splat(0.125) / quarter)
}

/// The sum in two words. The test allows twice the budget of the exponential, which in base `e` is `2^-37`.
#[inline(always)]
pub fn nearest_cosh<L: Lanes>(x: L) -> L {
    return_if_f64!(cosh(x));
    let bracket = Bracket::around(sum_of_exponentials(x.abs(), 1.0), power_of_two(-36));
    patch!(
        bracket.first * 0.5,
        !(bracket.is_certain() & x.abs().lt(PRECISE_LIMIT)),
        in_f64!(|x| break_f32_tie!(cosh(x), by(sum_of_exponentials(x.abs(), 1.0).mul_pow2(x.splat(0.5)))))
    )
}
