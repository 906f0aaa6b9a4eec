//! The screen of a sweep: the exact results of a run of inputs, as f64, to a relative `2^-43`.
//!
//! It shares no code with the kernels that it judges. It only picks candidates, and MPFR audits it as it goes.

mod exact_bits;
mod formula;
mod wave;

use crate::oracle::Evaluable;
use crate::oracle::Judge;
use anyhow::{Result, ensure};
use itertools::Itertools;

pub use self::exact_bits::{ExactBits, exact_bits};
pub use self::formula::has_binary_formula;
use self::formula::{Binary, Unary};
use self::wave::Wave;
use super::fit::{Fit, Nodes, SHORTEST_RUN};
use super::{Job, rare_position, vectorised};
use crate::oracle::Exact;
use crate::oracle::Truth;
use crate::target::Columns;
use model::definition::Formula;
use model::number::{Interval, Ordinal, Region, Row, Type};

/// The most inputs in a chunk.
pub const CHUNK: usize = 4096;
const FIT_TOLERANCE: f64 = 1.0 / (1_u64 << 45) as f64;
/// The screen is never further than this from MPFR, relatively.
pub const TOLERANCE: f64 = 4.0 * FIT_TOLERANCE;
/// What a wave or a formula gives where it cannot be accurate. No result of theirs is an f64 this small.
const UNKNOWN: f64 = f64::from_bits(1);

/// A NaN that stands for a value which the oracle cannot decide.
const UNDECIDED: f64 = f64::from_bits(f64::NAN.to_bits() | 0xdec1de);
/// A periodic formula that no polynomial fits on a run this short is evaluated at each input instead.
const SWINGING_RUN: u64 = 1 << 16;

pub fn is_undecided(value: f64) -> bool {
    value.to_bits() == UNDECIDED.to_bits()
}

/// One f64 per result. Unused ones are zero.
pub type Values = [f64; Row::MOST_RESULTS];

/// A result that needs no polynomial. Most numbers are tiny or huge, so most results are like this.
#[derive(Clone, Copy)]
pub enum Plain {
    Constant(f64),
    /// The argument, times a factor that only says which side of it the value lies on.
    Identity(f64),
}

enum Model {
    Plain(Vec<Plain>),
    Fits(Vec<Fit>),
    Wave(Wave),
    Unary(Unary),
    Binary(Binary),
    /// The function's own formula, in f64.
    Estimate,
    Oracle,
}

/// Consecutive values of the last argument, with the others as in `base`.
#[derive(Clone, Copy)]
pub struct Chunk {
    pub base: Row,
    pub run: Interval,
    piece: usize,
}

impl Chunk {
    pub fn len(&self) -> usize {
        self.run.span() as usize + 1
    }

    /// For running only: it keeps this chunk's model.
    pub fn mirrored(&self) -> Self {
        Self { run: self.run.mirrored(), ..*self }
    }

    /// For running only, like [`Chunk::mirrored`].
    pub fn up_to(&self, hi: Ordinal) -> Self {
        Self { run: Interval { hi, ..self.run }, ..*self }
    }

    /// Returns the first pattern of the last argument, and the step to each next one.
    pub fn write_inputs(&self, arguments: &mut Columns) -> [u32; 2] {
        let last = self.base.len() - 1;
        // A chunk has one sign, and the patterns of negative numbers count down.
        let (first, step) = (arguments.shape[last].at(self.run.lo) as u32, if self.run.lo < 0 { u32::MAX } else { 1 });
        arguments.resize(self.len());
        vectorised(
            #[inline(always)]
            || {
                (0..last).for_each(|column| arguments.fill(column, |_| self.base[column]));
                let mut next = first;
                arguments.fill(last, |_| {
                    let bits = next;
                    next = next.wrapping_add(step);
                    bits.into()
                });
            },
        );
        [first, step]
    }

    pub fn input(&self, ty: Type, index: usize) -> Row {
        self.base.with(self.base.len() - 1, ty.at(self.run.nth(index as u64)))
    }
}

/// Consecutive runs of the last argument, each with its model.
pub struct Screen<'a> {
    job: &'a Job<'a>,
    pieces: Vec<(Interval, Model)>,
}

/// Cuts a cell into chunks that follow the given pieces of its last argument.
pub fn chunks(cell: &Region, pieces: impl Iterator<Item = Interval>) -> impl Iterator<Item = Chunk> {
    let last = cell.axes.len() - 1;
    let bases = cell.with(last, Interval { lo: 0, hi: 0 });
    let runs = pieces.enumerate().flat_map(|(piece, whole)| {
        let starts = (whole.lo..=whole.hi).step_by(CHUNK);
        starts.map(move |lo| (piece, Interval { lo, hi: whole.hi.min(lo + CHUNK as i64 - 1) }))
    });
    let chunks = (0..bases.count()).cartesian_product(runs.collect_vec());
    chunks.map(move |(index, (piece, run))| Chunk { base: bases.nth(index), run, piece })
}

impl<'a> Screen<'a> {
    /// The cell's first argument lies within one binade.
    pub fn new(job: &'a Job, cell: &Region) -> Self {
        let run = cell.axes[cell.axes.len() - 1];
        let x = job.ty.value(job.ty.at(run.lo));
        let model = job.function.oracle.named().and_then(|oracle| match cell.axes.len() {
            1 => Wave::new(oracle, job.ty, x).map(Model::Wave).or(formula::unary(oracle, x).map(Model::Unary)),
            _ => formula::binary(oracle, job.ty).map(Model::Binary),
        });
        let mut screen = Self { job, pieces: Vec::new() };
        match model {
            Some(model) => screen.pieces.push((run, model)),
            None => screen.fit(run),
        }
        screen
    }

    /// Halves a run until each piece is constant, fits a polynomial, or is short enough for MPFR.
    fn fit(&mut self, run: Interval) {
        let Job { function, ty, .. } = *self.job;
        if run.span() < SHORTEST_RUN {
            return self.pieces.push((run, Model::Oracle));
        }
        let nodes = Nodes::new(function, ty, ty.row([0]), 0, run);
        let parts = 0..function.signature.results.len();
        if let Some(plain) = parts.map(|part| Plain::of(&nodes, part)).collect() {
            self.pieces.push((run, Model::Plain(plain)));
        } else if let Some(fits) = nodes.fits(FIT_TOLERANCE) {
            self.pieces.push((run, Model::Fits(fits)));
        } else if run.span() < SWINGING_RUN && function.oracle.formula().is_some_and(Formula::is_periodic) {
            self.pieces.push((run, Model::Estimate));
        } else {
            run.halves().into_iter().flatten().for_each(|half| self.fit(half));
        }
    }

    pub fn chunks(&self, cell: &Region) -> impl Iterator<Item = Chunk> {
        chunks(cell, self.pieces.iter().map(|(run, _)| *run))
    }

    pub fn plain(&self, chunk: &Chunk) -> Option<&[Plain]> {
        match &self.pieces[chunk.piece].1 {
            Model::Plain(parts) => Some(parts),
            _ => None,
        }
    }

    /// The exponent of one result, if it is known to be the same all through the chunk.
    pub fn exponent(&self, chunk: &Chunk, part: usize) -> Option<i32> {
        match &self.pieces[chunk.piece].1 {
            Model::Fits(fits) => fits[part].is_one_binade.then_some(fits[part].exponent),
            _ => None,
        }
    }

    /// Whether even a value very near a power of two lies on the right side of it.
    pub fn knows_binades(&self, chunk: &Chunk) -> bool {
        match &self.pieces[chunk.piece].1 {
            Model::Plain(_) | Model::Oracle => true,
            Model::Fits(fits) => fits.iter().all(|fit| fit.is_one_binade),
            Model::Wave(_) | Model::Unary(_) | Model::Binary(_) | Model::Estimate => false,
        }
    }

    pub fn is_unfitted(&self, chunk: &Chunk) -> bool {
        matches!(self.pieces[chunk.piece].1, Model::Estimate | Model::Oracle)
    }

    /// Whether it has the first or the last input of its piece.
    pub fn is_outermost(&self, chunk: &Chunk) -> bool {
        let piece = self.pieces[chunk.piece].0;
        chunk.run.lo == piece.lo || chunk.run.hi == piece.hi
    }

    pub fn may_be_undecided(&self, chunk: &Chunk) -> bool {
        match &self.pieces[chunk.piece].1 {
            Model::Plain(parts) => matches!(parts[0], Plain::Constant(value) if is_undecided(value)),
            _ => self.is_unfitted(chunk),
        }
    }

    /// One column per result, each as long as the chunk.
    pub fn fill(&self, chunk: &Chunk, columns: &mut [Vec<f64>]) {
        let ty = self.job.ty;
        let last_argument = |index: usize| ty.at(chunk.run.nth(index as u64));
        columns.iter_mut().for_each(|column| column.resize(chunk.len(), 0.0));
        match &self.pieces[chunk.piece].1 {
            Model::Plain(parts) => {
                for (column, plain) in columns.iter_mut().zip(parts) {
                    column
                        .iter_mut()
                        .enumerate()
                        .for_each(|(index, value)| *value = plain.at(ty.value(last_argument(index))));
                }
                return;
            }
            Model::Fits(fits) => {
                for (column, fit) in columns.iter_mut().zip(fits) {
                    vectorised(
                        #[inline(always)]
                        || fit.fill(chunk.run.lo, column),
                    );
                }
                return;
            }
            Model::Wave(wave) => wave.fill(last_argument(0), chunk.run.lo < 0, columns),
            Model::Unary(formula) => {
                (0..chunk.len()).for_each(|index| set(columns, index, formula(ty.value(last_argument(index)))));
            }
            Model::Binary(formula) => {
                (0..chunk.len()).for_each(|index| set(columns, index, formula.at(chunk.base[0], last_argument(index))));
            }
            Model::Estimate => {
                let formula = self.job.function.oracle.formula().expect("only a formula has this model");
                for (index, value) in columns[0].iter_mut().enumerate() {
                    *value = formula.estimate(&[ty.value(last_argument(index))], FIT_TOLERANCE).unwrap_or(UNKNOWN);
                }
            }
            Model::Oracle => columns[0].fill(UNKNOWN),
        }
        for part in 0..columns.len() {
            let mut done = 0;
            while let Some(skip) = next_unknown(&columns[part][done..]) {
                let truth = self.job.function.truth(ty, chunk.input(ty, done + skip));
                set(columns, done + skip, values_of(&truth));
                done += skip + 1;
            }
        }
    }

    /// Fails if the screen's values for an input are not MPFR's. Nothing is published from such a screen.
    pub fn audit(&self, truth: &Truth, screened: Values) -> Result<()> {
        if truth.is_undecided || is_undecided(screened[0]) {
            return Ok(());
        }
        // A part whose sign the spec leaves open may differ in that alone.
        let ty = self.job.result_type();
        let rounded = ty.row(screened[..truth.correct.len()].iter().map(|&value| ty.round(value)));
        let exact = values_of(&self.job.function.judge(*truth, rounded).truth);
        let agree = |(screened, exact): (f64, f64)| {
            let both = |test: fn(f64) -> bool| test(screened.abs()) && test(exact.abs());
            let alike =
                both(|size| size > 1e250 && size.is_finite()) || both(|size| size < 1e-250) || screened == exact;
            both(f64::is_nan)
                || (screened.signum() == exact.signum() && (alike || (screened / exact - 1.0).abs() < TOLERANCE))
        };
        ensure!(
            screened.into_iter().zip(exact).all(agree),
            "the screen gives {screened:?} and MPFR {exact:?} at {}, which is a fault in ulpgen",
            truth.input
        );
        Ok(())
    }
}

impl Plain {
    fn of(nodes: &Nodes, part: usize) -> Option<Self> {
        if nodes.truths.iter().any(|truth| truth.is_undecided) {
            return nodes.truths.iter().all(|truth| truth.is_undecided).then_some(Self::Constant(UNDECIDED));
        }
        let calls = nodes.truths.map(|truth| (truth.ty.value(truth.input[0]), truth.parts()[part].clamped()));
        let (first_x, first) = calls[0];
        let is_close = |value: f64, other: f64| (value / other - 1.0).abs() < FIT_TOLERANCE;
        let is_like_first = |value: f64| {
            let [bits, first_bits] = [value, first].map(|it| Type::F64.canonical(it.to_bits()));
            bits == first_bits || (is_close(value, first) && bits >> 52 == first_bits >> 52)
        };
        let is_below = first.abs() < first_x.abs();
        if calls.iter().all(|&(_, value)| is_like_first(value)) {
            Some(Self::Constant(first))
        } else if calls.iter().all(|&(x, value)| is_close(value, x) && (value.abs() < x.abs()) == is_below) {
            Some(Self::Identity(if is_below { 1.0 - f64::EPSILON } else { 1.0 }))
        } else {
            None
        }
    }

    #[inline]
    pub fn at(self, x: f64) -> f64 {
        match self {
            Self::Constant(value) => value,
            Self::Identity(factor) => x * factor,
        }
    }
}

fn next_unknown(values: &[f64]) -> Option<usize> {
    // In short blocks, so that a run full of unknowns is not scanned once for each.
    vectorised(
        #[inline(always)]
        || {
            let mut blocks = values.chunks(128).enumerate();
            blocks.find_map(|(block, values)| {
                Some(block * 128 + rare_position(values.iter().map(|value| value.to_bits() == UNKNOWN.to_bits()))?)
            })
        },
    )
}

fn set(columns: &mut [Vec<f64>], index: usize, values: Values) {
    columns.iter_mut().zip(values).for_each(|(column, value)| column[index] = value);
}

fn values_of(truth: &Truth) -> Values {
    let value = |exact: &Exact| if truth.is_undecided { UNDECIDED } else { exact.clamped() };
    std::array::from_fn(|part| truth.parts().get(part).map_or(0.0, value))
}
