//! `erfcx x = e^(x^2) erfc x`, which is smooth and falls slowly: a piecewise polynomial from 0 to 14 (f32) or 29 (f64).
//!
//! Rare paths take a larger `x` by an asymptotic expansion, and a negative one by reflection. The budget is 0.92 ULP.
//! `erfc` and `normcdf` use the polynomial too.

use super::tables::{ERFCX, FAR_ERFCX, TWO_OVER_ROOT_PI};
use crate::kernels::exp_of_double_word;
use crate::lanes::{Lanes, PerType};
use crate::numeric::{DoubleWord, piece_of_binade, polynomial};

/// Within the last piece, and past where `erfc` rounds to zero.
pub(super) const PIECES_END: PerType<f64> = PerType { f32: 14.0, f64: 29.0 };
/// The pieces are equal parts of the binades of `a` plus this.
const SHIFT: PerType<f64> = PerType { f32: 1.0, f64: 2.0 };
/// There are `2^this` of them in a binade.
const INDEX_BITS: PerType<u32> = PerType { f32: 1, f64: 2 };

/// The pieces, then `(1 + w P(w)) / (x sqrt(pi))` with `w = 1 / x^2`. For a negative `x` it is `2 e^(x^2) - erfcx |x|`.
///
/// Budget, in ULP: the pieces 0.22, the exponential 0.2, the last sum 0.5. Total 0.92.
#[inline(always)]
pub fn erfcx<L: Lanes>(x: L) -> L {
    let a = x.abs().min(PIECES_END.of::<L>());
    let near = precise_erfcx(a);
    let result = L::patch(
        [near.hi],
        x.lt(0.0),
        #[inline(always)]
        || {
            let (exp, reduced) = exp_of_double_word(DoubleWord::two_product(a, a));
            // Below `2^-80` of the exponential, the second term is negligible.
            let mirrored = near.mul_pow2((-reduced.n).max(-80.0).exp2_of_integer());
            [(exp.mul_pow2(x.splat(2.0)) - mirrored).hi.ldexp(reduced.n)]
        },
    );
    let [result] = L::patch(
        result,
        x.gt(PIECES_END.of::<L>()),
        #[inline(always)]
        || {
            let (m, k) = x.frexp_normal_from(1.0);
            let leading =
                DoubleWord::constant(x, TWO_OVER_ROOT_PI.of::<L>()).div_unnormalised(DoubleWord::exact(m + m));
            let w = x.splat(1.0) / (x * x);
            let far = leading.hi + (leading.hi * w).mul_add(polynomial(w, FAR_ERFCX.of::<L>()), leading.lo);
            [far.ldexp(-k).replace_if(x.eq(f64::INFINITY), 0.0)]
        },
    );
    result
}

/// `erfcx a` to a relative `0.22 u`, normalised, for `a` from 0 to [`PIECES_END`].
#[inline(always)]
pub(super) fn precise_erfcx<L: Lanes>(a: L) -> DoubleWord<L> {
    let (index, shifted_centre) = piece_of_binade(a + SHIFT.of::<L>(), INDEX_BITS.of::<L>());
    let centre = shifted_centre - SHIFT.of::<L>();
    let d = DoubleWord::fast_two_sum(-centre, a);
    let value = ERFCX.eval_double_word(index, d.hi);
    DoubleWord::fast_two_sum(value.hi, d.lo.mul_add(ERFCX.slope::<L>(index), value.lo))
}
