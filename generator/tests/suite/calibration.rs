//! The oracle and the error's definition, against values that were worked out elsewhere.

use itertools::Itertools;
use measure::oracle::Judge;
use measure::oracle::Metric;
use model::number::Type;

use crate::support::{CATALOG, judge, rows};

#[test]
fn errors_match_the_calibration_table() {
    let table = rows(include_str!("../data/ulp_calibration.tsv"));
    assert_eq!(table.len(), 7);
    for (name, ty, input, returned, expected) in table {
        for (found, expected) in judge(name, ty, input, returned).errors().iter().zip_eq(expected.split(' ')) {
            let (found, expected) = (found.unwrap().abs(), expected.parse::<f64>().unwrap());
            assert!((found - expected).abs() < 1e-4, "{name}({input}): {found}, not {expected}");
        }
    }
}

#[test]
fn every_special_value_in_a_spec_is_what_the_oracle_gives() {
    for (function, ty) in CATALOG.functions.iter().flat_map(|function| function.types().map(move |ty| (function, ty))) {
        assert!(!function.of(ty).claims.exact.is_empty());
        for value in &function.of(ty).claims.exact {
            let verdict = function.judge(function.truth(ty, value.input), value.result);
            assert!(verdict.is_correctly_rounded(), "{} {ty} at {}", function.name, value.input);
        }
    }
}

#[test]
fn a_sign_that_no_standard_fixes_may_go_either_way() {
    for zero in ["0", "-0"] {
        assert!(judge("j0", Type::F32, "-inf", zero).is_correctly_rounded());
        assert!(judge("cexp", Type::F64, "-inf -nan", &format!("{zero} -0")).is_correctly_rounded());
    }
    assert!(judge("cexp", Type::F64, "-inf 1", "0 -0").is_wrong_special());
}

#[test]
fn an_infinite_result_counts_as_the_next_power_of_two() {
    // exp(0x42b17217) is 124 ULP below 2^128.
    let error = judge("exp", Type::F32, "0x42b17217", "inf").size(Metric::Ulp).unwrap();
    assert!((123.5..124.5).contains(&error), "{error}");
    assert_eq!(judge("exp", Type::F32, "0x42b17218", "inf").size(Metric::Ulp), Some(0.0));
    assert_eq!(judge("exp", Type::F64, "1e300", "1").size(Metric::Ulp), Some(f64::INFINITY));
}

#[test]
fn a_finite_result_at_a_pole_is_a_wrong_special() {
    assert!(judge("log", Type::F32, "0", "-3.4028235e38").is_wrong_special());
    assert!(judge("exp", Type::F64, "-1e300", "-0").is_wrong_special());
    assert!(!judge("exp", Type::F32, "100", "3.4028235e38").is_wrong_special());
}

#[test]
fn a_complex_error_is_also_taken_normwise() {
    // e^0 = 1, and the imaginary part is off by 2^-20.
    assert_eq!(judge("cexp", Type::F32, "0 0", "1 0x1p-20").size(Metric::Normwise), Some(0.5_f64.powi(20)));
    // In ULP of a zero, this error is too large to count.
    assert_eq!(judge("cexp", Type::F64, "0 0", "1 0x1p-60").size(Metric::Normwise), Some(0.5_f64.powi(60)));
}
