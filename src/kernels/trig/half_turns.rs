//! `sinpi`, `cospi`, `sincospi` and `tanpi`, whose arguments are in half turns, so that their reduction is exact.
//!
//! `sinpi` and `cospi` share one polynomial for `sin(pi f)` on `[-1/2, 1/2]`, with a budget of 0.8 ULP, or 0.97 near
//! underflow. The fast tier has a plainer one, at 2.8 ULP and 0.55 more for `cospi`. `tanpi` converts the reduced
//! argument to radians in two words, and goes on as `tan` does. The `nearest` tier runs the accurate kernels in `f64`.

use super::quadrant::apply_quadrant;
use super::reduction::reduce_half_turns;
use super::sin_cos_precise::long_sincos_of_reduced;
use super::tables::{FAST_SINPI, HALF_PI, SINPI};
use super::tan::tan_of_reduced;
use crate::lanes::{Float, Lanes, in_f64, power_of_two};
use crate::numeric::{DoubleWord, TINY, bit_as_sign, mul_tiny, nearest_integer, polynomial};

/// `(-1)^n sin(pi f)`, where `|x| = n + f`. Budget: that of [`sinpi_of_reduced`].
#[inline(always)]
pub fn sinpi<L: Lanes>(x: L) -> L {
    let a = x.abs();
    // Where this sum is too large to show the parity, `a` is an integer.
    let half_turns = (a + power_of_two(L::Float::FRACTION_BITS as i32)).to_bits();
    sinpi_of_reduced((a - a.rint()).mulsign(bit_as_sign(half_turns, 0)), x.splat(0.0)).mulsign(x)
}

/// `cos(pi g) = sin(pi (1/2 - |g|))`, with the difference in two words. Budget: that of [`sinpi_of_reduced`].
#[inline(always)]
pub fn cospi<L: Lanes>(x: L) -> L {
    /// The difference is inexact only up to 1/4. There the slope over `|g|` falls from `pi^2` = 9.87 to 8.89, and this
    /// is within 6% of both.
    const SLOPE_FIT: f64 = 9.4;
    let g = (x * 0.5).rint().mul_add(-2.0, x).abs();
    let f = DoubleWord::fast_two_sum(x.splat(0.5), -g);
    sinpi_of_reduced(f.hi, f.lo * (g * SLOPE_FIT))
}

/// The two kernels side by side, with their budgets.
#[inline(always)]
pub fn sincospi<L: Lanes>(x: L) -> [L; 2] {
    [sinpi(x), cospi(x)]
}

/// The budget is that of `tan`: 0.95 ULP. At a zero or a pole, the exact sine over the exact cosine has C's sign.
#[inline(always)]
pub fn tanpi<L: Lanes>(x: L) -> L {
    let a = x.abs();
    let (f, quadrant) = reduce_half_turns(a);
    let [tan] = L::patch(
        [tan_of_reduced(radians(f), quadrant)],
        f.abs().lt(TINY),
        #[inline(always)]
        || {
            let [sin, cos] = apply_quadrant(a, quadrant, mul_tiny(f, pi::<L>()), a.splat(1.0));
            [(sin + 0.0) / (cos + 0.0)]
        },
    );
    tan.mulsign(x)
}

/// As [`sinpi`], for an `|x|` under a quarter of `2^precision`. Budget: 2.8 ULP.
#[inline(always)]
pub fn fast_sinpi<L: Lanes>(x: L) -> L {
    let (n, half_turns) = nearest_integer(x.abs(), 1.0, 0);
    fast_sinpi_of_reduced(x.abs() - n, half_turns).mulsign(x)
}

/// `cos(pi f) = sin(pi (1/2 - |f|))`. The difference is inexact only where the sine is flat, and costs 0.55 ULP. The
/// range is that of [`fast_sinpi`].
#[inline(always)]
pub fn fast_cospi<L: Lanes>(x: L) -> L {
    let (n, half_turns) = nearest_integer(x, 1.0, 0);
    fast_sinpi_of_reduced(-(x - n).abs() + 0.5, half_turns)
}

/// The `f64` result, rounded again.
#[inline(always)]
pub fn nearest_sinpi<L: Lanes>(x: L) -> L {
    in_f64!(|x| sinpi(x))
}

/// The `f64` result, rounded again.
#[inline(always)]
pub fn nearest_cospi<L: Lanes>(x: L) -> L {
    in_f64!(|x| cospi(x))
}

/// `sin(pi f) + small` for `|f| <= 1/2`. `pi - 4 f^2` is kept in two words, and is within 7% of `sin(pi f) / f`.
///
/// Budget, in ULP: the rest of that factor 0.3, the last step 0.5. Total 0.8, and 0.97 beside the subnormal numbers,
/// where the second word of `pi` underflows. Adding a `small` of zero makes an exact zero positive, as C23 F.10.1 has
/// it.
#[inline(always)]
fn sinpi_of_reduced<L: Lanes>(f: L, small: L) -> L {
    let [pi_hi, pi_lo] = pi::<L>();
    let (leading, z) = (DoubleWord::fast_two_fma(f * -4.0, f, f.splat(pi_hi)), f * f);
    let rest = z.mul_add(polynomial(z, SINPI.of::<L>()), leading.lo + pi_lo);
    f.mul_add(leading.hi, f.mul_add(rest, small))
}

/// `(-1)^n sin(pi f)` for `|f| <= 1/2`, clamped to `[-1, 1]`, with a zero made positive.
///
/// Budget, in ULP: rounding `P` 1.8, its fit 0.5, the product 0.5. Total 2.8.
#[inline(always)]
fn fast_sinpi_of_reduced<L: Lanes>(f: L, n: L::Bits) -> L {
    f.mulsign(bit_as_sign(n, 0)).mul_add(polynomial(f * f, FAST_SINPI.of::<L>()), 0.0).clamp_magnitude(1.0)
}

/// The sine and cosine of `pi x`, to a relative `2^-102`.
#[inline(always)]
pub(super) fn long_sincospi<W: Lanes<Float = f64>>(x: W) -> [DoubleWord<W>; 2] {
    let (f, quadrant) = reduce_half_turns(x.abs());
    long_sincos_of_reduced(x, radians(f), quadrant)
}

#[inline(always)]
fn radians<L: Lanes>(f: L) -> DoubleWord<L> {
    let [hi, lo] = pi::<L>();
    let leading = DoubleWord::two_product(f, f.splat(hi));
    DoubleWord { hi: leading.hi, lo: f.mul_add(lo, leading.lo) }
}

#[inline(always)]
fn pi<L: Lanes>() -> [f64; 2] {
    let [hi, lo, _] = HALF_PI.of::<L>();
    [2.0 * hi, 2.0 * lo]
}
