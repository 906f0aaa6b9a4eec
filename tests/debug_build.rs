//! Every function in a user's debug build: no call needs 128 kB of stack, and vectors have the bits of scalars.

mod caller;

use std::process::Command;

use ulpwise::registry::{Backend, Column, FUNCTIONS, Format, Function, Style};

const NAMES: [&str; 4] = ["a", "b", "c", "d"];

fn type_name(format: Format) -> String {
    format!("{format:?}").to_lowercase()
}

/// How many parameters the columns make.
fn count(function: &Function, columns: &[Column]) -> usize {
    if function.signature.style == Style::Complex { columns.len().div_ceil(2) } else { columns.len() }
}

/// The calls of one function in one type, each with the name of its form.
fn calls(function: &Function, module: &str, format: Format) -> Vec<(&'static str, String)> {
    let (signature, name, ty) = (function.signature, function.name, type_name(format));
    let is_generic = signature.name != "Integer" || function.implementations[0].formats.len() > 1;
    let name = if is_generic { format!("{name}::<{ty}>") } else { name.to_owned() };
    let arguments = |each: &str| {
        let arguments = (0..count(function, signature.arguments)).map(|place| each.replace('#', &place.to_string()));
        Vec::from_iter(arguments).join(", ")
    };
    let results = ", &mut column(0)".repeat(count(function, signature.results));
    match signature.style {
        Style::Vector => return vec![("scalar", format!("{module}::{name}(&column(0));"))],
        Style::Tag => return vec![("scalar", format!("{module}::{name}(\"7\");"))],
        Style::Plain | Style::Complex => {}
    }
    let mut calls = vec![
        ("scalar", format!("for row in 0..32 {{ {module}::{name}({}); }}", arguments("column(#)[row]"))),
        ("slice", format!("{module}::slice::{name}({}{results});", arguments("&column(#)"))),
    ];
    if count(function, signature.arguments) > 1 {
        let element = |column: &Column| match signature.style {
            Style::Complex => format!("Complex::<{ty}>::at(20)"),
            _ => format!("{}::at(20)", type_name(column.format(format))),
        };
        let values = signature.arguments[..count(function, signature.arguments)].iter().map(element);
        calls.push((
            "broadcast",
            format!("{module}::broadcast::{name}({}{results});", Vec::from_iter(values).join(", ")),
        ));
    }
    let is_of_one_type = signature.arguments.iter().chain(signature.results).all(|&column| column == Column::Own);
    if is_of_one_type && [Format::F32, Format::F64].contains(&format) {
        calls.push(("simd", on_vectors(function, module, &ty)));
    }
    calls
}

fn on_vectors(function: &Function, module: &str, ty: &str) -> String {
    let (signature, name) = (function.signature, function.name);
    let (columns, is_complex) = (&NAMES[..signature.arguments.len()], signature.style == Style::Complex);
    let complex = columns.chunks(2).map(|parts| format!("Complex::new({})", parts.join(", ")));
    let arguments = if is_complex { Vec::from_iter(complex).join(", ") } else { columns.join(", ") };
    let results = match signature.results.len() {
        1 => "p, [p]",
        _ if is_complex => "Complex { re: p, im: q }, [p, q]",
        _ => "(p, q), [p, q]",
    };
    let (promise, columns) = (ty.to_uppercase(), columns.join(" "));
    format!("on_vectors!(widest(), {module} {name} {ty} {promise}, [{columns}] ({arguments}) => {results});")
}

/// Not `dispatch!`, which would compile every call for every instruction set.
fn widest_token() -> &'static str {
    match Backend::best().vector_bits() {
        512 => "as_avx512",
        256 => "as_avx2",
        _ if cfg!(target_arch = "aarch64") => "as_neon",
        _ => "as_sse2",
    }
}

#[test]
#[ignore = "builds a program with cargo"]
fn every_call_fits_a_small_stack() {
    let mut lines = Vec::new();
    for function in FUNCTIONS {
        for kernel in function.implementations {
            let module = if function.signature.name == "Integer" { "integer" } else { kernel.tier };
            for format in kernel.formats.iter().copied() {
                lines.extend(calls(function, module, format).into_iter().map(|(form, call)| {
                    format!("within_stack(\"{module} {} {format:?} {form}\", || {{ {call} }});", function.name)
                }));
            }
        }
    }
    assert!(lines.len() > 2000);
    let main = format!(
        "{}fn widest() -> impl Simd {{ ulpwise::fearless_simd::Level::new().{}().unwrap() }}\nfn main() {{\n{}\n}}",
        include_str!("caller/every_call.rs"),
        widest_token(),
        lines.join("\n")
    );
    assert!(Command::new(caller::build(&main, "debug")).status().unwrap().success());
}
