//! Stored records: when they are kept, when they are stale, and what `check` and `verify` make of them.

use itertools::Itertools;
use model::number::Figure;
use model::number::Type::F32;
use model::records::{Effort, Entry, Method, Standing, kernel_key};
use serde_json::json;

use crate::support::{
    CATALOG, Folder, function, measure_into, our_functions, our_implementations, repository, store, subject,
};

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
fn a_record_whose_bias_is_nan_is_up_to_date() {
    let folder = measured();
    folder.edit_json(SCALAR, |file| file["records"][0]["all"]["bias_ulp"] = json!("NaN"));
    folder.run(&format!("measure {EXP} --target scalar")).expect(0, "3 stored record(s) are up to date");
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

fn with_spec(folder: &Folder, old: &str, new: &str) {
    let spec = std::fs::read_to_string(repository().join("data/functions/exp.toml")).unwrap();
    assert!(spec.contains(old));
    folder.write("data/functions/exp.toml", spec.replacen(old, new, 1));
}

#[test]
fn a_changed_domain_is_measured_again_at_the_stored_effort() {
    let (folder, only) = (Folder::new(), format!("{EXP} --tier fast --target host"));
    folder.run(&format!("measure {only} --effort search")).expect(0, "");
    with_spec(&folder, "\"-87..88\", f64 = \"-708..709\", limits = true", "\"-86..88\", f64 = \"-708..709\"");
    folder.run(&format!("check {only}")).expect(1, "its formula or its domain has changed");
    folder.run("cite exp --type f32 --tier fast").expect(2, "left out the stale record");
    assert_eq!(folder.json(&format!("measure {only}"))[0]["method"], "searched");
    folder.run(&format!("check {only}")).expect(0, "");
}

#[test]
fn a_new_range_leaves_the_other_figures_standing() {
    let (folder, only) = (Folder::new(), format!("{EXP} --tier accurate --target scalar"));
    let cite = |range: &str| folder.json(&format!("cite exp --type f32 --tier accurate {range}"))["sentence"].clone();
    let before = folder.json(&format!("measure {only} --effort search"))[0].clone();
    folder.copy_records("exp", "elsewhere");
    let cited = cite("--target elsewhere");
    with_spec(&folder, "]\nspecial", "{ name = 'added', over = '2..3' }]\nspecial");
    assert_eq!((cited.is_string(), cite("--target elsewhere")), (true, cited));

    let mut after =
        folder.run(&format!("measure {only} --json")).expect(0, "1 stored record(s) still hold").json()[0].take();
    let added = after["ranges"].as_array_mut().unwrap().extract_if(.., |it| it["name"] == "added").next().unwrap();
    assert_eq!((&added["method"], &added["over"]), (&json!("searched"), &json!("2..3")));
    assert_eq!(after, before);
    folder.run(&format!("check {only}")).expect(0, "0 failure(s)");
}

#[test]
fn the_exhaustive_records_of_a_strict_tier_have_one_output_hash_on_every_back_end() {
    let entries = store(&repository().join("data")).load().unwrap();
    let is_present =
        |entry: &&Entry| Standing::of(function(&entry.function), entry, kernel_key(&CATALOG, entry), &[]).holds();
    let swept = entries.iter().filter(|it| it.record.tier.is_strict() && it.record.all.method == Method::Exhaustive);
    let groups = swept.filter(is_present).into_group_map_by(|it| (it.function, it.record.key()));
    for same in groups.values() {
        // A hash may depend on where its run was cut, so these figures are compared too.
        let mut figures = same.iter().map(|it| &it.record.all).map(|it| (it.max_ulp, it.misrounded));
        assert!(figures.all_equal(), "{}", same.iter().join(", "));
        // Each hash must still be matched by another record's.
        for own in same.iter().map(|it| &it.record) {
            let matches = same.iter().filter(|it| it.record.output_hash == own.output_hash).count();
            let differs = same.iter().any(|it| it.record.cuts == own.cuts && it.record.output_hash != own.output_hash);
            assert!(!differs && matches >= same.len().min(2), "{}", same.iter().join(", "));
        }
    }
    assert!(groups.values().filter(|same| same.len() > 1).count() > 100);
}

#[test]
fn check_and_measure_notice_each_record_that_the_site_leaves_out() {
    let folder = measured();
    let sound = folder.snapshot("data");
    folder.edit_json(SCALAR, |file| file["records"][2]["question"] = json!("00"));
    folder.run("site --out out").expect(0, "left out the stale record of exp f32 fast on scalar");
    folder.run(&format!("check {EXP}")).expect(1, "stale record: exp f32 fast on scalar");
    folder.run(&format!("measure {EXP} --tier fast --target scalar")).expect(0, "");
    assert_eq!(folder.snapshot("data"), sound);
}

#[test]
fn a_record_that_is_copied_over_another_does_not_take_its_code() {
    let folder = measured();
    folder.edit_json(SCALAR, |file| file["records"][0]["output_hash"] = json!("00"));
    folder.run("cite exp --type f32 --tier accurate --target scalar").expect(2, "left out the stale record");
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
        (
            "/records/0/properties/0",
            json!({"property": "result range", "counter_example": ["0x3f800000"]}),
            "result range fails at 0x3f800000 (1)",
        ),
        ("/records/0/fingerprint", json!("0123456789abcdef"), "stale record: exp f32 accurate on scalar"),
        ("/records/2/scalar_fingerprint", json!("00"), "stale record: exp f32 fast on scalar"),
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
    folder.copy_records("exp", "elsewhere");
    folder.run("site --out out").expect(0, "");
    assert!(folder.read("out/functions/exp.html").contains("elsewhere"));

    folder.edit_json(elsewhere, |file| (0..3).for_each(|tier| file["records"][tier]["question"] = json!("00")));
    folder
        .run(&format!("check {EXP}"))
        .expect(0, "warning: elsewhere cannot be run here, and 3 of its record(s) are stale");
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
fn a_plots_heights_are_read_as_they_were_written() {
    let folder = measured();
    let store = store(&folder.path("data"));
    let mut entry = store.load().unwrap().remove(0);
    let heights = [0.0, 0.0, 0.0, 0.001, 0.499, 1.0, 1000.0, 1234.5, 4_294_967.296, 1e16, 2.13e37, f64::INFINITY];
    let heights = heights.map(|height| Some(Figure(height))).into_iter().chain([None; 3]);
    entry.record.plots.close_up.iter_mut().zip(heights.cycle()).for_each(|(slot, height)| *slot = height);
    store.save(entry.clone(), None).unwrap();
    assert_eq!(store.load().unwrap().remove(0).record.plots, entry.record.plots);
}
