//! `rsqrt`: an estimate `y` from the bits of `x`, then `y (1 - e)^(-1/2)` as a series in the residual `e = 1 - x y^2`.
//!
//! The budget is 0.58 ULP. The fast tier rounds the residual, for a budget of 1.08 ULP, and takes the CPU's own
//! estimate where there is one. The `nearest` tier adds a Newton step with an exact residual to that.

use super::tables::{RSQRT, RSQRT_CORRECTION};
use crate::lanes::{Float, Lanes, NativeLanes, PerType, in_f64, patch, power_of_two};
use crate::numeric::{Bracket, DoubleWord, polynomial};

/// `1 / sqrt x` to 10 bits, for a positive normal `x`.
///
/// Halving the bits halves the logarithm. With this offset, `x y^2` lies in `[3/4, 27/32]`, the narrowest that it can.
#[inline(always)]
fn rsqrt_from_bits<L: Lanes>(x: L) -> L {
    let offset = x.splat_bits((6 * L::Float::BIAS as u64 - 1) << (L::Float::FRACTION_BITS - 2));
    let y = L::from_bits(offset - (x.to_bits() >> 1));
    y * polynomial(x * y * y, RSQRT.of::<L>())
}

/// `y` is cut so short that its square is exact, even where that is subnormal.
///
/// Budget, in ULP: the series 0.08, the last step 0.5.
#[inline(always)]
fn rsqrt_of_normal<L: Lanes>(x: L) -> L {
    let dropped = PerType { f32: 14, f64: 28 }.of::<L>();
    let y = L::from_bits(rsqrt_from_bits(x).to_bits() >> dropped << dropped);
    let e = (-x).mul_add(y * y, 1.0);
    (y * e).mul_add(polynomial(e, RSQRT_CORRECTION.of::<L>()), y)
}

/// It needs no division or square root, which are slow on many CPUs. The rare path scales up a subnormal `x`.
#[inline(always)]
pub fn rsqrt<L: Lanes>(x: L) -> L {
    let [result] = L::patch(
        [rsqrt_of_normal(x)],
        !x.is_positive_normal(),
        #[inline(always)]
        || {
            let root = rsqrt_of_normal(x * power_of_two(64)) * power_of_two(32);
            [root
                .replace_if(x.eq(0.0), x.splat(f64::INFINITY).copysign(x))
                .replace_if(x.eq(f64::INFINITY), 0.0)
                .replace_if(x.lt(0.0), f64::NAN)]
        },
    );
    result
}

/// Budget, in ULP: the rounded `x y` 0.5, the series 0.08, the last step 0.5.
#[inline(always)]
pub fn fast_rsqrt<L: NativeLanes>(x: L) -> L {
    let y = match x.rsqrt_estimate() {
        Some(estimate) => estimate,
        None => rsqrt_from_bits(x),
    };
    let e = (-x * y).mul_add(y, 1.0);
    (y * e).mul_add(polynomial(e, RSQRT_CORRECTION.of::<L>()), y)
}

/// The step `y e / 2` is good to `2^-20` of itself. No result is within an `f64`'s ULP of a midpoint.
#[inline(always)]
pub fn nearest_rsqrt<L: NativeLanes>(x: L) -> L {
    let y = fast_rsqrt(x);
    let root = DoubleWord::two_product(x, y);
    let twice_step = y * (-root.lo).mul_add(y, (-root.hi).mul_add(y, 1.0));
    let margin = power_of_two(-18);
    let bracket = Bracket { first: twice_step.mul_add(0.5 - margin, y), second: twice_step.mul_add(0.5 + margin, y) };
    patch!(bracket.first, !(bracket.is_certain() & x.is_positive_normal()), in_f64!(|x| rsqrt(x)))
}
