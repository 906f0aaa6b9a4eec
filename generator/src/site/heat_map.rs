//! The largest error over the complex plane, as SVG.

use itertools::Itertools;

use super::plot::magnitude_ticks;
use super::svg::{self, Align, text};
use crate::bins::Bins;
use crate::number::Type;
use crate::record::WRONG_SPECIAL;

const SIDE: f64 = 330.0;
const LEFT: f64 = 52.0;
const TOP: f64 = 26.0;

/// The marks of a record's plane, with a label and a colour. The sizes darken in order, so no hue is needed.
const LEVELS: [(&str, &str, &str); 6] = [
    ("01", "≤ 0.5", "#f1f6fb"),
    ("23", "≤ 1", "#b5d4ec"),
    ("45", "≤ 2", "#e9b949"),
    ("678", "≤ 8", "#d9731a"),
    ("9ab", "more", "#8c2d04"),
    ("x", "wrong special", "#7b3fbf"),
];
const _: () = assert!(LEVELS[5].0.as_bytes()[0] == WRONG_SPECIAL as u8);

pub fn heat_map(ty: Type, arguments: &[String], plane: &[String], description: &str) -> String {
    let bins = Bins::of_plane(ty);
    let step = SIDE / bins.0.len() as f64;

    // Each run of cells is a stroke as thick as a cell, and each move is from the last stroke's end.
    let cells = LEVELS.map(|(marks, _, colour)| {
        let (mut path, mut pen) = ("M0 .5".to_owned(), [0, 0]);
        for (line, row) in (0..).zip(plane.iter().rev()) {
            let mut column = 0;
            for (len, is_in) in row.chars().map(|mark| marks.contains(mark)).dedup_with_count() {
                let end = column + len as isize;
                if is_in {
                    path += &format!("m{} {}h{len}", column - pen[0], line - pen[1]);
                    pen = [end, line];
                }
                column = end;
            }
        }
        format!(r#"<path stroke="{colour}" d="{path}"/>"#)
    });
    let ticks = magnitude_ticks(ty, &bins, &[-14, 0, 10]).into_iter().map(|(place, label)| {
        let (x, y) = (LEFT + place * step, TOP + SIDE - place * step);
        let lines = format!(
            r#"<path stroke="grey" stroke-width=".4" d="M{x:.1} {TOP}v{}M{} {y:.1}h{}"/>"#,
            SIDE + 4.0,
            LEFT - 4.0,
            SIDE + 4.0
        );
        lines + &text(x, TOP + SIDE + 18.0, Align::Middle, &label) + &text(LEFT - 7.0, y + 4.0, Align::End, &label)
    });
    let legend = LEVELS.iter().enumerate().map(|(index, (_, label, colour))| {
        let (x, y) = (LEFT + SIDE + 12.0, TOP + 22.0 * (index + 1) as f64);
        format!(r#"<rect x="{x}" y="{y}" width="12" height="12" fill="{colour}" stroke="grey"/>"#)
            + &text(x + 17.0, y + 11.0, Align::Start, label)
    });
    let titles = [
        text(8.0, 16.0, Align::Start, &format!("{}, the imaginary part", arguments[1])),
        text(LEFT + SIDE / 2.0, TOP + SIDE + 38.0, Align::Middle, &format!("{}, the real part", arguments[0])),
        text(LEFT + SIDE + 12.0, TOP + 12.0, Align::Start, "error in ULP"),
    ];
    let cells = format!(
        r#"<g transform="translate({LEFT} {TOP}) scale({step})" shape-rendering="crispEdges">{}</g>"#,
        cells.concat()
    );
    svg::document([505.0, 402.0], description, &[cells].into_iter().chain(ticks).chain(legend).chain(titles).join(""))
}
