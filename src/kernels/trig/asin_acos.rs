//! `asin` and `acos`: a multiple of `pi / 2` plus a multiple of `asin s`, with `s <= 1/2`.
//!
//! Up to 1/2, `s` is `|x|`. Above, `s = sqrt((1 - |x|) / 2)` and `acos |x| = 2 asin s`.

use super::atan::{fast_plus_eighths, plus_eighths};
use super::tables::ASIN;
use crate::lanes::Lanes;
use crate::numeric::{DoubleWord, polynomial};

/// `eighths * pi / 4 + weight * asin s`.
struct Arc<L> {
    eighths: L,
    weight: L,
    s: DoubleWord<L>,
    square: L,
}

impl<L: Lanes> Arc<L> {
    /// `asin a`. Above 1, the root is NaN.
    #[inline(always)]
    fn asin(a: L) -> Self {
        let high = a.gt(0.5);
        let square = (a * a).except(high, a.mul_add(-0.5, 0.5));
        let root = DoubleWord::exact(square).sqrt();
        let s = DoubleWord::select(high, root, DoubleWord::exact(a));
        Self { eighths: a.splat(0.0).except(high, 2.0), weight: a.splat(1.0).except(high, -2.0), s, square }
    }

    /// `pi / 2 - asin x`.
    #[inline(always)]
    fn acos(x: L) -> Self {
        let asin = Self::asin(x.abs());
        Self { eighths: -asin.eighths.times_sign_of(x) + 2.0, weight: -asin.weight.times_sign_of(x), ..asin }
    }

    /// Budget, in ULP, at its worst just above 1/2: the cubic term 0.15, `P` 0.14, the slope for `s.lo` 0.08, the last
    /// sum 0.5. Total 0.87.
    #[inline(always)]
    fn precise(self) -> L {
        let Self { s, square, .. } = self;
        let tail = (s.hi * square).mul_add(polynomial(square, ASIN.of::<L>()), s.lo);
        plus_eighths(self.eighths, DoubleWord { hi: s.hi, lo: tail }.times_power(self.weight))
    }

    /// Budget, in ULP, at the same place: the root 0.6, `asin s` 1.2, `pi` 0.75, the last step 0.5. Total 3.05.
    #[inline(always)]
    fn rough(self) -> L {
        let (s, square) = (self.s.hi, self.square);
        fast_plus_eighths(self.eighths, (s * square).mul_add(polynomial(square, ASIN.of::<L>()), s) * self.weight)
    }
}

#[inline(always)]
pub fn asin<L: Lanes>(x: L) -> L {
    Arc::asin(x.abs()).precise().times_sign_of(x)
}

#[inline(always)]
pub fn acos<L: Lanes>(x: L) -> L {
    Arc::acos(x).precise()
}

#[inline(always)]
pub fn fast_asin<L: Lanes>(x: L) -> L {
    Arc::asin(x.abs()).rough().times_sign_of(x)
}

#[inline(always)]
pub fn fast_acos<L: Lanes>(x: L) -> L {
    Arc::acos(x).rough()
}
