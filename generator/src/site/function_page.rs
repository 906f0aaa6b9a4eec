//! One function's page.

use std::path::Path;

use anyhow::Result;
use itertools::Itertools;
use serde::Serialize;
use ulpwise::registry::{Column, Style};

use super::overview::{self, Line};
use super::{heat_map, plot, words};
use crate::function::{Function, Special, Tier};
use crate::number::{Figure, Row, Shape, Type};
use crate::record::{Entry, Figures, HISTOGRAM_EDGES, Method, Property, Record};
use crate::region::Region;
use crate::target::textbook;
use crate::workspace::Workspace;

/// The most used types come first.
const TYPES: [Type; 8] = [Type::F32, Type::F64, Type::F16, Type::Bf16, Type::U32, Type::I32, Type::U64, Type::I64];

#[derive(Serialize)]
pub struct Page<'a> {
    name: &'a str,
    summary: &'a str,
    description: &'a str,
    formula: &'a str,
    domain: &'a str,
    branch_cuts: Option<&'a str>,
    has_textbook_formula: bool,
    signature: Option<String>,
    spellings: String,
    types: [Type; 4],
    lines: Vec<Line>,
    has_fast_tier: bool,
    specials: &'a [Special],
    sections: Vec<Section>,
}

/// What was measured in one type.
#[derive(Serialize)]
struct Section {
    #[serde(rename = "type")]
    ty: Type,
    ranges: Vec<(String, String)>,
    plots: Vec<Plot>,
    heat_maps: Vec<Plot>,
    has_parts: bool,
    implementations: Vec<Implementation>,
}

#[derive(Serialize)]
struct Plot {
    file: String,
    caption: String,
}

/// A record, and every target that has that same one.
#[derive(Serialize)]
struct Implementation {
    tier: Option<Tier>,
    targets: String,
    colour: Option<String>,
    rows: Vec<Measured>,
    worst_parts: Vec<Part>,
    histogram: Vec<(String, String)>,
    properties: Vec<(Property, Option<Call>)>,
    command: String,
}

#[derive(Serialize)]
struct Measured {
    range: String,
    max_ulp: String,
    method: Method,
    inputs: String,
    worst: Option<Call>,
    result: Option<String>,
    correct: Option<String>,
    wrong_specials: String,
    wrong_special: Option<Call>,
    mean: String,
    bias: String,
    correctly_rounded: String,
    absolute: String,
    relative: String,
    normwise: Option<String>,
}

/// Where one part of a complex result is furthest off.
#[derive(Serialize)]
struct Part {
    name: &'static str,
    errors: [String; 2],
    calls: [Call; 3],
}

#[derive(Serialize)]
struct Call {
    decimal: String,
    bits: String,
}

/// `entries` are the function's own. Its plots are written to `folder`.
pub fn page<'a>(workspace: &Workspace, function: &'a Function, entries: &[&Entry], folder: &Path) -> Result<Page<'a>> {
    let is_shown =
        |ty: &Type| function.offers.iter().any(|offer| offer.ty == *ty) || entries.iter().any(|it| it.record.ty == *ty);
    let sections = TYPES.into_iter().filter(is_shown).map(|ty| section(workspace, function, ty, entries, folder));
    let symbols = function.offers.iter().filter_map(|offer| offer.symbol.as_deref());
    Ok(Page {
        name: function.name(),
        summary: &function.summary,
        description: &function.description,
        formula: &function.formula,
        domain: &function.domain,
        branch_cuts: function.is_complex().then(|| function.branch_cuts.as_deref().unwrap_or("None.")),
        has_textbook_formula: entries.iter().any(|entry| entry.target.name.as_str() == textbook::NAME),
        signature: workspace.project.is_none().then(|| signature(function)),
        spellings: if workspace.project.is_some() {
            symbols.collect_vec().join(", ")
        } else {
            function.catalog.aliases.join(", ")
        },
        types: overview::columns(function),
        lines: overview::lines(workspace, function, entries),
        has_fast_tier: function.offers.iter().any(|offer| offer.tier == Tier::Fast),
        specials: &function.specials,
        sections: sections.collect::<Result<_>>()?,
    })
}

fn signature(function: &Function) -> String {
    let signature = function.signature();
    let spelt = |column: &Column| if let Column::Always(format) = column { Type::of(*format).name() } else { "T" };
    let parameters = function.arguments.iter().zip(signature.arguments);
    let (parameters, results) = match signature.style {
        Style::Complex => (
            ["z: Complex<T>", "w: Complex<T>"][..signature.arguments.len() / 2].join(", "),
            if signature.results.len() == 2 { "Complex<T>" } else { "T" }.to_owned(),
        ),
        Style::Vector => ("vector: &[T]".to_owned(), "T".to_owned()),
        Style::Tag => ("tag: &str".to_owned(), "T".to_owned()),
        Style::Plain => (
            parameters.map(|(name, column)| format!("{name}: {}", spelt(column))).join(", "),
            match signature.results {
                [only] => spelt(only).to_owned(),
                several => format!("({})", several.iter().map(spelt).join(", ")),
            },
        ),
    };
    let name = function.name();
    match function.types().collect_vec()[..] {
        [Type::F16, ..] => format!("fn {name}<T: Real>({parameters}) -> {results}"),
        [_] => format!("fn {name}({parameters}) -> {results} // in ulpwise::integer"),
        ref types => {
            format!("fn {name}<T>({parameters}) -> {results} // in ulpwise::integer, for {}", types.iter().join(", "))
        }
    }
}

fn section(workspace: &Workspace, function: &Function, ty: Type, entries: &[&Entry], folder: &Path) -> Result<Section> {
    let mut groups: Vec<Vec<&Entry>> = Vec::new();
    for &entry in entries.iter().filter(|entry| entry.record.ty == ty).sorted_by_key(|entry| entry.record.key()) {
        match groups.iter_mut().find(|group| group[0].record == entry.record) {
            Some(group) => group.push(entry),
            None => groups.push(vec![entry]),
        }
    }
    // A record of one range is plotted only where there is nothing wider.
    let has_whole = groups.iter().any(|group| group[0].record.range.is_none());
    let is_plotted = |record: &Record| record.range.is_none() || !has_whole;
    let mut palette = plot::Palette::default();
    let colours = groups
        .iter()
        .map(|group| is_plotted(&group[0].record).then(|| palette.next(group[0].record.tier)))
        .collect_vec();
    let series = groups
        .iter()
        .zip(&colours)
        .filter_map(|(group, colour)| Some((&group[0].record.plots, (*colour)?)))
        .collect_vec();

    let mut plots = Vec::new();
    if let Some((axis, along)) = function.plotted_axis(ty).filter(|_| !series.is_empty()) {
        let x = &function.arguments[axis];
        let others = function.arguments.iter().filter(|&other| other != x).join(", ");
        let others = if others.is_empty() { others } else { format!(", over the {others} that were run") };
        let drawn = [
            (
                "range",
                plot::close_up(along, x, &series)?,
                format!("The largest error in each step across one range{others}."),
            ),
            (
                "all",
                plot::by_magnitude(along, x, &series)?,
                format!("The largest error at each magnitude of {x}{others}."),
            ),
        ];
        for (view, svg, caption) in drawn {
            let file = format!("{}-{ty}-{view}.svg", function.name());
            std::fs::write(folder.join(&file), svg)?;
            plots.push(Plot { file, caption });
        }
    }
    let mut heat_maps = Vec::new();
    for group in groups.iter().filter(|group| is_plotted(&group[0].record) && !group[0].record.plots.plane.is_empty()) {
        let (Entry { target, record, .. }, targets) =
            (group[0], group.iter().map(|entry| &entry.target.name).join(", "));
        let file = format!("{}-{ty}-plane-{}-{}.svg", function.name(), record.tier, target.name);
        std::fs::write(folder.join(&file), heat_map::heat_map(ty, &function.arguments, &record.plots.plane))?;
        let caption = format!("The largest error over the plane, by sign and magnitude: {} on {targets}.", record.tier);
        heat_maps.push(Plot { file, caption });
    }
    let implementations =
        groups.iter().zip(colours).map(|(group, colour)| implementation(workspace, function, group, colour));
    Ok(Section {
        ty,
        ranges: function
            .of(ty)
            .ranges
            .iter()
            .map(|range| (range.name.clone(), words::region(function, &range.region)))
            .collect(),
        plots,
        heat_maps,
        has_parts: groups.iter().any(|group| group[0].record.all.worst_real.is_some()),
        implementations: implementations.collect::<Result<_>>()?,
    })
}

fn implementation(
    workspace: &Workspace,
    function: &Function,
    group: &[&Entry],
    colour: Option<plot::Colour>,
) -> Result<Implementation> {
    let Entry { target, record, .. } = group[0];
    let Record { ty, tier, effort, .. } = *record;
    let (shape, domain) = (function.argument_shape(ty), function.domain_of(ty, tier));
    let region = |text: &str| Region::parse(shape, text);
    let whole = match &record.range {
        Some(text) => format!("only {}", words::region(function, &region(text)?)),
        None if tier == Tier::Fast => "promised range".to_owned(),
        None if domain.arguments != Region::all(shape) => words::region(function, &domain.arguments),
        None => "all inputs".to_owned(),
    };
    let mut rows = vec![measured(shape, whole, &record.all)];
    // Only a range that is still the spec's may carry its name, and only if all of it was open to the run.
    for range in record.ranges.iter().filter(|_| record.range.is_none()) {
        let stored = region(&range.over)?;
        let is_current = function.of(ty).ranges.iter().any(|now| (&now.name, &now.region) == (&range.name, &stored));
        let label = if is_current { range.name.clone() } else { words::region(function, &stored) };
        let is_clipped = domain.result.is_some() || domain.arguments.intersect(&stored).as_ref() != Some(&stored);
        let label = if is_clipped {
            format!("{label}, within the {} range", if tier == Tier::Fast { "promised" } else { "measured" })
        } else {
            label
        };
        rows.push(measured(shape, label, &range.figures));
    }

    let total = record.all.histogram.iter().sum::<u64>();
    let labels = HISTOGRAM_EDGES.iter().map(|edge| format!("≤ {edge}")).chain(["more".to_owned()]);
    let bins = labels.zip(record.all.histogram).filter(|&(_, count)| count > 0);
    let subject = match record.library_hash {
        Some(_) if workspace.project.is_none() => " --library PATH --symbol NAME".to_owned(),
        Some(_) => String::new(),
        None if tier == Tier::Platform && target.name.as_str() != textbook::NAME => {
            " --tier platform --target host".to_owned()
        }
        None => format!(" --tier {tier} --target {}", target.name),
    };
    let range = record.range.as_ref().map_or(String::new(), |range| format!(" --range '{range}'"));
    Ok(Implementation {
        tier: workspace.project.is_none().then_some(tier),
        targets: group.iter().map(|entry| &entry.target.name).join(", "),
        colour: colour.map(plot::css),
        rows,
        worst_parts: [("real", record.all.worst_real), ("imaginary", record.all.worst_imaginary)]
            .into_iter()
            .filter_map(|(name, worst)| {
                let (worst, results) = (worst?, function.result_shape(ty));
                let calls = [call(shape, worst.input), call(results, worst.result), call(results, worst.correct)];
                Some(Part { name, errors: worst.ulp.map(|error| error.to_string()), calls })
            })
            .collect(),
        histogram: bins
            .map(|(label, count)| {
                (label, format!("{} ({:.2}%)", words::count(count), 100.0 * count as f64 / total as f64))
            })
            .collect(),
        properties: record
            .properties
            .iter()
            .map(|it| (it.property, it.counter_example.map(|input| call(shape, input))))
            .collect(),
        command: format!(
            "ulpgen measure --function {} --type {ty}{subject} --effort {effort}{range} --force",
            function.name()
        ),
    })
}

fn measured(shape: Shape, range: String, figures: &Figures) -> Measured {
    let or_dash = |figure: Option<Figure>, word: fn(Figure) -> String| figure.map_or("–".to_owned(), word);
    let scientific = |figure: Figure| if figure.0 == 0.0 { "0".to_owned() } else { figure.scientific(2) };
    Measured {
        range,
        max_ulp: figures.max_ulp.to_string(),
        method: figures.method,
        inputs: words::count(figures.inputs),
        worst: figures.worst_input.filter(|_| figures.max_ulp.0 > 0.0).map(|input| call(shape, input)),
        result: figures.worst_result.map(|row| row.to_string()),
        correct: figures.worst_correct.map(|row| row.to_string()),
        wrong_specials: words::count(figures.wrong_specials),
        wrong_special: figures.wrong_special_input.map(|input| call(shape, input)),
        mean: or_dash(figures.mean_ulp, |mean| mean.to_string()),
        bias: or_dash(figures.bias_ulp, scientific),
        // Rounded down, so that only all of them is 100%.
        correctly_rounded: or_dash(figures.correctly_rounded_share, |share| {
            format!("{:.2}%", (share.0 * 1e4).floor() / 100.0)
        }),
        absolute: or_dash(figures.max_absolute, scientific),
        relative: or_dash(figures.max_relative, scientific),
        normwise: figures.max_normwise.map(scientific),
    }
}

fn call(shape: Shape, input: Row) -> Call {
    Call { decimal: shape.decimals(input), bits: input.to_string() }
}
