//! What is known for certain of a real value.

use std::cmp::Ordering;
use std::ops::Neg;

use rug::Float;

#[derive(Clone)]
pub enum Enclosure {
    /// It may be infinite or NaN.
    Exactly(Float),
    /// A real number strictly between the two. Leaving out the ends decides `x * normcdf(x)` at once for a large `x`:
    /// it is under `x`, by however little.
    Between(Float, Float),
    /// A higher precision may tell more.
    Unknown,
    /// Such as `0 / 0`. The function may have a limit there, which the formula does not give.
    Indeterminate,
}

use Enclosure::{Between, Exactly, Indeterminate, Unknown};

impl Enclosure {
    /// Of a value that was rounded toward zero.
    pub fn of_rounded((value, direction): (Float, Ordering)) -> Self {
        if direction.is_eq() || value.is_nan() {
            return Exactly(value);
        }
        let mut beyond = value.clone();
        if value.is_sign_negative() {
            beyond.next_down();
            Self::between(beyond, value)
        } else {
            beyond.next_up();
            Self::between(value, beyond)
        }
    }

    /// An end at zero takes the sign of the values beside it.
    pub fn between(lo: Float, hi: Float) -> Self {
        Between(if lo.is_zero() { lo.abs() } else { lo }, if hi.is_zero() { -hi.abs() } else { hi })
    }

    /// All between the given values, which are those of a monotonic function at the ends of its arguments' intervals.
    /// An end where it has no value adds nothing to the others.
    pub fn hull(values: &[Self]) -> Self {
        let ends = || values.iter().filter_map(Self::ends);
        let lo = ends().map(|(lo, _)| lo).min_by(|a, b| a.total_cmp(b));
        match lo.zip(ends().map(|(_, hi)| hi).max_by(|a, b| a.total_cmp(b))) {
            _ if values.iter().any(|it| matches!(it, Unknown) || it.is_nan()) => Unknown,
            Some((lo, hi)) if lo == hi => Exactly(lo.clone()),
            Some((lo, hi)) if lo.is_finite() || hi.is_finite() => Self::between(lo.clone(), hi.clone()),
            _ => Unknown,
        }
    }

    pub fn ends(&self) -> Option<(&Float, &Float)> {
        match self {
            Exactly(value) => Some((value, value)),
            Between(lo, hi) => Some((lo, hi)),
            Unknown | Indeterminate => None,
        }
    }

    /// One end if it is exact, and none if nothing is known.
    pub fn distinct_ends(&self) -> impl Iterator<Item = &Float> + Clone {
        self.ends().into_iter().flat_map(|(lo, hi)| [lo, hi]).take(if matches!(self, Exactly(_)) { 1 } else { 2 })
    }

    pub fn is_nan(&self) -> bool {
        matches!(self, Exactly(value) if value.is_nan())
    }

    pub fn straddles_zero(&self) -> bool {
        matches!(self, Between(lo, hi) if *lo < 0 && *hi > 0)
    }

    /// The two values, or else what any result of them is.
    pub fn both_known(self, other: Self) -> Result<[Self; 2], Self> {
        match (self, other) {
            (Indeterminate, _) | (_, Indeterminate) => Err(Indeterminate),
            (Unknown, _) | (_, Unknown) => Err(Unknown),
            known => Ok(known.into()),
        }
    }

    /// The error is what a result that depends on the answer is.
    pub fn precedes(self, other: Self, or_equal: bool) -> Result<bool, Self> {
        match self.both_known(other)? {
            [nan, _] | [_, nan] if nan.is_nan() => Err(nan),
            [Exactly(a), Exactly(b)] => Ok(a < b || (or_equal && a == b)),
            [a, b] if a.is_at_most(&b) => Ok(true),
            [a, b] if b.is_at_most(&a) => Ok(false),
            _ => Err(Unknown),
        }
    }

    pub fn is_at_most(&self, other: &Self) -> bool {
        self.ends().zip(other.ends()).is_some_and(|((_, hi), (lo, _))| hi <= lo)
    }
}

impl Neg for Enclosure {
    type Output = Self;

    fn neg(self) -> Self {
        match self {
            Exactly(value) => Exactly(-value),
            Between(lo, hi) => Between(-hi, -lo),
            doubt => doubt,
        }
    }
}
