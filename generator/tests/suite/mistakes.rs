//! The mistakes that make a table wrong, one test each. The book's chapter on the numbers lists them.

use measure::oracle::Judge;
use measure::oracle::Metric;
use model::number::Type::{F16, F32, F64};
use model::records::{Effort, Property};
use ulpwise::platform;

use crate::support::{Folder, Run, correct, counter_example, function, judge, measure, measure_subject, row, subject};

fn naive_tanh(x: f64) -> f64 {
    let e = libm::expf(-2.0 * x as f32);
    ((1.0 - e) / (1.0 + e)).into()
}

#[track_caller]
fn assert_near(found: Option<f64>, expected: f64) {
    assert!((found.unwrap() - expected).abs() < 5e-4, "{found:?}, not {expected}");
}

#[test]
fn ulp_taken_from_the_rounded_result() {
    assert_near(judge("cos", F32, "0x1p-13", "0x3f7fffff").size(Metric::Ulp), 0.875);
    // However little the exact value is below 1.
    assert_near(judge("cos", F64, "1e-300", "0x3fefffffffffffff").size(Metric::Ulp), 1.0);
}

#[test]
fn exponent_from_floor_of_log2() {
    let just_below_1024 = function("hypot").truth(F64, row(F64, "0x408fffffffffffff 0")).parts()[0];
    assert_eq!((just_below_1024.exponent, just_below_1024.ulp_exponent(F64)), (9, 9 - 52));
}

#[test]
fn overflow_threshold() {
    assert_eq!([correct("exp", F32, "0x42b17217"), correct("exp", F32, "0x42b17218")], ["0x7f7fff84", "0x7f800000"]);
}

#[test]
fn exact_value_above_the_maximum_taken_as_overflow() {
    assert_eq!(correct("hypot", F16, "-48864 43648"), "0x7bff");
}

#[test]
fn ulp_not_held_at_the_subnormal_spacing() {
    assert_near(judge("exp", F32, "-100", "0x0000001b").size(Metric::Ulp), 0.453);
}

#[test]
fn nan_lost_in_a_running_maximum() {
    assert!(naive_tanh(-50.0).is_nan());
    for effort in [Effort::Quick, Effort::Full] {
        let all = measure("tanh", F32, effort, Some("-51..-49"), naive_tanh).all;
        assert_eq!((all.wrong_specials, all.worst_input), (all.inputs, None));
    }
}

#[test]
fn zeros_compared_with_equals() {
    assert_eq!(correct("expm1", F32, "-0"), "0x80000000");
    assert!(judge("expm1", F32, "-0", "0").is_wrong_special());
}

#[test]
fn oracle_rounded_through_f64() {
    assert_eq!(correct("log", F32, "0x3c413d3a"), "0xc08e158f");
}

#[test]
fn f16_rounded_through_f32() {
    assert_eq!(correct("exp", F16, "0x1f79"), "0x3c07");
}

#[test]
fn a_composed_oracle_cancels() {
    assert_eq!(correct("sigmoid", F32, "-100"), "0x0000001b");
}

#[test]
fn oracle_given_the_decimal_and_not_the_float() {
    let sine = F32.value(function("sin").truth(F32, row(F32, "3.1415927")).correct[0]);
    assert_eq!(format!("{sine:.2e}"), "-8.74e-8");
}

#[test]
fn the_c_library_as_oracle() {
    assert_eq!(correct("cos", F64, "0x7506ac5b262ca1ff"), "0xbc214ae72e6ba22f");
    // What glibc 2.36 returns.
    let error = judge("cos", F64, "0x7506ac5b262ca1ff", "0xbc214ae72e6ba227").size(Metric::Ulp);
    assert_eq!(format!("{:.2}", error.unwrap()), "7.95");
}

#[test]
fn sampling_uniformly_in_value() {
    let record = measure("tanh", F32, Effort::Quick, None, naive_tanh);
    assert!(crate::support::in_range(&record, "HIP").max_ulp.0 > 1.1e7);
}

#[test]
fn ulp_read_where_the_absolute_error_is_largest() {
    let all = measure("tanh", F32, Effort::Quick, Some("-5..5"), naive_tanh).all;
    let x = F32.value(all.max_absolute_input.unwrap()[0]);
    let there = judge("tanh", F32, &x.to_string(), &naive_tanh(x).to_string()).size(Metric::Ulp);
    assert!(there.unwrap() < 10.0 && all.max_ulp.0 > 1e7);
}

#[test]
fn no_inputs_at_thresholds() {
    let record =
        measure("exp", F64, Effort::Quick, None, |x| if x >= 709.782712893384 { f64::INFINITY } else { libm::exp(x) });
    assert_eq!(record.all.worst_input, Some(row(F64, "709.782712893384")));
}

#[test]
fn no_inputs_at_the_zeros_of_a_function() {
    // An absolute error of 2^-60 shows in ULP only right beside a zero.
    let all = measure("j0", F64, Effort::Quick, Some("1..4"), |x| libm::j0(x) + 0.5_f64.powi(60)).all;
    assert!(all.max_ulp.0 > 1e13);
    assert_eq!(all.worst_input, Some(row(F64, "2.404825557695773")));
}

#[test]
fn no_inputs_outside_the_domain() {
    // musl 1.2.3 returns a number for some large negative arguments.
    let acosh = |x: f64| match x {
        -1e7..-1e6 => 8.23,
        1.0.. => libm::acosh(x),
        _ => f64::NAN,
    };
    let record = measure("acosh", F64, Effort::Quick, None, acosh);
    assert!(F64.value(record.all.wrong_special_input.unwrap()[0]) < -1e6);
}

#[test]
fn only_similar_values_in_one_vector() {
    let cos = |xs: &[f64], lane: usize| {
        let takes_slow_path = xs[lane / 4 * 4..xs.len().min(lane / 4 * 4 + 4)].iter().any(|x| x.abs() > 1e14);
        if takes_slow_path && xs[lane].abs() < 1.0 { libm::cos(xs[lane]).next_down() } else { libm::cos(xs[lane]) }
    };
    let record = measure_subject(subject("cos", F64, cos), Effort::Quick, None);
    assert!(counter_example(&record, Property::Neighbours).is_some());
    assert!(record.all.max_ulp.0 > 1.0, "the samples themselves are mixed");
}

#[test]
#[cfg(target_arch = "x86_64")]
fn a_loaded_library_leaves_flush_to_zero_on() {
    let folder = Folder::new();
    folder.compile(
        "libftz.so",
        "#include <math.h>\n#include <xmmintrin.h>\n\
         __attribute__((constructor)) static void flush(void) { _mm_setcsr(_mm_getcsr() | 0x8040); }\n\
         float on_load(float x) { return (float)exp(x); }\n\
         float on_call(float x) { volatile float y = (float)exp(x); flush(); return y; }\n",
    );
    for symbol in ["on_load", "on_call"] {
        let found = folder.json(&format!(
            "measure --library libftz.so --symbol {symbol} --function exp --type f32 --range -104..-87"
        ));
        assert!(found[0]["max_ulp"].as_f64().unwrap() < 0.51, "{found}");
        assert!(found[0]["properties"].to_string().contains("floating-point mode"), "{found}");
    }
}

#[test]
fn the_compiler_folds_the_call() {
    let folder = Folder::new();
    folder.compile("libcall.so", "#include <math.h>\nfloat at_run_time(float x) { return j0f(x); }");
    let expected = folder.json("eval j0 0x1.33d152p+1 --type f32 --library libcall.so --symbol at_run_time");
    assert_eq!(expected["result"][0], format!("{:#010x}", platform::j0(f32::from_bits(0x4019_e8a9)).to_bits()));
}

#[test]
fn extern_c_taken_for_the_c_library() {
    let folder = Folder::new();
    folder.compile("libcall.so", "#include <math.h>\ndouble from_c(double x) { return cbrt(x); }");
    let expected = folder.json("eval cbrt 27 --type f64 --library libcall.so --symbol from_c");
    let found = folder.json("eval cbrt 27 --type f64 --tier platform");
    assert_eq!(found["result"], expected["result"]);
    if found["target"].as_str().unwrap().starts_with("glibc-2.36-x86_64") {
        assert_eq!(found["result"][0], "0x4008000000000001");
    }
}

#[test]
#[cfg(all(target_arch = "x86_64", target_env = "gnu"))]
fn cpu_path_not_recorded() {
    let folder = Folder::new();
    let arguments = "measure --function exp --type f64 --tier platform --json";
    let usual = folder.run(arguments).json();
    let without_fma =
        Run::of(folder.command(arguments).env("GLIBC_TUNABLES", "glibc.cpu.hwcaps=-FMA,-FMA4,-AVX2")).json();
    let has_fma = is_x86_feature_detected!("fma") && is_x86_feature_detected!("avx2");
    assert!(!without_fma[0]["target"].as_str().unwrap().contains("fma"));
    assert_eq!(usual[0]["target"].as_str().unwrap().ends_with("-fma"), has_fma);
    assert_eq!(usual[0]["output_hash"] != without_fma[0]["output_hash"], has_fma);
    assert_eq!(folder.snapshot("data").len(), 1 + usize::from(has_fma), "each identity is stored beside the other");
}
