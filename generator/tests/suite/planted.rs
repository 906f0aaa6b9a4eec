//! Faults that are planted in a sound function must be found.

use model::number::Type::{F32, F64};
use model::records::{Effort, Method, MissedValue, Property};

use crate::support::{Folder, counter_example, measure, row};

#[test]
fn one_wrong_input_among_millions() {
    let planted = f64::from(f32::from_bits(0x3fab_cdef));
    let tanh = move |x: f64| libm::tanh(x) + if x == planted { 2e-7 } else { 0.0 };
    let all = measure("tanh", F32, Effort::Full, Some("1..2"), tanh).all;
    assert_eq!((all.method, all.inputs, all.misrounded), (Method::Exhaustive, (1 << 23) + 1, 1));
    assert_eq!(all.worst_input, Some(row(F32, "0x3fabcdef")));
}

#[test]
fn one_wrong_input_where_the_function_is_constant_or_the_identity() {
    for (range, planted) in [("1e20..1.1e20", 1.05e20_f32), ("1e-20..1.1e-20", 1.05e-20)] {
        let tanh = move |x: f64| if x == f64::from(planted) { libm::tanh(x) * (1.0 - 2e-7) } else { libm::tanh(x) };
        let all = measure("tanh", F32, Effort::Full, Some(range), tanh).all;
        assert_eq!((all.worst_input.unwrap()[0], all.misrounded), (planted.to_bits().into(), 1));
    }
}

#[test]
fn a_lost_sign_of_zero() {
    for (effort, range) in [(Effort::Quick, None), (Effort::Full, Some("-1e-39..1e-39"))] {
        let record = measure("sin", F32, effort, range, |x| libm::sin(x) + 0.0);
        assert_eq!(record.all.wrong_special_input, Some(row(F32, "-0")));
        assert_eq!(counter_example(&record, Property::ExactValues), Some(row(F32, "-0")));
        assert_eq!(record.missed_values, [MissedValue { input: row(F32, "-0"), result: row(F32, "0") }]);
    }
}

#[test]
fn an_overflow_threshold_slightly_early() {
    let cosh = |x: f64| if x.abs() > 710.4758600739438 { f64::INFINITY } else { libm::cosh(x) };
    let all = measure("cosh", F64, Effort::Quick, None, cosh).all;
    assert!(all.max_ulp.0 > 100.0 && F64.value(all.worst_input.unwrap()[0]).abs() > 710.4758600739438);
}

#[test]
fn flushed_subnormals() {
    let record =
        measure("exp", F64, Effort::Quick, None, |x| Some(libm::exp(x)).filter(|y| !y.is_subnormal()).unwrap_or(0.0));
    assert!(record.all.max_ulp.0 > 4e15 && crate::support::in_range(&record, "subnormal results").max_ulp.0 > 4e15);
    assert!(crate::support::in_range(&record, "HIP").max_ulp.0 < 1.0);
}

#[test]
fn a_number_outside_the_domain() {
    let record = measure("log", F32, Effort::Quick, None, |x| libm::log(x.abs()));
    assert!(record.all.wrong_specials > 1000 && F32.value(record.all.wrong_special_input.unwrap()[0]) < 0.0);
}

#[test]
fn an_f64_error_confined_to_one_narrow_interval() {
    const NARROW: std::ops::Range<f64> = 23.4567..23.4568;
    let log = |x: f64| libm::log(x) * if NARROW.contains(&x) { 1.0 + 1e-15 } else { 1.0 };
    assert!(measure("log", F64, Effort::Quick, None, log).all.max_ulp.0 < 1.0, "samples alone miss it");
    let all = measure("log", F64, Effort::Search, None, log).all;
    assert!(all.method == Method::Searched && NARROW.contains(&F64.value(all.worst_input.unwrap()[0])));
}

#[test]
fn a_broken_property_has_a_counter_example() {
    for (effort, range) in [(Effort::Quick, None), (Effort::Full, Some("-1e-38..1e-38"))] {
        let lopsided = |x: f64| if x < 0.0 { libm::tanh(x) * 1.000001 } else { libm::tanh(x) };
        assert!(counter_example(&measure("tanh", F32, effort, range, lopsided), Property::Symmetry).is_some());
        let sound = measure("tanh", F32, effort, range, libm::tanh);
        assert!(
            sound.properties.len() == 5 && sound.properties.iter().all(|outcome| outcome.counter_example.is_none())
        );
    }
    // Inside a chunk, across two chunks, and across two cells.
    for planted in [0x4118_0123, 0x4118_1000, 0x4118_0000] {
        let bump = move |x: f64| if x == f64::from(f32::from_bits(planted - 1)) { 1.0000002 } else { libm::tanh(x) };
        let record = measure("tanh", F32, Effort::Full, Some("9..10"), bump);
        assert_eq!(counter_example(&record, Property::Range), Some(F32.row([u64::from(planted - 1)])));
        assert_eq!(counter_example(&record, Property::Monotonic), Some(F32.row([u64::from(planted - 1)])));
    }
}

#[test]
fn a_sign_lost_for_a_negative_base_and_a_large_odd_power() {
    let folder = Folder::new();
    folder.compile("libpow.so", "#include <math.h>\ndouble bad(double x, double y) { return y > 3e9 && y == rint(y) ? fabs(pow(x, y)) : pow(x, y); }");
    let found = folder.json("measure --library libpow.so --symbol bad --function pow --type f64");
    assert!(found[0]["wrong_specials"].as_u64().unwrap() > 10, "{found}");
}
