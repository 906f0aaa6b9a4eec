//! Bad usage, specs and records: exit status 2, a message that says where and why, and nothing lost.

use crate::support::{Folder, repository};

#[test]
fn an_unknown_name_comes_with_the_nearest_one() {
    let folder = Folder::new();
    let mistakes = [
        ("measure --function tnah", "did you mean `tanh`?"),
        ("eval ex 1", "did you mean `exp`?"),
        ("measure --type f33", "did you mean `f32`?"),
        ("measure --tier acurate", "did you mean `accurate`?"),
        ("measure --target scalr", "did you mean `scalar`?"),
        ("check --target scalr", "did you mean `scalar`?"),
        ("measure --effort ful", "did you mean `full`?"),
        ("measure --function cexp --tier fast", "The tiers on offer are: accurate, platform"),
        ("measure --function exp --range 5..1", "is empty"),
        ("measure --function exp --tier fast --range 1000..2000", "outside the inputs that the selected tiers cover"),
        ("measure --function jn --range 0..1000", "`jn` is measured only within -128..128, any"),
        ("eval jn 2000000000 1", "orders up to 100000"),
        ("eval powi 2 0.5", "`0.5` is not a value of i32"),
        ("eval norm 1 2 3 4 5", "up to 4 components"),
        ("eval ffs 1 --type f32", "its types are i32, u32, i64, u64"),
        ("eval erfinv 0.5 --tier platform", "The tiers on offer are: accurate"),
        ("eval pow 2", "pow has 2 argument(s), not 1"),
        ("eval exp 0x3f80 --type f32", "not a bit pattern of f32, which has 8 hex digits"),
        ("eval exp 1 --got 1 2", "exp has 1 result(s), not 2"),
    ];
    for (arguments, message) in mistakes {
        assert_eq!(folder.run(arguments).expect(2, message).stdout, "");
    }
}

#[test]
fn a_malformed_spec_is_named_with_its_line() {
    let folder = Folder::new();
    let spec = std::fs::read_to_string(repository().join("data/functions/tanh.toml")).unwrap();
    let mistakes = [
        ("domain =", "domian =", "did you mean `domain`?"),
        ("oracle = \"tanh\"", "oracle = \"tanhh\"", "did you mean `tanh`?"),
        ("oracle = \"tanh\"", "oracle = \"pow\"", "does not have the signature"),
        ("\"5..20\"", "\"5..twenty\"", "`twenty` is not a number"),
        ("\\frac", "\\fraq", "the formula is not valid LaTeX"),
        ("inf -> 1", "inf -> 1 1", "expected 1 result(s), found 2"),
        ("f16 = [", "f61 = [", "did you mean `f16`?"),
        ("arguments = [", "arguments = = [", ""),
    ];
    for (sound, broken, message) in mistakes {
        let line = 1 + spec.lines().position(|line| line.contains(sound)).unwrap();
        folder.write("data/functions/tanh.toml", spec.replacen(sound, broken, 1));
        folder.run("list").expect(2, &format!("data/functions/tanh.toml:{line}: ")).expect(2, message);
    }
    folder.write("data/functions/tanh.toml", format!("\u{feff}{}", spec.replace('\n', "\r\n")));
    folder.run("list").expect(0, "");
    folder.write("data/functions/tnah.toml", &spec);
    folder.run("list").expect(2, "tnah.toml:1: unknown function `tnah`: did you mean `tanh`?");
}

#[test]
fn a_malformed_record_is_named_and_neither_it_nor_the_site_is_touched() {
    let (folder, path) = (Folder::new(), "data/results/scalar/exp.json");
    let generate = "generate --function exp --type f16 --target scalar --out out";
    folder.run(generate).expect(0, "");
    let (sound, site) = (folder.read(path), folder.snapshot("out"));
    let mistakes = [
        (sound.replacen("\"effort\"", "\"efort\"", 1), "exp.json:9:"),
        (sound.replacen("\"max_ulp\"", "\"max_ulps\"", 1), "did you mean `max_ulp`?"),
        (sound.replacen("\"f16\"", "\"f32\"", 1), "bit pattern(s) of f32"),
        (sound.replacen("\"format\": 2", "\"format\": 3, \"new\": 0", 1), "exp.json:2: it has format 3"),
        (sound.replacen("\"exp\"", "\"log\"", 1), "belong in results/scalar/log.json"),
        (sound[..sound.find("\"ranges\"").unwrap()].to_owned(), "EOF while parsing"),
    ];
    for (text, message) in mistakes {
        folder.write(path, &text);
        for command in [generate, "site --out out", "check", "verify"] {
            folder.run(command).expect(2, "exp.json:").expect(2, message);
        }
        assert!(folder.read(path) == text && folder.snapshot("out") == site);
    }
    folder.write(path, format!("\u{feff}{}", sound.replace('\n', "\r\n")));
    folder.run("verify").expect(0, "");
}
