//! Cuts a kernel in two, at the words of its reduced argument.
//!
//! Any two steps would be sound, if the rest depends on the arguments only through them. The first word is taken to be the
//! first step that is squared or has its root taken, and the second the earliest that the rest needs beside it.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use ulpwise::registry::{Kind, Operation, Program, Step};

use super::form::Form;
use super::front::Front;
use super::number::Number;
use crate::prove::expression::Words;
use crate::prove::span::Span;
use crate::prove::steps::operands;

/// The steps that the result and the rounding test depend on in a region, with every choice made.
pub struct Path {
    /// Each has the places of these for its operands.
    steps: BTreeMap<usize, (Kind, Step)>,
    result: usize,
    comparison: Option<usize>,
}

pub struct Cut {
    pub core: Program,
    pub first_word: usize,
    /// If the core takes one.
    second_word: Option<usize>,
    /// The steps that the words depend on.
    pub reduction: BTreeMap<usize, Step>,
}

impl Path {
    pub fn new(front: &mut Front) -> Result<Self> {
        Self::to(front.program().results[0], front, &[])
    }

    /// To another result than the kernel's. It goes no further back than the `given` steps, which take others' places.
    pub fn to(result: usize, front: &mut Front, given: &[(usize, Step)]) -> Result<Self> {
        let program = front.program();
        let mut steps = BTreeMap::new();
        let (result, comparison) = (front.chosen(result)?, front.subject.test.map(|it| it.comparison));
        let mut open = Vec::from_iter(comparison.into_iter().chain([result]));
        while let Some(place) = open.pop() {
            if steps.contains_key(&place) {
                continue;
            }
            let (kind, own) = &program.steps[place];
            let step = given.iter().find(|it| it.0 == place).map_or(own, |it| &it.1);
            let is_of_bits =
                *kind != Kind::Float(64) || !matches!(step, Step::Apply(it, _) if *it != Operation::FromBits);
            let constant = front.ranges.constant(place).filter(|_| is_of_bits);
            let step = match (constant, step) {
                (_, Step::Argument(_) | Step::Constant(_)) => step.clone(),
                (Some(bits), _) => Step::Constant(bits),
                (_, Step::Apply(operation, operands)) => {
                    Step::Apply(*operation, operands.iter().map(|&it| front.chosen(it)).try_collect()?)
                }
                _ => bail!("a table's entry is not decided"),
            };
            open.extend(operands(&step));
            steps.insert(place, (*kind, step));
        }
        Ok(Self { steps, result, comparison })
    }

    /// The place of the square, and that of the first word.
    fn first_square(&self) -> Result<(usize, usize)> {
        let square = |(&place, (_, step)): (&usize, &(Kind, Step))| match step {
            Step::Apply(Operation::Mul, operands) if operands[0] == operands[1] => Some((place, operands[0])),
            _ => None,
        };
        self.steps.iter().find_map(square).context("no reduced argument is squared")
    }

    /// With a constant for each sign that is copied from the reduction, and for a second word that has one value.
    pub fn with_constants(mut self, front: &mut Front) -> Result<Self> {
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
        Ok(self)
    }

    pub fn cut(self) -> Result<Cut> {
        let (square, first_word) = self.first_square()?;
        self.cut_before(square, first_word)
    }

    /// Where the step `start` is the first of the core to read the first word.
    pub fn cut_before(self, start: usize, first_word: usize) -> Result<Cut> {
        let second_word = self.second_word(first_word).filter(|&it| it < start);
        let mut core =
            Program { steps: [0, 1].map(|it| (Kind::Float(64), Step::Argument(it))).into(), results: Vec::new() };
        let mut places = BTreeMap::from_iter([(first_word, 0)].into_iter().chain(second_word.map(|it| (it, 1))));
        let (mut open, mut reduction) = (places.keys().copied().collect_vec(), BTreeMap::new());
        while let Some(place) = open.pop() {
            if reduction.insert(place, self.steps[&place].1.clone()).is_none() {
                open.extend(operands(&reduction[&place]));
            }
        }
        core.results = vec![self.copy(self.result, &mut core, &mut places)?];
        if let Some(comparison) = self.comparison {
            let (mask, result) = (self.copy(comparison, &mut core, &mut places)?, core.results[0]);
            // The choice keeps the test among the steps that the result depends on.
            core.steps.push((Kind::Float(64), Step::Apply(Operation::Select, vec![mask, result, result])));
            core.results = vec![core.steps.len() - 1];
        }
        Ok(Cut { core, first_word, second_word, reduction })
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

impl Cut {
    /// A second word that the core does not take is zero.
    pub fn numbers(&self, front: &mut Front) -> Result<[Number; 2]> {
        front.number(self.first_word)?;
        let second = self.second_word.map_or(Ok(Number::Constant(0.0)), |it| front.number(it))?;
        Ok([front.number(self.first_word)?, second])
    }
}

/// How near these words are to `t`, which is the quotient of two forms and has this range.
pub fn words(front: &Front, [first, second]: [Number; 2], t: &[Form; 2], range: Span) -> Result<Words> {
    let (first, second) = (first.varying()?, second.varying()?);
    let drift = front.arithmetic.region.distance(&first.unrounded, t)?;
    ensure!(drift.relative < 1e-9 && drift.absolute < 1e-6, "the reduction is far from exact");
    let slip = front.arithmetic.region.distance(&(&first.form + &second.form), t)?;
    Ok(Words { t: range, drift, slip })
}
