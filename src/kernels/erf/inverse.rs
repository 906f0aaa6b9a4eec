//! `erfinv`, `erfcinv` and `normcdfinv`. With `w = -ln(1 - y^2)`, `erfinv y = y G(w)` for a `G` that is smooth from the
//! centre to the far tails, as Giles found ("Approximating the erfinv function", 2010). `G` is a piecewise polynomial.
//! For `q = 1 - y`, `1 - y^2` is `q (2 - q)`, so a tail loses nothing.
//!
//! Budget, in ULP: the logarithm 0.06, the distance from a piece's centre 0.2, the polynomial 0.14, the last step 0.5.
//! Total 0.9. Rare paths take the far tails, a tiny `y` and the ends of the domain.

use super::tables::{ERFINV, FAR_ERFINV, HALF_ROOT_PI, ROOT_TWO};
use crate::kernels::log_in_two_parts;
use crate::lanes::{Lanes, PerType, patch};
use crate::numeric::{DoubleWord, TINY, mul_tiny, piece_of_binade};

/// The pieces are parts of the binades of `w` plus this.
const SHIFT: f64 = 4.0;
/// There are `2^this` pieces in a binade.
const INDEX_BITS: PerType<u32> = PerType { f32: 1, f64: 2 };
/// Where that sum leaves the first table.
const FAR: f64 = 64.0;

/// `y G(w)`, with `1 - y^2` in two words. Budget: 0.9 ULP.
#[inline(always)]
pub fn erfinv<L: Lanes>(y: L) -> L {
    let square = DoubleWord::two_product(y, y);
    let rest = DoubleWord::fast_two_sum(y.splat(1.0), -square.hi);
    let rest = DoubleWord::fast_two_sum(rest.hi, rest.lo - square.lo);
    let (factor, a) = (factor(rest), y.abs());
    patch!(y.mul_add(factor.hi, y * factor.lo), !(a.gt(TINY) & a.lt(1.0)), {
        L::select(a.lt(1.0), mul_tiny(a, HALF_ROOT_PI.of::<L>()).mulsign(y), beyond_domain(y, -a + 1.0))
    })
}

/// `erfinv(1 - q)`, with the difference in two words and the same budget.
#[inline(always)]
pub fn erfcinv<L: Lanes>(q: L) -> L {
    of_complement(q, DoubleWord::fast_two_sum(q.splat(1.0), -q))
}

/// `-sqrt(2) erfcinv(2p)`, rounded once, with the same budget.
#[inline(always)]
pub fn normcdfinv<L: Lanes>(p: L) -> L {
    let y = DoubleWord::fast_two_sum(p.splat(-1.0), p + p);
    of_complement(p + p, y.mul_unnormalised(DoubleWord::constant(p, ROOT_TWO.of::<L>())))
}

/// `G` times `scaled`, which is a multiple of `1 - q`.
#[inline(always)]
fn of_complement<L: Lanes>(q: L, scaled: DoubleWord<L>) -> L {
    let tail = q.min(-q + 2.0);
    let rest = DoubleWord::fast_two_fma(-tail, tail, tail + tail);
    patch!(factor(rest).mul_rounded(scaled), !tail.gt(0.0), beyond_domain(scaled.hi, tail))
}

/// `G`, given `1 - y^2`.
#[cfg_attr(not(debug_assertions), inline(always))]
fn factor<L: Lanes>(rest: DoubleWord<L>) -> DoubleWord<L> {
    let log = log_in_two_parts(rest.hi, rest.lo / rest.hi);
    let shifted = -log.rounded().min(0.0) + SHIFT;
    let (index, centre) = piece_of_binade(shifted, INDEX_BITS.of::<L>());
    let d = (-log.hi - (centre - SHIFT)) - log.lo;
    let near = ERFINV.eval_double_word(index, d);
    let [hi, lo] = L::patch(
        [near.hi, near.lo],
        shifted.ge(FAR),
        #[inline(always)]
        || {
            let far = FAR_ERFINV.eval_double_word(index, d);
            [far.hi, far.lo]
        },
    );
    DoubleWord { hi, lo }
}

/// Infinity with the sign of `y` at an end of the domain, where `rest` is zero, and NaN beyond.
#[inline(always)]
fn beyond_domain<L: Lanes>(y: L, rest: L) -> L {
    y.splat(f64::NAN).replace_if(rest.eq(0.0), y * f64::INFINITY)
}
