//! `erfc`. Up to about 8 it comes from the [grid](super::grid), and for a negative `x` it is `2 - erfc |x|`. The budget
//! is 0.85 ULP, and 2.1 in the fast tier.
//!
//! Past the grid, both tiers have a rare path: `erfc x = e^(-x^2) erfcx x` with an exact square, at 0.92 ULP. The
//! `nearest` tier runs the accurate kernel in `f64`.

use super::direct::erf;
use super::erfcx::{PIECES_END, precise_erfcx};
use super::grid::{GRID_END, GridReduction};
use super::tail::gaussian_tail;
use crate::kernels::nearest_f64::return_if_f64;
use crate::lanes::{Lanes, PerType, in_f64, patch};
use crate::numeric::{DoubleWord, break_f32_tie};

/// From here down, `erfc` rounds to 2.
const SATURATION_LIMIT: f64 = -6.0;

/// The grid, and the exponential past its end. Budget, in ULP: the grid 0.35, the last sum 0.5. Total 0.85.
#[inline(always)]
pub fn erfc<L: Lanes>(x: L) -> L {
    let [value, rest] = GridReduction::new(x.max(SATURATION_LIMIT).abs()).erfc();
    let mirrored = DoubleWord::fast_two_sum(x.splat(2.0), -value);
    let [result] = L::patch(
        [(value + rest).replace_if(x.is_sign_negative(), mirrored.hi + (mirrored.lo - rest))],
        x.gt(GRID_END),
        #[inline(always)]
        || [far_erfc(x)],
    );
    result
}

/// The grid in one word, and the exponential past its end. Budget: 2.1 ULP.
#[inline(always)]
pub fn fast_erfc<L: Lanes>(x: L) -> L {
    /// Just inside where the result is a normal number. Above it the result is zero.
    const HIGHEST: PerType<f64> = PerType { f32: 9.0, f64: 26.5 };
    let tail = GridReduction::new(x.abs()).fast_erfc();
    patch!(tail.replace_if(x.is_sign_negative(), -tail + 2.0), |x| > GRID_END, {
        let far = far_erfc(x.min(HIGHEST.of::<L>())).replace_if(x.gt(HIGHEST.of::<L>()), 0.0);
        far.replace_if(x.is_sign_negative(), 2.0)
    })
}

/// Past 11 the result rounds to zero, and clamping keeps the `f64` from underflowing, which is slow. Near zero,
/// where the results crowd around 1, `1 - erf x` has the further bits that break a tie.
#[inline(always)]
pub fn nearest_erfc<L: Lanes>(x: L) -> L {
    return_if_f64!(erfc(x));
    in_f64!(|x| {
        let result = erfc(x.min(11.0));
        break_f32_tie!(result, |midpoint| (result - midpoint).replace_if(x.abs().lt(0.25), (-midpoint + 1.0) - erf(x)))
    })
}

#[inline(always)]
fn far_erfc<L: Lanes>(x: L) -> L {
    let a = x.abs().min(PIECES_END.of::<L>());
    let (tail, n) = gaussian_tail(DoubleWord::two_product(a, a), precise_erfcx(a));
    tail.rounded().ldexp(n)
}
