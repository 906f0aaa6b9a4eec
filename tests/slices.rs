//! What the slice loops do beside computing: their last vectors, their blocks, and the tables of 16-bit results.

use std::{array, thread};

use ulpwise::accurate::{self, from_f64, in_place, slice};
use ulpwise::{Real, bf16, f16};

fn every_f16() -> Vec<f16> {
    (0..=u16::MAX).map(f16::from_bits).filter(|x| x.is_finite()).collect()
}

fn touches_only_its_own<T: Real + std::fmt::Debug>() {
    let all: Vec<T> = (0..1200).map(|i| from_f64(f64::from(i) / 100.0)).collect();
    for (start, len) in (0..200).chain([255, 256, 257, 511, 512, 513, 1100]).map(|len| (len % 17, len)) {
        let mut found = all.clone();
        in_place::sin(&mut found[start..start + len]);
        let expected = |i| if (start..start + len).contains(&i) { accurate::sin(all[i]) } else { all[i] };
        assert_eq!(found, Vec::from_iter((0..all.len()).map(expected)), "{len} from {start}");
    }
}

#[test]
fn a_slice_of_any_length_leaves_its_neighbours_alone() {
    touches_only_its_own::<f64>();
    touches_only_its_own::<f32>();
    touches_only_its_own::<bf16>();
}

/// Several vectors share one test for huge arguments, by an instruction that treats these NaNs as no other does.
#[test]
fn a_signalling_nan_hides_no_huge_neighbour() {
    for (nan, huge) in (0..4).flat_map(|nan| (0..4).map(move |huge| (16 * nan, 16 * huge))).filter(|(a, b)| a != b) {
        let mut xs = [0.5_f32; 64];
        (xs[nan], xs[huge]) = (f32::from_bits(0x7f80_0001), 1e30);
        in_place::sin(&mut xs);
        assert_eq!(xs[huge], accurate::sin(1e30), "beside a NaN at {nan}");
    }
}

#[test]
fn an_exponent_that_the_type_cannot_hold_keeps_every_bit() {
    let (x, odd) = (-1.0 - f32::EPSILON, (1 << 24) + 1);
    let exponents: [i32; 300] = array::from_fn(|i| if i == 270 { odd } else { 3 });
    let mut xs = [x; 300];
    in_place::powi(&mut xs, &exponents);
    assert_eq!(xs[270], accurate::pow(f64::from(x), f64::from(odd)) as f32);
    assert_eq!([xs[0], xs[269], xs[299]], [accurate::powi(x, 3); 3]);
}

#[test]
fn threads_that_race_to_fill_a_table_all_get_the_scalar_results() {
    let xs = every_f16();
    let expected: (Vec<_>, Vec<_>) = xs.iter().map(|&x| accurate::sincos(x)).unzip();
    thread::scope(|scope| {
        for len in [7, 100, 4099, xs.len()] {
            let (xs, expected) = (&xs, &expected);
            scope.spawn(move || {
                for _ in 0..3 {
                    let (mut sines, mut cosines) = (xs.clone(), xs.clone());
                    sines.chunks_mut(len).zip(cosines.chunks_mut(len)).for_each(|(x, y)| in_place::sincos(x, y));
                    assert!((sines, cosines) == *expected, "in chunks of {len}");
                }
            });
        }
    });
}

#[test]
#[cfg(target_arch = "x86_64")]
fn a_thread_that_flushes_to_zero_spoils_no_table() {
    let (xs, subnormal) = (vec![from_f64::<bf16>(-130.0); 100_000], bf16::from_bits(8));
    let first_result = || {
        let mut results = xs.clone();
        slice::exp2(&xs, &mut results);
        results[0].to_bits()
    };
    let flushing = || {
        // SAFETY: only this thread's mode changes, and it ends after one call.
        unsafe { std::arch::asm!("ldmxcsr [{}]", in(reg) &0x9f80_u32, options(nostack, readonly)) };
        first_result()
    };
    assert_eq!(thread::scope(|scope| scope.spawn(flushing).join().unwrap()), 0);
    assert_eq!(first_result(), subnormal.to_bits());
}

#[test]
fn a_table_of_the_fast_tier_keeps_the_limits_of_that_tier() {
    let xs = Vec::from_iter((0..=u16::MAX).map(bf16::from_bits).filter(|x| !x.is_nan()));
    for _ in 0..3 {
        let mut found = xs.clone();
        ulpwise::fast::in_place::exp(&mut found);
        assert!(found == Vec::from_iter(xs.iter().map(|&x| ulpwise::fast::exp(x))));
        assert!(xs.iter().zip(found).all(|(x, found)| x.to_f32() >= -87.0 || found.to_bits() == 0));
    }
}
