//! `list`: what there is to measure.

use anyhow::Result;
use itertools::Itertools;
use serde_json::json;

use super::Status;
use super::output::{Table, print};
use crate::workspace::{Selection, Workspace};

pub fn list(workspace: &Workspace, selection: &Selection, json: bool) -> Result<Status> {
    let offers = workspace.offers(selection)?;
    let (mut values, mut rows) = (Vec::new(), Vec::new());
    for offers in offers.chunk_by(|a, b| a.0.name() == b.0.name()) {
        let function = offers[0].0;
        let types = offers.iter().map(|(_, offer)| offer.ty).sorted().dedup().collect_vec();
        let tiers = offers.iter().map(|(_, offer)| offer.tier).sorted().dedup().collect_vec();
        rows.push([
            function.name().to_owned(),
            types.iter().join(" "),
            tiers.iter().join(" "),
            function.summary.clone(),
        ]);
        values.push(json!({
            "name": function.name(),
            "aliases": function.catalog.aliases,
            "family": function.family,
            "summary": function.summary,
            "arguments": function.arguments,
            "types": types,
            "tiers": tiers,
        }));
    }
    print(json, &values, || Table { header: ["function", "types", "tiers", "summary"], rows }.text())
}
