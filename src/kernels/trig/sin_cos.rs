//! `sin`, `cos` and `sincos` in the accurate tier. The [fast](super::sin_cos_fast) and
//! [`nearest`](super::sin_cos_nearest) tiers have their own files.
//!
//! `sin` and `cos` reduce `|x|` modulo `pi` to `r` in two words, and take one polynomial for `sin r`. Past
//! [`CODY_WAITE_LIMIT`] their rare path is `sincos`, which reduces any argument. `sin.proof.toml` and `cos.proof.toml`
//! have the bounds in `f64`.

use super::quadrant::apply_quadrant;
use super::reduction::{
    CODY_WAITE_LIMIT, multiple_for_cos, multiple_for_sin, reduce_half_pi, sign_of_sin, subtract_precise_multiple,
};
use super::sin_cos_precise::cos_of_reduced;
use super::tables::{HALF_PI, SIN, WIDE_SIN};
use crate::lanes::{Lanes, patch};
use crate::numeric::{DoubleWord, bit_as_sign, polynomial};

/// `(-1)^n sin(|x| - n pi)`, with the sign of `x`. Budget: 0.9 ULP. The worst `f32` is `0x44d50796`, at 0.828.
#[inline(always)]
pub fn sin<L: Lanes>(x: L) -> L {
    let a = x.abs();
    let (n, half_turns) = multiple_for_sin(a);
    let sign = sign_of_sin(x, half_turns);
    let usual = sin_of_half_turn(subtract_precise_multiple(a, n, 2.0)).mulsign(sign);
    patch!(usual, |a| > CODY_WAITE_LIMIT.of::<L>(), sincos(x)[0])
}

/// `(-1)^n sin(|x| - (n - 1/2) pi)`. Budget: 0.9 ULP. The worst `f32` is `0x46d2daf8`, at 0.830.
#[inline(always)]
pub fn cos<L: Lanes>(x: L) -> L {
    let a = x.abs();
    let (multiple, half_turns) = multiple_for_cos(a);
    // Below 1, taking away the first term of `pi / 2` would round, so `a` gives its last bits to the second word.
    let first = 2.0 * HALF_PI.of::<L>()[0];
    let lost = a - multiple.mul_add(first, multiple.mul_add(-first, a));
    let r = subtract_precise_multiple(a, multiple, 2.0);
    let usual = sin_of_half_turn(DoubleWord { hi: r.hi, lo: r.lo + lost }).mulsign(bit_as_sign(half_turns, 0));
    patch!(usual, |a| > CODY_WAITE_LIMIT.of::<L>(), sincos(x)[1])
}

/// Reduces modulo `pi / 2`, evaluates the polynomials for both `sin r` and `cos r`, and lets the quadrant choose and
/// sign them. Budget: 0.8 ULP. The worst `f32` is `0x6b2389e5`, at 0.75.
#[inline(always)]
pub fn sincos<L: Lanes>(x: L) -> [L; 2] {
    let (r, quadrant) = reduce_half_pi(x.abs());
    apply_quadrant(x, quadrant, sin_of_reduced(r), cos_of_reduced(r).rounded())
}

/// `sin(hi + lo)` up to `pi / 2`. `1 - hi^2 / 8` is kept in two words, and is within 9% of `sin(hi) / hi`.
///
/// Budget, in ULP: the rest of that factor 0.33, the slope for `lo` 0.07, the last step 0.5. Total 0.9.
#[inline(always)]
fn sin_of_half_turn<L: Lanes>(DoubleWord { hi, lo }: DoubleWord<L>) -> L {
    let (leading, z) = (DoubleWord::fast_two_fma(hi * -0.125, hi, hi.splat(1.0)), hi * hi);
    let rest = z.mul_add(polynomial(z, WIDE_SIN.of::<L>()), leading.lo);
    // `lo` enters with the slope `cos hi`. Up to `pi / 2`, `1 - 0.425 z` is within 0.05 of that, where Taylor's
    // `1 - z / 2` would be off by 0.23.
    hi.mul_add(leading.hi, hi.mul_add(rest, lo * z.mul_add(-0.425, 1.0)))
}

/// `hi + hi^3 P(hi^2) + lo (1 - hi^2 / 2)`.
///
/// Budget, in ULP: the cubic term's roundings 0.24, `P` 0.06, the last sum 0.5. Total 0.8.
#[inline(always)]
pub(super) fn sin_of_reduced<L: Lanes>(DoubleWord { hi, lo }: DoubleWord<L>) -> L {
    let z = hi * hi;
    hi + (hi * z).mul_add(polynomial(z, SIN.of::<L>()), (z * -0.5).mul_add(lo, lo))
}
