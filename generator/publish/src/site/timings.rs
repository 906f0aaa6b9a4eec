//! The page of timings, for someone who is choosing: each function's implementations by speed, with their errors.

use anyhow::Result;
use itertools::Itertools;
use serde::Serialize;

use super::cells::Cells;
use super::contents::{Contents, NOT_MEASURED};
use super::pages::{Image, Pages};
use super::speed_plot;
use super::speed_summary::Lead;
use super::table::{Cell, Table};
use model::catalog::{Function, FunctionName, TEXTBOOK, TargetName, Tier};
use model::number::{Figure, Type};
use model::speed::cpu_names::common_name;
use model::speed::record::{Case, DROP_IN, IN_CACHE, Mode, Run, Timing};
use model::speed::score;

const TYPES: [Type; 2] = [Type::F32, Type::F64];

#[derive(Serialize)]
struct TimingsPage<'a> {
    length: usize,
    runs: Vec<RunSection<'a>>,
}

#[derive(Serialize)]
struct RunSection<'a> {
    id: TargetName,
    name: String,
    /// What the CPU calls itself.
    cpu: &'a str,
    is_outdated: bool,
    width: Option<&'static str>,
    leads: Table,
    comparisons: Table,
    targets: Table,
    functions: Vec<FunctionSection>,
}

#[derive(Serialize)]
struct FunctionSection {
    id: String,
    name: FunctionName,
    /// One of each for each type.
    tables: Vec<Table>,
    images: Vec<Image>,
}

/// How many times as long as the textbook's formula our kernel takes.
#[derive(Serialize)]
pub struct TextbookCost<'a> {
    pub ratio: f64,
    pub ty: Type,
    pub target: &'a TargetName,
    pub cpu: String,
}

/// From a function's page to its timings on one CPU.
#[derive(Serialize)]
pub struct Link {
    pub cpu: String,
    pub anchor: String,
}

pub fn write(contents: &Contents, runs: &[Run], pages: &Pages) -> Result<()> {
    let cells = Cells { contents, root: "" };
    let runs = runs.iter().map(|run| {
        let functions = contents.functions().iter().filter(|function| is_timed(run, function));
        let functions = functions.map(|function| function_section(cells, run, function, pages));
        let mut targets = Table::new("plain", ["Target", "What it is"]);
        run.targets.iter().for_each(|it| targets.row(Cell::text(&it.name), [Cell::text(&it.description)]));
        anyhow::Ok(RunSection {
            id: TargetName::from_words(&run.cpu),
            name: common_name(&run.cpu),
            cpu: &run.cpu,
            is_outdated: contents.is_described() && !run.is_of(contents.library().source),
            width: run.widest().map(Mode::title),
            leads: leads(contents, run),
            comparisons: comparisons(run),
            targets,
            functions: functions.try_collect()?,
        })
    });
    pages.render("timings.md", "timings.md", &TimingsPage { length: IN_CACHE, runs: runs.try_collect()? })
}

fn leads(contents: &Contents, run: &Run) -> Table {
    let header =
        ["Tier", "Against the fastest of", "Type", "Speed-up", "Where ours is slower, of all the functions below"];
    let mut table = Table::new("boxed prose", header);
    for lead in Lead::all(contents, run) {
        for it in &lead.by_type {
            let losses = listed(it.losses.iter().copied());
            let mean = Cell::figure(format!("{:.2}", it.mean)).note(format!("{} common functions", it.functions));
            table.row(
                Cell::text(lead.tier),
                [Cell::text(lead.peers.join(", ")), Cell::text(it.ty), mean, Cell::text(losses)],
            );
        }
    }
    table
}

fn comparisons(run: &Run) -> Table {
    let mut table = Table::new("boxed prose", ["Speed-up of", "Type", "Mean", "Least"]);
    for it in score::headlines(run) {
        let least = it.ratios.iter().copied().sorted_by(|a, b| a.1.total_cmp(&b.1)).take(3);
        let mean = Cell::figure(format!("{:.2}", it.mean));
        table.row(Cell::text(it.label), [Cell::text(it.ty), mean, Cell::text(listed(least))]);
    }
    table
}

fn listed(ratios: impl Iterator<Item = (FunctionName, f64)>) -> String {
    let text = ratios.map(|(name, ratio)| format!("{name}\u{a0}{:.2}", score::rounded_down(ratio))).join(", ");
    if text.is_empty() { "none".to_owned() } else { text }
}

pub fn links(contents: &Contents, function: &Function) -> Vec<Link> {
    let timed = contents.runs().iter().filter(|run| is_timed(run, function));
    timed.map(|run| Link { cpu: common_name(&run.cpu), anchor: anchor(run, function) }).collect()
}

/// On the first CPU that has been timed.
pub fn textbook_costs<'a>(contents: &'a Contents, function: &Function) -> Vec<TextbookCost<'a>> {
    let cost = |(run, ty): (&'a Run, Type)| {
        let case = run.quoted(function.name, ty)?;
        let (ours, formula) = (case.ours(Tier::Accurate)?, case.fastest(&[TEXTBOOK])?);
        Some(TextbookCost { ratio: ours.ns / formula.ns, ty, target: &ours.target, cpu: common_name(&run.cpu) })
    };
    contents.runs().iter().take(1).cartesian_product(TYPES).filter_map(cost).collect()
}

fn anchor(run: &Run, function: &Function) -> String {
    format!("{}--{}", TargetName::from_words(&run.cpu), function.name)
}

fn is_timed(run: &Run, function: &Function) -> bool {
    TYPES.iter().any(|&ty| run.quoted(function.name, ty).is_some())
}

fn function_section(cells: Cells, run: &Run, function: &Function, pages: &Pages) -> Result<FunctionSection> {
    let (id, name) = (anchor(run, function), function.name);
    let (mut tables, mut images) = (Vec::new(), Vec::new());
    for case in TYPES.into_iter().filter_map(|ty| run.quoted(name, ty)) {
        tables.push(by_speed(cells, run, case));
        let points = speed_plot::points(cells.contents, run, case);
        if !points.is_empty() {
            let title = format!("Speed against error of {name} in {}, on {}", case.ty, common_name(&run.cpu));
            let (axes, file) =
                (["nanoseconds per element", "largest error in ULP"], format!("timings/{id}-{}.svg", case.ty));
            images.push(speed_plot::save(&points, axes, &title, file, pages)?);
        }
    }
    Ok(FunctionSection { id, name, tables, images })
}

/// With a column of times for each width of vectors. A library that has code for each is one row.
fn by_speed(cells: Cells, run: &Run, case: &Case) -> Table {
    let first = format!("{} in {}, fastest first", case.function, case.ty);
    let widths = run.by_width(case.function, case.ty).collect_vec();
    let times = widths.iter().map(|it| format!("ns per element, {}", it.mode.title()));
    let header = [first].into_iter().chain(times).chain(["Largest error inside its contract".to_owned()]).collect_vec();
    let mut table = Table::new("plain timed", header.iter().map(String::as_str));
    let name_of = |timing: &Timing| speed_plot::name(cells.contents, run, timing);
    for timing in case.timings.iter().sorted_by(|a, b| a.ns.total_cmp(&b.ns)) {
        let name = name_of(timing);
        let times = widths.iter().map(|width| {
            let Some(it) = width.timings.iter().find(|it| name_of(it).library == name.library) else {
                return Cell::absent("not timed");
            };
            Cell::text(format!("{:.3}", it.ns))
                .title(&format!("the median round took {:.0}% longer", 100.0 * it.spread))
        });
        let error = speed_plot::error(cells.contents, case, timing).map(|it| cells.headline(it));
        let error = error.map(|cell| if timing.tier.has_range() { cell.note("on its range of inputs") } else { cell });
        let row = times.chain([error.unwrap_or(Cell::absent(NOT_MEASURED))]).collect_vec();

        let is_own = cells.contents.library().tiers.contains(&timing.tier) || timing.target.as_str() == DROP_IN;
        let rough = timing.off_by.map(|error| format!("off by {} on these inputs, so in no speed-up", Figure(error)));
        let head = if is_own { Cell::figure(name.library) } else { Cell::text(name.library) };
        table.row(head.each(name.is_generic.then_some("generic code"), Cell::note).each(rough, Cell::note), row);
    }
    table
}
