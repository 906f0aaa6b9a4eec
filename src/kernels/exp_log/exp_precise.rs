//! An exponential in two words, with a dozen bits or more beyond the type's precision, and its correct rounding.
//!
//! It has the table of [`TableExp`]. The reduced argument `r` and `r + r^2 / 2` are kept in two words, so the first term
//! to be rounded is the cubic one, which is under `2^-16` in f32 and `2^-19` in f64.

use super::tables::{LN_2, LOG2_E, LOG10_2, PRECISE_EXPM1};
use super::{Base, EXP_NORMAL_LIMIT, EXP_SATURATION_LIMIT, TableExp, exp_minus};
use crate::lanes::{Float, Lanes, PerType, in_f64, patch, power_of_two};
use crate::numeric::{Bracket, DoubleWord, MultiWord, narrowable, polynomial};

/// Of [`PreciseExp::significand`]. In units of `2^-40` in f32 and `2^-72` in f64: the cubic term's roundings 3, the fit
/// 2, three sums and the rounding test 3. In f32, the square of `r_lo` adds 10 in base ten.
const ERROR: PerType<f64> = PerType { f32: power_of_two(-35), f64: power_of_two(-68) };

/// `2^floor(n) * entry * (1 + expm1)`, with `n` and `entry` from the table.
#[derive(Clone, Copy)]
pub struct PreciseExp<L> {
    table: TableExp<L>,
    expm1: DoubleWord<L>,
}

impl<L: Lanes> PreciseExp<L> {
    /// `base^x`. Taking away the leading word of a multiple of `log 2` is exact.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new(x: L, base: Base) -> Self {
        let [hi, lo] = match base {
            Base::E => return Self::of_double_word(DoubleWord { hi: x, lo: x.splat(-0.0) }),
            Base::Two => [1.0, 0.0],
            Base::Ten => LOG10_2.of::<L>(),
        };
        let (table, [ln_hi, ln_lo]) = (TableExp::nearest(x, 1.0 / hi), base.ln::<L>());
        let d = table.n.mul_add(-hi, x);
        let (r, small) = (DoubleWord::two_product(d, x.splat(ln_hi)), d.mul_add(ln_lo, table.r));
        Self::of_reduced(table, r.hi, r.lo + if lo == 0.0 { small } else { table.n.mul_add(-lo * ln_hi, small) })
    }

    /// `e^(x.hi + x.lo)`, where `x.lo` is an ULP of `x.hi` at most. Adding a constant -0 costs nothing.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn of_double_word(x: DoubleWord<L>) -> Self {
        let (table, [hi, lo]) = (TableExp::nearest(x.hi, LOG2_E.of::<L>()[0]), LN_2.of::<L>());
        Self::of_reduced(table, table.n.mul_add(-hi, x.hi), table.n.mul_add(-lo, table.r + x.lo))
    }

    /// `r_lo` enters as the factor `1 + r_lo`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn of_reduced(table: TableExp<L>, r: L, r_lo: L) -> Self {
        let half = r * 0.5;
        let quadratic = DoubleWord::fast_two_fma(half, r, r);
        let cubic = (r * r * r).mul_add(polynomial(r, PRECISE_EXPM1.of::<L>()), quadratic.lo);
        Self { table, expm1: DoubleWord { hi: quadratic.hi, lo: r_lo.mul_add(quadratic.hi + cubic, r_lo + cubic) } }
    }

    /// `offset + scale * expm1`, where `offset.hi` is zero or well above the product.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn scaled(self, scale: L, offset: DoubleWord<L>) -> DoubleWord<L> {
        let leading = DoubleWord::fast_two_fma(scale, self.expm1.hi, offset.hi);
        DoubleWord { hi: leading.hi, lo: scale.mul_add(self.expm1.lo, leading.lo + offset.lo) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn times(self, scale: L) -> DoubleWord<L> {
        self.scaled(scale, DoubleWord { hi: scale, lo: scale.splat(-0.0) })
    }

    /// The exponential over `2^floor(n)`. Here and below, `lo` is as large as the cubic term.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn significand(self) -> DoubleWord<L> {
        self.times(self.table.entry)
    }

    /// The exponential, if it is well within the normal numbers.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn value(self) -> DoubleWord<L> {
        self.times(self.table.reconstruct(self.table.entry))
    }

    /// The same less 1, to a relative `2^-33` in f32 and `2^-63` in f64. At `n = 0` it is `expm1` itself.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn minus_one(self) -> DoubleWord<L> {
        let scale = self.table.reconstruct(self.table.entry);
        self.scaled(scale, DoubleWord::two_sum(scale, scale.splat(-1.0)))
    }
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
        let x = x.clamp_magnitude(EXP_SATURATION_LIMIT.of::<L>() * 0.6 * base.log_of_e::<L>()[0]);
        let exp = PreciseExp::new(x, base);
        let (value, n) = (exp.significand().normalised(), exp.table.n.floor());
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
