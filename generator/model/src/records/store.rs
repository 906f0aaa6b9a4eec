//! The records on disk: `DATA/results/TARGET/FUNCTION.json`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result, anyhow, bail};
use itertools::Itertools;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::code::{self, Codes};
use super::validation::validate;
use super::{Entry, Record, Unsupported, format_1, packing, unsupported};
use crate::catalog::{Function, FunctionName, Identity, Key, TargetName};
use crate::support::files::{self, MEBIBYTE, Source};
use crate::support::{Hash, git, names};

const FORMAT: u32 = 2;
const LARGEST_FILE: u64 = 64 * MEBIBYTE;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    format: u32,
    function: FunctionName,
    target: Identity,
    records: Vec<Record>,
}

pub struct Store<'a> {
    data: PathBuf,
    results: PathBuf,
    /// Every record is checked against its function as it is read.
    functions: HashMap<FunctionName, &'a Function>,
}

/// A file of the store that cannot be read.
pub struct Damage {
    pub path: PathBuf,
    cause: Error,
}

impl Damage {
    pub fn into_error(self) -> Error {
        anyhow!(
            "{:#}\nRestore or remove that file. Or measure its function again with --force, which keeps a copy of it.",
            self.cause
        )
    }

    /// Gives the file a name that the store does not read, and returns that.
    pub fn set_aside(&self) -> Result<PathBuf> {
        let copy =
            (1..).map(|count| self.path.with_added_extension(format!("damaged-{count}"))).find(|it| !it.exists());
        let copy = copy.expect("some name is free");
        std::fs::rename(&self.path, &copy).with_context(|| format!("cannot rename {}", self.path.display()))?;
        Ok(copy)
    }
}

fn read_codes(path: &Path) -> Result<Codes> {
    Codes::parse(&Source::read(path, LARGEST_FILE)?)
}

/// A record of format 1 has its own.
fn add_codes(entries: &mut [Entry], path: &Path, codes: &Codes) {
    for entry in entries.iter_mut().filter(|entry| path.file_stem() == Some(entry.target.name.as_str().as_ref())) {
        entry.code = entry.code.take().or_else(|| codes.of(entry));
    }
}

/// That of the target whose records a data folder has under this name, if it has any that can be read.
pub fn description_under(data: &Path, name: &TargetName) -> Option<String> {
    #[derive(Deserialize)]
    struct Head {
        target: Identity,
    }
    let paths = files::find(&data.join("results").join(name.as_str()), 1, "json").ok()?;
    let head = paths.iter().find_map(|path| Source::read(path, LARGEST_FILE).ok()?.json::<Head>().ok())?;
    Some(head.target.description)
}

impl<'a> Store<'a> {
    pub fn new(data: &Path, functions: impl IntoIterator<Item = &'a Function>) -> Self {
        let functions = functions.into_iter().map(|function| (function.name, function)).collect();
        Self { data: data.to_owned(), results: data.join("results"), functions }
    }

    /// The data folder.
    pub fn folder(&self) -> &Path {
        &self.data
    }

    /// Every record, by target, function, type and tier.
    pub fn load(&self) -> Result<Vec<Entry>> {
        let (entries, damaged) = self.load_readable()?;
        damaged.into_iter().next().map_or(Ok(entries), |damage| Err(damage.into_error()))
    }

    /// The same, beside the files that cannot be read.
    pub fn load_readable(&self) -> Result<(Vec<Entry>, Vec<Damage>)> {
        let read = |path: PathBuf| self.read(&path).map_err(|cause| Damage { path, cause });
        let files: Vec<_> = files::find(&self.results, 2, "json")?.into_par_iter().map(read).collect();
        let (mut entries, mut damaged): (Vec<_>, Vec<_>) = files.into_iter().flatten_ok().partition_result();
        for path in files::find(&self.data.join(code::FOLDER), 1, "json")? {
            match read_codes(&path) {
                Ok(codes) => add_codes(&mut entries, &path, &codes),
                Err(cause) => damaged.push(Damage { path, cause }),
            }
        }
        let gaps = files::find(&self.data.join("unsupported"), 1, "json")?.into_iter();
        damaged.extend(gaps.filter_map(|path| self.read_gaps(&path).err().map(|cause| Damage { path, cause })));
        Ok((entries, damaged))
    }

    /// The files that storing a record would read and write.
    pub fn files_of(&self, key: Key) -> [PathBuf; 3] {
        let records = self.results.join(key.target.as_str()).join(format!("{}.json", key.function));
        [records, self.gaps_file(key.target), self.data.join(code::FOLDER).join(format!("{}.json", key.target))]
    }

    fn gaps_file(&self, target: &TargetName) -> PathBuf {
        self.data.join("unsupported").join(format!("{target}.json"))
    }

    /// The records of another data folder or, if there is no such folder, of this one at a git revision.
    pub fn load_from(&self, place: &str) -> Result<Vec<Entry>> {
        if Path::new(place).is_dir() || Path::new(place) == self.data {
            return Store::new(place.as_ref(), self.functions.values().copied()).load();
        }
        let files = git::json_files(place, &self.data, "results")?;
        let mut entries: Vec<_> =
            files.iter().map(|(path, source)| self.parse(path, source)).flatten_ok().try_collect()?;
        for (path, source) in git::json_files(place, &self.data, code::FOLDER)? {
            add_codes(&mut entries, &path, &Codes::parse(&source)?);
        }
        Ok(entries)
    }

    /// Rewrites in today's format each older file whose records are all wanted, with what `complete` adds to them.
    pub fn migrate(
        &self,
        is_wanted: impl Fn(Key) -> bool + Sync,
        complete: impl Fn(&Function, &mut Record) + Sync,
    ) -> Result<()> {
        let older = |path: &PathBuf| {
            let source =
                Source::read(path, LARGEST_FILE).ok().filter(|it| it.format().is_ok_and(|it| it == Some(1)))?;
            let (count, mut entries) =
                (format_1::parse::<File>(&source).ok()?.1.len(), self.parse(path, &source).ok()?);
            (entries.len() == count && entries.iter().all(|entry| is_wanted(entry.key()))).then_some(())?;
            entries.iter_mut().for_each(|entry| complete(self.functions[&entry.function], &mut entry.record));
            Some(entries)
        };
        let _lock = self.results.exists().then(|| files::lock(&self.results)).transpose()?;
        let files: Vec<_> = files::find(&self.results, 2, "json")?.par_iter().filter_map(older).collect();
        files.into_iter().filter(|entries| !entries.is_empty()).try_for_each(|entries| self.write(entries))
    }

    /// Stores a record, unless a stronger one for the same outputs is there, and returns the one that stands.
    /// `outdated` is the output hash of a stored record that is known not to hold any longer.
    pub fn save(&self, new: Entry, outdated: Option<Hash>) -> Result<Entry> {
        self.function(new.function)?;
        let _lock = files::lock(&self.results)?;
        let [path, _, codes] = self.files_of(new.key());
        let mut stored = if path.exists() { self.read(&path)? } else { Vec::new() };
        if codes.exists() {
            add_codes(&mut stored, &codes, &read_codes(&codes)?);
        }
        // Two libraries that are first measured at the same time may both have found the name free.
        if let Some(old) =
            stored.first().filter(|old| new.target.is_users && old.target.description != new.target.description)
        {
            bail!("{} holds the records of \"{}\": measure again", path.display(), old.target.description);
        }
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
        self.write([Entry { target, ..new.clone() }].into_iter().chain(others).collect())?;
        let key = (new.function, new.record.tier, new.record.ty);
        self.update_gaps(&new.target, |gaps| gaps.retain(|gap| gap.key() != key))?;
        Ok(new)
    }

    /// The records of one file, under the first one's identity. Their code is written first, since it names their answers.
    fn write(&self, entries: Vec<Entry>) -> Result<()> {
        let ([path, _, codes_path], Entry { function, target, .. }) =
            (self.files_of(entries[0].key()), entries[0].clone());
        if entries.iter().any(|entry| entry.code.is_some()) {
            let mut codes = if codes_path.exists() { read_codes(&codes_path)? } else { Codes::default() };
            entries.iter().for_each(|entry| codes.add(entry));
            codes.write(&codes_path)?;
        }
        let records = entries.into_iter().map(|entry| entry.record).sorted_by(|a, b| a.key().cmp(&b.key())).collect();
        let mut file = serde_json::to_value(File { format: FORMAT, function, target, records })?;
        packing::pack(&mut file);
        files::write_whole(&path, files::to_json(&file)?.as_bytes())
    }

    /// All that the targets were found to lack, by target, function, tier and type.
    pub fn unsupported(&self) -> Result<Vec<Unsupported>> {
        let paths = files::find(&self.data.join("unsupported"), 1, "json")?;
        paths.iter().map(|path| self.read_gaps(path)).flatten_ok().collect()
    }

    pub fn save_unsupported(&self, found: &[Unsupported]) -> Result<()> {
        for (target, new) in found.iter().map(|gap| (&gap.target, gap.clone())).into_group_map() {
            let _lock = files::lock(&self.results)?;
            self.update_gaps(target, |gaps| drop(gaps.splice(..0, new)))?;
        }
        Ok(())
    }

    fn update_gaps(&self, target: &Identity, change: impl FnOnce(&mut Vec<Unsupported>)) -> Result<()> {
        let path = self.gaps_file(&target.name);
        let mut gaps = if path.exists() { self.read_gaps(&path)? } else { Vec::new() };
        change(&mut gaps);
        if gaps.is_empty() && !path.exists() { Ok(()) } else { unsupported::write(&path, target, &gaps) }
    }

    fn read_gaps(&self, path: &Path) -> Result<Vec<Unsupported>> {
        let source = Source::read(path, LARGEST_FILE)?;
        let gaps = unsupported::parse(path, &source)?;
        for Unsupported { function, .. } in &gaps {
            self.function(*function).map_err(|cause| source.blame_text(&format!("\"{function}\""), cause))?;
        }
        Ok(gaps)
    }

    fn read(&self, path: &Path) -> Result<Vec<Entry>> {
        self.parse(path, &Source::read(path, LARGEST_FILE)?)
    }

    /// The records of one file, whose `path` must say what it holds.
    fn parse(&self, path: &Path, source: &Source) -> Result<Vec<Entry>> {
        let (File { function, target, records, .. }, former) = match source.format()? {
            Some(1) => format_1::parse(source)?,
            format => {
                let mut file = source.json_of_format(format, FORMAT)?;
                packing::unpack(&mut file);
                (serde_json::from_value(file).map_err(|error| source.blame_json(&error))?, Vec::new())
            }
        };
        let mut records = records.into_iter().zip(former.iter().map(Some).chain(std::iter::repeat(None))).collect_vec();
        // A function that a formula defined may be gone, or now have other arguments.
        let is_of_nothing = |record: &Record| {
            let is_former = |now: &&Function| record.oracle.as_ref() != Some(&now.oracle.to_string());
            let misfits = |now: &&Function| is_former(now) && validate(record, now, source).is_err();
            record.oracle.is_some() && self.functions.get(&function).is_none_or(misfits)
        };
        if records.extract_if(.., |(record, _)| is_of_nothing(record)).count() > 0 && records.is_empty() {
            return Ok(Vec::new());
        }
        let known = self.function(function).map_err(|cause| source.blame_text("\"function\"", cause))?;
        let home = Path::new(target.name.as_str()).join(format!("{function}.json"));
        if !path.ends_with(&home) {
            return Err(
                source.blame_text("\"function\"", format!("these records belong in results/{}", home.display()))
            );
        }
        if let Some((ty, tier, _)) = records.iter().map(|(record, _)| record.key()).duplicates().next() {
            return Err(source.blame_text(&format!("\"{ty}\""), format!("there are two records for {ty} {tier}")));
        }
        let entry = |(record, former): (Record, Option<&format_1::Keys>)| {
            validate(&record, known, source)?;
            let mut entry = Entry { function, target: target.clone(), record, code: None };
            former.iter().try_for_each(|keys| format_1::complete(&mut entry, keys, known)).map(|()| entry)
        };
        records.into_iter().map(entry).collect()
    }

    pub fn function(&self, name: FunctionName) -> Result<&'a Function> {
        let known = || self.functions.keys().map(|name| &**name).sorted();
        self.functions.get(&name).copied().ok_or_else(|| names::unknown("function", &name, known()))
    }
}
