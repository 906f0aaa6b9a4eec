//! Writes each function's rustdoc, and the ranges of its promises, from its spec in `data/functions`. That is the
//! source of its page on the site too.

use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

use toml::de::{DeTable, DeValue};

#[cfg(feature = "registry")]
#[path = "build/descriptions.rs"]
mod descriptions;
#[allow(dead_code, reason = "the library uses the rest")]
#[path = "src/promise.rs"]
mod promise;

use promise::Promise::{self, *};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=data/functions");
    let out = env::var("OUT_DIR")?;
    let out = Path::new(&out);
    fs::write(out.join("tiers.md"), tiers())?;
    for entry in fs::read_dir("data/functions")? {
        let path = entry?.path();
        if path.extension().is_some_and(|extension| extension == "toml") {
            write_function(&path, out).map_err(|error| format!("{}: {error}", path.display()))?;
        }
    }
    println!("cargo::rerun-if-changed=data/names.toml");
    Ok(fs::write(out.join("aliases.rs"), aliases(&fs::read_to_string("data/names.toml")?)?)?)
}

/// A macro that gives an item the other spellings of a function, since `doc(alias)` takes nothing but a literal.
fn aliases(names: &str) -> Result<String> {
    let mut rules = String::new();
    for (name, entry) in DeTable::parse(names)?.get_ref() {
        let aliases = list(entry.get_ref(), "aliases").into_iter().filter_map(DeValue::as_str);
        let attributes = String::from_iter(aliases.map(|alias| format!("#[doc(alias = {alias:?})]")));
        writeln!(rules, "({} $($item:tt)*) => {{ {attributes} $($item)* }};", name.get_ref())?;
    }
    Ok(format!("macro_rules! with_aliases {{ {rules} ($name:ident $($item:tt)*) => {{ $($item)* }}; }}"))
}

fn tiers() -> String {
    let bounds = |promise: Promise| format!("{} | {}", promise.bound(32), promise.bound(16));
    format!(
        "| Tier | What it is | `f32`, `f64` | `f16`, `bf16` | Inputs |\n|---|---|---|---|---|\n\
         | [`accurate`] | Our own code, with the same bits on every CPU | {} | Every input |\n\
         | [`nearest`] | The same bits as every correctly rounded library, for the common functions | {} | Every input |\n\
         | [`fast`] | Our own code, without the handling of unusual inputs | {} | A range per function |\n\
         | `platform` | The C library. **Not vectorised** | no promise | no promise | |\n",
        bounds(Faithful),
        bounds(Rounded),
        bounds(Fast)
    )
}

fn write_function(path: &Path, out: &Path) -> Result<()> {
    let source = fs::read_to_string(path)?;
    let spec = DeValue::Table(DeTable::parse(&source)?.into_inner());
    let stem = out.join(path.file_stem().expect("a spec is a file"));
    #[cfg(feature = "registry")]
    fs::write(stem.with_extension("description.rs"), descriptions::of(&spec)?)?;
    write_docs(&spec, &stem)?;
    write_ranges(&spec, &stem)
}

/// For each tier and width, the `arguments` and `result` of a `Promised`.
fn write_ranges(spec: &DeValue, stem: &Path) -> Result<()> {
    for width in [16, 32, 64] {
        // The 16-bit types take their ends in f32, which covers no number that their own would not.
        let end = |text: &str| -> Result<f64> {
            let parsed = if width == 64 { text.trim().parse() } else { text.trim().parse::<f32>().map(f64::from) };
            Ok(parsed.map_err(|_| format!("the end of a promised range is a decimal, not `{text}`"))?)
        };
        let range = |text: Option<&str>| -> Result<String> {
            let Some((lo, hi)) = text.and_then(|text| text.split_once("..")) else { return Ok("None".to_owned()) };
            Ok(format!("Some({:e}..={:e})", end(lo)?, end(hi)?).replace("inf", "f64::INFINITY"))
        };
        let write = |tier: &str, arguments: Option<&str>, result: Option<&str>| -> Result<()> {
            let axes =
                arguments.into_iter().flat_map(|text| text.split(',').cycle()).take(list(spec, "arguments").len());
            let axes = axes.map(|axis| range(Some(axis))).collect::<Result<Vec<_>>>()?.join(", ");
            Ok(fs::write(stem.with_extension(format!("{tier}{width}.rs")), format!("(&[{axes}], {})", range(result)?))?)
        };
        for tier in ["accurate", "nearest"] {
            write(tier, text(spec, "inputs").ok(), None)?;
        }
        if let Some(fast) = spec.get("fast").map(|fast| fast.get_ref()) {
            let key = if width == 64 { "f64" } else { "f32" };
            let arguments = text(fast, "short").ok().filter(|_| width == 16).unwrap_or(text(fast, key)?);
            write("fast", Some(arguments), text(fast, &format!("{key}_result")).ok())?;
        }
    }
    Ok(())
}

/// One file for each promise and trait of types that the catalog's row could name, and one for the `platform` tier.
fn write_docs(spec: &DeValue, stem: &Path) -> Result<()> {
    let head = escape(&format!("{}\n\n{}\n\n", text(spec, "summary")?, text(spec, "description")?));
    let write =
        |kind: &str, body: String| fs::write(stem.with_extension(format!("{kind}.md")), format!("{head}{body}"));

    let specials = special_values(spec)?;
    let everywhere = escape(domain(spec)?.unwrap_or("every input"));
    for promise in [Exact, Rounded, Faithful, Bessel, UnderOne, UnderTwo, Normwise] {
        write(&format!("{promise:?}.Real"), promise_table(promise, &[&*everywhere; 3]) + &specials)?;
    }
    write("Rounded.UpToF32", promise_table(Rounded, &[&*everywhere; 2]) + &specials)?;
    if let Some(ranges) = fast_ranges(spec)? {
        let table = promise_table(Fast, &ranges.each_ref().map(String::as_str));
        let outside = if has_limits(spec) {
            "\nBeyond either end of that range, it returns the function's limit at that infinity. NaN gives NaN.\n"
        } else {
            "\nOutside that range, and for NaN or infinity, it returns some value and never panics.\n"
        };
        write("Fast.Real", table + outside)?;
    }
    let platform = "The C library's function, in `f16`, `bf16`, `f32` and `f64`. It is not vectorised, and there is no \
                    promise on any range. The table below is what `accurate` gives, which follows C.\n\n\
                    # Panics\nIf the C library lacks the function.\n";
    write("Platform.Real", format!("{platform}{specials}"))?;
    Ok(write("Integer", specials)?)
}

/// A spec's prose is plain text.
fn escape(text: &str) -> String {
    "[]<*|".chars().fold(text.to_owned(), |text, markup| text.replace(markup, &format!("\\{markup}")))
}

/// One row for each of the `ranges`, from the narrowest type up.
fn promise_table(promise: Promise, ranges: &[&str]) -> String {
    let rows = [("`f16`, `bf16`", 16), ("`f32`", 32), ("`f64`", 64)].into_iter().zip(ranges);
    let rows = rows.map(|((types, width), range)| format!("| {types} | {} | {range} |\n", promise.bound(width)));
    format!("# Promise\n\n| Type | Error | Range |\n|---|---|---|\n{}", String::from_iter(rows))
}

/// What the tiers without a range cover, unless that is every input.
fn domain<'a>(spec: &'a DeValue) -> Result<Option<&'a str>> {
    spec.get("inputs").map(|_| text(spec, "domain")).transpose()
}

fn has_limits(spec: &DeValue) -> bool {
    spec.get("fast").and_then(|fast| fast.get_ref().get("limits")?.get_ref().as_bool()) == Some(true)
}

/// In 16, 32 and 64 bits.
fn fast_ranges(spec: &DeValue) -> Result<Option<[String; 3]>> {
    let Some(fast) = spec.get("fast").map(|fast| fast.get_ref()) else { return Ok(None) };
    let short = if fast.get("short").is_some() { "short" } else { "f32" };
    Ok(Some([fast_range(spec, fast, short)?, fast_range(spec, fast, "f32")?, fast_range(spec, fast, "f64")?]))
}

fn fast_range(spec: &DeValue, fast: &DeValue, key: &str) -> Result<String> {
    let names = list(spec, "arguments").into_iter().filter_map(DeValue::as_str);
    let mut parts: Vec<_> = names.zip(text(fast, key)?.split(',').cycle()).collect();
    parts.extend(text(fast, &format!("{key}_result")).map(|interval| ("result", interval)));
    let parts = parts.iter().map(|(name, interval)| format!("{name} in `[{}]`", interval.trim().replace("..", ", ")));
    Ok(parts.collect::<Vec<_>>().join(", "))
}

fn special_values(spec: &DeValue) -> Result<String> {
    let mut table = String::from("\n# Special values\n\n| When | Result |\n|---|---|\n");
    for row in list(spec, "special") {
        writeln!(table, "| {} | {} |", escape(text(row, "when")?), escape(text(row, "result")?))?;
    }
    Ok(table)
}

fn text<'a>(table: &'a DeValue, key: &str) -> Result<&'a str> {
    Ok(table.get(key).and_then(|value| value.get_ref().as_str()).ok_or(format!("`{key}` must be a string"))?)
}

fn list<'a>(table: &'a DeValue<'a>, key: &str) -> Vec<&'a DeValue<'a>> {
    let items = table.get(key).and_then(|value| value.get_ref().as_array());
    items.into_iter().flatten().map(|item| item.get_ref()).collect()
}
