//! `rcbrt`: a third of the exponent, a polynomial for the significand, and Newton's steps, which need no division.

use super::cbrt::THIRD;
use super::tables::{INVERSE_CBRT, INVERSE_CBRT_OF_POWER};
use crate::lanes::{Lanes, PerType};
use crate::numeric::{DoubleWord, polynomial};

/// With `|x| = 8^n m`, an estimate of `m^(-1/3)` and Newton's steps, the last with an exact residual.
///
/// Budget, in ULP: that step leaves 0.01, and rounds by 0.5.
#[inline(always)]
pub fn rcbrt<L: Lanes>(x: L) -> L {
    /// How many steps take the 17 bits of the polynomial past half the precision.
    const NEWTON_STEPS: PerType<u32> = PerType { f32: 0, f64: 1 };
    let a = x.abs();
    let (significand, k) = a.frexp_finite_from(1.0);
    let n = (k * THIRD).rint();
    let binade = n.mul_add(-3.0, k);
    let m = significand * binade.exp2_of_integer();
    let mut r = polynomial(significand, INVERSE_CBRT.of::<L>()) * polynomial(binade, &INVERSE_CBRT_OF_POWER.of::<L>());
    for _ in 0..NEWTON_STEPS.of::<L>() {
        r = (r * THIRD).mul_add((-m * r).mul_add(r * r, 1.0), r);
    }
    let (left, right) = (DoubleWord::two_product(m, r), DoubleWord::two_product(r, r));
    let residual = (-left.hi).mul_add(right.hi, 1.0) - left.lo.mul_add(right.hi, left.hi * right.lo);
    let [result] = L::patch(
        [((r * THIRD).mul_add(residual, r) * (-n).exp2_of_integer()).mulsign(x)],
        !(a.gt(0.0) & a.lt(f64::INFINITY)),
        #[inline(always)]
        || [x.splat(1.0) / x],
    );
    result
}
