//! `bench`, its goals and its records. Nothing here depends on how long anything takes.

use itertools::Itertools;
use model::catalog::Function;
use model::speed::record::{self, IN_CACHE, Inputs, Mode};
use model::speed::score::headlines;
use model::support::Hash;
use serde_json::{Value, json};

use crate::support::{Folder, our_functions, our_implementations, repository};

fn load(data: &std::path::Path) -> anyhow::Result<Vec<record::Run>> {
    record::load(data, Some(builtin::SOURCE))
}

fn case(function: &str, ty: &str, timings: &[(&str, &str, f64)]) -> Value {
    let timings =
        timings.iter().map(|(target, tier, ns)| json!({ "target": target, "tier": tier, "ns": ns, "spread": 0.01 }));
    json!({
        "function": function, "type": ty, "mode": "avx2", "inputs": "ordinary", "length": 4096, "copy": 0.1,
        "timings": timings.collect_vec(),
    })
}

fn run(cases: &[Value]) -> String {
    json!({ "format": 1, "cpu": "A CPU", "targets": [], "cases": cases }).to_string()
}

#[test]
fn a_goal_is_held_against_the_fastest_peer_of_its_class() {
    let folder = Folder::new();
    let exp = [
        ("avx2", "accurate", 1.0),
        ("avx2", "fast", 0.5),
        ("sleef-u10-3.9.0-avx2", "platform", 9.0),
        ("svml-ha-2026-avx2", "platform", 8.0),
        ("libmvec-2.36-avx2", "platform", 0.75),
        ("mkl-ha-2026", "platform", 4.5),
    ];
    let log = [("avx2", "accurate", 2.0), ("avx2", "fast", 2.5), ("sleef-u10-3.9.0-avx2", "platform", 1.0)];
    let short = [("avx2", "accurate", 1.25)];
    folder.write("run.json", run(&[case("exp", "f32", &exp), case("log", "f32", &log), case("exp", "f16", &short)]));
    let found = headlines(&record::read(&folder.path("run.json")).unwrap());
    let found = found.iter().map(|it| (it.goal, (it.mean * 100.0).round() / 100.0, &*it.worst_function, it.is_met));
    let expected = [
        ("accurate", 1.5, "log", false),
        ("fast", 1.5, "exp", true),
        ("short", 0.8, "exp", false),
        ("fast_over_accurate", 1.26, "log", false),
        ("accurate_over_svml_and_sleef", 2.0, "log", false),
    ];
    assert_eq!(found.collect_vec(), expected);
}

#[test]
fn nearest_and_the_activations_have_peers_of_their_own() {
    let folder = Folder::new();
    let exp = [
        ("avx2", "accurate", 0.5),
        ("avx2", "nearest", 1.0),
        ("svml-cr-2026", "platform", 2.0),
        ("core-math-1", "platform", 3.0),
    ];
    let gelu = |torch| {
        case("gelu", "f32", &[("avx2", "accurate", 1.0), ("avx2", "fast", 0.8), ("torch-2", "platform", torch)])
    };
    // PyTorch's cost for each call weighs less on a long tensor, so the lower ratio counts.
    let mut long = gelu(1.0);
    long["length"] = json!(65536);
    folder.write("run.json", run(&[case("exp", "f32", &exp), gelu(3.0), long]));
    let found = headlines(&record::read(&folder.path("run.json")).unwrap());
    let expected = [
        ("fast_over_accurate", 1.25, true),
        ("nearest", 2.0, true),
        ("nearest_over_core_math", 3.0, false),
        ("activations", 1.0, true),
        ("fast_activations", 1.25, false),
    ];
    assert_eq!(found.iter().map(|it| (it.goal, it.worst_ratio, it.is_met)).collect_vec(), expected);
}

#[test]
fn a_rough_peer_is_in_no_ratio_and_the_drop_in_is_held_against_libmvec() {
    let timings = [
        ("avx2", "accurate", 1.0),
        ("drop-in", "platform", 2.0),
        ("libmvec-2", "platform", 1.5),
        ("onednn-3", "platform", 3.0),
        ("ggml-1", "platform", 0.5),
    ];
    let ratios = |off_by: Value| {
        let cases = [4096, 65_536].map(|length| {
            let mut case = case("tanh", "f32", &timings);
            (case["length"], case["timings"][4]["off_by"]) = (json!(length), off_by.clone());
            case
        });
        let folder = Folder::new();
        folder.write("run.json", run(&cases));
        headlines(&record::read(&folder.path("run.json")).unwrap())
            .iter()
            .map(|it| (it.goal, it.worst_ratio))
            .collect_vec()
    };
    assert_eq!(ratios(Value::Null), [("drop_in", 0.75), ("activations", 0.5)]);
    assert_eq!(ratios(json!(0.002)), [("drop_in", 0.75), ("activations", 3.0)]);
}

#[test]
fn the_site_shows_avx2_beside_avx512() {
    let mut wide = case("exp", "f32", &[("avx512", "accurate", 0.111), ("avx512", "fast", 0.099)]);
    wide["mode"] = json!("avx512");
    let folder = Folder::new();
    folder.write("data/speed/a-cpu.json", run(&[wide, case("exp", "f32", &[("avx2", "accurate", 0.222)])]));
    folder.run("site --out out").expect(0, "");
    let page = folder.read("out/timings.html");
    let place = |text| page.find(text).unwrap_or_else(|| panic!("the page lacks {text}"));
    let texts = ["ns per element, AVX-512", "ns per element, AVX2", "0.099", "not timed", "0.111", "0.222"];
    assert!(texts.map(place).is_sorted());
}

#[test]
fn each_length_and_family_has_a_baseline_of_its_own() {
    let with = |mut case: Value, changes: Value| {
        case.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        case
    };
    let exp =
        |ns| case("exp", "f32", &[("avx2", "accurate", ns), ("avx2", "fast", ns), ("mkl-ha-1", "platform", 1.25)]);
    let beside = |function, peer, ns| case(function, "f32", &[("avx2", "accurate", 1.0), (peer, "platform", ns)]);
    let cases = [
        exp(1.0),
        with(exp(4.0), json!({ "length": 40 })),
        with(exp(2.0), json!({ "length": 10_000_000, "plain_loop": 1.8 })),
        beside("erfinv", "svml-ha-1", 1.5),
        beside("remquo", "glibc-2", 6.0),
        beside("csin", "glibc-2", 3.0),
        beside("lgamma", "sleef-u10-3", 5.0),
        with(beside("lgamma", "sleef-u10-3", 0.5), json!({ "inputs": "negative" })),
    ];
    let folder = Folder::new();
    let ratios = |cpu: &str, goal| {
        folder.write("run.json", run(&cases).replace("A CPU", cpu));
        let found = headlines(&record::read(&folder.path("run.json")).unwrap());
        let found = found.into_iter().find(|it| it.goal == goal)?;
        Some(((found.functions, found.worst_ratio), found.is_met))
    };
    assert_eq!(ratios("AMD", "short_slice"), Some(((1, 0.25), false)));
    assert_eq!(ratios("AMD", "long"), Some(((1, 0.9), true)));
    assert_eq!(ratios("AMD", "inverse_erf"), Some(((1, 1.5), true)));
    assert_eq!(ratios("AMD", "branching"), Some(((2, 0.5), false)));
    assert_eq!(ratios("AMD", "complex_circular"), Some(((1, 3.0), false)));
    assert_eq!(ratios("AMD", "accurate_over_mkl"), None);
    assert_eq!(ratios("Intel", "accurate_over_mkl"), Some(((1, 1.25), false)));
}

#[test]
fn diff_judges_by_the_ratio_to_the_peer_so_that_the_machine_cancels() {
    let folder = Folder::new();
    let timed = |name, ours, peer| case(name, "f32", &[("avx2", "accurate", ours), ("svml-ha-1", "platform", peer)]);
    folder.write("old.json", run(&[timed("cos", 1.0, 2.0), timed("exp", 1.0, 2.0), timed("log", 1.0, 2.0)]));
    folder.write("new.json", run(&[timed("cos", 2.0, 4.0), timed("exp", 0.9, 1.2), timed("sin", 1.0, 2.0)]));
    let changes = |sides| {
        let found = folder.json(&format!("diff {sides}"));
        found.as_array().unwrap().iter().map(|it| it["change"].as_str().unwrap().to_owned()).collect_vec()
    };
    assert_eq!(changes("old.json new.json"), ["same", "worse", "removed", "added"]);
    assert_eq!(changes("new.json old.json"), ["same", "better", "added", "removed"]);
    folder.write("bad.json", run(&[timed("exp", 0.0, 2.0)]));
    folder.run("diff bad.json new.json").expect(2, "bad.json").expect(2, "not positive");
    folder.run("diff old.json --speed").expect(2, "timings");
}

#[test]
fn a_run_replaces_its_own_cases_and_keeps_the_others() {
    let folder = Folder::new();
    let bench = |function: &str| {
        let mut command = folder.command(&format!("bench --function {function} --type f32 --length 7"));
        crate::support::Run::of(command.env_remove("ULPGEN_SKIP")).expect(0, "The timings are in");
    };
    ["log", "exp", "log"].into_iter().for_each(bench);
    let [stored] = &load(&folder.path("data")).unwrap()[..] else { panic!("one CPU has one record") };
    assert_eq!(stored.cases.iter().map(|case| (&*case.function, case.length)).collect_vec(), [("exp", 7), ("log", 7)]);
    let before = folder.snapshot("data");
    folder.run("bench --function sin --type f32 --length 7 --tier fast").expect(0, "not stored");
    assert_eq!(folder.snapshot("data"), before);

    // A record is of the present source only if all its cases are.
    let (data, is_current) =
        (folder.path("data"), || load(&folder.path("data")).unwrap()[0].is_of(Some(builtin::SOURCE)));
    assert!(is_current());
    record::Run { source: Some(Hash(0)), ..stored.clone() }.save(&data).unwrap();
    bench("exp");
    assert!(!is_current());
    folder.run("site --out out").expect(0, "");
    assert!(folder.read("out/timings.html").contains("source has changed since"));
    bench("exp,log");
    assert!(is_current());
}

/// A contender whose results are wrong stops the run, so this calls each of them rightly too.
#[test]
fn every_kind_of_case_is_timed() {
    let found = Folder::new().json("bench --function atanh,sincos,pow,cexp,csin,powi,remquo,tgamma --length 4096");
    let cases = found["cases"].as_array().unwrap();
    let of_pow = cases.iter().filter(|case| case["function"] == "pow");
    assert_eq!(of_pow.map(|case| (&case["type"], &case["mode"], &case["inputs"])).unique().count(), {
        2 + 2 * (5 + usize::from(builtin::speed::widest() == Mode::Avx512))
    });
    let timings = cases.iter().flat_map(|case| case["timings"].as_array().unwrap());
    assert!(timings.clone().all(|timing| timing["ns"].as_f64().unwrap() > 0.0));
    assert!(timings.clone().any(|timing| timing["target"] == "textbook"));
    assert!(cases.iter().any(|case| case["function"] == "tgamma" && case["inputs"] == "negative"));
    let in_16_bits = cases.iter().find(|case| case["function"] == "atanh" && case["type"] == "bf16").unwrap();
    assert!(in_16_bits["timings"].as_array().unwrap().iter().any(|timing| timing["tier"] == "fast"));
    let long = Folder::new().json("bench --function hypot --type f32 --length 100000");
    assert!(long["cases"][0]["plain_loop"].as_f64().unwrap() > 0.0);
}

#[test]
fn what_cannot_be_timed_is_explained() {
    let folder = Folder::new();
    folder.run("bench --function ffs").expect(2, "`ffs` cannot be timed");
    folder.run("bench --function epx").expect(2, "did you mean `exp`?");
    folder.run("bench --length 0").expect(2, "1..=100000000");
    folder.run("bench --function exp --type f16 --length 7").expect(2, "nothing that can be timed");
}

#[test]
fn the_committed_timings_cover_every_core_function() {
    let runs = load(&repository().join("data")).unwrap();
    assert!(!runs.is_empty());
    let has_fast_tier = |it: &&_| our_implementations(it).iter().any(|own| own.tier.name() == "fast");
    let is_timed = |run: &record::Run, function: &Function| {
        let cases = run.cases.iter().filter(|case| case.function == function.name);
        let modes = cases.filter(|case| (case.inputs, case.length) == (Inputs::Ordinary, IN_CACHE)).map(|it| it.mode);
        let modes = modes.collect_vec();
        modes.len() >= 8 && modes.contains(&Mode::Latency)
    };
    // Another CPU's timings may be older than a function.
    for function in our_functions().filter(has_fast_tier) {
        let is_in = |run: &record::Run| run.cases.iter().any(|case| case.function == function.name);
        let whole = runs.iter().filter(|run| is_in(run)).map(|run| is_timed(run, function));
        assert_eq!(whole.dedup().collect_vec(), [true], "{}", function.name);
    }
}

#[test]
fn the_readme_quotes_a_committed_run() {
    let readme = std::fs::read_to_string(repository().join("README.md")).unwrap();
    let is_quoted = |run: &record::Run| {
        let goals = headlines(run).into_iter().filter(|it| matches!(it.goal, "accurate" | "fast"));
        goals.filter(|it| readme.contains(&format!(" {:.2} ", it.mean))).count() == 4
    };
    assert!(load(&repository().join("data")).unwrap().iter().any(is_quoted));
}
