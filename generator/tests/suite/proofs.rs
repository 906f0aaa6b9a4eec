//! The prover accepts a sound kernel and refuses a spoilt one, and what it stores is checked and published.

use std::fs;

use anyhow::Result;
use builtin::prove::{Hints, Kernel, check_proofs};
use indicatif::ProgressBar;
use itertools::Itertools;
use measure::oracle::{Evaluable, Judge};

use model::catalog::Tier;
use model::number::{Interval, Type};
use model::records::proofs::{self, Case, Found};
use model::support::files::Source;
use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{RngCore, SeedableRng};
use rayon::prelude::*;
use serde_json::{Value, json};
use ulpwise::registry::{Operation, Step};

use crate::site::SITE;
use crate::support::{CATALOG, Folder, Run, function, repository, store};

const EXP: &str = r#"identity = [["exp(c)", "exp(t)"]]"#;
const HINTS: &str = "src/kernels/exp_log/exp.proof.toml";
const PROOF: &str = "data/proofs/exp.json";
const CHECK: &str = "check --function exp --type f64 --target scalar";
const TOO_LARGE: &str = "can be shown near";

fn kernel(name: &str, tier: &str) -> Kernel {
    Kernel::new(function(name).name, tier.parse().unwrap()).unwrap()
}

fn range(text: &str) -> Interval {
    Interval::parse(Type::F64, text).unwrap().intersect(Interval::finite(Type::F64)).unwrap()
}

/// The function's own hints, with this one claim.
fn claiming(name: &str, inputs: Interval, ulp: f64) -> Hints {
    let hints = Hints::all(&CATALOG, &repository().join("data")).unwrap().remove(&function(name).name).unwrap();
    let method = hints.cases.iter().find(|(case, _)| case.inputs.contains(inputs.lo)).unwrap().1.clone();
    let reduction = hints.test_cases.iter().find(|it| it.0.contains(inputs.lo)).and_then(|it| it.1);
    Hints { inputs, cases: vec![(Case { inputs, ulp }, method)], test_cases: vec![(inputs, reduction)], ..hints }
}

fn prove_with(kernel: &Kernel, hints: &Hints) -> Result<(), String> {
    kernel.theorem(hints, &ProgressBar::hidden()).map(drop).map_err(|error| format!("{error:#}"))
}

fn prove(kernel: &Kernel, inputs: &str) -> Result<(), String> {
    prove_with(kernel, &claiming(&kernel.function, range(inputs), 0.99))
}

/// With each constant and table entry that is within a millionth of `near` changed. There must be one.
fn spoilt(name: &str, tier: &str, near: &[f64], change: impl Fn(f64) -> f64) -> Kernel {
    let mut kernel = kernel(name, tier);
    let numbers = kernel.program.steps.iter_mut().flat_map(|(_, step)| match step {
        Step::Constant(bits) => std::slice::from_mut(bits),
        Step::Lookup { entries, .. } => entries,
        _ => &mut [],
    });
    let chosen = numbers.filter(|bits| near.iter().any(|near| (f64::from_bits(**bits) / near - 1.0).abs() < 1e-6));
    assert!(chosen.map(|bits| *bits = change(f64::from_bits(*bits)).to_bits()).count() > 0);
    kernel
}

#[track_caller]
fn assert_refused(proof: Result<(), String>, cause: &str) {
    let error = proof.expect_err("it must be refused");
    assert!(error.contains(cause), "{error}");
}

/// A checkout with the hints, the proof and the records of `exp`.
fn checkout() -> Folder {
    let folder = Folder::new();
    for path in [HINTS, PROOF, "data/results/scalar/exp.json", "data/code/scalar.json"] {
        folder.write(path, fs::read(repository().join(path)).unwrap());
    }
    folder
}

#[test]
#[ignore = "needs Gappa and Sollya"]
fn a_changed_coefficient_is_refused() {
    assert_eq!(prove(&kernel("exp", "accurate"), "0.34..0.36"), Ok(()));
    assert_refused(prove(&spoilt("exp", "accurate", &[1.0 / 6.0], |it| it + 1e-14), "0.34..0.36"), TOO_LARGE);
}

#[test]
#[ignore = "needs Gappa and Sollya"]
fn a_changed_table_entry_is_refused() {
    assert_eq!(prove(&kernel("log", "accurate"), "1.4..1.6"), Ok(()));
    assert_refused(
        prove(&spoilt("log", "accurate", &[(32.0_f64 / 21.0).ln()], |it| it + 1e-16), "1.4..1.6"),
        TOO_LARGE,
    );
}

#[test]
#[ignore = "needs Gappa and Sollya"]
fn a_dropped_low_order_term_is_refused() {
    let second_word_of_ln_2 = [-2.319_046_8e-17];
    for tier in ["accurate", "nearest"] {
        assert_eq!(prove(&kernel("exp", tier), "20..20.1"), Ok(()));
        assert_refused(prove(&spoilt("exp", tier, &second_word_of_ln_2, |_| 0.0), "20..20.1"), TOO_LARGE);
    }
}

#[test]
#[ignore = "needs Gappa and Sollya"]
fn a_margin_that_is_too_narrow_is_refused() {
    let margins = [-1.0, 1.0].map(|sign| sign * 2_f64.powi(-68));
    assert_refused(prove(&spoilt("exp", "nearest", &margins, |it| it / 16.0), "20..20.1"), "margin");
}

#[test]
#[ignore = "needs Gappa and Sollya"]
fn a_wrong_identity_or_a_wrong_edge_is_refused() {
    let hints = Hints { cases: claiming("log", range("20..21"), 0.99).cases, ..claiming("exp", range("20..21"), 0.99) };
    assert_refused(prove_with(&kernel("exp", "accurate"), &hints), "the identity does not hold");
    assert_eq!(prove(&kernel("sinh", "accurate"), "710..711"), Ok(()));
    assert_refused(prove(&spoilt("sinh", "accurate", &[710.6], |_| 710.4), "710..711"), "710.4");
}

#[test]
#[ignore = "needs Gappa and Sollya"]
fn a_wrong_entry_is_refused_where_there_is_no_identity() {
    assert_eq!(prove(&kernel("erf", "accurate"), "0.49..0.51"), Ok(()));
    let moved = |it: f64| it.next_up().next_up();
    assert_refused(prove(&spoilt("erf", "accurate", &[0.520_499_877_8], moved), "0.49..0.51"), TOO_LARGE);
}

/// Each fault shows only on the few inputs that are nearest to a multiple of pi, which no sample would meet.
#[test]
#[ignore = "needs Gappa and Sollya"]
fn a_reduction_with_too_few_bits_of_pi_is_refused() {
    let sin = kernel("sin", "accurate");
    let third_term_of_pi = [2.994_769_8e-33];
    assert_eq!(prove(&sin, "1e9..2e9"), Ok(()));
    assert_refused(prove(&spoilt("sin", "accurate", &third_term_of_pi, |it| it * 1.000_000_1), "1e9..2e9"), TOO_LARGE);

    let mut without_last_table = kernel("sin", "accurate");
    let is_table = |step: &&mut Step| matches!(step, Step::Lookup { .. });
    let last = without_last_table.program.steps.iter_mut().map(|it| &mut it.1).rfind(is_table);
    *last.unwrap() = Step::Constant(0);
    assert_eq!(prove(&sin, "1e200..2e200"), Ok(()));
    assert_refused(prove(&without_last_table, "1e200..2e200"), TOO_LARGE);
}

#[test]
#[ignore = "needs Gappa and Sollya"]
fn a_fault_in_any_region_of_two_arguments_is_refused() {
    assert_eq!(prove(&kernel("atan2", "accurate"), "any"), Ok(()));
    let second_word_of_an_octant = [3.061_617e-17];
    assert_refused(prove(&spoilt("atan2", "accurate", &second_word_of_an_octant, |it| -it), "any"), TOO_LARGE);
    // The largest points are no longer scaled down, so the sum of their sides overflows.
    assert_refused(prove(&spoilt("atan2", "accurate", &[2_f64.powi(-59)], |_| 1.0), "any"), "for arguments in");
}

#[test]
#[ignore = "needs Gappa and Sollya"]
fn a_rounding_test_after_a_faulty_reduction_is_refused() {
    let third_term_of_a_step = [1.497_384_9e-33 / 128.0];
    assert_refused(prove(&spoilt("sin", "nearest", &third_term_of_a_step, |_| 0.0), "6e10..6.5e10"), TOO_LARGE);
    // The vector path then takes points so small that a remainder underflows.
    assert_refused(prove(&spoilt("atan2", "nearest", &[2_f64.powi(-400)], |_| 0.0), "any"), "for arguments in");
}

#[test]
#[ignore = "needs Gappa and Sollya"]
fn a_length_that_may_overflow_or_underflow_too_soon_is_refused() {
    assert_eq!(prove(&kernel("hypot", "accurate"), "1.7e308..inf"), Ok(()));
    // The usual path then keeps the root of an infinite sum, and of a subnormal one.
    let keeping = |limit: f64, new: f64| spoilt("hypot", "accurate", &[limit], move |_| new);
    assert_refused(prove(&keeping(2_f64.powi(511), f64::INFINITY), "1.7e308..inf"), "a step may overflow");
    assert_refused(prove(&keeping(2_f64.powi(-462), 1e-160), "1e-159..2e-159"), "a wrong root from the estimate");
}

/// A negative `x` takes only the rare path, which is far quicker to prove.
#[test]
#[ignore = "needs Gappa and Sollya"]
fn a_fault_in_any_step_of_a_power_is_refused() {
    let (pow, inputs) = (|near: f64, new: f64| spoilt("pow", "accurate", &[near], move |_| new), "-1.2..-1.03");
    assert_eq!(prove(&kernel("pow", "accurate"), inputs), Ok(()));
    let cubic_term = spoilt("pow", "accurate", &[1.0 / 3.0], |it| it + 2e-16);
    assert_refused(prove(&cubic_term, inputs), "may be outside its tolerance");
    assert_refused(prove(&pow(-2.319_046_8e-17, -2.319_04e-17 * 1.01), inputs), "for a reduced argument");
    // The exponent then saturates before the result has vanished.
    assert_refused(prove(&pow(-1500.0, -744.0), inputs), "for an exponent in");

    let mut unsigned = kernel("pow", "accurate");
    let flip = unsigned.program.steps.iter_mut().rfind(|it| matches!(it.1, Step::Apply(Operation::BitXor, _)));
    let Step::Apply(operation, _) = &mut flip.unwrap().1 else { unreachable!() };
    *operation = Operation::BitAnd;
    assert_refused(prove(&unsigned, inputs), "in the reduction");

    let share_of_log = [2_f64.powi(-32)];
    assert_refused(prove(&spoilt("pow", "nearest", &share_of_log, |it| it / 2.0), inputs), "the exponent's error");
}

/// The searches found these errors with no help from the prover, and most are within 0.02 ULP of what it proves.
#[test]
#[ignore = "needs Gappa and Sollya"]
fn no_error_that_has_been_found_can_be_proved_away() {
    let data = repository().join("data");
    let (entries, stored) = (store(&data).load().unwrap(), proofs::load(&data).unwrap());
    let mut tried = Vec::new();
    for proof in stored.iter().filter(|proof| proof.tier == Tier::Accurate) {
        let (mut found, kernel) = (Found::all(proof, &entries), kernel(&proof.function, "accurate"));
        found.retain(|it| kernel.gives(&it.input, it.result));
        for case in proof.cases() {
            let inside = found
                .iter()
                .map(|it| (it.ulp.0, Type::F64.ordinal(it.input[0])))
                .filter(|it| case.inputs.contains(it.1));
            let Some((ulp, input)) = inside.max_by(|a, b| a.0.total_cmp(&b.0)) else { continue };
            let around = |radius| Interval::around(input, radius).intersect(case.inputs).unwrap();
            // A second argument has all its values, which takes long enough.
            let radii = [1 << 20, 1 << 49].into_iter().take(3 - found[0].input.len());
            tried.extend(radii.map(|radius| (proof.function, around(radius), ulp)));
        }
    }
    assert!(tried.len() >= 30);
    tried.into_par_iter().for_each(|(name, inputs, ulp)| {
        assert_refused(prove_with(&kernel(&name, "accurate"), &claiming(&name, inputs, ulp - 1e-9)), TOO_LARGE);
    });
}

/// On so short a range the bound is nearly reached, so one that is too small anywhere would show.
#[test]
#[ignore = "needs Gappa and Sollya"]
fn no_error_in_a_random_sample_can_be_proved_away() {
    let (mut random, mut tried) = (SplitMix64::seed_from_u64(1), Vec::new());
    // Set it higher after a change to the prover.
    let rounds = std::env::var("PROOF_SAMPLES").map_or(8, |count| count.parse().unwrap());
    for (name, hints) in Hints::all(&CATALOG, &repository().join("data")).unwrap() {
        let is_plain = function(&name).arguments.len() == 1 && kernel(&name, "accurate").program.results.len() == 1;
        for round in (0..rounds).filter(|_| is_plain) {
            let share = random.next_u64() as i64 as f64 / i64::MAX as f64;
            let any = f64::from_bits(random.next_u64() >> 2) * 1e-300_f64.powi(round % 3 - 1);
            let edge = [-708.4, -1022.0, -307.7, 709.0][round as usize / 6 % 4] + share * 2.0;
            let x = [share, share * 5.0, share.powi(15), share.powi(5) + 1.0, any.copysign(share), edge]
                [round as usize % 6];
            let around = Interval::around(Type::F64.ordinal_near(x), 1 << 36);
            let inputs = hints.cases.iter().find_map(|(case, _)| case.inputs.intersect(around));
            tried.extend(inputs.map(|inputs| (name, inputs, random.next_u64())));
        }
    }
    let refusals = tried.into_par_iter().filter(|&(name, inputs, seed)| {
        let (kernel, function, mut random) =
            (kernel(&name, "accurate"), function(&name), SplitMix64::seed_from_u64(seed));
        let errors = (0..5000).map(|_| {
            let input = Type::F64.at(inputs.nth(random.next_u64() % (inputs.span() + 1)));
            let [input, result] = [input, kernel.result(&[input]).unwrap().to_bits()].map(|bits| Type::F64.row([bits]));
            function.truth(Type::F64, input).judge(result).signed_error().abs()
        });
        let largest = errors.fold(0.0, f64::max);
        let proof = (largest > 0.4).then(|| prove_with(&kernel, &claiming(&name, inputs, largest - 1e-9)));
        assert!(proof != Some(Ok(())), "{name} is off by {largest} on {}", inputs.text(Type::F64));
        proof.is_some_and(|proof| proof.is_err_and(|error| error.contains(TOO_LARGE)))
    });
    assert!(refusals.count() > 60);
}

#[test]
#[ignore = "needs Gappa and Sollya"]
fn prove_stores_a_proof_that_passes_and_nothing_of_one_that_fails() {
    let (folder, command) = (checkout(), "prove --tier accurate");
    let stored = || serde_json::from_str::<Value>(&folder.read(PROOF)).unwrap()["proofs"][0]["theorem"].clone();
    let before = stored();
    folder.tool("git", "init -q");
    folder.tool("git", "add .");
    folder.tool("git", "-c user.name=test -c user.email=test@example.org commit -qm proved");
    folder.run("prove --changed-since HEAD").expect(0, "0 proof(s) passed");

    folder.write(HINTS, format!("{EXP}\n[[case]]\ninputs = 'any'\nulp = 0.9"));
    folder.run(command).expect(1, "exp f64 accurate: 0.9 ULP is not proved");
    assert_eq!(stored(), before);

    folder.write(HINTS, format!("{EXP}\n[[case]]\ninputs = 'any'\nulp = 0.99"));
    folder.run(&format!("{command} --changed-since HEAD")).expect(0, "at most 0.99 ULP  all finite");
    assert_eq!(stored()["error_bound"][0]["ulp"], 0.99);
    folder.run(&format!("{CHECK} --tier accurate")).expect(0, "0 failure(s)");
}

#[test]
fn a_name_that_sollya_would_misread_is_refused() {
    let hints = |base: &str| {
        let text = format!("identity = [[\"cbrt(s)\", \"{base}\"]]\n[[case]]\ninputs = \"-inf..inf\"\nulp = 1");
        Hints::parse(&Source::new("cbrt.proof.toml", &text)).map(drop).map_err(|error| error.to_string())
    };
    assert_eq!(hints("t^(1/3)"), Ok(()));
    for base in ["cbrt(t)", "exp2(t)", "max(t, 1)", "where(t > 0, t, 1)", "t + inf"] {
        assert!(hints(base).unwrap_err().starts_with("cbrt.proof.toml:1: Sollya has no"), "{base}");
    }
    let spelt = model::definition::Formula::parse("-LN(t)**2 + e", &["t".to_owned()]).unwrap();
    assert_eq!(spelt.sollya(&["t"]).unwrap(), "((-(log(t) ^ 2)) + exp(1))");
}

#[test]
fn a_gap_between_cases_is_refused() {
    let error = |cases: &[&str]| {
        let cases = cases.iter().map(|inputs| format!("[[case]]\ninputs = '{inputs}'\nulp = 1\n")).join("");
        Hints::parse(&Source::new("hints.toml", &format!("{EXP}\n{cases}"))).err().map(|error| format!("{error:#}"))
    };
    assert_eq!(error(&["-inf..1", "1.0000000000000002..inf"]), None);
    let gap = error(&["-inf..1", "1.0000000000000004..inf"]).unwrap();
    assert!(gap.contains("hints.toml:6") && gap.contains("1.0000000000000002..1.0000000000000002"), "{gap}");
    assert!(error(&["-inf..700"]).unwrap().contains("no case covers 700.0000000000001"));
    assert!(error(&["-700..inf"]).unwrap().contains("no case before this one covers -1.79"));
}

#[test]
fn a_mistake_in_a_request_or_in_the_hints_is_named() {
    Folder::new().run("prove").expect(2, "run this in its checkout");
    let folder = checkout();
    folder.run("prove --function tan").expect(2, "there is no tan.proof.toml. These functions have one: exp");
    folder.run("prove --tier fast").expect(2, "nothing that is selected has a proof");
    Run::of(folder.command("prove").env("PATH", "")).expect(2, "cannot run `gappa`");
    let mistakes = [
        ("exp(c)", "exp(t)", ":2: a weight cannot use `t`"),
        ("exp(t)", "exp(t); quit", ":2: expected an operator"),
        ("exp(t)", "1", ":2: the identity needs a function of `t`"),
        ("ulp = 0.92", "ulp = 92", ": `ulp` must be from 0.5 to 1"),
        ("ulp = 0.92", "ulp = 0.92\n[rounding_test]\nexcept = '0..1'", ": `except` needs a `reduction`"),
    ];
    let hints = folder.read(HINTS);
    for (right, wrong, message) in mistakes {
        folder.write(HINTS, hints.replace(right, wrong));
        folder.run("prove").expect(2, message).expect(2, HINTS);
    }
}

#[test]
fn the_stored_proofs_are_current_and_above_every_error_found() {
    let data = repository().join("data");
    assert_eq!(check_proofs(&CATALOG, &data, &store(&data).load().unwrap(), |_, _| true).unwrap(), [""; 0]);
    let stored = proofs::load(&data).unwrap();
    let bounds = stored.iter().filter_map(|proof| proof.bound_on(Interval::finite(Type::F64)));
    assert!(bounds.filter(|&bound| bound < 1.0).count() >= 27);
}

#[test]
fn check_fails_on_a_proof_that_is_stale_missing_or_false_and_needs_no_tool() {
    let failure = |edit: &dyn Fn(&Folder), message| {
        let folder = checkout();
        edit(&folder);
        Run::of(folder.command(CHECK).env("PATH", "")).expect(i32::from(message != "0 failure(s)"), message);
        folder
    };
    let retyped = |folder: &Folder| {
        folder.write(HINTS, format!("\u{feff}# More.\n\n{}", folder.read(HINTS)).replace('\n', "\r\n"))
    };
    failure(&retyped, "0 failure(s)");
    failure(
        &|it| it.write(HINTS, it.read(HINTS).replace("0.92", "0.93")),
        "stale proof: exp f64 accurate: it is not what",
    );
    failure(
        &|it| it.write(PROOF, it.read(PROOF).replace("0.92", "0.919")),
        "stale proof: exp f64 accurate: it is not what",
    );
    failure(&|it| fs::remove_file(it.path(PROOF)).unwrap(), "missing proof: exp f64 nearest");

    let of_another_kernel = |it: &Folder| it.edit_json(PROOF, |file| file["proofs"][0]["kernel_hash"] = json!("1"));
    let too_good = |it: &Folder| it.write(PROOF, it.read(PROOF).replace("0.92", "0.6"));
    for folder in [
        failure(&of_another_kernel, "its kernel has changed"),
        failure(&too_good, "false proof: exp f64 accurate: it claims 0.6"),
    ] {
        assert_eq!(folder.json("cite exp --type f64")["claim"], "largest error found");
    }
}

#[test]
fn any_change_to_a_kernel_changes_its_hash() {
    let nudged = |name, near| spoilt(name, "accurate", &[near], f64::next_up).hash();
    assert_ne!(nudged("exp", 1.0 / 6.0), kernel("exp", "accurate").hash());
    assert_ne!(nudged("log", (32.0_f64 / 21.0).ln()), kernel("log", "accurate").hash());
}

#[test]
fn cite_and_pick_rely_on_a_proof_just_where_it_holds() {
    let folder = checkout();
    for path in ["data/proofs/sin.json", "data/results/scalar/sin.json"] {
        folder.write(path, fs::read(repository().join(path)).unwrap());
    }
    folder.edit_json("data/proofs/sin.json", |file| {
        file["proofs"][0]["inputs"] = json!("-1000..1000");
        file["proofs"][0]["theorem"]["error_bound"] = json!([{"inputs": "-1000..1000", "ulp": 0.82}]);
    });
    let cite = |arguments: &str, text| folder.run(&format!("cite {arguments} --type f64")).expect(0, text);
    cite("exp", "at most 0.96 ULP for all finite inputs, by a machine-checked proof");
    cite("exp --range -3..7", "at most 0.92 ULP for x in [-3, 7], by a machine-checked proof");
    cite("exp --target scalar", "A larger one may exist");
    cite("exp --tier nearest", "A larger one may exist");
    cite("sin", "A larger one may exist");
    cite("sin --range HIP", "by a machine-checked proof");

    let pick = |arguments: &str| {
        let choice = &folder.json(&format!("pick {arguments} --type f64 --tier accurate"))[0];
        json!([choice["claim"], choice["proved_ulp"]])
    };
    assert_eq!(pick("exp --max-ulp 1"), json!(["bound", 0.96]));
    assert_eq!(pick("exp --max-ulp 0.92 --range -700..700"), json!(["bound", 0.92]));
    assert_eq!(pick("exp --max-ulp 0.95"), json!(["largest error found", null]));
    assert_eq!(pick("sin --max-ulp 1 --range -1000..1000"), json!(["bound", 0.82]));
    assert_eq!(pick("sin --max-ulp 1 --range -1000..1001"), json!(["largest error found", null]));
    folder.run("pick exp --max-ulp 1 --type f64").expect(0, "proved: a bound");
}

#[test]
fn the_site_shows_both_ends() {
    let read = |path: &str| fs::read_to_string(SITE.join(path)).unwrap();
    let promises: Value = serde_json::from_str(&read("downloads/v1/promises.json")).unwrap();
    let proved = promises["rows"].as_array().unwrap().iter().filter(|row| !row["proved_ulp"].is_null()).collect_vec();
    assert!(proved.iter().all(|row| row["type"] == "f64" && row["tier"] == "accurate"));
    assert_eq!(proved.iter().find(|row| row["function"] == "exp").unwrap()["proved_ulp"], 0.96);

    let errors: Value = serde_json::from_str(&read("downloads/v1/errors.json")).unwrap();
    for (row, promise) in errors["rows"].as_array().unwrap().iter().cartesian_product(&proved) {
        let is_of_it = ["function", "type", "tier"].iter().all(|&key| row[key] == promise[key]);
        assert!(!is_of_it || row["max_ulp"].as_f64().unwrap() <= promise["proved_ulp"].as_f64().unwrap(), "{row}");
    }

    let exp = read("functions/exp.html");
    assert!(exp.contains("<td><b>0.96</b><a id=\"accurate-f64-proof\"></a></td><td>0.926</td>"));
    assert!(!read("functions/lgamma.html").contains("id=\"proofs\""));
    assert!(read("functions/exp.citations.js").contains("by a machine-checked proof"));
    assert_eq!(read("compare/f64.html").matches("proved\u{a0}≤").count(), proved.len());
}
