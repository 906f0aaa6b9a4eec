//! A row of any type, taken a vector at a time in the type that it is computed in.

use core::slice;

use half::f16;

use crate::Real;
use crate::dispatch::Columns;
use crate::lanes::{Float, Isa, MAX_LANES, VectorLanes};
use crate::numeric::Format;

/// Shows each vector to `visit`. The last is filled up with masked scores.
#[inline(always)]
pub fn read<T: Real, L: VectorLanes<Float = T::Working>>(isa: L::Isa, row: &[T], mut visit: impl FnMut(L)) {
    let mut vectors = row.chunks_exact(L::LEN);
    for scores in &mut vectors {
        visit(load(isa, scores));
    }
    if !vectors.remainder().is_empty() {
        visit(load_last(isa, vectors.remainder()));
    }
}

/// The same, and what `visit` returns are the results.
#[inline(always)]
pub fn map<T: Real, L: VectorLanes<Float = T::Working>>(
    isa: L::Isa,
    row: &mut Columns<T, 1, 1>,
    mut visit: impl FnMut(L) -> L,
) {
    let mut first = 0;
    while row.len() - first >= L::LEN {
        let results = visit(load(isa, &row.argument(0)[first..][..L::LEN]));
        store(isa, results, &mut row.result(0)[first..][..L::LEN]);
        first += L::LEN;
    }
    if first < row.len() {
        let (mut results, len) = ([T::default(); MAX_LANES], row.len() - first);
        store(isa, visit(load_last(isa, &row.argument(0)[first..])), &mut results[..L::LEN]);
        row.result(0)[first..].copy_from_slice(&results[..len]);
    }
}

/// The lanes are its first elements.
#[inline(always)]
pub fn to_array<L: VectorLanes>(vector: L) -> [L::Float; MAX_LANES] {
    let mut lanes = [L::Float::from_f64(0.0); MAX_LANES];
    vector.store(&mut lanes[..L::LEN]);
    lanes
}

#[inline(always)]
fn load_last<T: Real, L: VectorLanes<Float = T::Working>>(isa: L::Isa, scores: &[T]) -> L {
    let padded = &mut [T::with_pattern(T::SIGN_PATTERN | T::INFINITY_PATTERN); MAX_LANES][..L::LEN];
    padded[..scores.len()].copy_from_slice(scores);
    load(isa, padded)
}

#[inline(always)]
fn load<T: Real, L: VectorLanes<Float = T::Working>>(isa: L::Isa, scores: &[T]) -> L {
    let wide = &mut [L::Float::from_f64(0.0); MAX_LANES][..L::LEN];
    if T::PRECISION_BITS == f16::PRECISION_BITS {
        // SAFETY: an `f16` is a transparent wrapper of its bits, and is computed in `f32`.
        unsafe { isa.widen_f16(cast(scores), cast_mut(wide)) };
    } else {
        for lane in 0..L::LEN {
            wide[lane] = L::Float::from_bits_u64(T::pattern_of(scores[lane]) << (L::Float::WIDTH - T::PATTERN_BITS));
        }
    }
    L::load(isa, wide)
}

#[inline(always)]
fn store<T: Real, L: VectorLanes<Float = T::Working>>(isa: L::Isa, vector: L, results: &mut [T]) {
    let wide = &to_array(vector)[..L::LEN];
    if T::PRECISION_BITS == f16::PRECISION_BITS {
        // SAFETY: as in `load`.
        unsafe { isa.narrow_to_f16(cast(wide), cast_mut(results)) };
    } else if T::PATTERN_BITS == 16 {
        // To the nearest or even. A NaN has no low bits to carry from, since it is a constant or a score.
        for lane in 0..L::LEN {
            let bits = wide[lane].to_bits_u64() as u32;
            results[lane] = T::with_pattern((bits.wrapping_add(0x7fff + (bits >> 16 & 1)) >> 16).into());
        }
    } else {
        for lane in 0..L::LEN {
            results[lane] = T::narrow(wide[lane]);
        }
    }
}

/// # Safety
/// The two types have the same layout and values.
#[inline(always)]
unsafe fn cast<A, B>(values: &[A]) -> &[B] {
    // SAFETY: passed on to the caller.
    unsafe { slice::from_raw_parts(values.as_ptr().cast(), values.len()) }
}

/// # Safety
/// As for [`cast`].
#[inline(always)]
unsafe fn cast_mut<A, B>(values: &mut [A]) -> &mut [B] {
    // SAFETY: passed on to the caller.
    unsafe { slice::from_raw_parts_mut(values.as_mut_ptr().cast(), values.len()) }
}
