//! `accurate` gives the same bits on every target.

use itertools::Itertools;
use measure::inputs::{self, Random, Spread};
use measure::target::Subject;
use model::catalog::{Backend, Function, Tier};
use model::number::{Row, Shape, Type};
use model::support::Hash;
use rayon::prelude::*;

use crate::support::{our_functions, our_implementations, subjects_on};

const OF_CORE: usize = 100_000;
/// The rest are many, and some take long under an emulator.
const OF_THE_REST: usize = 10_000;

fn is_core(function: &Function) -> bool {
    our_implementations(function)
        .iter()
        .any(|own| builtin::registry::find(own.function, own.ty, own.tier).unwrap().recorder.is_some())
}

/// Special values and hard cases, then every binade, then random bits and ordinary numbers, shuffled.
fn inputs(function: &Function, ty: Type) -> Vec<Row> {
    let (region, typed, mut random) = (function.every_input(ty), function.of(ty), Random::seeded("same bits"));
    let mut rows = inputs::special_rows(&region);
    rows.extend(rows.clone().into_iter().map(|row| with_signalling_nans(&region.shape, row)));
    rows.extend(typed.hard_cases.iter().chain(typed.claims.exact.iter().map(|value| &value.input)));
    if is_core(function) {
        rows.extend(inputs::for_fingerprint(&region));
        rows.extend(inputs::samples(&region, Spread::EveryBinade { axis: 0 }));
        rows.extend(typed.ranges.iter().flat_map(|range| inputs::samples(&range.region, Spread::ByValue)));
    }
    while rows.len() < if is_core(function) { OF_CORE } else { OF_THE_REST } {
        rows.extend([random.by_pattern(&region), random.ordinary(&region)]);
    }
    random.shuffle(&mut rows);
    rows
}

/// On AArch64 they pass through instructions that drop a quiet one.
fn with_signalling_nans(shape: &Shape, row: Row) -> Row {
    let signalling =
        |(ty, &bits): (&Type, &u64)| if ty.is_float() && ty.is_nan(bits) { ty.infinity() + 1 } else { bits };
    shape.row(shape.iter().zip(row.iter()).map(signalling))
}

fn hash(rows: &[Row]) -> Hash {
    Hash::of(rows.iter().flat_map(|row| row.iter().flat_map(|bits| bits.to_le_bytes())).collect_vec())
}

/// Holds each function and type that the target has against the scalar calls, and returns those that it lacks.
fn compare(target: &str) -> Vec<String> {
    let subjects = subjects_on(target, Tier::Accurate);
    assert_eq!(subjects.len(), our_functions().map(|function| function.types().count()).sum::<usize>());
    let has = |subject: &&Subject| subject.evaluator.lacks().unwrap().is_none();
    let (present, lacking): (Vec<_>, Vec<_>) = subjects.par_iter().partition(has);
    let difference = |subject: &&Subject| {
        let inputs = inputs(subject.function, subject.ty);
        let [theirs, ours] = [subject, &subject.as_scalar().unwrap()].map(|subject| subject.run(&inputs).unwrap());
        assert!(inputs.len() >= OF_THE_REST && [theirs.len(), ours.len()] == [inputs.len(); 2], "{subject}");
        let row = (0..inputs.len()).find(|&row| theirs[row] != ours[row]);
        let fault = row.map(|row| format!("{subject}: {} gives {}, not {}", inputs[row], theirs[row], ours[row]));
        (fault, inputs.len(), hash(&theirs).0)
    };
    let (faults, counts, hashes): (Vec<_>, Vec<_>, Vec<_>) =
        present.par_iter().map(difference).collect::<Vec<_>>().into_iter().multiunzip();
    assert_eq!(faults.into_iter().flatten().collect_vec(), [""; 0]);
    assert!(!present.is_empty(), "{target} has nothing to compare");
    let (calls, all) = (counts.iter().sum::<usize>(), hashes.into_iter().fold(0, u64::wrapping_add));
    println!("{target}: {} functions and types, {calls} calls, output hash {all:016x}", present.len());
    let is_emitted = |subject: &&Subject| is_core(subject.function) && subject.ty.width() > 16;
    lacking.into_iter().filter(|subject| target != "opencl" || is_emitted(subject)).map(ToString::to_string).collect()
}

/// As the standard library sees it, and not as the code under test does.
fn backends_of_this_cpu() -> Vec<&'static str> {
    let (avx2, avx512) = cfg_select! {
        target_arch = "x86_64" => (
            is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma"),
            is_x86_feature_detected!("avx512vbmi2") && is_x86_feature_detected!("gfni"),
        ),
        _ => (false, false),
    };
    [("scalar", true), ("avx2", avx2), ("avx512", avx512)]
        .into_iter()
        .filter_map(|(name, has)| has.then_some(name))
        .collect()
}

#[test]
#[ignore = "goes with the other targets' hashes"]
fn on_this_cpu() {
    let backends = [Backend::Scalar, Backend::Avx2, Backend::Avx512];
    let run =
        backends.into_iter().filter(|&backend| measure::target::cpu::has(backend)).map(Backend::name).collect_vec();
    assert_eq!(run, backends_of_this_cpu());
    run.iter().for_each(|backend| assert_eq!(compare(backend), [""; 0]));
}

#[test]
#[ignore = "needs the neon target"]
fn on_neon() {
    assert_eq!(compare("neon"), [""; 0]);
}

#[test]
#[ignore = "needs the wasm target"]
fn on_wasm() {
    assert_eq!(compare("wasm"), [""; 0]);
}

#[test]
#[ignore = "needs an OpenCL device"]
fn on_opencl() {
    assert_eq!(compare("opencl"), [""; 0]);
}
