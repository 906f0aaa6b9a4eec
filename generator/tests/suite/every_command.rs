//! No command says less than the records know.

use serde_json::json;

use crate::support::{EXP_PROJECT, Folder};

#[test]
fn what_a_ranged_record_has_found_counts_for_all_inputs() {
    let folder = Folder::with_exp("x == 0x1.345678p0f ? 0 : exp(x)");
    folder.run("measure").expect(0, "0.50");
    folder.run("cite exp --type f32").expect(0, "is 0.50");
    folder.tool("cp", "-r data before");
    folder.run("measure --range 1.2044..1.2045").expect(1, "1.40e7");

    for range in ["", "--range HIP"] {
        folder.run(&format!("cite exp --type f32 {range}")).expect(0, "is 1.40e7 ULP");
    }
    folder.run_with("cite exp --type f32 --range", "near zero").expect(0, "is 0.50");
    folder.run("pick exp --type f32 --max-ulp 1").expect(0, "Over the budget");
    assert_eq!(folder.run("measure --json").json()[0]["worst_input"], json!(["0x3f9a2b3c"]));
    assert_eq!(folder.json("diff before")[0]["change"], "worse");
    folder.run("site").expect(0, "");
    let errors = folder.read("site/downloads/v1/errors.csv");
    assert!(errors.lines().find(|line| line.contains(",any,")).unwrap().contains("0x3f9a2b3c"), "{errors}");
}

#[test]
fn diff_calls_nothing_better_whose_absolute_error_has_grown() {
    let folder = Folder::new();
    folder.write("ulpgen.toml", EXP_PROJECT.replace("'exp'", "'cos'").replace("max_ulp = 1", ""));
    let measure = |result: &str| {
        folder.compile_exp(result);
        folder.run("measure").expect(0, "");
    };
    measure("cos(x) + 0.001");
    folder.tool("cp", "-r data before");
    measure("0.8 * (cos(x) + 0.001)");
    let all = &folder.json("diff before")[0];
    assert!(all["new"]["max_ulp"].as_f64() < all["old"]["max_ulp"].as_f64() && all["change"] == "changed", "{all}");
    folder.run("diff before").expect(0, "1.1e-3 to 2.1e-1");
    measure("cos(x)");
    assert_eq!(folder.json("diff before")[0]["change"], "better");
}

#[test]
fn eval_takes_a_type_that_the_tier_has_or_says_which_it_has() {
    let folder = Folder::new();
    folder.run("eval atan2pi 2 3 --tier nearest").expect(0, "atan2pi f32 nearest on ");
    folder.run("eval exp 2 --tier nearest").expect(0, "exp f64 nearest on ");
    folder.run("eval sinpi 2 --tier nearest --type f64").expect(2, "`nearest` has `sinpi` only in f16, bf16 and f32");
}
