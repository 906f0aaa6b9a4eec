//! A record's figures, each with the inputs that it covers.

use anyhow::Result;
use model::catalog::{Function, Implementation};
use model::number::{Domain, Figure, Region};
use model::records::{Entry, Figures, Record};

use super::words;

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
