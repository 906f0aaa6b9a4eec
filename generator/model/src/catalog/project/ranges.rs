//! The ranges that an entry of a project adds to its function.

use anyhow::{Result, bail, ensure};
use itertools::Itertools;
use toml::Value;

use super::file::{Entry, checked_name};
use crate::catalog::{Function, NamedRange, Role, TargetName};
use crate::number::{Region, Type};
use crate::support::files::Source;

/// The name that a promise's range has in records and pages.
const PROMISED: &str = "promised";
const MOST_RANGES: usize = 32;

/// They go before the function's other ranges, the promise's first. Returns that one.
pub fn add(
    function: &mut Function,
    ty: Type,
    variant: Option<&TargetName>,
    entry: &Entry,
    source: &Source,
) -> Result<Option<NamedRange>> {
    if entry.ranges.len() > MOST_RANGES {
        return Err(source.blame(entry.name.span(), format!("a function has at most {MOST_RANGES} named ranges")));
    }
    let promised = variant.map_or(PROMISED.to_owned(), |variant| format!("{PROMISED} for {variant}"));
    let own = entry.range.iter().map(|value| (&promised, value, Role::Promised));
    let own = own.chain(entry.ranges.iter().map(|(name, value)| (name, value, Role::Reported)));
    let mut ranges = Vec::new();
    for (name, value, role) in own {
        source.convert(value, |value| {
            let (name, region) = (checked_name(name)?, Region::parse(function.argument_shape(ty), &text(value)?)?);
            let is_anothers = name.starts_with(PROMISED) && function.of(ty).ranges.iter().any(|old| old.name == name);
            ensure!(!is_anothers, "`{name}` is the range of another variant's promise");
            NamedRange::add(&mut ranges, &name, region, role)
        })?;
    }
    let promised = entry.range.as_ref().map(|_| ranges[0].clone());
    let typed = function.typed.get_mut(&ty).expect("it has the type");
    typed.ranges.retain(|old| ranges.iter().all(|own| own.name != old.name));
    typed.ranges.splice(..0, ranges);
    Ok(promised)
}

/// `[lo, hi]`, a list of those, or the text that `--range` takes.
pub fn text(value: &Value) -> Result<String> {
    let end = |value: &Value| match value {
        Value::Integer(integer) => Some(integer.to_string()),
        Value::Float(float) => Some(format!("{}{:e}", if float.is_sign_negative() { "-" } else { "" }, float.abs())),
        Value::String(text) if !text.contains("..") => Some(text.clone()),
        _ => None,
    };
    match value {
        Value::String(text) => Ok(text.clone()),
        Value::Array(items) if !items.is_empty() => match items.iter().map(end).collect_tuple() {
            Some((Some(lo), Some(hi))) => Ok(format!("{lo}..{hi}")),
            _ => Ok(items.iter().map(text).collect::<Result<Vec<_>>>()?.join(", ")),
        },
        _ => bail!("write a range as [LO, HI], or as [[LO, HI], [LO, HI]] for several arguments"),
    }
}
