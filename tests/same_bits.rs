//! `accurate` gives the same bits as a scalar and on every back end, whatever the length, the lane or the neighbours.
//! No bit pattern makes any tier panic or loop for ever.

use std::collections::HashMap;

use bytemuck::{cast_slice, cast_slice_mut};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use ulpwise::accurate::from_f64;
use ulpwise::registry::{Backend, FUNCTIONS, Form, Format, Function, Implementation, Runners, TIERS};
use ulpwise::{bf16, f16};

/// An argument, for whichever type its column has.
#[derive(Clone, Copy, Debug)]
enum Value {
    Near(f64),
    Bits(u64),
}

/// One call's arguments. A function takes as many as it needs.
type Call = [Value; 4];

impl Value {
    fn bits(self, format: Format) -> u64 {
        match (self, format) {
            (Self::Bits(bits), _) => bits,
            (Self::Near(value), Format::F16) => from_f64::<f16>(value).to_bits().into(),
            (Self::Near(value), Format::Bf16) => from_f64::<bf16>(value).to_bits().into(),
            (Self::Near(value), Format::F32) => (value as f32).to_bits().into(),
            (Self::Near(value), Format::F64) => value.to_bits(),
            (Self::Near(value), _) => value as i32 as u64,
        }
    }
}

/// `None` for any NaN.
fn read(format: Format, bytes: &[u8]) -> Option<u64> {
    let bits = bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
    let is_nan = match format {
        Format::F16 => f16::from_bits(bits as u16).is_nan(),
        Format::Bf16 => bf16::from_bits(bits as u16).is_nan(),
        Format::F32 => f32::from_bits(bits as u32).is_nan(),
        Format::F64 => f64::from_bits(bits).is_nan(),
        _ => false,
    };
    (!is_nan).then_some(bits)
}

/// Values that send a vector down a rare path.
const EXTREMES: [f64; 10] = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, 1e8, 1e20, -1e300, 1e-42, 1e-310, -0.0, -3.0];
/// Among them are inputs whose last bit has depended on their neighbours in other libraries.
const ORDINARY: [f64; 7] =
    [0.00024450098000686866, 1.1754943508222875e-38, 0.029831252992153168, 0.7, -2.5, 10.3, 86.0];

fn forms() -> Vec<Form> {
    let backends = [Some(Backend::portable()), Backend::avx2(), Backend::avx512()].into_iter().flatten();
    backends.flat_map(|backend| [Form::Scalar(backend), Form::Slice(backend)]).collect()
}

/// For each form, the results: one column after the other.
fn run(function: &Function, runners: Runners, own: Format, calls: &[Call]) -> Vec<Vec<Option<u64>>> {
    let [arguments, results] = [function.signature.arguments, function.signature.results]
        .map(|columns| columns.iter().map(|column| column.format(own)).collect::<Vec<_>>());
    // Words, for their alignment.
    let mut inputs = vec![vec![0_u64; calls.len()]; arguments.len()];
    for (index, (words, &format)) in inputs.iter_mut().zip(&arguments).enumerate() {
        for (slot, call) in cast_slice_mut::<_, u8>(words).chunks_mut(format.bytes()).zip(calls) {
            slot.copy_from_slice(&call[index].bits(format).to_le_bytes()[..format.bytes()]);
        }
    }
    let inputs = inputs.iter().zip(arguments).map(|(words, format)| &cast_slice(words)[..calls.len() * format.bytes()]);
    let inputs: Vec<_> = inputs.collect();
    let in_form = |form| {
        let mut outputs = vec![vec![0_u64; calls.len()]; results.len()];
        let outputs = outputs.iter_mut().zip(&results);
        let mut outputs: Vec<_> =
            outputs.map(|(words, &it)| &mut cast_slice_mut(words)[..calls.len() * it.bytes()]).collect();
        runners.run(own, form, &inputs, &mut outputs);
        let columns = outputs.iter().zip(&results);
        columns.flat_map(|(bytes, &format)| bytes.chunks(format.bytes()).map(move |it| read(format, it))).collect()
    };
    forms().into_iter().map(in_form).collect()
}

/// The back ends that must run here, by the width of their vectors. It asks the CPU, and not the library.
fn vector_bits_of_this_cpu() -> Vec<usize> {
    cfg_select! {
        target_arch = "x86_64" => {
            macro_rules! has {
                ($($feature:tt)*) => { $(is_x86_feature_detected!($feature))&&* };
            }
            // The back ends are compiled for all of x86-64-v3, and for all of Ice Lake.
            let avx2 = has!("avx2" "bmi1" "bmi2" "cmpxchg16b" "f16c" "fma" "fxsr" "lzcnt" "movbe" "popcnt" "xsave");
            let avx512 = avx2
                && has!("avx512f" "avx512bitalg" "avx512bw" "avx512cd" "avx512dq" "avx512ifma" "avx512vbmi")
                && has!("avx512vbmi2" "avx512vl" "avx512vnni" "avx512vpopcntdq" "adx" "aes" "gfni" "pclmulqdq")
                && has!("rdrand" "rdseed" "sha" "vaes" "vpclmulqdq" "xsavec" "xsaveopt" "xsaves");
            [Some(128), avx2.then_some(256), avx512.then_some(512)].into_iter().flatten().collect()
        }
        _ => vec![128],
    }
}

fn label(form: Form) -> (&'static str, usize) {
    match form {
        Form::Scalar(backend) => ("scalar", backend.vector_bits()),
        Form::Slice(backend) => ("slice", backend.vector_bits()),
    }
}

/// A function's kernel in one tier, and one of its types.
type Case = (&'static Function, &'static Implementation, Format);

/// Of the tiers that promise the same bits everywhere, or else of the others.
fn cases(is_strict: bool) -> Vec<Case> {
    let tiers = || TIERS.iter().filter(move |tier| tier.is_strict == is_strict);
    let kernels = FUNCTIONS
        .iter()
        .flat_map(|function| tiers().filter_map(move |it| Some((function, function.in_tier(it.name)?))));
    let in_each_type = |(function, kernel): (&'static Function, &'static Implementation)| {
        assert!(kernel.formats.iter().copied().next().is_some(), "{} has no type to compare in", function.name);
        kernel.formats.iter().copied().map(move |format| (function, kernel, format))
    };
    kernels.flat_map(in_each_type).collect()
}

fn every_case() -> Vec<Case> {
    cases(true)
}

fn cases_in(wanted: Format) -> Vec<Case> {
    every_case().into_iter().filter(|&(.., format)| format == wanted).collect()
}

fn accurate(name: &str, format: Format) -> Case {
    let function = Function::named(name).unwrap();
    (function, function.in_tier("accurate").unwrap(), format)
}

/// Each batch is one slice. It also fails if, in any case, some back end of this CPU had no result to compare.
fn assert_same_bits(cases: &[Case], batches: &[Vec<Call>]) {
    assert!(!cases.is_empty(), "no function was compared");
    for &(function, kernel, format) in cases {
        let (name, mut compared) = (function.name, HashMap::new());
        for calls in batches {
            let (len, outputs) = (calls.len(), run(function, kernel.runners, format, calls));
            for (form, results) in forms().into_iter().zip(&outputs) {
                let count = compared.entry(label(form)).or_insert(0);
                for (index, (found, expected)) in results.iter().zip(&outputs[0]).enumerate() {
                    let lane = index % len;
                    assert!(
                        found == expected,
                        "{name} {format:?} {form:?} at {:x?}, lane {lane} of {len}: {found:x?}, not {expected:x?}",
                        calls[lane]
                    );
                    *count += 1;
                }
            }
        }
        for bits in vector_bits_of_this_cpu() {
            for form in ["scalar", "slice"] {
                let count = compared.get(&(form, bits));
                assert!(
                    count.is_some(),
                    "{name} {format:?}: the {form} form did not run on this CPU's {bits}-bit back end"
                );
                assert!(
                    count != Some(&0),
                    "{name} {format:?}: the {form} form compared no input on the {bits}-bit back end"
                );
            }
        }
    }
}

#[test]
fn every_length_from_0_to_70() {
    let pool: Vec<_> = ORDINARY.into_iter().chain(EXTREMES).map(Value::Near).collect();
    let batch = |len: usize| {
        let call = |row: usize| [len + row, 3 * row, 5 * row + 1, 7 * row + len].map(|index| pool[index % pool.len()]);
        (0..len).map(call).collect()
    };
    assert_same_bits(&every_case(), &(0..=70).map(batch).collect::<Vec<_>>());
}

#[test]
fn any_lane_beside_any_extreme_neighbour() {
    let ordinary = |lane: usize| [Value::Near(ORDINARY[lane % ORDINARY.len()]); 4];
    for extreme in EXTREMES.map(Value::Near) {
        // Blocks of the widest vector, with one odd lane in each.
        let mut calls = Vec::new();
        for odd in 0..16 {
            for argument in 0..2 {
                let mut changed = ordinary(odd);
                changed[argument] = extreme;
                calls.extend((0..16).map(|lane| if lane == odd { changed } else { ordinary(lane) }));
            }
            calls.extend((0..16).map(|lane| if lane == odd { ordinary(lane) } else { [extreme; 4] }));
        }
        assert_same_bits(&every_case(), &[calls]);
    }
}

#[test]
fn every_16_bit_input() {
    // An order or an exponent, being a 32-bit pattern here, is mostly huge.
    let calls: Vec<_> =
        (0..1 << 16).map(|bits| [1, 40503, 25033, 9973].map(|step| Value::Bits(bits * (step | 1 << 16)))).collect();
    for format in [Format::F16, Format::Bf16] {
        assert_same_bits(&cases_in(format), std::slice::from_ref(&calls));
    }
}

#[test]
fn the_highest_orders_and_the_longest_divisions_end() {
    let orders = [100000.0, -99999.0, 100001.0, 2147483647.0, -2147483648.0, f64::MAX];
    let calls = orders.map(|n| [5e-324, 1e-6, 99000.0, 101000.0, 2e9, f64::MAX].map(|x| [n, x, x, x].map(Value::Near)));
    assert_same_bits(&cases_in(Format::F64), &[calls.concat()]);
}

#[test]
fn a_slice_that_is_long_enough_to_be_prefetched() {
    // The loop prefetches a column of over 1 MiB, so a narrower type needs more rows.
    const BYTES: usize = 1_200_000;
    for format in [Format::F16, Format::Bf16, Format::F32, Format::F64] {
        let len = BYTES / format.bytes() + 1;
        let calls = (0..len).map(|row| [Value::Near(30.0 * row as f64 / len as f64); 4]).collect();
        assert_same_bits(&["exp", "hypot", "sincos"].map(|name| accurate(name, format)), &[calls]);
    }
}

#[test]
fn the_emulated_fma_rounds_once_where_some_c_libraries_do_not() {
    let (fma, kernel, _) = accurate("fma", Format::F32);
    let call = [0x9700_0800, 0x1cff_f001, 0x0001_0002, 0].map(Value::Bits);
    assert_eq!(run(fma, kernel.runners, Format::F32, &[call]), vec![[Some(0x0001_0001)]; forms().len()]);
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 64, ..Config::default() })]

    #[test]
    fn any_bit_patterns(calls in prop::collection::vec(any::<[u64; 4]>(), 1..300)) {
        let calls: Vec<_> = calls.iter().map(|call| call.map(Value::Bits)).collect();
        assert_same_bits(&every_case(), std::slice::from_ref(&calls));
        // The other tiers promise only not to panic on these.
        for (function, kernel, format) in cases(false) {
            for outputs in run(function, kernel.runners, format, &calls) {
                prop_assert_eq!(outputs.len(), calls.len() * function.signature.results.len());
            }
        }
    }

    #[test]
    fn any_ordinary_values(
        scale in prop::sample::select(&[1.0, 12.0, 120.0][..]),
        calls in prop::collection::vec([-1.0..1.0, -1.0..1.0, -1.0..1.0, -1.0..1.0], 1..100),
    ) {
        let calls = calls.iter().map(|call| call.map(|value| Value::Near(value * scale))).collect();
        assert_same_bits(&every_case(), &[calls]);
    }
}
