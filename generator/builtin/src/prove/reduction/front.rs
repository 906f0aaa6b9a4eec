//! Follows the first steps of a kernel on a whole region. Each float is a constant, or exactly a [form](Form).

use std::collections::HashMap;
use std::fmt;

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use rug::Float;
use ulpwise::registry::{Kind, Operation, Program, Step};

use super::arithmetic::Arithmetic;
use super::form::{Form, Powers, Region, Symbol};
use super::number::{Number, Varying};
use super::subject::Subject;
use crate::prove::expression::NO_BIT;
use crate::prove::ranges::{Range, Ranges};
use crate::prove::span::{Span, binade, real};
use crate::prove::steps::{choice, operands_of, operate};

/// What keeps a region from having one path.
#[derive(Debug)]
pub enum Undecided {
    /// It may go either way, and its sides have this difference.
    Comparison { place: usize, difference: Form },
    /// That of the two variables, to these powers. It leads to more than one entry of a table.
    Quotient { place: usize, powers: Powers },
    /// The range of a variable, or else of their ratio, is too wide. It is best cut at this number.
    Width { size: usize, at: Float },
}

impl fmt::Display for Undecided {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a choice is not decided")
    }
}

#[derive(Clone)]
pub struct Front<'a> {
    pub subject: Subject<'a>,
    pub ranges: Ranges<'a>,
    pub arithmetic: Arithmetic,
    numbers: HashMap<usize, Number>,
}

impl<'a> Front<'a> {
    pub fn new(subject: Subject<'a>, ranges: Ranges<'a>, region: Region, arguments: Vec<Number>) -> Self {
        let arithmetic = Arithmetic { region, floats: arguments, integers: Vec::new() };
        Self { subject, ranges, arithmetic, numbers: HashMap::new() }
    }

    pub fn program(&self) -> &'a Program {
        self.ranges.program
    }

    pub fn arguments(&self) -> &[Number] {
        &self.arithmetic.floats[..2]
    }

    /// The step that a choice stands for.
    pub fn chosen(&mut self, place: usize) -> Result<usize> {
        let Some([mask, if_true, if_false]) = choice(self.program(), place) else { return Ok(place) };
        let taken = if self.mask(mask)? { if_true } else { if_false };
        self.chosen(taken)
    }

    /// Whether the result is left to the slow path, even where the rounding test passes.
    pub fn is_declined(&mut self) -> Result<bool> {
        let program = self.program();
        let is_nan = |ranges: &mut Ranges, place| ranges.float(place).is_some_and(|[lo, _]| lo.is_nan());
        for [mask, if_true, _] in (0..program.steps.len()).filter_map(|place| choice(program, place)) {
            if is_nan(&mut self.ranges, if_true) {
                self.mask(mask)?;
            }
        }
        Ok(self.subject.test.is_some() && is_nan(&mut self.ranges, program.results[0]))
    }

    /// Takes a step to have the one value that its range shows.
    pub fn fix(&mut self, place: usize) -> Result<()> {
        let bits = self.ranges.constant(place).context("a step has more than one value")?;
        self.numbers.insert(place, Number::Constant(f64::from_bits(bits)));
        Ok(())
    }

    /// Takes a step to be this, whatever its operands.
    pub fn give(&mut self, place: usize, number: Varying) {
        self.numbers.insert(place, Number::Varying(number));
    }

    pub fn form(&mut self, place: usize) -> Result<Form> {
        Ok(self.number(place)?.varying()?.form)
    }

    pub fn mask(&mut self, place: usize) -> Result<bool> {
        if let Some(holds) = self.ranges.mask(place) {
            return Ok(holds);
        }
        let Step::Apply(operation, operands) = &self.program().steps[place].1 else { bail!("a mask is no test") };
        let holds = match operation {
            Operation::Not => !self.mask(operands[0])?,
            Operation::BitAnd => self.mask(operands[0])? && self.mask(operands[1])?,
            Operation::BitOr => self.mask(operands[0])? || self.mask(operands[1])?,
            Operation::IsSignNegative => self.sign(operands[0])? < 0.0,
            _ => self.compare(place, *operation, operands)?,
        };
        self.ranges.assume(place, Range::Mask(holds));
        Ok(holds)
    }

    fn compare(&mut self, place: usize, operation: Operation, sides: &[usize]) -> Result<bool> {
        let sides = self.numbers(sides)?.into_iter().collect_tuple().context("a comparison has two sides")?;
        // Rounding never reverses an order.
        if let (Operation::Lt, (Number::Varying(a), Number::Varying(b))) = (operation, &sides)
            && self.arithmetic.range(&(&a.unrounded - &b.unrounded))?.lo >= 0
        {
            return Ok(false);
        }
        // No form is infinite.
        let (range, difference) = match sides {
            (Number::Varying(_), Number::Constant(b)) if b.is_infinite() => (Span::of(-b), Form::default()),
            (Number::Constant(a), Number::Varying(_)) if a.is_infinite() => (Span::of(a), Form::default()),
            (Number::Constant(a), Number::Constant(b)) if b.is_infinite() && a.is_finite() => {
                (Span::of(-b), Form::default())
            }
            (a, b) => {
                let difference = &a.varying()?.form - &b.varying()?.form;
                (self.arithmetic.range(&difference)?, difference)
            }
        };
        let (is_true, is_false) = match operation {
            Operation::Lt => (range.hi < 0, range.lo >= 0),
            Operation::Le => (range.hi <= 0, range.lo > 0),
            _ => (range.is_zero(), !range.holds_zero()),
        };
        ensure!(is_true || is_false, Undecided::Comparison { place, difference });
        Ok(is_true)
    }

    /// 1 or -1. Rounding keeps it, even where that gives zero.
    pub fn sign(&mut self, place: usize) -> Result<f64> {
        self.number(place).and_then(|number| self.sign_of(&number))
    }

    pub fn sign_of(&self, number: &Number) -> Result<f64> {
        match number {
            Number::Constant(value) => Ok(1_f64.copysign(*value)),
            Number::Varying(it) => {
                let range = self.arithmetic.range(&it.unrounded)?;
                ensure!(!range.holds_zero(), "a sign is not known");
                Ok(if range.lo > 0 { 1.0 } else { -1.0 })
            }
        }
    }

    pub fn number(&mut self, place: usize) -> Result<Number> {
        let place = self.chosen(place)?;
        if !self.numbers.contains_key(&place) {
            let number = self.follow(place)?;
            self.numbers.insert(place, number);
        }
        Ok(self.numbers[&place].clone())
    }

    /// All are followed before any is read, since that may change a variable.
    fn numbers(&mut self, places: &[usize]) -> Result<Vec<Number>> {
        places.iter().try_for_each(|&place| self.number(place).map(drop))?;
        places.iter().map(|&place| self.number(place)).collect()
    }

    fn follow(&mut self, place: usize) -> Result<Number> {
        use Operation::*;
        ensure!(self.program().steps[place].0 == Kind::Float(64), "a step is no float");
        let (operation, operands) = match &self.program().steps[place].1 {
            &Step::Argument(index) => return Ok(self.arithmetic.floats[index].clone()),
            Step::Apply(operation, operands) if *operation != FromBits => (*operation, operands),
            _ => return self.of_bits(place),
        };
        if let Some(sum) = self.two_sum_of(place) {
            return self.exact_error(sum).map(|error| self.arithmetic.keep(error));
        }
        let numbers = self.numbers(operands)?;
        let constant = |index: usize| match numbers.get(index) {
            Some(Number::Varying(_)) => None,
            Some(&Number::Constant(value)) => Some(value),
            None => Some(0.0),
        };
        if let [Some(a), Some(b), Some(c)] = [0, 1, 2].map(constant) {
            return Ok(Number::Constant(operate(operation, [a, b, c])));
        }
        let sign = |index: usize| self.sign_of(&numbers[index]);
        let signed = |index: usize, sign: f64| match &numbers[index] {
            Number::Constant(value) => Number::Constant(value * sign),
            Number::Varying(it) => Number::Varying(it.signed(sign)),
        };
        match operation {
            Neg => Ok(signed(0, -1.0)),
            Abs => Ok(signed(0, sign(0)?)),
            Copysign => Ok(signed(0, sign(0)? * sign(1)?)),
            Add if operands[0] == operands[1] => {
                self.arithmetic.product(vec![numbers[0].clone(), Number::Constant(2.0)])
            }
            Add => self.arithmetic.sum(numbers[0].clone(), numbers[1].clone()),
            Sub => self.arithmetic.sum(numbers[0].clone(), signed(1, -1.0)),
            Div if self.arithmetic.range(&numbers[1].clone().varying()?.form)?.holds_zero() => {
                bail!("a divisor may be zero")
            }
            Mul | MulAdd | Div if numbers[0].is_zero() || numbers[1].is_zero() => {
                numbers.iter().try_for_each(|it| it.clone().varying().map(drop))?;
                match numbers.get(2) {
                    Some(addend @ Number::Varying(_)) => Ok(addend.clone()),
                    Some(&Number::Constant(addend)) if addend != 0.0 => Ok(Number::Constant(addend)),
                    Some(&Number::Constant(zero)) if zero.is_sign_positive() => Ok(Number::Constant(0.0)),
                    _ => Ok(Number::Constant(0_f64.copysign(sign(0)? * sign(1)?))),
                }
            }
            Mul | MulAdd => self.arithmetic.product(numbers),
            Div => self.quotient([operands[0], operands[1]]),
            Round => {
                let Varying { form, last_bit, .. } = numbers[0].clone().varying()?;
                let integer = self.arithmetic.integer_near(form.clone(), 0);
                // By `few_bits`, as it is no larger than that float, and a multiple of its ULP.
                self.arithmetic.keep(Varying::exact(&integer.clone().varying()?.form - &form, last_bit.min(0)));
                Ok(integer)
            }
            _ => bail!("`{operation:?}` of a varying number cannot be followed"),
        }
    }

    /// A constant, a table's entry, or a float with its exponent changed.
    fn of_bits(&mut self, place: usize) -> Result<Number> {
        if let Some(bits) = self.ranges.constant(place) {
            return Ok(Number::Constant(f64::from_bits(bits)));
        }
        let Step::Apply(_, operands) = &self.program().steps[place].1 else { bail!("a table's entry is not decided") };
        let Some(Range::Bits { of, .. }) = self.ranges.of(operands[0]) else { bail!("a float's bits have no range") };
        let [own, theirs] = [place, of].map(|it| self.ranges.float(it).context("a step has no range"));
        let (own, theirs, source) = (Span::of_ends(own?), Span::of_ends(theirs?), self.number(of)?.varying()?);
        let power: Float = own.abs().hi / theirs.abs().hi * if (own.hi > 0) == (theirs.hi > 0) { 1 } else { -1 };
        Ok(self
            .arithmetic
            .keep(Varying::exact(source.form.scaled(&Span::at(power.clone())), source.last_bit + binade(&power))))
    }

    /// The sum whose rounding error this step is, by Knuth's TwoSum.
    fn two_sum_of(&self, place: usize) -> Option<usize> {
        let operands = |place, wanted| <[usize; 2]>::try_from(operands_of(self.program(), place, wanted)?).ok();
        let [[a, a_taken], [b, b_taken]] = match operands(place, Operation::Add)?.map(|it| operands(it, Operation::Sub))
        {
            [Some(first), Some(second)] => [first, second],
            _ => return None,
        };
        let ([sum, again], taken) = (operands(a_taken, Operation::Sub)?, operands(b_taken, Operation::Sub)?);
        (again == b_taken && taken == [sum, a] && operands(sum, Operation::Add)? == [a, b]).then_some(sum)
    }

    /// What the rounding of this sum of two steps has lost.
    fn exact_error(&mut self, sum: usize) -> Result<Varying> {
        let Step::Apply(_, operands) = &self.program().steps[sum].1 else { bail!("it is no sum") };
        let [sum, a, b] = [sum, operands[0], operands[1]].map(|it| self.number(it)?.varying());
        let (a, b, sum) = (a?, b?, sum?);
        ensure!(self.arithmetic.range(&sum.form)?.abs().hi < real(1.0) << 1000, "a sum may overflow");
        Ok(Varying::exact(&(&a.form + &b.form) - &sum.form, a.last_bit.min(b.last_bit)))
    }

    /// A divisor of several terms first takes the place of the second variable.
    fn quotient(&mut self, [above, below]: [usize; 2]) -> Result<Number> {
        let divisor = self.number(below)?.varying()?;
        if divisor.form.reciprocal().is_none() {
            self.change_variable(&divisor)?;
        }
        let inverse = self.number(below)?.varying()?.form.reciprocal().context("a divisor has several terms")?;
        let exact = &self.number(above)?.varying()?.form * &inverse;
        self.arithmetic.round(exact, NO_BIT)
    }

    fn change_variable(&mut self, new: &Varying) -> Result<()> {
        let (first, second) = (Form::of(Symbol::Variable(0)), Symbol::Variable(1));
        let Arithmetic { region, integers, .. } = &mut self.arithmetic;
        ensure!(region.known.is_none() && integers.is_empty(), "a divisor has several terms");
        let range = region.range(&new.form)?;
        // Its rounding error is written as a share of itself, which keeps the change linear.
        let mut unrounded = Form::of(second);
        if !new.form.equals(&new.unrounded) {
            ensure!(range.abs().lo > f64::MIN_POSITIVE, "a divisor may be subnormal");
            unrounded = &unrounded + &(&unrounded * &Form::of(region.new_error(real(1.0) >> 53)));
        }
        let old = new.unrounded.solved_for(second, &unrounded)?;
        (region.variables[1], region.ratio) = (range, Some(region.of_quotient(&new.form, &first)?));
        // A form that has errors only through the divisor is rewritten with that.
        let rewritten = |form: &Form| {
            let rests = [0.0, 1.0, -1.0].map(|times| (Span::of(times), form - &new.form.scaled(&Span::of(times))));
            let (times, rest) = rests.iter().find(|it| !it.1.has_errors()).unwrap_or(&rests[0]);
            anyhow::Ok(&rest.with(second, &old)? + &Form::of(second).scaled(times))
        };
        for number in self.numbers.values_mut().chain(&mut self.arithmetic.floats) {
            if let Number::Varying(Varying { form, unrounded, .. }) = number {
                (*form, *unrounded) = (rewritten(form)?, rewritten(unrounded)?);
            }
        }
        Ok(())
    }
}
