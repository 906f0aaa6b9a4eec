//! `pow` and `cbrt`.

use super::{bracket, decided, slow};
use crate::kernels::power::{cbrt_with_step, with_special_cases};
use crate::kernels::{EXP_NORMAL_LIMIT, MIN_SIGNIFICAND, PreciseExp, half_log};
use crate::lanes::{Lanes, patch, power_of_two};
use crate::numeric::DoubleWord;

/// The [exponential in two words](PreciseExp) of `y ln |x|`, from the accurate tier's logarithm. The rare path gives signs,
/// overflow and underflow. Only subnormal numbers and the last binades before overflow are not covered.
///
/// Budget: the exponential 12, and of `y` times the logarithm's second word, that word 10 and the product 2.
#[inline(always)]
pub fn pow<L: Lanes>(x: L, y: L) -> L {
    let (a, twice) = (x.abs(), y + y);
    let log = half_log(a.frexp_normal_from(MIN_SIGNIFICAND.f64));
    let small = twice * log.lo;
    let exponent = twice.mul_add(log.hi, small);
    let exp = PreciseExp::of_double_word(DoubleWord { hi: exponent, lo: twice.mul_add(log.hi, -exponent) + small });
    let value = exp.significand();
    let bracket = bracket(value, value.hi.mul_add(exponent.abs().mul_add(LOG_SHARE, small.abs()), value.lo.abs()));
    let (usual, is_certain) =
        (exp.reconstruct(bracket.first), bracket.is_certain() & exponent.abs().lt(EXP_NORMAL_LIMIT.f64));
    patch!(usual, !(is_certain & x.is_positive_normal()), {
        let (overflows, vanishes) = (exponent.gt(710.0), exponent.lt(-746.0));
        let magnitude = usual.replace_if(overflows, f64::INFINITY).replace_if(vanishes, 0.0);
        let is_known = (is_certain | overflows | vanishes) & a.is_positive_normal();
        with_special_cases(x, y, magnitude.patch_one_by_one(!is_known, [a, y], slow::pow))
    })
}

/// The logarithm's errors of second order, as a share of it.
const LOG_SHARE: f64 = power_of_two(-32);

/// The accurate result and a Newton step, which is good to `5 u`. It covers the numbers whose residual is normal.
#[inline(always)]
pub fn cbrt<L: Lanes>(x: L) -> L {
    let a = x.abs();
    let value = cbrt_with_step(a);
    decided(bracket(value, value.lo.abs()), a.gt(power_of_two(-900)) & a.lt(f64::INFINITY), [a], slow::cbrt).mulsign(x)
}
