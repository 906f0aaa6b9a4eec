//! `log1p`, `log2p1` and `log10p1`.
//!
//! `log1p` has the tables of [`log`](super::log()). `r` is computed from `x` and not from the rounded `1 + x`, so a
//! small `x` loses nothing.
//!
//! `log1p.proof.toml` has the bound. A rare path hands arguments that are huge or outside the domain to `log`. The fast
//! tier has a budget of 1.1 ULP by table, and uses the [series](super::log_series) where a look-up is slow.
//!
//! The other two, and the `nearest` tier of all three, round the [logarithm in two words](super::log_precise).

use super::log::{bracket_of_log, log, log_of_point, log_of_reduced, table_index, with_special_logs};
use super::log_series::log1p_by_series;
use super::tables::{LN_HI, LN_LO, LN_TAIL, RECIPROCALS};
use super::{Base, MIN_SIGNIFICAND, from_half_log, half_log, half_log1p};
use crate::lanes::{Float, Lanes, NativeLanes, in_f64, patch, power_of_two};
use crate::numeric::{DoubleWord, TINY, mul_tiny, narrowable, polynomial};

/// `r` and `k ln 2 + ln c` for `1 + y`, which is positive and under a quarter of the largest number.
///
/// With `w = 1 / (2^k c)`, `r = y w + (w - 1)`, which is `y` itself around zero. Elsewhere it is off by 0.25 ULP.
#[inline(always)]
fn reduce_one_plus<L: Lanes>(y: L) -> (L, DoubleWord<L>) {
    let (sum, one) = (y + 1.0, y.splat(1.0).to_bits());
    let (index, (_, k)) = (table_index(sum), sum.frexp_normal());
    let binade = sum.to_bits() & y.splat(f64::INFINITY).to_bits();
    let w = L::lookup(RECIPROCALS, index).ldexp_normal(-k, L::from_bits(one + one - binade));
    (y.mul_add(w, w - 1.0), log_of_point(k, index, [LN_HI, LN_LO]))
}

/// `ln(1 + y) + small`, for a `small` of under `2^-10` of the result. Adding a constant -0 costs nothing.
#[inline(always)]
pub fn log1p_plus<L: Lanes>(y: L, small: L) -> L {
    let (r, point) = reduce_one_plus(y);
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
    let (r, point) = reduce_one_plus(y);
    log_of_reduced(r, DoubleWord { lo: point.lo + small, ..point })
}

#[inline(always)]
pub fn fast_log1p<L: NativeLanes>(x: L) -> L {
    fast_log1p_plus(x, x.splat(-0.0)).copysign(x)
}

#[inline(always)]
pub fn log1p<L: Lanes>(x: L) -> L {
    let [result] = L::patch(
        [log1p_plus(x, x.splat(-0.0)).copysign(x)],
        !(x.gt(-1.0) & x.lt(power_of_two(100))),
        #[inline(always)]
        || [log(x + 1.0)],
    );
    result
}

/// Where [`half_log1p`] is accurate.
#[inline(always)]
fn is_ordinary<L: Lanes>(x: L) -> L::Mask {
    x.gt(-1.0) & x.abs().gt(TINY) & x.lt(power_of_two(L::Float::FRACTION_BITS as i32))
}

/// Budget: 0.502 ULP. The rare path has the tangent for a tiny `x`, at 0.75 ULP if that is subnormal. It rounds the sum
/// for a huge `x`, which adds 0.04.
#[inline(always)]
fn log1p_in_base<L: Lanes>(x: L, base: Base) -> L {
    patch!(from_half_log(half_log1p(x), base).rounded(), !is_ordinary(x), {
        let huge = from_half_log(half_log((x + 1.0).frexp_normal_from(MIN_SIGNIFICAND.of::<L>())), base).rounded();
        let tiny = mul_tiny(x.abs(), base.log_of_e::<L>()).mulsign(x);
        with_special_logs(L::select(x.lt(1.0), tiny, huge), x + 1.0)
    })
}

#[inline(always)]
pub fn log2p1<L: Lanes>(x: L) -> L {
    log1p_in_base(x, Base::Two)
}

#[inline(always)]
pub fn log10p1<L: Lanes>(x: L) -> L {
    log1p_in_base(x, Base::Ten)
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

#[inline(always)]
pub fn nearest_log1p<L: Lanes>(x: L) -> L {
    nearest_log1p_in_base(x, Base::E)
}

#[inline(always)]
pub fn nearest_log2p1<L: Lanes>(x: L) -> L {
    nearest_log1p_in_base(x, Base::Two)
}

#[inline(always)]
pub fn nearest_log10p1<L: Lanes>(x: L) -> L {
    nearest_log1p_in_base(x, Base::Ten)
}
