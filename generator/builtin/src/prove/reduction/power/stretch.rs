//! The reduction of the exponent on a *stretch*, which has one power of two and one table entry. `t` is what is left of it,
//! and the core gives `e^t` times that entry.

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use ulpwise::registry::{Kind, Step};

use super::exponent::{Exponent, UNDERFLOW};
use super::margin::{Margin, SPREAD};
use crate::prove::expression::LEAST_BIT;
use crate::prove::identity::Enclosed;
use crate::prove::ranges::Ranges;
use crate::prove::reduction::cores::Core;
use crate::prove::reduction::cut::{Path, words};
use crate::prove::reduction::form::{Form, Region, Symbol};
use crate::prove::reduction::front::Front;
use crate::prove::reduction::number::Varying;
use crate::prove::reduction::scaling::Scaling;
use crate::prove::reduction::subject::Subject;
use crate::prove::span::{Span, binade, real};

const T: Symbol = Symbol::Variable(0);

/// The result must have this sign, and come from one of these exponents.
pub fn cores<'a>(
    subject: Subject<'a>,
    mut ranges: Ranges<'a>,
    exponents: &[&Exponent],
    margin: Option<&Margin>,
    sign: f64,
) -> Result<Vec<Core>> {
    let scaling = Scaling::of_result(&mut ranges);
    ensure!(scaling.sign == sign, "the result has the wrong sign");
    let mut front = Front::new(subject, ranges, Region::new([0.0; 2].map(Span::of), None), Vec::new());
    let given = exponents.iter().flat_map(|it| it.stage.words).map(|it| (it, Step::Argument(0)));
    let given = given.chain(margin.map(|it| (it.weight, Step::Constant(0)))).collect_vec();
    let cut = Path::to(scaling.value, &mut front, &given)?.cut()?;
    let sources = cut.reduction.iter().filter(|it| matches!(it.1, Step::Argument(_))).map(|it| *it.0).collect_vec();
    let exponent = exponents.iter().find(|it| it.stage.words[..] == sources);
    let exponent = exponent.context("the result does not come from one exponent")?;

    let at_zero = Ranges::new(&cut.core, [[0.0; 2]; 2]).float(cut.core.results[0]);
    let entry = format!("{} / {}", at_zero.context("the core has no value")?[0] / f64::EPSILON, 1.0 / f64::EPSILON);
    let log_of_entry = Enclosed::of_x(format!("log({entry})"))?.on(&Span::of(0.0), &[])?;
    let taken = &log_of_entry + &(&Span::of(scaling.exponent().into()) * &Span::ln_2());
    let t = give_exponent(&mut front, exponent, taken, margin.is_some());
    for &place in cut.reduction.keys().filter(|it| !sources.contains(it)) {
        if subject.program.steps[place].0 == Kind::Float(64) && front.ranges.constant(place).is_some() {
            front.fix(place)?;
        }
    }
    let numbers = cut.numbers(&mut front)?;
    let words = words(&front, numbers, &[Form::of(T), Form::constant(1.0)], t)?;
    let core = Core::new(cut.core, format!("{entry} * exp(x)"), words);

    let Some(margin) = margin else { return scaling.cores(core) };
    let values = Enclosed::of_x(core.function.clone())?.on(&core.words.t, &[])?;
    let hi = front.ranges.float(margin.hi).context("the first word has no range")?;
    ensure!(values.hi < real(SPREAD) * hi[0], "the first word may be far below the power");
    ensure!(scaling.is_exact(&values), "the result may be rounded again");
    Ok(vec![core])
}

/// Writes its words in terms of `t`, which is the exponent less `taken`, and returns the range of that. Where a margin
/// covers the slip, `t` is of an exponent that has slipped.
fn give_exponent(front: &mut Front, exponent: &Exponent, taken: Span, is_covered: bool) -> Span {
    let first = exponent.first_word(&mut front.ranges);
    let slip = if is_covered { Span::within(real(UNDERFLOW)) } else { exponent.slip.on(&first) };
    let second = exponent.second_word.on(&first);
    let t = &(&(&first + &second) + &slip) - &taken;
    let region = &mut front.arithmetic.region;
    region.variables[0] = t.clone();
    let [second, slip] = [second, slip].map(|it| Form::of(region.new_error(it.hi)));
    let sum = &(&Form::of(T) + &Form::term(taken, [0; 2])) + &slip;
    let last_bit = (binade(&first.abs().lo) - 52).max(LEAST_BIT);
    front.give(exponent.stage.words[0], Varying::exact(&sum - &second, last_bit));
    front.give(exponent.stage.words[1], Varying::exact(second, LEAST_BIT));
    t
}
