//! Writes the table of ufuncs and the type stubs from the catalog.

mod docs;
mod loops;
mod row;

use itertools::Itertools;
use ulpwise_interface::{FUNCTIONS, Style, TIERS, Tier, write};

/// Its shape and its loops are Rust source.
struct Ufunc {
    name: &'static str,
    doc: String,
    shape: &'static str,
    loops: Vec<String>,
}

fn main() {
    println!("cargo::rerun-if-changed=build");
    if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "linux") {
        // Or the C functions would be exported, and those of another version of libulpwise could take their place.
        println!("cargo::rustc-cdylib-link-arg=-Wl,--exclude-libs,ALL");
    }
    let of_tier = |tier: &'static Tier| {
        let functions = FUNCTIONS.iter().filter(|function| function.in_tier(tier.name).is_some());
        let ufuncs = functions.map(|function| {
            let calls = loops::calls(function, tier);
            let shape = if function.signature.style == Style::Vector { "Reduction" } else { "Elements" };
            Ufunc { name: function.name, doc: docs::of(&calls), shape, loops: loops::of(&calls) }
        });
        (tier.name, ufuncs.collect_vec())
    };
    let mut table = Vec::new();
    for (module, ufuncs) in TIERS.iter().map(of_tier).chain([("row", row::ufuncs())]) {
        table.extend(ufuncs.iter().map(|Ufunc { name, doc, shape, loops }| {
            format!(
                "Ufunc {{ tier: {module:?}, name: c{name:?}, qualified_name: c\"{module}_{name}\", doc: c{doc:?}, \
                 shape: Shape::{shape}, identity: {}, loops: &[\n{}] }}",
                identity(name),
                loops.join(",\n"),
            )
        }));
        let names = ufuncs.iter().map(|it| it.name).collect_vec();
        let stubs = ufuncs.iter().map(|it| format!("\n{}: np.ufunc\nr\"\"\"{}\n\"\"\"\n", it.name, it.doc)).join("");
        write(&format!("{module}.pyi"), &format!("import numpy as np\n\n__all__ = {names:?}\n{stubs}"));
    }
    write("ufuncs.rs", &format!("&[{}]", table.iter().format(",\n")));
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
