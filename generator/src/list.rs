//! `list`: what there is to measure.

use anyhow::Result;
use itertools::Itertools;
use serde_json::json;

use crate::output::{Status, Table, print};
use crate::selection::Selection;
use model::catalog::Tier;

pub fn list(selection: &Selection, json: bool) -> Result<Status> {
    let (mut values, mut rows) = (Vec::new(), Vec::new());
    for function in selection.functions() {
        let all = selection.workspace.built_in(function).collect_vec();
        let selected = all.iter().filter(|it| selection.wants(it.ty, it.tier)).collect_vec();
        let mut types = selected.iter().map(|it| it.ty).sorted().dedup().collect_vec();
        let tiers = selected.iter().map(|it| it.tier).sorted().dedup().collect_vec();
        // No built-in library has it, but another can still be measured as it.
        if all.is_empty() {
            types.extend(function.types().filter(|&ty| selection.wants(ty, Tier::Platform)));
        }
        if types.is_empty() {
            continue;
        }
        rows.push([
            function.name.to_string(),
            types.iter().join(" "),
            tiers.iter().join(" "),
            function.summary.clone(),
        ]);
        values.push(json!({
            "name": function.name,
            "aliases": function.names.aliases,
            "family": function.family,
            "summary": function.summary,
            "arguments": function.arguments,
            "types": types,
            "tiers": tiers,
        }));
    }
    print(json, &values, || Table { header: ["function", "types", "tiers", "summary"], rows }.text())
}
