//! Rounding modes, exception flags and `errno`. Each fault is planted with no hint of where.

use serde_json::Value;

use crate::reports::run_program;
use crate::support::Folder;

const ALL_MODES: &str = "rounding = ['nearest', 'up', 'down', 'zero']";
const BOTH: &str = "exceptions = ['flags', 'errno']";

fn project(function: &str, keys: &str, body: &str) -> Folder {
    let folder = Folder::with_entry(function, keys);
    build(&folder, body);
    folder
}

fn build(folder: &Folder, body: &str) {
    let source = format!("#include <errno.h>\n#include <fenv.h>\n#include <math.h>\nfloat mine(float x) {{ {body} }}");
    folder.compile_with("libmine.so", &source, "-frounding-math -fno-builtin");
}

/// `before` and `after` stand around a sound call, whose result is `y`.
fn around(call: &str, before: &str, after: &str) -> String {
    format!("{before}; volatile float y = {call}(x); {after}; return y;")
}

fn mode<'a>(record: &'a Value, rounding: &str) -> &'a Value {
    &record["modes"].as_array().unwrap().iter().find(|it| it["rounding"] == rounding).unwrap()["all"]
}

/// That the gate fails with these words, on a sound record or on none, and that the report's program shows the fault.
#[track_caller]
fn assert_found(function: &str, keys: &str, [sound, faulty]: [&str; 2], words: &str) {
    project(function, keys, faulty).run("measure").expect(1, words);
    let folder = project(function, keys, sound);
    folder.run("measure").expect(0, "");
    folder.run("check").expect(0, "0 failure(s)");
    build(&folder, faulty);
    folder.run("check").expect(1, words);
    folder.run("measure").expect(1, words);
    folder.run("verify").expect(0, "0 failure(s)");
    let report = folder.json(&format!("report {function}"));
    run_program(&folder, &report, &[]).expect(1, "expected");
    build(&folder, sound);
    run_program(&folder, &report, &[]).expect(0, "expected");
}

#[test]
fn a_wrong_direction_is_found() {
    let keys = format!("correctly_rounded = true\n{ALL_MODES}");
    let flipped = "int mode = fegetround(); if (mode == FE_UPWARD && x > 1e10f && x < 1e12f) fesetround(FE_DOWNWARD)";
    let bodies = [around("sqrtf", "", ""), around("sqrtf", flipped, "fesetround(mode)")];
    assert_found("sqrt", &keys, bodies.each_ref().map(String::as_str), "rounding upward");
}

#[test]
fn each_wrong_flag_and_errno_is_found() {
    let faults = [
        ("log", "", "if (x == 0) feclearexcept(FE_DIVBYZERO)", "does not raise the divide-by-zero flag"),
        ("exp", "", "if (x > 200 && x < 300) feclearexcept(FE_OVERFLOW)", "does not raise the overflow flag"),
        ("exp", "", "if (isless(x, -95)) feclearexcept(FE_UNDERFLOW)", "does not raise the underflow flag"),
        ("log", "", "if (isgreater(x, 1e30f)) feraiseexcept(FE_INVALID)", "raises a spurious invalid flag"),
        (
            "log",
            "if (isgreater(x, 4) && isless(x, 5)) feclearexcept(FE_OVERFLOW)",
            "",
            "clears an earlier overflow flag",
        ),
        ("log", "int old = errno", "if (isless(x, -1e20f)) errno = old", "does not set errno to EDOM"),
        ("log", "", "if (isgreater(x, 100)) errno = ERANGE", "wrongly sets errno to ERANGE"),
    ];
    for (function, before, after, words) in faults {
        // A plain comparison would raise a flag of its own for NaN.
        let (call, after) = (format!("{function}f"), format!("if (x == x) {{ {after}; }}"));
        let bodies = [around(&call, "", ""), around(&call, before, &after)];
        assert_found(function, &format!("max_ulp = 1\n{BOTH}"), bodies.each_ref().map(String::as_str), words);
    }
}

#[test]
fn what_the_standards_leave_open_is_accepted() {
    let open = "feraiseexcept(FE_INEXACT); if (fpclassify(y) == FP_SUBNORMAL) errno = ERANGE";
    project("exp", &format!("max_ulp = 1\n{BOTH}"), &around("expf", "", open))
        .run("measure")
        .expect(0, "no fault in its flags and errno");
    // Only what is promised is asked for.
    let silent = around("logf", "int old = errno", "errno = old");
    project("log", "exceptions = ['flags']", &silent).run("measure").expect(0, "no fault in its flags in");
    project("log", "exceptions = ['errno']", &silent).run("measure").expect(1, "does not set errno");
}

#[test]
fn a_known_fault_excuses_the_flags_of_its_range_alone() {
    let known = "[[known_fault]]\nfunction = 'log'\nrange = [100, 200]\nexceptions = true\nreason = 'A test'";
    let raising =
        |end| around("logf", "", &format!("if (isgreater(x, 100) && isless(x, {end})) feraiseexcept(FE_INVALID)"));
    let keys = format!("max_ulp = 1\n{BOTH}\n{known}");
    project("log", &keys, &raising(200)).run("measure").expect(0, "");
    project("log", &keys, &raising(400)).run("measure").expect(1, "spurious invalid flag");
}

#[test]
fn the_c_librarys_sqrt_and_fma_are_clean_in_every_mode() {
    let records = Folder::new().json("measure --function sqrt,fma --type f32,f64 --tier platform --target host");
    assert_eq!(records.as_array().unwrap().len(), 4);
    for record in records.as_array().unwrap() {
        for figures in ["up", "down", "zero"].map(|it| mode(record, it)) {
            assert_eq!((&figures["misrounded"], &figures["wrong_specials"]), (&0.into(), &0.into()), "{record}");
            assert!(figures["inputs"].as_u64().unwrap() > 10_000 && figures["max_ulp"].as_f64().unwrap() > 0.99);
        }
        let faults = record["exceptions"]["faults"].as_array().into_iter().flatten();
        // glibc's fma is one instruction, which sets no errno.
        let is_known = |it: &&Value| record["function"] == "fma" && it["signal"].as_str().unwrap().starts_with('E');
        assert_eq!(faults.filter(|it| !is_known(it)).count(), 0, "{record}");
    }
}

#[test]
fn a_result_is_judged_in_its_mode() {
    let folder = Folder::new();
    let eval = |words: &str| folder.json(&format!("eval {words} --type f32"));
    let largest = eval("exp 100 --rounding down").to_string();
    assert!(largest.contains("0x7f7fffff") && !largest.contains("0x7f800000"), "{largest}");
    let [up, down] = ["up", "down"].map(|mode| eval(&format!("sqrt 2 --rounding {mode}")).to_string());
    assert!(up.contains("0x3fb504f4") && !up.contains("0x3fb504f3"), "{up}");
    assert!(down.contains("0x3fb504f3") && !down.contains("0x3fb504f4"), "{down}");
    folder.run("eval cexp 1 1 --rounding up").expect(2, "only in rounding to nearest");
}

#[test]
fn an_exhaustive_run_counts_each_misrounded_result() {
    let keys = format!("correctly_rounded = true\n{ALL_MODES}");
    let once = "if (x == 1.0123f && fegetround() == FE_DOWNWARD) y = nextafterf(y, 2)";
    let run = project("sqrt", &keys, &around("sqrtf", "", once)).run("measure --effort full --range 1..1.1 --json");
    let record = &run.expect(1, "rounding downward").json()[0];
    let counts = ["up", "down", "zero"].map(|it| mode(record, it)["misrounded"].as_u64().unwrap());
    assert_eq!((counts, &mode(record, "down")["method"]), ([0, 1, 0], &"exhaustive".into()));
}

#[test]
fn a_correctly_rounded_piece_is_judged_in_each_mode() {
    let keys = format!("max_ulp = 2\n{ALL_MODES}\n[[function.piece]]\nrange = '1..2'\ncorrectly_rounded = true");
    let command = "measure --effort full --range 1..1.1";
    project("sqrt", &keys, &around("sqrtf", "", "")).run(command).expect(0, "");
    let once = "if (x == 1.0123f && fegetround() == FE_DOWNWARD) y = nextafterf(y, 2)";
    project("sqrt", &keys, &around("sqrtf", "", once)).run(command).expect(1, "rounding downward");
}
