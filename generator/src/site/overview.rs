//! The table of functions by type, on the front page and at the head of each function's page.

use itertools::Itertools;
use serde::Serialize;
use ulpwise::registry::Promise;

use super::words;
use crate::check::{broken_promises, promised_figures};
use crate::function::{Function, Tier};
use crate::number::{Figure, Type};
use crate::record::{Entry, Figures, Method};
use crate::target::Identity;
use crate::workspace::Workspace;

#[derive(Serialize)]
pub struct Overview {
    project: Option<String>,
    families: Vec<Family>,
    targets: Vec<Identity>,
}

#[derive(Serialize)]
struct Family {
    name: String,
    types: [Type; 4],
    functions: Vec<FunctionLines>,
}

#[derive(Serialize)]
struct FunctionLines {
    name: &'static str,
    lines: Vec<Line>,
}

/// A tier of ours across all its targets, or one other library.
#[derive(Serialize)]
pub struct Line {
    tier: Option<Tier>,
    target: Option<String>,
    is_supported: bool,
    /// In the order of [`columns`].
    cells: [Cell; 4],
}

#[derive(Serialize)]
struct Cell {
    is_supported: bool,
    promise: Option<String>,
    promised_range: Option<String>,
    is_broken: bool,
    found: Option<Found>,
    /// On the range of the promise, if that is less than all that was measured.
    found_in_range: Option<Found>,
}

#[derive(Serialize)]
struct Found {
    max_ulp: String,
    /// The error that counts, where the promise is normwise.
    normwise: Option<String>,
    method: Method,
    /// Whether it comes from a run on part of the inputs, so that it bounds nothing else.
    is_partial: bool,
    wrong_specials: Option<String>,
}

pub fn page(workspace: &Workspace, entries: &[Entry]) -> Overview {
    let function_lines = |function: &Function| {
        let own = entries.iter().filter(|entry| entry.function == function.name()).collect_vec();
        FunctionLines { name: function.name(), lines: lines(workspace, function, &own) }
    };
    let families = workspace.functions.chunk_by(|a, b| a.family == b.family);
    let families = families.map(|all| Family {
        name: all[0].family.clone(),
        types: columns(&all[0]),
        functions: all.iter().map(function_lines).collect(),
    });
    Overview {
        project: workspace.project.as_ref().map(|project| project.name.clone()),
        families: families.collect(),
        targets: entries
            .iter()
            .map(|entry| &entry.target)
            .sorted()
            .dedup_by(|a, b| a.name == b.name)
            .cloned()
            .collect(),
    }
}

/// The types that a function's table has a column for.
pub fn columns(function: &Function) -> [Type; 4] {
    if function.types().any(Type::is_float) { Type::FLOATS } else { Type::INTEGERS }
}

/// `entries` are the function's own.
pub fn lines(workspace: &Workspace, function: &Function, entries: &[&Entry]) -> Vec<Line> {
    let line = |tier, target: Option<&Identity>| {
        let belongs = |entry: &Entry| entry.record.tier == tier && target.is_none_or(|it| it.name == entry.target.name);
        let cells = columns(function).map(|ty| {
            let own = entries.iter().copied().filter(|entry| belongs(entry) && entry.record.ty == ty).collect_vec();
            cell(workspace, function, ty, tier, &own)
        });
        let is_project = workspace.project.is_some();
        Line {
            tier: (!is_project).then_some(tier),
            target: target.map(|it| it.name.to_string()).filter(|_| !is_project),
            is_supported: cells.iter().any(|cell| cell.is_supported),
            cells,
        }
    };
    if columns(function) == Type::INTEGERS {
        return vec![line(Tier::Accurate, None)];
    }
    let others = entries.iter().filter(|entry| entry.record.tier == Tier::Platform).map(|entry| &entry.target);
    let mut others = others.sorted().dedup_by(|a, b| a.name == b.name).map(Some).collect_vec();
    others.resize(others.len().max(1), None);

    let ours =
        [Tier::Accurate, Tier::Fast].into_iter().filter(|_| workspace.project.is_none()).map(|tier| line(tier, None));
    ours.chain(others.into_iter().map(|target| line(Tier::Platform, target))).collect()
}

fn cell(workspace: &Workspace, function: &Function, ty: Type, tier: Tier, entries: &[&Entry]) -> Cell {
    let offer = function.offer(ty, tier);
    let promise = offer.and_then(|offer| offer.promise.as_ref());
    let on_part = promise.filter(|promise| promise.range.is_some());
    let normwise =
        entries.iter().filter_map(|entry| entry.record.all.max_normwise).map(|error| error.0).reduce(f64::max);
    let normwise = normwise.filter(|_| function.catalog.promise == Promise::Normwise);
    let normwise = normwise.map(|error| Figure(libm::scalbn(error, ty.fraction_bits() as i32)).to_string());
    Cell {
        is_supported: offer.is_some() || !entries.is_empty(),
        promise: promise.map(|promise| promise.bound.to_string()),
        promised_range: offer.and_then(|offer| words::promised_range(function, offer)),
        is_broken: entries.iter().any(|entry| !broken_promises(workspace, entry).is_empty()),
        found: largest(entries, |entry| Some(&entry.record.all)).map(|found| Found { normwise, ..found }),
        found_in_range: on_part.and_then(|promise| largest(entries, |entry| promised_figures(promise, entry))),
    }
}

fn largest<'a>(entries: &[&'a Entry], figures: impl Fn(&'a Entry) -> Option<&'a Figures>) -> Option<Found> {
    let all = entries.iter().filter_map(|&entry| Some((figures(entry)?, entry.record.range.is_none()))).collect_vec();
    let &(worst, is_whole) =
        all.iter().max_by_key(|(figures, is_whole)| (figures.max_ulp.0.to_bits(), *is_whole, figures.method))?;
    let wrong_specials = all.iter().map(|(figures, _)| figures.wrong_specials).max().filter(|&count| count > 0);
    Some(Found {
        max_ulp: worst.max_ulp.to_string(),
        normwise: None,
        method: worst.method,
        is_partial: !is_whole,
        wrong_specials: wrong_specials.map(words::count),
    })
}
