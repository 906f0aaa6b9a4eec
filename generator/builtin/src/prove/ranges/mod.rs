//! Runs a recorded kernel on a whole interval of inputs at once.
//!
//! Rounding never reverses an order, so an operation on the ends of its operands' ranges gives the ends of its own.

mod copies;

use itertools::Itertools;
use ulpwise::registry::{Kind, Operation, Program, Step};

use super::span::{Span, real};
use super::steps::{choice, corners};

const SIGN: u64 = 1 << 63;
const FRACTION: u64 = (1 << 52) - 1;

#[derive(Clone, Copy, Debug)]
pub enum Range {
    /// Finite, or a constant.
    Float(f64, f64),
    /// Unless it is a constant, it is the bits of the step `of`, plus `offset`.
    Bits {
        lo: u64,
        hi: u64,
        of: usize,
        offset: u64,
    },
    /// A constant less the bits of the step `of`.
    Reversed {
        lo: u64,
        hi: u64,
        of: usize,
    },
    Mask(bool),
}

impl Range {
    pub fn word(bits: u64) -> Self {
        Self::Bits { lo: bits, hi: bits, of: 0, offset: 0 }
    }
}

#[derive(Clone)]
pub struct Ranges<'a> {
    pub program: &'a Program,
    /// The ends of each argument.
    arguments: [[f64; 2]; 2],
    /// The inner `None` is a step that has no one kind of value on these inputs.
    known: Vec<Option<Option<Range>>>,
    /// The steps whose ranges were given, and not computed.
    assumed: Vec<usize>,
}

pub fn is_constant([lo, hi]: [f64; 2]) -> bool {
    lo == hi || lo.is_nan()
}

impl<'a> Ranges<'a> {
    pub fn new(program: &'a Program, arguments: [[f64; 2]; 2]) -> Self {
        Self { program, arguments, known: vec![None; program.steps.len()], assumed: Vec::new() }
    }

    /// Takes a step to have this value, whatever its operands.
    pub fn assume(&mut self, place: usize, range: Range) {
        self.suppose(place, range);
        self.assumed.push(place);
    }

    /// The same, until an earlier step is [narrowed](Self::narrowed).
    pub fn suppose(&mut self, place: usize, range: Range) {
        self.known.iter_mut().filter(|it| matches!(it, Some(None))).for_each(|it| *it = None);
        self.known[place] = Some(Some(range));
    }

    /// Those where a float is also within these ends, if it can be. What follows from it is computed afresh.
    pub fn narrowed(&self, place: usize, [least, most]: [f64; 2]) -> Option<Self> {
        let mut narrowed = self.clone();
        let place = narrowed.chosen(place).unwrap_or(place);
        let [lo, hi] = narrowed.float(place).unwrap_or([least, most]);
        // Ends that are equal as numbers let in both zeros.
        let (lo, hi) =
            (if least > lo { with_sign(least, -1.0) } else { lo }, if most < hi { with_sign(most, 1.0) } else { hi });
        narrowed.known[place..].fill(None);
        self.assumed.iter().for_each(|&it| narrowed.known[it] = self.known[it]);
        narrowed.assume(place, Range::Float(lo, hi));
        (lo <= hi).then_some(narrowed)
    }

    pub fn of(&mut self, place: usize) -> Option<Range> {
        if self.known[place].is_none() {
            self.known[place] = Some(self.compute(place));
        }
        self.known[place].flatten()
    }

    pub fn float(&mut self, place: usize) -> Option<[f64; 2]> {
        if let Range::Float(lo, hi) = self.of(place)? { Some([lo, hi]) } else { None }
    }

    pub fn mask(&mut self, place: usize) -> Option<bool> {
        if let Range::Mask(holds) = self.of(place)? { Some(holds) } else { None }
    }

    /// The step that a selection, a patch or a conversion to the same type stands for, or else itself.
    pub fn chosen(&mut self, place: usize) -> Option<usize> {
        let steps = &self.program.steps;
        match (&steps[place].1, choice(self.program, place)) {
            (Step::Apply(Operation::Convert, operands), _) if steps[operands[0]].0 == steps[place].0 => {
                self.chosen(operands[0])
            }
            (_, Some([mask, if_true, if_false])) => {
                let taken = if self.mask(mask)? { if_true } else { if_false };
                self.chosen(taken)
            }
            _ => Some(place),
        }
    }

    /// The bits of a step that has the same ones on all these inputs.
    pub fn constant(&mut self, place: usize) -> Option<u64> {
        match self.of(place)? {
            Range::Float(lo, hi) if lo.to_bits() == hi.to_bits() => Some(lo.to_bits()),
            Range::Bits { lo, hi, .. } if lo == hi => Some(lo),
            _ => None,
        }
    }

    fn compute(&mut self, place: usize) -> Option<Range> {
        let (program, chosen) = (self.program, self.chosen(place)?);
        let constant = |bits| Range::Float(f64::from_bits(bits), f64::from_bits(bits));
        match &program.steps[place] {
            _ if chosen != place => self.of(chosen),
            &(_, Step::Argument(index)) => Some(Range::Float(self.arguments[index][0], self.arguments[index][1])),
            &(Kind::Float(_), Step::Constant(bits)) => Some(constant(bits)),
            &(_, Step::Constant(bits)) => Some(Range::word(bits)),
            (_, Step::Lookup { entries, index }) => match self.of(*index)? {
                Range::Bits { lo, hi, .. } if lo == hi => Some(constant(entries[lo as usize % entries.len()])),
                _ => None,
            },
            (Kind::Mask, Step::Apply(operation, operands)) => self.test(*operation, operands).map(Range::Mask),
            (Kind::Bits(_), Step::Apply(operation, operands)) => self.on_bits(*operation, operands),
            (Kind::Float(_), Step::Apply(operation, operands)) => match self.on_floats(*operation, operands) {
                Some(Range::Float(lo, hi)) if lo < 0.0 && hi > 0.0 && self.cancels(place) => {
                    Some(Range::Float(-0.0, 0.0))
                }
                None => {
                    let (source, sign) = self.flipped(place)?;
                    span_of(&self.float(source)?.map(|end| end * sign))
                }
                range => range,
            },
            (_, Step::Patch { .. } | Step::Part { .. }) => None,
        }
    }

    fn test(&mut self, operation: Operation, operands: &[usize]) -> Option<bool> {
        let either = |yes: bool, no: bool| (yes || no).then_some(yes);
        match operation {
            Operation::Not => return self.mask(operands[0]).map(|holds| !holds),
            Operation::BitAnd | Operation::BitOr => {
                let deciding = operation == Operation::BitOr;
                let masks = [self.mask(operands[0]), self.mask(operands[1])];
                return if masks.contains(&Some(deciding)) { Some(deciding) } else { masks[0].and(masks[1]) };
            }
            _ => {}
        }
        let ([a, b], [c, d]) = (self.float(operands[0])?, self.float(operands[operands.len() - 1])?);
        match operation {
            Operation::IsSignNegative => either(b.is_sign_negative(), a.is_sign_positive()).filter(|_| !a.is_nan()),
            _ if a.is_nan() || c.is_nan() => Some(false),
            Operation::Eq if self.chosen(operands[0]) == self.chosen(operands[1]) => Some(true),
            Operation::Eq => either(a == d && b == c, b < c || d < a),
            Operation::Lt => either(b < c, a >= d),
            Operation::Le => either(b <= c, a > d),
            _ => None,
        }
    }

    fn on_bits(&mut self, operation: Operation, operands: &[usize]) -> Option<Range> {
        if operation == Operation::ToBits {
            let [a, b] = self.float(operands[0])?.map(f64::to_bits);
            let bits = Range::Bits { lo: a.min(b), hi: a.max(b), of: operands[0], offset: 0 };
            return ((a ^ b) & SIGN == 0).then_some(bits);
        }
        let (mut left, mut right) = (self.of(operands[0])?, self.of(operands[1])?);
        let is_ordered = matches!(operation, Operation::Sub | Operation::Shl | Operation::Shr);
        if !is_ordered && matches!(left, Range::Bits { lo, hi, .. } if lo == hi) {
            (left, right) = (right, left);
        }
        let Range::Bits { lo, hi, of, offset } = left else { return None };
        let Range::Bits { lo: other, hi: other_hi, of: other_of, offset: other_offset } = right else { return None };
        if operation == Operation::Sub && lo < hi && other < other_hi && of == other_of {
            return Some(Range::word(offset.wrapping_sub(other_offset)));
        }
        if operation == Operation::Sub && lo == hi && other < other_hi && other_offset & FRACTION == 0 {
            let (least, most) = (lo.checked_sub(other_hi)?, lo - other);
            return Some(Range::Reversed { lo: least, hi: most, of: other_of });
        }
        let [new_lo, new_hi] = [lo, hi].map(|bits| match operation {
            Operation::Add => bits.wrapping_add(other),
            Operation::Sub => bits.wrapping_sub(other),
            Operation::BitAnd => bits & other,
            Operation::BitOr => bits | other,
            Operation::BitXor => bits ^ other,
            Operation::Shl => bits << other,
            _ => bits >> other,
        });
        let varying = u64::MAX.checked_shr((lo ^ hi).leading_zeros()).unwrap_or(0);
        let moved = Range::Bits { lo: new_lo, hi: new_hi, of, offset: offset.wrapping_add(new_lo.wrapping_sub(lo)) };
        match operation {
            _ if other != other_hi => None,
            _ if lo == hi => Some(Range::word(new_lo)),
            Operation::Add | Operation::Sub if new_lo < new_hi => Some(moved),
            Operation::BitAnd if other & varying == varying => Some(moved),
            Operation::BitAnd if other & varying == 0 => Some(Range::word(new_lo)),
            Operation::BitOr | Operation::BitXor if other & varying == 0 => Some(moved),
            Operation::Shr if new_lo == new_hi => Some(Range::word(new_lo)),
            _ => None,
        }
    }

    fn on_floats(&mut self, operation: Operation, operands: &[usize]) -> Option<Range> {
        use Operation::*;
        if operation == FromBits {
            if let Range::Reversed { lo, hi, of } = self.of(operands[0])? {
                // Within one binade of each, it is linear in that step.
                let [first, last] = self.float(of)?.map(f64::to_bits);
                return span_of(&[lo, hi].map(f64::from_bits)).filter(|_| (lo ^ hi | first ^ last) <= FRACTION);
            }
            let Range::Bits { lo, hi, of, offset } = self.of(operands[0])? else { return None };
            let ends = [lo, hi].map(f64::from_bits);
            // Otherwise it is not a multiple of that step.
            let are_normal = |ends: [f64; 2]| ends.iter().all(|end| end.is_normal()) && (lo ^ hi) & SIGN == 0;
            let is_scaled = || offset & !SIGN == 0 || offset & FRACTION == 0 && are_normal(ends);
            let holds = lo == hi || is_scaled() && (offset & !SIGN == 0 || are_normal(self.float(of)?));
            return span_of(&ends).filter(|_| holds);
        }
        let is_nan = |&operand: &usize| self.float(operand).is_some_and(|[lo, _]| lo.is_nan());
        if matches!(operation, Add | Sub | Mul | Div | MulAdd) && operands.iter().any(is_nan) {
            return Some(Range::Float(f64::NAN, f64::NAN));
        }
        let mut ranges = [[0.0; 2]; 3];
        for (range, &operand) in ranges.iter_mut().zip(operands) {
            *range = self.float(operand)?;
        }
        let has_both_signs = |[lo, hi]: [f64; 2]| lo.is_sign_negative() != hi.is_sign_negative();
        let Range::Float(lo, hi) = span_of(&corners(operation, &ranges))? else { return None };
        let are_constant = ranges.iter().all(|&range| is_constant(range));
        match operation {
            Convert => None,
            Round | Floor if !is_constant(ranges[0]) && lo != hi => None,
            Abs if has_both_signs(ranges[0]) => Some(Range::Float(0.0, hi)),
            Mul if operands[0] == operands[1] && has_both_signs(ranges[0]) => Some(Range::Float(0.0, hi)),
            Copysign if has_both_signs(ranges[1]) || has_both_signs(ranges[0]) && !is_constant(ranges[0]) => None,
            // A wider divisor would make its powers too wide to bound.
            Div if !are_constant && !(0.125..8.0).contains(&(ranges[1][0] / ranges[1][1])) => None,
            Sub if operands[0] != operands[1] => {
                let [least, most] = self.added_to(operands[0], operands[1]).map_or([lo, hi], |it| (-&it).ends());
                Some(Range::Float(if least > lo { least } else { lo }, if most < hi { most } else { hi }))
            }
            _ => Some(Range::Float(lo, hi)),
        }
    }

    /// What a step has added to `base`, if it is that plus constants. It is narrow, however wide the range of `base` is.
    fn added_to(&mut self, base: usize, place: usize) -> Option<Span> {
        if place == base {
            return Some(Span::of(0.0));
        }
        let program = self.program;
        let (varying, factors, sign) = match &program.steps[place].1 {
            Step::Apply(Operation::Sub, operands) => (operands[0], &operands[1..], -1.0),
            Step::Apply(Operation::MulAdd, operands) => (operands[2], &operands[..2], 1.0),
            _ => return None,
        };
        let mut constant = |&place: &usize| self.float(place).filter(|it| it[0] == it[1] && it[0].is_finite());
        let factors: Vec<_> = factors.iter().map(&mut constant).collect::<Option<_>>()?;
        let before = self.added_to(base, varying)?;
        let term = factors.into_iter().fold(Span::of(sign), |product, it| &product * &Span::of_ends(it));
        let size = self.float(place)?.into_iter().map(f64::abs).reduce(f64::max).filter(|&size| size < f64::MAX)?;
        Some(&(&before + &term) + &Span::within(real(size.next_up() - size)))
    }
}

/// A zero with this sign, and any other number as it is.
fn with_sign(end: f64, sign: f64) -> f64 {
    if end == 0.0 { end.copysign(sign) } else { end }
}

/// `None` if some are finite and others not.
fn span_of(values: &[f64]) -> Option<Range> {
    let (&lo, &hi) = values.iter().minmax_by(|a, b| a.total_cmp(b)).into_option()?;
    let is_whole = lo.is_finite() && hi.is_finite() || lo == hi || values.iter().all(|value| value.is_nan());
    is_whole.then_some(Range::Float(lo, hi))
}
