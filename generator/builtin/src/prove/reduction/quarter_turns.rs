//! The reduction `|x| = n pi / 2 + t` of a function with the period `2 pi`. With a table, `n` has a binary fraction.
//!
//! The first variable is the integer `m` of `|x| = m 2^e`, and the second is `t`. The [counter](Counter) chooses the core.
//! Each step that the kernel rounds to an integer may be taken from `n` any multiple of 4 times.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use model::number::{Interval, Type};
use rayon::prelude::*;
use rug::Float;
use ulpwise::registry::Step;

use super::closest::{least_distance, quarter_turns_in};
use super::cores::{Core, Cores};
use super::counter::{self, Counter, Part};
use super::cut::{Cut, Path, words};
use super::form::{Form, Region, Symbol};
use super::front::Front;
use super::number::{Number, Varying};
use super::subject::Subject;
use crate::prove::expression::Words;
use crate::prove::goal::longest_pieces;
use crate::prove::identity::Enclosed;
use crate::prove::span::{Span, binade, last_bit, real};

const M: Symbol = Symbol::Variable(0);
const T: Symbol = Symbol::Variable(1);

/// What has been proved of some steps. Most remainders of the counter share them.
struct Reduced {
    steps: BTreeMap<usize, Step>,
    parts: Vec<Part>,
    /// The `a` and `b` of `n = a counter + b`.
    count: [f64; 2],
    words: Words,
}

pub fn cores(subject: Subject, inputs: Interval) -> Result<Vec<Core>> {
    ensure!(!Span::of_ends(inputs.values(Type::F64)).holds_zero(), "a reduction is for inputs of one sign");
    let at = |x: &str| Enclosed::of_x(format!("{}({x})", subject.function))?.on(&Span::of(1.0), &[]);
    ensure!(at("x")?.meet(&at("x + 2 * pi")?).is_some(), "the function's period is not 2 pi");
    let counter = Counter::new(subject.program);
    let stretches = longest_pieces(inputs, |it| Path::new(&mut front(subject, &counter, it, 0)).is_ok())?;
    let cores = stretches.into_par_iter().map(|it| {
        on_one_path(subject, &counter, it).with_context(|| format!("in the reduction on {}", it.text(Type::F64)))
    });
    let cores = cores.try_reduce(Cores::default, |all, more| Ok(all.with(more.into_all())))?;
    let mirrored = |it: &Core| Core { words: Words { t: -&it.words.t, ..it.words.clone() }, ..it.clone() };
    Ok(cores.into_all().flat_map(|it| [mirrored(&it), it]).collect())
}

/// Where the counter has this remainder.
fn front<'a>(subject: Subject<'a>, counter: &Counter, inputs: Interval, remainder: u64) -> Front<'a> {
    let ends = inputs.values(Type::F64);
    let (mut ranges, size) = (subject.ranges([ends; 2]), Span::of_ends(ends).abs());
    counter.assume(remainder, &mut ranges);
    let last_bit = binade(&size.lo) - 52;
    let x = Form::of(M).scaled(&Span::of(ends[0].signum()).ldexp(last_bit));
    let region = Region::new([size.ldexp(-last_bit), Span::of(0.0)], None);
    Front::new(subject, ranges, region, vec![Number::Varying(Varying::exact(x, last_bit))])
}

/// Each has the positive values of `t`.
fn on_one_path(subject: Subject, counter: &Counter, inputs: Interval) -> Result<Cores> {
    let (sign, size) = (inputs.values(Type::F64)[0].signum(), Span::of_ends(inputs.values(Type::F64)).abs());
    // For an `n` with each number of bits in its fraction.
    let least: Vec<_> = (0..counter.bits() as i32 - 1).map(|bits| least_of_t(&size, bits)).try_collect()?;
    let (mut known, mut cores) = (Vec::<Reduced>::new(), Cores::default());
    for remainder in 0..1 << counter.bits() {
        let mut front = front(subject, counter, inputs, remainder);
        let (cut, parts) = (Path::new(&mut front)?.cut()?, counter.parts(&mut front)?);
        let place = known.iter().position(|it| it.steps == cut.reduction && it.parts == parts).unwrap_or(known.len());
        if place == known.len() {
            known.push(reduced(front, &cut, parts, counter.bits(), binade(&size.lo) - 52)?);
        }
        let Reduced { count: [a, b], words, .. } = &known[place];
        let turns = (a * remainder as f64 + b).rem_euclid(4.0);
        let t = Span { lo: least[(-last_bit(&real(turns))).max(0) as usize].clone(), hi: words.t.hi.clone() };
        let function = format!("{}({sign} * (x + {turns} * pi / 2))", subject.function);
        cores = cores.with([Core::new(cut.core, function, Words { t, ..words.clone() })]);
    }
    Ok(cores)
}

fn least_of_t(size: &Span, bits: i32) -> Result<Float> {
    let distances: Vec<_> = (binade(&size.lo)..=binade(&size.hi)).map(|it| least_distance(it + bits)).try_collect()?;
    Ok(distances.into_iter().reduce(|a, b| a.min(&b)).expect("it has a binade") >> bits)
}

fn reduced(mut front: Front, cut: &Cut, parts: Vec<Part>, bits: u32, last_bit: i32) -> Result<Reduced> {
    // All the counter's remainders must make whole turns.
    let step = 4.0 / f64::from(1 << bits);
    let counts = [step, 2.0 * step].into_iter().cartesian_product([0.0, -1.0]).map(<[f64; 2]>::from);
    let form = counter::integer(&mut front, &parts)?;
    let count = find_t(&mut front, &form, counts, cut.first_word, last_bit)?;
    let (numbers, t) = (cut.numbers(&mut front)?, front.arithmetic.region.variables[1].clone());
    let words = words(&front, numbers, &[Form::of(T), Form::constant(1.0)], t)?;
    Ok(Reduced { steps: cut.reduction.clone(), parts, count, words })
}

/// Makes `t` known to the region, with the one of `counts` that brings it to the first word, and returns that.
fn find_t(
    front: &mut Front,
    counter: &Form,
    counts: impl Iterator<Item = [f64; 2]>,
    first_word: usize,
    last_bit: i32,
) -> Result<[f64; 2]> {
    let right_angle = Span::pi().ldexp(-1);
    // The steps after the counter are followed again once `t` is known, which bounds their errors far better.
    let mut trial = front.clone();
    let word = trial.number(first_word)?.varying()?.form.scaled(&Span::of(1.0).over(&right_angle)?);
    let integers = front.arithmetic.integers.iter().rev().map(|(error, form)| (Some(*error), form.clone()));
    let integers = integers.chain([(Some(M), Form::of(M)), (None, Form::constant(1.0))]).collect_vec();
    for [a, b] in counts {
        let n = &counter.scaled(&Span::of(a)) + &Form::constant(b);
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
