//! A user's own file of inputs.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use model::number::{Shape, Type, list};
use model::support::files::Source;
use serde_json::json;

use crate::support::{Folder, function, row};

const FLAGS: &str = "--function exp --type f64 --library libtest.so --symbol planted";
const NEEDLE: &str = "0x3ff23456789abcde";

fn build(folder: &Folder, salt: u32) {
    let body = "double planted(double x) { return x == 0x1.23456789abcdep0 ? 3 : exp(x); }";
    folder.compile("libtest.so", &format!("#include <math.h>\nint salt = {salt};\n{body}"));
}

fn parse(shape: Shape, text: &str) -> Result<Vec<String>, String> {
    let rows = list::parse(
        &Source::new("hard.txt", text),
        list::Calls { arguments: shape, ..function("pow").calls(Type::F32) },
    );
    rows.map(|list| list.inputs.iter().map(ToString::to_string).collect()).map_err(|error| error.to_string())
}

#[test]
fn a_file_as_people_write_it_gives_the_same_inputs() {
    let shape = function("pow").argument_shape(Type::F32);
    let expected = Ok(["1.5 -2", "-inf 0x7fa00000", "-0 0"].map(|it| row(Type::F32, it).to_string()).to_vec());
    let files = [
        "1.5 -2\n-inf snan\n-0 0",
        "\u{feff}# From a paper\r\n\r\n  0x1.8p+0,-0x1p1  # exact\r\n-Inf,+snan, ERANGE\r\n-0x0,0x0\r\n",
        "x,y\n\"1.5\",\"-2\"\n,\n-infinity,0x7fa00000,\n-0.0,0.0\n",
        "X;Y\r0x3fc00000;\u{2212}2\r-INF;sNaN // odd\r-0;+0",
        "y,note,x\n-2,from a report,1.5\nsnan,,-inf\n0,,-0",
        "# y,x\n-2,1.5\nsnan,-inf\n0,-0\n",
        "# Made by savetxt\n# y x\n-2 1.5\nsnan -inf\n0 -0\n",
        "# x is the base and y the exponent\n1.5 -2\n-inf snan\n-0 0",
        "Hard cases of pow\n\nbug,x,y\n#12,1.5,-2\n# A comment, with a \" in it, too\n#13,-inf,snan\n,-0,0",
        "x,note,y\n1.5,\"see #12, or https://example.org\",-2\n-inf,\"two\nlines\",snan // odd, that\n-0,,0,\n",
        "1.5f\t-2e0\n-inf\tsnan\n-0\t0\n\n\n",
    ];
    for text in files {
        assert_eq!(parse(shape, text), expected, "{text:?}");
    }
}

#[test]
fn a_bad_line_is_named_by_file_and_number() {
    let shape = function("pow").argument_shape(Type::F32);
    let mistakes = [
        ("1 2\n\n# fine\n1 two", "hard.txt:4: `two` is not a number"),
        ("1 2\r\n3", "hard.txt:2: expected 2 number(s), found 1"),
        ("1,5;2", "hard.txt:1: expected 2 number(s), found `1,5;2`. A comma separates two numbers"),
        ("1 0x3ff0000000000000", "hard.txt:1: `0x3ff0000000000000` is not a bit pattern of f32"),
        (&"1".repeat(20_000), "hard.txt:1: a line has at most 10000 characters"),
        ("y;x\n1,5;2", "hard.txt:2: `1,5` is not a number"),
        ("y,x,note\n1,2", "hard.txt:2: the header has 3 column(s), and this has 2"),
        ("\"1,5\"", "hard.txt:1: expected 2 number(s), found `\"1,5\"`. A comma separates two numbers"),
        ("x,y\n\n\"1,5\",2", "hard.txt:3: `1,5` is not a number"),
        ("x,y\n1,5,2", "hard.txt:2: the header has 2 column(s), and this has 3"),
        ("x,y\n#N/A,2", "hard.txt:2: `#N/A` is not a number"),
        ("x,y\n1,", "hard.txt:2: the cell in column 2 is empty"),
        ("x,y,note\n1,2,\"open\n3,4,b\n", "hard.txt:2: a quote is not closed"),
        ("x,y,got,result\n1,2,3,4", "hard.txt:1: the function has 1 result(s), and the header has 2"),
        ("# nothing", "hard.txt has no inputs"),
    ];
    for (text, message) in mistakes {
        assert!(parse(shape, text).unwrap_err().starts_with(message), "{:?}", parse(shape, text));
    }
}

#[test]
fn an_input_that_sets_a_record_stays_with_it() {
    let folder = Folder::new();
    build(&folder, 1);
    let worst = |rest: &str| folder.json(&format!("measure {FLAGS} {rest}"))[0]["worst_input"].clone();
    assert_ne!(worst(""), json!([NEEDLE]));
    folder.write("hard.txt", format!("0.5\n{NEEDLE}\n"));
    assert_eq!(worst("--inputs hard.txt"), json!([NEEDLE]));
    folder.run(&format!("measure {FLAGS} --inputs hard.txt")).expect(0, "1 stored record(s) are up to date");

    build(&folder, 2);
    assert_eq!(worst(""), json!([NEEDLE]));
    assert_eq!(worst("--force"), json!([NEEDLE]));
    folder.run(&format!("verify {FLAGS}")).expect(0, "0 failure(s)");
    let calls = folder.json(&format!("eval exp {FLAGS} --inputs hard.txt"));
    assert_eq!((&calls[1]["input"], &calls[1]["result"]), (&json!([NEEDLE]), &json!(["0x4008000000000000"])));
}

#[test]
fn eval_judges_a_column_of_results_and_names_what_it_ran() {
    let folder = Folder::new();
    folder.write("theirs.csv", "x,got\n0,1\n1,2.5\n");
    let eval = "eval exp --type f32 --inputs theirs.csv";
    folder.run(eval).expect(0, "exp f32, the results in theirs.csv\ninput").expect(0, "9.16e5 ULP");
    let calls = folder.json(eval);
    assert_eq!((&calls[1]["result"], &calls[1]["target"]), (&json!(["0x40200000"]), &json!(null)));
    folder
        .run(&format!("{eval} --target scalar"))
        .expect(0, "exp f32 accurate on scalar\ninput")
        .expect(0, "0.347 ULP");
}

#[test]
#[cfg(target_os = "linux")]
fn a_long_list_is_printed_as_it_is_judged() {
    let (folder, lines) = (Folder::new(), 200_000);
    folder.write("many.txt", (0..lines).map(|line| format!("{line}e-5\n")).collect::<String>());
    let mut command = folder.command("eval sqrt --inputs many.txt --json");
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    let mut printed = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    // It waits for the rest to be read, so its peak so far can still be seen.
    let start: Vec<_> = printed.by_ref().take(lines - 1000).collect();
    let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
    let peak: u64 = status.split("VmHWM:").nth(1).unwrap().split_whitespace().next().unwrap().parse().unwrap();
    let whole: String = start.into_iter().chain(printed).collect();
    assert!(child.wait().unwrap().success() && peak < 300_000, "{peak} kB");
    assert_eq!(serde_json::from_str::<Vec<serde::de::IgnoredAny>>(&whole).unwrap().len(), lines);
}

#[test]
fn they_may_come_on_standard_input_and_be_sharded() {
    let folder = Folder::new();
    build(&folder, 1);
    for shard in ["1/2", "2/2"] {
        let mut command = folder.command(&format!("measure {FLAGS} --shard {shard} --inputs -"));
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        writeln!(child.stdin.take().unwrap(), "{NEEDLE}").unwrap();
        assert!(child.wait().unwrap().success());
    }
    assert_eq!(folder.json("merge")[0]["kept_inputs"], json!([[NEEDLE]]));
}

#[test]
fn a_projects_gate_notices_a_new_line() {
    let folder = Folder::new();
    build(&folder, 1);
    let entry = "name = 'exp'\nsymbol = 'planted'\ntype = 'f64'\nmax_ulp = 1\ninputs = 'hard.txt'";
    folder.write("ulpgen.toml", format!("name = 'mine'\nlibrary = 'libtest.so'\n[[function]]\n{entry}"));
    folder.run("measure").expect(2, "ulpgen.toml:8: cannot read hard.txt");
    folder.write("hard.txt", "0.5\n2");
    folder.run("measure").expect(0, "");
    folder.write("hard.txt", "# The same two\r\n2.0\r\n0x1p-1");
    folder.run("check").expect(0, "");
    folder.write("hard.txt", NEEDLE);
    folder.run("check").expect(1, "or its inputs");
    folder.run("measure").expect(1, NEEDLE);
}
