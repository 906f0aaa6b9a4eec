//! A plot of speed against error, with a point for each implementation.

use anyhow::Result;
use itertools::Itertools;

use super::contents::Contents;
use super::known_targets::Column;
use super::library_names::Name;
use super::pages::{Image, Pages};
use crate::plot::{Axis, Dot, colour_of, scatter};
use crate::reading::Reading;
use crate::view;
use crate::{Scope, words};
use model::catalog::{Identity, Tier};
use model::number::Figure;
use model::speed::record::{Case, DROP_IN, Run, Timing};

/// A larger error, in ULP, would squeeze the others into a line.
const OFF_SCALE: f64 = 100.0;

#[derive(Clone)]
pub struct Point {
    pub label: String,
    pub tier: Tier,
    pub time: f64,
    /// In ULP.
    pub error: f64,
    /// Why that is large, if it is.
    pub cause: Option<String>,
    pub has_wrong_specials: bool,
    pub is_generic: bool,
}

impl Point {
    fn caption(&self) -> String {
        let off_scale = if self.error > OFF_SCALE { format!(" ↑{}", Figure(self.error)) } else { String::new() };
        format!("{}{off_scale}{}", self.label, if self.has_wrong_specials { " ×" } else { "" })
    }
}

/// What was timed: one of our tiers, or another library.
pub fn name(contents: &Contents, run: &Run, timing: &Timing) -> Name {
    let drop_in = (timing.target.as_str() == DROP_IN).then(|| "in libmvec's place".to_owned());
    if let Some(form) = drop_in.or(timing.tier.distinction().map(|tier| tier.to_string())) {
        let library = format!("{} {form}", contents.library().name);
        return Name { short: library.clone(), library, variant: String::new(), is_generic: false };
    }
    let unlisted = Identity::new(timing.target.as_str(), "");
    Name::of(contents.catalog, run.targets.iter().find(|it| it.name == timing.target).unwrap_or(&unlisted))
}

/// The error of the very code that was timed, inside its contract if that has been measured.
pub fn error<'a>(contents: &'a Contents, case: &Case, timing: &Timing) -> Option<Reading<'a>> {
    // The benchmark has checked that these two have the same bits.
    let timing = if timing.target.as_str() == DROP_IN { case.ours(Tier::Accurate)? } else { timing };
    let (function, target) = (contents.catalog.function(&case.function).ok()?, contents.target(&timing.target)?);
    let evidence = contents.evidence(function, case.ty, Column { tier: timing.tier, target });
    view::leading(evidence.iter().filter(|it| !matches!(it.scope, Scope::Confined(_))))
}

/// The timings of a case whose error is known.
pub fn points(contents: &Contents, run: &Run, case: &Case) -> Vec<Point> {
    let point = |timing: &Timing| {
        let (evidence, name) = (error(contents, case, timing)?.evidence, name(contents, run, timing));
        let figures = evidence.figures;
        Some(Point {
            is_generic: name.is_generic,
            label: name.short,
            tier: timing.tier,
            time: timing.ns,
            error: figures.max_ulp.0,
            cause: words::cause(evidence),
            has_wrong_specials: figures.wrong_specials > 0 || figures.max_ulp.0.is_infinite(),
        })
    };
    case.timings.iter().filter_map(point).collect()
}

/// `axes` are the titles of time and of error. There is at least one point.
pub fn save(points: &[Point], axes: [&str; 2], title: &str, file: String, pages: &Pages) -> Result<Image> {
    let times = points.iter().map(|point| point.time);
    let (least, most) = (times.clone().fold(f64::MAX, f64::min), times.fold(0.0, f64::max));
    let largest = points.iter().map(|point| point.error).filter(|&it| it <= OFF_SCALE).fold(1.0, f64::max);
    let axes = [Axis::logarithmic(axes[0], least / 1.5, most * 1.3), Axis::of_errors(axes[1], largest)];
    let dots = points.iter().map(|it| Dot {
        at: (it.time, if it.error > OFF_SCALE { f64::INFINITY } else { it.error }),
        colour: colour_of(it.tier),
        label: it.caption(),
    });

    let mut notes =
        vec!["Lower and further left is better. An error is inside the contract, where that is measured.".to_owned()];
    for point in points.iter().filter(|point| point.tier.has_range()) {
        notes.push(format!("The error of {} is on its own range of inputs.", point.tier));
    }
    if points.iter().any(|point| point.is_generic) {
        notes.push("MKL runs its generic code on this CPU, and is faster on Intel's.".to_owned());
    }
    if points.iter().any(|point| point.error > OFF_SCALE) {
        notes.push("↑ is off the scale, with this error.".to_owned());
    }
    notes.extend(points.iter().filter_map(|it| Some(format!("{}: {}.", it.label, it.cause.as_ref()?))));
    if points.iter().any(|point| point.has_wrong_specials) {
        notes.push("× also has wrong special values.".to_owned());
    }
    let said = points.iter().map(|it| {
        let cause = it.cause.as_ref().map(|cause| format!(" ({cause})")).unwrap_or_default();
        format!("{} takes {:.3} at {} ULP{cause}", it.label, it.time, Figure(it.error))
    });
    pages.draw(&scatter(title, &axes, &dots.collect_vec(), notes)?, "", file, &format!("{}.", said.format("; ")))
}
