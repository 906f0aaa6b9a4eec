//! The [exponential in two words](super::exp_precise), rounded once for any argument: the `nearest` tier of `exp`,
//! `exp2` and `exp10`, and the rare path of some accurate kernels.

use super::exp_precise::{ERROR, PreciseExp};
use super::{Base, EXP_NORMAL_LIMIT, EXP_SATURATION_LIMIT, exp_minus};
use crate::lanes::{Float, Lanes, in_f64, patch, power_of_two};
use crate::numeric::{Bracket, DoubleWord, MultiWord, narrowable};

/// `base^x`, correctly rounded. An `f32` in doubt goes through two words of `f64`, which leave none.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn nearest_exp_in_base<L: Lanes>(x: L, base: Base) -> L {
    let exp = PreciseExp::new(x, base);
    let bracket = Bracket::around(exp.significand(), ERROR.of::<L>());
    let is_normal = x.abs().lt(EXP_NORMAL_LIMIT.of::<L>() * base.log_of_e::<L>()[0]);
    patch!(
        exp.table.reconstruct(bracket.first),
        !(bracket.is_certain() & is_normal),
        in_f64!(|x| if const { L::Float::WIDTH == 32 } {
            narrowable(PreciseExp::new(x.clamp_magnitude(EXP_SATURATION_LIMIT.f32), base).value())
        } else {
            slow_exp(x, base)
        })
    )
}

/// `base^x` for any `x`, rounded once from a value that is lowered by its error bound. Budget: 0.501 ULP.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn rounded_precise_exp<L: Lanes>(x: L, base: Base) -> L {
    let exp = AnyExp::new(x, base);
    exp.reconstruct(exp.biased.first)
}

/// `base^x` in `f64` lanes, correctly rounded. Three words decide what two leave in doubt.
#[cfg_attr(not(debug_assertions), inline(always))]
fn slow_exp<W: Lanes<Float = f64>>(x: W, base: Base) -> W {
    let exp = AnyExp::new(x, base);
    exp.reconstruct(exp.biased.decide(
        #[cfg_attr(not(debug_assertions), inline(always))]
        |biased| {
            let midpoint = DoubleWord { hi: biased.hi - exp.bias, lo: biased.lo };
            exp_minus(base.natural_exponent(MultiWord::exact(exp.x)), exp.n, midpoint).hi
        },
    ))
}

/// The exponential of any argument, with its significand rounded as a result of that size must be.
struct AnyExp<L> {
    /// The argument, clamped.
    x: L,
    n: L,
    /// For a subnormal result, the smallest normal number over `2^n`. A sum with it has the result's last place.
    bias: L,
    biased: Bracket<L>,
}

impl<L: Lanes> AnyExp<L> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn new(x: L, base: Base) -> Self {
        // 0.6 of the limit is 120 or 900. That is enough with no factor to follow, since `e^x` vanishes by -104 or
        // -746.
        let x = x.clamp_magnitude(EXP_SATURATION_LIMIT.of::<L>() * 0.6 * base.log_of_e::<L>()[0]);
        let exp = PreciseExp::new(x, base);
        let (value, n) = (exp.significand().normalised(), exp.table.n.floor());
        // In units of `2^n`. The clamp keeps it a float, and acts only on a result that is normal or vanishes.
        let min_normal = (-n + f64::from(1 - L::Float::BIAS)).clamp_magnitude(60.0).exp2_of_integer();
        let bias = x.splat(0.0).replace_if(value.hi.lt(min_normal), min_normal);
        let sum = DoubleWord::fast_two_sum(bias, value.hi);
        // The second word of the sum is rounded at the precision of the bias.
        let size = bias.mul_add(power_of_two(-2 * L::Float::FRACTION_BITS as i32) / ERROR.of::<L>(), value.hi);
        let biased = Bracket::new(DoubleWord { hi: sum.hi, lo: sum.lo + value.lo }, ERROR.of::<L>(), size);
        Self { x, n, bias, biased }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn reconstruct(&self, biased: L) -> L {
        (biased - self.bias).ldexp(self.n)
    }
}
