//! The rounding test of a power, whose margin grows with the error that its exponent may have.
//!
//! Its size is `(hi * weight + |lo|) + c |hi|`. That is linear in the weight, but for its roundings. So the core is proved
//! with a weight of zero, and the weight alone against the exponent's error.

use ulpwise::registry::{Operation, Step};

use super::exponent::{Cover, Stage};
use crate::prove::reduction::subject::Subject;
use crate::prove::span::Span;
use crate::prove::steps::operands_of;

/// The core's exact value must be at most this many times `hi`.
pub const SPREAD: f64 = 1.05;

pub struct Margin {
    pub hi: usize,
    pub weight: usize,
    pub cover: Cover,
    /// What is left of the core's margin if a weight makes the test's own sum lose as much as it can.
    pub share_of_core: f64,
}

impl Margin {
    pub fn of(subject: Subject, stages: &[Stage]) -> Option<Self> {
        let (program, [stage]) = (subject.program, stages) else { return None };
        let mut ranges = subject.ranges([[2.0; 2]; 2]);
        let bracket = subject.test?.bracket(&mut ranges)?;
        let fused = |place| <[usize; 3]>::try_from(operands_of(program, place, Operation::MulAdd)?).ok();
        let magnitude = |place| Some(operands_of(program, place, Operation::Abs)?[0]);
        let constant = |place: usize| match program.steps[place].1 {
            Step::Constant(bits) => Some(f64::from_bits(bits)).filter(|it| (1e-30..1.0).contains(it)),
            _ => None,
        };
        let [size_of_hi, least_share, inner] = fused(bracket.size)?;
        let [hi, weight, size_of_lo] = fused(inner)?;
        let [size_of_first, share, size_of_small] = fused(weight)?;
        let measured = [size_of_hi, size_of_lo, size_of_first, size_of_small].map(magnitude);
        let is_of_them = measured == [hi, bracket.lo, stage.words[0], stage.small].map(Some) && hi == bracket.hi;
        constant(least_share).filter(|_| is_of_them)?;

        let factor = constant(bracket.factor)?;
        let of_small = Span::of(factor).over(&Span::of(SPREAD * (1.0 + 1e-9))).ok()?;
        let cover = Cover { of_first: &of_small * &Span::of(constant(share)?), of_small };
        Some(Self { hi, weight, cover, share_of_core: 0.999 - f64::EPSILON / 2.0 / factor })
    }
}
