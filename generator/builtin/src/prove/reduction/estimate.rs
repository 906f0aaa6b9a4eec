//! A square root from the CPU's estimate of its inverse, of which only the specification is known. A kernel may use that
//! in the place of the instruction that its recording has.

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use ulpwise::registry::{Operation, Program};

use super::form::{Form, Region, Symbol};
use super::front::Front;
use super::number::{Number, Varying};
use super::subject::Subject;
use crate::prove::expression::LEAST_BIT;
use crate::prove::ranges::Ranges;
use crate::prove::span::{Span, binade, real};
use crate::prove::steps::{choice, operands_of};

/// The relative error that Intel's manual allows `vrsqrt14pd`.
pub const SPECIFIED_ERROR: f64 = 1.0 / 16384.0;
/// Of a root that may be wrong, since its square is near underflow.
pub const LARGEST_WRONG_ROOT: f64 = 1e-141;

const ROOT: Symbol = Symbol::Variable(0);
/// The relative error of the rough root.
const MISS: Symbol = Symbol::Variable(1);

/// That a program of a square and the estimate gives the correctly rounded root, or NaN, or a tiny number.
pub fn prove(program: &Program, error: f64) -> Result<()> {
    let gives_nan = |arguments: [f64; 2]| {
        Ranges::new(program, arguments.map(|it| [it; 2])).float(program.results[0]).is_some_and(|it| it[0].is_nan())
    };
    ensure!(gives_nan([0.0, f64::INFINITY]) && gives_nan([f64::INFINITY, 0.0]), "zero or infinity has a root");
    let (ends, rough) = bracket(program).context("the root has no rounding test")?;
    let binades = [LEAST_BIT / 2].into_iter().chain((-480..=512).step_by(32));
    for (least, most) in binades.tuple_windows() {
        let roots = Span { lo: real(1.0) << least, hi: real(1.0) << most };
        let mut first = front(program, &roots, error);
        let miss = &first.form(rough)? - &Form::of(ROOT);
        let miss = first.arithmetic.region.over_powers(&miss, [1, 0])?.most();

        // With the rough root's own error for a variable, each later error is a share of that.
        let mut second = front(program, &roots, error);
        ensure!(miss.hi < 0.5, "the rough root is far off");
        second.arithmetic.region.variables[1] = Span::within(miss.hi);
        second.give(rough, Varying::exact(&Form::of(ROOT) * &(&Form::constant(1.0) + &Form::of(MISS)), least - 53));
        let ends: Vec<_> = ends.iter().map(|&it| second.number(it)?.varying()).try_collect()?;
        let region = &second.arithmetic.region;
        let side = |end: &Varying| region.over_powers(&(&end.unrounded - &Form::of(ROOT)), [1, 1]).ok();
        let is_between = side(&ends[0]).zip(side(&ends[1])).is_some_and(|(a, b)| (&a * &b).hi <= 0);
        let is_tiny = region.range(&ends[0].form)?.abs().hi <= LARGEST_WRONG_ROOT;
        ensure!(is_between || is_tiny, "a root from 2^{least} to 2^{most} may be outside its bracket");
    }
    Ok(())
}

/// The ends that must be equal for the first to be the result, and the rough root that each corrects.
fn bracket(program: &Program) -> Option<([usize; 2], usize)> {
    let [mask, result, otherwise] = choice(program, program.results[0])?;
    let ends: [usize; 2] = operands_of(program, mask, Operation::Eq)?.try_into().ok()?;
    let is_nan = Ranges::new(program, [[0.0, 1.0]; 2]).float(otherwise)?[0].is_nan();
    (is_nan && result == ends[0]).then_some((ends, operands_of(program, result, Operation::MulAdd)?[2]))
}

fn front<'a>(program: &'a Program, roots: &Span, error: f64) -> Front<'a> {
    let mut region = Region::new([roots.clone(), Span::of(0.0)], None);
    let share = &Form::constant(1.0) + &Form::of(region.new_error(real(error)));
    let square = Varying::exact(Form::term(Span::of(1.0), [2, 0]), (2 * binade(&roots.lo) - 52).max(LEAST_BIT));
    let estimate = Varying::exact(&share * &Form::term(Span::of(1.0), [-1, 0]), -binade(&roots.hi) - 53);
    let subject = Subject { program, function: "sqrt", test: None };
    Front::new(subject, subject.ranges([[0.0, f64::MAX]; 2]), region, [square, estimate].map(Number::Varying).into())
}

#[cfg(test)]
mod tests {
    use ulpwise::registry::record_root_from_estimate;

    use super::*;

    #[test]
    fn the_root_is_proved_for_the_specified_estimate_and_not_for_a_worse_one() {
        prove(&record_root_from_estimate(), SPECIFIED_ERROR).unwrap();
        let refusal = prove(&record_root_from_estimate(), 2.01 * SPECIFIED_ERROR).unwrap_err();
        assert!(refusal.to_string().contains("may be outside its bracket"), "{refusal}");
    }
}
