//! `accurate` gives the same bits on every target.

use itertools::Itertools;
use rayon::prelude::*;
use ulpwise_generator::function::{Function, Tier};
use ulpwise_generator::inputs::{self, Random, Spread};
use ulpwise_generator::number::{Row, Shape, Type};
use ulpwise_generator::record::Hash;
use ulpwise_generator::subject::Subject;
use ulpwise_generator::target::Target;
use ulpwise_generator::workspace::Selection;

use super::{on_targets, workspace};

const OF_CORE: usize = 100_000;
/// The rest are many, and some take long under an emulator.
const OF_THE_REST: usize = 10_000;

fn is_core(function: &Function) -> bool {
    function.catalog.recorded_accurate.is_some()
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
    let workspace = workspace();
    let subjects = workspace.subjects(&Selection { tiers: vec![Tier::Accurate], ..on_targets(&[target]) }).unwrap();
    assert_eq!(subjects.len(), workspace.functions.iter().map(|function| function.types().count()).sum::<usize>());
    let has = |subject: &&Subject| subject.unsupported().unwrap().is_none();
    let (present, lacking): (Vec<_>, Vec<_>) = subjects.par_iter().partition(has);
    let difference = |subject: &&Subject| {
        let inputs = inputs(subject.function, subject.ty);
        let [theirs, ours] = [subject, &subject.as_scalar().unwrap()].map(|subject| subject.run(&inputs).unwrap());
        let row = (0..inputs.len()).find(|&row| theirs[row] != ours[row]);
        let fault = row.map(|row| format!("{subject}: {} gives {}, not {}", inputs[row], theirs[row], ours[row]));
        (fault, inputs.len(), hash(&theirs).0)
    };
    let (faults, counts, hashes): (Vec<_>, Vec<_>, Vec<_>) =
        present.par_iter().map(difference).collect::<Vec<_>>().into_iter().multiunzip();
    assert_eq!(faults.into_iter().flatten().collect_vec(), [""; 0]);
    let (calls, all) = (counts.iter().sum::<usize>(), hashes.into_iter().fold(0, u64::wrapping_add));
    println!("{target}: {} functions and types, {calls} calls, output hash {all:016x}", present.len());
    let is_emitted = |subject: &&Subject| is_core(subject.function) && subject.ty.width() > 16;
    lacking.into_iter().filter(|subject| target != "opencl" || is_emitted(subject)).map(ToString::to_string).collect()
}

#[test]
#[ignore = "goes with the other targets' hashes"]
fn on_this_cpu() {
    for target in [Target::Scalar, Target::Avx2, Target::Avx512].into_iter().filter(|target| target.lacks().is_none()) {
        assert_eq!(compare(target.name()), [""; 0]);
    }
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
