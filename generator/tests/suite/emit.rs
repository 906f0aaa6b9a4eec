//! `emit`. Whether its source compiles and gives the right bits is for `installed`.

use itertools::Itertools;

use crate::support::Folder;

#[test]
fn every_core_function_and_cexp_is_emitted_in_each_language() {
    let rows = include_str!("../data/functions.tsv").lines().skip(2).map(|line| line.split('\t').collect_vec());
    let core = rows.filter(|row| row[1] == "yes").flat_map(|row| [("accurate", row[0]), ("fast", row[0])]);
    let wanted = core.chain([("accurate", "cexp")]).cartesian_product(["f32", "f64"]).collect_vec();
    assert!(wanted.len() > 120);
    for language in ["opencl", "cuda", "hip"] {
        let header = Folder::new().run(&format!("emit --language {language}")).expect(0, "").stdout;
        for ((tier, name), ty) in &wanted {
            assert_eq!(header.matches(&format!(" ulpwise_{tier}_{name}_{ty}(")).count(), 1, "{language} {name}");
        }
        let longest = header.lines().filter(|line| !line.starts_with("//")).map(str::len).max().unwrap();
        assert!(longest <= 200, "{language} has a line of {longest} characters");
    }
}

#[test]
fn a_part_can_be_selected() {
    let folder = Folder::new();
    let found = folder.json("emit --language CUDA --function expf --type f32 --tier fast");
    assert_eq!(found["functions"], serde_json::json!(["ulpwise_fast_exp_f32"]));
    let source = found["source"].as_str().unwrap();
    assert!(source.contains("at most 3.5 ULP, for x in [") && !source.contains("double"), "{source}");
    folder.run("emit --language cuda --function exp,fmod").expect(2, "`fmod` has no GPU source");
    folder.run("emit --language cuda --type f16").expect(2, "in f32 and f64");
    folder.run("emit --language metal").expect(2, "unknown language `metal`");
}
