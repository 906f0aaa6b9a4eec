//! Cuts a kernel in two, at the words of its reduced argument.
//!
//! Any two steps would be sound, if the rest depends on the arguments only through them. The first word is taken to be the
//! first step that is squared, and the second the earliest that the rest needs beside it.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use ulpwise::registry::{Kind, Operation, Program, Step};

use super::form::Form;
use super::front::Front;
use super::number::Number;
use crate::prove::expression::Words;
use crate::prove::identity::Enclosed;
use crate::prove::span::Span;

/// What a kernel does with the two words, which are its first two steps.
pub struct Core {
    pub program: Program,
    /// What that must be near to, as a function of their exact value.
    pub function: Enclosed,
    pub words: Words,
}

impl Core {
    pub fn is_like(&self, other: &Self) -> bool {
        let key = |it: &Self| (it.words.t.lo > 0, it.words.t.hi < 0, it.function.text.clone());
        key(self) == key(other) && self.program.steps == other.program.steps
    }

    pub fn join(&mut self, other: &Self) {
        self.words.t = other.words.t.clone().hull(&self.words.t);
        self.words.drift.widen(&other.words.drift);
        self.words.slip.widen(&other.words.slip);
    }
}

/// The steps that the result depends on in a region, with every choice made.
pub struct Path {
    /// Each has the places of these for its operands.
    steps: BTreeMap<usize, (Kind, Step)>,
    result: usize,
}

fn operands(step: &Step) -> &[usize] {
    match step {
        Step::Apply(_, operands) => operands,
        Step::Lookup { index, .. } => std::slice::from_ref(index),
        _ => &[],
    }
}

impl Path {
    pub fn new(front: &mut Front) -> Result<Self> {
        let (program, mut steps) = (front.program(), BTreeMap::new());
        let result = front.chosen(program.results[0])?;
        let mut open = vec![result];
        while let Some(place) = open.pop() {
            if steps.contains_key(&place) {
                continue;
            }
            let (kind, step) = &program.steps[place];
            let is_of_bits =
                *kind != Kind::Float(64) || !matches!(step, Step::Apply(it, _) if *it != Operation::FromBits);
            let constant = front.ranges.constant(place).filter(|_| is_of_bits && !matches!(step, Step::Argument(_)));
            let step = match (constant, step) {
                (Some(bits), _) => Step::Constant(bits),
                (_, Step::Apply(operation, operands)) => {
                    Step::Apply(*operation, operands.iter().map(|&it| front.chosen(it)).try_collect()?)
                }
                (_, step) => Some(step.clone())
                    .filter(|it| matches!(it, Step::Argument(_)))
                    .context("a table's entry is not decided")?,
            };
            open.extend(operands(&step));
            steps.insert(place, (*kind, step));
        }
        Ok(Self { steps, result })
    }

    /// The place of the square, and that of the first word.
    fn first_square(&self) -> Result<(usize, usize)> {
        let square = |(&place, (_, step)): (&usize, &(Kind, Step))| match step {
            Step::Apply(Operation::Mul, operands) if operands[0] == operands[1] => Some((place, operands[0])),
            _ => None,
        };
        self.steps.iter().find_map(square).context("no reduced argument is squared")
    }

    pub fn first_word(&self) -> Result<usize> {
        Ok(self.first_square()?.1)
    }

    /// The core, and the numbers that are its words. A second word that it does not take is zero.
    pub fn cut(mut self, front: &mut Front) -> Result<(Program, [Number; 2])> {
        let (square, first) = self.first_square()?;
        let spare = front.program().steps.len();
        let mut signs = Vec::new();
        for (&place, (kind, step)) in &mut self.steps {
            if let Step::Apply(Operation::Copysign, operands) = step
                && operands[1] < first
            {
                signs.push(Step::Constant(front.sign(operands[1])?.to_bits()));
                operands[1] = spare + signs.len();
            } else if (first..square).contains(&place)
                && *kind == Kind::Float(64)
                && !operands(step).is_empty()
                && let Ok(Number::Constant(value)) = front.number(place)
            {
                *step = Step::Constant(value.to_bits());
            }
        }
        self.steps.extend((spare + 1..).zip(signs.into_iter().map(|sign| (Kind::Float(64), sign))));

        let second = self.second_word(first).filter(|&it| it < square);
        let mut core =
            Program { steps: [0, 1].map(|it| (Kind::Float(64), Step::Argument(it))).into(), results: Vec::new() };
        let mut places = BTreeMap::from_iter([(first, 0)].into_iter().chain(second.map(|it| (it, 1))));
        core.results = vec![self.copy(self.result, &mut core, &mut places)?];
        let second = second.map_or(Ok(Number::Constant(0.0)), |it| front.number(it))?;
        Ok((core, [front.number(first)?, second]))
    }

    fn second_word(&self, first: usize) -> Option<usize> {
        // The steps that depend on an argument in another way than through the first word.
        let mut others = BTreeSet::new();
        for (&place, (_, step)) in self.steps.iter().filter(|it| *it.0 != first) {
            if matches!(step, Step::Argument(_)) || operands(step).iter().any(|it| others.contains(it)) {
                others.insert(place);
            }
        }
        let (mut needed, mut second) =
            (BTreeSet::from_iter(others.contains(&self.result).then_some(self.result)), None);
        while let Some(latest) = needed.pop_last().filter(|&it| it > first) {
            second = if needed.is_empty() { Some(latest) } else { second };
            needed.extend(operands(&self.steps[&latest].1).iter().filter(|it| others.contains(it)));
        }
        second
    }

    /// Writes a step into the core, after all that it depends on.
    fn copy(&self, place: usize, core: &mut Program, places: &mut BTreeMap<usize, usize>) -> Result<usize> {
        if let Some(&copied) = places.get(&place) {
            return Ok(copied);
        }
        let (kind, mut step) = self.steps[&place].clone();
        ensure!(!matches!(step, Step::Argument(_)), "the result depends on more than the reduced argument");
        if let Step::Apply(_, operands) = &mut step {
            *operands = operands.iter().map(|&it| self.copy(it, core, places)).try_collect()?;
        }
        core.steps.push((kind, step));
        places.insert(place, core.steps.len() - 1);
        Ok(core.steps.len() - 1)
    }
}

/// How near these words are to `t`, which is the quotient of two forms and has this range.
pub fn words(front: &Front, [first, second]: [Number; 2], t: &[Form; 2], range: Span) -> Result<Words> {
    let (first, second) = (first.varying()?, second.varying()?);
    let (drift, slip) = (
        front.arithmetic.region.distance(&first.unrounded, t)?,
        front.arithmetic.region.distance(&(&first.form + &second.form), t)?,
    );
    ensure!(drift.relative < 1e-9 && drift.absolute < 1e-6, "the reduction is far from exact");
    Ok(Words { t: range, drift, slip })
}
