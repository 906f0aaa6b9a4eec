//! ulpwise's catalog, as the build scripts of its bindings read it.

use std::path::Path;
use std::{env, fs};

use itertools::Itertools;
pub use ulpwise::registry::{Column, FUNCTIONS, Format, Function, Promise, Style, TIERS, Tier};

/// One function in one tier and type.
#[derive(Clone, Copy)]
pub struct Call {
    pub function: &'static Function,
    pub tier: &'static Tier,
    pub format: Format,
    pub promise: Promise,
}

/// An argument or a result. A complex number is one, where the registry has two columns.
#[derive(Clone, Copy)]
pub struct Parameter {
    pub name: &'static str,
    pub format: Format,
    pub is_complex: bool,
    /// Whether it has the type that the function is asked for.
    pub is_generic: bool,
}

impl Call {
    /// In each of the function's types. There are none if the tier lacks it.
    pub fn all_of(function: &'static Function, tier: &'static Tier) -> Vec<Self> {
        let Some(kernel) = function.in_tier(tier.name) else { return Vec::new() };
        kernel.formats.iter().copied().map(|format| Self { function, tier, format, promise: kernel.promise }).collect()
    }

    pub fn style(self) -> Style {
        self.function.signature.style
    }

    pub fn is_integer(self) -> bool {
        self.function.signature.name == "Integer"
    }

    /// The name of its scalar form in C.
    pub fn symbol(self) -> String {
        format!("ulpwise_{}_{}_{}", self.tier.name, self.function.name, type_name(self.format))
    }

    /// The Rust function. `form` is empty, or a module such as `slice::`.
    pub fn path(self, form: &str) -> String {
        let module = if self.is_integer() { "integer" } else { self.tier.name };
        format!("ulpwise::{module}::{form}{}", self.function.name)
    }

    pub fn arguments(self) -> Vec<Parameter> {
        let names = match self.style() {
            Style::Complex => &["z", "w"][..],
            Style::Vector => &["x"],
            Style::Plain | Style::Tag => self.function.description.arguments,
        };
        self.parameters(self.function.signature.arguments, names)
    }

    pub fn results(self) -> Vec<Parameter> {
        let (columns, is_complex) = (self.function.signature.results, self.style() == Style::Complex);
        self.parameters(columns, if is_complex || columns.len() == 1 { &["out"] } else { &["first", "second"] })
    }

    fn parameters(self, columns: &[Column], names: &[&'static str]) -> Vec<Parameter> {
        let parts = columns.chunks(if self.style() == Style::Complex { 2 } else { 1 });
        let parameter = |(parts, &name): (&[Column], _)| Parameter {
            name,
            format: parts[0].format(self.format),
            is_complex: parts.len() == 2,
            is_generic: parts[0] == Column::Own,
        };
        parts.zip(names).map(parameter).collect()
    }

    fn promised_range(self) -> String {
        let description = &self.function.description;
        match (description.ranges.filter(|_| self.tier.has_range), description.domain) {
            (Some(ranges), _) => format!("for {}", ranges[self.format.bytes().ilog2() as usize - 1]),
            (None, Some(domain)) => format!("for {}{}", domain[..1].to_lowercase(), &domain[1..]),
            (None, None) => "on every input".to_owned(),
        }
    }
}

impl Parameter {
    pub fn rust_type(self) -> String {
        let part = if self.format.bytes() == 2 { "ulpwise::" } else { "" }.to_owned() + &type_name(self.format);
        if self.is_complex { format!("ulpwise::Complex<{part}>") } else { part }
    }
}

/// As Rust and ulpgen write it.
pub fn type_name(format: Format) -> String {
    format!("{format:?}").to_lowercase()
}

/// What these calls of one function promise, with a line for each set of types that promise the same.
pub fn promise_lines(calls: &[Call], name_of: impl Fn(Call) -> String) -> Vec<String> {
    let promise =
        |call: &&Call| format!("{}, {}", call.promise.bound(8 * call.format.bytes() as u32), call.promised_range());
    let groups = calls.iter().chunk_by(promise);
    let lines =
        groups.into_iter().map(|(promise, calls)| format!("{}: {promise}.", calls.copied().map(&name_of).join(", ")));
    let beyond =
        calls.first().filter(|call| call.tier.has_range).map(|call| match call.function.description.has_limits {
            true => "Beyond that range it returns the function's limit at that infinity, and NaN for NaN.",
            false => "Outside that range, and for NaN or infinity, it returns some value.",
        });
    lines.chain(beyond.map(String::from)).collect()
}

/// Writes a file in the build script's output folder.
pub fn write(name: &str, contents: &str) {
    let folder = env::var_os("OUT_DIR").expect("Cargo runs this");
    fs::write(Path::new(&folder).join(name), contents).expect("the output folder is writable");
}
