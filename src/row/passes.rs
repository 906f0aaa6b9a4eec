//! The passes over a row: one for the largest score, one for the sum of the exponentials, and one for the results.

use super::exponentials::Exponentials;
use super::sum::Sum;
use super::vectors::{self, to_array};
use crate::Real;
use crate::dispatch::Columns;
use crate::kernels::log1p;
use crate::lanes::{Float, Lanes, MAX_LANES, VectorLanes};
use crate::numeric::DoubleWord;

/// Budget, in ULP: the exponential 1.5, those in the sum 1.5, the product 0.5. Total 3.5, and 4.5 where the second word
/// of the reciprocal underflows in it. That word makes a lone score's result exactly 1.
#[inline(always)]
pub fn softmax<T: Real, L: VectorLanes<Float = T::Working>>(isa: L::Isa, mut row: Columns<T, 1, 1>) {
    let max = largest::<T, L>(isa, row.argument(0));
    if !max.to_f64().is_finite() {
        return fill_without_finite_max(row, 0.0);
    }
    let (exponentials, mut sum) = (Exponentials::new(isa, max), Sum::new(isa));
    // The results hold the exponentials until the last pass, unless they have only 16 bits.
    let keeps_them = size_of::<T>() == size_of::<T::Working>();
    vectors::map(
        isa,
        &mut row,
        #[inline(always)]
        |scores: L| {
            let terms = exponentials.of(scores);
            sum.add(terms);
            if keeps_them { terms } else { scores }
        },
    );
    let total = sum.total();
    let reciprocal = DoubleWord::exact(total.hi.splat(1.0)).div_unnormalised(total);
    let hi = L::Float::from_f64(reciprocal.hi.0).to_f64();
    let lo = if L::Float::WIDTH == 32 { reciprocal.hi.0 - hi } else { reciprocal.lo.0 };
    vectors::map(
        isa,
        &mut Columns::in_place(row.result(0), [], []),
        #[inline(always)]
        |kept: L| {
            let terms = if keeps_them { kept } else { exponentials.of(kept) };
            terms.mul_add(hi, terms * lo)
        },
    );
}

/// `(x - max) - excess`. Both terms have one sign, so the budget is that of [`excess`] and 0.5 ULP more.
#[inline(always)]
pub fn log_softmax<T: Real, L: VectorLanes<Float = T::Working>>(isa: L::Isa, mut row: Columns<T, 1, 1>) {
    let max = largest::<T, L>(isa, row.argument(0));
    if !max.to_f64().is_finite() {
        return fill_without_finite_max(row, f64::NEG_INFINITY);
    }
    let excess = excess::<T, L>(isa, row.argument(0), max);
    vectors::map(
        isa,
        &mut row,
        #[inline(always)]
        |scores: L| (scores - max.to_f64()) - excess,
    );
}

/// `max + excess`.
#[inline(always)]
pub fn log_sum_exp<T: Real, L: VectorLanes<Float = T::Working>>(isa: L::Isa, row: &[T]) -> T {
    let max = largest::<T, L>(isa, row);
    T::nearest_to(match max.to_f64() {
        finite if finite.is_finite() => finite + excess::<T, L>(isa, row, max),
        _ if row.iter().any(|&x| T::as_double(x).is_nan()) => f64::NAN,
        infinite => infinite,
    })
}

/// It passes over NaN, which the sum then carries to every result. A zero is +0, whichever comes first.
#[inline(always)]
fn largest<T: Real, L: VectorLanes<Float = T::Working>>(isa: L::Isa, row: &[T]) -> T::Working {
    let mut maxima = L::load(isa, &[L::Float::from_f64(f64::NEG_INFINITY); MAX_LANES][..L::LEN]);
    vectors::read(
        isa,
        row,
        #[inline(always)]
        |scores: L| maxima = maxima.max(scores),
    );
    let mut lanes = to_array(maxima);
    for level in (0..L::LEN.ilog2()).rev() {
        for lane in 0..1 << level {
            let other = lanes[lane + (1 << level)];
            lanes[lane] = if other.to_f64() > lanes[lane].to_f64() { other } else { lanes[lane] };
        }
    }
    lanes[0] + L::Float::from_f64(0.0)
}

/// `ln(sum(e^(x - max)))`. The largest scores are counted and not summed, so the others are not lost beside their 1.
///
/// Budget, in `u`: the exponentials 1.5, the quotient 1.2, `log1p` 1.6. Total 4.3.
#[inline(always)]
fn excess<T: Real, L: VectorLanes<Float = T::Working>>(isa: L::Isa, row: &[T], max: T::Working) -> f64 {
    let (exponentials, mut sum, mut count) = (Exponentials::new(isa, max), Sum::new(isa), 0_usize);
    vectors::read(
        isa,
        row,
        #[inline(always)]
        |scores: L| {
            let (mut terms, is_largest) = (exponentials.of(scores), scores.eq(max.to_f64()));
            if L::any(is_largest) {
                terms = terms.replace_if(is_largest, 0.0);
                for score in &to_array(scores)[..L::LEN] {
                    count += usize::from(score.to_f64() == max.to_f64());
                }
            }
            sum.add(terms);
        },
    );
    log1p(exponentials.over_largest(sum.total()) + (count - 1) as f64).0
}

/// `masked` if every score is -∞, and otherwise NaN.
#[cold]
fn fill_without_finite_max<T: Real>(mut row: Columns<T, 1, 1>, masked: f64) {
    let is_masked = row.argument(0).iter().all(|&x| T::as_double(x) == f64::NEG_INFINITY);
    row.result(0).fill(T::nearest_to(if is_masked { masked } else { f64::NAN }));
}
