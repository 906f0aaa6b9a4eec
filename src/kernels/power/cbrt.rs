//! `cbrt`: a third of the exponent, and a polynomial for the root of the significand. Both the accurate and the fast
//! tier correct that estimate `y` by a series in the residual `e = 1 - y^3 / x`.
//!
//! The `nearest` tier adds a Newton step with an exact residual.

use super::tables::{CBRT, CBRT_CORRECTION, CBRT_OF_POWER};
use crate::kernels::nearest_f64::return_if_f64;
use crate::lanes::{Float, Lanes, in_f64, patch, power_of_two};
use crate::numeric::{Bracket, DoubleWord, nearest_integer, polynomial};

pub(super) const THIRD: f64 = 1.0 / 3.0;

/// The rare path scales up an `x` whose residual could matter and be subnormal, and keeps one that is zero or not
/// finite. It serves the fast tier too, whose range has those inputs.
///
/// `cbrt.proof.toml` has the bound. The worst `f32` is `0x002d59b4`, at 0.737 ULP.
#[inline(always)]
pub fn cbrt<L: Lanes>(x: L) -> L {
    let least = L::Float::MIN_NORMAL * power_of_two(L::Float::FRACTION_BITS as i32 + 3);
    // `2^90` lifts every subnormal above `least`, and has the exact root `2^30`.
    let [result] = L::patch(
        [cbrt_of_moderate(x)],
        !(x.abs().gt(least) & x.abs().lt(f64::INFINITY)),
        #[inline(always)]
        || [(cbrt_of_moderate(x * power_of_two(90)) * power_of_two(-30)).replace_if(x.eq(0.0) | !x.abs().lt(1.0), x)],
    );
    result
}

/// The step is under `2^-22` of the root and good to `2^-20` of itself, which leaves `2^-42`. Above `2^-70`, that much
/// of `x` is a normal number. No cube root of an `f32` is within an `f64`'s ULP of a midpoint.
#[inline(always)]
pub fn nearest_cbrt<L: Lanes>(x: L) -> L {
    return_if_f64!(cbrt(x));
    let bracket = Bracket::around(cbrt_with_step(x), power_of_two(-42));
    patch!(bracket.first, !(bracket.is_certain() & x.abs().gt(power_of_two(-70))), in_f64!(|x| cbrt(x)))
}

/// The root of a moderate `x`, and a Newton step from there.
#[inline(always)]
pub fn cbrt_with_step<L: Lanes>(x: L) -> DoubleWord<L> {
    let y = cbrt_of_moderate(x);
    let square = DoubleWord::two_product(y, y);
    DoubleWord { hi: y, lo: (-square.lo).mul_add(y, (-square.hi).mul_add(y, x)) / (square.hi * 3.0) }
}

/// With `|x| = 2^(3n + j) m`, `y` is `2^n 2^(j/3) P(m)`. The error is under 1 ULP, so a cube's root is exact.
#[inline(always)]
fn cbrt_of_moderate<L: Lanes>(x: L) -> L {
    let a = x.abs();
    let (m, k) = a.frexp_normal();
    let (n, biased) = nearest_integer(k, THIRD, L::Float::BIAS);
    let third = L::lookup(CBRT_OF_POWER, n.mul_add(-3.0, k + L::Float::SHIFTER).to_bits());
    let y = (polynomial(m, CBRT.of::<L>()) * third).ldexp_normal(n, L::from_bits(biased << L::Float::FRACTION_BITS));
    let e = (-y * y).mul_add(y, a) / a;
    (y * e).mul_add(polynomial(e, CBRT_CORRECTION.of::<L>()), y).mulsign(x)
}
