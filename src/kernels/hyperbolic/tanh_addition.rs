//! `tanh` by its addition formula, with no table. With `x = n ln(2) / 2 + r`, `m = 2^n - 1` and `p = 2^n + 1`,
//!
//! ```text
//! tanh x = (m q + p r) / (p q + m r),  where q = r coth r
//! ```
//!
//! `q` is even and within 1% of 1, so its polynomial is short. The second word of `ln 2` is left out, since `tanh`
//! flattens faster than `n` grows.

use core::f64::consts::LOG2_E;

use super::tables::{COTH, HALF_LN_2};
use crate::lanes::{Float, Lanes};
use crate::numeric::{nearest_integer, polynomial};

/// As written. Budget, in ULP: `q` 0.75, the numerator 1.1, the denominator 0.5, `ln 2` 0.45, the division 0.5. Total
/// 3.3.
#[inline(always)]
pub fn fast_tanh_by_addition<L: Lanes>(x: L) -> L {
    let (r, power) = reduce(x);
    let (m, p, z) = (power - 1.0, power + 1.0, r * r);
    let q = z.mul_add(polynomial(z, COTH.of::<L>()), 1.0);
    // Near zero this factor is +0, and subtracting that keeps the sign of a zero.
    (-(-power + 1.0)).mul_add(q, p * r) / p.mul_add(q, m * r)
}

/// In `f32`, for an `a` from 0 to 9.1. The quotient only corrects a guess `t`, which is within 6%:
///
/// ```text
/// tanh a = t + ((m - t p) q + (p - t m) r) / (p q + m r)
/// ```
///
/// `t` has so few bits that both brackets are exact. Budget, in ULP: the correction 0.3, `ln 2` 0.06, the last sum 0.5.
/// Total 0.86. At `n = 26` both brackets are zero, and the result of 1 is off by 0.71.
#[inline(always)]
pub fn tanh_by_addition<L: Lanes>(a: L) -> L {
    /// Adding it rounds to a multiple of `2^-20`.
    const SHIFTER: f64 = 12.0;
    let rising = a.min(2.0);
    let t = rising.mul_add(rising.mul_add(-0.25, 1.0), SHIFTER) - SHIFTER;

    let (r, power) = reduce(a);
    let (p, z) = (power + 1.0, r * r);
    // Where `p` is rounded, this keeps the difference of the two.
    let m = p - 2.0;
    let q_less_one = z * polynomial(z, COTH.of::<L>());
    let (of_q, of_r) = ((-t).mul_add(p, m), (-t).mul_add(m, p));
    t + of_q.mul_add(q_less_one, of_r.mul_add(r, of_q)) / p.mul_add(q_less_one, m.mul_add(r, p))
}

/// `r`, which is exact, and `2^n`.
#[inline(always)]
fn reduce<L: Lanes>(x: L) -> (L, L) {
    let (n, biased) = nearest_integer(x, 2.0 * LOG2_E, L::Float::BIAS);
    (n.mul_add(-HALF_LN_2.of::<L>()[0], x), L::from_bits(biased << L::Float::FRACTION_BITS))
}
