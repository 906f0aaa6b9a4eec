//! One subject's results on a chunk, widened to f32, and the properties that they show.

use crate::oracle::Judge;
use anyhow::Result;
use bytemuck::{cast_slice, cast_slice_mut};
use half::slice::HalfFloatSliceExt;
use half::{bf16, f16};
use itertools::Itertools;

use super::read_ahead::ReadAhead;
use super::reference::Reference;
use crate::oracle::Verdict;
use crate::run::findings::Findings;
use crate::run::properties::{breaks_symmetry, leaves_range, may_run, turns_back};
use crate::run::screen::{Chunk, Plain};
use crate::run::{Job, rare_position, vectorised};
use crate::target::{Columns, Subject};
use model::catalog::Symmetry;
use model::number::{Region, Rounding, Row, Type};
use model::records::Property;

pub struct Calls<'a> {
    job: &'a Job<'a>,
    subject: &'a Subject<'a>,
    ahead: ReadAhead<'a>,
    arguments: Columns,
    raw: Columns,
    /// One column per result, with every NaN the same.
    pub results: Vec<Vec<f32>>,
    /// The sum of each result times an odd hash of its input, so no change to one result can leave it the same.
    /// A chunk and its mirror image have the same digest if they have the symmetry that the spec claims.
    pub digest: u32,
    /// Whether each result is as plain as its exact value: one constant, or the argument itself.
    pub is_plain: bool,
    /// The last input and result that monotonicity was checked on.
    previous: Option<(Row, f32)>,
}

impl<'a> Calls<'a> {
    pub fn new(job: &'a Job, subject: &'a Subject, cell: &Region) -> Self {
        let (arguments, raw) = (Columns::new(job.region.shape, 0), Columns::new(job.function.result_shape(job.ty), 0));
        let results = vec![Vec::new(); raw.width()];
        let ahead = ReadAhead::new(subject, cell);
        Self { job, subject, ahead, arguments, raw, results, digest: 0, is_plain: false, previous: None }
    }

    pub fn run(&mut self, chunk: &Chunk) -> Result<()> {
        let (ty, last, is_negative) = (self.job.ty, chunk.base.len() - 1, chunk.run.lo < 0);
        let [first, step] = chunk.write_inputs(&mut self.arguments);
        self.ahead.run(chunk, &mut self.raw)?;

        let unsigned_input = (chunk.base[..last].iter().sum::<u64>() << 16) as u32 | first & !ty.sign() as u32;
        self.digest = 0;
        let (out, mut widened) = (self.job.result_type(), Vec::new());
        for (part, column) in self.results.iter_mut().enumerate() {
            widened.resize(if out == Type::F32 { 0 } else { chunk.len() }, 0.0);
            match out {
                Type::F8e4m3 | Type::F8e5m2 => {
                    let narrow = self.raw.column::<u8>(part).iter().map(|&bits| out.value(bits.into()) as f32);
                    widened.iter_mut().zip(narrow).for_each(|(wide, value)| *wide = value);
                }
                Type::F16 => self.raw.column::<f16>(part).convert_to_f32_slice(&mut widened),
                Type::Bf16 => self.raw.column::<bf16>(part).convert_to_f32_slice(&mut widened),
                _ => {}
            }
            column.resize(chunk.len(), 0.0);
            let is_flipped = is_negative && self.job.typed().claims.symmetry.get(part) == Some(&Symmetry::Odd);
            let results = if out == Type::F32 { self.raw.column(part) } else { cast_slice(&widened) };
            let digest =
                copy_and_digest(results, cast_slice_mut(column), [unsigned_input, step], u32::from(is_flipped) << 31);
            self.digest = self.digest.wrapping_mul(3).wrapping_add(digest);
        }
        Ok(())
    }

    pub fn result(&self, index: usize) -> Row {
        let ty = self.job.result_type();
        ty.row(self.results.iter().map(|column| ty.round(column[index].into())))
    }

    pub fn verdict(&self, reference: &mut Reference, index: usize) -> Result<Verdict> {
        Ok(self.job.function.excuse(self.subject.tier, reference.settled(index, self.result(index))?))
    }

    pub fn agrees_with(&self, other: &Self) -> bool {
        self.results
            .iter()
            .zip(&other.results)
            .all(|(ours, theirs)| cast_slice::<_, u32>(ours) == cast_slice::<_, u32>(theirs))
    }

    /// As [`Calls::run`], on the reference's chunk, and notes whether the results are plain.
    pub fn run_beside(&mut self, reference: &Reference) -> Result<()> {
        self.run(&reference.chunk())?;
        self.is_plain = !reference.may_have_corner() && reference.plain().is_some_and(|plain| self.follows(plain));
        Ok(())
    }

    fn follows(&self, plain: &[Plain]) -> bool {
        self.results.iter().map(|column| cast_slice::<_, u32>(column)).zip(plain).all(|(bits, plain)| match plain {
            Plain::Constant(_) => bits[1..] == bits[..bits.len() - 1],
            // In a directed mode it may be the number beside the argument.
            Plain::Identity(_)
                if self.job.function.rounding != Rounding::Nearest
                    && self.job.result_type() == self.job.ty
                    && self.job.ty == Type::F32 =>
            {
                bits.iter()
                    .zip(self.arguments.column::<u32>(0))
                    .map(|(y, x)| y.wrapping_sub(*x))
                    .all_equal_value()
                    .is_ok_and(|step| step.wrapping_add(1) <= 2)
            }
            Plain::Identity(_) => {
                [self.job.ty, self.job.result_type()] == [Type::F32; 2] && bits == self.arguments.column::<u32>(0)
            }
        })
    }

    /// The result range and monotonicity. Call it on each chunk of the cell in turn.
    pub fn check_properties(&mut self, cell: &Region, chunk: &Chunk, findings: &mut Findings) -> Result<()> {
        let (ty, claims) = (self.job.ty, &self.job.typed().claims);
        let at = |index: Option<usize>| index.map(|index| chunk.input(ty, index));
        let mut refute =
            |property, input: Option<Row>| input.into_iter().for_each(|input| findings.refute(property, input));

        // Plain results run one way, so a fault among them shows at their ends.
        let ends = |column: &[f32]| [column[0], column[column.len() - 1]];

        if let Some(limits) = claims.range.map(|range| range.values(self.job.result_type()).map(|limit| limit as f32)) {
            let may_fail =
                |column: &&Vec<f32>| !self.is_plain || ends(column).iter().any(|&end| leaves_range(end, limits));
            for column in self.results.iter().filter(may_fail) {
                refute(Property::Range, at(first_pair(column, column, |result, _| leaves_range(result, limits))));
            }
        }
        for &(interval, direction) in claims.monotonic.iter().filter(|(interval, _)| interval.contains(chunk.run.lo)) {
            let column = &self.results[0];
            let [first, last] = ends(column);
            let turned = self.previous.filter(|&(_, result)| turns_back(direction, result, first));
            refute(Property::Monotonic, turned.map(|(input, _)| input));
            if !self.is_plain || turns_back(direction, first, last) {
                let index = first_pair(column, &column[1..], |result, next| turns_back(direction, result, next));
                refute(Property::Monotonic, at(index));
            }
            let (end, beyond) = (chunk.input(ty, chunk.len() - 1), chunk.input(ty, chunk.len()));
            self.previous = Some((end, last));
            // The next cell is another unit's, so its first input is run here too.
            if !cell.contains(beyond) && chunk.run.hi < interval.hi && may_run(self.job, self.subject, beyond) {
                let next = self.job.result_type().value(self.subject.run(&[beyond])?[0][0]);
                refute(Property::Monotonic, turns_back(direction, last.into(), next).then_some(end));
            }
        }
        Ok(())
    }

    /// The first place where `mirrored`, the results of the chunk's mirror image, break the claimed symmetry.
    pub fn first_asymmetry(&self, mirrored: &Self) -> Option<usize> {
        let mut parts = self.job.typed().claims.symmetry.iter().zip(&self.results).zip(&mirrored.results);
        parts.find_map(|((&symmetry, ours), theirs)| {
            ours.iter().zip(theirs.iter().rev()).position(|(&result, &other)| breaks_symmetry(symmetry, result, other))
        })
    }
}

fn first_pair(a: &[f32], b: &[f32], test: impl Fn(f32, f32) -> bool + Copy) -> Option<usize> {
    vectorised(
        #[inline(always)]
        || rare_position(a.iter().zip(b).map(move |(&a, &b)| test(a, b))),
    )
}

/// Makes every NaN the same on the way. `flip` is XORed into the other results, for the digest alone.
fn copy_and_digest(results: &[u32], copies: &mut [u32], [first_input, step]: [u32; 2], flip: u32) -> u32 {
    const SPREAD: u32 = 0x9e37_79b1;
    let (nan, infinity) = (Type::F32.nan() as u32, Type::F32.infinity() as i32);
    vectorised(
        #[inline(always)]
        move || {
            let (mut sum, mut spread) = (0_u32, first_input.wrapping_mul(SPREAD));
            for (&result, copy) in results.iter().zip(copies) {
                let is_nan = result as i32 & i32::MAX > infinity;
                *copy = if is_nan { nan } else { result };
                let unsigned = if is_nan { nan } else { result ^ flip };
                // The shifts bring the high bits down, where a product keeps them.
                sum = sum.wrapping_add((unsigned ^ (unsigned >> 23)).wrapping_mul((spread ^ (spread >> 15)) | 1));
                spread = spread.wrapping_add(step.wrapping_mul(SPREAD));
            }
            sum
        },
    )
}
