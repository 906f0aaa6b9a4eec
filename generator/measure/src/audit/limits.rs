//! Holding a tier to what it promises beyond its range, which no record covers.

use crate::oracle::Judge;
use anyhow::Result;
use itertools::Itertools;

use crate::target::Subject;
use model::number::Interval;

/// On each side, this many arguments next to the range are tried, and as many from there to infinity.
const TRIED: u64 = 1 << 12;

/// A message if some argument beyond the range does not give the function's limit, or NaN does not give NaN.
pub fn broken_limit(subject: &Subject) -> Result<Option<String>> {
    let Subject { function, ty, .. } = *subject;
    let (range, infinity) = (subject.domain.arguments.axes[0], ty.ordinal(ty.infinity()));
    let below = Interval { lo: !infinity, hi: (range.lo - 1).max(!infinity) };
    let above = Interval { lo: (range.hi + 1).min(infinity), hi: infinity };
    let limit = |end| function.truth(ty, ty.row([ty.at(end)])).correct[0];
    let sides = [(below, limit(below.lo)), (above, limit(above.hi))];
    let beyond = sides.into_iter().flat_map(|(side, limit)| members(side).map(move |it| (ty.at(it), limit)));
    let cases = beyond.chain([ty.nan(), ty.nan() | ty.sign()].map(|nan| (nan, nan))).collect_vec();

    let results = subject.run(&cases.iter().map(|&(input, _)| ty.row([input])).collect_vec())?;
    subject.evaluator.release();
    let is_same = |a, b| ty.value(a) == ty.value(b) || (ty.is_nan(a) && ty.is_nan(b));
    let broken = cases.iter().zip(results).find(|((_, limit), result)| !is_same(result[0], *limit));
    Ok(broken.map(|(&(input, limit), result)| {
        let [input, limit, result] = [input, limit, result[0]].map(|bits| ty.decimal(bits));
        format!("broken promise: {subject}: beyond its range it is to give {limit}, but gives {result} at {input}")
    }))
}

/// Those at both ends, and some that are evenly spread between.
fn members(side: Interval) -> impl Iterator<Item = i64> {
    let span = side.span();
    let indices = (0..TRIED.min(span + 1)).flat_map(move |it| [it, span - it, it * (span / TRIED)]);
    indices.map(move |index| side.nth(index))
}
