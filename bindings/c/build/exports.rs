//! The exported functions, as Rust source.

use itertools::Itertools;
use ulpwise_interface::{Call, Format, Parameter, Style};

use crate::prototype::{has_scalar, has_slice, returned_and_stored};

/// Of one function in one tier. rustc compiles a module on one core.
pub fn module(calls: &[Call]) -> String {
    let (name, exports) = (calls[0].symbol(), String::from_iter(calls.iter().map(|&call| of(call))));
    format!("pub use {name}::*;\nmod {name} {{\nuse super::*;\n{exports}}}\n")
}

fn of(call: Call) -> String {
    [has_scalar(call).then(|| scalar(call)), has_slice(call).then(|| slice(call))].into_iter().flatten().collect()
}

fn names(parameters: &[Parameter]) -> String {
    parameters.iter().map(|parameter| parameter.name).join(", ")
}

fn declared(parameters: &[Parameter], pointer: &str) -> String {
    parameters.iter().map(|parameter| format!("{}: {pointer}{}, ", parameter.name, parameter.rust_type())).collect()
}

fn export(symbol: &str, parameters: &str, result: &str, body: &str) -> String {
    format!(
        "#[unsafe(no_mangle)]\npub unsafe extern \"C\" fn {symbol}({parameters}) -> {result} {{\n    unsafe {{ {body} }}\n}}\n"
    )
}

fn scalar(call: Call) -> String {
    let (arguments, (returned, stored)) = (call.arguments(), returned_and_stored(call));
    let (parameters, passed) = match call.style() {
        Style::Vector => (format!("n: usize, {}", declared(&arguments, "*const ")), "array(x, n)".to_owned()),
        Style::Tag => ("tag: *const c_char, ".to_owned(), "text(tag)".to_owned()),
        Style::Plain | Style::Complex => (declared(&arguments, ""), names(&arguments)),
    };
    let value = format!("{}({passed})", call.path(""));
    let (result, body) = match (returned, &stored[..]) {
        (Some(flag), []) if flag.format == Format::Bool => ("c_int".to_owned(), format!("{value}.into()")),
        (Some(only), []) => (only.rust_type(), value),
        (Some(first), _) => (first.rust_type(), format!("let first; (first, *second) = {value}; first")),
        (None, _) => ("()".to_owned(), format!("(*first, *second) = {value};")),
    };
    export(&call.symbol(), &(parameters + &declared(&stored, "*mut ")), &result, &body)
}

fn slice(call: Call) -> String {
    let (arguments, results) = (call.arguments(), call.results());
    let has_in_place = !call.is_integer()
        && arguments[0].is_generic
        && results[0].is_generic
        && arguments[0].is_complex == results[0].is_complex;
    let in_place = if has_in_place { format!(", {}", call.path("in_place::")) } else { String::new() };
    let parameters = format!("{}{}len: usize", declared(&arguments, "*const "), declared(&results, "*mut "));
    let body = format!("map!(({}) ({}) len, {}{in_place})", names(&arguments), names(&results), call.path("slice::"));
    export(&format!("{}_slice", call.symbol()), &parameters, "()", &body)
}
