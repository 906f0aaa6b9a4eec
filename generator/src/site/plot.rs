//! Plots of error against input, as SVG.

use std::collections::BTreeMap;

use anyhow::Result;
use itertools::Itertools;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::bins::Bins;
use crate::function::Tier;
use crate::number::{Figure, Type};
use crate::record::Plots;
use crate::region::Interval;

pub type Colour = RGBColor;

const SIZE: (u32, u32) = (480, 270);
const INK: RGBColor = RGBColor(70, 74, 82);
const GRID: RGBColor = RGBColor(228, 230, 235);
/// Above this many ULP the vertical axis is logarithmic.
const LINEAR_LIMIT: f64 = 12.0;

/// Each tier keeps its colour on every page. They are Okabe and Ito's, which colour-blind readers can tell apart.
#[derive(Default)]
pub struct Palette(BTreeMap<Tier, usize>);

impl Palette {
    pub fn next(&mut self, tier: Tier) -> Colour {
        let shades: &[RGBColor] = match tier {
            Tier::Accurate => &[RGBColor(0, 114, 178), RGBColor(86, 180, 233)],
            Tier::Fast => &[RGBColor(213, 94, 0), RGBColor(230, 159, 0)],
            Tier::Platform => {
                &[RGBColor(0, 158, 115), RGBColor(204, 121, 167), RGBColor(0, 0, 0), RGBColor(150, 150, 150)]
            }
        };
        let used = self.0.entry(tier).or_default();
        *used += 1;
        shades[(*used - 1) % shades.len()]
    }
}

pub fn css(RGBColor(red, green, blue): Colour) -> String {
    format!("rgb({red}, {green}, {blue})")
}

/// Bin `i` lies from `i` to `i + 1` on the horizontal axis, and each tick is a place on it with a label.
struct Chart<'a> {
    title: String,
    bins: usize,
    ticks: Vec<(f64, String)>,
    series: Vec<(&'a [Option<Figure>], Colour)>,
}

pub fn close_up(ty: Type, argument: &str, series: &[(&Plots, Colour)]) -> Result<String> {
    let over = &series[0].0.close_up_over;
    let interval = Interval::parse(ty, over)?;
    let (bins, [lo, hi]) = (Bins::close_up(ty, interval), interval.values(ty));
    let round_values = if Bins::is_logarithmic(lo, hi) {
        let (first, last) = (lo.log10().round() as i32, hi.log10().round() as i32);
        (first..=last).step_by(1 + (last - first) as usize / 6).map(|power| 10_f64.powi(power)).collect()
    } else {
        round_steps(lo, hi)
    };
    let tick = |value: f64| {
        let ordinal = ty.ordinal_near(value);
        let index = bins.index(ordinal)?;
        let [start, end] = bins.0[index].values(ty);
        let within = if end > start { ((value - start) / (end - start)).clamp(0.0, 1.0) } else { 0.5 };
        Some((index as f64 + within, ty.decimal(ty.at(ordinal))))
    };
    let alike = series.iter().filter(|(plots, _)| plots.close_up_over == *over);
    let series = alike.map(|(plots, colour)| (&plots.close_up[..], *colour)).collect();
    draw(&Chart {
        title: argument.to_owned(),
        bins: bins.0.len(),
        ticks: round_values.into_iter().filter_map(tick).collect(),
        series,
    })
}

pub fn by_magnitude(ty: Type, argument: &str, series: &[(&Plots, Colour)]) -> Result<String> {
    let bins = Bins::by_magnitude(ty);
    let ticks = magnitude_ticks(ty, &bins, &[-10, 0, 10, 96]);
    let series = series.iter().map(|(plots, colour)| (&plots.by_magnitude[..], *colour)).collect();
    draw(&Chart { title: format!("{argument}, by sign and magnitude"), bins: bins.0.len(), ticks, series })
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

/// A few multiples of 1, 2 or 5 times a power of ten.
fn round_steps(lo: f64, hi: f64) -> Vec<f64> {
    let least = hi / 6.0 - lo / 6.0;
    let power = 10_f64.powf(least.log10().floor());
    let step = [1.0, 2.0, 5.0, 10.0].map(|factor| factor * power).into_iter().find(|&step| step >= least);
    let Some(step) = step.filter(|&step| step > 0.0) else { return vec![lo] };
    let multiples = (0..8).map(|index| ((lo / step).ceil() + f64::from(index)) * step);
    // Through text, which drops the noise of the products.
    multiples.filter_map(|value| format!("{value:.12e}").parse().ok()).filter(|&value| value <= hi).collect()
}

fn draw(chart: &Chart) -> Result<String> {
    let finite =
        chart.series.iter().flat_map(|(heights, _)| heights.iter().flatten()).filter(|height| height.0.is_finite());
    let largest = finite.fold(0.5, |most, height| height.0.max(most));
    let is_linear = largest <= LINEAR_LIMIT;
    let level = |ulps: f64| if is_linear { ulps } else { ulps.max(0.1).log10() };
    let (bottom, top) = (level(0.0), level(0.0) + (level(largest) - level(0.0)) * 1.12);
    let levels = round_steps(bottom, top).into_iter().filter(|level| is_linear || level.fract() == 0.0);
    let level_label = |level: f64| match level {
        _ if is_linear => level.to_string(),
        ..4.0 => 10_f64.powf(level).to_string(),
        _ => format!("1e{level}"),
    };

    let mut svg = String::new();
    let area = SVGBackend::with_string(&mut svg, SIZE).into_drawing_area();
    area.fill(&WHITE)?;
    let right = chart.bins as f64;
    let mut plot = ChartBuilder::on(&area)
        .margin_top(30)
        .margin_right(20)
        .margin_bottom(48)
        .margin_left(48)
        .build_cartesian_2d(0.0..right, bottom..top)?;
    let write = |text: &str, (x, y): (i32, i32), horizontal| {
        area.draw_text(
            text,
            &("sans-serif", 16).into_font().color(&INK).pos(Pos::new(horizontal, VPos::Center)),
            (x, y),
        )
    };
    for level in levels {
        plot.draw_series(LineSeries::new([(0.0, level), (right, level)], GRID))?;
        let (x, y) = plot.backend_coord(&(0.0, level));
        write(&level_label(level), (x - 6, y), HPos::Right)?;
    }
    for (place, label) in &chart.ticks {
        plot.draw_series(LineSeries::new([(*place, bottom), (*place, top)], GRID))?;
        let (x, y) = plot.backend_coord(&(*place, bottom));
        write(label, (x, y + 14), HPos::Center)?;
    }
    plot.draw_series(LineSeries::new([(0.0, top), (0.0, bottom), (right, bottom)], INK))?;
    write("error in ULP", (8, 14), HPos::Left)?;
    write(&chart.title, (plot.backend_coord(&(right / 2.0, bottom)).0, SIZE.1 as i32 - 13), HPos::Center)?;

    // The first series is drawn last, on top.
    for (heights, colour) in chart.series.iter().rev() {
        let bins = heights.iter().enumerate().filter_map(|(bin, height)| Some((bin as f64, (*height)?.0)));
        let (ordinary, infinite): (Vec<_>, Vec<_>) = bins.partition(|(_, ulps)| ulps.is_finite());
        for run in ordinary.chunk_by(|a, b| a.0 + 1.0 == b.0) {
            let steps =
                run.iter().flat_map(|&(bin, ulps)| [(bin, level(ulps)), (bin + 1.0, level(ulps))]).collect_vec();
            plot.draw_series(LineSeries::new(steps, colour.stroke_width(2)))?;
        }
        plot.draw_series(infinite.iter().map(|&(bin, _)| Cross::new((bin + 0.5, top), 2, colour)))?;
        if !infinite.is_empty() {
            write("× wrong special or infinite error", (SIZE.0 as i32 - 20, 14), HPos::Right)?;
        }
    }
    area.present()?;
    drop((plot, area));
    Ok(svg)
}
