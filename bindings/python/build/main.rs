//! Writes the table of ufuncs and the type stubs from the catalog.

mod docs;
mod loops;

use itertools::Itertools;
use ulpwise_interface::{FUNCTIONS, Style, TIERS, write};

fn main() {
    println!("cargo::rerun-if-changed=build");
    if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "linux") {
        // Or the C functions would be exported, and those of another version of libulpwise could take their place.
        println!("cargo::rustc-cdylib-link-arg=-Wl,--exclude-libs,ALL");
    }
    let mut ufuncs = Vec::new();
    for tier in TIERS {
        let (mut names, mut stubs) = (Vec::new(), String::new());
        for function in FUNCTIONS.iter().filter(|function| function.in_tier(tier.name).is_some()) {
            let (name, calls) = (function.name, loops::calls(function, tier));
            let (doc, is_reduction) = (docs::of(&calls), function.signature.style == Style::Vector);
            let loops = loops::of(&calls).join(",\n");
            ufuncs.push(format!(
                "Ufunc {{ tier: {tier:?}, name: c{name:?}, qualified_name: c\"{tier}_{name}\", doc: c{doc:?}, \
                 is_reduction: {is_reduction}, identity: {identity}, loops: &[\n{loops}] }}",
                tier = tier.name,
                identity = identity(name),
            ));
            stubs += &format!("\n{name}: np.ufunc\nr\"\"\"{doc}\n\"\"\"\n");
            names.push(name);
        }
        write(&format!("{}.pyi", tier.name), &format!("import numpy as np\n\n__all__ = {names:?}\n{stubs}"));
    }
    write("ufuncs.rs", &format!("&[{}]", ufuncs.iter().format(",\n")));
}

/// As Rust source. `fmax` passes over a NaN, and over nothing else.
fn identity(function: &str) -> &'static str {
    match function {
        "add" | "hypot" => "Some(0.0)",
        "mul" | "cmul" => "Some(1.0)",
        "fmax" | "fmin" => "Some(f64::NAN)",
        "logaddexp" => "Some(f64::NEG_INFINITY)",
        _ => "None",
    }
}
