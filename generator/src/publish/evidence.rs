//! What may be published: the figures of records that still describe the code, each with the inputs that it covers.

use std::collections::HashMap;

use anyhow::{Error, Result, ensure};
use rayon::prelude::*;

use super::words;
use crate::catalog::{Catalog, Function, Implementation};
use crate::measure::keeps_bound;
use crate::number::{Domain, Figure, Region};
use crate::records::{Entry, Figures, Freshness, Method, Record, Staleness, is_of_this_code, pooled};
use crate::target::Subject;

/// One set of a record's figures.
pub struct Evidence<'a> {
    pub function: &'a Function,
    pub entry: &'a Entry,
    pub scope: Scope<'a>,
    /// It says nothing of any other input.
    pub covered: Domain,
    pub figures: &'a Figures,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope<'a> {
    /// All that its tier is measured on.
    Whole,
    Named(&'a str),
    /// The `--range` of its run.
    Confined(&'a str),
    /// A range that has left the spec, whose name may now mean other inputs.
    Former(&'a str),
}

/// A record that is not published.
pub struct LeftOut {
    pub entry: Entry,
    /// Why its code could not be run, if that is the reason.
    pub cause: Option<Error>,
}

/// Those of `entries` that the catalog covers, less the records of code that has since changed.
///
/// `subjects` are what this machine can run of the code that may have. A bound of any other changed code is left out,
/// and so is every record of a user's function that cannot be run.
pub fn publishable(
    catalog: &Catalog,
    mut entries: Vec<Entry>,
    subjects: &[Subject],
    staleness: &Staleness,
) -> Result<(Vec<Entry>, Vec<LeftOut>)> {
    entries.retain(|entry| catalog.covers(entry.key()));
    let by_key: HashMap<_, _> = subjects.iter().map(|subject| (subject.key(), subject)).collect();
    let subject_of = |entry: &Entry, function| {
        let may_have_changed = |it: &&Subject| it.users.is_some() || !is_of_this_code(function, &entry.record, None);
        by_key.get(&entry.key()).copied().filter(may_have_changed)
    };
    let freshness = |entry: &Entry| {
        let function = catalog.function(&entry.function)?;
        let subject = subject_of(entry, function);
        ensure!(subject.is_some() || entry.record.library_hash.is_none(), "measure it again, to say what it calls");
        staleness.of(function, entry, subject)
    };
    let states: Vec<_> = entries.par_iter().map(freshness).collect();

    let (mut current, mut left_out) = (Vec::new(), Vec::new());
    for (entry, freshness) in entries.into_iter().zip(states) {
        let (function, record) = (catalog.function(&entry.function)?, &entry.record);
        let subject = subject_of(&entry, function);
        let is_vouched_for = || record.all.method != Method::Exhaustive || is_of_this_code(function, record, subject);
        let is_current = freshness.and_then(|freshness| match freshness {
            Freshness::Fresh => Ok(true),
            Freshness::CodeChanged | Freshness::FaultsChanged => {
                Ok(is_vouched_for() || subject.map_or(Ok(false), |it| keeps_bound(it, record, staleness))?)
            }
            // Its figures still hold for the ranges that it names. Beside a promise they would pass for the new ones.
            Freshness::SpecChanged => {
                Ok(is_vouched_for() && catalog.implementation_of(entry.key()).is_none_or(|it| it.promise.is_none()))
            }
            Freshness::QuestionChanged | Freshness::ScalarChanged | Freshness::OutputsChanged => Ok(false),
        });
        match is_current {
            Ok(true) => current.push(entry),
            Err(error) if record.library_hash.is_none() => return Err(error),
            _ => left_out.push(LeftOut { entry, cause: is_current.err() }),
        }
    }
    Ok((pooled(catalog, current, |_, _| true), left_out))
}

impl<'a> Evidence<'a> {
    /// The widest comes first.
    pub fn of(function: &'a Function, entry: &'a Entry) -> Result<Vec<Self>> {
        let record = &entry.record;
        let domain = function.domain_of(record.ty, record.tier);
        let within = |scope, region: Region, figures| {
            let covered = Domain { arguments: domain.arguments.intersect(&region)?, result: domain.result };
            Some(Self { function, entry, scope, covered, figures })
        };
        let scope = record.range.as_deref().map_or(Scope::Whole, Scope::Confined);
        let mut all = Vec::from_iter(within(scope, record.region(function)?, &record.all));
        // A range may carry its name only if all of it was open to the run.
        for range in record.ranges.iter().filter(|_| record.range.is_none()) {
            let stored = Region::parse_with_nans(domain.arguments.shape, &range.over)?;
            let mut named = function.of(record.ty).ranges.iter();
            let is_current = named.any(|now| (&now.name, &now.region) == (&range.name, &stored));
            let scope = if is_current { Scope::Named(&range.name) } else { Scope::Former(&range.over) };
            all.extend(within(scope, stored, &range.figures));
        }
        Ok(all)
    }

    pub fn record(&self) -> &'a Record {
        &self.entry.record
    }

    pub fn inputs(&self) -> String {
        words::inputs(self.function, &self.covered)
    }

    /// Whether its tier's own range leaves out some of the named one.
    pub fn is_clipped(&self) -> bool {
        let mut ranges = self.function.of(self.record().ty).ranges.iter();
        let named = ranges.find(|range| self.scope == Scope::Named(&range.name));
        named.is_some_and(|range| self.covered.result.is_some() || self.covered.arguments != range.region)
    }

    /// The normwise error in epsilons, where that is the one that counts.
    pub fn normwise(&self) -> Option<Figure> {
        let error = self.figures.max_normwise.filter(|_| self.function.is_judged_normwise())?;
        Some(self.record().ty.in_epsilons(error))
    }

    /// The error that counts.
    pub fn size(&self) -> Figure {
        self.normwise().unwrap_or(self.figures.max_ulp)
    }

    /// Its place on the function's page. It is made of names alone, so it outlives any change of figure or layout.
    pub fn anchor(&self) -> String {
        let Record { ty, tier, .. } = self.record();
        let range = match self.scope {
            Scope::Whole => String::new(),
            Scope::Named(name) => format!("--{}", fragment(name, ' ')),
            Scope::Confined(range) => format!("--only--{}", fragment(&range.replace(' ', ""), '-')),
            Scope::Former(range) => format!("--over--{}", fragment(&range.replace(' ', ""), '-')),
        };
        format!("{ty}-{tier}-{}{range}", fragment(self.entry.target.name.as_str(), '-'))
    }
}

pub fn promise_anchor(implementation: &Implementation) -> String {
    let variant = implementation.variant.iter().map(|variant| format!("--{}", fragment(variant.as_str(), '-')));
    format!("{}-{}-promise{}", implementation.tier, implementation.ty, variant.collect::<String>())
}

/// Text that needs no quoting in an address, with `dash` written as one. No two texts give the same.
fn fragment(text: &str, dash: char) -> String {
    let spell = |byte: u8| match char::from(byte) {
        c if c == dash => "-".to_owned(),
        c if c.is_ascii_alphanumeric() || c == '.' => c.to_string(),
        _ => format!("_{byte:02x}"),
    };
    text.bytes().map(spell).collect()
}
