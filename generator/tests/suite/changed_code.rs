//! Whatever changes behind a user's function, its records neither pass the gate nor are published on trust.

use serde_json::json;
use std::io::Write;
use std::os::unix::net::UnixListener;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};

use crate::support::{EXP_PROJECT, Folder};

/// Too many inputs for the fingerprint to hold them all.
const BOUND: &str = "measure --effort full --range 1..1.5";
const CITE: &str = "cite exp --type f32 --range 1..1.5";
const NEEDLE: &str = "0x1.345678p0f";

fn publishes_the_bound(folder: &Folder) -> bool {
    let (cited, built) = (folder.run(CITE).stdout.contains("at most 0.50"), folder.run("site").status == 0);
    assert_eq!(cited, built && folder.read("site/downloads/v1/errors.csv").contains(",exhaustive,bound,"));
    cited
}

#[test]
fn a_rebuild_does_not_forget_a_fault() {
    let faulty = |elsewhere: &str| format!("x >= 3.3f && x < 3.3001f ? exp(x) * 1.001 : {elsewhere}");
    let folder = Folder::with_exp(&faulty("exp(x)"));
    let largest = |command: &str| {
        let record = folder.run(&format!("{command} --json")).json()[0].clone();
        (record["max_ulp"].as_f64().unwrap() > 14_000.0, record["effort"].clone())
    };
    assert_eq!(largest("measure"), (false, json!("quick")));
    assert_eq!(largest("measure --effort search"), (true, json!("search")));
    folder.tool("cp", "-r data before");

    folder.compile_exp(&faulty("expf(x)"));
    assert_eq!(largest("measure"), (true, json!("search")));
    folder.run("check").expect(1, "broken promise");
    assert_ne!(folder.json("diff before")[0]["change"], "better");

    folder.compile_exp("exp(x)");
    folder.run("measure").expect(0, "searched");
    folder.run("check").expect(0, "0 failure(s)");
    assert_eq!(folder.json("diff before")[0]["change"], "better");
}

#[test]
fn an_input_that_once_set_a_figure_is_run_again_long_after() {
    let faulty = format!("x == {NEEDLE} ? 1 : exp(x)");
    let folder = Folder::with_exp(&faulty);
    folder.run("measure --range 1.2044..1.2045").expect(1, "at 0x3f9a2b3c");
    folder.run("measure").expect(1, "on mine: it is to be at most 1 ULP");
    for sound in ["exp(x)", "expf(x)"] {
        folder.compile_exp(sound);
        folder.run("measure").expect(0, "");
    }
    folder.edit_json("data/results/mine/exp.json", |file| file["records"].as_array_mut().unwrap().truncate(1));
    folder.compile_exp(&faulty.replace("exp(", "expf("));
    folder.run("check").expect(1, "at 0x3f9a2b3c");
    folder.run("measure").expect(1, "at 0x3f9a2b3c");
}

#[test]
fn another_symbol_of_the_same_file_has_no_bound() {
    let folder = Folder::with_exp("exp(x)");
    let body = |name: &str, result: &str| format!("float {name}(float x) {{ return {result}; }}\n");
    let others = body("twice", "2 * exp(x)") + &body("once", &format!("x == {NEEDLE} ? 1 : exp(x)"));
    folder.compile(
        "libmine.so",
        &format!("#include <math.h>\n{}{others}{}", body("my_exp", "exp(x)"), body("same", "exp(x)")),
    );
    folder.run("measure").expect(0, "");
    folder.run(BOUND).expect(0, "");
    for (symbol, is_sound) in [("my_exp", true), ("twice", false), ("once", false), ("same", true)] {
        folder.write("ulpgen.toml", EXP_PROJECT.replace("my_exp", symbol));
        assert_eq!(publishes_the_bound(&folder), symbol == "my_exp", "{symbol}");
        assert_eq!(folder.run("check").status == 0, is_sound, "{symbol}");
    }
}

/// `my_exp` gets its result from a second file, which `spoil` makes wrong at one input.
fn assert_a_dependency_counts(folder: &Folder, spoil: impl Fn()) {
    folder.write("ulpgen.toml", EXP_PROJECT);
    for command in ["measure", BOUND, "check"] {
        folder.run(command).expect(0, "");
    }
    assert!(publishes_the_bound(folder));
    spoil();
    assert!(!publishes_the_bound(folder));
    folder.run("check").expect(1, "at 0x3f9a2b3c");
}

fn compile_core(folder: &Folder, wrong_at: &str) {
    folder.compile(
        "libcore.so",
        &format!("#include <math.h>\nfloat core(float x) {{ return x == {wrong_at} ? 1 : exp(x); }}"),
    );
}

#[test]
fn a_library_that_it_links_to_is_part_of_its_code() {
    let folder = Folder::new();
    compile_core(&folder, "NAN");
    let source = "float core(float);\nfloat my_exp(float x) { return core(x); }";
    folder.compile_with("libmine.so", source, "-L. -lcore -Wl,-rpath,$ORIGIN");
    assert_a_dependency_counts(&folder, || compile_core(&folder, NEEDLE));
}

#[test]
fn so_is_one_that_only_some_inputs_load() {
    let folder = Folder::new();
    compile_core(&folder, "NAN");
    let load = r#"((float (*)(float))dlsym(dlopen("./libcore.so", RTLD_NOW), "core"))(x)"#;
    let source = format!(
        "#include <dlfcn.h>\n#include <math.h>\nfloat my_exp(float x) {{ return x == {NEEDLE} ? {load} : exp(x); }}"
    );
    folder.compile_with("libmine.so", &source, "-ldl");
    assert_a_dependency_counts(&folder, || compile_core(&folder, NEEDLE));
}

#[test]
fn so_is_a_file_of_data() {
    let folder = Folder::new();
    folder.write("table", "nan");
    let source = r#"#include <math.h>
        #include <stdio.h>
        float my_exp(float x) {
            static float wrong_at;
            if (wrong_at == 0 && fscanf(fopen("table", "r"), "%f", &wrong_at) != 1) return 0;
            return x == wrong_at ? 1 : exp(x);
        }"#;
    folder.compile("libmine.so", source);
    assert_a_dependency_counts(&folder, || folder.write("table", NEEDLE));
}

#[test]
fn nothing_is_published_of_a_library_that_is_not_there() {
    let folder = Folder::with_exp("exp(x)");
    folder.run(BOUND).expect(0, "");
    folder.write("ulpgen.toml", EXP_PROJECT.replace("libmine", "libmien"));
    for command in ["site", CITE, "pick exp --type f32 --max-ulp 1"] {
        folder.run(command).expect(2, "cannot find the library libmien.so");
    }
}

#[test]
fn what_a_flag_named_is_identified_without_that_flag() {
    let (folder, cite) = (Folder::new(), format!("{CITE} --target libmine-my_exp"));
    folder.compile_exp("exp(x)");
    folder.run(&format!("{BOUND} --function exp --type f32 --library ./libmine.so --symbol my_exp")).expect(0, "");
    folder.run(&cite).expect(0, "at most 0.50");
    folder.compile_exp(&format!("x == {NEEDLE} ? 1 : exp(x)"));
    folder.run(&cite).expect(2, "left out the stale record");
    std::fs::remove_file(folder.path("libmine.so")).unwrap();
    folder.run(&cite).expect(2, "left out the stale record");
}

#[test]
fn the_short_arrays_of_a_16_bit_bound_count_too() {
    let folder = Folder::new();
    let build = |wrong_at: &str| {
        let body = format!("while (n--) out[n] = is_short && x[n] == {wrong_at} ? 1 : (_Float16)exp(x[n]);");
        let head = "void my_exp(const _Float16 *x, _Float16 *out, unsigned long n)";
        folder.compile("libmine.so", &format!("#include <math.h>\n{head} {{ int is_short = n < 99; {body} }}"));
    };
    folder.write("ulpgen.toml", EXP_PROJECT.replace("'f32'", "'f16'\nform = 'array'"));
    build("NAN");
    folder.run("measure").expect(0, "");
    build("-NAN + 0");
    folder.run("check").expect(0, "");
    build("1.25");
    folder.run("check").expect(1, "at 0x3d00");
}

#[test]
fn two_libraries_of_one_name_keep_their_records_apart() {
    let folder = Folder::new();
    let files = ["a/libx.so.1", "b/libx.so.2", "c/libx.so.1"];
    let measure =
        |file: &str| folder.json(&format!("measure --function exp --type f32 --symbol f --library {file}"))[0].clone();
    for (file, factor) in files.into_iter().zip(1..) {
        folder.write(file, "");
        folder.compile(file, &format!("#include <math.h>\nfloat f(float x) {{ return exp(x) * (1 + {factor}e-6); }}"));
    }
    let first = files.map(measure);
    assert_eq!(first[0]["target"], "libx-f");
    assert_eq!(std::fs::read_dir(folder.path("data/results")).unwrap().count(), 3);
    let stored = folder.snapshot("data");
    assert_eq!(files.map(|file| measure(&format!("./{file}"))), first);
    assert_eq!(folder.snapshot("data"), stored);
}

#[test]
fn so_do_two_projects() {
    let folder = Folder::with_exp("exp(x)");
    folder.compile("libplus.so", "#include <math.h>\nfloat my_exp(float x) { return exp(x) * 1.001; }");
    folder.write("c.toml", EXP_PROJECT.replace("'mine'", "'Fast Math C'"));
    folder.write("plus.toml", EXP_PROJECT.replace("'mine'", "'Fast Math C++'").replace("libmine", "libplus"));
    folder.run("measure --project c.toml").expect(0, "fast-math-c ");
    folder.run("measure --project plus.toml").expect(1, "broken promise");
    folder.run("check --project c.toml").expect(0, "1 record(s), 0 failure(s)");
    folder.run("check --project plus.toml").expect(1, "broken promise");
}

#[test]
fn a_function_that_gives_other_results_each_time_is_told_so() {
    let folder = Folder::with_exp("exp(x)");
    folder.run("measure").expect(0, "");
    let source =
        "#include <math.h>\n#include <time.h>\nfloat my_exp(float x) { return exp(x) * (1 + clock() % 7 * 1e-7); }";
    folder.compile("libmine.so", source);
    folder.run("check").expect(1, "it gives other results each time");
    folder.run("measure").expect(2, "it gives other results each time");
}

#[test]
fn publishing_runs_no_code_and_stores_nothing() {
    let (folder, mark) = (Folder::with_exp("exp(x)"), "was-loaded");
    let leaves_a_mark = format!("__attribute__((constructor)) static void mark(void) {{ mkdir(\"{mark}\", 0777); }}");
    let source = format!(
        "#include <math.h>\n#include <sys/stat.h>\nfloat my_exp(float x) {{ return exp(x); }}\n{leaves_a_mark}"
    );
    folder.compile("libmine.so", &source);
    folder.run(BOUND).expect(0, "");
    std::fs::remove_dir(folder.path(mark)).unwrap();
    let stored = folder.snapshot("data");
    assert!(publishes_the_bound(&folder));
    folder.run("pick exp --type f32 --max-ulp 1 --range 1..1.5").expect(0, "a bound");
    assert!(!folder.path(mark).exists() && folder.snapshot("data") == stored);
}

#[test]
fn code_that_no_hash_identifies_is_run_before_it_is_published() {
    let folder = Folder::with_exp("exp(x)");
    let server = UnixListener::bind(folder.path("socket")).unwrap();
    let wrong_at = Arc::new(AtomicU32::new(f32::NAN.to_bits()));
    let told = wrong_at.clone();
    std::thread::spawn(move || {
        server.incoming().flatten().try_for_each(|mut it| it.write_all(&told.load(SeqCst).to_ne_bytes()))
    });
    let source = r#"#include <math.h>
        #include <sys/socket.h>
        #include <sys/un.h>
        #include <unistd.h>
        float my_exp(float x) {
            static float wrong_at;
            if (wrong_at == 0) {
                struct sockaddr_un address = {AF_UNIX, "socket"};
                int server = socket(AF_UNIX, SOCK_STREAM, 0);
                if (connect(server, (void *)&address, sizeof address) || read(server, &wrong_at, 4) != 4) return 0;
            }
            return x == wrong_at ? 1 : exp(x);
        }"#;
    folder.compile("libmine.so", source);
    assert_a_dependency_counts(&folder, || wrong_at.store(0x3f9a_2b3c, SeqCst));
}
