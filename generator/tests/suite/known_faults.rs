//! A project with several implementations of a function, and with faults that it knows of.

use serde_json::json;

use crate::support::{EXP_PROJECT, Folder};

const PROJECT: &str = r#"name = "Mine"
library = "libmine.so"
max_ulp = 1
type = "f32"

[[function]]
name = ["exp", "log"]
symbol = "my_{}"

[[function]]
name = "exp"
symbol = "fast_exp"
max_ulp = 200
range = [-10, 10]
"#;

fn build(folder: &Folder, exp: &str) {
    let others = "float my_log(float x) { return log(x); }\n\
                  float fast_exp(float x) { return x > 50 ? NAN : exp(x) * 1.00001; }";
    folder.compile("libmine.so", &format!("#include <math.h>\nfloat my_exp(float x) {{ return {exp}; }}\n{others}"));
}

fn project(exp: &str) -> Folder {
    let folder = Folder::new();
    build(&folder, exp);
    folder.write("ulpgen.toml", PROJECT);
    folder
}

#[test]
fn each_implementation_has_its_own_record_promise_and_citation() {
    let folder = project("exp(x)");
    let found = folder.json("measure --function exp");
    assert_eq!((&found[0]["target"], &found[1]["target"]), (&json!("mine"), &json!("mine-fast_exp")));
    assert!(found[1]["tier"] == "platform" && found[1]["wrong_specials"].as_u64() > Some(0));
    folder.run("generate").expect(0, "");
    folder.run("check").expect(0, "3 record(s), 0 failure(s)");
    folder.run("cite exp --type f32").expect(0, "on mine (Mine)");
    folder.run("cite exp --type f32 --promise --target mine-fast_exp").expect(0, "at most 200 ULP for x in [-10, 10]");
    assert_eq!(folder.json("eval exp 60 --target mine-fast_exp")["wrong_special"], true);
    assert_eq!(folder.json("eval exp 60")["wrong_special"], false);
    let page = folder.read("site/functions/exp.html");
    assert!(page.contains("id=\"platform-f32-promise\"") && page.contains("id=\"platform-f32-promise--fast_5fexp\""));

    folder.write("ulpgen.toml", PROJECT.replace("200", "100"));
    folder
        .run("check")
        .expect(1, "exp f32 platform on mine-fast_exp: it is to be at most 100 ULP")
        .expect(1, "1 failure");
}

#[test]
fn the_gate_fails_only_on_a_new_or_a_worse_fault_and_says_when_one_is_gone() {
    let faulty = "x == 3 ? exp(x) * 1.0001 : x == -2 ? NAN : exp(x)";
    let folder = project(faulty);
    folder.run("measure").expect(1, "broken promise");
    let advice = folder.run("check").expect(1, "To accept a fault").stderr;
    let entry = &advice[advice.find("[[known_fault]]").unwrap()..];
    assert!(entry.contains("range = [3, 3]") && entry.contains("range = [-2, -2]"), "{entry}");
    folder.write("ulpgen.toml", format!("{PROJECT}{entry}"));
    folder.run("check").expect(2, "ulpgen.toml:15: the known fault of `exp` needs a `reason`");
    folder.write("ulpgen.toml", format!("{PROJECT}{}", entry.replace("\"\"", "'A <b>bad</b> table'")));
    for command in ["check", "generate"] {
        folder.run(command).expect(0, "");
    }
    assert!(folder.read("site/functions/exp.html").contains("3&#93;: A &#60;b&#62;bad&#60;/b&#62; table"));
    assert!(folder.read("site/index.html").contains("a known fault"));
    folder
        .run("cite exp --type f32 --promise")
        .expect(0, "apart from a known fault for x in [3, 3]: A <b>bad</b> table.");

    build(&folder, &format!("{faulty}; }} int salt(void) {{ return 1"));
    folder.run("check").expect(0, "");
    let worse = [
        (faulty.replace("1.0001", "1.0002"), "which is worse than the known"),
        (format!("x == 2 ? NAN : {faulty}"), "wrong special value(s), one of them at 0x40000000"),
    ];
    for (result, message) in worse {
        build(&folder, &result);
        folder.run("measure").expect(1, message);
        folder.run("check").expect(1, message);
    }
    build(&folder, "x == -2 ? NAN : exp(x)");
    folder.run("measure").expect(0, "");
    assert!(!folder.run("check").expect(0, "so remove the [[known_fault]] for 3..3").stderr.contains("-2..-2"));
    build(&folder, "exp(x)");
    folder.run("measure").expect(0, "");
    folder.run("check").expect(0, "exp f32 platform on mine: its known fault is gone");
}

/// Adds the entries that `check` prints to the project, and returns them.
fn accept_faults(folder: &Folder) -> String {
    let advice = folder.run("check").expect(1, "To accept a fault").stderr;
    let entries = advice[advice.find("\n[[known_fault]]").unwrap()..].replace("reason = \"\"", "reason = 'Known.'");
    folder.write("ulpgen.toml", folder.read("ulpgen.toml") + &entries);
    folder.run("check").expect(0, "0 failure(s)");
    folder.run("measure").expect(0, "");
    assert_eq!(folder.run("check").expect(0, "0 failure(s)").stderr, "");
    entries
}

const FLUSHED: &str = "expf(x) < 0x1p-126f ? 0 : expf(x)";

#[test]
fn a_known_fault_excuses_only_its_own_inputs() {
    let folder = Folder::with_exp(FLUSHED);
    folder.run("measure").expect(1, "broken promise");
    let entries = accept_faults(&folder);
    assert!(entries.contains("range = [-103.2789") && entries.contains(", -87.33655]"), "{entries}");

    for regression in ["1.25f * ", "x == -87.33654f ? 0 : ", "x > 50 && x < 51 ? 1.000001f * expf(x) : "] {
        folder.compile_exp(&format!("{regression}({FLUSHED})"));
        folder.run("check").expect(1, "failure(s)");
        folder.run("measure").expect(1, "broken promise");
        folder.run("check").expect(1, "broken promise");
    }
}

#[test]
fn an_entry_without_a_range_opens_and_is_asked_for_one() {
    let folder = Folder::with_exp(FLUSHED);
    folder.write(
        "ulpgen.toml",
        format!("{EXP_PROJECT}[[known_fault]]\nfunction = 'exp'\nmax_ulp = 9e6\nreason = 'It flushes.'"),
    );
    folder.run("generate").expect(1, "The site is at");
    let advice = folder.run("check").expect(1, "it excuses nothing until its entry has a `range`").stderr;
    assert!(advice.contains("reason = \"It flushes.\""), "{advice}");
    folder.write("ulpgen.toml", format!("{EXP_PROJECT}{}", &advice[advice.find("\n[[known_fault]]").unwrap()..]));
    folder.run("check").expect(0, "0 failure(s)");
}

#[test]
fn a_range_is_found_for_faults_of_every_shape() {
    let cases = [
        ("isnan(x) ? 0 : exp(x)", "--effort quick", "range = [nan, nan]"),
        ("x == 0 && signbit(x) ? 2 : exp(x)", "--effort quick", "range = [-0.0, -0.0]"),
        ("x >= 3.3f && x < 3.3001f ? exp(x) * 1.001 : exp(x)", "--effort search", "range = [3.3, 3.3000998]"),
        // Its errors exceed the promise only here and there.
        ("x > 2 && x < 4 ? exp(x) * (1 + 4e-8) : exp(x)", "--effort search", "range = [2, 3.9999998]"),
        ("x > 1.2f && x < 1.20001f ? 0 : exp(x)", "--effort full --range 1..1.5", "range = [1.2000002, 1.2000098]"),
    ];
    for (result, flags, range) in cases {
        let folder = Folder::with_exp(result);
        folder.run("measure");
        folder.run(&format!("measure {flags}")).expect(1, "broken promise");
        let entries = accept_faults(&folder);
        assert!(entries.contains(range), "{entries}");
    }
}

#[test]
fn a_fault_that_only_the_samples_of_the_other_inputs_meet_gets_its_entry_too() {
    let folder = Folder::new();
    let result = "(x > 2 && x < 4) || (x > 0x1.8p1023 && x < 0x1.84p1023) ? log(x) * 1.001 : log(x)";
    folder.compile("libmine.so", &format!("#include <math.h>\ndouble my_exp(double x) {{ return {result}; }}"));
    folder.write("ulpgen.toml", EXP_PROJECT.replace("'exp'", "'log'").replace("f32", "f64"));
    folder.run("measure").expect(1, "broken promise");
    assert!(accept_faults(&folder).contains("e308"));
}

#[test]
fn a_fault_of_two_arguments_gets_a_box() {
    let folder = Folder::new();
    let build = |factor: &str| {
        let result = format!("(x > 2 && x < 4 && y > 1 && y < 8 ? 1.001 : {factor}) * pow(x, y)");
        folder.compile(
            "libmine.so",
            &format!("#include <math.h>\nfloat my_exp(float x, float y) {{ return {result}; }}"),
        );
    };
    folder.write("ulpgen.toml", EXP_PROJECT.replace("'exp'", "'pow'"));
    build("1");
    folder.run("measure").expect(1, "broken promise");
    let entries = accept_faults(&folder);
    assert!(entries.contains("range = [[2.0000002, 3.9999998], [1.0000001, 7.9999995]]"), "{entries}");
    build("y > 8 && y < 9 ? 1.0001 : 1");
    folder.run("measure").expect(1, "broken promise");
}

#[test]
fn a_mistake_in_the_new_keys_is_named_with_its_line() {
    let folder = project("exp(x)");
    let fault = |keys: &str| format!("{PROJECT}[[known_fault]]\nreason = 'r'\n{keys}");
    let mistakes = [
        (fault("function = 'sin'\nmax_ulp = 2"), "ulpgen.toml:15: the project promises nothing of `sin`"),
        (fault("function = 'exp'"), "ulpgen.toml:15: the known fault of `exp` needs `max_ulp` or `wrong_specials`"),
        (fault("function = 'exp'\nmax_ulp = 2\nrange = [2, 1]"), "ulpgen.toml:15: the range `2..1` is empty"),
        (
            fault("function = 'exp'\nvariant = 'fast_exp'\nmax_ulp = 2\nrange = [20, 30]"),
            "ulpgen.toml:15: the project promises nothing of `exp` in that `range`",
        ),
        (PROJECT.replace("symbol = \"fast_exp\"", ""), "ulpgen.toml:11: an entry needs just one of `symbol`"),
        (PROJECT.replace("max_ulp = 200", "python = 'a.b'"), "ulpgen.toml:11: an entry needs just one of"),
        (
            PROJECT.replace("max_ulp = 200", "form = 'aray'"),
            "ulpgen.toml:13: unknown form `aray`: did you mean `array`?",
        ),
        (PROJECT.replace("max_ulp = 200", "oracle = 'x +'"), "ulpgen.toml:13: in the formula of `exp`"),
        (PROJECT.replace("symbol = \"fast_exp\"", "python = 'os; rm'"), "ulpgen.toml:12: `os; rm` is not a Python"),
        (PROJECT.replace("type = \"f32\"", ""), "ulpgen.toml:7: missing field `type`"),
        (PROJECT.replace("\"f32\"", "[\"f32\", \"f46\"]"), "ulpgen.toml:4: unknown type `f46`"),
        (PROJECT.replace("library = \"libmine.so\"", ""), "ulpgen.toml:8: missing field `library`"),
    ];
    for (text, message) in mistakes {
        folder.write("ulpgen.toml", text);
        folder.run("measure").expect(2, message);
    }
}

#[test]
fn a_record_lists_each_special_value_that_it_misses_and_an_older_one_gets_the_list() {
    let (folder, path) = (project("isinf(x) ? NAN : exp(x)"), "data/results/mine/exp.json");
    folder.run("generate").expect(1, "broken promise");
    assert!(folder.read("site/functions/exp.html").contains("(inf) gives nan"));
    let whole = folder.read(path);
    let mut older: serde_json::Value = serde_json::from_str(&whole).unwrap();
    let missed = older["records"][0].as_object_mut().unwrap().remove("missed_values").unwrap();
    assert!(missed.as_array().unwrap().contains(&json!({ "input": ["0x7f800000"], "result": ["0x7fc00000"] })));
    folder.write(path, older.to_string());
    folder.run("measure").expect(1, "1 stored record(s) still hold");
    assert_eq!(folder.read(path), whole);
}
