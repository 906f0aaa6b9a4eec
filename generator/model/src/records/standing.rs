//! Whether a stored record still holds. `measure`, `check` and all that publishes ask here.
//!
//! A figure is described by three keys: the question that was asked, the code that was run, and its answer.

use super::{Code, Entry, Method, Record, question};
use crate::catalog::{Catalog, Function, NamedRange, Role};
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
    /// Figures on which no promise rests, or today's name for some that it has.
    Extras,
    /// Figures for [some named ranges](Standing::missing_ranges), which can be measured on their own.
    Ranges,
    /// Figures for a project's known faults, and for what lies outside them.
    Faults,
    /// Some hard case, claim or file of inputs.
    Cases,
}

impl Standing {
    /// By its keys alone. `ranges` are those that it is to have figures for.
    pub fn of(function: &Function, entry: &Entry, code: Option<Hash>, ranges: &[NamedRange]) -> Self {
        let record = &entry.record;
        let mut files = function.of(record.ty).given.iter().filter(|_| record.all.method != Method::Exhaustive);
        let lacks_cases = record.cases != question::cases(function, record.ty, record.all.method)
            || files.any(|file| !record.input_hashes.contains(&file.hash));
        let lacks = Self::missing_ranges(function, record, ranges).into_iter().map(|range| match range.role {
            Role::Reported => Lack::Ranges,
            _ if range.role.is_extra() || record.over(function, range).is_some() => Lack::Extras,
            Role::Fault | Role::OutsideFaults => Lack::Faults,
            _ => Lack::Ranges,
        });
        let lacks = lacks.chain(lacks_cases.then_some(Lack::Cases)).max();
        Self { changed: Changed::of(function, entry, code), lacks }
    }

    pub fn holds(self) -> bool {
        self.changed.is_none()
    }

    pub fn missing_ranges<'a>(function: &Function, record: &Record, ranges: &'a [NamedRange]) -> Vec<&'a NamedRange> {
        let region = record.region(function).expect("a record is validated as it is read");
        let is_missing = |range: &&NamedRange| {
            !record.ranges.iter().any(|it| it.is_of(range))
                && !record.has_none_in(range)
                && question::overlaps(function, record.ty, record.tier, &region, range)
        };
        ranges.iter().filter(is_missing).collect()
    }
}

impl Changed {
    /// By a record's keys alone. `code` is the key of what would be run now, if the target's name does not tell.
    pub fn of(function: &Function, entry: &Entry, code: Option<Hash>) -> Option<Self> {
        let Entry { target, record, .. } = entry;
        let has_a_key = (target.is_users && !target.is_from_files) || record.tier.is_ours();
        let is_same_code = code.is_some_and(|key| key != Code::UNKNOWN) && entry.code.as_ref().map(|it| it.key) == code;
        match record.question == question::key(function, record.ty, record.tier, &target.name) {
            true => (has_a_key && !is_same_code).then_some(Self::Code),
            false => Some(Self::Question),
        }
    }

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
