//! `hypot`: the root of a sum of squares that is rounded almost only once, for a budget of 0.9 ULP. The fast tier is the
//! formula as written, at 2.8 ULP.
//!
//! The `nearest` tier takes the root of the sum in two words, and tests whether its error could change the rounding.
//!
//! A rare path scales the arguments whose squares overflow or underflow, and decides the hard roundings exactly. An
//! infinite argument wins over a NaN.

use super::squares::SumOfSquares;
use crate::lanes::{Float, Lanes, NativeLanes, PerType, patch, power_of_two};
use crate::numeric::{Bracket, DoubleWord, Polynomial, polynomial, sign_of_sum, sum_by_expansion};

/// `sqrt(square)` from the estimate of its inverse, by the series of `(1 - e)^(-1/2)`. On Intel's CPUs the instruction
/// for a root takes four times as long.
///
/// Budget, in ULP: the first product 0.5, the series 0.6, the last step 0.5.
#[inline(always)]
fn sqrt_from_estimate<L: Lanes>(square: L, inverse: L) -> L {
    const SERIES: Polynomial = PerType { f32: &[0.5], f64: &[0.5, 0.375, 0.3125] };
    let rough = square * inverse;
    let e = (-rough).mul_add(inverse, 1.0);
    (rough * e).mul_add(polynomial(e, SERIES.of::<L>()), rough)
}

/// Two numbers which, if they are equal, are `square.sqrt()`. Where there is an estimate, every other vector does without
/// the instruction, and takes a Newton step that is good to `2^-13` of itself.
#[inline(always)]
fn shared_sqrt<L: NativeLanes>(square: L) -> Bracket<L> {
    let root = square.sqrt();
    let Some(inverse) = square.rsqrt_estimate() else { return Bracket { first: root, second: root } };
    let rough = sqrt_from_estimate(square, inverse);
    let bracket = newton_step(rough, (-rough).mul_add(rough, square) * inverse);
    Bracket { first: root.alternate_with(bracket.first), second: root.alternate_with(bracket.second) }
}

/// Clamped to the roots of sums that neither overflow nor lose anything that matters to underflow, even if it flushes.
#[inline(always)]
fn moderate<L: Lanes>(root: L) -> L {
    root.max(power_of_two(L::Float::FRACTION_BITS as i32 - 3 - L::Float::BIAS / 2))
        .min(power_of_two(L::Float::BIAS / 2))
}

#[inline(always)]
fn newton_step<L: Lanes>(root: L, twice_correction: L) -> Bracket<L> {
    let margin = power_of_two(-14);
    Bracket {
        first: twice_correction.mul_add(0.5 - margin, root),
        second: twice_correction.mul_add(0.5 + margin, root),
    }
}

/// Within a factor 2 of each other, `x^2 + y^2` is `2xy + (x - y)^2`, whose difference is exact. Either way the square that
/// is rounded is at most a fifth of the sum.
///
/// Budget, in ULP: that square 0.05, the sum 0.35, the root 0.5. Total 0.9, so a result that is a float is exact.
#[inline(always)]
pub fn hypot<L: NativeLanes>(x: L, y: L) -> L {
    let (large, small) = (x.abs().max(y.abs()), y.abs().min(x.abs()));
    let lesser = small.min(large - small);
    let sum = large.mul_add(large.max(small + small), lesser * lesser);
    let Bracket { first, second } = shared_sqrt(sum);
    patch!(first, !first.eq(moderate(second)), {
        let root = sum.sqrt();
        patch!(root, !root.eq(moderate(root)), scaled_hypot(x, y))
    })
}

/// Correctly rounded wherever the result is normal. The Newton step is good to `2^-13` of itself, so where that leaves no
/// doubt the result is the same with the estimate or without it.
#[inline(always)]
fn rounded_hypot<L: NativeLanes>(x: L, y: L) -> L {
    const ROOTS_ARE_SLOW: PerType<bool> = PerType { f32: false, f64: true };
    let (large, small) = (x.abs().max(y.abs()), y.abs().min(x.abs()));
    let square = DoubleWord::two_product(large, large);
    let sum = DoubleWord::fast_two_fma(small, small, square.hi);
    let root = sum.hi.sqrt();
    let (root, inverse) = match sum.hi.rsqrt_estimate() {
        Some(inverse) if ROOTS_ARE_SLOW.of::<L>() => {
            (root.alternate_with(sqrt_from_estimate(sum.hi, inverse)), inverse)
        }
        Some(inverse) => (root, inverse),
        None => (root, x.splat(1.0) / root),
    };
    let bracket = newton_step(root, ((-root).mul_add(root, sum.hi) + (sum.lo + square.lo)) * inverse);
    // Above this, flushing the second words to zero leaves the step that good.
    let least = L::Float::MIN_NORMAL * power_of_two(L::Float::FRACTION_BITS as i32 + 27);
    patch!(bracket.first, !(bracket.is_certain() & sum.hi.gt(least)), scaled_hypot(x, y))
}

/// A normal result is correctly rounded, so it overflows exactly when it must. Where the root's second word is too near
/// half an ULP to say which way to round, the sign of `x^2 + y^2` less the midpoint's square says.
#[inline(always)]
fn scaled_hypot<L: Lanes>(x: L, y: L) -> L {
    let squares = SumOfSquares::of([x, y]);
    let root = squares.sum.sqrt();
    let margin = power_of_two(7 - L::Float::FRACTION_BITS as i32);
    let (near, far) = (root.lo.mul_add(1.0 - margin, root.hi), root.lo.mul_add(1.0 + margin, root.hi));
    let [rounded] = L::patch(
        [near],
        (near - far).abs().gt(0.0),
        #[inline(always)]
        || {
            let (x, y, step) = (squares.square(x), squares.square(y), far - near);
            let (whole, half) = (DoubleWord::two_product(-near, near), step * 0.5);
            let excess = sign_of_sum([x.hi, x.lo, y.hi, y.lo, whole.hi, whole.lo, -near * step, -half * half]);
            let nearer = near.replace_if(excess.mulsign(step).gt(0.0), far);
            [nearer.replace_if(excess.eq(0.0), near + half)]
        },
    );
    (rounded * squares.unit).replace_if(squares.is_infinite(), f64::INFINITY)
}

/// A subnormal result has been rounded twice, so it may be off by one. In units of the smallest number, every term is
/// an integer, and `r` is right if `r^2 - r < x^2 + y^2 <= r^2 + r`. There is no tie.
#[inline(always)]
pub fn nearest_hypot<L: NativeLanes>(x: L, y: L) -> L {
    let result = rounded_hypot(x, y);
    patch!(result, result.gt(0.0) & result.le(L::Float::MIN_NORMAL), {
        let (x, y, r) = (in_smallest_units(x), in_smallest_units(y), in_smallest_units(result));
        let (x, y, square) =
            (DoubleWord::two_product(x, x), DoubleWord::two_product(y, y), DoubleWord::two_product(-r, r));
        let excess = sum_by_expansion([x.hi, x.lo, y.hi, y.lo, square.hi, square.lo]);
        let step = r.splat(0.0).replace_if(((excess.hi - r) + excess.lo).gt(0.0), L::Float::MIN_SUBNORMAL);
        result + step.replace_if(((excess.hi + r) + excess.lo).le(0.0), -L::Float::MIN_SUBNORMAL)
    })
}

#[inline(always)]
fn in_smallest_units<L: Lanes>(x: L) -> L {
    x * (1.0 / L::Float::MIN_NORMAL) * power_of_two(L::Float::FRACTION_BITS as i32)
}

/// The smallest normal number is added and taken away again, so that flush-to-zero cannot lose the first square.
///
/// Budget, in ULP: the sum 0.7, or 1.2 near underflow, and the root 1.6.
#[inline(always)]
pub fn fast_hypot<L: NativeLanes>(x: L, y: L) -> L {
    let sum = x.mul_add(x, y.mul_add(y, L::Float::MIN_NORMAL)) - L::Float::MIN_NORMAL;
    match sum.max(L::Float::MIN_NORMAL).rsqrt_estimate() {
        Some(inverse) => sqrt_from_estimate(sum, inverse),
        None => sum.sqrt(),
    }
}
