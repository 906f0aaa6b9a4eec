//! The header, with each function's promise.

use itertools::Itertools;
use ulpwise_interface::{Call, Format, Parameter, Style, promise_lines, type_name};

use crate::prototype::{has_scalar, has_slice, returned_and_stored};

pub fn of(by_function: &[Vec<Call>]) -> String {
    let declarations = by_function.iter().map(|calls| function(calls)).join("\n");
    include_str!("ulpwise.h.in").replace("@VERSION@", env!("CARGO_PKG_VERSION")).replace("@FUNCTIONS@\n", &declarations)
}

/// One function in one tier.
fn function(calls: &[Call]) -> String {
    let Call { function, tier, .. } = calls[0];
    let title = format!("{} {}: {}", tier.name, function.name, function.description.summary);
    let promises = promise_lines(calls, |call| type_name(call.format));
    let comment = [title].into_iter().chain(promises).map(|line| format!("/// {line}\n"));
    let scalars = calls.iter().copied().filter(|&call| has_scalar(call)).map(scalar);
    let slices = calls.iter().copied().filter(|&call| has_slice(call)).map(slice);
    comment.chain(scalars).chain(slices).collect()
}

fn c_type(parameter: &Parameter) -> String {
    match parameter.format {
        format if parameter.is_complex => format!("ulpwise_complex_{}", type_name(format)),
        Format::F16 | Format::Bf16 => format!("ulpwise_{}", type_name(parameter.format)),
        Format::F32 => "float".to_owned(),
        Format::F64 => "double".to_owned(),
        Format::I32 | Format::I64 => format!("int{}_t", 8 * parameter.format.bytes()),
        Format::U32 | Format::U64 => format!("uint{}_t", 8 * parameter.format.bytes()),
        Format::Bool => "bool".to_owned(),
    }
}

fn input(parameter: &Parameter) -> String {
    format!("const {} *{}", c_type(parameter), parameter.name)
}

fn output(parameter: &Parameter) -> String {
    format!("{} *{}", c_type(parameter), parameter.name)
}

fn scalar(call: Call) -> String {
    let (arguments, (returned, stored)) = (call.arguments(), returned_and_stored(call));
    let arguments = match call.style() {
        Style::Vector => vec!["size_t n".to_owned(), input(&arguments[0])],
        Style::Tag => vec!["const char *tag".to_owned()],
        Style::Plain | Style::Complex => arguments.iter().map(|it| format!("{} {}", c_type(it), it.name)).collect(),
    };
    let result = match returned {
        Some(flag) if flag.format == Format::Bool => "int".to_owned(),
        Some(result) => c_type(&result),
        None => "void".to_owned(),
    };
    let parameters = arguments.into_iter().chain(stored.iter().map(output)).join(", ");
    format!("{}{result} {}({parameters});\n", if is_on_gpu(call) { "ULPWISE_ON_GPU_TOO " } else { "" }, call.symbol())
}

/// Whether the header of `ulpgen emit` has a function with this very prototype.
fn is_on_gpu(call: Call) -> bool {
    let has_source = call.function.in_tier(call.tier.name).is_some_and(|kernel| kernel.has_gpu_source);
    has_source && call.function.signature.results.len() == 1
}

fn slice(call: Call) -> String {
    let arrays = call.arguments().iter().map(input).chain(call.results().iter().map(output)).join(", ");
    format!("void {}_slice({arrays}, size_t len);\n", call.symbol())
}
