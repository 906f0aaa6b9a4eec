//! A bound is published only for the very code that was run, and no gate passes on nothing.

use serde_json::json;

use measure::audit::{Coverage, check};
use measure::target::Subject;
use model::catalog::{Backend, Tier};
use model::number::Type;
use model::records::Store;

use crate::support::{CATALOG, Folder, function, subject};

const RANGED: &str = "measure --effort full --range 1..1.5";
const CITE: &str = "cite log --type f32 --range 1..1.5";
const PICK: &str = "pick log --type f32 --max-ulp 1 --range 1..1.5";

/// A logf that is wrong at one input alone. `salt` changes the file and no output.
fn build(folder: &Folder, wrong_at: &str, salt: u32) {
    let body = format!("float mine(float x) {{ return x == {wrong_at} ? 0.3f : log(x); }}");
    folder.compile("libmine.so", &format!("#include <math.h>\nint salt = {salt};\n{body}"));
}

fn project() -> Folder {
    let folder = Folder::new();
    let function = "[[function]]\nname = 'log'\nsymbol = 'mine'\ntype = 'f32'\nmax_ulp = 1";
    folder.write("ulpgen.toml", format!("name = 'mine'\nlibrary = 'libmine.so'\n{function}"));
    build(&folder, "NAN", 1);
    for command in ["measure", RANGED] {
        folder.run(command).expect(0, "");
    }
    folder
}

fn publishes_a_bound(folder: &Folder) -> [bool; 3] {
    let on_site =
        folder.run("site").status == 0 && folder.read("site/downloads/v1/errors.csv").contains(",exhaustive,bound,");
    [folder.run(CITE).stdout.contains("at most"), folder.run(PICK).stdout.contains("a bound"), on_site]
}

#[test]
fn a_library_that_is_rebuilt_with_one_wrong_output_loses_its_bound() {
    let folder = project();
    assert_eq!(publishes_a_bound(&folder), [true; 3]);
    build(&folder, "0x1.345678p0f", 1);
    folder.run("check").expect(1, "stale record: log f32 platform on mine over 1..1.5").expect(1, "at 0x3f9a2b3c");
    assert_eq!(publishes_a_bound(&folder), [false; 3]);

    // The range is measured again without being named, and as thoroughly.
    folder.run("generate").expect(1, "at 0x3f9a2b3c");
    folder.run("check").expect(1, "broken promise: log f32 platform on mine over 1..1.5");
    assert!(!folder.run(CITE).stdout.contains("at most 0.50"));
}

#[test]
fn a_rebuild_that_changes_no_output_passes_and_an_unchanged_file_is_not_swept() {
    let (folder, swept) = (project(), "every input is run again");
    assert!(!folder.run("check").expect(0, "").stderr.contains(swept));
    let bound = || {
        serde_json::from_str::<serde_json::Value>(&folder.read("data/results/mine/log.json")).unwrap()["records"][1]
            .take()
    };
    let figures = bound();
    build(&folder, "NAN", 2);
    folder.run("check").expect(0, swept);
    assert_eq!(publishes_a_bound(&folder), [false; 3]);
    folder.run(CITE).expect(2, "its code has changed: run `ulpgen measure`");
    folder.run("measure").expect(0, "1 stored record(s) still hold");
    assert_eq!((publishes_a_bound(&folder), bound()), ([true; 3], figures));
    assert!(!folder.run("check").expect(0, "").stderr.contains(swept));
}

#[test]
fn a_sample_of_a_rebuilt_library_is_run_again() {
    let folder = project();
    std::fs::remove_dir_all(folder.path("data")).unwrap();
    folder.run("measure").expect(0, "");
    // Beside the zero, where samples go and the fingerprint does not.
    build(&folder, "0x1.000006p0f", 1);
    folder.run("check").expect(1, "broken promise: log f32 platform on mine").expect(1, "at 0x3f800003");
}

const OURS: &str = "--function log --type f32 --tier fast";

/// With a record of our kernel that was made from other source, whose outputs had this hash.
fn of_other_source(target: &str, output_hash: Option<&str>) -> Folder {
    let (folder, file) = (Folder::new(), format!("data/results/{target}/log.json"));
    for command in ["measure", RANGED] {
        folder.run(&format!("{command} {OURS} --target scalar")).expect(0, "");
    }
    folder.copy_records("log", target);
    folder.forget_code(target, true);
    if let Some(hash) = output_hash {
        folder.edit_json(&file, |file| file["records"][1]["output_hash"] = json!(hash));
        folder.edit_json(&format!("data/code/{target}.json"), |file| file["records"][1]["answer"] = json!(hash));
    }
    folder
}

#[test]
fn our_own_kernels_are_held_to_the_same_rule() {
    let (same, changed) = (of_other_source("scalar", None), of_other_source("scalar", Some("01")));
    same.run(&format!("check {OURS}")).expect(0, "every input is run again");
    same.run(CITE).expect(2, "left out the stale record");
    changed.run(&format!("check {OURS}")).expect(1, "the function's outputs have changed");
    changed.run(CITE).expect(2, "left out the stale record");

    for folder in [&same, &changed] {
        folder.run(&format!("measure {OURS} --target scalar")).expect(0, "");
    }
    same.run(CITE).expect(0, "at most");
    assert_eq!(same.snapshot("data"), changed.snapshot("data"));
}

#[test]
fn a_sample_of_a_changed_kernel_is_run_again() {
    let (folder, file) = (Folder::new(), "data/results/scalar/log.json");
    let measure = format!("measure {OURS} --target scalar");
    folder.run(&measure).expect(0, "");
    let sound = folder.read(file);
    folder.forget_code("scalar", false);
    folder.edit_json(file, |file| file["records"][0]["all"]["misrounded"] = json!(0));
    folder.run(&measure).expect(0, "log f32: sampled");
    assert_eq!(folder.read(file), sound);
}

#[test]
fn a_bound_on_a_target_that_is_not_here_waits_for_a_machine_that_has_it() {
    let folder = of_other_source("elsewhere", None);
    folder.run(&format!("check {OURS}")).expect(0, "warning: elsewhere cannot be run here, and 1 of its record(s)");
    folder.run(&format!("check {OURS} --target elsewhere")).expect(1, "1 of its record(s) are stale");
    folder.run(&format!("{CITE} --target elsewhere")).expect(2, "left out the stale record");
    folder.run(&format!("{CITE} --target scalar")).expect(0, "at most");
}

#[test]
fn a_search_of_a_changed_kernel_is_not_published_for_any_target() {
    let (folder, cite) = (Folder::new(), "cite log --type f64 --target elsewhere");
    folder.run("measure --function log --type f64 --tier accurate --target scalar").expect(0, "");
    folder.copy_records("log", "elsewhere");
    folder.run(cite).expect(0, "the largest error found");
    folder.forget_code("elsewhere", false);
    folder.run(cite).expect(2, "run `ulpgen measure --target elsewhere` on a machine that has it");
}

#[test]
fn a_rare_back_ends_old_record_gives_way_to_a_common_ones_until_it_is_named() {
    let folder = of_other_source("portable", Some("01"));
    folder.forget_code("portable", false);
    // The command runs `portable` only if it is named, or is this CPU's best.
    let failures_with_portable = || {
        let subject = |backend| crate::support::kernel(function("log"), Type::F32, Tier::Fast, backend).unwrap();
        let entries = Store::new(&folder.path("data"), [function("log")]).load().unwrap();
        let subjects = [Backend::Scalar, Backend::Portable].map(subject).to_vec();
        check(&CATALOG, &entries, subjects, Coverage::SomeTarget).unwrap().failures.concat()
    };
    assert_eq!(failures_with_portable(), "");
    folder.run(&format!("{CITE} --target portable")).expect(2, "left out the stale record");
    folder.run(&format!("check {OURS} --target portable")).expect(1, "the function's outputs have changed");
    std::fs::remove_dir_all(folder.path("data/results/scalar")).unwrap();
    assert!(failures_with_portable().contains("the function's outputs have changed"));
}

#[test]
fn fast_must_give_its_limit_beyond_its_range() {
    const FAST: Tier = Tier::Fast;
    let broken_promises = |subject| {
        let failures = check(&CATALOG, &[], vec![subject], Coverage::SomeTarget).unwrap().failures;
        failures.into_iter().filter(|it| it.starts_with("broken promise")).collect::<String>()
    };
    let ours = crate::support::kernel(function("exp"), Type::F32, FAST, measure::target::cpu::best()).unwrap();
    assert_eq!(broken_promises(ours.clone()), "");
    let planted = |exp: fn(f64) -> f64| {
        let evaluator = subject("exp", Type::F32, move |xs, lane| exp(xs[lane])).evaluator;
        broken_promises(Subject { evaluator, ..ours.clone() })
    };
    assert!(planted(|x| if x < -200.0 { -1.0 } else { 0.0 }).contains("is to give 0, but gives -1 at -inf"));
    assert!(planted(|x| if x < 0.0 { 0.0 } else { x.exp() }).contains("is to give inf, but gives 1."));
    assert!(planted(|x| if x < 0.0 { 0.0 } else { f64::INFINITY }).contains("gives inf at nan"));
}

#[test]
fn no_gate_passes_on_nothing() {
    let folder = Folder::new();
    folder.run("verify").expect(1, "there is no record to look at");
    folder.run("measure --function exp --type f16").expect(0, "");
    for command in ["verify --function log", "check --tier platform", "check --function popc --type f16"] {
        folder.run(command).expect(1, "there is no record to look at");
    }
}
