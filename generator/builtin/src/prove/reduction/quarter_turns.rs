//! The reduction `|x| = n pi / 2 + t` of a function with the period `2 pi`.
//!
//! The first variable is the integer `m` of `|x| = m 2^e`, and the second is `t`. The kernel's *counter* is an integer whose
//! last two bits choose the core. Each step that it rounds to an integer may be taken from `n` any multiple of 4 times.

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use model::number::{Interval, Type};
use rayon::prelude::*;
use ulpwise::registry::{Operation, Program, Step};

use super::closest::{least_distance, quarter_turns_in};
use super::cut::{Core, Path, words};
use super::form::{Form, Region, Symbol};
use super::front::Front;
use super::number::{Number, Varying};
use crate::prove::expression::Words;
use crate::prove::goal::longest_pieces;
use crate::prove::identity::Enclosed;
use crate::prove::ranges::{Range, Ranges};
use crate::prove::span::{Span, binade};
use crate::prove::steps::choice;

const M: Symbol = Symbol::Variable(0);
const T: Symbol = Symbol::Variable(1);
/// The `a` and `b` that it tries, for `n = a counter + b`.
const COUNTS: [[i32; 2]; 3] = [[1, 0], [2, 0], [2, -1]];

pub fn cores(program: &Program, function: &str, inputs: Interval) -> Result<Vec<Core>> {
    ensure!(Span::of_ends(inputs.values(Type::F64)).abs().lo >= 1, "a reduction is for magnitudes from 1 on");
    let at = |x: &str| Enclosed::of_x(format!("{function}({x})"))?.on(&Span::of(1.0), &[]);
    ensure!(at("x")?.meet(&at("x + 2 * pi")?).is_some(), "the function's period is not 2 pi");
    let stretches = longest_pieces(inputs, |it| Path::new(&mut front(program, it, 0)).is_ok())?;
    let cores = stretches.into_par_iter().map(|it| {
        on_one_path(program, function, it).with_context(|| format!("in the reduction on {}", it.text(Type::F64)))
    });
    Ok(cores.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
}

/// The steps that read the last two bits of a word: their places, those words, and how far they shift them.
fn readers(program: &Program) -> impl Iterator<Item = (usize, usize, u64)> {
    program.steps.iter().enumerate().filter_map(|(place, (_, step))| {
        let Step::Apply(Operation::Shl, operands) = step else { return None };
        let Step::Constant(count @ 62..=63) = program.steps[operands[1]].1 else { return None };
        Some((place, operands[0], count))
    })
}

/// Where the counter has this remainder.
fn front(program: &Program, inputs: Interval, remainder: u64) -> Front<'_> {
    let ends = inputs.values(Type::F64);
    let (mut ranges, size) = (Ranges::new(program, [ends; 2]), Span::of_ends(ends).abs());
    readers(program).for_each(|(place, _, count)| ranges.assume(place, Range::word(remainder << count)));
    let last_bit = binade(&size.lo) - 52;
    let x = Form::of(M).scaled(&Span::of(ends[0].signum()).ldexp(last_bit));
    let region = Region::new([size.ldexp(-last_bit), Span::of(0.0)], None);
    Front::new(ranges, region, vec![Number::Varying(Varying::exact(x, last_bit))])
}

fn on_one_path(program: &Program, function: &str, inputs: Interval) -> Result<Vec<Core>> {
    let size = Span::of_ends(inputs.values(Type::F64)).abs();
    let distances: Vec<_> = (binade(&size.lo)..=binade(&size.hi)).map(least_distance).try_collect()?;
    let least = distances.into_iter().reduce(|a, b| a.min(&b)).expect("it has a binade");
    let (sign, mut cores) = (inputs.values(Type::F64)[0].signum(), Vec::new());
    for remainder in 0..4 {
        let mut front = front(program, inputs, remainder);
        let (path, counter) = (Path::new(&mut front)?, counter(&mut front)?);
        let [a, b] = find_t(&mut front, &counter, path.first_word()?, binade(&size.lo) - 52)?;
        let (program, numbers) = path.cut(&mut front)?;
        let most = front.arithmetic.region.variables[1].hi.clone();
        let words = words(&front, numbers, &[Form::of(T), Form::constant(1.0)], Span { lo: least.clone(), hi: most })?;
        let turns = (a * remainder as i32 + b).rem_euclid(4);
        let function = Enclosed::of_x(format!("{function}({sign} * (x + {turns} * pi / 2))"))?;
        for t in [words.t.clone(), -&words.t] {
            cores.push(Core {
                program: program.clone(),
                function: function.clone(),
                words: Words { t, ..words.clone() },
            });
        }
    }
    Ok(cores)
}

/// The one float whose last bits the result depends on. It is from `2^52` to `2^53`, so those are its remainder.
fn counter(front: &mut Front) -> Result<Form> {
    let (program, mut counters) = (front.program(), Vec::new());
    let is_read = read_steps(front)?;
    for (_, mut place, _) in readers(program).filter(|it| is_read[it.0]) {
        while let Step::Apply(Operation::ToBits | Operation::FromBits, operands) = &program.steps[place].1 {
            place = front.chosen(operands[0])?;
        }
        counters.push(place);
    }
    let counter = counters.into_iter().all_equal_value().ok().context("it has no one counter")?;
    let form = front.number(counter)?.varying()?.form;
    let range = front.arithmetic.region.range(&form)?;
    ensure!(range.lo > 0 && [binade(&range.lo), binade(&range.hi)] == [52; 2], "its counter is not an integer");
    Ok(form)
}

/// Whether the result depends on each step, or on a choice that does.
fn read_steps(front: &mut Front) -> Result<Vec<bool>> {
    let program = front.program();
    let mut is_read = vec![false; program.steps.len()];
    is_read[program.results[0]] = true;
    for (place, (_, step)) in program.steps.iter().enumerate().rev() {
        let operands = match (choice(program, place), step) {
            _ if !is_read[place] => continue,
            (Some([mask, if_true, if_false]), _) => {
                vec![mask, if front.ranges.mask(mask).context("a choice is not decided")? { if_true } else { if_false }]
            }
            (_, Step::Apply(_, operands)) => operands.clone(),
            (_, &Step::Lookup { index, .. }) => vec![index],
            _ => continue,
        };
        operands.into_iter().for_each(|it| is_read[it] = true);
    }
    Ok(is_read)
}

/// Makes `t` known to the region, with the `n` that brings it nearest to the first word. Returns that `n`'s `a` and `b`.
fn find_t(front: &mut Front, counter: &Form, first_word: usize, last_bit: i32) -> Result<[i32; 2]> {
    let right_angle = Span::pi().ldexp(-1);
    // The steps after the counter are followed again once `t` is known, which bounds their errors far better.
    let mut trial = front.clone();
    let word = trial.number(first_word)?.varying()?.form.scaled(&Span::of(1.0).over(&right_angle)?);
    let integers = front.arithmetic.integers.iter().rev().map(|(error, form)| (Some(*error), form.clone()));
    let integers = integers.chain([(Some(M), Form::of(M)), (None, Form::constant(1.0))]).collect_vec();
    for [a, b] in COUNTS {
        let n = &counter.scaled(&Span::of(a.into())) + &Form::constant(b.into());
        let mut turns = &Form::of(M).scaled(&quarter_turns_in(last_bit)) - &n;
        for (symbol, integer) in &integers {
            let multiple = ((&word - &turns).coefficient(*symbol).middle() >> 2_u32).round() << 2;
            turns = &turns + &integer.scaled(&Span::at(multiple));
        }
        if trial.arithmetic.region.range(&(&word - &turns))?.abs().hi < 1e-3 {
            let (t, last) = (turns.scaled(&right_angle), integers[0].0.context("it rounds to no integer")?);
            front.arithmetic.region.variables[1] = Span::within(front.arithmetic.region.range(&t)?.abs().hi);
            front.arithmetic.region.known = Some((last, t.solved_for(last, &Form::of(T))?));
            return Ok([a, b]);
        }
    }
    bail!("it does not take away a multiple of pi / 2")
}
