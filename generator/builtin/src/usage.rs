//! A function's Rust signature, and an example of calling it. A test compiles and runs every example.

use itertools::Itertools;
use model::catalog::{Bound, Function, Kernel, Tier, Usage};
use model::number::{Column, Row, Shape, Style, Type};

use crate::registry::accurate_results;

/// `kernels` are all that the library has of the function.
pub fn of(function: &Function, kernels: &[Kernel]) -> Usage {
    let ty = if function.types().any(Type::is_float) { Type::F32 } else { Type::U32 };
    let (accurate, others): (Vec<&Kernel>, Vec<_>) =
        kernels.iter().filter(|it| it.ty == ty).partition(|it| it.tier == Tier::Accurate);
    let other_tiers = others.iter().map(|it| it.tier.name()).collect_vec();
    Usage { signature: signature(function), example: example(function, ty, accurate[0].bound, &other_tiers) }
}

fn signature(function: &Function) -> String {
    let signature = function.signature;
    let spelt = |column: &Column| if let Column::Always(ty) = column { ty.name() } else { "T" };
    let parameters = function.arguments.iter().zip(signature.arguments);
    let (parameters, results) = match signature.style {
        Style::Complex => (
            ["z: Complex<T>", "w: Complex<T>"][..signature.arguments.len() / 2].join(", "),
            if signature.results.len() == 2 { "Complex<T>" } else { "T" }.to_owned(),
        ),
        Style::Vector => ("vector: &[T]".to_owned(), "T".to_owned()),
        Style::Tag => ("tag: &str".to_owned(), "T".to_owned()),
        Style::Plain => (
            parameters.map(|(name, column)| format!("{name}: {}", spelt(column))).join(", "),
            match signature.results {
                [only] => spelt(only).to_owned(),
                several => format!("({})", several.iter().map(spelt).join(", ")),
            },
        ),
    };
    let name = function.name;
    match function.types().collect_vec()[..] {
        [Type::F16, ..] => format!("fn {name}<T: Real>({parameters}) -> {results}"),
        [_] => format!("fn {name}({parameters}) -> {results} // in ulpwise::integer"),
        ref types => {
            format!("fn {name}<T>({parameters}) -> {results} // in ulpwise::integer, for {}", types.iter().join(", "))
        }
    }
}

fn example(function: &Function, ty: Type, bound: Bound, other_tiers: &[&str]) -> String {
    let (name, signature, input) = (function.name, function.signature, arguments(function, ty));
    let arguments = literals(signature.style, function.argument_shape(ty), input);
    let results = literals(signature.style, function.result_shape(ty), accurate_results(function, ty, &[input])[0]);

    let module = if ty.is_float() { "accurate" } else { "integer" };
    let own = if signature.arguments.contains(&Column::Own) || !ty.is_float() { "" } else { "::<f32>" };
    let call = format!("{module}::{name}{own}({})", arguments.join(", "));
    let mut lines = vec![match (signature.style, &results[..]) {
        (Style::Tag, _) => format!("assert!({module}::{name}{own}(\"1\").is_nan());"),
        (Style::Vector, _) => format!("assert_eq!({module}::{name}(&[{}]), {});", arguments.join(", "), results[0]),
        (_, [truth]) if truth == "true" => format!("assert!({call});"),
        (_, [truth]) if truth == "false" => format!("assert!(!{call});"),
        (_, [result]) => format!("assert_eq!({call}, {result});"),
        (_, results) => format!("assert_eq!({call}, ({}));", results.join(", ")),
    }];

    let has_slices = matches!(signature.style, Style::Plain | Style::Complex);
    let modules = || [module].into_iter().chain(other_tiers.iter().copied().filter(|_| has_slices));
    if has_slices {
        let outputs: &[_] = if results.len() == 1 { &["results"] } else { &["firsts", "seconds"] };
        let zeros = function.result_shape(ty);
        let zeros = literals(signature.style, zeros, zeros.row([0; 2]));
        lines.push(String::new());
        lines.extend(outputs.iter().zip(zeros).map(|(output, zero)| format!("let mut {output} = [{zero}; 8];")));
        let inputs = arguments.iter().map(|argument| format!("&[{argument}; 8]"));
        let slices = inputs.chain(outputs.iter().map(|output| format!("&mut {output}"))).join(", ");
        lines.extend(modules().map(|module| format!("{module}::slice::{name}({slices});")));
    }
    if ty.is_float() {
        lines.push(format!("\nassert_eq!(accurate::promise::{name}::F32.bound, Bound::{bound:?});"));
    }
    let types = [("Bound", ty.is_float()), ("Complex", function.is_complex())];
    let imports =
        types.into_iter().filter_map(|(name, is_used)| is_used.then_some(name)).chain(modules()).collect_vec();
    let imports = if let [only] = imports[..] { only.to_owned() } else { format!("{{{}}}", imports.join(", ")) };
    format!("use ulpwise::{imports};\n\n{}", lines.join("\n"))
}

/// Plain numbers, a different one for each argument, from the first test range.
fn arguments(function: &Function, ty: Type) -> Row {
    let axes = function.of(ty).ranges[0].region.typed_axes().enumerate();
    let pick = axes.map(|(place, (ty, axis))| {
        let plain = if ty.is_float() { [0.75, 1.5, 2.5, 0.25] } else { [12.0, 3.0, 2.0, 1.0] };
        let mut candidates = plain.into_iter().cycle().skip(place).take(plain.len()).map(|it| ty.ordinal_near(it));
        (ty, ty.at(candidates.find(|&ordinal| axis.contains(ordinal)).unwrap_or(axis.hi)))
    });
    pick.collect()
}

fn literals(style: Style, shape: Shape, row: Row) -> Vec<String> {
    let literal = |(&ty, &bits): (&Type, &u64)| match ty {
        Type::Bool => ty.decimal(bits),
        _ => format!("{}_{ty}", ty.decimal(bits)),
    };
    let parts = shape.iter().zip(row.iter()).map(literal).collect_vec();
    match style == Style::Complex && parts.len() > 1 {
        true => parts.chunks(2).map(|parts| format!("Complex::new({})", parts.join(", "))).collect(),
        false => parts,
    }
}
