//! `log1p`, `log2p1` and `log10p1`.
//!
//! `log1p` has the tables of [`log`](super::log()). `r` is computed from `x` and not from the rounded `1 + x`, so a
//! small `x` loses nothing.
//!
//! A rare path hands arguments that are huge or outside the domain to `log`. The fast
//! tier has a budget of 1.1 ULP by table, and uses the [series](super::log_series) where a look-up is slow.
//!
//! In `f64`, `log2p1` has the same reduction and the tables of `log2`. The rest, and the `nearest` tier of all three,
//! round the [logarithm in two words](super::log_precise).

use super::log::{log, reduced_in_base};
use super::log_precise::{bracket_of_log, with_special_logs};
use super::log_series::log1p_by_series;
use super::log_table::{log_of_point, log_of_reduced, table_index};
use super::tables::{LN_HI, LN_LO, LN_TAIL, LOG2_E, LOG2_HI, LOG2_LO, LOG2_TAIL, RECIPROCALS};
use super::{Base, MIN_SIGNIFICAND, from_half_log, half_log, half_log1p};
use crate::kernels::nearest_f64::return_if_f64;
use crate::lanes::{Float, Lanes, NativeLanes, Table, in_f64, patch, power_of_two};
use crate::numeric::{DoubleWord, TINY, mul_tiny, narrowable, polynomial};

/// The tables of `log`, with the linear term in two words.
///
/// `log1p.proof.toml` has the bound. The worst `f32` is `0x3e7e7586`, at 0.77 ULP.
#[inline(always)]
pub fn log1p<L: Lanes>(x: L) -> L {
    /// Within the range of [`reduce_one_plus`] in either type, and so large that the 1 is negligible.
    const HUGE: f64 = power_of_two(100);
    let [result] = L::patch(
        [log1p_plus(x, x.splat(-0.0)).copysign(x)],
        !(x.gt(-1.0) & x.lt(HUGE)),
        #[inline(always)]
        || [log(x + 1.0)],
    );
    result
}

/// For an `x` above -1, up to `1e38` in `f32` and `1e307` in `f64`. Budget: 1.1 ULP by the table, and 2.35 by the
/// series.
#[inline(always)]
pub fn fast_log1p<L: NativeLanes>(x: L) -> L {
    if !L::HAS_FAST_LOOKUP {
        return log1p_by_series(x, x.splat(-0.0)).copysign(x);
    }
    let (r, point) = reduce_one_plus::<L, true>(x, [LN_HI, LN_LO]);
    log_of_reduced(r, point).copysign(x)
}

/// `log2(1 + x)`. Budget in `f64`, in ULP: `r` 0.36, and `log2` 0.6. In `f32` it is that of [`log1p_in_base`].
#[inline(always)]
pub fn log2p1<L: Lanes>(x: L) -> L {
    if const { L::Float::WIDTH == 32 } {
        return log1p_in_base(x, Base::Two);
    }
    let reduced = reduce_one_plus::<L, false>(x, [LOG2_HI, LOG2_LO]);
    with_extremes(reduced_in_base(reduced, LOG2_E.of::<L>(), LOG2_TAIL), x, Base::Two)
}

/// `log10(1 + x)` in two words. Budget: that of [`log1p_in_base`].
#[inline(always)]
pub fn log10p1<L: Lanes>(x: L) -> L {
    log1p_in_base(x, Base::Ten)
}

/// `ln(1 + x)` in two words, with a rounding test.
#[inline(always)]
pub fn nearest_log1p<L: Lanes>(x: L) -> L {
    return_if_f64!(log1p(x));
    nearest_log1p_in_base(x, Base::E)
}

/// `log2(1 + x)`, likewise.
#[inline(always)]
pub fn nearest_log2p1<L: Lanes>(x: L) -> L {
    nearest_log1p_in_base(x, Base::Two)
}

/// `log10(1 + x)`, likewise.
#[inline(always)]
pub fn nearest_log10p1<L: Lanes>(x: L) -> L {
    nearest_log1p_in_base(x, Base::Ten)
}

/// `ln(1 + y) + small`, for a `small` of under `2^-10` of the result. Adding a constant -0 costs nothing.
#[inline(always)]
pub fn log1p_plus<L: Lanes>(y: L, small: L) -> L {
    let (r, point) = reduce_one_plus::<L, false>(y, [LN_HI, LN_LO]);
    let linear = DoubleWord::fast_two_sum(point.hi, r);
    linear.hi + (r * r).mul_add(polynomial(r, LN_TAIL.of::<L>()), linear.lo + (point.lo + small))
}

/// As [`log1p_plus`], with one more rounding, or by a division where the tables would cost more than that.
///
/// Budget, in ULP: `r` 0.25, the logarithm 0.85.
#[inline(always)]
pub fn fast_log1p_plus<L: NativeLanes>(y: L, small: L) -> L {
    if !L::HAS_FAST_LOOKUP {
        return log1p_by_series(y, small);
    }
    let (r, point) = reduce_one_plus::<L, false>(y, [LN_HI, LN_LO]);
    log_of_reduced(r, DoubleWord { lo: point.lo + small, ..point })
}

/// `r` and `k log 2 + log c` for `1 + y`, which is positive. Unless `IS_HUGE`, it is under a quarter of the largest number.
///
/// With `w = 1 / (2^k c)`, `r = y w + (w - 1)`, which is `y` itself around zero. Elsewhere it is off by 0.25 ULP.
#[inline(always)]
fn reduce_one_plus<L: Lanes, const IS_HUGE: bool>(y: L, logs: [Table; 2]) -> (L, DoubleWord<L>) {
    let (sum, one) = (y + 1.0, y.splat(1.0).to_bits());
    let (index, (_, k)) = (table_index(sum), sum.frexp_normal());
    let binade = sum.to_bits() & y.splat(f64::INFINITY).to_bits();
    let (reciprocal, n, scale) = (L::lookup(RECIPROCALS, index), -k, L::from_bits(one + one - binade));
    let w = reciprocal.ldexp_normal(n, scale);
    // There `w` is subnormal, and may be flushed to zero.
    let r = if IS_HUGE { y.ldexp_normal(n, scale).mul_add(reciprocal, w - 1.0) } else { y.mul_add(w, w - 1.0) };
    (r, log_of_point(k, index, logs))
}

/// Budget: 0.502 ULP.
#[inline(always)]
fn log1p_in_base<L: Lanes>(x: L, base: Base) -> L {
    with_extremes(from_half_log(half_log1p(x), base).rounded(), x, base)
}

/// A rare path has the tangent for a tiny `x`, at 0.75 ULP if that is subnormal. It rounds the sum for a huge `x`, at 0.54.
#[inline(always)]
fn with_extremes<L: Lanes>(usual: L, x: L, base: Base) -> L {
    patch!(usual, !is_ordinary(x), {
        let huge = from_half_log(half_log((x + 1.0).frexp_normal_from(MIN_SIGNIFICAND.of::<L>())), base).rounded();
        let tiny = mul_tiny(x.abs(), base.log_of_e::<L>()).mulsign(x);
        with_special_logs(L::select(x.lt(1.0), tiny, huge), x + 1.0)
    })
}

/// What `f32` leaves in doubt goes the same way in `f64`. No `f32` is tiny there, and a huge one loses only `2^-62`.
#[inline(always)]
fn nearest_log1p_in_base<L: Lanes>(x: L, base: Base) -> L {
    let bracket = bracket_of_log(from_half_log(half_log1p(x), base));
    patch!(
        bracket.first,
        !(bracket.is_certain() & is_ordinary(x)),
        in_f64!(|x| with_special_logs(narrowable(from_half_log(half_log1p(x), base)).copysign(x), x + 1.0))
    )
}

/// Where [`half_log1p`] is accurate.
#[inline(always)]
fn is_ordinary<L: Lanes>(x: L) -> L::Mask {
    x.gt(-1.0) & x.abs().gt(TINY) & x.lt(power_of_two(L::Float::FRACTION_BITS as i32))
}
