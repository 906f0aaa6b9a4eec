//! The records on disk: `DATA/results/TARGET/FUNCTION.json`.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use itertools::Itertools;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use ulpwise::registry::{self, FUNCTIONS};

use crate::files::{self, MEBIBYTE, Source};
use crate::function::Tier;
use crate::names;
use crate::number::{Row, Shape, Type};
use crate::record::{Entry, FORMAT, Hash, Record, Unsupported};
use crate::region::{Interval, Region};
use crate::target::Identity;

const LARGEST_FILE: u64 = 64 * MEBIBYTE;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    format: u32,
    function: String,
    target: Identity,
    records: Vec<Record>,
}

/// `DATA/unsupported/TARGET.json`.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct GapFile {
    format: u32,
    target: Identity,
    unsupported: Vec<Gap>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Gap {
    function: String,
    tier: Tier,
    types: Vec<Type>,
    reason: String,
}

pub struct Store {
    gaps: PathBuf,
    folder: PathBuf,
}

impl Store {
    pub fn new(data: &Path) -> Self {
        Self { gaps: data.join("unsupported"), folder: data.join("results") }
    }

    /// Every record, by target, function, type and tier.
    pub fn load(&self) -> Result<Vec<Entry>> {
        let mut entries = Vec::new();
        for path in files::find(&self.folder, 2, "json")? {
            entries.extend(read(&path)?);
        }
        Ok(entries)
    }

    /// Stores a record, unless a stronger one for the same outputs is there, and returns the one that stands.
    /// `outdated` is the output hash of a stored record that is known not to hold any longer.
    pub fn save(&self, new: Entry, outdated: Option<Hash>) -> Result<Entry> {
        ensure!(FUNCTIONS.iter().any(|row| row.name == new.function), "unknown function `{}`", new.function);
        let _lock = files::lock(&self.folder)?;
        let path = self.folder.join(new.target.name.as_str()).join(format!("{}.json", new.function));
        let stored = if path.exists() { read(&path)? } else { Vec::new() };
        let (same, others): (Vec<_>, Vec<_>) = stored.into_iter().partition(|old| old.record.key() == new.record.key());
        let still_holds = |old: &Record| old.fingerprint == new.record.fingerprint && Some(old.output_hash) != outdated;
        if let Some(old) = same.into_iter().next()
            && still_holds(&old.record)
            && old.record.strength() > new.record.strength()
        {
            return Ok(old);
        }
        // A file says that it was emulated for as long as one of its records may have been.
        let emulated = new.target.emulated.clone().or_else(|| others.first()?.target.emulated.clone());
        let target = Identity { emulated, ..new.target.clone() };
        let mut records: Vec<_> = others.into_iter().chain([new.clone()]).map(|entry| entry.record).collect();
        records.sort_by(|a, b| a.key().cmp(&b.key()));
        let file = File { format: FORMAT, function: new.function.clone(), target, records };
        files::write_whole(&path, files::to_json(&file)?.as_bytes())?;
        let cell = (&*new.function, new.record.tier, new.record.ty);
        self.update_gaps(&new.target, |gaps| gaps.retain(|gap| gap.cell() != cell))?;
        Ok(new)
    }

    /// All that the targets were found to lack, by target, function, tier and type.
    pub fn unsupported(&self) -> Result<Vec<Unsupported>> {
        files::find(&self.gaps, 1, "json")?.iter().map(|path| read_gaps(path)).flatten_ok().collect()
    }

    pub fn save_unsupported(&self, found: &[Unsupported]) -> Result<()> {
        for (target, new) in found.iter().map(|gap| (&gap.target, gap.clone())).into_group_map() {
            let _lock = files::lock(&self.folder)?;
            self.update_gaps(target, |gaps| drop(gaps.splice(..0, new)))?;
        }
        Ok(())
    }

    /// Of two gaps for one cell, the first stands.
    fn update_gaps(&self, target: &Identity, change: impl FnOnce(&mut Vec<Unsupported>)) -> Result<()> {
        let path = self.gaps.join(format!("{}.json", target.name));
        let mut gaps = if path.exists() { read_gaps(&path)? } else { Vec::new() };
        change(&mut gaps);
        if gaps.is_empty() && !path.exists() {
            return Ok(());
        }
        let gaps = gaps.iter().unique_by(|gap| gap.cell()).sorted_by_key(|gap| gap.cell()).collect_vec();
        let alike = gaps.chunk_by(|a, b| (&a.function, a.tier, &a.reason) == (&b.function, b.tier, &b.reason));
        let joined = alike.map(|alike| {
            let Unsupported { function, tier, reason, .. } = alike[0].clone();
            Gap { function, tier, types: alike.iter().map(|gap| gap.ty).collect(), reason }
        });
        let file = GapFile { format: FORMAT, target: target.clone(), unsupported: joined.collect() };
        files::write_whole(&path, files::to_json(&file)?.as_bytes())
    }
}

fn read_gaps(path: &Path) -> Result<Vec<Unsupported>> {
    let source = Source::read(path, LARGEST_FILE)?;
    let GapFile { target, unsupported, .. } = read_versioned(&source)?;
    let home = format!("{}.json", target.name);
    if !path.ends_with(&home) {
        return Err(source.blame_text("\"target\"", format!("what it holds belongs in {home}")));
    }
    let mut gaps = Vec::new();
    for Gap { function, tier, types, reason } in unsupported {
        if FUNCTIONS.iter().all(|row| row.name != function) {
            let cause = names::unknown("function", &function, FUNCTIONS.iter().map(|row| row.name));
            return Err(source.blame_text(&format!("\"{function}\""), cause));
        }
        let gap =
            |ty| Unsupported { function: function.clone(), target: target.clone(), ty, tier, reason: reason.clone() };
        gaps.extend(types.into_iter().map(gap));
    }
    Ok(gaps)
}

/// Reads the version first, so that a newer file is not blamed for its new keys.
pub fn read_versioned<T: DeserializeOwned>(source: &Source) -> Result<T> {
    #[derive(Deserialize)]
    struct Version {
        format: Option<u32>,
    }

    match source.json::<Version>()?.format {
        Some(format) if format != FORMAT => {
            Err(source
                .blame_text("\"format\"", format!("it has format {format}, and this ulpgen reads format {FORMAT}")))
        }
        _ => source.json(),
    }
}

fn read(path: &Path) -> Result<Vec<Entry>> {
    parse(path, &Source::read(path, LARGEST_FILE)?)
}

/// The records of one file, whose `path` must say what it holds.
pub fn parse(path: &Path, source: &Source) -> Result<Vec<Entry>> {
    let File { function, target, records, .. } = read_versioned(source)?;
    let Some(row) = FUNCTIONS.iter().find(|row| row.name == function) else {
        let cause = names::unknown("function", &function, FUNCTIONS.iter().map(|row| row.name));
        return Err(source.blame_text("\"function\"", cause));
    };
    let home = Path::new(target.name.as_str()).join(format!("{function}.json"));
    if !path.ends_with(&home) {
        return Err(source.blame_text("\"function\"", format!("these records belong in results/{}", home.display())));
    }
    if let Some((ty, tier, _)) = records.iter().map(Record::key).duplicates().next() {
        return Err(source.blame_text(&format!("\"{ty}\""), format!("there are two records for {ty} {tier}")));
    }
    for record in &records {
        validate(record, row, source)?;
    }
    Ok(records.into_iter().map(|record| Entry { function: function.clone(), target: target.clone(), record }).collect())
}

/// What the JSON's shape cannot say: that every value suits the record's type and function.
fn validate(record: &Record, function: &registry::Function, source: &Source) -> Result<()> {
    let ty = record.ty;
    let has_type = function.accurate.formats().map(Type::of).contains(&ty);
    ensure!(has_type, source.blame_text(&format!("\"{ty}\""), format!("`{}` has no type {ty}", function.name)));
    let [arguments, results] = [function.signature.arguments, function.signature.results].map(|it| Shape::new(it, ty));
    let fits = |row: Option<Row>, shape: Shape| match row {
        Some(row) if !row.fits(shape) => {
            let (len, types) = (shape.len(), shape.iter().dedup().join(", "));
            Err(source.blame_text(&row.hex()[0], format!("expected {len} bit pattern(s) of {types}, found {row}")))
        }
        _ => Ok(()),
    };
    for it in record.figures() {
        let inputs = [it.worst_input, it.wrong_special_input, it.max_absolute_input, it.max_relative_input];
        inputs.into_iter().chain([it.max_normwise_input]).try_for_each(|row| fits(row, arguments))?;
        let outputs = [it.worst_result, it.worst_correct, it.wrong_special_result];
        outputs.into_iter().try_for_each(|row| fits(row, results))?;
        for part in it.worst_parts() {
            fits(Some(part.input), arguments)
                .and(fits(Some(part.result), results))
                .and(fits(Some(part.correct), results))?;
        }
        let is_an_error = it.max_ulp.0 >= 0.0;
        ensure!(is_an_error, source.blame_text("\"max_ulp\"", format!("a `max_ulp` of {ty} is {}", it.max_ulp.0)));
    }
    record.properties.iter().try_for_each(|outcome| fits(outcome.counter_example, arguments))?;
    for text in record.range.iter().chain(record.ranges.iter().map(|range| &range.over)) {
        Region::parse(arguments, text).map_err(|cause| source.blame_text(text, cause))?;
    }
    let close_up = &record.plots.close_up_over;
    let plotted = arguments[arguments.floats().next().unwrap_or(0)];
    Interval::parse(plotted, close_up).map(drop).map_err(|cause| source.blame_text(close_up, cause))
}
