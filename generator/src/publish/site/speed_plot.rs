//! A plot of speed against error, with a point for each implementation.

use anyhow::Result;
use itertools::Itertools;

use super::caption::Sample;
use super::chart::{Chart, colour_of};
use super::contents::{Column, Contents};
use super::library_names::Name;
use super::pages::Pages;
use super::plot::error_scale;
use super::scale::Scale;
use super::svg::Image;
use crate::catalog::{Identity, Tier};
use crate::publish::{Evidence, Scope};
use crate::speed::record::{Case, Run, Timing};

#[derive(Clone)]
pub struct Point {
    pub label: String,
    pub tier: Tier,
    pub time: f64,
    pub error: f64,
    pub has_wrong_specials: bool,
    pub is_generic: bool,
}

/// What was timed: one of our tiers, or another library.
pub fn name(contents: &Contents, run: &Run, timing: &Timing) -> Name {
    if timing.tier.is_ours() {
        let library = format!("{} {}", contents.library().name, timing.tier);
        return Name { short: library.clone(), library, variant: String::new() };
    }
    let unlisted = Identity::new(timing.target.as_str(), "");
    Name::of(contents.catalog, run.targets.iter().find(|it| it.name == timing.target).unwrap_or(&unlisted))
}

/// The error of the very code that was timed, on all that it is measured on.
pub fn error<'a>(contents: &'a Contents, case: &Case, timing: &Timing) -> Option<&'a Evidence<'a>> {
    let (function, target) = (contents.catalog.function(&case.function).ok()?, contents.target(&timing.target)?);
    let evidence = contents.evidence(function, case.ty, Column { tier: timing.tier, target });
    evidence.first().filter(|it| it.scope == Scope::Whole)
}

/// The timings of a case whose error is known.
pub fn points(contents: &Contents, run: &Run, case: &Case) -> Vec<Point> {
    let point = |timing: &Timing| {
        let (figures, name) = (error(contents, case, timing)?.figures, name(contents, run, timing));
        Some(Point {
            is_generic: name.is_generic(),
            label: name.short,
            tier: timing.tier,
            time: timing.ns,
            error: figures.max_ulp.0,
            has_wrong_specials: figures.wrong_specials > 0 || figures.max_ulp.0.is_infinite(),
        })
    };
    case.timings.iter().filter_map(point).collect()
}

/// `axes` are the titles of time and of error. There is at least one point.
pub fn save(points: &[Point], axes: [&str; 2], title: &str, file: String, pages: &Pages) -> Result<Image> {
    let times = points.iter().map(|point| point.time);
    let across = Scale::logarithmic(times.clone().fold(f64::MAX, f64::min) / 1.5, times.fold(0.0, f64::max) * 1.3);
    let up = error_scale(points.iter().map(|point| point.error).filter(|it| it.is_finite()).fold(1.0, f64::max));

    let mut chart = Chart::new(&across.axis(axes[0]), &up.axis(axes[1]));
    let marks = points.iter().map(|it| {
        let label = format!("{}{}", it.label, if it.has_wrong_specials { " ×" } else { "" });
        ([across.place(it.time), up.place(it.error)], colour_of(it.tier), label)
    });
    chart.points(&marks.collect_vec());
    chart.explain(Sample::None, "Lower and further left is better.");
    for point in points.iter().filter(|point| point.tier.has_range()) {
        chart.explain(Sample::None, &format!("The error of {} is on its own range of inputs.", point.tier));
    }
    if points.iter().any(|point| point.is_generic) {
        chart.explain(Sample::None, "MKL runs its generic code on this CPU, and is faster on Intel's.");
    }
    if points.iter().any(|point| point.has_wrong_specials) {
        chart.explain(Sample::None, "× also has wrong special values.");
    }
    let picture = chart.finish(title);
    pages.render(&file, &picture)?;
    let said = points.iter().map(|it| format!("{} takes {:.3} at {:.3} ULP", it.label, it.time, it.error));
    Ok(Image::of(&picture, file, &format!("{}.", said.format("; "))))
}
