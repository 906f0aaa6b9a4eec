//! `erf`, by expansions around equally spaced points, or by a rational function. The first point is zero, so nothing
//! cancels there.
//!
//! | Kernel | Method | Budget |
//! |---|---|---|
//! | `accurate` in `f32` | A piecewise polynomial | 0.81 ULP |
//! | `accurate` in `f64` | The [grid](super::grid) | 0.6 ULP |
//! | `fast` on AVX-512 | A piecewise polynomial, in one word | 2.7 ULP |
//! | `fast` in `f32` elsewhere | [`erf_by_half_angle`] | 3.5 ULP |
//! | `fast` in `f64` elsewhere | The grid, in one word | 3 ULP |
//! | `nearest` | The grid in two words, and then the accurate kernel in `f64` | A relative `2^-34`, before rounding |
//!
//! For a tiny `x`, the accurate tier's rare path gives `2x / sqrt(pi)`.

use super::grid::GridReduction;
use super::tables::{ERF, ERF_HALF_ANGLE, ERF_STEP, TWO_OVER_ROOT_PI};
use crate::kernels::nearest_f64::return_if_f64;
use crate::lanes::{Float, Lanes, NativeLanes, PerType, in_f64, patch, power_of_two};
use crate::numeric::{Bracket, TINY, mul_tiny, piece_by_step, polynomial};

/// Within the last piece, and past where the result rounds to 1.
const SATURATION_LIMIT: PerType<f64> = PerType { f32: 3.98, f64: 6.05 };

/// The grid in f64, whose pieces are too many for most registers. In f32 the pieces, with this budget in ULP: the terms
/// past the linear one 0.25, the fit 0.06, the last sum 0.5. Total 0.81.
#[inline(always)]
pub fn erf<L: Lanes>(x: L) -> L {
    let (index, d) = reduce(x);
    let [magnitude] = L::patch(
        [if L::Float::WIDTH == 64 { reduce_on_grid(x).erf() } else { ERF.eval_double_word(index, d) }.rounded()],
        x.abs().lt(TINY),
        #[inline(always)]
        || [mul_tiny(x.abs(), TWO_OVER_ROOT_PI.of::<L>())],
    );
    magnitude.mulsign(x)
}

/// The pieces where a look-up is cheap, with this budget in ULP: the first two coefficients 1.3, the last two steps
/// 1.4. Total 2.7.
#[inline(always)]
pub fn fast_erf<L: NativeLanes>(x: L) -> L {
    if const { !L::HAS_FAST_LOOKUP } {
        return if const { L::Float::WIDTH == 32 } {
            erf_by_half_angle(x)
        } else {
            reduce_on_grid(x).fast_erf().mulsign(x)
        };
    }
    let (index, d) = reduce(x);
    ERF.eval(index, d).mulsign(x)
}

/// The grid in two words, tested against its relative error in `f32`.
#[inline(always)]
pub fn nearest_erf<L: Lanes>(x: L) -> L {
    return_if_f64!(erf(x));
    let bracket = Bracket::around(reduce_on_grid(x).erf(), power_of_two(-34));
    patch!(bracket.first.mulsign(x), !(bracket.is_certain() & x.abs().gt(TINY)), in_f64!(|x| erf(x)))
}

/// In `f32`, as `2s / (1 + s^2)` for a rational `s = a / b`. That is flat where `s` nears 1, so there it damps the errors
/// of `a` and `b`, which a rational function for `erf` itself would not.
///
/// The error is largest near zero, where `a`, `b`, the numerator and the denominator are each rounded once. Their worst
/// cases do not coincide, and the bound rests on running every argument.
#[inline(always)]
fn erf_by_half_angle<L: Lanes>(x: L) -> L {
    /// Past where `erf` rounds to 1, and where the roundings below give just that.
    const LIMIT: f64 = 3.97;
    let x = x.clamp_magnitude(LIMIT);
    let z = x * x;
    let a = (x * z).mul_add(polynomial(z, &ERF_HALF_ANGLE.denominator[1..]), x);
    let b = polynomial(z, ERF_HALF_ANGLE.numerator);
    ((a + a) * b / b.mul_add(b, a * a)).clamp_magnitude(1.0)
}

/// The piece, and the exact distance from its centre.
#[inline(always)]
fn reduce<L: Lanes>(x: L) -> (L::Bits, L) {
    piece_by_step(x.abs().min(SATURATION_LIMIT.of::<L>()), ERF_STEP.of::<L>())
}

#[inline(always)]
fn reduce_on_grid<L: Lanes>(x: L) -> GridReduction<L> {
    GridReduction::new(x.abs().min(SATURATION_LIMIT.of::<L>()))
}
