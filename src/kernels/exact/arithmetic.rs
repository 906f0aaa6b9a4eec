//! The basic operations, which the CPU rounds correctly, and `fdim`, `fmax`, `fmin` and `saturate`.
//!
//! `f32` has more than twice the precision of a 16-bit type, so rounding a sum, product, quotient or root through it is
//! as good as rounding once (Figueroa). That does not hold for `fma`, which needs a tiebreak.

use core::cmp::Ordering;

use crate::lanes::Lanes;
use crate::numeric::LongAccumulator;

#[inline(always)]
pub fn add<L: Lanes>(x: L, y: L) -> L {
    x + y
}

#[inline(always)]
pub fn sub<L: Lanes>(x: L, y: L) -> L {
    x - y
}

#[inline(always)]
pub fn mul<L: Lanes>(x: L, y: L) -> L {
    x * y
}

#[inline(always)]
pub fn fdivide<L: Lanes>(x: L, y: L) -> L {
    x / y
}

#[inline(always)]
pub fn recip<L: Lanes>(x: L) -> L {
    x.splat(1.0) / x
}

#[inline(always)]
pub fn sqrt<L: Lanes>(x: L) -> L {
    x.sqrt()
}

#[inline(always)]
pub fn fma<L: Lanes>(x: L, y: L, z: L) -> L {
    x.mul_add(y, z)
}

/// The product of two 16-bit numbers is exact in `f64`, but the sum is not.
pub fn fma_tiebreak(arguments: &[f64], magnitude: f64) -> Ordering {
    let exact = LongAccumulator::new(arguments[0] * arguments[1]) + LongAccumulator::new(arguments[2]);
    ((if exact.sign().is_lt() { -exact } else { exact }) - LongAccumulator::new(magnitude)).sign()
}

#[inline(always)]
pub fn fdim<L: Lanes>(x: L, y: L) -> L {
    (x - y).replace_if(x.le(y), 0.0)
}

/// Equal numbers differ at most in the sign of a zero, which their bits settle.
#[inline(always)]
pub fn fmax<L: Lanes>(x: L, y: L) -> L {
    x.replace_if(x.lt(y) | x.is_nan(), y).replace_if(x.eq(y), L::from_bits(x.to_bits() & y.to_bits()))
}

#[inline(always)]
pub fn fmin<L: Lanes>(x: L, y: L) -> L {
    -fmax(-x, -y)
}

#[inline(always)]
pub fn saturate<L: Lanes>(x: L) -> L {
    x.min(1.0).replace_if(!x.gt(0.0), 0.0)
}
