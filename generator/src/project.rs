//! `ulpgen.toml`, in which an author lists their own library's functions and promises.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use serde::Deserialize;
use toml::{Spanned, Value};
use ulpwise::registry::Bound;

use crate::edition::Address;
use crate::files::{MEBIBYTE, Source};
use crate::function::{Function, NamedRange, Offer, Promise, Tier};
use crate::number::Type;
use crate::region::Region;
use crate::target::{Identity, library};

pub const FILE_NAME: &str = "ulpgen.toml";
/// The name that a promise's range has in records and pages.
const PROMISED: &str = "promised";
const MOST_FUNCTIONS: usize = 1000;
const MOST_RANGES: usize = 32;
const LONGEST_NAME: usize = 200;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ProjectFile {
    name: Spanned<String>,
    version: Option<Spanned<String>>,
    description: Option<String>,
    url: Option<Address>,
    library: PathBuf,
    #[serde(default, rename = "function")]
    functions: Vec<FunctionEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct FunctionEntry {
    name: Spanned<String>,
    symbol: Spanned<String>,
    #[serde(rename = "type")]
    ty: Spanned<Type>,
    max_ulp: Option<Spanned<f64>>,
    range: Option<Spanned<Value>>,
    #[serde(default)]
    ranges: BTreeMap<String, Spanned<Value>>,
}

pub struct Project {
    pub name: String,
    pub version: Option<String>,
    pub description: Option<String>,
    pub url: Option<Address>,
    /// Paths in the file are relative to this.
    pub folder: PathBuf,
    pub library: PathBuf,
    pub target: Identity,
}

pub fn init(path: &Path) -> Result<()> {
    let template = include_str!("../embedded/templates/ulpgen.toml");
    let written = File::create_new(path).and_then(|mut file| file.write_all(template.as_bytes()));
    written.with_context(|| format!("cannot create {}", path.display()))
}

/// The project, and those of `catalog` that it lists, with its offers and ranges.
pub fn load(path: &Path, catalog: &[Function]) -> Result<(Project, Vec<Function>)> {
    let source = Source::read(path, MEBIBYTE)?;
    let file: ProjectFile = source.toml()?;
    let name = source.convert(&file.name, |name| checked_name(name))?;
    if let Some(extra) = file.functions.get(MOST_FUNCTIONS) {
        return Err(
            source.blame(extra.name.span(), format!("a project has at most {MOST_FUNCTIONS} [[function]] entries"))
        );
    }
    ensure!(!file.functions.is_empty(), source.blame(0..0, "the project has no [[function]] entry"));

    let mut functions: Vec<_> =
        catalog.iter().map(|function| Function { offers: Vec::new(), ..function.clone() }).collect();
    for entry in &file.functions {
        let name = source.convert(&entry.name, |name| Function::find(catalog, name))?.name();
        let function = functions.iter_mut().find(|function| function.name() == name).expect("found above");
        add(function, entry, &source)?;
    }
    functions.retain(|function| !function.offers.is_empty());

    let folder = path.parent().unwrap_or(Path::new("")).to_owned();
    let target = Identity::new(&name, &name);
    let version = file.version.as_ref().map(|it| source.convert(it, |it| checked_name(it))).transpose()?;
    let (description, url) = (file.description, file.url);
    Ok((Project { name, version, description, url, library: folder.join(file.library), folder, target }, functions))
}

fn add(function: &mut Function, entry: &FunctionEntry, source: &Source) -> Result<()> {
    let ty = source.convert(&entry.ty, |&ty| {
        library::check_type(ty)?;
        function.check_type(ty)?;
        ensure!(function.offer(ty, Tier::Platform).is_none(), "`{}` is listed twice in {ty}", function.name());
        Ok(ty)
    })?;
    if entry.ranges.len() > MOST_RANGES {
        return Err(source.blame(entry.name.span(), format!("a function has at most {MOST_RANGES} named ranges")));
    }

    let mut ranges = Vec::new();
    let own = entry
        .range
        .iter()
        .map(|value| (PROMISED, value))
        .chain(entry.ranges.iter().map(|(name, value)| (&**name, value)));
    for (name, value) in own {
        source.convert(value, |value| {
            let region = Region::parse(function.argument_shape(ty), &range_text(value)?)?;
            NamedRange::add(&mut ranges, &checked_name(name)?, region)
        })?;
    }
    let typed = function.typed.get_mut(&ty).expect("checked above");
    typed.ranges.retain(|built_in| ranges.iter().all(|own| own.name != built_in.name));
    typed.ranges.splice(..0, ranges);

    let promise = |&max_ulp: &f64| {
        ensure!(max_ulp.is_finite() && max_ulp >= 0.0, "`max_ulp` is a number of ULP, such as 1.5, not {max_ulp}");
        Ok(Promise { bound: Bound::AtMost(max_ulp), range: entry.range.as_ref().map(|_| PROMISED.to_owned()) })
    };
    let promise = entry.max_ulp.as_ref().map(|max_ulp| source.convert(max_ulp, promise)).transpose()?;
    let symbol = Some(source.convert(&entry.symbol, |symbol| checked_name(symbol))?);
    function.offers.push(Offer { ty, tier: Tier::Platform, promise, symbol });
    Ok(())
}

fn checked_name(name: &str) -> Result<String> {
    let name = name.trim();
    ensure!((1..=LONGEST_NAME).contains(&name.chars().count()), "a name has 1 to {LONGEST_NAME} characters");
    ensure!(!name.contains(char::is_control), "a name is one line of text, with no control character");
    Ok(name.to_owned())
}

/// `[lo, hi]`, a list of those, or the text that `--range` takes.
fn range_text(value: &Value) -> Result<String> {
    let end = |value: &Value| match value {
        Value::Integer(integer) => Some(integer.to_string()),
        Value::Float(float) => Some(format!("{float:e}")),
        Value::String(text) if !text.contains("..") => Some(text.clone()),
        _ => None,
    };
    match value {
        Value::String(text) => Ok(text.clone()),
        Value::Array(items) if !items.is_empty() => match items.iter().map(end).collect_tuple() {
            Some((Some(lo), Some(hi))) => Ok(format!("{lo}..{hi}")),
            _ => Ok(items.iter().map(range_text).collect::<Result<Vec<_>>>()?.join(", ")),
        },
        _ => bail!("write a range as [LO, HI], or as [[LO, HI], [LO, HI]] for several arguments"),
    }
}
