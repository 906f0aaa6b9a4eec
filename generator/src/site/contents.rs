//! All that a site shows, arranged so that any cell can be looked up.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use anyhow::Result;
use itertools::Itertools;

use crate::edition::Edition;
use crate::evidence::Evidence;
use crate::function::{Function, Tier};
use crate::number::Type;
use crate::record::{Entry, Unsupported};
use crate::speed::record::{self as timings, Run};
use crate::target::{Identity, Listed, Target, TargetName, textbook};
use crate::workspace::Workspace;

pub const MEASURED: &str = "measured";
pub const NOT_MEASURED: &str = "not measured";
pub const UNSUPPORTED: &str = "unsupported";

pub struct Contents<'a> {
    pub workspace: &'a Workspace,
    pub edition: &'a Edition,
    /// Our own back ends first, then in the order of `targets.toml`, and last those with no record.
    pub targets: Vec<Known<'a>>,
    pub runs: Vec<Run>,
    evidence: HashMap<Key, Vec<Evidence<'a>>>,
    gaps: HashMap<Key, String>,
}

/// A function, a type, a tier, and a place in `targets`.
type Key = (&'static str, Type, Tier, usize);

/// A target that has records, or could have.
pub struct Known<'a> {
    pub identity: Identity,
    pub listed: Option<&'a Listed>,
    /// Whether it is meant to have every function, unlike one symbol that someone measured.
    pub is_general: bool,
    tiers: BTreeSet<Tier>,
    has_namesake: bool,
    place: usize,
}

/// One tier on one target.
#[derive(Clone, Copy)]
pub struct Implementation<'a> {
    pub tier: Tier,
    pub target: &'a Known<'a>,
}

pub enum Status<'a> {
    /// The widest figure comes first.
    Measured(&'a [Evidence<'a>]),
    Unsupported(&'a str),
    NotMeasured,
}

impl<'a> Contents<'a> {
    pub fn new(workspace: &'a Workspace, edition: &'a Edition, entries: &'a [Entry]) -> Result<Self> {
        let mut unsupported = workspace.store().unsupported()?;
        unsupported.retain(|gap| workspace.project.as_ref().is_none_or(|it| it.target.name == gap.target.name));
        let targets = known_targets(workspace, entries, &unsupported);
        let places: BTreeMap<_, _> = targets.iter().map(|it| (it.identity.name.clone(), it.place)).collect();

        let mut evidence: HashMap<_, Vec<_>> = HashMap::new();
        for entry in entries.iter().sorted_by_key(|entry| entry.record.key()) {
            let function = workspace.function(&entry.function)?;
            let key = (function.name(), entry.record.ty, entry.record.tier, places[&entry.target.name]);
            evidence.entry(key).or_default().extend(Evidence::of(function, entry)?);
        }
        let gaps = unsupported.into_iter().filter_map(|Unsupported { function, target, ty, tier, reason }| {
            Some(((workspace.function(&function).ok()?.name(), ty, tier, places[&target.name]), reason))
        });
        let runs = if workspace.project.is_none() { timings::load(&workspace.data)? } else { Vec::new() };
        Ok(Self { workspace, edition, gaps: gaps.collect(), targets, runs, evidence })
    }

    pub fn is_project(&self) -> bool {
        self.workspace.project.is_some()
    }

    pub fn functions(&self) -> &'a [Function] {
        &self.workspace.functions
    }

    pub fn families(&self) -> impl Iterator<Item = &'a [Function]> {
        self.functions().chunk_by(|a, b| a.family == b.family)
    }

    /// The tiers that this library has itself.
    pub fn own_tiers(&self) -> &'static [Tier] {
        if self.is_project() { &[Tier::Platform] } else { &[Tier::Accurate, Tier::Fast] }
    }

    /// By tier, and then by target.
    pub fn implementations(&self) -> impl Iterator<Item = Implementation<'_>> {
        Tier::ALL.into_iter().flat_map(|tier| self.of_tier(tier))
    }

    pub fn of_tier(&self, tier: Tier) -> impl Iterator<Item = Implementation<'_>> {
        self.targets
            .iter()
            .filter(move |it| it.tiers.contains(&tier))
            .map(move |target| Implementation { tier, target })
    }

    pub fn target(&self, name: &TargetName) -> Option<&Known<'a>> {
        self.targets.iter().find(|target| target.name() == name)
    }

    pub fn evidence(&self, function: &Function, ty: Type, of: Implementation) -> &[Evidence<'a>] {
        self.evidence.get(&(function.name(), ty, of.tier, of.target.place)).map_or(&[], Vec::as_slice)
    }

    /// `None` where there is nothing to ask of that target, as for a tier that the function lacks.
    pub fn status(&self, function: &Function, ty: Type, of: Implementation) -> Option<Status<'_>> {
        let evidence = self.evidence(function, ty, of);
        if !evidence.is_empty() {
            return Some(Status::Measured(evidence));
        }
        if let Some(reason) = self.gaps.get(&(function.name(), ty, of.tier, of.target.place)) {
            return Some(Status::Unsupported(reason));
        }
        let is_expected = match self.own_tiers().contains(&of.tier) {
            true => function.offer(ty, of.tier).is_some(),
            false => of.target.is_general && ty.is_float(),
        };
        is_expected.then_some(Status::NotMeasured)
    }

    pub fn has_other_libraries(&self, function: &Function) -> bool {
        self.cells(function).any(|(_, of, status)| of.is_other_library() && matches!(status, Status::Measured(_)))
    }

    /// Each cell of a function that has a status.
    pub fn cells(&self, function: &Function) -> impl Iterator<Item = (Type, Implementation<'_>, Status<'_>)> {
        let all = function.types().flat_map(|ty| self.implementations().map(move |of| (ty, of)));
        all.filter_map(move |(ty, of)| Some((ty, of, self.status(function, ty, of)?)))
    }
}

/// A `platform` tier goes by its target's name alone.
pub fn label(tier: Tier, targets: impl std::fmt::Display) -> String {
    if tier == Tier::Platform { targets.to_string() } else { format!("{tier} on {targets}") }
}

impl Implementation<'_> {
    /// These grow in number with each version and CPU, so their details have a page of their own.
    pub fn is_other_library(self) -> bool {
        self.tier == Tier::Platform && self.target.listed.is_some()
    }
}

impl Status<'_> {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Measured(_) => MEASURED,
            Self::Unsupported(_) => UNSUPPORTED,
            Self::NotMeasured => NOT_MEASURED,
        }
    }
}

impl Known<'_> {
    pub fn name(&self) -> &TargetName {
        &self.identity.name
    }

    /// Its name without the version and the hardware, unless those tell it from another.
    pub fn short_name(&self) -> &str {
        self.listed.filter(|_| !self.has_namesake).map_or(self.name().as_str(), Listed::name)
    }

    pub fn implementations(&self) -> impl Iterator<Item = Implementation<'_>> {
        self.tiers.iter().map(|&tier| Implementation { tier, target: self })
    }
}

fn known_targets<'a>(workspace: &'a Workspace, entries: &[Entry], gaps: &[Unsupported]) -> Vec<Known<'a>> {
    let mut known: BTreeMap<TargetName, Known> = BTreeMap::new();
    let mut add = |identity: &Identity, tiers: &[Tier], is_general: bool| {
        let target = known.entry(identity.name.clone()).or_insert_with(|| {
            let listed = Listed::of(&workspace.listed, identity);
            let tiers = listed.map_or(&[][..], Listed::tiers).iter().copied().collect();
            Known { identity: identity.clone(), listed, is_general, tiers, has_namesake: false, place: 0 }
        });
        target.tiers.extend(tiers);
        target.identity.emulated = target.identity.emulated.take().or(identity.emulated.clone());
    };
    for Entry { target, record, .. } in entries {
        let is_one_symbol = record.library_hash.is_some() && Listed::of(&workspace.listed, target).is_none();
        let is_narrow = workspace.project.is_none() && (is_one_symbol || target.name.as_str() == textbook::NAME);
        add(target, &[record.tier], !is_narrow);
    }
    gaps.iter().for_each(|gap| add(&gap.target, &[gap.tier], true));

    let back_ends = [Target::Scalar, Target::Avx2, Target::Avx512];
    match &workspace.project {
        Some(project) => add(&project.target, &[Tier::Platform], true),
        None => back_ends.iter().for_each(|it| add(&it.identity(Tier::Accurate), &[Tier::Accurate, Tier::Fast], true)),
    }
    let stored = entries.iter().map(|entry| &entry.target).chain(gaps.iter().map(|gap| &gap.target)).dedup();
    let present: BTreeSet<_> = stored.filter_map(|it| Listed::of(&workspace.listed, it)).map(Listed::name).collect();
    for absent in workspace.listed.iter().filter(|listed| !present.contains(listed.name())) {
        add(&Identity::new(absent.name(), &absent.description), &[], true);
    }

    let order = |target: &Known| {
        let back_end = back_ends.iter().position(|it| it.name() == target.name().as_str());
        let listed = target.listed.and_then(|own| workspace.listed.iter().position(|it| it.name() == own.name()));
        let is_absent = target.listed.is_some_and(|listed| !present.contains(listed.name()));
        (back_end.unwrap_or(back_ends.len()), is_absent, listed, !target.is_general)
    };
    let identities = known.values().filter_map(|target| target.listed).map(Listed::name).counts();
    let has_namesake = |target: &Known| target.listed.is_some_and(|listed| identities[listed.name()] > 1);
    let sorted = known.into_values().sorted_by_key(order).enumerate();
    sorted.map(|(place, target)| Known { place, has_namesake: has_namesake(&target), ..target }).collect()
}
