//! What a measurement is asked, as hashes. A spec's prose does not count, nor do its named ranges: each of those has
//! its own figures, which say what inputs they are of.

use itertools::Itertools;

use super::{Method, Record};
use crate::catalog::{Function, NamedRange, TargetName, Tier};
use crate::number::{Region, Type};
use crate::support::Hash;

/// Of all that a figure means: the oracle, the inputs that the tier covers, and how the target is called and judged.
pub fn key(function: &Function, ty: Type, tier: Tier, target: &TargetName) -> Hash {
    let revision = format!("revision {}", function.revision_on(target));
    Hash::of(meaning(function, ty, tier).chain([revision]).join("\n"))
}

/// Of what is tried beside the ranges. A record that has tried other cases has still found what it says.
pub fn cases(function: &Function, ty: Type, method: Method) -> Hash {
    Hash::of(tried(function, ty, method).join("\n"))
}

pub(super) fn meaning(function: &Function, ty: Type, tier: Tier) -> impl Iterator<Item = String> {
    let domain = function.domain_of(ty, tier);
    let result = domain.result.map(|interval| format!("result {}", interval.text(function.result_shape(ty)[0])));
    let axes = domain.arguments.axes.into_iter().map(|axis| format!("domain {} {}", axis.lo, axis.hi));
    let result_type = function.signature.result_type().map(|ty| format!("to {ty}"));
    [function.oracle.to_string()].into_iter().chain(axes).chain(result).chain(result_type)
}

pub(super) fn tried(function: &Function, ty: Type, method: Method) -> Vec<String> {
    let (typed, x, y) = (function.of(ty), function.argument_shape(ty)[0], function.result_shape(ty)[0]);
    let claims = &typed.claims;
    let mut lines = Vec::from_iter(claims.range.map(|interval| format!("within {}", interval.text(y))));
    lines.extend(claims.symmetry.iter().map(ToString::to_string));
    lines.extend(claims.monotonic.iter().map(|(interval, direction)| format!("{direction} {}", interval.text(x))));
    lines.extend(claims.exact.iter().map(|it| format!("{} gives {} {:?}", it.input, it.result, it.open_signs)));
    lines.extend(typed.hard_cases.iter().filter(|_| method != Method::Exhaustive).map(|input| format!("hard {input}")));
    lines
}

/// Whether a range shares some input with a record of `region`.
pub fn overlaps(function: &Function, ty: Type, tier: Tier, region: &Region, range: &NamedRange) -> bool {
    function.domain_of(ty, tier).arguments.intersect(region).and_then(|open| open.intersect(&range.region)).is_some()
}

/// How a record notes that no judged input lay in a range.
pub fn emptiness(range: &NamedRange) -> String {
    emptiness_of(&range.region.text(), range.terms.key())
}

/// The same, for a range as a record stores it.
pub fn emptiness_of(over: &str, terms: Option<Hash>) -> String {
    terms.map_or(over.to_owned(), |key| format!("{over} on {}", String::from(key)))
}

impl Record {
    /// Whether no input that it judged lay in a range.
    pub fn has_none_in(&self, range: &NamedRange) -> bool {
        self.empty_ranges.contains(&emptiness(range))
    }
}

/// The regions at whose edges an exhaustive run cuts its inputs into cells, with that of its close-up first.
pub fn cuts(function: &Function, ty: Type, limit: Option<&Region>, ranges: &[NamedRange]) -> Vec<Region> {
    let typed = function.of(ty);
    let monotonic = typed.claims.monotonic.iter().map(|&(interval, _)| typed.inputs.with(0, interval));
    let further = ranges.iter().flat_map(|range| [&range.region].into_iter().chain(range.terms.regions()));
    let stated =
        typed.stated_regions().cloned().chain(monotonic).chain(further.filter(|&it| *it != typed.inputs).cloned());
    [function.close_up(ty, limit)].into_iter().chain(stated).unique().collect()
}
