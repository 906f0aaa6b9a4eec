//! Plots of error against input, and of how the errors are distributed.

use anyhow::Result;
use itertools::Itertools;
use ulpwise::registry::Bound;

use super::caption::Sample;
use super::chart::Chart;
use super::overflow::Overflow;
use super::scale::{Axis, Scale};
use super::svg::Colour;
use crate::catalog::Function;
use crate::number::{Bins, Figure, Interval, Type};
use crate::records::{HISTOGRAM_EDGES, Plots, Record};

/// Above this many ULP the vertical axis is logarithmic.
const LINEAR_LIMIT: f64 = 12.0;

/// Records of one function and type, to be drawn together.
pub struct Overlay<'a> {
    pub function: &'a Function,
    /// The argument that lies across.
    pub axis: usize,
    /// Of that argument.
    pub ty: Type,
    /// The first is drawn on top.
    pub series: Vec<Series<'a>>,
    /// Each with the values of the argument that it covers.
    pub promises: Vec<(Bound, Interval)>,
    pub overflows: &'a [Overflow],
}

pub struct Series<'a> {
    pub record: &'a Record,
    pub colour: Colour,
    pub label: String,
}

/// The axis of errors up to `largest`.
pub fn error_scale(largest: f64) -> Scale {
    if largest <= LINEAR_LIMIT {
        Scale::linear(0.0, largest * 1.15)
    } else {
        Scale::logarithmic(0.1, (largest * 10.0).powf(1.12) / 10.0)
    }
}

impl Overlay<'_> {
    pub fn close_up(&self) -> Result<Chart> {
        let (ty, over) = (self.ty, &self.series[0].record.plots.close_up_over);
        let interval = Interval::parse(ty, over)?;
        let (bins, [lo, hi]) = (Bins::close_up(ty, interval), interval.values(ty));
        let scale = if Bins::is_logarithmic(lo, hi) { Scale::logarithmic(lo, hi) } else { Scale::linear(lo, hi) };
        let tick = |value: f64| {
            let ordinal = ty.ordinal_near(value).clamp(interval.lo, interval.hi);
            let index = bins.index(ordinal)?;
            let [start, end] = bins.0[index].values(ty);
            let within = if end > start { ((value - start) / (end - start)).clamp(0.0, 1.0) } else { 0.5 };
            Some((index as f64 + within, ty.decimal(ty.at(ordinal))))
        };
        let ticks = scale.round_values().into_iter().filter_map(tick).collect();
        let heights = |plots: &Plots| if plots.close_up_over == *over { plots.close_up.clone() } else { Vec::new() };
        Ok(self.by_input(self.argument(), &bins, ticks, heights))
    }

    pub fn by_magnitude(&self) -> Chart {
        let bins = Bins::by_magnitude(self.ty);
        let ticks = magnitude_ticks(self.ty, &bins, &[-10, 0, 10, 96]);
        let title = format!("{}, by sign and magnitude", self.argument());
        self.by_input(title, &bins, ticks, |plots| plots.by_magnitude.clone())
    }

    fn argument(&self) -> String {
        let name = &self.function.arguments[self.axis];
        if self.function.is_complex() { format!("{name} (real part)") } else { name.clone() }
    }

    /// With each series in its legend.
    fn chart(&self, x: &Axis, y: &Axis) -> Chart {
        let mut chart = Chart::new(x, y);
        for Series { record, colour, label } in &self.series {
            chart.explain(Sample::Line(colour), &format!("{label}, {}", record.all.claimed_method()));
        }
        chart
    }

    /// Each tick's place is counted in bins.
    fn by_input(
        &self,
        title: String,
        bins: &Bins,
        ticks: Vec<(f64, String)>,
        heights: impl Fn(&Plots) -> Vec<Option<Figure>>,
    ) -> Chart {
        let series = self.series.iter().map(|it| (heights(&it.record.plots), it.colour)).collect_vec();
        let found = series.iter().flat_map(|(heights, _)| heights.iter().flatten()).map(|height| height.0);
        let promised = self.promises.iter().filter_map(|(bound, _)| bound.max_ulp());
        let scale = error_scale(found.clone().chain(promised).filter(|it| it.is_finite()).fold(0.5, f64::max));
        let place = |bin: f64| bin / bins.0.len() as f64;
        let ticks = ticks.into_iter().map(|(bin, label)| (place(bin), label)).collect();

        let mut chart = self.chart(&Axis { title, ticks }, &scale.axis("error in ULP"));
        for (index, (heights, colour)) in series.iter().enumerate().rev() {
            let finite = heights.iter().map(|height| height.filter(|it| it.0.is_finite()).map(|it| scale.place(it.0)));
            chart.steps(colour, &finite.collect_vec());
            let infinite = heights.iter().positions(|height| height.is_some_and(|it| it.0.is_infinite()));
            chart.crosses(colour, index, infinite.map(|bin| place(bin as f64 + 0.5)));
        }
        if found.into_iter().any(f64::is_infinite) {
            chart.explain(Sample::None, "× a wrong special value, or an infinite error");
        }
        let overflows = self.overflows.iter().filter(|it| it.axis == self.axis);
        for (bin, overflow) in overflows.filter_map(|it| Some((it.place(bins)?, it))) {
            chart.threshold(place(bin));
            chart.explain(Sample::Dotted, &format!("overflow begins at {}", overflow.words(&self.function.arguments)));
        }
        for (bound, interval) in &self.promises {
            let covered = bins.0.iter().positions(|bin| bin.intersect(*interval).is_some()).minmax().into_option();
            if let Some(((first, last), level)) = covered.zip(bound.max_ulp().map(|ulp| scale.place(ulp))) {
                let label = format!("promise: {bound}");
                chart.limit([place(first as f64), level], [place(last as f64 + 1.0), level], &label);
            }
        }
        chart
    }

    /// The histograms, on a logarithmic scale so that a rare error shows.
    pub fn distribution(&self) -> Chart {
        let shares = |record: &Record| {
            let total = record.all.histogram.iter().sum::<u64>() as f64;
            record.all.histogram.map(|count| (count > 0).then(|| count as f64 / total))
        };
        let rarest = self.series.iter().flat_map(|it| shares(it.record)).flatten().fold(0.01, f64::min);
        let scale = Scale::logarithmic(rarest / 5.0, 3.0);
        let place = |edges_passed: f64| edges_passed / (HISTOGRAM_EDGES.len() + 1) as f64;
        let edges = [0.0].into_iter().chain(HISTOGRAM_EDGES).collect_vec();
        // The quarters have no room for a label.
        let ticks = edges.iter().enumerate().filter(|(_, edge)| *edge % 0.5 == 0.0);
        let ticks = ticks.map(|(index, edge)| (place(index as f64), edge.to_string())).collect();

        let mut chart = self.chart(
            &Axis { title: "error in ULP".to_owned(), ticks },
            &scale.axis("share of the inputs, or of the random samples"),
        );
        for Series { record, colour, .. } in self.series.iter().rev() {
            chart.steps(colour, &shares(record).map(|share| share.map(|share| scale.place(share))));
        }
        for ulp in self.promises.iter().filter_map(|(bound, _)| bound.max_ulp()) {
            if let Some(bin) = edges.windows(2).position(|edges| ulp <= edges[1]) {
                let x = place(bin as f64 + (ulp - edges[bin]) / (edges[bin + 1] - edges[bin]));
                chart.limit([x, 0.0], [x, 1.0], "promise");
            }
        }
        chart
    }
}

/// Zero and some powers of two of either sign, each of which starts a bin, with their places among the bins.
pub fn magnitude_ticks(ty: Type, bins: &Bins, exponents: &[i32]) -> Vec<(f64, String)> {
    let exponents = if ty == Type::F16 { &[-8, 0, 6] } else { exponents };
    let magnitudes = exponents.iter().map(|&exponent| {
        let digits = exponent.to_string().chars().map(superscript).collect::<String>();
        (ty.ordinal_near(2_f64.powi(exponent)), if exponent == 0 { "1".to_owned() } else { format!("2{digits}") })
    });
    let starts = magnitudes.flat_map(|(start, label)| [(-start, format!("−{label}")), (start, label)]);
    starts.chain([(0, "0".to_owned())]).filter_map(|(start, label)| Some((bins.index(start)? as f64, label))).collect()
}

fn superscript(digit: char) -> char {
    digit.to_digit(10).and_then(|value| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(value as usize)).unwrap_or('⁻')
}
