//! Sums of several floats that may cancel completely, by Shewchuk's floating-point expansions.

use super::DoubleWord;
use crate::lanes::Lanes;

/// The same sum, as words that do not overlap, from the smallest up. Some may be zero.
#[cfg_attr(not(debug_assertions), inline(always))]
fn expansion<L: Lanes, const N: usize>(mut terms: [L; N]) -> [L; N] {
    for next in 1..N {
        for word in 0..next {
            DoubleWord { hi: terms[next], lo: terms[word] } = DoubleWord::two_sum(terms[next], terms[word]);
        }
    }
    terms
}

/// A number with the sign of the terms' exact sum, or zero.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn sign_of_sum<L: Lanes, const N: usize>(terms: [L; N]) -> L {
    let mut largest = terms[0].splat(0.0);
    for word in expansion(terms) {
        largest = word.replace_if(word.eq(0.0), largest);
    }
    largest
}

/// The sum in two words, however much of it cancels.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn sum_by_expansion<L: Lanes, const N: usize>(terms: [L; N]) -> DoubleWord<L> {
    let mut sum = DoubleWord::exact(terms[0].splat(0.0));
    for word in expansion(terms) {
        sum = sum + DoubleWord::exact(word);
    }
    sum
}
