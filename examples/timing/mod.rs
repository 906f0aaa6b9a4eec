//! What the examples share: their input, and the comparison of two ways to compute the same thing.

use std::hint::black_box;
use std::time::{Duration, Instant};

/// 512 MB of `f32`, which no CPU's cache holds.
pub const LEN: usize = 1 << 27;
const ROUNDS: usize = 21;

/// Spread evenly over `[-8, 8]`, in no order.
pub fn values(len: usize) -> Vec<f32> {
    (0..len as u32).map(|i| i.wrapping_mul(0x9e37_79b9) as i32 as f32 / (1 << 28) as f32).collect()
}

/// Times the two ways in turn on copies of `input`, prints the best time of each, and returns their results.
pub fn compare(input: &[f32], in_slices: impl Fn(&mut [f32]), fused: impl Fn(&mut [f32])) -> [Vec<f32>; 2] {
    let (mut best, mut results) = ([Duration::MAX; 2], [input.to_vec(), input.to_vec()]);
    for way in (0..2).cycle().take(2 * ROUNDS) {
        results[way].copy_from_slice(input);
        let (values, start) = (black_box(&mut results[way]), Instant::now());
        if way == 0 {
            in_slices(values)
        } else {
            fused(values)
        }
        best[way] = best[way].min(start.elapsed());
    }
    let [in_slices, fused] = best.map(|time| time.as_secs_f64() * 1e9 / input.len() as f64);
    println!("slice calls: {in_slices:.3} ns per element");
    println!("fused loop:  {fused:.3} ns per element, {:.2} times as fast", in_slices / fused);
    results
}
