//! `J` and `Y` of higher orders, by `f(k - 1) + f(k + 1) = (2k / x) f(k)` in two words.
//!
//! It runs in the direction that is stable: backward for `J` where `x` is below the order, and otherwise forward from
//! orders 0 and 1. A result is a pair `(value, e)` that stands for `value * 2^e`.

use super::Kind;
use super::low_order::low_order;
use crate::lanes::{OneLane, power_of_two};
use crate::numeric::DoubleWord;

/// A recurrence divides its values by `2^this` when they grow past it.
const RESCALE: i32 = 300;

/// Up from orders 0 and 1.
#[inline(always)]
pub fn forward_recurrence<L: OneLane>(kind: Kind, n: u32, x: L) -> (DoubleWord<L>, i32) {
    let mut recurrence = Recurrence::new(x, low_order(kind, false, x), low_order(kind, true, x));
    for k in 1..n {
        recurrence.step(k);
    }
    (recurrence.current, recurrence.exponent)
}

/// Miller's method: start from anything at an order where `J` is `2^-64` of `Jn`, and scale by `J0 + 2 J2 + ... = 1`.
#[inline(always)]
pub fn backward_recurrence<L: OneLane>(n: u32, x: L) -> (DoubleWord<L>, i32) {
    let zero = DoubleWord::exact(x.splat(0.0));
    let mut recurrence = Recurrence::new(x, zero, DoubleWord::exact(x.splat(1.0)));
    let (mut evens, mut wanted) = (zero, (zero, 0));
    for k in (1..=n + 24 + 5 * n.isqrt()).rev() {
        if k == n {
            wanted = (recurrence.current, recurrence.exponent);
        }
        if k % 2 == 0 {
            evens = evens + recurrence.current;
        }
        evens = evens.mul_pow2(recurrence.step(k));
    }
    (wanted.0 / (recurrence.current + evens + evens), wanted.1 - recurrence.exponent)
}

/// Two neighbouring orders, both divided by `2^exponent`.
struct Recurrence<L> {
    previous: DoubleWord<L>,
    current: DoubleWord<L>,
    exponent: i32,
    two_over_x: DoubleWord<L>,
}

impl<L: OneLane> Recurrence<L> {
    #[inline(always)]
    fn new(x: L, previous: DoubleWord<L>, current: DoubleWord<L>) -> Self {
        Self { previous, current, exponent: 0, two_over_x: DoubleWord::exact(x.splat(2.0)) / DoubleWord::exact(x) }
    }

    /// Moves on from order `k`, and returns the factor that it rescaled by.
    #[inline(always)]
    fn step(&mut self, k: u32) -> L {
        let like = self.current.hi;
        let next = (self.two_over_x * like.splat(k.into())).mul_unnormalised(self.current) - self.previous;
        (self.previous, self.current) = (self.current, next);
        if next.hi.abs().lt(power_of_two(RESCALE)) {
            return like.splat(1.0);
        }
        let factor = like.splat(power_of_two(-RESCALE));
        (self.previous, self.current) = (self.previous.mul_pow2(factor), next.mul_pow2(factor));
        self.exponent += RESCALE;
        factor
    }
}
