//! What targets were found to lack, and its file: `DATA/unsupported/TARGET.json`.

use std::fmt;
use std::path::Path;

use anyhow::Result;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::format_1::with_fields;
use crate::catalog::{FunctionName, Identity, Tier};
use crate::number::Type;
use crate::support::files::{self, Source};

const FORMAT: u32 = 1;

/// What a target, when asked, turned out not to have.
#[derive(Clone, Debug, PartialEq)]
pub struct Unsupported {
    pub function: FunctionName,
    pub target: Identity,
    pub ty: Type,
    pub tier: Tier,
    pub reason: String,
}

impl Unsupported {
    /// A target's file holds each of these at most once, in this order.
    pub(super) fn key(&self) -> (FunctionName, Tier, Type) {
        (self.function, self.tier, self.ty)
    }
}

impl fmt::Display for Unsupported {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { function, target, ty, tier, reason } = self;
        write!(f, "{function} {ty} {tier} is unsupported on {}: {reason}", target.name)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    format: u32,
    target: Identity,
    unsupported: Vec<Line>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Line {
    function: FunctionName,
    tier: Tier,
    types: Vec<Type>,
    reason: String,
}

pub fn parse(path: &Path, source: &Source) -> Result<Vec<Unsupported>> {
    let File { target, unsupported, .. } = source.versioned_json(FORMAT)?;
    let target = with_fields(target);
    let home = format!("{}.json", target.name);
    if !path.ends_with(&home) {
        return Err(source.blame_text("\"target\"", format!("what it holds belongs in {home}")));
    }
    let expand = |Line { function, tier, types, reason }| {
        let target = &target;
        types.into_iter().map(move |ty| Unsupported {
            function,
            target: target.clone(),
            ty,
            tier,
            reason: reason.clone(),
        })
    };
    Ok(unsupported.into_iter().flat_map(expand).collect())
}

/// Of two for one implementation, the first stands.
pub fn write(path: &Path, target: &Identity, gaps: &[Unsupported]) -> Result<()> {
    let gaps = gaps.iter().unique_by(|gap| gap.key()).sorted_by_key(|gap| gap.key()).collect_vec();
    let alike = gaps.chunk_by(|a, b| (a.function, a.tier, &a.reason) == (b.function, b.tier, &b.reason));
    let lines = alike.map(|alike| {
        let Unsupported { function, tier, reason, .. } = alike[0].clone();
        Line { function, tier, types: alike.iter().map(|gap| gap.ty).collect(), reason }
    });
    let file = File { format: FORMAT, target: target.clone(), unsupported: lines.collect() };
    files::write_whole(path, files::to_json(&file)?.as_bytes())
}
