//! Each spec's words as a `Description` of the registry, from which the bindings write their documentation.

use toml::de::DeValue;

use super::{Result, domain, fast_ranges, has_limits, list, text};

pub fn of(spec: &DeValue) -> Result<String> {
    let (summary, details) = (text(spec, "summary")?, text(spec, "description")?);
    let arguments = Vec::from_iter(list(spec, "arguments").into_iter().filter_map(DeValue::as_str));
    let ranges = fast_ranges(spec)?.map(|ranges| ranges.map(|range| range.replace('`', "")));
    Ok(format!(
        "Description {{ summary: {summary:?}, details: {details:?}, arguments: &{arguments:?}, domain: {:?}, \
         ranges: {ranges:?}, has_limits: {} }}",
        domain(spec)?,
        has_limits(spec)
    ))
}
