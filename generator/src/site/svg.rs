//! A chart's frame, as SVG that follows the page's theme. A chart library has no themes, and writes ten times the bytes.

use std::fmt::Write;

use super::html::escape;

const WIDTH: f64 = 400.0;
const HEIGHT: f64 = 280.0;
const LEFT: f64 = 50.0;
const RIGHT: f64 = WIDTH - 16.0;
const TOP: f64 = 28.0;
const BOTTOM: f64 = HEIGHT - 42.0;

/// Okabe and Ito's, which colour-blind readers can tell apart. They stand out from both backgrounds.
pub const COLOURS: [&str; 4] = ["#1e88c9", "#d55e00", "#009e73", "#cc79a7"];

/// An image takes its scheme from the page that shows it. Some browsers take the system's, so it has a background too.
const STYLE: &str = "svg{color:#333;background:#fff;font:13px sans-serif}text{fill:currentColor}\
    .h{stroke:#fff;stroke-width:3;paint-order:stroke}\
    .g{stroke:#8884}.a,.p{stroke:currentColor}.p{stroke-dasharray:5 3}\
    @media(prefers-color-scheme:dark){svg{color:#ccd;background:#171a24}.h{stroke:#171a24}}";

/// Each tick has a place from 0 to 1, and a label.
pub struct Axis {
    pub title: String,
    pub ticks: Vec<(f64, String)>,
}

#[derive(Clone, Copy)]
pub enum Align {
    Start,
    Middle,
    End,
}

/// Its methods take places from 0 to 1, with 0 at the left and at the bottom.
pub struct Chart(String);

pub fn document(size: [f64; 2], description: &str, body: &str) -> String {
    let ([width, height], title) = (size, escape(description));
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" height="{height}" fill="none" role="img"><title>{title}</title><style>{STYLE}</style>{body}</svg>"#
    )
}

pub fn text(x: f64, y: f64, align: Align, words: &str) -> String {
    let anchor = ["", r#" text-anchor="middle""#, r#" text-anchor="end""#][align as usize];
    format!(r#"<text x="{x:.0}" y="{y:.0}"{anchor}>{}</text>"#, escape(words))
}

fn across(place: f64) -> f64 {
    LEFT + place * (RIGHT - LEFT)
}

fn up(place: f64) -> f64 {
    BOTTOM - place * (BOTTOM - TOP)
}

impl Chart {
    pub fn new(x: &Axis, y: &Axis) -> Self {
        let columns = x.ticks.iter().map(|(place, _)| format!("M{:.0} {TOP}V{BOTTOM}", across(*place)));
        let lines = y.ticks.iter().map(|(place, _)| format!("M{LEFT} {:.0}H{RIGHT}", up(*place)));
        let grid: String = columns.chain(lines).collect();
        let mut svg = format!(r#"<path class="g" d="{grid}"/><path class="a" d="M{LEFT} {TOP}V{BOTTOM}H{RIGHT}"/>"#);
        svg.extend(x.ticks.iter().map(|(place, label)| text(across(*place), BOTTOM + 16.0, Align::Middle, label)));
        svg.extend(y.ticks.iter().map(|(place, label)| text(LEFT - 5.0, up(*place) + 4.0, Align::End, label)));
        svg += &text(across(0.5), HEIGHT - 7.0, Align::Middle, &x.title);
        Self(svg + &text(6.0, 16.0, Align::Start, &y.title))
    }

    /// Bins of equal width, each level at its height. A bin with none leaves a gap.
    pub fn steps(&mut self, colour: &str, heights: &[Option<f64>]) {
        let (mut path, mut start, mut is_joined) = (String::new(), 0, false);
        let edge = |bin: usize| across(bin as f64 / heights.len() as f64);
        let levels: Vec<_> = heights.iter().map(|height| height.map(|height| up(height).round())).collect();
        for run in levels.chunk_by(|a, b| a == b) {
            let (from, to) = (edge(start), edge(start + run.len()));
            let written = match run[0] {
                Some(level) if is_joined => write!(path, "V{level}H{to:.0}"),
                Some(level) => write!(path, "M{from:.0} {level}H{to:.0}"),
                None => Ok(()),
            };
            written.expect("a string takes any text");
            (start, is_joined) = (start + run.len(), run[0].is_some());
        }
        self.stroke(colour, &path);
    }

    /// Crosses above the frame, in a row for each series.
    pub fn crosses(&mut self, colour: &str, series: usize, places: impl Iterator<Item = f64>) {
        let y = TOP - 4.0 + 5.0 * series as f64;
        self.stroke(
            colour,
            &places.map(|place| format!("M{:.0} {y}l4 4m0-4l-4 4", across(place) - 2.0)).collect::<String>(),
        );
    }

    fn stroke(&mut self, colour: &str, path: &str) {
        if !path.is_empty() {
            self.0 += &format!(r#"<path stroke="{colour}" stroke-width="1.7" d="{path}"/>"#);
        }
    }

    /// A dashed line, with a label at its end.
    pub fn limit(&mut self, [x, y]: [f64; 2], [end_x, end_y]: [f64; 2], label: &str) {
        let (right, top) = (across(end_x), up(end_y));
        self.0 += &format!(r#"<path class="p" d="M{:.0} {:.0}L{right:.0} {top:.0}"/>"#, across(x), up(y));
        let label = match x == end_x {
            true => text(right + 4.0, top + 11.0, Align::Start, label),
            false => text(right.max(WIDTH / 2.0), top - 4.0, Align::End, label),
        };
        self.0 += &format!(r#"<g class="h">{label}</g>"#);
    }

    /// A remark in the top corner.
    pub fn remark(&mut self, words: &str) {
        self.0 += &text(RIGHT, 16.0, Align::End, words);
    }

    /// Points with a label each, which moves up or down until it is clear of the others.
    pub fn points(&mut self, points: &[([f64; 2], &str, String)]) {
        let centres: Vec<_> = points.iter().map(|&([x, y], ..)| [across(x), up(y)]).collect();
        let mut taken: Vec<_> = centres.iter().map(|&[x, y]| (x - 4.0, x + 4.0, y)).collect();
        for (&[x, y], (_, colour, label)) in centres.iter().zip(points) {
            let width = 6.6 * label.chars().count() as f64;
            let shifts = (0..24).map(|step| f64::from((step + 1) / 2 * if step % 2 == 0 { 7 } else { -7 }));
            let mut spots =
                shifts.flat_map(|shift| [x + 8.0, x - 8.0 - width].map(|start| (start, start + width, y + shift)));
            let is_clear = |&(start, end, level): &(f64, f64, f64)| {
                let overlaps =
                    |other: &(f64, f64, f64)| start < other.1 && other.0 < end && (level - other.2).abs() < 12.0;
                start > LEFT && end < WIDTH && (TOP..BOTTOM - 6.0).contains(&level) && !taken.iter().any(overlaps)
            };
            let (start, end, level) = spots.find(is_clear).unwrap_or((x + 8.0, x + 8.0 + width, y));
            taken.push((start, end, level));
            let (near, align) = if start > x { (start, Align::Start) } else { (end, Align::End) };
            self.0 += &format!(
                r#"<path stroke="{colour}" d="M{x:.0} {y:.0}L{near:.0} {level:.0}"/><circle cx="{x:.0}" cy="{y:.0}" r="4" fill="{colour}"/>"#
            );
            self.0 += &text(near, level + 4.0, align, label);
        }
    }

    pub fn finish(self, description: &str) -> String {
        document([WIDTH, HEIGHT], description, &self.0)
    }
}

/// Maps values to places.
#[derive(Clone, Copy)]
pub struct Scale {
    lo: f64,
    hi: f64,
    is_logarithmic: bool,
}

impl Scale {
    pub fn linear(lo: f64, hi: f64) -> Self {
        Self { lo, hi, is_logarithmic: false }
    }

    pub fn logarithmic(lo: f64, hi: f64) -> Self {
        Self { lo: lo.log10(), hi: hi.log10(), is_logarithmic: true }
    }

    pub fn place(self, value: f64) -> f64 {
        let level = if self.is_logarithmic { value.log10() } else { value };
        ((level - self.lo) / (self.hi - self.lo)).clamp(0.0, 1.0)
    }

    pub fn axis(self, title: &str) -> Axis {
        let tick = |value: f64| {
            let is_short = value == 0.0 || (1e-2..1e4).contains(&value);
            (self.place(value), if is_short { value.to_string() } else { format!("{value:e}") })
        };
        Axis { title: title.to_owned(), ticks: self.round_values().into_iter().map(tick).collect() }
    }

    /// A few values on it that are easy to read.
    pub fn round_values(self) -> Vec<f64> {
        let Self { lo, hi, is_logarithmic } = self;
        // Through text, which drops the noise of products and powers.
        let number = |text: String| text.parse::<f64>().ok();
        if is_logarithmic {
            let digits: &[u8] = if hi - lo < 2.7 { &[1, 2, 5] } else { &[1] };
            let powers =
                (lo.floor() as i32..=hi.floor() as i32).filter(|power| power % (1 + (hi - lo) as i32 / 6) == 0);
            let values =
                powers.flat_map(|power| digits.iter().filter_map(move |digit| number(format!("{digit}e{power}"))));
            return values.filter(|value| (lo - 1e-6..=hi + 1e-6).contains(&value.log10())).collect();
        }
        let least = hi / 6.0 - lo / 6.0;
        let power = 10_f64.powf(least.log10().floor());
        let step = [1.0, 2.0, 5.0, 10.0].map(|factor| factor * power).into_iter().find(|&step| step >= least);
        let Some(step) = step.filter(|&step| step > 0.0) else { return vec![lo] };
        let multiples = (0..8).map(|index| ((lo / step).ceil() + f64::from(index)) * step);
        multiples.filter_map(|value| number(format!("{value:.12e}"))).filter(|&value| value <= hi).collect()
    }
}
