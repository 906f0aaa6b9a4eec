//! `cbrt` and `rcbrt`. Each takes a third of the exponent, and estimates the root of the significand by a polynomial.
//!
//! `cbrt` corrects its estimate `y` by a series in the residual `e = 1 - y^3 / x`, in both tiers. `cbrt.proof.toml` has
//! the bound. `rcbrt` takes Newton steps, which need no division, for a budget of 0.51 ULP.
//!
//! The `nearest` tier adds a Newton step with an exact residual to `cbrt`.

use super::tables::{CBRT, CBRT_CORRECTION, CBRT_OF_POWER, INVERSE_CBRT, INVERSE_CBRT_OF_POWER};
use crate::lanes::{Float, Lanes, PerType, in_f64, patch, power_of_two};
use crate::numeric::{Bracket, DoubleWord, nearest_integer, polynomial};

const THIRD: f64 = 1.0 / 3.0;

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

/// The rare path scales up an `x` whose residual could matter and be subnormal, and keeps one that is zero or not finite.
/// It serves the fast tier too, whose range has those inputs.
#[inline(always)]
pub fn cbrt<L: Lanes>(x: L) -> L {
    let least = L::Float::MIN_NORMAL * power_of_two(L::Float::FRACTION_BITS as i32 + 3);
    let [result] = L::patch(
        [cbrt_of_moderate(x)],
        !(x.abs().gt(least) & x.abs().lt(f64::INFINITY)),
        #[inline(always)]
        || [(cbrt_of_moderate(x * power_of_two(90)) * power_of_two(-30)).replace_if(x.eq(0.0) | !x.abs().lt(1.0), x)],
    );
    result
}

/// The step is good to `2^-20` of itself. No cube root of an `f32` is within an `f64`'s ULP of a midpoint.
#[inline(always)]
pub fn nearest_cbrt<L: Lanes>(x: L) -> L {
    let y = cbrt_of_moderate(x);
    let square = DoubleWord::two_product(y, y);
    let residual = (-square.lo).mul_add(y, (-square.hi).mul_add(y, x));
    let bracket = Bracket::around(DoubleWord { hi: y, lo: residual / (square.hi * 3.0) }, power_of_two(-42));
    patch!(bracket.first, !(bracket.is_certain() & x.abs().gt(power_of_two(-70))), in_f64!(|x| cbrt(x)))
}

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
