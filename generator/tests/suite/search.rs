//! The search, given no hint, finds faults that lie along a curve or at a single pair of inputs.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use measure::oracle::Judge;
use measure::oracle::Metric;

use model::catalog::{Backend, Tier};
use model::number::Type::{F32, F64};
use model::records::{Effort, Property};
use serde_json::Value;

use crate::support::{
    CATALOG, Folder, accurate, counter_example, function, in_c_library, measure, measure_subject, repository, store,
    subject,
};

const SOURCE: &str = r"
#include <math.h>
static double off(double y, int is_planted) { return is_planted ? y + 8 * (nextafter(y, INFINITY) - y) : y; }
double near_overflow(double x, double y) { double z = pow(x, y); return off(z, z > 0x1.8p1023 && z < 0x1.cp1023 && x > 1 && x < 1.1); }
double near_one(double x, double y) { double z = hypot(x, y); return off(z, z > 0.9999 && z < 1 && fabs(x) > 0.1 && fabs(y) > 0.1); }
double near_diagonal(double y, double x) { return off(atan2(y, x), x > 4 && y / x > 1.00001 && y / x < 1.00002); }
double subnormal(double x, double y) { double z = x / y; return off(z, z > 0x1p-1024 && z < 0x1p-1023 && y > 3 && y < 30); }
double rounds_twice(double x, int n) { return n < 0 && n > -9 ? ldexp(ldexp(x, n / 2), n - n / 2) : ldexp(x, n); }
";

#[test]
fn a_fault_in_a_narrow_region_of_two_arguments() {
    let folder = Folder::new();
    folder.compile("libplanted.so", SOURCE);
    let faults = [
        ("near_overflow", "pow", 7.0),
        ("near_one", "hypot", 7.0),
        ("near_diagonal", "atan2", 7.0),
        ("subnormal", "fdivide", 7.0),
        ("rounds_twice", "ldexp", 0.6),
    ];
    for (symbol, name, least) in faults {
        let flags = format!("--library libplanted.so --symbol {symbol} --function {name} --type f64");
        let found = folder.json(&format!("measure {flags} --effort search"));
        assert!(found[0]["max_ulp"].as_f64().unwrap() > least, "{symbol}: {}", found[0]["max_ulp"]);
    }
}

#[test]
fn a_fault_in_a_huge_power_of_a_base_near_one() {
    let folder = Folder::new();
    let result = "x > 1 && x < 1 + 0x1p-30 && y > 1e12 && z < 1e300 ? z + 2 * (nextafter(z, INFINITY) - z) : z";
    folder.compile(
        "libplanted.so",
        &format!("#include <math.h>\ndouble f(double x, double y) {{ double z = pow(x, y); return {result}; }}"),
    );
    let found = folder.json("measure --library libplanted.so --symbol f --function pow --type f64 --effort search");
    assert!(found[0]["max_ulp"].as_f64() > Some(2.0), "{}", found[0]["max_ulp"]);
}

#[test]
fn a_fault_in_the_sliver_between_a_power_of_two_and_where_the_result_passes_it() {
    let seam = 1.0 / 8192.0;
    let planted = move |x: f64| x.sin() * if x > seam * (1.0 + 1e-12) && x.sin() < seam { 1.0 + 1e-15 } else { 1.0 };
    assert!(measure("sin", F64, Effort::Search, None, planted).all.max_ulp.0 > 4.0);
}

#[test]
fn a_search_starts_where_a_proof_is_tightest() {
    let folder = Folder::new();
    folder.write("data/proofs/expm1.json", std::fs::read(repository().join("data/proofs/expm1.json")).unwrap());
    let found = folder.json("measure --function expm1 --type f64 --tier accurate --target scalar --effort full");
    assert!(found[0]["max_ulp"].as_f64() > Some(0.88), "{}", found[0]["max_ulp"]);
}

#[test]
fn a_subnormal_hypot_is_rounded_twice() {
    assert!(measure_subject(accurate(function("hypot"), F64), Effort::Search, None).all.max_ulp.0 > 0.749);
}

#[test]
fn a_step_back_at_a_seam_or_where_the_function_is_flat() {
    let seam = 91.0 / 256.0 * std::f64::consts::LN_2;
    let stepped = move |x: f64| x.exp() * if x < seam { 1.0 + 1e-15 } else { 1.0 };
    let found = counter_example(&measure("exp", F64, Effort::Search, Some("0.1..1"), stepped), Property::Monotonic);
    assert_eq!(F64.value(found.unwrap()[0]), seam.next_down());

    for name in ["exp", "cosh"] {
        let record = measure_subject(accurate(function(name), F64), Effort::Search, None);
        let outcome = record.properties.iter().find(|it| it.property == Property::Monotonic).unwrap();
        assert!(outcome.counter_example.is_some() && outcome.tried > Some(5_000_000), "{name}");
    }
    let sound = measure("exp", F32, Effort::Search, Some("-1..1"), f64::exp);
    assert_eq!(counter_example(&sound, Property::Monotonic), None);
}

#[test]
fn hard_inputs_pass_between_functions_and_targets() {
    let folder = Folder::new();
    let monotonicity = |found: &Value| {
        let properties = found[0]["properties"].as_array().unwrap();
        properties.iter().find(|it| it["property"] == "monotonicity").unwrap()["counter_example"].clone()
    };
    // Wrong at one input each, which only another record or the list can point to.
    let source = "#include <math.h>\ndouble dip(double x) { return x == 0x1.23456789abcdfp-3 ? 1 : exp(x); }\n\
                  double spike(double x, double y) { return x == 3.25 && y == 4.75 ? 6 : hypot(x, y); }\n\
                  double on_list(double x) { return x == 0x1.23456789abcdep+3 ? 2 : log(x); }";
    folder.compile("libone.so", source);
    let planted = |rest: &str| folder.json(&format!("measure --library libone.so --type f64 {rest}"));
    let stored = |name: &str, pointer: &str, input: Value| {
        folder.run(&format!("measure --function {name} --type f64 --tier accurate --target scalar")).expect(0, "");
        let file = format!("data/results/scalar/{name}.json");
        folder.edit_json(&file, |file| *file["records"][0].pointer_mut(pointer).unwrap() = input);
    };

    let before_dip = serde_json::json!(["0x3fc23456789abcde"]);
    stored("exp", "/properties/1/counter_example", before_dip.clone());
    assert_eq!(monotonicity(&planted("--symbol dip --function exp")), before_dip);

    let spike = serde_json::json!(["0x400a000000000000", "0x4013000000000000"]);
    stored("cabs", "/all/worst_input", spike.clone());
    assert_eq!(planted("--symbol spike --function hypot --effort search --range 3..5")[0]["worst_input"], spike);

    let case = "\u{feff}[[case]]\r\nfunction = 'LOG'\r\ntype = 'f64'\r\ninput = '0x1.23456789abcdep+3'\r\n";
    folder.write("data/hard-cases.toml", case);
    let found = planted("--symbol on_list --function log --effort search --range 9..10");
    assert_eq!(found[0]["worst_input"][0], "0x40223456789abcde");
    folder.write("data/hard-cases.toml", case.replace("p+3", "p+3 1"));
    folder.run("list").expect(2, "hard-cases.toml:4: expected 1 argument(s)");
}

#[test]
fn no_listed_hard_case_beats_a_committed_record() {
    let (entries, mut compared) = (store(&repository().join("data")).load().unwrap(), 0);
    for (function, ty) in CATALOG.functions.iter().flat_map(|function| function.types().map(move |ty| (function, ty))) {
        for &input in &function.of(ty).search_from {
            let ours = crate::support::kernel(function, ty, Tier::Accurate, Backend::Scalar).unwrap();
            for subject in [ours, in_c_library(function, ty)] {
                let error =
                    function.judge(function.truth(ty, input), subject.run(&[input]).unwrap()[0]).size(Metric::Ulp);
                for entry in entries.iter().filter(|entry| entry.key() == subject.key()) {
                    assert!(error <= Some(entry.record.all.max_ulp.0), "{entry} at {input}");
                    compared += 1;
                }
            }
        }
    }
    assert!(compared >= 9);
}

#[test]
fn a_search_makes_few_requests_however_many_probes_it_has() {
    let requests = Arc::new(AtomicUsize::new(0));
    let counted = requests.clone();
    let exp = subject("exp", F32, move |xs, lane| {
        counted.fetch_add(usize::from(lane == 0), Ordering::Relaxed);
        xs[lane].exp()
    });
    let (inputs, requests) = (measure_subject(exp, Effort::Search, None).all.inputs, requests.load(Ordering::Relaxed));
    assert!(inputs > 1_000_000 && inputs / requests as u64 > 2000, "{inputs} inputs in {requests} requests");
}

#[test]
fn a_search_of_a_range_with_only_wrong_signs_is_verified() {
    let folder = Folder::new();
    folder.compile(
        "libplanted.so",
        "#include <math.h>\nfloat f(float x) { return x < -6 ? 0 : x * erfc(-x / sqrt(2)) / 2; }",
    );
    let flags = "--library libplanted.so --symbol f --function gelu --type f32";
    folder.run(&format!("measure {flags} --effort search")).expect(0, "");
    folder.run(&format!("verify {flags}")).expect(0, "1 record(s), 0 failure(s)");
}
