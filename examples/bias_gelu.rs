//! `gelu(x + bias)` of each row of a matrix, as in a transformer's feed-forward layer, in one pass over memory.
//!
//! `cargo run --release --example bias_gelu` times it beside the same work in slice calls.

mod timing;

use ulpwise::accurate;
use ulpwise::fearless_simd::prelude::*;
use ulpwise::fearless_simd::{Level, dispatch};

#[inline(always)]
fn fused<S: Simd>(simd: S, matrix: &mut [f32], bias: &[f32]) {
    for row in matrix.chunks_exact_mut(bias.len()) {
        let (mut values, mut biases) = (row.chunks_exact_mut(S::f32s::LEN), bias.chunks_exact(S::f32s::LEN));
        for (values, biases) in (&mut values).zip(&mut biases) {
            let sum = S::f32s::from_slice(simd, values) + S::f32s::from_slice(simd, biases);
            accurate::simd::gelu(sum).store_slice(values);
        }
        for (value, bias) in values.into_remainder().iter_mut().zip(biases.remainder()) {
            *value = accurate::gelu(*value + bias);
        }
    }
}

fn in_slices(matrix: &mut [f32], bias: &[f32]) {
    for row in matrix.chunks_exact_mut(bias.len()) {
        accurate::in_place::add(row, bias);
    }
    accurate::in_place::gelu(matrix);
}

fn main() {
    let bias = Vec::from_iter(timing::values(4096).iter().map(|value| value / 8.0));
    let [expected, found] = timing::compare(
        &timing::values(timing::LEN),
        |matrix| in_slices(matrix, &bias),
        |matrix| dispatch!(Level::new(), simd => fused(simd, matrix, &bias)),
    );
    assert!(found == expected, "both ways give the same bits");
}
