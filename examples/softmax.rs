//! The softmax of one long vector, in two passes over memory where slice calls take five.
//!
//! `cargo run --release --example softmax` times it beside the same work in slice calls.

mod timing;

use ulpwise::accurate;
use ulpwise::fearless_simd::prelude::*;
use ulpwise::fearless_simd::{Level, dispatch};

/// A sum in `f32` stops growing after some millions of terms, so it moves to `f64` after this many.
const BLOCK: usize = 1024;

/// The first pass keeps the largest value so far, and rescales the total whenever that grows.
#[inline(always)]
fn fused<S: Simd>(simd: S, values: &mut [f32]) {
    let (mut largest, mut total) = (f32::MIN, 0.0);
    for block in values.chunks(BLOCK) {
        let before = largest;
        largest = largest.max(max(simd, block));
        let (mut vectors, mut sums) = (block.chunks_exact(S::f32s::LEN), S::f32s::splat(simd, 0.0));
        for lanes in &mut vectors {
            sums += accurate::simd::exp(S::f32s::from_slice(simd, lanes) - largest);
        }
        vectors.remainder().iter().for_each(|value| sums[0] += accurate::exp(value - largest));
        total = total * accurate::exp(f64::from(before) - f64::from(largest)) + f64::from(sums.reduce_sum());
    }

    let (mut vectors, scale) = (values.chunks_exact_mut(S::f32s::LEN), total.recip() as f32);
    for lanes in &mut vectors {
        (accurate::simd::exp(S::f32s::from_slice(simd, lanes) - largest) * scale).store_slice(lanes);
    }
    vectors.into_remainder().iter_mut().for_each(|value| *value = accurate::exp(*value - largest) * scale);
}

#[inline(always)]
fn in_slices<S: Simd>(simd: S, values: &mut [f32]) {
    let max = max(simd, values);
    accurate::broadcast::in_place::sub(values, max);
    accurate::in_place::exp(values);
    let total = sum(simd, values);
    accurate::broadcast::in_place::mul(values, total.recip() as f32);
}

#[inline(always)]
fn max<S: Simd>(simd: S, values: &[f32]) -> f32 {
    let (mut vectors, mut largest) = (values.chunks_exact(S::f32s::LEN), S::f32s::splat(simd, f32::MIN));
    for lanes in &mut vectors {
        largest = largest.max(S::f32s::from_slice(simd, lanes));
    }
    vectors.remainder().iter().copied().fold(largest.reduce_max(), f32::max)
}

#[inline(always)]
fn sum<S: Simd>(simd: S, values: &[f32]) -> f64 {
    let mut total = 0.0;
    for block in values.chunks(BLOCK) {
        let (mut vectors, mut sums) = (block.chunks_exact(S::f32s::LEN), S::f32s::splat(simd, 0.0));
        for lanes in &mut vectors {
            sums += S::f32s::from_slice(simd, lanes);
        }
        vectors.remainder().iter().for_each(|value| sums[0] += value);
        total += f64::from(sums.reduce_sum());
    }
    total
}

fn main() {
    let [expected, found] = timing::compare(
        &timing::values(timing::LEN),
        |values| dispatch!(Level::new(), simd => in_slices(simd, values)),
        |values| dispatch!(Level::new(), simd => fused(simd, values)),
    );
    assert!(found.iter().zip(expected).all(|(found, expected)| (found / expected - 1.0).abs() < 1e-6), "they agree");
    assert!((found.into_iter().map(f64::from).sum::<f64>() - 1.0).abs() < 1e-6, "the weights add up to 1");
}
