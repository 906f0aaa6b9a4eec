//! Stored records: when they are kept, when they are stale, and what `check` and `verify` make of them.

use serde_json::json;
use ulpwise_generator::number::Type::F32;
use ulpwise_generator::records::{Effort, Method};

use crate::support::{Folder, measure_into, our_functions, our_implementations, repository, store, subject};

const EXP: &str = "--function exp --type f32";
const SCALAR: &str = "data/results/scalar/exp.json";

fn measured() -> Folder {
    let folder = Folder::new();
    folder.run(&format!("measure {EXP}")).expect(0, "");
    folder
}

#[test]
fn the_committed_records_pass_check_and_verify() {
    let (folder, data) = (Folder::new(), repository().join("data"));
    for command in ["check", "verify"] {
        crate::support::Run::of(folder.command(command).arg("--data").arg(&data)).expect(0, "0 failure(s)");
    }
}

#[test]
fn the_committed_records_of_our_tiers_are_as_deep_as_the_book_says() {
    let entries = store(&repository().join("data")).load().unwrap();
    for function in our_functions() {
        for own in our_implementations(function) {
            let stored = entries.iter().filter(|entry| entry.function == function.name).map(|entry| &entry.record);
            let best =
                stored.filter(|record| record.key() == (own.ty, own.tier, None)).map(|record| record.all.method).max();
            let can_run_all = match function.argument_shape(own.ty)[..] {
                [ty] => ty.is_float() && ty.width() <= 32,
                [x, _] => x.width() == 16 && ["atan2", "cexp", "hypot", "pow", "rhypot"].contains(&&*function.name),
                _ => false,
            };
            let wanted = if can_run_all { Method::Exhaustive } else { Method::Searched };
            assert_eq!(best, Some(wanted), "{} {} {}", function.name, own.ty, own.tier);
        }
    }
}

#[test]
fn measuring_again_changes_nothing() {
    let folder = measured();
    let before = folder.snapshot("data");
    folder.run(&format!("measure {EXP}")).expect(0, "up to date");
    folder.run(&format!("measure {EXP} --force")).expect(0, "");
    assert_eq!(folder.snapshot("data"), before);
}

#[test]
fn weaker_evidence_never_replaces_stronger() {
    let (folder, range) = (Folder::new(), Some("1..1.1"));
    let exp = |factor: f64| subject("exp", F32, move |xs, lane| libm::exp(xs[lane]) * factor);
    let method = |factor, effort| measure_into(&folder.path("data"), exp(factor), effort, range).all.method;
    assert_eq!(method(1.0, Effort::Full), Method::Exhaustive);
    assert_eq!(method(1.0, Effort::Quick), Method::Exhaustive);
    assert_eq!(method(1.000001, Effort::Quick), Method::Exhaustive);
    assert_eq!(method(1.000002, Effort::Search), Method::Exhaustive);
}

#[test]
fn full_effort_notices_a_change_to_one_output() {
    let folder = Folder::new();
    let exp = |planted: f32| {
        subject("exp", F32, move |xs, lane| if xs[lane] == f64::from(planted) { 3.0 } else { libm::exp(xs[lane]) })
    };
    let record = |planted| measure_into(&folder.path("data"), exp(planted), Effort::Full, Some("1..1.5"));
    let (sound, again, changed) = (record(0.0), record(0.0), record(1.2345678));
    assert!(sound == again && sound.fingerprint == changed.fingerprint && changed.all.max_ulp.0 > 1e6);
}

#[test]
fn a_changed_spec_is_measured_again_at_the_stored_effort() {
    let folder = Folder::new();
    let only = format!("{EXP} --tier accurate --target host");
    folder.run(&format!("measure {only} --effort search")).expect(0, "");
    let spec = std::fs::read_to_string(repository().join("data/functions/exp.toml")).unwrap();
    folder.write("data/functions/exp.toml", spec.replace("-0.35..0.35", "-0.5..0.5"));
    folder.run(&format!("check {only}")).expect(1, "its ranges or claims have changed");
    assert_eq!(folder.json(&format!("measure {only}"))[0]["method"], "searched");
    folder.run(&format!("check {only}")).expect(0, "");
}

#[test]
fn check_and_measure_notice_each_record_that_the_site_leaves_out() {
    let folder = measured();
    let sound = folder.read(SCALAR);
    folder.edit_json(SCALAR, |file| file["records"][2]["scalar_fingerprint"] = json!("00"));
    folder.run("site --out out").expect(0, "left out the stale record of exp f32 fast on scalar");
    folder.run(&format!("check {EXP}")).expect(1, "the scalar calls' outputs have changed");
    folder.run(&format!("measure {EXP} --tier fast --target scalar")).expect(0, "");
    assert_eq!(folder.read(SCALAR), sound);
}

#[test]
fn check_fails_on_a_broken_promise_and_on_a_stale_or_missing_record() {
    let folder = measured();
    let (check, sound) = (format!("check {EXP}"), folder.read(SCALAR));
    folder.run(&check).expect(0, "");
    folder.run("check").expect(1, "missing record: log f32 accurate");
    let edits = [
        ("/records/0/all/max_ulp", json!(1.0), "it is to be under 1 ULP"),
        ("/records/1/all/max_ulp", json!(0.6), "it is to be correctly rounded"),
        ("/records/2/all/max_ulp", json!("inf"), "it is to be at most 3.5 ULP"),
        ("/records/0/all/wrong_specials", json!(1), "1 wrong special"),
        ("/records/0/properties/0/counter_example", json!(["0x3f800000"]), "result range fails at 0x3f800000 (1)"),
        ("/records/0/fingerprint", json!("0123456789abcdef"), "stale record: exp f32 accurate on scalar"),
        ("/records/0/all/worst_result", json!(["0x3f800000"]), "the function's outputs have changed"),
    ];
    for (pointer, value, message) in edits {
        folder.edit_json(SCALAR, |file| *file.pointer_mut(pointer).unwrap() = value);
        folder.run(&check).expect(1, message);
        folder.write(SCALAR, &sound);
    }
    folder.edit_json(SCALAR, |file| drop(file["records"].as_array_mut().unwrap().pop()));
    folder.run(&check).expect(1, "missing record: exp f32 fast on scalar");
}

#[test]
fn a_stale_record_of_an_absent_target_only_warns_and_is_not_published() {
    let folder = measured();
    let elsewhere = "data/results/elsewhere/exp.json";
    folder.write(elsewhere, folder.read(SCALAR).replace("\"scalar\"", "\"elsewhere\""));
    folder.run("site --out out").expect(0, "");
    assert!(folder.read("out/functions/exp.html").contains("elsewhere"));

    folder
        .edit_json(elsewhere, |file| (0..3).for_each(|tier| file["records"][tier]["scalar_fingerprint"] = json!("00")));
    folder.run(&format!("check {EXP}")).expect(0, "warning: stale record: exp f32 accurate on elsewhere");
    folder.run("site --out out").expect(0, "left out the stale record");
    let page = folder.read("out/functions/exp.html");
    assert!(!page.contains("on elsewhere") && page.contains("<span id=\"f32-accurate-elsewhere\"></span>"));
}

#[test]
fn verify_fails_on_a_figure_that_does_not_reproduce() {
    let folder = measured();
    let sound = folder.read(SCALAR);
    folder.run("verify").expect(0, "");
    let edits = [
        ("/records/0/all/max_ulp", json!(0.99), "the error in ULP at"),
        ("/records/0/ranges/0/figures/max_ulp", json!(0.5), "the record says 0.5"),
        ("/records/0/all/max_relative", json!(1e-9), "the relative error at"),
        ("/records/0/all/worst_correct", json!(["0x3f800000"]), "the correct result at"),
        ("/records/0/all/worst_input", json!(["0x3f800000"]), "0x3f800000 gives 0x402df854"),
    ];
    for (pointer, value, message) in edits {
        folder.edit_json(SCALAR, |file| *file.pointer_mut(pointer).unwrap() = value);
        folder.run("verify").expect(1, message);
        folder.write(SCALAR, &sound);
    }
}

#[test]
fn records_of_format_1_still_open() {
    let entries = store(&repository().join("generator/tests/data/format-1")).load().unwrap();
    assert_eq!(entries.len(), 1);
    assert_eq!((entries[0].record.all.inputs, entries[0].record.all.max_ulp.to_string()), (65536, "0.500".to_owned()));
}
