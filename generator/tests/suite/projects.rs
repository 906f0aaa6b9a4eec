//! Project files, as people write and save them.

use crate::support::Folder;

const CLEAN: &str = r#"name = "Mine"
library = "libmymath.so"

[[function]]
name = "tanh"
symbol = "my_tanhf"
type = "f32"
max_ulp = 3.0
range = [-5.0, 5.0]
"#;

fn project(text: &str) -> Folder {
    let folder = Folder::new();
    folder.compile(
        "libmymath.so",
        "#include <math.h>\nfloat my_tanhf(float x) { return x > 1e6f ? 0 : (float)tanh(x); }",
    );
    folder.write("ulpgen.toml", text);
    folder
}

#[test]
fn init_writes_a_project_that_runs_and_never_overwrites_one() {
    let folder = project("");
    folder.run("init").expect(2, "cannot create ulpgen.toml");
    std::fs::remove_file(folder.path("ulpgen.toml")).unwrap();
    folder.run("init").expect(0, "Wrote ulpgen.toml");
    folder.run("generate").expect(1, "it is to be at most 2.5 ULP");
    assert!(folder.read("site/index.html").contains("My math library Math API"));
}

#[test]
fn a_promise_covers_its_range_alone() {
    let folder = project(CLEAN);
    folder.run("check").expect(1, "missing record: tanh f32");
    folder.run("generate").expect(0, "");
    folder.run("check").expect(0, "");
    folder.write("ulpgen.toml", CLEAN.replace("3.0", "0.25"));
    folder.run("check").expect(1, "it is to be at most 0.25 ULP");
}

#[test]
fn a_file_as_people_really_save_it_gives_the_same_records() {
    let folder = project(CLEAN);
    let expected = folder.json("measure");
    let variants = [
        format!("\u{feff}{}", CLEAN.replace('\n', "\r\n\r\n")),
        CLEAN.replace("f32", "F32").replace("\"tanh\"", "\"Tanh\""),
        CLEAN.replace(".0", "").trim_end().to_owned(),
        CLEAN.replace("[-5.0, 5.0]", "\"-5 .. 5\"").replace("\"tanh\"", "\"tanhf\""),
        CLEAN.replace("[-5.0, 5.0]", "[[\"-0x1.4p2\", 5]]"),
    ];
    for (index, text) in variants.iter().enumerate() {
        folder.write("ulpgen.toml", text);
        assert_eq!(folder.json(&format!("measure --data variant{index}")), expected, "{text}");
    }
}

#[test]
fn paths_are_relative_to_the_project_file() {
    let (elsewhere, folder) = (Folder::new(), project(CLEAN));
    crate::support::Run::of(elsewhere.command("generate --project").arg(folder.path("ulpgen.toml"))).expect(0, "");
    assert!(folder.path("data/results/mine/tanh.json").exists() && folder.path("site/index.html").exists());
}

#[test]
fn a_mistake_is_named_with_its_line() {
    let folder = project("");
    let entry = CLEAN.split_once("\n\n").unwrap().1;
    let many_ranges: String = (0..33).map(|index| format!("ranges.r{index} = [0, 1]\n")).collect();
    let mistakes = [
        (CLEAN.replace("max_ulp", "max_ulps"), "ulpgen.toml:8: unknown field `max_ulps`"),
        (CLEAN.replace("symbol", "symbl"), "did you mean `symbol`?"),
        (CLEAN.replace("\"tanh\"", "\"tnah\""), "ulpgen.toml:5: unknown function `tnah`: did you mean `tanh`?"),
        (CLEAN.replace("f32", "f33"), "ulpgen.toml:7: unknown type `f33`: did you mean `f32`?"),
        (CLEAN.replace("-5.0, 5.0", "5, -5"), "ulpgen.toml:9: the range `5..-5` is empty"),
        (CLEAN.replace("-5.0, 5.0", "1, 2, 3"), "ulpgen.toml:9: write a range as [LO, HI]"),
        (CLEAN.replace("3.0", "nan"), "ulpgen.toml:8: `max_ulp` is a number of ULP"),
        (format!("{CLEAN}{entry}"), "ulpgen.toml:13: `tanh` is listed twice in f32"),
        (format!("{CLEAN}{many_ranges}"), "at most 32 named ranges"),
        (format!("{CLEAN}{}", entry.repeat(1000)), "at most 1000 [[function]] entries"),
        (format!("{CLEAN}#{}", " ".repeat(1 << 20)), "ulpgen.toml is larger than the limit of 1 MiB"),
        (CLEAN.replace("Mine", &"n".repeat(201)), "ulpgen.toml:1: a name has 1 to 200 characters"),
    ];
    for (text, message) in mistakes {
        folder.write("ulpgen.toml", text);
        folder.run("generate").expect(2, message);
    }
    folder.write("ulpgen.toml", b"\xff\xfen\0a\0");
    folder.run("generate").expect(2, "ulpgen.toml is not UTF-8 text");
    assert!(!folder.path("data").exists() && !folder.path("site").exists());
}

#[test]
fn an_authors_text_stays_text() {
    let text = "<script>alert(1)</script> *a* | {{#include ../x}} [b](c) ../..";
    let folder = project(&format!("{}ranges = {{ '{text}' = [0, 1] }}", CLEAN.replace("Mine", text)));
    folder.run("generate").expect(0, "");
    for page in ["site/index.html", "site/functions/tanh.html"].map(|page| folder.read(page)) {
        assert!(page.contains("&lt;script&gt;alert(1)&lt;/script&gt; *a* | {{#include ../x}} [b](c)"));
        assert!(!page.contains("<script>alert"));
    }
    assert_eq!(folder.snapshot("data/results").len(), 1);
}
