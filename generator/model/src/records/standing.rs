//! Whether a stored record still holds. `measure`, `check` and all that publishes ask here.
//!
//! A figure is described by three keys: the question that was asked, the code that was run, and its answer.

use super::{Code, Entry, Method, question};
use crate::catalog::{Catalog, Function, NamedRange};
use crate::support::Hash;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Standing {
    /// `None` if its figures hold.
    pub changed: Option<Changed>,
    /// What the spec now asks for beyond them.
    pub lacks: Option<Lack>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Changed {
    /// Its figures mean something else, so it must be measured again.
    Question,
    /// Its answer must be checked again.
    Code,
    /// Only running the function shows this. It must be measured again.
    Answer,
}

/// From the least work to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lack {
    /// Figures for [some named ranges](Standing::missing_ranges), which can be measured on their own.
    Ranges,
    /// Figures for a project's known faults, and for what lies outside them.
    Faults,
    /// Some hard case, claim or file of inputs.
    Cases,
}

impl Standing {
    /// By its keys alone. `code` is the key of what would be run now, if the target's name does not tell.
    pub fn of(function: &Function, entry: &Entry, code: Option<Hash>) -> Self {
        let Entry { target, record, .. } = entry;
        let has_a_key = target.is_users || record.tier.is_ours();
        let is_same_code = code.is_some_and(|key| key != Code::UNKNOWN) && entry.code.as_ref().map(|it| it.key) == code;
        let changed = match () {
            () if record.question != question::key(function, record.ty, record.tier, &target.name) => {
                Some(Changed::Question)
            }
            () => (has_a_key && !is_same_code).then_some(Changed::Code),
        };

        let mut files = function.of(record.ty).given.iter().filter(|_| record.all.method != Method::Exhaustive);
        let lacks_cases = record.cases != question::cases(function, record.ty, record.all.method)
            || files.any(|file| !record.input_hashes.contains(&file.hash));
        let ranges = Self::missing_ranges(function, entry).into_iter();
        let lacks = ranges.map(|range| if range.role.is_of_faults() { Lack::Faults } else { Lack::Ranges });
        Self { changed, lacks: lacks.chain(lacks_cases.then_some(Lack::Cases)).max() }
    }

    pub fn holds(self) -> bool {
        self.changed.is_none()
    }

    pub fn missing_ranges<'a>(function: &'a Function, Entry { record, .. }: &Entry) -> Vec<&'a NamedRange> {
        let region = record.region(function).expect("a record is validated as it is read");
        let mut ranges = question::ranges(function, record.ty, record.tier, &region);
        ranges.retain(|range| {
            let over = range.region.text();
            !record.empty_ranges.contains(&over)
                && !record.ranges.iter().any(|it| (&it.name, &it.over) == (&range.name, &over))
        });
        ranges
    }
}

impl Changed {
    pub fn reason(self) -> &'static str {
        match self {
            Self::Question => "its formula or its domain has changed, or ulpgen now calls it or judges it otherwise",
            Self::Code => "its code has changed",
            Self::Answer => "the function's outputs have changed",
        }
    }
}

/// The present key of the kernel of ulpwise that a record is of, on its target. No machine needs that target for it.
pub fn kernel_key(catalog: &Catalog, entry: &Entry) -> Option<Hash> {
    let keys = catalog.implementation_of(entry.key())?.kernel?.code?;
    Some(keys.on(catalog.target_of(&entry.target.name).map(|target| target.driver)))
}
