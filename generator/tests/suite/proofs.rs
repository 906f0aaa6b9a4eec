//! The prover accepts a sound kernel, and refuses one that has been spoilt.

use anyhow::Result;
use ulpwise::registry::{Format, Function, Program, Step};
use ulpwise_generator::prove::{Hints, Prover};
use ulpwise_generator::support::files::Source;

const EXP: &str = r#"identity = [["exp(c)", "exp(t)"]]"#;
const LOG: &str = r#"identity = [["1", "log1p(t / k)"], ["log(c)", "1"]]"#;

fn recorded(name: &str) -> Program {
    Function::named(name).unwrap().in_tier("accurate").unwrap().recorder.unwrap()(Format::F64).unwrap()
}

fn hints(identity: &str, inputs: &str, cases: &[(&str, f64)]) -> Result<Hints> {
    let cases: String =
        cases.iter().map(|(inputs, ulp)| format!("[[case]]\ninputs = '{inputs}'\nulp = {ulp}\n")).collect();
    Hints::parse(&Source::new("hints.toml", &format!("inputs = '{inputs}'\n{identity}\n{cases}")))
}

fn prove(function: &str, program: &Program, identity: &str, inputs: &str, ulp: f64) -> Result<(), String> {
    let hints = hints(identity, inputs, &[(inputs, ulp)]).unwrap();
    Prover { program, function, hints: &hints, on_cell: &|| {} }.error_bound().map_err(|error| format!("{error:#}"))
}

/// With each constant and table entry that is within a millionth of `near` changed. There must be one.
fn spoilt(mut program: Program, near: f64, change: impl Fn(f64) -> f64) -> Program {
    let numbers = program.steps.iter_mut().flat_map(|(_, step)| match step {
        Step::Constant(bits) => std::slice::from_mut(bits),
        Step::Lookup { entries, .. } => entries,
        _ => &mut [],
    });
    let chosen = numbers.filter(|bits| (f64::from_bits(**bits) / near - 1.0).abs() < 1e-6);
    assert!(chosen.map(|bits| *bits = change(f64::from_bits(*bits)).to_bits()).count() > 0);
    program
}

#[track_caller]
fn assert_refused(proof: Result<(), String>, cause: &str) {
    let error = proof.expect_err("it must be refused");
    assert!(error.contains(cause), "{error}");
}

#[test]
#[ignore = "needs Gappa and Sollya"]
fn exp_is_proved_on_every_finite_input_but_not_below_an_error_that_it_has() {
    assert_eq!(prove("exp", &recorded("exp"), EXP, "any", 0.99), Ok(()));
    assert_refused(prove("exp", &recorded("exp"), EXP, "0.34..0.36", 0.8), "can be shown near");
}

#[test]
#[ignore = "needs Gappa and Sollya"]
fn a_changed_coefficient_or_a_dropped_term_is_refused() {
    let coefficient = spoilt(recorded("exp"), 1.0 / 6.0, |value| value + 1e-14);
    assert_refused(prove("exp", &coefficient, EXP, "0.34..0.36", 0.99), "can be shown near");
    let second_word_of_ln_2 = spoilt(recorded("exp"), -2.319_046_8e-17, |_| 0.0);
    assert_refused(prove("exp", &second_word_of_ln_2, EXP, "20..20.01", 0.99), "can be shown near");
    assert_refused(prove("exp", &recorded("exp"), LOG, "20..20.01", 0.99), "the identity does not hold");
}

#[test]
#[ignore = "needs Gappa and Sollya"]
fn a_changed_table_entry_is_refused() {
    assert_eq!(prove("log", &recorded("log"), LOG, "1.51..1.52", 0.99), Ok(()));
    let entry = spoilt(recorded("log"), (32.0_f64 / 21.0).ln(), |value| value + 1e-16);
    assert_refused(prove("log", &entry, LOG, "1.51..1.52", 0.99), "can be shown near");
}

#[test]
fn a_gap_between_cases_is_refused() {
    let error = |cases: &[(&str, f64)]| hints(EXP, "any", cases).err().map(|error| format!("{error:#}"));
    assert_eq!(error(&[("-inf..1", 1.0), ("1..inf", 1.0)]), None);
    let gap = error(&[("-inf..1", 1.0), ("1.0000000000000004..inf", 1.0)]).unwrap();
    assert!(gap.contains("hints.toml:7") && gap.contains("1.0000000000000002..1.0000000000000002"), "{gap}");
    assert!(error(&[("-inf..700", 1.0)]).unwrap().contains("no case covers 700.0000000000001"));
}
