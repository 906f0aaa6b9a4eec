//! The site. `browser.test.js` has what needs a browser.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use itertools::Itertools;
use model::catalog::{Function, TargetName, Tier};
use model::number::{Interval, Type};
use model::support::files;
use serde_json::{Value, json};

use crate::support::{Folder, Run, our_functions, our_implementations, repository, store};

/// The site of the committed records.
pub static SITE: LazyLock<PathBuf> = LazyLock::new(|| {
    let out = Path::new(env!("CARGO_TARGET_TMPDIR")).join("site");
    Run::of(Folder::new().command("site --data").arg(repository().join("data")).arg("--out").arg(&out)).expect(0, "");
    out.canonicalize().unwrap()
});

pub fn page(name: &str) -> String {
    fs::read_to_string(SITE.join(name)).unwrap()
}

/// Each text that lies between these two.
pub fn between<'a>(page: &'a str, start: &'a str, end: &'a str) -> impl Iterator<Item = &'a str> {
    page.split(start).skip(1).map(move |rest| rest.split_once(end).unwrap().0)
}

pub fn unescaped(html: &str) -> String {
    let mut parts = html.split("&#");
    let first = parts.next().unwrap().to_owned();
    let entities = parts.map(|part| part.split_once(';').unwrap());
    entities.fold(first, |text, (code, rest)| format!("{text}{}{rest}", char::from(code.parse::<u8>().unwrap())))
}

/// Makes the record of a test's own library into one of an optional target.
fn refile(folder: &Folder, file: &str, target: &Value) {
    folder.edit_json(file, |file| {
        file["target"] = target.clone();
    });
}

#[test]
fn every_function_has_a_page_with_its_figures() {
    for function in our_functions() {
        let page = page(&format!("functions/{}.html", function.name));
        let parts = ["<math", "Special values", "Everyday inputs", "Worst input", "method searched", "assert"];
        assert_eq!(page.contains("-f64-all.svg"), function.types().any(|ty| function.plotted_axis(ty).is_some()));
        assert!(parts.iter().all(|part| page.contains(part)), "{}", function.name);
        assert!(["&lt;t", "(broken)", "verbatim"].iter().all(|part| !page.contains(part)), "{}", function.name);
    }
    let cexp = page("functions/cexp.html");
    let parts = ["The textbook formula", "id=\"f32-platform-textbook\"", "Worst part"];
    assert!(parts.iter().all(|it| cexp.contains(it)));
    assert!(page("functions/exp.html").contains("AVX512-FP16\"><i>needs a newer CPU</i>"));
    assert!(page("others/cexp.html").contains("cexp-f32-plane-platform-textbook.svg"));
    assert!(page("functions/clog.html").contains("The negative real axis"));
    assert!(page("functions/pow.html").contains("as on HIP's page</small> <small>within the promised range"));
    assert!(page("functions/cosh.html").contains("<th>−5 to 5 <small>as on HIP's page</small>"));
    assert!(!page("functions/sin.html").contains("32770]"));
    let plot = page("functions/tanh-f32-all.svg");
    assert!(["promise: under 1 ULP", "promise: at most 3.5 ULP", "error in ULP"].iter().all(|it| plot.contains(it)));
}

#[test]
fn every_link_and_anchor_is_in_the_site() {
    let pages = files::find(&SITE, 3, "html").unwrap().into_iter();
    let pages: BTreeMap<_, _> = pages.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect();
    let mut anchors = HashSet::new();
    for (path, page) in &pages {
        for id in between(page, " id=\"", "\"") {
            assert!(anchors.insert((path.clone(), unescaped(id))), "{} has #{id} twice", path.display());
        }
    }
    let check = |from: &Path, link: &str| {
        let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
        let file = file.split('?').next().unwrap();
        let to = if file.is_empty() { Ok(from.to_owned()) } else { from.with_file_name(file).canonicalize() };
        let is_there =
            to.is_ok_and(|to| to.starts_with(&*SITE) && (anchor.is_empty() || anchors.contains(&(to, anchor.into()))));
        assert!(is_there, "{} links to {link}", from.display());
    };
    for (path, page) in &pages {
        let links = between(page, " href=\"", "\"").chain(between(page, " src=\"", "\""));
        // A library's page links to its own documents.
        let is_source = |link: &str| link.starts_with("https://") && path.starts_with(SITE.join("libraries"));
        links.filter(|&link| link != "/" && !is_source(link)).unique().for_each(|link| check(path, &unescaped(link)));
    }
    for view in files::find(&SITE.join("views"), 1, "js").unwrap() {
        let view = fs::read_to_string(view).unwrap();
        between(&view, " href=\\\"", "\\\"").for_each(|link| check(&SITE.join("index.html"), link));
    }
    for table in ["errors", "promises"] {
        let table: Value = serde_json::from_str(&page(&format!("downloads/v1/{table}.json"))).unwrap();
        let links = table["rows"].as_array().unwrap().iter().map(|row| row["link"].as_str().unwrap());
        assert!(links.inspect(|link| check(&SITE.join("index.html"), link)).count() > 500);
    }
}

#[test]
fn a_worst_input_comes_with_a_command_that_reproduces_it() {
    let folder = Folder::new();
    for name in ["tanh", "jn", "cexp", "cpow", "norm", "from_f64"] {
        let page = page(&format!("functions/{name}.html"));
        let rows =
            between(&page, "<tr>", "</tr>").filter(|row| row.contains("--target scalar<") && row.contains("<b>"));
        let rows = rows.step_by(if name == "cpow" { 1 } else { 3 }).collect_vec();
        assert!(!rows.is_empty());
        for row in rows {
            let figure = between(row, "<b>", "<").next().unwrap();
            let unit = if row.contains("normwise") { "epsilon normwise" } else { "ULP" };
            folder.run(between(row, "<code>ulpgen ", "<").next().unwrap()).expect(0, &format!(" {figure} {unit}"));
        }
    }
}

#[test]
fn two_builds_are_identical() {
    let folder = Folder::new();
    let mut again = folder.command("site --out again --data");
    Run::of(again.arg(repository().join("data")).env("RAYON_NUM_THREADS", "3")).expect(0, "");
    for (path, contents) in folder.snapshot("again") {
        assert!(fs::read(SITE.join(&path)).unwrap() == contents, "{} differs", path.display());
    }
}

#[test]
fn a_cell_is_measured_or_unsupported_or_not_measured() {
    let folder = Folder::new();
    folder.compile("libpoor.so", "#include <math.h>\nfloat poor(float x) { return tanhf(x) * 1.000002f; }");
    folder.run("measure --library ./libpoor.so --symbol poor --function tanh --type f32 --data own").expect(0, "");
    let device = "data/results/opencl-device/tanh.json";
    folder.write(device, folder.read("own/results/libpoor-poor/tanh.json"));
    let target = json!({ "name": "opencl-device", "description": "A device", "emulated": "an emulator" });
    refile(&folder, device, &target);
    let gap = json!({ "function": "tanh", "tier": "platform", "types": ["f16"], "reason": "it has no fp16" });
    let gaps = json!({ "format": 1, "target": target, "unsupported": [gap] });
    folder.write("data/unsupported/opencl-device.json", gaps.to_string());
    folder.run("site --out out").expect(0, "");

    let libraries =
        String::from_iter(folder.snapshot("out/libraries").into_iter().flat_map(|it| String::from_utf8(it.1)));
    let section = |target: &str| between(&libraries, &format!("id=\"{target}\""), "</main>").next().unwrap().to_owned();
    assert!(
        ["it has no fp16", "an emulator", "Unsupported: 1."].iter().all(|it| section("opencl-device").contains(it))
    );
    assert!(section("cuda").contains("Nothing has been measured on it"));
    let page = folder.read("out/functions/tanh.html");
    assert!(["f32-platform-opencl-device", "emulated", "5 ULP (exceeded)"].iter().all(|it| page.contains(it)));
    let support = folder.read("out/downloads/v1/support.csv");
    assert!(
        support
            .contains("\ntanh,f16,platform,opencl-device,unsupported,it has no fp16,at most 2 ULP,false,unsupported\n")
    );
}

#[test]
fn the_timings_rank_the_implementations_and_count_mkl_as_a_peer() {
    let folder = Folder::new();
    folder.run("measure --function exp --type f32 --target portable").expect(0, "");
    let peer = "data/results/sleef-u10-1/exp.json";
    folder.run("measure --function exp --type f32 --tier platform --target host --data own").expect(0, "");
    folder.write(peer, &folder.snapshot("own/results")[0].1);
    folder.edit_json(peer, |file| {
        file["target"] = json!({ "name": "sleef-u10-1", "description": "A peer", "version": "1" })
    });
    let timings = [
        ("portable", "accurate", 4.0),
        ("portable", "fast", 1.0),
        ("sleef-u10-1", "platform", 2.0),
        ("svml-la-1", "platform", 3.0),
        ("mkl-la-1", "platform", 2.5),
    ];
    let targets = ["sleef-u10-1", "svml-la-1", "mkl-la-1"]
        .map(|name| json!({ "name": name, "description": "A peer", "version": "1" }));
    let timings = timings.map(|(target, tier, ns)| json!({ "target": target, "tier": tier, "ns": ns, "spread": 0.0 }));
    let case = json!({ "function": "exp", "type": "f32", "mode": "portable", "inputs": "ordinary", "length": 4096, "copy": 0.1, "timings": timings });
    folder.write(
        "data/speed/a-cpu.json",
        json!({ "format": 1, "cpu": "A CPU (family 6, model 143)", "targets": targets, "cases": [case] }).to_string(),
    );
    folder.run("site --out out").expect(0, "");

    let (front, page) = (folder.read("out/index.html"), folder.read("out/timings.html"));
    assert!(front.contains("0.50 times as fast in f32") && front.contains("the fastest of SLEEF (1 ULP)."));
    assert!(page.contains(">Intel Sapphire Rapids<") && page.contains("exp\u{a0}0.50") && !page.contains("goal"));
    assert!(page.contains("<td>MKL (low accuracy), SVML (low accuracy)</td><td>f32</td><td><b>2.50</b>"));
    let ranked = between(&page, "fastest first", "</table>").next().unwrap();
    let places = ["ulpwise fast", "SLEEF 1 (1 ULP)", "Intel MKL 1", "Intel SVML 1", "ulpwise accurate"];
    assert!(places.map(|name| ranked.find(name).unwrap()).is_sorted() && ranked.matches("not measured").count() == 2);
    let anchor = "a-cpu-family-6-model-143--exp";
    let plot = folder.read(&format!("out/timings/{anchor}-f32.svg"));
    assert!([">ulpwise fast<", ">SLEEF (1 ULP)<", "nanoseconds per element"].iter().all(|it| plot.contains(it)));
    assert!(folder.read("out/functions/exp.html").contains(&format!("../timings.html#{anchor}")));
}

#[test]
fn a_plot_says_what_it_shows_and_where_overflow_begins() {
    let words = |file: &str| between(&page(file), "<text", "</text>").map(|it| it.split_once('>').unwrap().1).join(" ");
    let heat_map = between(&page("functions/cexp.html"), "<img src=\"", "\"").next().unwrap().to_owned();
    for file in [&*heat_map, "cexp-f32-all.svg"] {
        let words = words(&format!("functions/{file}"));
        let parts =
            ["cexp in f32", "either part of the result", "accurate on", "overflow begins at x = 88.72 when y = 0"];
        assert!(parts.iter().all(|part| words.contains(part)), "{words}");
    }
    assert!(words("functions/sinh-f64-all.svg").contains("x = -710.48 overflow begins at x = 710.48"));
    assert!(
        ["lgamma-f16-range", "log-f32-all", "atanh-f32-all"]
            .iter()
            .all(|it| !words(&format!("functions/{it}.svg")).contains("overflow"))
    );
}

#[test]
fn a_library_has_a_name_and_a_page_and_its_variants_share_a_column() {
    let folder = Folder::new();
    let source = "#include <math.h>\nfloat poor(float x) { return tanhf(x) * 1.000002f; }\nfloat fair(float x) { return tanh(x); }";
    folder.compile("lib.so", source);
    for (symbol, path) in [("poor", "AVX2, AMD"), ("poor", "AVX2, Intel"), ("fair", "AVX-512, AMD")] {
        folder
            .run(&format!("measure --library ./lib.so --symbol {symbol} --function tanh --type f32 --data own"))
            .expect(0, "");
        let name = TargetName::from_words(&format!("svml-ha-7.1.0 {path}"));
        let target = json!({ "name": name, "description": "SVML", "version": "7.1.0", "variant": path });
        let file = format!("data/results/{name}/tanh.json");
        folder.write(&file, folder.read(&format!("own/results/lib-{symbol}/tanh.json")));
        refile(&folder, &file, &target);
        let gap =
            json!({ "function": "j0", "tier": "platform", "types": ["f16", "bf16", "f32", "f64"], "reason": "none" });
        folder.write(
            &format!("data/unsupported/{name}.json"),
            json!({ "format": 1, "target": target, "unsupported": [gap] }).to_string(),
        );
    }
    folder.run("site --out out").expect(0, "");

    let front = folder.read("out/index.html");
    let choice =
        between(&front, "<label>", "</label>").filter(|it| it.contains("SVML 7.1")).exactly_one().ok().unwrap();
    assert!(
        ["svml-ha-7.1.0-avx2-intel ", "svml-ha-7.1.0-avx-512-amd "]
            .iter()
            .all(|it| choice.replace('"', " ").contains(it))
    );
    let header = between(&front, "<thead>", "</thead>").next().unwrap();
    assert!(header.matches(">Intel SVML 7.1").count() == 1 && !header.contains("CUDA"), "{header}");
    assert!(!folder.read("out/compare/f64.html").contains("(high accuracy)</a></th>"), "its column would be empty");
    let row = between(&front, ">tanh</a></th>", "</tr>").next().unwrap();
    assert_eq!(["class=\"e3\"", "▲", "○", "on AVX2, AMD"].map(|it| row.matches(it).count()), [1; 4], "{row}");

    let page = folder.read("out/libraries/intel-svml-7.1-high-accuracy.html");
    let findings = between(&page, "id=\"findings\"", "id=\"contract\"").next().unwrap();
    assert!(findings.contains("<b>tanh</b> in f32") && findings.contains("On AVX2, AMD"), "{findings}");
    assert!(page.contains("Short Vector Math Library") && page.contains("Missing in every type:</b> j0"));
    assert!(!page.contains("j0, brev"), "ulpgen cannot ask it for an integer intrinsic");
}

/// HIP waits for a GPU, and the `f64` kernels with one slow path for a CPU with AVX-512. CUDA has no `powi`, which only
/// a run on a GPU can store.
#[test]
fn every_library_on_the_stored_cpus_has_been_asked_about_everything() {
    let support: Value = serde_json::from_str(&page("downloads/v1/support.json")).unwrap();
    // A variant's name is its library's, and then a version.
    let question = |row: &Value| {
        let words = row["target"].as_str().unwrap().split('-');
        let library = words.take_while(|word| !word.starts_with(|it: char| it.is_ascii_digit())).join("-");
        format!("{library} {} {} {}", row["function"], row["type"], row["tier"])
    };
    let (open, answered): (Vec<_>, Vec<_>) = support["rows"]
        .as_array()
        .unwrap()
        .iter()
        .partition(|row| row["status"] == "not measured" && row["reason"].is_null());
    // After a kernel has changed, its records on other machines' targets are stale, and `check` says so.
    let ours = store(&repository().join("data")).load().unwrap().into_iter().filter(|it| it.record.tier.is_ours());
    let stored = ours.map(
        |it| json!({ "target": it.target.name, "function": it.function, "type": it.record.ty, "tier": it.record.tier }),
    );
    let answered: HashSet<_> = answered.into_iter().map(question).chain(stored.map(|row| question(&row))).collect();
    let has_slow_path = |it: &&Function| {
        let recorder = builtin::registry::find(it.name, Type::F64, Tier::Nearest).and_then(|it| it.recorder);
        recorder.is_some_and(|record| record(ulpwise::registry::Format::F64).is_none())
    };
    let for_avx512 = our_functions().filter(has_slow_path).map(|it| format!(r#"avx512 "{}" "f64" "nearest""#, it.name));
    let waiting = for_avx512.chain(["hip", r#"cuda "powi""#].map(String::from)).collect_vec();
    let waits = |question: &str| waiting.iter().any(|it| question.starts_with(it));
    let unasked = open.into_iter().map(question).filter(|it| !answered.contains(it) && !waits(it));
    assert_eq!(unasked.collect_vec(), [""; 0]);
}

#[test]
fn the_page_for_machine_learning_has_each_framework_in_each_table() {
    let (page, errors) = (page("machine-learning.html"), page("downloads/v1/errors.csv"));
    let tables = between(&page, "<table", "</table>").collect_vec();
    assert_eq!(tables.len(), 8);
    for (table, (ty, range)) in
        tables.iter().zip(["f32", "bf16", "f16", "f64"].iter().cartesian_product(["everyday", "tails"]))
    {
        assert!(table.contains("PyTorch") && table.contains("JAX") && !table.contains("not measured"), "{ty} {range}");
        for framework in ["torch", "jax"] {
            let start = format!("functions/gelu_backward.html#{ty}-platform-{framework}");
            let link = between(table, "href=\"", "\"").find(|link| link.starts_with(&start)).unwrap();
            assert!(link.ends_with(range) && errors.contains(link), "{link}");
        }
    }
}

#[test]
fn a_later_version_says_what_has_changed() {
    let later = page("libraries/glibc-2.39.html");
    let section = between(&later, "id=\"what-has-changed\"", "id=\"what-it-lacks\"").next().unwrap();
    assert!(section.contains("libraries/glibc-2.36.html") && section.contains("functions/exp10.html"));
    assert!(!section.contains("functions/sqrt.html"));
    assert!(!page("libraries/glibc-2.36.html").contains("what-has-changed"));
}

#[test]
fn with_no_records_it_says_so() {
    let folder = Folder::new();
    folder.run("site").expect(0, "target/site/index.html");
    let overview = folder.read("target/site/index.html");
    assert!(overview.contains("<i>not measured</i>") && overview.contains("<td>–</td>") && !overview.contains("<b>0."));
}

#[test]
fn only_its_own_files_are_replaced_or_removed() {
    let folder = Folder::new();
    folder.write("out/notes.txt", "mine");
    folder.write("out/functions/notes.html", "mine too");
    folder.run("generate --function exp --type f16 --target scalar --out out").expect(0, "");
    assert!(folder.path("out/functions/exp-f16-all.svg").exists());
    folder.run("site --data empty --out out").expect(0, "");
    assert!(!folder.path("out/functions/exp-f16-all.svg").exists());
    assert_eq!([folder.read("out/notes.txt"), folder.read("out/functions/notes.html")], ["mine", "mine too"]);

    folder.write("theirs/index.html", "their page");
    folder.run("site --out theirs").expect(2, "theirs/index.html is not ulpgen's");
    assert_eq!(folder.snapshot("theirs"), [("index.html".into(), b"their page".to_vec())]);
}

#[test]
#[ignore = "builds a program with cargo"]
fn every_example_runs_in_a_new_crate_with_no_c_compiler() {
    let mut main = String::from("#![deny(warnings)]\nfn main() {\n");
    for function in our_functions() {
        let page = page(&format!("functions/{}.html", function.name));
        let example = between(&page, "language-rust example\">", "</code>").exactly_one().ok().unwrap();
        main += &format!("{{\n{}\n}}\n", unescaped(example));

        // The constants are made from the specs by other code than the site's ranges are.
        for own in our_implementations(function).iter().filter(|it| it.ty.is_float()) {
            let constant =
                format!("ulpwise::{}::promise::{}::{}", own.tier, function.name, own.ty.name().to_uppercase());
            main += &format!(
                "assert_eq!({constant}.bound, ulpwise::Bound::{:?});\n",
                own.promise().unwrap().limits.bound().unwrap()
            );
            let domain = &own.promise().unwrap().domain;
            let range = |ty: Type, axis: Interval| match axis.values(ty) {
                _ if axis == Interval::all(ty) => "None".to_owned(),
                [lo, hi] => format!("Some({lo:?}..={hi:?})"),
            };
            let arguments = domain.arguments.typed_axes().map(|(ty, axis)| range(ty, axis)).collect_vec();
            let result = domain.result.map_or("None".to_owned(), |result| range(own.ty, result));
            if own.ty.width() > 16 && arguments.iter().any(|range| range != "None") {
                main += &format!("assert_eq!({constant}.arguments, [{}]);\n", arguments.join(", "));
                main += &format!("assert_eq!({constant}.result, {result});\n");
            }
        }
    }
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("examples");
    let manifest =
        "[package]\nname = 'examples_of_the_site'\nedition = '2024'\n[workspace]\n[profile.dev]\ndebug = false\n";
    fs::create_dir_all(folder.join("src")).unwrap();
    fs::write(folder.join("Cargo.toml"), format!("{manifest}[dependencies]\nulpwise.path = {:?}\n", repository()))
        .unwrap();
    fs::copy(repository().join("Cargo.lock"), folder.join("Cargo.lock")).unwrap();
    fs::write(folder.join("src/main.rs"), main + "println!(\"all ran\");\n}\n").unwrap();
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["run", "--offline", "--quiet", "--target-dir", "target"]).current_dir(&folder);
    Run::of(cargo.envs(["CC", "CXX", "AR", "MAKE"].map(|tool| (tool, "false")))).expect(0, "all ran");
}

#[test]
#[ignore = "runs cargo, in a git checkout"]
fn each_package_holds_all_that_is_built_in() {
    let embedded = [
        ("model", "embedded/functions/tanh.toml"),
        ("publish", "embedded/book/book.toml"),
        ("builtin", "embedded/library/lib.rs"),
        ("measure", "src/target/worker.py"),
    ];
    for (name, file) in embedded {
        let (mut cargo, package) = (Command::new(env!("CARGO")), repository().join("generator").join(name));
        cargo.args(["package", "--list", "--allow-dirty", "--offline"]).current_dir(&package);
        let listed = Run::of(&mut cargo).expect(0, file).stdout;
        for source in files::find(&package.join("src"), 5, "rs").unwrap() {
            let text = fs::read_to_string(&source).unwrap();
            assert!(!text.contains("CARGO_MANIFEST_DIR/.."), "{} reaches outside the package", source.display());
            for included in between(&text, "include_str!(\"", "\"") {
                let ups = included.matches("../").count();
                let path = source.ancestors().nth(1 + ups).unwrap().join(&included[3 * ups..]);
                let is_listed =
                    path.strip_prefix(&package).is_ok_and(|path| listed.lines().any(|line| Path::new(line) == path));
                assert!(is_listed, "{} includes {included}, which is not in the package", source.display());
            }
        }
    }
}
