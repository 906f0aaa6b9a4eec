//! A program pays only for the functions that it calls.

mod caller;

use std::fs;

/// The executable of a program that prints `expression`, for an `x` that the compiler cannot know.
fn build(expression: &str) -> Vec<u8> {
    let main = format!("fn main() {{ let x = std::env::args().len() as f64; println!(\"{{:?}}\", {expression}); }}");
    fs::read(caller::build(&main, "release")).unwrap()
}

/// Whether the executable holds any of a family's coefficients, which are its numbers with all their digits.
fn carries(executable: &[u8], family: &str) -> bool {
    let tables = fs::read_to_string(format!("{}/src/kernels/{family}/tables.rs", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let words = tables.split([' ', '[', ']', ',', '\n']).filter(|word| word.len() > 17);
    let numbers: Vec<_> = words.filter_map(|word| word.parse().ok()).map(f64::to_ne_bytes).collect();
    assert!(numbers.len() > 10);
    executable.as_chunks().0.iter().filter(|word| numbers.contains(word)).count() > 3
}

#[test]
#[ignore = "builds a program with cargo"]
fn one_function_brings_no_other_tables() {
    let families = ["bessel", "erf", "gamma", "power", "trig"];
    let exp = build("ulpwise::accurate::exp(x)");
    assert_eq!(families.map(|family| carries(&exp, family)), [false; 5]);
    let erf = build("ulpwise::accurate::erf(x)");
    assert_eq!(families.map(|family| carries(&erf, family)), [false, true, false, false, false]);
}
