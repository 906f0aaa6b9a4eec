//! Functions that are known only by a formula.

use measure::oracle::Evaluable;
use measure::oracle::Judge;
use measure::oracle::{Metric, Truth};
use model::catalog::formulas;
use model::definition::{Formula, Oracle};
use model::number::Type::{self, F32, F64};
use proptest::prelude::*;
use rug::Float;
use serde_json::json;

use crate::support::{EXP_PROJECT, Folder, function, row};

const GELU: &str = "x * normcdf(x)";
const SOURCE: &str = r#"
#include <math.h>
float good(float x) { return x * erfc(-x / sqrt(2)) / 2; }
float naive(float x) { return 0.5f * x * (1 + erff(x * 0.70710678f)); }
float wavy(float x) { return x == 300000 ? 1 : sin(x) / x; }
float softplus(float x) { return x > 700 ? x : log1p(exp(x)); }
double blend(double x, double y, double z) { return fma(x, y, z); }
"#;

fn truth(formula: &str, ty: Type, input: &str) -> Truth {
    formulas::function("f", formula).unwrap().truth(ty, row(ty, input))
}

fn compiled() -> Folder {
    let folder = Folder::new();
    folder.compile("libtest.so", SOURCE);
    folder
}

#[test]
fn the_far_ends_of_the_usual_activations_are_decided() {
    let gelus = [GELU, "x/2 * (1 + erf(x / sqrt(2)))", "0.5*x*(1 + tanh(sqrt(2/pi) * (x + 0.044715*x**3)))"];
    let softpluses = ["log1p(exp(x))", "ln(1 + e^x)", "-log(sigmoid(-x))", "max(x, 0) + log1p(exp(-abs(x)))"];
    for (ty, large) in [(F32, "0x1p100"), (F32, "3e38"), (F64, "0x1p1000"), (F64, "1e5")] {
        let (x, sign) = (ty.parse(large).unwrap(), ty.sign());
        let at = |formula, sign: &str| truth(formula, ty, &format!("{sign}{large}"));
        for formula in gelus.into_iter().chain(["x * sigmoid(x)", "x * tanh(log1p(exp(x)))"]) {
            assert_eq!((at(formula, "").correct[0], at(formula, "-").correct[0]), (x, sign), "{formula} at {large}");
            assert!(at(formula, "").parts()[0].hi > 1.0, "it is just under a power of two, and not just over");
        }
        for formula in softpluses {
            assert_eq!((at(formula, "").correct[0], at(formula, "-").correct[0]), (x, 0), "{formula} at {large}");
        }
    }
}

#[test]
fn what_no_precision_tells_is_undecided_and_never_guessed() {
    let cases = [(GELU, "-inf"), ("sin(x) / x", "0"), ("log(exp(x))", "1e30"), ("sin(exp(x))", "1e8")];
    for (formula, input) in cases {
        assert!(truth(formula, F32, input).is_undecided, "{formula} at {input}");
    }
    // The built-in normcdf stops at -400, where every type has underflowed.
    assert_eq!(truth("log(normcdf(x))", F32, "-1000").correct, row(F32, "-500007.8267"));
    assert_eq!(truth("sin(pi * x) / (pi * x)", F32, "3").correct[0] & !F32.sign(), 0);
    assert_eq!(truth("where(x > 0, x, expm1(x)) + 1e-3 * y", F64, "2 1000").correct, row(F64, "3"));
    assert!(F64.is_nan(truth("sqrt(x / 3)", F64, "-1").correct[0]));
}

fn error(formula: &str, input: &str, result: &str) -> Option<f64> {
    let function = formulas::function("f", formula).unwrap();
    let truth = function.truth(F32, row(F32, input));
    assert!(!truth.is_undecided, "{formula} at {input}");
    function.judge(truth, row(F32, result)).size(Metric::Ulp).map(|ulp| (ulp * 1e6).round() / 1e6)
}

const GELU_SLOPE: &str = "normcdf(x) + x*exp(-x^2/2)/sqrt(2*pi)";

#[test]
fn a_result_is_judged_against_the_interval_when_its_last_bit_is_open() {
    for (formula, input) in [(GELU_SLOPE, "47"), (GELU_SLOPE, "3e38"), ("sin(x)^2 + cos(x)^2", "3")] {
        let errors = ["1", "0.99999994", "1.0000001", "nan"].map(|result| error(formula, input, result));
        assert_eq!(errors, [Some(0.0), Some(1.0), Some(2.0), None], "{formula}");
    }
    assert_eq!(
        ["0", "-0", "0x1p-149"].map(|it| error("exp(x) - exp(x)", "0.3", it)),
        [Some(0.0), Some(0.0), Some(1.0)]
    );
    // A tie, which may go either way.
    let tie = formulas::function("f", "exp(log(x + 2^-24))").unwrap();
    for result in ["1", "1.0000001"] {
        assert!(tie.judge(tie.truth(F32, row(F32, "1")), row(F32, result)).is_correctly_rounded());
    }
}

#[test]
fn an_unjudged_input_neither_passes_nor_is_part_of_a_bound() {
    let folder = Folder::with_exp("0");
    let project = EXP_PROJECT.replace("'exp'", &format!("'slope'\noracle = '{GELU_SLOPE}'"));
    let sound = "erfc(-x / sqrt(2)) / 2 + (double)x * exp(-(double)x * x / 2) / sqrt(2 * M_PI)";
    folder.write("ulpgen.toml", format!("{project}range = [-1, 3e38]"));
    folder.compile_exp(&format!("x > 47 ? NAN : {sound}"));
    folder.run("measure").expect(1, "wrong special value(s)");
    folder.compile_exp(sound);
    folder.run("measure").expect(0, "");
    folder.run("check").expect(0, "0 failure(s)");

    folder.write("ulpgen.toml", format!("{project}range = [-1, inf]"));
    folder.run("measure").expect(1, "were not judged, since the formula gives no exact value, as at 0x7f800000 (inf)");
    folder.run("check").expect(1, "were not judged");
    folder.run("measure --range 3.4028e38..inf").expect(1, "were not judged");
    assert_eq!(folder.json("cite slope --type f32 --range 3.4028e38..inf")["claim"], "largest error found");
    folder.run("site").expect(0, "");
    let errors = folder.read("site/downloads/v1/errors.csv");
    assert!(
        !errors.contains(",bound,")
            && !folder.read("site/functions/slope.html").contains("</a> <span class=\"method exhaustive")
    );
}

#[test]
fn a_zero_has_its_sign_unless_that_depends_on_how_the_formula_is_written() {
    let accepted = |formula, input| ["0", "-0"].map(|zero| error(formula, input, zero).is_some());
    for (formula, input) in [(GELU, "0"), ("log(x)", "1"), ("x * x", "-0"), ("max(x, 0)", "-3"), ("exp(x)", "-inf")] {
        assert_eq!(accepted(formula, input), [true, false], "{formula} at {input}");
    }
    for (formula, input) in [(GELU, "-0"), ("sin(x)", "-0"), ("1 / x", "-inf"), ("x * y", "0 -3")] {
        assert_eq!(accepted(formula, input), [false, true], "{formula} at {input}");
    }
    for (formula, input) in [("exp(x) - 1", "-0"), ("-(x - 1)", "1"), ("max(x, 0)", "-0")] {
        assert_eq!(accepted(formula, input), [true, true], "{formula} at {input}");
    }
}

#[test]
fn a_function_is_not_taken_from_the_ends_of_an_interval_that_holds_a_pole_or_leaves_its_oracles_range() {
    assert_eq!(truth("digamma(x / 3)", F64, "-1e60").correct[0] >> 40, F64.round(135.2427) >> 40);
    let far = truth("log(-silu(x))", F32, "-1e6");
    assert!(far.is_undecided || far.correct == row(F32, "-999986.1845"));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn each_function_of_a_wide_interval_holds_its_values_inside(lo in -24..16_i32, width in 1..24_i32, place in 0.01..0.99_f64) {
        let (lo, hi) = (f64::from(lo) / 4.0, f64::from(lo + width) / 4.0);
        let enclose = |formula: &Formula, ends: [f64; 2]| formula.enclose(&[ends.map(|end| Float::with_val(64, end))], 64);
        for name in Oracle::ALL.map(Oracle::name) {
            let Ok(formula) = Formula::parse(&format!("{name}(x)"), &["x".to_owned()]) else { continue };
            let inside = lo + place * (hi - lo);
            if let Some(([least, most], [below, above])) = enclose(&formula, [lo, hi]).zip(enclose(&formula, [inside; 2])) {
                prop_assert!((least <= above && below <= most) || (least.is_nan() && below.is_nan()), "{name} at {inside}");
            }
        }
    }

    /// `x / 3 * 3` is `x`, but known only as an interval.
    #[test]
    fn each_function_of_an_interval_holds_its_value(x in -12.0..12_f64, scale in -8..3_i32) {
        let names = "acos acosh asin asinh atan atanh cbrt ceil cos cosh cospi erf erfc erfcinv erfcx erfinv exp exp10 \
            exp2 expm1 fabs floor i0 i1 j0 j1 lgamma log log10 log1p log2 logb normcdf normcdfinv rcbrt recip rint round \
            rsqrt saturate sigmoid sin sinh sinpi sqrt tan tanh tanpi tgamma trunc y0 y1";
        let names: Vec<_> = names.split(' ').collect();
        let input = F64.row([libm::scalbn(x, scale).to_bits()]);
        for name in names.into_iter().skip(x.to_bits() as usize % 7).step_by(7) {
            let found = formulas::function("f", &format!("{name}(x / 3 * 3)")).unwrap().truth(F64, input);
            let expected = function(name).truth(F64, input);
            prop_assert!(!found.is_undecided && F64.value(found.correct[0]).total_cmp(&F64.value(expected.correct[0])).is_eq(), "{name}");
        }
    }
}

#[test]
fn it_is_measured_stored_cited_and_given_a_page() {
    let folder = compiled();
    let measure = |symbol: &str| {
        let flags =
            format!("measure --function My_GELU --type f32 --library libtest.so --symbol {symbol} --json --oracle");
        folder.run_with(&flags, GELU).expect(0, "does not decide the exact value at").json()[0].clone()
    };
    let (good, naive) = (measure("good"), measure("naive"));
    assert!(good["max_ulp"].as_f64() < Some(0.501) && good["wrong_specials"] == 0, "{good}");
    assert!(good["undecided"].as_u64() >= Some(1));
    assert!(naive["max_ulp"].as_f64() > Some(8e6) && naive["worst_result"] != naive["worst_correct"], "{naive}");

    folder.run("verify").expect(0, "2 record(s), 0 failure(s)");
    folder.run("cite my_gelu --type f32 --target libtest-good").expect(0, "with no decided exact value");
    folder.run("site --out out").expect(0, "");
    assert!(folder.read("out/functions/my_gelu.html").contains("undecided inputs: "));
    folder.run("eval my_gelu -inf --type f32 --got 0").expect(0, "undecided");
    assert_eq!(folder.json("eval --function my_gelu 1 --type f32 --got 1")["correct"], json!(["0x3f57625f"]));
}

#[test]
fn a_record_that_another_formula_judged_is_not_published() {
    let folder = compiled();
    let project = |formula| {
        let entry = format!("name = 'gelu'\noracle = '{formula}'\nsymbol = 'good'\ntype = 'f32'");
        folder.write("ulpgen.toml", format!("name = 'mine'\nlibrary = 'libtest.so'\n[[function]]\n{entry}"));
    };
    project(GELU);
    folder.run("generate").expect(0, "");
    project("x * sigmoid(1.702 * x)");
    folder.run("check").expect(1, "its formula or its domain has changed");
    folder.run("cite gelu --type f32").expect(2, "left out the stale record");
    assert!(folder.json("measure")[0]["max_ulp"].as_f64() > Some(1000.0));
    project("x * y");
    folder.run("check").expect(1, "missing record");
}

#[test]
fn it_gets_exhaustive_runs_and_the_search() {
    let folder = compiled();
    let measure = |rest: &str, formula| {
        folder.run_with(&format!("measure --library libtest.so --json {rest} --oracle"), formula).expect(0, "").json()
            [0]
        .clone()
    };
    let found = measure("--symbol wavy --function sinc --type f32 --effort full --range 2.9e5..3.1e5", "sin(x) / x");
    assert_eq!((&found["method"], &found["worst_input"]), (&json!("exhaustive"), &json!(["0x48927c00"])));
    assert_eq!(found["misrounded"], 1);

    // From 7.4e8 on, the exponential is beyond MPFR, and this way of writing it is not one that is rewritten.
    let found = measure(
        "--symbol softplus --function soft --type f32 --effort full --range 7e8..8e8",
        "log(2 * exp(x) + 2) - log(2)",
    );
    let [inputs, undecided] = ["inputs", "undecided"].map(|key| found[key].as_u64().unwrap());
    assert_eq!(inputs + undecided, 100_000_000 / 64 + 1);
    assert!(inputs > 600_000 && undecided > 800_000 && found["misrounded"] == 0, "{found}");

    let found = measure("--symbol blend --function blend --type f64 --effort search --range 1..2", "x * y + z");
    assert_eq!((&found["method"], &found["max_ulp"]), (&json!("searched"), &json!(0.5)));
}

#[test]
fn a_bad_definition_is_refused() {
    let folder = compiled();
    let run = |name, formula| folder.run_with(&format!("eval {name} 1 --got 1 --oracle"), formula);
    run("f", "2 * w").expect(2, "unknown name `w`: the arguments are x, y, z");
    run("f", "2 * pi").expect(2, "must use x, y or z");
    run("../f", "x").expect(2, "is not a function's name");
    run("tanh", "2 * x").expect(2, "ulpgen knows `tanh`, and this formula differs from it at 0.3");
    run("tanh", "sinh(x) / cosh(x)").expect(0, "0x3fe85efab514f394");
    let nowhere = "measure --function f --type f32 --library libtest.so --symbol good --range 1..1.001 --oracle";
    folder.run_with(nowhere, "(x - x) / (x - x)").expect(2, "decides the exact value at none of its inputs");
}
