//! The *counter* of a periodic kernel: an integer whose last bits choose its signs, its polynomial or its table's entry.

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use ulpwise::registry::{Operation, Program, Step};

use super::form::Form;
use super::front::Front;
use crate::prove::ranges::{Range, Ranges};
use crate::prove::span::{Span, binade};
use crate::prove::steps::{operands_of, read_steps};

/// A shift that keeps more than these is of something else.
const MOST_BITS: u32 = 9;

/// A step that depends only on the last `bits` of `word`.
struct Reader {
    place: usize,
    word: usize,
    bits: u32,
}

pub struct Counter<'a> {
    program: &'a Program,
    readers: Vec<Reader>,
}

impl<'a> Counter<'a> {
    /// Its readers are the shifts to the top of a word, and the tables that are indexed by the same words.
    pub fn new(program: &'a Program) -> Self {
        let shift = |place| {
            let (word, count) = shift(program, place)?;
            Some(Reader { place, word, bits: 64 - count }).filter(|it| it.bits <= MOST_BITS)
        };
        let mut readers = (0..program.steps.len()).filter_map(shift).collect_vec();
        for (place, (_, step)) in program.steps.iter().enumerate() {
            if let Step::Lookup { entries, index } = step
                && entries.len().is_power_of_two()
                && readers.iter().any(|it| it.word == *index)
            {
                readers.push(Reader { place, word: *index, bits: entries.len().ilog2() });
            }
        }
        Self { program, readers }
    }

    /// How many of its bits matter. They count at least the quadrants.
    pub fn bits(&self) -> u32 {
        self.readers.iter().map(|it| it.bits).fold(2, u32::max)
    }

    pub fn assume(&self, remainder: u64, ranges: &mut Ranges) {
        for &Reader { place, bits, .. } in &self.readers {
            let value = match &self.program.steps[place].1 {
                Step::Lookup { entries, .. } => {
                    let entry = f64::from_bits(entries[remainder as usize % entries.len()]);
                    Range::Float(entry, entry)
                }
                _ => Range::word(remainder << (64 - bits)),
            };
            ranges.assume(place, value);
        }
    }

    /// Every reader that the result depends on must read the same word.
    pub fn parts(&self, front: &mut Front) -> Result<Vec<Part>> {
        let is_read = read_steps(self.program, |mask| front.ranges.mask(mask));
        let words = self.readers.iter().filter(|it| is_read[it.place]);
        let parts: Vec<_> = words.map(|it| parts(front, it.word)).try_collect()?;
        parts.into_iter().all_equal_value().ok().context("it has no one counter")
    }
}

/// A word is the sum of the bits of some floats, each shifted to the left.
#[derive(Clone, PartialEq)]
pub struct Part {
    float: usize,
    shift: u32,
}

/// An integer with the last bits of that word.
pub fn integer(front: &mut Front, parts: &[Part]) -> Result<Form> {
    parts.iter().try_fold(Form::default(), |sum, part| {
        let form = front.number(part.float)?.varying()?.form;
        let range = front.arithmetic.region.range(&form)?;
        // There a float's last bits are those of its value.
        ensure!(range.lo > 0 && [binade(&range.lo), binade(&range.hi)] == [52; 2], "its counter is not an integer");
        Ok(&sum + &form.scaled(&Span::of(1.0).ldexp(part.shift as i32)))
    })
}

/// The word that a step shifts to the left, and how far.
fn shift(program: &Program, place: usize) -> Option<(usize, u32)> {
    let operands = operands_of(program, place, Operation::Shl)?;
    let Step::Constant(count) = program.steps[operands[1]].1 else { return None };
    Some((operands[0], count.try_into().ok()?))
}

fn parts(front: &mut Front, word: usize) -> Result<Vec<Part>> {
    let (program, word) = (front.program(), front.chosen(word)?);
    if let Some((inner, count)) = shift(program, word) {
        return Ok(parts(front, inner)?.into_iter().map(|it| Part { shift: it.shift + count, ..it }).collect());
    }
    Ok(match &program.steps[word].1 {
        Step::Apply(Operation::Add, terms) => [parts(front, terms[0])?, parts(front, terms[1])?].concat(),
        Step::Apply(Operation::ToBits, float) => {
            let float = front.chosen(float[0])?;
            match operands_of(program, float, Operation::FromBits) {
                Some(inner) => parts(front, inner[0])?,
                None => vec![Part { float, shift: 0 }],
            }
        }
        _ => bail!("its counter is not made of floats"),
    })
}
