//! One subject's results on a chunk, widened to f32, and the properties that they show.

use anyhow::Result;
use bytemuck::cast_slice;
use half::slice::HalfFloatSliceExt;
use half::{bf16, f16};

use crate::measure::findings::Findings;
use crate::measure::properties::{breaks_symmetry, leaves_range, turns_back};
use crate::measure::screen::Chunk;
use crate::measure::{Job, rare_position, vectorised};
use crate::number::{Row, Type};
use crate::record::Property;
use crate::subject::Subject;
use crate::target::Columns;

pub struct Calls<'a> {
    job: &'a Job<'a>,
    subject: &'a Subject<'a>,
    arguments: Columns,
    raw: Columns,
    /// One column per result, with every NaN the same.
    pub results: Vec<Vec<f32>>,
    mirrored: Vec<Vec<f32>>,
    /// The first input, as one word, and whether the later words count down from it.
    start: (u32, bool),
}

impl<'a> Calls<'a> {
    pub fn new(job: &'a Job, subject: &'a Subject) -> Self {
        let signature = job.function.signature();
        let columns = vec![Vec::new(); signature.results()];
        let (arguments, raw) = (Columns::new(job.ty, signature.arguments(), 0), Columns::new(job.ty, columns.len(), 0));
        Self { job, subject, arguments, raw, mirrored: columns.clone(), results: columns, start: (0, false) }
    }

    pub fn run(&mut self, chunk: &Chunk) -> Result<()> {
        let word = chunk.input(self.job.ty, 0).iter().fold(0, |word, bits| word << 16 | bits);
        self.start = (word as u32, chunk.run.lo < 0);
        self.evaluate(chunk, 0)?;
        widen(&self.raw, &mut self.results);
        Ok(())
    }

    /// `flip` is XORed into the last argument.
    fn evaluate(&mut self, chunk: &Chunk, flip: u64) -> Result<()> {
        let last = chunk.base.len() - 1;
        // A chunk has one sign, and the patterns of negative numbers count down.
        let first = (self.job.ty.at(chunk.run.lo) ^ flip) as u32;
        let step = if chunk.run.lo < 0 { u32::MAX } else { 1 };
        self.arguments.resize(chunk.len());
        self.raw.resize(chunk.len());
        vectorised(
            #[inline(always)]
            || {
                (0..last).for_each(|column| self.arguments.fill(column, |_| chunk.base[column]));
                self.arguments.fill(last, |index| first.wrapping_add(step.wrapping_mul(index as u32)).into());
            },
        );
        self.subject.evaluator.run(&self.arguments, &mut self.raw)
    }

    pub fn result(&self, index: usize) -> Row {
        self.job.ty.row(self.results.iter().map(|column| self.job.ty.round(column[index].into())))
    }

    pub fn agrees_with(&self, other: &Self) -> bool {
        self.results
            .iter()
            .zip(&other.results)
            .all(|(ours, theirs)| cast_slice::<_, u32>(ours) == cast_slice::<_, u32>(theirs))
    }

    pub fn is_constant(&self) -> bool {
        self.results.iter().map(|column| cast_slice::<_, u32>(column)).all(|bits| bits[1..] == bits[..bits.len() - 1])
    }

    /// The sum of each result times an odd hash of its input. No change to one result can leave it the same.
    pub fn digest(&self) -> u64 {
        let (first, counts_down) = self.start;
        let step = if counts_down { u32::MAX } else { 1 };
        let of_column = |(part, column): (usize, &Vec<f32>)| {
            vectorised(
                #[inline(always)]
                || {
                    let (mut sum, mut input) = (0_u64, first);
                    for result in column {
                        let mixed = input.wrapping_mul(0x9e37_79b1);
                        let weight = (mixed ^ (mixed >> 15)).wrapping_mul(0x85eb_ca6b) | 1;
                        sum = sum.wrapping_add(u64::from(weight) * u64::from(!result.to_bits()));
                        input = input.wrapping_add(step);
                    }
                    sum.wrapping_mul(2 * part as u64 + 1)
                },
            )
        };
        self.results.iter().enumerate().map(of_column).fold(0, u64::wrapping_add)
    }

    pub fn check_properties(&mut self, chunk: &Chunk, findings: &mut Findings) -> Result<()> {
        let (ty, claims) = (self.job.ty, &self.job.typed().claims);
        let last = chunk.base.len() - 1;
        let may_run = |input| self.job.region.contains(input) && self.subject.domain.arguments.contains(input);
        let mut refute = |property, index: Option<usize>| {
            index.into_iter().for_each(|index| findings.refute(property, chunk.input(ty, index)))
        };

        if let Some(limits) = claims.range.map(|range| range.values(ty).map(|limit| limit as f32)) {
            for column in &self.results {
                refute(Property::Range, first_pair(column, column, |result, _| leaves_range(result, limits)));
            }
        }
        for &(interval, direction) in claims.monotonic.iter().filter(|(interval, _)| interval.contains(chunk.run.lo)) {
            let column = &self.results[0];
            refute(
                Property::Monotonic,
                first_pair(column, &column[1..], |result, next| turns_back(direction, result, next)),
            );
            let (end, beyond) = (chunk.len() - 1, chunk.input(ty, chunk.len()));
            if chunk.run.hi < interval.hi && may_run(beyond) {
                let next = ty.value(self.subject.run(&[beyond])?[0][0]);
                refute(Property::Monotonic, turns_back(direction, column[end].into(), next).then_some(end));
            }
        }
        let first = chunk.input(ty, 0);
        if !claims.symmetry.is_empty() && chunk.run.lo >= 0 && may_run(first.with(last, first[last] ^ ty.sign())) {
            self.evaluate(chunk, ty.sign())?;
            widen(&self.raw, &mut self.mirrored);
            for ((&symmetry, column), mirrored) in claims.symmetry.iter().zip(&self.results).zip(&self.mirrored) {
                refute(
                    Property::Symmetry,
                    first_pair(column, mirrored, |result, other| breaks_symmetry(symmetry, result, other)),
                );
            }
        }
        Ok(())
    }
}

fn first_pair(a: &[f32], b: &[f32], test: impl Fn(f32, f32) -> bool + Copy) -> Option<usize> {
    vectorised(
        #[inline(always)]
        || rare_position(a.iter().zip(b).map(move |(&a, &b)| test(a, b))),
    )
}

fn widen(raw: &Columns, wide: &mut [Vec<f32>]) {
    for (part, column) in wide.iter_mut().enumerate() {
        column.resize(raw.len(), 0.0);
        match raw.ty {
            Type::F16 => raw.column::<f16>(part).convert_to_f32_slice(column),
            Type::Bf16 => raw.column::<bf16>(part).convert_to_f32_slice(column),
            _ => column.copy_from_slice(raw.column(part)),
        }
        vectorised(
            #[inline(always)]
            || {
                for bits in bytemuck::cast_slice_mut::<f32, u32>(column) {
                    *bits = if (*bits as i32 & i32::MAX) > Type::F32.infinity() as i32 {
                        Type::F32.nan() as u32
                    } else {
                        *bits
                    };
                }
            },
        );
    }
}
