//! All that a site shows, arranged so that any cell can be looked up.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::PathBuf;

use anyhow::Result;
use itertools::Itertools;

use super::known_targets::{Known, known_targets};
use super::libraries::{self, Listed, Variant};
use crate::catalog::{Catalog, Function, FunctionName, Implementation, Library, TEXTBOOK, TargetName, Tier};
use crate::number::Type;
use crate::publish::{Edition, Evidence, Proved};
use crate::records::{Entry, Store, Unsupported};
use crate::speed::record::{self as timings, Run};
use crate::support::names::starts_with_words;

pub const MEASURED: &str = "measured";
pub const NOT_MEASURED: &str = "not measured";
pub const UNSUPPORTED: &str = "unsupported";

pub struct Contents<'a> {
    pub catalog: &'a Catalog,
    pub edition: &'a Edition,
    /// The data folder.
    pub data: PathBuf,
    pub targets: Vec<Known<'a>>,
    pub libraries: Vec<Listed>,
    pub runs: Vec<Run>,
    pub proofs: Vec<Proved<'a>>,
    /// The stored records that are not published.
    stale: Vec<Entry>,
    evidence: HashMap<Key, Vec<Evidence<'a>>>,
    gaps: HashMap<Key, String>,
}

/// A function, a type, a tier, and a place in `targets`.
type Key = (FunctionName, Type, Tier, usize);

/// One tier on one target.
#[derive(Clone, Copy)]
pub struct Column<'a> {
    pub tier: Tier,
    pub target: &'a Known<'a>,
}

pub enum Status<'a> {
    /// The widest figure comes first.
    Measured(&'a [Evidence<'a>]),
    Unsupported(&'a str),
    /// The way in which ulpgen calls the library cannot carry it, which says nothing of the library.
    NotAsked(&'a str),
    NotMeasured,
}

impl<'a> Contents<'a> {
    pub fn new(catalog: &'a Catalog, store: &Store, edition: &'a Edition, entries: &'a [Entry]) -> Result<Self> {
        let mut unsupported = store.unsupported()?;
        unsupported.retain(|gap| !catalog.is_project() || catalog.targets.iter().any(|it| it.name == gap.target.name));
        let targets = known_targets(catalog, entries, &unsupported);
        let places: BTreeMap<_, _> = targets.iter().map(|it| (it.identity.name.clone(), it.place)).collect();

        let mut evidence: HashMap<_, Vec<_>> = HashMap::new();
        for entry in entries.iter().sorted_by_key(|entry| entry.record.key()) {
            let function = catalog.function(&entry.function)?;
            let key = (function.name, entry.record.ty, entry.record.tier, places[&entry.target.name]);
            evidence.entry(key).or_default().extend(Evidence::of(function, entry)?);
        }
        let gap =
            |Unsupported { function, target, ty, tier, reason }| ((function, ty, tier, places[&target.name]), reason);
        let runs = if catalog.is_project() { Vec::new() } else { timings::load(store.folder())? };
        let (data, gaps) = (store.folder().to_owned(), unsupported.into_iter().map(gap).collect());
        let published: HashSet<_> = entries.iter().map(|entry| (entry.key(), &entry.record.range)).collect();
        let mut stale = store.load()?;
        let proofs = Proved::all(catalog, &data, &stale)?;
        stale.retain(|entry| catalog.covers(entry.key()) && !published.contains(&(entry.key(), &entry.record.range)));
        let unlisted =
            Self { catalog, edition, data, targets, libraries: Vec::new(), runs, proofs, stale, evidence, gaps };
        Ok(Self { libraries: libraries::list(&unlisted), ..unlisted })
    }

    pub fn is_project(&self) -> bool {
        self.catalog.is_project()
    }

    /// The one that the site describes.
    pub fn library(&self) -> &'a Library {
        self.catalog.main_library()
    }

    /// That library's own implementation in a column, if it has one.
    pub fn own(&self, function: &Function, ty: Type, of: Column) -> Option<&'a Implementation> {
        let mut libraries = self.catalog.own_libraries().iter();
        let library = libraries.find(|library| of.tier.is_ours() || library.targets.contains(of.target.name()))?;
        library.implementation(function.name, ty, of.tier)
    }

    /// The same, on any of a variant's targets.
    pub fn own_in(&self, function: &Function, ty: Type, variant: &Variant) -> Option<&'a Implementation> {
        self.columns_of(variant).find_map(|of| self.own(function, ty, of))
    }

    /// Those of that library's tiers or variants that have the function.
    pub fn own_variants(&self, function: &Function) -> impl Iterator<Item = (&Listed, &Variant)> {
        let has_it = move |variant: &Variant| function.types().any(|ty| self.own_in(function, ty, variant).is_some());
        self.variants().filter(move |(library, variant)| library.is_own && has_it(variant))
    }

    pub fn proved(&self, function: &Function, ty: Type, tier: Tier) -> Option<&Proved<'a>> {
        Proved::find(&self.proofs, function, ty, tier)
    }

    pub fn functions(&self) -> &'a [Function] {
        &self.catalog.functions
    }

    pub fn families(&self) -> impl Iterator<Item = &'a [Function]> {
        self.functions().chunk_by(|a, b| a.family == b.family)
    }

    /// By tier, and then by target.
    pub fn columns(&self) -> impl Iterator<Item = Column<'_>> {
        Tier::all().flat_map(|tier| self.of_tier(tier))
    }

    pub fn of_tier(&self, tier: Tier) -> impl Iterator<Item = Column<'_>> {
        self.targets.iter().filter(move |it| it.tiers.contains(&tier)).map(move |target| Column { tier, target })
    }

    pub fn variants(&self) -> impl Iterator<Item = (&Listed, &Variant)> {
        self.libraries.iter().flat_map(|library| library.variants.iter().map(move |variant| (library, variant)))
    }

    pub fn columns_of<'s>(&'s self, variant: &'s Variant) -> impl Iterator<Item = Column<'s>> {
        variant.places.iter().map(|&place| Column { tier: variant.tier, target: &self.targets[place] })
    }

    /// The widest figure of each function and type that a column has.
    pub fn records<'s>(&'s self, of: Column<'s>) -> impl Iterator<Item = &'s Evidence<'a>> {
        let in_types =
            move |function| Function::types(function).filter_map(move |ty| self.evidence(function, ty, of).first());
        self.functions().iter().flat_map(in_types)
    }

    pub fn target(&self, name: &TargetName) -> Option<&Known<'a>> {
        self.targets.iter().find(|target| target.name() == name)
    }

    pub fn evidence(&self, function: &Function, ty: Type, of: Column) -> &[Evidence<'a>] {
        self.evidence.get(&(function.name, ty, of.tier, of.target.place)).map_or(&[], Vec::as_slice)
    }

    /// Those that its stale records had, since citations link to them. A record of an older definition may have none.
    pub fn stale_anchors(&self, function: &Function) -> Vec<String> {
        let records = self.stale.iter().filter(|entry| entry.function == function.name);
        records.flat_map(|entry| Evidence::of(function, entry).unwrap_or_default()).map(|it| it.anchor()).collect()
    }

    /// `None` where there is nothing to ask of that target, as for a tier that the function lacks.
    pub fn status(&self, function: &Function, ty: Type, of: Column) -> Option<Status<'_>> {
        let evidence = self.evidence(function, ty, of);
        if !evidence.is_empty() {
            return Some(Status::Measured(evidence));
        }
        if let Some(reason) = self.gaps.get(&(function.name, ty, of.tier, of.target.place)) {
            let is_our_limit = is_limit_of_ulpgen(reason, of.target.name());
            return Some(if is_our_limit { Status::NotAsked(reason) } else { Status::Unsupported(reason) });
        }
        let is_expected = match self.library().tiers.contains(&of.tier) {
            true => self.own(function, ty, of).is_some(),
            false => of.target.is_general && ty.is_float(),
        };
        is_expected.then_some(Status::NotMeasured)
    }

    /// Whether the function has a figure in any such column.
    pub fn is_measured_by(&self, function: &Function, is_wanted: impl Fn(Column) -> bool) -> bool {
        self.cells(function).any(|(_, of, status)| is_wanted(of) && matches!(status, Status::Measured(_)))
    }

    /// Each cell of a function that has a status.
    pub fn cells(&self, function: &Function) -> impl Iterator<Item = (Type, Column<'_>, Status<'_>)> {
        let all = function.types().flat_map(|ty| self.columns().map(move |of| (ty, of)));
        all.filter_map(move |(ty, of)| Some((ty, of, self.status(function, ty, of)?)))
    }
}

/// By the stored reason. NumPy's arrays carry every Python library's numbers, and a C library is asked only about the
/// types that its entry has symbols for.
fn is_limit_of_ulpgen(reason: &str, target: &TargetName) -> bool {
    let is_numpys = ["NumPy, whose arrays", "NumPy has no", "Numpy_type"].iter().any(|words| reason.contains(words));
    (is_numpys && !starts_with_words(target.as_str(), "numpy")) || reason == "it has no functions in this type"
}

/// A `platform` tier goes by its target's name alone.
pub fn label(tier: Tier, targets: impl std::fmt::Display) -> String {
    if tier.is_ours() { format!("{tier} on {targets}") } else { targets.to_string() }
}

impl<'a> Column<'a> {
    pub fn all_on(target: &'a Known) -> impl Iterator<Item = Self> {
        target.tiers.iter().map(move |&tier| Self { tier, target })
    }

    /// These grow in number with each version and CPU, so their details have a page of their own.
    pub fn is_other_library(self) -> bool {
        !self.tier.is_ours() && (self.target.optional.is_some() || self.target.name().as_str() == TEXTBOOK)
    }
}

impl<'a> Status<'a> {
    /// The target's words, if it has the function and cannot run it on the CPU that it was asked on.
    pub fn missing_hardware(&self) -> Option<&'a str> {
        if let Self::Unsupported(reason) = *self { reason.starts_with("it needs ").then_some(reason) } else { None }
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Measured(_) => MEASURED,
            Self::Unsupported(_) => UNSUPPORTED,
            Self::NotAsked(_) | Self::NotMeasured => NOT_MEASURED,
        }
    }
}
