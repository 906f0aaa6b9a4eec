//! Which steps are only copies of others, on some inputs. [Ranges] alone cannot see that.

use ulpwise::registry::{Operation, Step};

use super::{Ranges, SIGN, is_constant};
use crate::prove::expression::LEAST_BIT;
use crate::prove::span::{binade, real};
use crate::prove::steps::operands_of;

impl Ranges<'_> {
    /// The float that a step is, and 1 or -1, where it only flips that one's sign bit or leaves it.
    pub fn flipped(&mut self, place: usize) -> Option<(usize, f64)> {
        let program = self.program;
        let (mut bits, mut flips) = (operands_of(program, place, Operation::FromBits)?[0], 0);
        while let Some(&[inner, flip]) = operands_of(program, bits, Operation::BitXor) {
            (bits, flips) = (inner, flips ^ self.constant(flip).filter(|it| it & !SIGN == 0)?);
        }
        Some((operands_of(program, bits, Operation::ToBits)?[0], f64::from_bits(flips).signum()))
    }

    /// The two terms of a sum, each as a step times a range of factors.
    fn terms(&mut self, place: usize) -> Option<[(usize, [f64; 2]); 2]> {
        let Step::Apply(operation, operands) = &self.program.steps[place].1 else { return None };
        let (one, [a, b]) = ([1.0; 2], [operands[0], *operands.get(1)?]);
        Some(match operation {
            Operation::Add => [(a, one), (b, one)],
            Operation::Sub => [(a, one), (b, [-1.0; 2])],
            Operation::MulAdd if is_constant(self.float(a)?) => [(b, self.float(a)?), (operands[2], one)],
            Operation::MulAdd => [(a, self.float(b)?), (operands[2], one)],
            _ => return None,
        })
    }

    /// Whether a sum is of a step and its own negative.
    pub(super) fn cancels(&mut self, place: usize) -> bool {
        let Some([(a, [factor, other_end]), (b, [sign, _])]) = self.terms(place) else { return false };
        let ((a, own), (b, theirs)) = (self.copy_of(a), self.copy_of(b));
        a == b && factor == other_end && factor * own == -sign * theirs
    }

    /// The step that this one only negates, or adds so little to that it stays as it is, and 1 or -1.
    fn copy_of(&mut self, place: usize) -> (usize, f64) {
        let place = self.chosen(place).unwrap_or(place);
        let negated = operands_of(self.program, place, Operation::Neg).map(|operands| (operands[0], -1.0));
        let Some((source, sign)) = negated.or_else(|| self.flipped(place)).or_else(|| self.absorbing(place)) else {
            return (place, 1.0);
        };
        let (first, own) = self.copy_of(source);
        (first, sign * own)
    }

    /// By the lemma `absorption`: the term of a sum that the other leaves as it is, and 1 or -1.
    pub fn absorbing(&mut self, place: usize) -> Option<(usize, f64)> {
        let ([a, b], most) = (self.terms(place)?, |[lo, hi]: [f64; 2]| lo.abs().max(hi.abs()));
        [(a, b), (b, a)].into_iter().find_map(|((kept, [sign, other_end]), (added, factor))| {
            let [lo, hi] = self.float(kept).filter(|it| sign == other_end && sign.abs() == 1.0 && it[0].is_finite())?;
            let added = real(most(self.float(added)?)) * most(factor);
            let ulp = if lo.signum() == hi.signum() { binade(&real(lo.abs().min(hi.abs()))) - 52 } else { LEAST_BIT };
            (added.is_finite() && binade(&added) < ulp.max(LEAST_BIT) - 2).then_some((kept, sign))
        })
    }
}
