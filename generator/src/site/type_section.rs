//! The evidence on one function in one type: the targets side by side, their plots, and each one's worst inputs.

use std::collections::BTreeSet;

use anyhow::Result;
use itertools::Itertools;
use serde::Serialize;

use super::cells::{self, Cells};
use super::contents::{Contents, Implementation, Status, label};
use super::html::{Cell, Table};
use super::plot::Overlay;
use super::svg::COLOURS;
use super::{Pages, heat_map};
use crate::evidence::{Evidence, Scope};
use crate::function::{Function, Tier};
use crate::number::{Figure, Row, Type};
use crate::record::{Figures, HISTOGRAM_EDGES, Method, Record};
use crate::words;

#[derive(Serialize)]
pub struct Section {
    #[serde(rename = "type")]
    ty: Type,
    ranges: Vec<(String, String)>,
    side_by_side: Table,
    unsupported: Vec<String>,
    not_measured: Vec<String>,
    own: Part,
    others: Option<Part>,
}

/// What one page shows of some of the targets.
#[derive(Serialize)]
struct Part {
    plots: Vec<Plots>,
    heat_maps: Vec<Image>,
    details: Vec<Details>,
}

#[derive(Serialize)]
struct Plots {
    /// Names and colours.
    legend: Vec<(String, &'static str)>,
    images: Vec<Image>,
}

#[derive(Serialize)]
struct Image {
    file: String,
    caption: String,
    alt: String,
}

#[derive(Serialize)]
struct Details {
    label: String,
    worst_inputs: Table,
    worst_parts: Table,
    other_figures: String,
    histogram: String,
    holds: String,
    fails: Vec<String>,
    command: String,
}

/// Writes a named plot beside the page that shows it.
type Save<'a> = &'a dyn Fn(&str, String) -> Result<()>;

/// Records of one tier that have the same figures, on one or more targets.
struct Group<'a> {
    of: Implementation<'a>,
    /// Each record's figures, in the same order.
    members: Vec<&'a [Evidence<'a>]>,
}

pub fn section(cells: Cells, function: &Function, ty: Type, pages: &Pages) -> Result<Section> {
    let contents = cells.contents;
    let groups = groups(contents, function, ty);
    let (mut unsupported, mut not_measured) = (Vec::new(), Vec::new());
    for of in contents.implementations() {
        let limit = cells::limit(function, ty, of).map(|limit| format!(" (documented: {})", limit.text));
        match contents.status(function, ty, of) {
            Some(Status::Unsupported(_)) => unsupported.push((of.tier, of.target.short_name().to_owned())),
            Some(Status::NotMeasured) => {
                not_measured.push((of.tier, format!("{}{}", of.target.short_name(), limit.unwrap_or_default())));
            }
            Some(Status::Measured(_)) | None => {}
        }
    }
    let by_tier = |all: Vec<(Tier, String)>| {
        let tiers = all.chunk_by(|a, b| a.0 == b.0);
        tiers.map(|same| format!("{} on {}", same[0].0, same.iter().map(|it| &it.1).join(", "))).collect()
    };
    let (others, own): (Vec<_>, Vec<_>) = groups.iter().partition(|group| group.of.is_other_library());
    let part = |groups: &[&Group], folder: &str| {
        part(contents, function, ty, groups, &|file, svg| pages.write(&format!("{folder}/{file}"), svg))
    };
    Ok(Section {
        ty,
        ranges: function
            .of(ty)
            .ranges
            .iter()
            .map(|it| (it.name.clone(), words::region(function, &it.region)))
            .collect(),
        side_by_side: side_by_side(cells, function, ty, &groups),
        unsupported: by_tier(unsupported),
        not_measured: by_tier(not_measured),
        own: part(&own, "functions")?,
        others: (!others.is_empty()).then(|| part(&others, "others")).transpose()?,
    })
}

fn part(contents: &Contents, function: &Function, ty: Type, groups: &[&Group], save: Save) -> Result<Part> {
    // A record of one range is plotted only where there is nothing wider.
    let has_whole = groups.iter().any(|group| group.record().range.is_none());
    let plotted = groups.iter().copied().filter(|group| group.record().range.is_none() || !has_whole);
    // Records with the same outputs differ only in how hard they were tried.
    let plotted = plotted.sorted_by_key(|it| (it.of.tier, it.of.tier != Tier::Platform && !it.is_exhaustive()));
    let plotted = plotted
        .unique_by(|it| (it.of.tier, it.record().fingerprint.0, (it.of.tier == Tier::Platform).then(|| it.label())));
    let plotted = plotted.collect_vec();
    Ok(Part {
        plots: plots(function, ty, &plotted, save)?,
        heat_maps: heat_maps(function, ty, &plotted, save)?,
        details: groups.iter().map(|group| group.details(contents)).collect(),
    })
}

fn groups<'a>(contents: &'a Contents, function: &Function, ty: Type) -> Vec<Group<'a>> {
    let mut groups: Vec<Group> = Vec::new();
    for of in contents.implementations() {
        for own in contents.evidence(function, ty, of).chunk_by(|a, b| a.record().range == b.record().range) {
            // Another library's figures stand alone, since its documented limit is its own.
            let is_alike = |group: &&mut Group| {
                let (old, new) = (group.record(), own[0].record());
                (old.tier, &old.range, &old.all, &old.ranges, &old.properties)
                    == (new.tier, &new.range, &new.all, &new.ranges, &new.properties)
            };
            match groups.iter_mut().take_while(|_| of.tier != Tier::Platform).find(is_alike) {
                Some(group) => group.members.push(own),
                None => groups.push(Group { of, members: vec![own] }),
            }
        }
    }
    groups
}

fn side_by_side(cells: Cells, function: &Function, ty: Type, groups: &[Group]) -> Table {
    let names = function.of(ty).ranges.iter().map(|range| &*range.name);
    let header = ["Tier and target", "Whole range"].into_iter().chain(names.clone()).chain(["Properties that fail"]);
    let mut table = Table::new("boxed side-by-side", header);
    for group in groups {
        let (own, record) = (group.members[0], group.record());
        // Every figure's anchor is on this page, even if its details are not.
        let is_apart = group.of.is_other_library();
        let page = if is_apart { format!("../others/{}.html", function.name()) } else { String::new() };
        let figure = |it: &Evidence| cells::error(it).link(format!("{page}#{}", it.anchor()));
        let anchored = |cell: Cell, it: &Evidence| if is_apart { cell.anchor(&it.anchor()) } else { cell };
        let whole = cells::qualified(figure(&own[0]).badge(record.all.method), &own[0]);
        let whole = cells.with_breach(cells::with_limit(whole, function, ty, group.of, own), own);
        let ranges = names.clone().map(|name| match own.iter().find(|it| it.scope == Scope::Named(name)) {
            Some(it) => anchored(cells::with_clipping(cells::qualified(figure(it), it), it), it),
            None => Cell::text("–"),
        });
        let failed = record.properties.iter().filter(|it| it.counter_example.is_some()).map(|it| it.property);
        let failed = Cell::default().each(failed, Cell::note);
        let former = own.iter().filter(|it| matches!(it.scope, Scope::Former(_)));
        let cells = [anchored(whole, &own[0])].into_iter().chain(ranges).chain([failed]);
        table.row(Cell::text(group.label()).each(former, anchored), cells);
    }
    table
}

/// Our first of each tier goes in the first plots, in its tier's colour. The rest follow, beside others of like size.
fn plots(function: &Function, ty: Type, groups: &[&Group], save: Save) -> Result<Vec<Plots>> {
    let Some((axis, along)) = function.plotted_axis(ty) else { return Ok(Vec::new()) };
    let mut led = BTreeSet::new();
    let (leading, rest): (Vec<&Group>, Vec<_>) =
        groups.iter().partition(|it| !it.of.is_other_library() && led.insert(it.of.tier));
    let leading = leading.into_iter().map(|it| (it, COLOURS[it.of.tier as usize])).collect_vec();
    let rest = rest.into_iter().sorted_by_key(|it| (it.of.tier, it.record().all.max_ulp.0.to_bits()));
    let rest = rest.zip(COLOURS.into_iter().cycle()).collect_vec();

    let x = &function.arguments[axis];
    let others = function.arguments.iter().filter(|&other| other != x).join(", ");
    let others = if others.is_empty() { others } else { format!(", over the {others} that were run") };
    let set = |(index, series): (usize, &[(&Group, &'static str)])| {
        let offers = series.iter().filter_map(|(group, _)| function.offer(ty, group.of.tier));
        let promises = offers
            .filter_map(|it| Some((it.promise.as_ref()?.bound, function.promised_domain(it).arguments.axes[axis])));
        let records = series.iter().map(|&(group, colour)| (group.record(), colour)).collect();
        let overlay = Overlay { argument: x, ty: along, series: records, promises: promises.dedup().collect() };
        let views = [
            ("range", overlay.close_up()?, format!("The largest error in each step across one range{others}.")),
            ("all", overlay.by_magnitude(), format!("The largest error at each magnitude of {x}{others}.")),
            (
                "distribution",
                overlay.distribution(),
                "The share of the inputs, or of the random samples, with each size of error.".to_owned(),
            ),
        ];
        let peaks =
            series.iter().map(|(it, _)| format!("{} for {}", it.record().all.max_ulp, it.first_label())).join(", ");
        let images = views.into_iter().map(|(view, chart, caption)| {
            let number = if index == 0 { String::new() } else { format!("-{index}") };
            let alt = format!("{caption} In ULP, the largest of all is {peaks}.");
            let image = Image { file: format!("{}-{ty}-{view}{number}.svg", function.name()), caption, alt };
            save(&image.file, chart.finish(&image.caption)).map(|()| image)
        });
        let legend = series.iter().map(|&(group, colour)| (group.label(), colour)).collect();
        Ok(Plots { legend, images: images.collect::<Result<_>>()? })
    };
    let sets = [&leading[..]].into_iter().filter(|set| !set.is_empty()).chain(rest.chunks(COLOURS.len()));
    sets.enumerate().map(set).collect()
}

fn heat_maps(function: &Function, ty: Type, groups: &[&Group], save: Save) -> Result<Vec<Image>> {
    let of_planes = groups.iter().filter(|group| !group.record().plots.plane.is_empty());
    let draw = |group: &&Group| {
        let (record, target) = (group.record(), group.of.target.name());
        let file = format!("{}-{ty}-plane-{}-{target}.svg", function.name(), record.tier);
        let caption = format!("The largest error over the plane, by sign and magnitude: {}.", group.label());
        let svg = heat_map::heat_map(ty, &function.arguments, &record.plots.plane, &caption);
        save(&file, svg)?;
        Ok(Image { file, alt: format!("{caption} The largest of all is {} ULP.", record.all.max_ulp), caption })
    };
    of_planes.map(draw).collect()
}

impl Group<'_> {
    fn widest(&self) -> &Evidence<'_> {
        &self.members[0][0]
    }

    fn record(&self) -> &Record {
        self.widest().record()
    }

    fn is_exhaustive(&self) -> bool {
        self.record().all.method == Method::Exhaustive
    }

    fn label(&self) -> String {
        let targets = self.members.iter().map(|own| &own[0].entry.target);
        let mut names =
            targets.map(|it| format!("{}{}", it.name, if it.emulated.is_some() { " (emulated)" } else { "" }));
        label(self.of.tier, names.join(", "))
    }

    fn first_label(&self) -> String {
        label(self.of.tier, self.of.target.short_name())
    }

    /// The flags that select it. One symbol of someone's library has none, since its path is not stored.
    fn flags(&self, contents: &Contents) -> Option<String> {
        let Record { ty, tier, library_hash, .. } = *self.record();
        match () {
            () if contents.is_project() => Some(format!("--type {ty}")),
            () if library_hash.is_some() && !self.of.target.is_general => None,
            () => Some(format!("--type {ty} --tier {tier} --target {}", self.of.target.name())),
        }
    }

    /// An input, with the command that runs it again or, failing that, judges its stored result again.
    fn call(&self, contents: &Contents, input: Row, result: Option<Row>) -> Cell {
        let (function, ty) = (self.widest().function, self.record().ty);
        let flags = self.flags(contents).or(result.map(|result| format!("--type {ty} --got {result}")));
        let cell = Cell::text(function.argument_shape(ty).decimals(input));
        cell.each(flags, |cell, flags| cell.code(format!("ulpgen eval {} {input} {flags}", function.name())))
    }

    fn worst_inputs(&self, contents: &Contents) -> Table {
        let header = ["Range", "Largest error", "Worst input", "Returned, and correct", "Mean", "Inputs"];
        let mut table = Table::new("boxed", header);
        for (place, evidence) in self.members[0].iter().enumerate() {
            let (figures, tier) = (evidence.figures, self.of.tier);
            let limit = if tier == Tier::Fast { "promised" } else { "measured" };
            let range = match evidence.scope {
                Scope::Named(name) if evidence.is_clipped() => format!("{name}, within the {limit} range"),
                Scope::Named(name) => name.to_owned(),
                Scope::Whole | Scope::Confined(_) | Scope::Former(_) => evidence.inputs(),
            };
            let anchors = self.members.iter().filter_map(|own| own.get(place)).map(Evidence::anchor);
            let range = Cell::text(range).each(anchors, |cell, anchor| cell.anchor(&anchor));
            let per_part = evidence.normwise().map(|_| format!("{} ULP in a part", figures.max_ulp));
            let error = cells::error(evidence).badge(figures.method).each(per_part, Cell::note);
            let worst = match figures.worst_input.filter(|_| figures.max_ulp.0 > 0.0) {
                Some(input) => {
                    let results = [figures.worst_result, figures.worst_correct].into_iter().flatten();
                    [self.call(contents, input, figures.worst_result), Cell::default().each(results, Cell::note)]
                }
                None => Default::default(),
            };
            let mean = Cell::text(figures.mean_ulp.map_or("–".to_owned(), |mean| mean.to_string()));
            table.row(range, [error].into_iter().chain(worst).chain([mean, Cell::text(words::count(figures.inputs))]));
            if let Some(input) = figures.wrong_special_input {
                let count =
                    Cell::default().warning(format!("wrong specials: {}", words::count(figures.wrong_specials)));
                let result = Cell::default().each(figures.wrong_special_result, Cell::note);
                let call = self.call(contents, input, figures.wrong_special_result);
                let range =
                    Cell::default().note(if let Scope::Named(name) = evidence.scope { name } else { "whole range" });
                table.row(range, [count, call, result, Cell::default(), Cell::default()]);
            }
        }
        table
    }

    /// Where each part of a complex result is furthest off.
    fn worst_parts(&self, contents: &Contents) -> Table {
        let mut table =
            Table::new("boxed", ["Worst part", "Real error", "Imaginary error", "Input", "Returned, and correct"]);
        let Figures { worst_real, worst_imaginary, .. } = self.record().all;
        let shape = self.widest().function.result_shape(self.record().ty);
        for (name, worst) in [("real", worst_real), ("imaginary", worst_imaginary)] {
            let Some(worst) = worst else { continue };
            let results =
                Cell::default().each([worst.result, worst.correct].map(|row| shape.decimals(row)), Cell::note);
            let call = self.call(contents, worst.input, Some(worst.result));
            table.row(Cell::text(name), worst.ulp.map(Cell::text).into_iter().chain([call, results]));
        }
        table
    }

    fn details(&self, contents: &Contents) -> Details {
        let (Evidence { function, figures, .. }, record) = (self.widest(), self.record());
        let scientific = |figure: Figure| if figure.0 == 0.0 { "0".to_owned() } else { figure.scientific(2) };
        let others = [
            // Rounded down, so that only all of them is 100%.
            (
                "Correctly rounded",
                figures.correctly_rounded_share.map(|it| format!("{:.2}%", (it.0 * 1e4).floor() / 100.0)),
            ),
            ("Bias", figures.bias_ulp.map(|bias| format!("{} ULP", scientific(bias)))),
            ("Largest absolute error", figures.max_absolute.map(scientific)),
            ("Largest relative error", figures.max_relative.map(scientific)),
            ("Largest normwise error", figures.max_normwise.map(scientific)),
        ];
        let edges = [0.0].into_iter().chain(HISTOGRAM_EDGES).chain([f64::INFINITY]);
        let bins = edges.tuple_windows().map(|(lo, hi)| format!("{lo} to {hi}")).zip(figures.histogram);
        let shape = function.argument_shape(record.ty);
        let fails = record.properties.iter().filter_map(|it| {
            it.counter_example.map(|input| format!("{}, at {} ({input})", it.property, shape.decimals(input)))
        });
        let flags = self.flags(contents).unwrap_or(format!("--type {} --library PATH --symbol NAME", record.ty));
        let range = record.range.as_ref().map(|_| format!(" --range '{}'", self.widest().covered.arguments.text()));
        Details {
            label: self.label()
                + &record.range.as_ref().map_or(String::new(), |_| format!(", only {}", self.widest().inputs())),
            worst_inputs: self.worst_inputs(contents),
            worst_parts: self.worst_parts(contents),
            other_figures: others
                .into_iter()
                .filter_map(|(name, value)| Some(format!("{name}: {}.", value?)))
                .join(" "),
            histogram: bins
                .filter(|bin| bin.1 > 0)
                .map(|(bin, count)| format!("{bin}: {}", words::count(count)))
                .join("; "),
            holds: record.properties.iter().filter(|it| it.counter_example.is_none()).map(|it| it.property).join(", "),
            fails: fails.collect(),
            command: format!(
                "ulpgen measure --function {} {flags} --effort {}{} --force",
                function.name(),
                record.effort,
                range.unwrap_or_default()
            ),
        }
    }
}
