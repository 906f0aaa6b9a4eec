//! `sin`, `cos` and `sincos` in the fast tier: the [accurate](super::sin_cos) reductions in one word, with no path for
//! huge arguments. The range is `|x|` up to 32768 in `f32` and `1e9` in `f64`.

use super::quadrant::apply_quadrant;
use super::reduction::{multiple_for_cos, multiple_for_sin, sign_of_sin, subtract_multiple};
use super::tables::{COS, FAST_SIN, SIN, TWO_OVER_PI};
use crate::lanes::Lanes;
use crate::numeric::{bit_as_sign, nearest_integer, polynomial};

/// `|x|` less the nearest multiple of `pi`, and one polynomial. Budget: 2.5 ULP.
#[inline(always)]
pub fn fast_sin<L: Lanes>(x: L) -> L {
    let a = x.abs();
    let (n, half_turns) = multiple_for_sin(a);
    let sign = sign_of_sin(x, half_turns);
    fast_sin_of_reduced(subtract_multiple(a, n, 2.0)).mulsign(sign)
}

/// The sine of `|x|` less the nearest odd multiple of `pi / 2`. Budget: 2.5 ULP.
#[inline(always)]
pub fn fast_cos<L: Lanes>(x: L) -> L {
    let a = x.abs();
    let (multiple, half_turns) = multiple_for_cos(a);
    fast_sin_of_reduced(subtract_multiple(a, multiple, 2.0)).mulsign(bit_as_sign(half_turns, 0))
}

/// The accurate tier's polynomials on a one-word `r`. Budget, in ULP: `r` 1.8, the polynomials 0.5, the last step 0.5.
/// Total 2.8.
#[inline(always)]
pub fn fast_sincos<L: Lanes>(x: L) -> [L; 2] {
    let a = x.abs();
    let (n, quadrant) = nearest_integer(a, TWO_OVER_PI.of::<L>(), 0);
    let r = subtract_multiple(a, n, 1.0);
    let z = r * r;
    let sin = (r * z).mul_add(polynomial(z, SIN.of::<L>()), r);
    let cos = z.mul_add(z.mul_add(polynomial(z, COS.of::<L>()), -0.5), 1.0);
    apply_quadrant(x, quadrant, sin, cos)
}

/// One polynomial on `[-pi / 2, pi / 2]`, clamped to `[-1, 1]` since callers go on to take `acos` or a root of `1 -
/// s^2`.
///
/// Budget, in ULP: `r` 1.8 or the cubic term 2, never both; the last step 0.5.
#[inline(always)]
fn fast_sin_of_reduced<L: Lanes>(r: L) -> L {
    let z = r * r;
    (r * z).mul_add(polynomial(z, FAST_SIN.of::<L>()), r).clamp_magnitude(1.0)
}
