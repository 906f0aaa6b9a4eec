//! The stored proofs, `DATA/proofs/FUNCTION.json`, and how they stand beside the records.

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::Result;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::Entry;
use crate::catalog::{Function, FunctionName, Tier};
use crate::number::{Figure, Interval, Row, Type};
use crate::support::Hash;
use crate::support::files::{self, MEBIBYTE, Source};
use crate::support::git;

const FOLDER: &str = "proofs";
const FORMAT: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Proof {
    pub function: FunctionName,
    pub tier: Tier,
    pub kernel_hash: Hash,
    pub hints_hash: Hash,
    pub tools: Tools,
    /// Of the first argument. It says nothing of any other input, or of a second argument that is not finite.
    #[serde(with = "as_text")]
    pub inputs: Interval,
    pub theorem: Theorem,
    /// Where an error bound has least to spare.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tightest: Vec<Row>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Theorem {
    /// Of `accurate`.
    ErrorBound(Vec<Case>),
    /// Of `nearest`, which has so many: the exact value is between the two numbers that each one rounds.
    RoundingTests(usize),
}

/// Their names and versions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tools(pub [String; 2]);

impl fmt::Display for Tools {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0.join(" and "))
    }
}

/// A claim: that on these inputs the error is at most so many ULP.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    #[serde(with = "as_text")]
    pub inputs: Interval,
    pub ulp: f64,
}

impl Proof {
    pub fn covers_every_finite_input(&self) -> bool {
        self.inputs == Interval::finite(Type::F64)
    }

    pub fn cases(&self) -> &[Case] {
        if let Theorem::ErrorBound(cases) = &self.theorem { cases } else { &[] }
    }

    /// The least bound in ULP that its cases give for all of these inputs, if they cover them.
    pub fn bound_on(&self, inputs: Interval) -> Option<f64> {
        let covers = |&ulp: &f64| {
            let within = self.cases().iter().filter(|case| case.ulp <= ulp).map(|case| case.inputs);
            let reach = |next, case: Interval| if case.contains(next) { case.hi + 1 } else { next };
            within.sorted_by_key(|case| case.lo).fold(inputs.lo, reach) > inputs.hi
        };
        self.cases().iter().map(|case| case.ulp).filter(covers).reduce(f64::min)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    format: u32,
    proofs: Vec<Proof>,
}

/// An error that a record holds.
#[derive(Clone, Copy)]
pub struct Found {
    pub input: Row,
    pub result: u64,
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
        let Some(typed) = function.filter(|it| it.has_type(Type::F64)).map(|it| it.of_mut(Type::F64)) else { continue };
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
    let File { proofs, .. } = source.versioned_json(FORMAT)?;
    if let Some(proof) = proofs.iter().find(|it| !it.cases().is_empty() && it.bound_on(it.inputs).is_none()) {
        return Err(source.blame_text("\"error_bound\"", format!("the cases of `{}` leave a gap", proof.function)));
    }
    match proofs.iter().find(|proof| !path.ends_with(home(proof))) {
        Some(stray) => Err(source.blame_text("\"function\"", format!("that belongs in {}", home(stray).display()))),
        None => Ok(proofs),
    }
}

impl Found {
    /// In the records of a proof's kernel, on every target and range.
    pub fn all(proof: &Proof, entries: &[Entry]) -> Vec<Self> {
        let is_of_it =
            |it: &&Entry| (it.function, it.record.ty, it.record.tier) == (proof.function, Type::F64, proof.tier);
        let calls = entries.iter().filter(is_of_it).flat_map(|entry| entry.record.figures()).flat_map(|it| {
            let wrong = (it.wrong_special_input, it.wrong_special_result, Figure(f64::INFINITY));
            [(it.worst_input, it.worst_result, it.max_ulp), wrong]
        });
        calls.filter_map(|(input, result, ulp)| Some(Self { input: input?, result: result?[0], ulp })).collect()
    }

    /// The bound of a proof that it is above, if there is one.
    pub fn refutes(self, proof: &Proof) -> Option<f64> {
        let ordinal = Type::F64.ordinal(self.input[0]);
        proof.bound_on(Interval { lo: ordinal, hi: ordinal }).filter(|&bound| self.ulp.0 > bound)
    }
}

/// An interval of `f64` as `LO..HI`, for serde.
mod as_text {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    use crate::number::{Interval, Type};

    pub fn serialize<S: Serializer>(interval: &Interval, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&interval.text(Type::F64))
    }

    pub fn deserialize<'a, D: Deserializer<'a>>(deserializer: D) -> Result<Interval, D::Error> {
        Interval::parse(Type::F64, &String::deserialize(deserializer)?).map_err(D::Error::custom)
    }
}
