//! `rsqrt`, `cbrt` and `rcbrt`: an estimate, then one of Newton's steps with an exact residual.

use super::tables::{INVERSE_CBRT, THIRD_OCTAVES};
use crate::lanes::{Lanes, PerType};
use crate::numeric::{DoubleWord, polynomial};

const THIRD: f64 = 1.0 / 3.0;
/// How many of Newton's steps take the 17 bits of the polynomial past half the precision.
const STEPS: PerType<u32> = PerType { f32: 0, f64: 1 };

/// `x r` is about `sqrt x`, so the residual `1 - x r^2` never leaves the normal range. Budget: 0.5 ULP and a trace.
#[inline(always)]
pub fn rsqrt<L: Lanes>(x: L) -> L {
    let r = fast_rsqrt(x);
    let root = DoubleWord::product(x, r);
    let residual = (-root.lo).mul_add(r, (-root.hi).mul_add(r, 1.0));
    (r * 0.5).mul_add(residual, r).except(residual.is_nan(), r)
}

/// Budget, in ULP: the root 1, the division 0.5.
#[inline(always)]
pub fn fast_rsqrt<L: Lanes>(x: L) -> L {
    x.splat(1.0) / x.sqrt()
}

/// `a = 8^n m`, with `m` in `[1/2, 4)`.
struct Cube<L> {
    m: L,
    n: L,
    /// `m^(-1/3)`, to 17 bits in f32 and 33 in f64.
    inverse_root: L,
}

impl<L: Lanes> Cube<L> {
    #[inline(always)]
    fn of(a: L) -> Self {
        let (significand, k) = a.split_exponent(1.0);
        let n = (k * THIRD).round();
        let octave = n.mul_add(-3.0, k);
        let m = significand * octave.exp2_of_integer();
        let mut r = polynomial(significand, INVERSE_CBRT.of::<L>()) * polynomial(octave, &THIRD_OCTAVES.of::<L>());
        for _ in 0..STEPS.of::<L>() {
            r = (r * THIRD).mul_add((-m * r).mul_add(r * r, 1.0), r);
        }
        Self { m, n, inverse_root: r }
    }

    /// An estimate of the root of `m`, and the slope of the root there.
    #[inline(always)]
    fn estimate(&self) -> (L, L) {
        let square = self.inverse_root * self.inverse_root;
        (self.m * square, square * THIRD)
    }
}

/// Budget, in ULP: Newton's step leaves 0.01, and rounds by 0.5.
#[inline(always)]
pub fn cbrt<L: Lanes>(x: L) -> L {
    let a = x.abs();
    let cube = Cube::of(a);
    let (y, slope) = cube.estimate();
    let square = DoubleWord::product(y, y);
    let root = (-square.lo).mul_add(y, (-square.hi).mul_add(y, cube.m)).mul_add(slope, y) * cube.n.exp2_of_integer();
    root.times_sign_of(x).except(!(a.gt(0.0) & a.lt(f64::INFINITY)), x)
}

/// Budget, in ULP: the rounded square 0.35, the last step 0.5.
#[inline(always)]
pub fn fast_cbrt<L: Lanes>(x: L) -> L {
    let cube = Cube::of(x.abs());
    let (y, slope) = cube.estimate();
    ((-y * y).mul_add(y, cube.m).mul_add(slope, y) * cube.n.exp2_of_integer()).times_sign_of(x).except(x.eq(0.0), x)
}

/// Budget, in ULP: Newton's step leaves 0.01, and rounds by 0.5.
#[inline(always)]
pub fn rcbrt<L: Lanes>(x: L) -> L {
    let a = x.abs();
    let Cube { m, n, inverse_root: r } = Cube::of(a);
    let (left, right) = (DoubleWord::product(m, r), DoubleWord::product(r, r));
    let residual = (-left.hi).mul_add(right.hi, 1.0) - left.lo.mul_add(right.hi, left.hi * right.lo);
    let [result] = L::patch(
        [((r * THIRD).mul_add(residual, r) * (-n).exp2_of_integer()).times_sign_of(x)],
        !(a.gt(0.0) & a.lt(f64::INFINITY)),
        #[inline(always)]
        || [x.splat(1.0) / x],
    );
    result
}
