//! `DATA/code/TARGET.json`: which code gave each of a target's answers. A change of code that leaves the answers as they
//! were changes this file alone.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{Code, Entry, Footprint};
use crate::catalog::{FunctionName, Tier};
use crate::number::Type;
use crate::support::Hash;
use crate::support::files::{self, Source};

pub const FOLDER: &str = "code";
const FORMAT: u32 = 1;

type RecordName = (FunctionName, Type, Tier, Option<String>);

/// For each record, an output hash and the code that gave it.
#[derive(Default)]
pub struct Codes(BTreeMap<RecordName, (Hash, Code)>);

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    format: u32,
    records: Vec<Line>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    footprints: Vec<Footprint>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Line {
    function: FunctionName,
    #[serde(rename = "type")]
    ty: Type,
    tier: Tier,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    range: Option<String>,
    code: Hash,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    on_avx2: Option<Hash>,
    answer: Hash,
    /// Its place among the file's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    footprint: Option<usize>,
}

fn name(Entry { function, record, .. }: &Entry) -> RecordName {
    (*function, record.ty, record.tier, record.range.clone())
}

impl Codes {
    pub fn parse(source: &Source) -> Result<Self> {
        let File { records, footprints, .. } = source.versioned_json(FORMAT)?;
        let line = |Line { function, ty, tier, range, code, on_avx2, answer, footprint }| {
            let footprint = footprint.and_then(|place| footprints.get(place)).cloned();
            ((function, ty, tier, range), (answer, Code { key: code, on_avx2, footprint }))
        };
        Ok(Self(records.into_iter().map(line).collect()))
    }

    /// `None` for a record with another answer, as one that was copied in or restored may have.
    pub fn of(&self, entry: &Entry) -> Option<Code> {
        self.0.get(&name(entry)).filter(|(answer, _)| *answer == entry.record.output_hash).map(|(_, code)| code.clone())
    }

    pub fn add(&mut self, entry: &Entry) {
        self.0.extend(entry.code.clone().map(|code| (name(entry), (entry.record.output_hash, code))));
    }

    pub fn write(self, path: &Path) -> Result<()> {
        let mut footprints: Vec<Footprint> = Vec::new();
        let mut place = |new: Footprint| {
            footprints.iter().position(|old| *old == new).unwrap_or_else(|| {
                footprints.push(new);
                footprints.len() - 1
            })
        };
        let line = |((function, ty, tier, range), (answer, Code { key, on_avx2, footprint })): (RecordName, _)| Line {
            function,
            ty,
            tier,
            range,
            code: key,
            on_avx2,
            answer,
            footprint: footprint.map(&mut place),
        };
        let records = self.0.into_iter().map(line).collect_vec();
        files::write_whole(path, files::to_json(&File { format: FORMAT, records, footprints })?.as_bytes())
    }
}
