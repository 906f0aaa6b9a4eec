//! `asin` and `acos`: a multiple of `pi / 2` plus a multiple of `asin s`, which is a polynomial for `s <= 1/2`.
//!
//! Up to 1/2, `s` is `|x|`. Above, `s = sqrt((1 - |x|) / 2)` and `acos |x| = 2 asin s`. The budget is 0.87 ULP with `s`
//! and `pi / 2` in two words, and 3.05 in the fast tier, which uses one.
//!
//! `asinpi` and `acospi` have the same reduction and polynomial. The `nearest` tier takes `asin s` [in two
//! words](crate::kernels::angle), and goes the same way in `f64` where `f32` leaves doubt.

use super::tables::{ASIN, HALF_PI};
use crate::kernels::angle::{ANGLE_ERROR, ASIN_OVER_S, INVERSE_PI, in_half_turns, odd_series};
use crate::kernels::nearest_f64::return_if_f64;
use crate::lanes::{Lanes, in_f64, patch};
use crate::numeric::{Bracket, DoubleWord, TINY, mul_tiny, narrowable, polynomial};

/// `asin |x|`, with the sign of `x`. Budget: that of [`AsinReduction::accurate`].
#[inline(always)]
pub fn asin<L: Lanes>(x: L) -> L {
    AsinReduction::asin(x.abs(), right_angle::<L>()).accurate().mulsign(x)
}

/// `pi / 2 - asin x`, taken before any rounding, so the budget is the same.
#[inline(always)]
pub fn acos<L: Lanes>(x: L) -> L {
    AsinReduction::acos(x, right_angle::<L>()).accurate()
}

/// Budget: that of [`AsinReduction::over_pi`]. A rare path has the tangent for a tiny `x`, at 0.75 ULP if that is subnormal.
#[inline(always)]
pub fn asinpi<L: Lanes>(x: L) -> L {
    patch!(AsinReduction::asin(x.abs(), 0.5).over_pi(), x.abs().lt(TINY), mul_tiny(x.abs(), INVERSE_PI.of::<L>()))
        .mulsign(x)
}

/// Budget: that of [`AsinReduction::over_pi`].
#[inline(always)]
pub fn acospi<L: Lanes>(x: L) -> L {
    AsinReduction::acos(x, 0.5).over_pi()
}

/// [`asin`] in one word, on the whole domain. Budget: that of [`AsinReduction::fast`].
#[inline(always)]
pub fn fast_asin<L: Lanes>(x: L) -> L {
    AsinReduction::asin(x.abs(), right_angle::<L>()).fast().mulsign(x)
}

/// [`acos`] likewise.
#[inline(always)]
pub fn fast_acos<L: Lanes>(x: L) -> L {
    AsinReduction::acos(x, right_angle::<L>()).fast()
}

/// The angle in two words, tested against [`ANGLE_ERROR`].
#[inline(always)]
pub fn nearest_asin<L: Lanes>(x: L) -> L {
    return_if_f64!(asin(x));
    let bracket = Bracket::around(precise_asin(x), ANGLE_ERROR);
    patch!(bracket.first, !bracket.is_certain(), in_f64!(|x| narrowable(precise_asin(x)))).mulsign(x)
}

/// As [`nearest_asin`].
#[inline(always)]
pub fn nearest_acos<L: Lanes>(x: L) -> L {
    return_if_f64!(acos(x));
    let bracket = Bracket::around(precise_acos(x), ANGLE_ERROR);
    patch!(bracket.first, !bracket.is_certain(), in_f64!(|x| narrowable(precise_acos(x))))
}

/// As [`nearest_asin`], over `pi`. A tiny `x` goes to `f64` too.
#[inline(always)]
pub fn nearest_asinpi<L: Lanes>(x: L) -> L {
    let bracket = Bracket::around(in_half_turns(precise_asin(x)), ANGLE_ERROR);
    let is_certain = bracket.is_certain() & x.abs().gt(TINY);
    patch!(bracket.first, !is_certain, in_f64!(|x| narrowable(in_half_turns(precise_asin(x))))).mulsign(x)
}

/// As [`nearest_acos`], over `pi`.
#[inline(always)]
pub fn nearest_acospi<L: Lanes>(x: L) -> L {
    let bracket = Bracket::around(in_half_turns(precise_acos(x)), ANGLE_ERROR);
    patch!(bracket.first, !bracket.is_certain(), in_f64!(|x| narrowable(in_half_turns(precise_acos(x)))))
}

/// `asin |x|`.
#[inline(always)]
fn precise_asin<L: Lanes>(x: L) -> DoubleWord<L> {
    AsinReduction::asin(x.abs(), right_angle::<L>()).precise(x.abs())
}

#[inline(always)]
fn precise_acos<L: Lanes>(x: L) -> DoubleWord<L> {
    AsinReduction::acos(x, right_angle::<L>()).precise(x.abs())
}

/// The leading word of `pi / 2`.
#[inline(always)]
fn right_angle<L: Lanes>() -> f64 {
    HALF_PI.of::<L>()[0]
}

/// `offset + weight * asin s`, where `offset` is a multiple of a right angle, in radians or in half turns.
struct AsinReduction<L> {
    offset: L,
    weight: L,
    s: DoubleWord<L>,
    square: L,
}

impl<L: Lanes> AsinReduction<L> {
    /// `asin a`. Above 1, the root is NaN.
    #[inline(always)]
    fn asin(a: L, right_angle: f64) -> Self {
        let (zero, high, rest) = (a.splat(0.0), a.gt(0.5), a.mul_add(-0.5, 0.5));
        let root = rest.sqrt();
        // Negating the exponent gives up to 1/8 more than `1 / (2 root)`. The slope of `asin` is up to 1/6 more than 1.
        let slope = L::from_bits(a.splat(1.0).to_bits() + a.splat(0.5).to_bits() - root.to_bits());
        let root_lo = (-root).mul_add(root, rest) * slope;
        Self {
            offset: zero.replace_if(high, right_angle),
            weight: a.splat(1.0).replace_if(high, -2.0),
            s: DoubleWord { hi: root.min(a), lo: zero.replace_if(high, root_lo) },
            square: rest.min(a * a),
        }
    }

    /// `pi / 2 - asin x`.
    #[inline(always)]
    fn acos(x: L, right_angle: f64) -> Self {
        let asin = Self::asin(x.abs(), right_angle);
        Self { offset: -asin.offset.mulsign(x) + right_angle, weight: -asin.weight.mulsign(x), ..asin }
    }

    /// Budget, in ULP, at its worst just above 1/2: the cubic term 0.15, `P` 0.14, the slope for `s.lo` 0.08, the last
    /// sum 0.5. Total 0.87.
    #[inline(always)]
    fn accurate(self) -> L {
        let (Self { offset, weight, s, square }, [hi, lo, _]) = (self, HALF_PI.of::<L>());
        let tail = (s.hi * square).mul_add(polynomial(square, ASIN.of::<L>()), s.lo);
        let linear = DoubleWord::fast_two_fma(weight, s.hi, offset);
        linear.hi + weight.mul_add(tail, offset.mul_add(lo / hi, linear.lo))
    }

    /// For an `offset` in half turns. The relative errors are those of [`Self::accurate`], and just above 1/2 they are
    /// a quarter more in ULP. Budget: 0.97 ULP.
    #[inline(always)]
    fn over_pi(self) -> L {
        let (Self { offset, weight, s, square }, [hi, lo]) = (self, INVERSE_PI.of::<L>());
        let tail = (s.hi * square).mul_add(polynomial(square, ASIN.of::<L>()), s.hi.mul_add(lo / hi, s.lo));
        let product = DoubleWord::two_product(weight * hi, s.hi);
        let linear = DoubleWord::fast_two_sum(offset, product.hi);
        linear.hi + (weight * hi).mul_add(tail, linear.lo + product.lo)
    }

    /// The angle in two words, where `a` is the argument's magnitude. The root's second word needs a true division
    /// here.
    #[inline(always)]
    fn precise(self, a: L) -> DoubleWord<L> {
        let (Self { offset, weight, s, square }, [hi, lo, _]) = (self, HALF_PI.of::<L>());
        let (zero, high, residual) = (a.splat(0.0), a.gt(0.5), (-s.hi).mul_add(s.hi, square));
        let s = DoubleWord { hi: s.hi, lo: zero.replace_if(high, residual / s.hi.mul_add(2.0, TINY)) };
        let asin = odd_series(ASIN_OVER_S, s, DoubleWord { hi: square, lo: (-residual).replace_if(high, 0.0) });
        let linear = DoubleWord::fast_two_fma(weight, asin.hi, offset);
        DoubleWord { hi: linear.hi, lo: weight.mul_add(asin.lo, offset.mul_add(lo / hi, linear.lo)) }
    }

    /// Budget, in ULP, just above 1/2: the root 0.6, `asin s` 1.2, `pi` 0.75, the last step 0.5. Total 3.05.
    #[inline(always)]
    fn fast(self) -> L {
        let (s, square) = (self.s.hi, self.square);
        self.weight.mul_add((s * square).mul_add(polynomial(square, ASIN.of::<L>()), s), self.offset)
    }
}
