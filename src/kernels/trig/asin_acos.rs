//! `asin` and `acos`: a multiple of `pi / 2` plus a multiple of `asin s`, which is a polynomial for `s <= 1/2`.
//!
//! Up to 1/2, `s` is `|x|`. Above, `s = sqrt((1 - |x|) / 2)` and `acos |x| = 2 asin s`. The budget is 0.87 ULP with `s`
//! and `pi / 2` in two words, and 3.05 in the fast tier, which uses one.
//!
//! `asinpi`, `acospi` and the `nearest` tier have the same reduction, and take `asin s` [in two
//! words](crate::kernels::angle). The `nearest` tier goes the same way in `f64` where `f32` leaves doubt.

use super::tables::{ASIN, HALF_PI};
use crate::kernels::angle::{ANGLE_ERROR, ASIN_OVER_S, INVERSE_PI, in_half_turns, odd_series};
use crate::lanes::{Lanes, in_f64, patch};
use crate::numeric::{Bracket, DoubleWord, TINY, mul_tiny, narrowable, polynomial};

/// `asin |x|`, with the sign of `x`. Budget: that of [`AsinReduction::accurate`].
#[inline(always)]
pub fn asin<L: Lanes>(x: L) -> L {
    AsinReduction::asin(x.abs()).accurate().mulsign(x)
}

/// `pi / 2 - asin x`, taken before any rounding, so the budget is the same.
#[inline(always)]
pub fn acos<L: Lanes>(x: L) -> L {
    AsinReduction::acos(x).accurate()
}

/// The angle in two words, over `pi`. A rare path has the tangent for a tiny `x`. Budget: 0.502 ULP, and 0.75 if
/// subnormal.
#[inline(always)]
pub fn asinpi<L: Lanes>(x: L) -> L {
    patch!(in_half_turns(precise_asin(x)).rounded(), x.abs().lt(TINY), mul_tiny(x.abs(), INVERSE_PI.of::<L>()))
        .mulsign(x)
}

/// The angle in two words, over `pi`. Budget: 0.502 ULP.
#[inline(always)]
pub fn acospi<L: Lanes>(x: L) -> L {
    in_half_turns(precise_acos(x)).rounded()
}

/// [`asin`] in one word, on the whole domain. Budget: that of [`AsinReduction::fast`].
#[inline(always)]
pub fn fast_asin<L: Lanes>(x: L) -> L {
    AsinReduction::asin(x.abs()).fast().mulsign(x)
}

/// [`acos`] likewise.
#[inline(always)]
pub fn fast_acos<L: Lanes>(x: L) -> L {
    AsinReduction::acos(x).fast()
}

/// The angle in two words, tested against [`ANGLE_ERROR`].
#[inline(always)]
pub fn nearest_asin<L: Lanes>(x: L) -> L {
    let bracket = Bracket::around(precise_asin(x), ANGLE_ERROR);
    patch!(bracket.first, !bracket.is_certain(), in_f64!(|x| narrowable(precise_asin(x)))).mulsign(x)
}

/// As [`nearest_asin`].
#[inline(always)]
pub fn nearest_acos<L: Lanes>(x: L) -> L {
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
    AsinReduction::asin(x.abs()).precise(x.abs())
}

#[inline(always)]
fn precise_acos<L: Lanes>(x: L) -> DoubleWord<L> {
    AsinReduction::acos(x).precise(x.abs())
}

/// `offset + weight * asin s`, where `offset` is a multiple of the leading word of `pi / 2`.
struct AsinReduction<L> {
    offset: L,
    weight: L,
    s: DoubleWord<L>,
    square: L,
}

impl<L: Lanes> AsinReduction<L> {
    /// `asin a`. Above 1, the root is NaN.
    #[inline(always)]
    fn asin(a: L) -> Self {
        let (zero, high, rest) = (a.splat(0.0), a.gt(0.5), a.mul_add(-0.5, 0.5));
        let root = rest.sqrt();
        // Negating the exponent gives up to 1/8 more than `1 / (2 root)`. The slope of `asin` is up to 1/6 more than 1.
        let slope = L::from_bits(a.splat(1.0).to_bits() + a.splat(0.5).to_bits() - root.to_bits());
        let root_lo = (-root).mul_add(root, rest) * slope;
        Self {
            offset: zero.replace_if(high, HALF_PI.of::<L>()[0]),
            weight: a.splat(1.0).replace_if(high, -2.0),
            s: DoubleWord { hi: root.min(a), lo: zero.replace_if(high, root_lo) },
            square: rest.min(a * a),
        }
    }

    /// `pi / 2 - asin x`.
    #[inline(always)]
    fn acos(x: L) -> Self {
        let asin = Self::asin(x.abs());
        Self { offset: -asin.offset.mulsign(x) + HALF_PI.of::<L>()[0], weight: -asin.weight.mulsign(x), ..asin }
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
