//! Ziv's strategy for correct rounding: compute a result with a bound on its error, round both ends of that interval,
//! and turn to more precision only if they differ.
//!
//! An `f32` kernel turns to `accurate`'s kernel in `f64`. That result is a neighbour of the exact value, so rounding it
//! to `f32` is correct unless it is the midpoint of two `f32`. [`break_f32_tie`] decides those.

use super::DoubleWord;
use crate::lanes::{Float, Lanes, patch, power_of_two};

/// The ends of an interval that holds the exact value, each rounded. They are equal, or neighbours.
#[derive(Clone, Copy)]
pub struct Bracket<L> {
    pub first: L,
    pub second: L,
}

impl<L: Lanes> Bracket<L> {
    /// `value` less and plus `factor * size`. That must cover the error of `value`, and half an ULP of `value.lo`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new(value: DoubleWord<L>, factor: f64, size: L) -> Self {
        Self { first: value.hi + size.mul_add(-factor, value.lo), second: value.hi + size.mul_add(factor, value.lo) }
    }

    /// For a relative error.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn around(value: DoubleWord<L>, error: f64) -> Self {
        Self::new(value, error, value.hi)
    }

    /// `estimate` plus a Newton step for a root. Half of `twice_step` is off by at most `margin` times the whole.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn of_newton_step(estimate: L, twice_step: L, margin: f64) -> Self {
        Self { first: twice_step.mul_add(0.5 - margin, estimate), second: twice_step.mul_add(0.5 + margin, estimate) }
    }

    /// The rounding test: whether `first` is the correctly rounded result. A NaN fails it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn is_certain(self) -> L::Mask {
        self.first.eq(self.second)
    }

    /// The correctly rounded result, where `first <= second`. `excess` takes their midpoint, and gives a number with
    /// the sign of the exact value less that, or zero for a tie. Mark it
    /// `#[cfg_attr(not(debug_assertions), inline(always))]`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn decide(self, excess: impl FnOnce(DoubleWord<L>) -> L) -> L {
        patch!(self.first, self.first.lt(self.second), {
            let midpoint = DoubleWord { hi: self.first, lo: (self.second - self.first) * 0.5 };
            let excess = excess(midpoint);
            self.first.replace_if(excess.gt(0.0), self.second).replace_if(excess.eq(0.0), midpoint.rounded())
        })
    }
}

/// The last bit of an `f32`, among those of an `f64`.
const F32_ULP: u64 = 1 << (f64::FRACTION_BITS - f32::FRACTION_BITS);

/// The rounding test for an `f64` that is to become a normal `f32`, and has a relative error under `2^-good_bits`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn is_near_f32_midpoint<W: Lanes<Float = f64>>(value: W, good_bits: u32) -> W::Mask {
    let reach = 1 << (f64::MANTISSA_DIGITS - good_bits);
    W::from_bits(value.to_bits() + value.splat_bits(F32_ULP / 2 + reach)).has_fraction_bits(F32_ULP - 2 * reach, 0)
}

/// `value`, unless it is within 4 ULP of the midpoint of two `f32`. Then it is a number on the exact value's side of
/// that midpoint, by an `excess` as for [`Bracket::decide`].
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn move_off_f32_midpoint<W: Lanes<Float = f64>>(value: W, excess: impl FnOnce(W) -> W) -> W {
    // Adding the smallest normal number gives a subnormal the same spare bits as a normal one.
    let lift = value.splat(0.0).replace_if(value.abs().lt(f32::MIN_NORMAL), f32::MIN_NORMAL);
    let lifted = value.abs() + lift;
    // 51 good bits leave 4 ULP. A step of `2^-40` clears those, and is far short of the next `f32`.
    patch!(value, is_near_f32_midpoint(lifted, 51), {
        let bits = (lifted.to_bits() & value.splat_bits(!(F32_ULP - 1))) | value.splat_bits(F32_ULP / 2);
        let midpoint = (W::from_bits(bits) - lift).mulsign(value);
        let excess = excess(midpoint);
        midpoint.copysign(excess).mul_add(power_of_two(-40), midpoint).replace_if(excess.eq(0.0), midpoint)
    })
}

/// [`move_off_f32_midpoint`], with its closure inlined. In place of the excess, `by` takes the exact value in two
/// words.
macro_rules! break_f32_tie {
    ($value:expr, by($exact:expr) $(,)?) => {
        break_f32_tie!($value, |midpoint| {
            let exact = $exact;
            (exact.hi - midpoint) + exact.lo
        })
    };
    ($value:expr, |$midpoint:ident| $excess:expr $(,)?) => {
        $crate::numeric::move_off_f32_midpoint(
            $value,
            #[cfg_attr(not(debug_assertions), inline(always))]
            |$midpoint| $excess,
        )
    };
}

pub(crate) use break_f32_tie;

/// An `f64` that rounds to the same `f32` as `value` does.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn narrowable<W: Lanes<Float = f64>>(value: DoubleWord<W>) -> W {
    break_f32_tie!(value.rounded(), by(value))
}
