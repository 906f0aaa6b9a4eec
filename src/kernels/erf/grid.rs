//! `erf` and `erfc` around the nearest multiple `c` of 1/64, from a table of their values and slopes, with no
//! exponential. With `a = c + d`, `w = a^2 - c^2`, `z = d^2` and `s` the slope at `c`,
//!
//! ```text
//! erfc a = erfc c + s d (1 + w P0(w) + z P1(w) + z^2 P2(w) + z^3 P3(w))
//! ```
//!
//! Up to [`GRID_END`], `|w|` is at most 1/8, and so is the ratio of the second term to the first. Each method below has
//! its budget.

use super::tables::{GRID, GRID_SERIES};
use crate::lanes::{Float, Lanes, PairTable, PerType, Table};
use crate::numeric::{DoubleWord, polynomial};

const POINTS_PER_UNIT: f64 = 64.0;
pub const GRID_END: f64 = (GRID.len() - 1) as f64 / POINTS_PER_UNIT;

/// An `a` from 0 to [`GRID_END`], as `c + d`.
#[derive(Clone, Copy)]
pub struct GridReduction<L: Lanes> {
    index: L::Bits,
    pub d: L,
    w: L,
}

impl<L: Lanes> GridReduction<L> {
    #[inline(always)]
    pub fn new(a: L) -> Self {
        let shifter = L::Float::SHIFTER / POINTS_PER_UNIT;
        let shifted = a + shifter;
        let c = shifted - shifter;
        Self { index: shifted.to_bits(), d: a - c, w: (a - c) * (a + c) }
    }

    /// `erf c` and the slope there, each in two words.
    #[inline(always)]
    pub fn point_of_erf(self) -> [DoubleWord<L>; 2] {
        self.value_and_slope(ERF, ERF_LO)
    }

    /// The same for `erfc`, in `f64` only.
    #[inline(always)]
    pub fn point_of_erfc(self) -> [DoubleWord<L>; 2] {
        self.value_and_slope(ERFC, ERFC_AND_SLOPE_LO)
    }

    #[inline(always)]
    fn value_and_slope(self, first_words: PairTable, second_words: PairTable) -> [DoubleWord<L>; 2] {
        let (hi, lo) = (L::lookup_pair(first_words, self.index), L::lookup_pair(second_words, self.index));
        [DoubleWord { hi: hi[0], lo: lo[0] }, DoubleWord { hi: hi[1], lo: lo[1] }]
    }

    /// The bracket, less 1.
    #[inline(always)]
    fn series(self, polynomials: PerType<&[&[f64]]>) -> L {
        let polynomials = polynomials.of::<L>();
        let (w, z, last) = (self.w, self.d * self.d, polynomials.len() - 1);
        let mut sum = polynomial(w, polynomials[last]);
        for power in (1..last).rev() {
            sum = sum.mul_add(z, polynomial(w, polynomials[power]));
        }
        w.mul_add(polynomial(w, polynomials[0]), sum * z)
    }

    /// `erfc c`, and `erfc a - erfc c`. Budget, in ULP: the slope 0.14, the series 0.08, their sum 0.13.
    #[inline(always)]
    pub fn erfc(self) -> [L; 2] {
        let [value, slope] = L::lookup_pair(ERFC, self.index);
        let small = (slope * self.d).mul_add(self.series(GRID_SERIES), L::lookup(ERFC_LO, self.index));
        [value, slope.mul_add(self.d, small)]
    }

    /// For an `a` that is not tiny. The series leaves `0.1 u` in `f64`, and a relative `2^-34` in `f32`.
    #[inline(always)]
    pub fn erf(self) -> DoubleWord<L> {
        let [value, slope] = self.point_of_erf();
        let linear = DoubleWord::fast_two_fma(slope.hi, self.d, value.hi);
        let small_slope = slope.hi.mul_add(self.series(ERF_SERIES), slope.lo);
        DoubleWord { lo: small_slope.mul_add(self.d, value.lo + linear.lo), ..linear }
    }

    /// Budget, in ULP: the value 1, the second term 0.6, the last step 0.5. Total 2.1.
    #[inline(always)]
    pub fn fast_erfc(self) -> L {
        self.eval_in_one_word(ERFC, GRID_SERIES)
    }

    /// In `f64` only. Budget, in ULP, at its worst below the first point: the value 1, the second term 1.5, the last
    /// step 0.5. Total 3.
    #[inline(always)]
    pub fn fast_erf(self) -> L {
        self.eval_in_one_word(ERF, FAST_ERF_SERIES)
    }

    #[inline(always)]
    fn eval_in_one_word(self, table: PairTable, series: PerType<&[&[f64]]>) -> L {
        let [value, slope] = L::lookup_pair(table, self.index);
        slope.mul_add(self.d.mul_add(self.series(series), self.d), value)
    }
}

/// A table with an entry for each point.
macro_rules! of_each_point {
    ($blank:expr, |$row:pat_param| $entry:expr) => {
        &{
            let (mut table, mut point) = ([$blank; GRID.len()], 0);
            while point < GRID.len() {
                let $row = GRID[point];
                table[point] = $entry;
                point += 1;
            }
            table
        }
    };
}

const ERFC: PairTable = PairTable {
    f32: of_each_point!([0.0; 2], |[hi, _, slope, _]| [hi as f32, slope as f32]),
    f64: of_each_point!([0.0; 2], |[hi, _, slope, _]| [hi, slope]),
};
const ERFC_LO: Table =
    Table { f32: of_each_point!(0.0, |[hi, ..]| second_word(hi)), f64: of_each_point!(0.0, |[_, lo, ..]| lo) };
const ERFC_AND_SLOPE_LO: PairTable =
    PairTable { f32: &[], f64: of_each_point!([0.0; 2], |[_, lo, _, slope_lo]| [lo, slope_lo]) };
const ERF: PairTable = PairTable {
    f32: of_each_point!([0.0; 2], |[hi, _, slope, _]| [(1.0 - hi) as f32, -slope as f32]),
    f64: of_each_point!([0.0; 2], |[hi, lo, slope, _]| [one_minus(hi, lo)[0], -slope]),
};
const ERF_LO: PairTable = PairTable {
    f32: of_each_point!([0.0; 2], |[hi, _, slope, _]| [second_word(1.0 - hi), second_word(-slope)]),
    f64: of_each_point!([0.0; 2], |[hi, lo, _, slope_lo]| [one_minus(hi, lo)[1], -slope_lo]),
};

/// In `erf` the second term is large only where `w` is small, so `f32` takes the first terms of the series for `f64`.
const ERF_SERIES: PerType<&[&[f64]]> = {
    const FULL: &[&[f64]] = GRID_SERIES.f64;
    PerType { f32: &[FULL[0].split_at(3).0, FULL[1].split_at(2).0, FULL[2].split_at(1).0], f64: FULL }
};

/// The same holds for the fast tier in `f64`. What this leaves out is under 0.7 ULP, and far less below the first point.
const FAST_ERF_SERIES: PerType<&[&[f64]]> = {
    const FULL: &[&[f64]] = GRID_SERIES.f64;
    PerType { f32: &[], f64: &[FULL[0].split_at(6).0, FULL[1].split_at(4).0, FULL[2].split_at(2).0, FULL[3]] }
};

/// What rounding to `f32` leaves out.
const fn second_word(value: f64) -> f32 {
    (value - value as f32 as f64) as f32
}

/// `1 - (hi + lo)` in two words.
const fn one_minus(hi: f64, lo: f64) -> [f64; 2] {
    let first = 1.0 - hi;
    let rest = 1.0 - first - hi - lo;
    [first + rest, first - (first + rest) + rest]
}
