//! The stored proofs, `DATA/proofs/FUNCTION.json`, and how they stand beside the records.

use std::path::{Path, PathBuf};

use anyhow::Result;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{Entry, FORMAT, read_versioned};
use crate::catalog::Function;
use crate::number::{Figure, Interval, Type};
use crate::prove::{Kernel, Proof};
use crate::support::files::{self, MEBIBYTE, Source};
use crate::support::git;

const FOLDER: &str = "proofs";

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    format: u32,
    proofs: Vec<Proof>,
}

/// An error that a record holds, and that the kernel still has.
#[derive(Clone, Copy)]
pub struct Found {
    pub input: u64,
    /// A wrong special value counts as infinite.
    pub ulp: Figure,
}

pub fn load(data: &Path) -> Result<Vec<Proof>> {
    let paths = files::find(&data.join(FOLDER), 1, "json")?;
    paths.iter().map(|path| parse(path, &Source::read(path, MEBIBYTE)?)).flatten_ok().collect()
}

pub fn load_at(revision: &str, data: &Path) -> Result<Vec<Proof>> {
    git::json_files(revision, data, FOLDER)?.iter().map(|(path, source)| parse(path, source)).flatten_ok().collect()
}

/// Has each search start where the function's proofs are tightest, and look at each of their cases on its own.
pub fn guide_searches(data: &Path, functions: &mut [Function]) -> Result<()> {
    for proof in load(data)? {
        let function = functions.iter_mut().find(|function| function.name == proof.function);
        let Some(typed) = function.and_then(|function| function.typed.get_mut(&Type::F64)) else { continue };
        typed.search_from.extend(proof.tightest.iter().filter(|input| input.fits(typed.inputs.shape)));
        typed.search_in.extend(proof.cases().iter().map(|case| typed.inputs.with(0, case.inputs)));
    }
    Ok(())
}

/// In place of any earlier proof for its function and tier.
pub fn store(data: &Path, proof: &Proof) -> Result<()> {
    let (path, _lock) = (data.join(home(proof)), files::lock(&data.join(FOLDER))?);
    let stored = if path.exists() { parse(&path, &Source::read(&path, MEBIBYTE)?)? } else { Vec::new() };
    let proofs = stored.into_iter().filter(|it| it.tier != proof.tier).chain([proof.clone()]);
    let file = File { format: FORMAT, proofs: proofs.sorted_by_key(|it| it.tier).collect() };
    files::write_whole(&path, files::to_json(&file)?.as_bytes())
}

fn home(proof: &Proof) -> PathBuf {
    Path::new(FOLDER).join(format!("{}.json", proof.function))
}

fn parse(path: &Path, source: &Source) -> Result<Vec<Proof>> {
    let File { proofs, .. } = read_versioned(source)?;
    match proofs.iter().find(|proof| !path.ends_with(home(proof))) {
        Some(stray) => Err(source.blame_text("\"function\"", format!("that belongs in {}", home(stray).display()))),
        None => Ok(proofs),
    }
}

impl Found {
    /// On every target and range. A stale record counts too, if the kernel still gives its worst result.
    pub fn all(kernel: &Kernel, entries: &[Entry]) -> Vec<Self> {
        let is_of_it =
            |it: &&Entry| (it.function, it.record.ty, it.record.tier) == (kernel.function, Type::F64, kernel.tier);
        let calls = entries.iter().filter(is_of_it).flat_map(|entry| entry.record.figures()).flat_map(|it| {
            let wrong = (it.wrong_special_input, it.wrong_special_result, Figure(f64::INFINITY));
            [(it.worst_input, it.worst_result, it.max_ulp), wrong]
        });
        let calls = calls.filter_map(|(input, result, ulp)| Some((input?[0], result?[0], ulp)));
        calls
            .filter(|&(input, result, _)| kernel.gives(input, result))
            .map(|(input, _, ulp)| Self { input, ulp })
            .collect()
    }

    /// The bound of a proof that it is above, if there is one.
    pub fn refutes(self, proof: &Proof) -> Option<f64> {
        let ordinal = Type::F64.ordinal(self.input);
        proof.bound_on(Interval { lo: ordinal, hi: ordinal }).filter(|&bound| self.ulp.0 > bound)
    }
}
