//! A sweep must give what MPFR gives on every input, whichever screen it uses and however wrong the function is.

use itertools::Itertools;
use measure::oracle::Judge;
use measure::oracle::{Metric, Verdict};
use measure::target::Subject;
use model::number::Region;
use model::number::Type::{self, Bf16, F16, F32};
use model::records::{Effort, Method};
use rayon::prelude::*;

use crate::support::{accurate, function, in_c_library, measure_subject, subject};

#[track_caller]
fn assert_sweep_agrees_with_mpfr(subject: Subject, range: &str) {
    let (function, ty, label) = (subject.function, subject.ty, format!("{subject} over {range}"));
    let region = Region::parse(function.argument_shape(ty), range).unwrap();
    assert!((65537..400_000).contains(&region.count()), "{label} has {} inputs", region.count());
    let inputs = (0..region.count()).map(|index| region.nth(index)).collect_vec();
    let judge = |(&input, result)| function.judge(function.truth(ty, input), result);
    let verdicts: Vec<_> = inputs.par_iter().zip(subject.run(&inputs).unwrap()).map(judge).collect();
    let largest = |metric| verdicts.iter().filter_map(|verdict| verdict.size(metric)).fold(0.0, f64::max);
    let (wrong, judged): (Vec<&Verdict>, Vec<_>) = verdicts.iter().partition(|verdict| verdict.is_wrong_special());

    let all = measure_subject(subject, Effort::Full, Some(range)).all;
    assert_eq!(
        (all.method, all.inputs, all.wrong_specials),
        (Method::Exhaustive, region.count(), wrong.len() as u64),
        "{label}"
    );
    assert_eq!(
        all.misrounded,
        judged.iter().filter(|verdict| !verdict.is_correctly_rounded()).count() as u64,
        "{label}"
    );
    assert!(all.max_ulp.0 == largest(Metric::Ulp) || (all.max_ulp.0 - largest(Metric::Ulp)).abs() < 1e-9, "{label}");
    let mean = judged.iter().map(|verdict| verdict.signed_error().abs()).sum::<f64>() / judged.len() as f64;
    let close = [
        (all.mean_ulp, mean),
        (all.max_absolute, largest(Metric::Absolute)),
        (all.max_relative, largest(Metric::Relative)),
    ];
    for (found, expected) in close.into_iter().chain([(all.max_normwise, largest(Metric::Normwise))]) {
        let found = found.map_or(0.0, |figure| figure.0);
        let is_unranked = all.max_ulp.0 < 1e-5;
        assert!(
            found == expected || (found / expected - 1.0).abs() < 2e-3 || is_unranked,
            "{label}: {found}, not {expected}"
        );
    }
}

fn platform(name: &str, ty: Type) -> Subject<'static> {
    in_c_library(function(name), ty)
}

fn ours(name: &str, ty: Type) -> Subject<'static> {
    accurate(function(name), ty)
}

#[test]
fn polynomials() {
    let ranges = [
        ("tanh", "0.233..0.2345"),
        ("exp", "88.4..89"),
        ("exp", "-104.3..-103.6"),
        ("log", "0.997..1.005"),
        ("sincos", "3.13..3.15"),
        ("lgamma", "-2.465..-2.448"),
        ("sinh", "1e-20..1.01e-20"),
    ];
    ranges.into_iter().for_each(|(name, range)| assert_sweep_agrees_with_mpfr(platform(name, F32), range));
}

#[test]
fn waves_at_huge_arguments() {
    let ranges = [
        ("sin", "1e30..1.006e30"),
        ("cos", "-3.4e38..-3.38e38"),
        ("sincos", "510..514"),
        ("j0", "-516..-511"),
        ("j1", "-516..-511"),
        ("y0", "511..516"),
        ("y1", "1e9..1.006e9"),
    ];
    ranges.into_iter().for_each(|(name, range)| assert_sweep_agrees_with_mpfr(platform(name, F32), range));
}

#[test]
fn formulas() {
    assert_sweep_agrees_with_mpfr(platform("tgamma", F32), "-20.07..-19.94");
    assert_sweep_agrees_with_mpfr(platform("lgamma", F32), "-4240000..-4194000");
    assert_sweep_agrees_with_mpfr(platform("pow", Bf16), "-4..-3.95, -inf..inf");
    assert_sweep_agrees_with_mpfr(platform("hypot", F16), "48800..48940, 1..65504");
    assert_sweep_agrees_with_mpfr(platform("cexp", F16), "11.1..11.12, 0..inf");
    assert_sweep_agrees_with_mpfr(platform("atan2", Bf16), "-4..-3.97, -inf..inf");
    assert_sweep_agrees_with_mpfr(ours("rhypot", F16), "1e-5..1.02e-5, 0..inf");
    assert_sweep_agrees_with_mpfr(ours("sincospi", F32), "-4200000..-4160000");
    assert_sweep_agrees_with_mpfr(ours("tanpi", F32), "1000..1005");
}

#[test]
fn exact_functions_with_one_wrong_result() {
    let floor = subject("floor", F32, |xs, lane| if xs[lane] == 8388607.5 { 8388608.0 } else { xs[lane].floor() });
    assert_sweep_agrees_with_mpfr(floor, "8340000..8400000");
    let lround = || subject("lround", F32, |xs, lane| f64::from(xs[lane] as f32 + 0.5).floor());
    assert_sweep_agrees_with_mpfr(lround(), "0.498..0.502");
    assert_eq!(
        measure_subject(lround(), Effort::Full, Some("0.498..0.502")).all.wrong_special_input,
        Some(F32.row([0x3eff_ffff]))
    );
    assert_sweep_agrees_with_mpfr(platform("frexp", F32), "-1e-40..1e-40");
}

#[test]
fn an_implementation_that_is_wrong_by_millions_of_ulp() {
    assert_sweep_agrees_with_mpfr(subject("exp", F32, |xs, lane| 1.0 + xs[lane]), "3..3.02");
    assert_sweep_agrees_with_mpfr(subject("exp", F32, |xs, lane| xs[lane]), "-103..-102.4");
    assert_sweep_agrees_with_mpfr(
        subject("sin", F32, |xs, lane| if xs[lane] > 1.003e9 { -0.0 } else { 1e38 }),
        "1e9..1.006e9",
    );
}

#[test]
fn a_result_just_below_one_is_judged_in_the_binade_of_the_exact_value() {
    for (name, range) in
        [("cos", "1e-20..1.01e-20"), ("exp", "1e-20..1.01e-20"), ("tanh", "14..14.1"), ("tanh", "30..30.2")]
    {
        assert_sweep_agrees_with_mpfr(subject(name, F32, |_, _| 1_f32.next_down().into()), range);
    }
}
