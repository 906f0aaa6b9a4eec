//! `gelu x = x normcdf(x)`.
//!
//! In `f32`, from -10.25 up, `log2 normcdf(x)` is a polynomial around each multiple of 1/2, and a table gives the power
//! of two. So nothing cancels in the negative tail, and there is no division. The budget is 0.9 ULP, and 3.3 in the
//! fast tier. Further down, and in `f64`, it is `x` times [`normal_tail`] or its complement, for a budget of 0.95 ULP.
//!
//! Where a look-up is slow, the fast tier divides an exponential by a rational function instead.

use core::array;

use super::tables::{
    EXP2_MINUS_ONE, FAST_EXP2_MINUS_ONE, GAUSSIAN_POWER, GAUSSIAN_STEP, LOG2_NORMCDF, LOG2_NORMCDF_ROWS, MILLS,
    MILLS_SLOPE,
};
use crate::kernels::{TableExp, complement_of_tail, normal_tail};
use crate::lanes::{Float, Lanes, NativeLanes, PerType, Table, patch};
use crate::numeric::{piece_by_step, polynomial};

/// The pieces reach 1/4 past their centres, which run from -10 to 5.5. Above them, `normcdf` rounds to 1.
const PIECES_START: f64 = -10.25;
const PIECES_END: f64 = 5.74;
/// The end of the fast range, where the result is still normal. Below it the result is -0.
const LOWEST: PerType<f64> = PerType { f32: -10.0, f64: -37.0 };

/// The pieces where they serve, at 0.9 ULP, and otherwise the tail, at 0.95.
#[inline(always)]
pub fn gelu<L: Lanes>(x: L) -> L {
    if const { L::Float::WIDTH == 64 } {
        gelu_by_tail(x)
    } else {
        patch!(gelu_by_pieces(x), x.lt(PIECES_START), gelu_by_tail(x))
    }
}

/// By the pieces, it omits the table's rounding errors and a term of `2^r`. Budget, in ULP: the table 0.7, the pieces
/// and `2^r` 1.1, the two products 1.5. In `f64` it is the accurate kernel.
#[inline(always)]
pub fn fast_gelu<L: NativeLanes>(x: L) -> L {
    if const { L::Float::WIDTH == 32 && !L::HAS_FAST_LOOKUP } {
        return gelu_by_mills_ratio(x);
    }
    let result = if const { L::Float::WIDTH == 64 } {
        gelu_by_tail(x.max(LOWEST.f64))
    } else {
        let (table, r) = reduce(x.min(PIECES_END));
        x * table.reconstruct(table.entry.mul_add(r * polynomial(r, FAST_EXP2_MINUS_ONE), table.entry))
    };
    result.replace_if(x.lt(LOWEST.of::<L>()), -0.0)
}

/// Budget, in ULP: the pieces 0.15, `r` 0.08, `2^r - 1` and the small product 0.17, the last step 0.5.
#[inline(always)]
fn gelu_by_pieces<L: Lanes>(x: L) -> L {
    let clamped = x.min(PIECES_END);
    let (table, r) = reduce(clamped);
    let (scale, growth) = (table.reconstruct(table.entry), r.mul_add(polynomial(r, EXP2_MINUS_ONE), table.r));
    x.mul_add(scale, clamped * scale * growth).copysign(x)
}

/// In `f32`: `max(x, 0) - a normcdf(-a)` for `a = |x|`, and `normcdf(-a)` is a Gaussian over a nearly straight line. The
/// square is reduced before it is rounded, so the tail loses nothing.
///
/// The errors, in `u`, are up to 1.5 from the exponential, 1.9 from the line and 1 from the quotient. Their worst cases
/// do not coincide, and the bound rests on running every argument.
#[inline(always)]
fn gelu_by_mills_ratio<L: Lanes>(x: L) -> L {
    // Zero gives the limit on both sides.
    let a = x.abs().replace_if(x.abs().gt(-LOWEST.f32), 0.0);
    let line = a.mul_add(MILLS_SLOPE, (-a).mul_add(MILLS.eval(a), 2.0));
    let shifted = (a * a).mul_add(-1.0 / GAUSSIAN_STEP, L::Float::SHIFTER);
    let r = (-a).mul_add(a, shifted.mul_add(-GAUSSIAN_STEP, L::Float::SHIFTER * GAUSSIAN_STEP));
    let scaled = L::from_bits(a.to_bits() + (shifted.to_bits() << L::Float::FRACTION_BITS));
    (-(scaled / line)).mul_add(r.mul_add(polynomial(r, GAUSSIAN_POWER), 1.0), x.max(-0.0))
}

/// Budget, in ULP: the tail 0.42, the product 0.53. A subnormal result is rounded twice: 0.5 + 0.95 / 2.
#[inline(always)]
fn gelu_by_tail<L: Lanes>(x: L) -> L {
    // Past this the tail vanishes.
    let (a, (tail, n)) = (x.abs().min(64.0), normal_tail(x));
    let (tail, body) = (tail.normalised(), complement_of_tail((tail, n)).normalised());
    L::select(x.lt(0.0), -a.mul_add(tail.hi, a * tail.lo).ldexp(n), x.mul_add(body.hi, a * body.lo)).copysign(x)
}

/// `normcdf x = 2^n 2^r`, as the table's value of `2^n`, and `r`. The linear term cancels with `n` in one rounding.
#[inline(always)]
fn reduce<L: Lanes>(x: L) -> (TableExp<L>, L) {
    let (index, d) = piece_by_step(x, 0.5);
    let ([value, slope, value_lo, slope_lo], [c2, c3, c4, c5]) =
        (coefficients::<L>(0, index), coefficients::<L>(1, index));
    let tail = c5.mul_add(d, c4).mul_add(d, c3).mul_add(d, c2).mul_add(d, slope_lo).mul_add(d, value_lo);
    let table = TableExp::nearest(slope.mul_add(d, value), 1.0);
    (table, slope.mul_add(d, value - table.n) + tail)
}

/// The first four columns of the pieces, or the last four.
#[inline(always)]
fn coefficients<L: Lanes>(half: usize, index: L::Bits) -> [L; 4] {
    let columns = array::from_fn(|column| Table { f32: &LOG2_NORMCDF[4 * half + column], f64: &[] });
    L::lookup_four_tables(columns, &LOG2_NORMCDF_ROWS[half], index)
}
