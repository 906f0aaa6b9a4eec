//! The largest error over the complex plane, as SVG. A chart library would write each of its cells at ten times the size.

use itertools::Itertools;

use super::escape;
use super::plot::magnitude_ticks;
use crate::bins::Bins;
use crate::number::Type;
use crate::record::WRONG_SPECIAL;

const SIDE: f64 = 330.0;
const LEFT: f64 = 52.0;
const TOP: f64 = 26.0;

/// The marks of a record's plane, with a label and a colour. They darken in order, so no hue is needed to read them.
const LEVELS: [(&str, &str, &str); 6] = [
    ("01", "≤ 0.5", "#f1f6fb"),
    ("23", "≤ 1", "#b5d4ec"),
    ("45", "≤ 2", "#e9b949"),
    ("678", "≤ 8", "#d9731a"),
    ("9ab", "more", "#8c2d04"),
    ("x", "wrong special", "#000"),
];
const _: () = assert!(LEVELS[5].0.as_bytes()[0] == WRONG_SPECIAL as u8);

pub fn heat_map(ty: Type, arguments: &[String], plane: &[String]) -> String {
    let bins = Bins::of_plane(ty);
    let step = SIDE / bins.0.len() as f64;
    let text = |x: f64, y: f64, anchor: &str, words: &str| {
        format!(r#"<text x="{x:.0}" y="{y:.0}" text-anchor="{anchor}">{}</text>"#, escape(words))
    };

    let cells = LEVELS.map(|(marks, _, colour)| {
        let runs = plane.iter().rev().enumerate().flat_map(|(line, row)| {
            let lengths = row.chars().map(|mark| marks.contains(mark)).dedup_with_count();
            let placed = lengths.scan(0, |end, (len, is_in)| Some((std::mem::replace(end, *end + len), len, is_in)));
            placed.filter(|run| run.2).map(move |(column, len, _)| format!("M{column} {line}h{len}v1h-{len}z"))
        });
        format!(r#"<path fill="{colour}" d="{}"/>"#, runs.collect::<String>())
    });
    let ticks = magnitude_ticks(ty, &bins, &[-14, 0, 10]).into_iter().map(|(place, label)| {
        let (x, y) = (LEFT + place * step, TOP + SIDE - place * step);
        let lines = format!(
            r#"<path stroke="grey" stroke-width=".4" d="M{x:.1} {TOP}v{}M{} {y:.1}h{}"/>"#,
            SIDE + 4.0,
            LEFT - 4.0,
            SIDE + 4.0
        );
        lines + &text(x, TOP + SIDE + 18.0, "middle", &label) + &text(LEFT - 7.0, y + 4.0, "end", &label)
    });
    let legend = LEVELS.iter().enumerate().map(|(index, (_, label, colour))| {
        let (x, y) = (LEFT + SIDE + 12.0, TOP + 22.0 * (index + 1) as f64);
        format!(r#"<rect x="{x}" y="{y}" width="12" height="12" fill="{colour}" stroke="grey"/>"#)
            + &text(x + 17.0, y + 11.0, "start", label)
    });
    let titles = [
        text(8.0, 16.0, "start", &format!("{}, the imaginary part", arguments[1])),
        text(LEFT + SIDE / 2.0, TOP + SIDE + 38.0, "middle", &format!("{}, the real part", arguments[0])),
        text(LEFT + SIDE + 12.0, TOP + 12.0, "start", "error in ULP"),
    ];
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 500 402" width="500" height="402" font-family="sans-serif" font-size="12" fill="#464a52"><rect width="500" height="402" fill="#fff"/><g transform="translate({LEFT} {TOP}) scale({step})" shape-rendering="crispEdges">{}</g>{}</svg>"##,
        cells.concat(),
        ticks.chain(legend).chain(titles).collect::<String>()
    )
}
