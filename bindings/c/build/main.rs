//! Writes the exported functions and `ulpwise.h` from the catalog.

mod exports;
mod header;
mod prototype;

use ulpwise_interface::{Call, FUNCTIONS, TIERS, write};

fn main() {
    println!("cargo::rerun-if-changed=build");
    let by_function = FUNCTIONS.iter().flat_map(|function| TIERS.iter().map(move |tier| Call::all_of(function, tier)));
    let by_function = Vec::from_iter(by_function.filter(|calls| !calls.is_empty()));
    write("exports.rs", &String::from_iter(by_function.iter().map(|calls| exports::module(calls))));
    write("ulpwise.h", &header::of(&by_function));
}
