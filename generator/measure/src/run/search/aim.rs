//! Choosing an input by its result. The subject itself is asked, which is far quicker than the oracle and near enough.

use itertools::Itertools;

use super::batches::Batches;
use crate::target::Columns;
use model::number::{Interval, Ordinal, Row};

/// Each round cuts the bracket into this many parts.
const PARTS: u64 = 32;
const ROUNDS: usize = 6;

/// The inputs that differ from `start` in one argument, and one of their results.
pub struct Line<'a> {
    pub batches: &'a Batches<'a>,
    pub start: Row,
    pub axis: usize,
    pub within: Interval,
    pub part: usize,
}

impl Line<'_> {
    /// The input nearest to the start where the result passes `goal`, if there is one.
    pub async fn aim_at(&self, goal: f64) -> Option<Row> {
        let ty = self.batches.subject.domain.arguments.shape[self.axis];
        let start = ty.ordinal(self.start[self.axis]);
        let distances = || (0..ty.width().min(63)).map(|power| 1 << power);
        let below = distances().rev().map(|distance| start.saturating_sub(distance));
        let ladder = below.chain([start]).chain(distances().map(|distance| start.saturating_add(distance)));
        let mut points = ladder.map(|point| point.clamp(self.within.lo, self.within.hi)).dedup().collect_vec();
        for round in 0.. {
            let Some(bracket) = self.crossings(&points, goal).await.into_iter().min_by_key(|it| it.lo.abs_diff(start))
            else {
                break;
            };
            if round == ROUNDS || bracket.span() == 1 {
                return Some(self.start.with(self.axis, ty.at(bracket.lo)));
            }
            let step = bracket.span().div_ceil(PARTS);
            points =
                (0..=PARTS).map(|part| bracket.nth(step.saturating_mul(part).min(bracket.span()))).dedup().collect();
        }
        None
    }

    async fn crossings(&self, points: &[Ordinal], goal: f64) -> Vec<Interval> {
        let shape = self.batches.subject.domain.arguments.shape;
        let mut arguments = Columns::new(shape, points.len());
        for (column, &along) in shape.iter().enumerate() {
            arguments.fill(column, |row| if column == self.axis { along.at(points[row]) } else { self.start[column] });
        }
        let results = self.batches.call(arguments).await;
        let value = |row| results.shape[self.part].value(results.get(self.part, row));
        let passes = |&row: &usize| {
            let (before, after) = (value(row - 1), value(row));
            (before < goal && after >= goal) || (before >= goal && after < goal)
        };
        (1..points.len()).filter(passes).map(|row| Interval { lo: points[row - 1], hi: points[row] }).collect()
    }
}
