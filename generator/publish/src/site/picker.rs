//! The libraries that a reader can choose to compare, and those that a table starts with.

use std::cmp::Reverse;

use itertools::Itertools;
use model::catalog::{Driver, Runtime};
use serde::Serialize;

use super::contents::Contents;
use super::libraries::Listed;

/// Beside our tiers, so many fit a desktop's screen.
const MOST_FEATURED: usize = 6;

#[derive(Serialize)]
pub struct Choice<'a> {
    #[serde(skip)]
    pub library: &'a Listed,
    #[serde(skip)]
    kind: Kind,
    key: &'a str,
    /// What else an address may call it: any of its targets.
    aliases: Vec<&'a str>,
    label: &'a str,
    /// One that would be empty is left out.
    pub has_column: bool,
    pub is_shown: bool,
}

#[derive(Serialize)]
pub struct Group<'a> {
    title: &'a str,
    choices: Vec<Choice<'a>>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Own,
    C,
    Vector,
    Python,
    Language,
    Device,
}

/// In the order of the columns. `count` is how much a library has to show.
pub fn groups<'a>(contents: &'a Contents, count: impl Fn(&Listed) -> usize) -> Vec<Group<'a>> {
    let counted = contents.libraries.iter().map(|library| (library, count(library))).collect_vec();
    let others = counted.iter().filter(|(library, _)| !library.is_own);
    // Where a featured library has nothing to show, the fullest of the rest takes its place.
    let is_measured = |it: &Listed| contents.columns_of(it).any(|of| contents.measured.records(of).next().is_some());
    let room = others.clone().filter(|(it, _)| it.is_featured && is_measured(it)).count();
    let best = others.filter(|(_, count)| *count > 0).sorted_by_key(|(it, count)| Reverse((it.is_featured, *count)));
    let shown = best.take(room.min(MOST_FEATURED)).map(|(it, _)| &it.key).collect_vec();

    let choices = counted.iter().map(|&(library, count)| {
        let targets = contents.columns_of(library).filter(|_| !library.is_own).map(|of| of.target);
        let names = targets.flat_map(|it| [it.name()].into_iter().chain(it.optional.map(|listed| &listed.name)));
        Choice {
            library,
            kind: Kind::of(contents, library),
            key: &library.key,
            aliases: names.map(|name| name.as_str()).unique().collect(),
            label: &library.name,
            has_column: count > 0,
            is_shown: count > 0 && (library.is_own || shown.contains(&&library.key)),
        }
    });
    let by_kind = choices.sorted_by_key(|it| it.kind).chunk_by(|it| it.kind);
    by_kind
        .into_iter()
        .map(|(kind, choices)| Group { title: kind.title(contents), choices: choices.collect() })
        .collect()
}

impl<'a> Group<'a> {
    pub fn columns(&self) -> impl Iterator<Item = &Choice<'a>> {
        self.choices.iter().filter(|it| it.has_column)
    }
}

impl Kind {
    /// By how it is called.
    fn of(contents: &Contents, library: &Listed) -> Self {
        match contents.columns_of(library).find_map(|of| of.target.optional).map(|target| target.driver) {
            _ if library.is_own => Self::Own,
            Some(Driver::Vendor(_)) => Self::Vector,
            Some(Driver::Program(Runtime::Python)) => Self::Python,
            Some(Driver::Program(_) | Driver::RustStd) => Self::Language,
            Some(Driver::Gpu(..)) => Self::Device,
            _ => Self::C,
        }
    }

    fn title<'a>(self, contents: &Contents<'a>) -> &'a str {
        match self {
            Self::Own => &contents.edition.name,
            Self::C => "C and C++",
            Self::Vector => "Vector math libraries",
            Self::Python => "Python",
            Self::Language => "Other languages",
            Self::Device => "GPUs and OpenCL",
        }
    }
}
