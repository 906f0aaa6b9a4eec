//! `erf` and `erfc`, from the accurate tier's grid of values and slopes. With `|x| = c + d`, `p = 2cd` and `z = d^2`,
//!
//! ```text
//! f(c + d) = f(c) + f'(c) d B,  where B = 1 - p / 2 + p^2 / 6 + p^3 P0(p) + z P1(p) + ... + z^4 P4(p)
//! ```
//!
//! `p` is exact and at most 1/8, and the first three terms of `B` are in two words.

use super::tables::{FAR_ERFC, GAUSSIAN_SERIES, SIXTH};
use super::{bracket, decided, slow};
use crate::kernels::PreciseExp;
use crate::kernels::erf::{GRID_END, GridReduction};
use crate::lanes::{Lanes, power_of_two};
use crate::numeric::{Bracket, DoubleWord, polynomial};

/// From here on `erf` rounds to 1.
const SATURATION_LIMIT: f64 = 6.0;

/// It covers zero, and the arguments whose second words do not underflow.
#[inline(always)]
pub fn erf<L: Lanes>(x: L) -> L {
    let a = x.abs();
    let grid = GridReduction::new(a.min(SATURATION_LIMIT));
    let (value, size) = from_point(a.min(SATURATION_LIMIT), grid, grid.point_of_erf());
    decided(bracket(value, size), a.gt(power_of_two(-900)) | a.eq(0.0), [a], slow::erf).mulsign(x)
}

/// For a negative `x` it is `2 - erfc |x|`. It covers the arguments whose results are well above the subnormal numbers.
#[inline(always)]
pub fn erfc<L: Lanes>(x: L) -> L {
    let a = x.max(-SATURATION_LIMIT).abs();
    let grid = GridReduction::new(a);
    let (tail, size) = from_point(a, grid, grid.point_of_erfc());
    let leading = DoubleWord::fast_two_sum(-x.splat(1.0).mulsign(x) + 1.0, tail.hi.mulsign(x));
    let near = bracket(DoubleWord { hi: leading.hi, lo: leading.lo + tail.lo.mulsign(x) }, size);
    let [first, second] = L::patch(
        [near.first, near.second],
        x.gt(GRID_END),
        #[inline(always)]
        || {
            L::in_f64(
                [x],
                #[inline(always)]
                |[x]| far_erfc(x),
            )
        },
    );
    decided(Bracket { first, second }, x.lt(26.5), [x], slow::erfc)
}

/// The value, and a size that bounds what the terms of `B` past `p^2` add to it. They may cancel.
///
/// Budget: the polynomials 4, the products 4, the sums 5.
#[inline(always)]
fn from_point<L: Lanes>(a: L, grid: GridReduction<L>, [value, slope]: [DoubleWord<L>; 2]) -> (DoubleWord<L>, L) {
    let d = grid.d;
    let (p, z) = ((a - d) * (d + d), d * d);
    let mut of_z = polynomial(p, GAUSSIAN_SERIES[4]);
    for power in (1..4).rev() {
        of_z = of_z.mul_add(z, polynomial(p, GAUSSIAN_SERIES[power]));
    }
    let inner = DoubleWord::fast_two_fma(p, p.splat(SIXTH[0]), p.splat(-0.5));
    let inner_lo = p.mul_add(p.mul_add(polynomial(p, GAUSSIAN_SERIES[0]), SIXTH[1]), inner.lo);
    let factor = DoubleWord::fast_two_fma(p, inner.hi, p.splat(1.0));
    let factor_lo = z.mul_add(of_z, p.mul_add(inner_lo, factor.lo));

    let step = DoubleWord::two_product(slope.hi, d);
    let leading = DoubleWord::fast_two_fma(step.hi, factor.hi, value.hi);
    let small = slope.lo.mul_add(d, step.lo).mul_add(factor.hi, value.lo + leading.lo);
    let size = step.hi.abs() * (p * p).mul_add(1.0 / 175.0, z * 0.37);
    (DoubleWord { hi: leading.hi, lo: step.hi.mul_add(factor_lo, small) }, size)
}

/// The ends of the bracket of `e^(-x^2) G(1 / x^2) / x`. The exponential is good to `2^-68`, and `G` to `2^-67`.
#[inline(always)]
fn far_erfc<L: Lanes<Float = f64>>(x: L) -> [L; 2] {
    let exp = PreciseExp::of_double_word(-DoubleWord::two_product(x, x));
    let inverse = DoubleWord::exact(x.splat(1.0)).div_unnormalised(DoubleWord::exact(x));
    let factor = FAR_ERFC.eval(inverse.mul_unnormalised(inverse)).mul_unnormalised(inverse);
    let bracket = Bracket::around(exp.significand().normalised().mul_unnormalised(factor), power_of_two(-66));
    [exp.reconstruct(bracket.first), exp.reconstruct(bracket.second)]
}
