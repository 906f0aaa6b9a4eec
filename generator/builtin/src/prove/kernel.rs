//! The two things that are proved of a recorded kernel.

use anyhow::{Context, Result, bail, ensure};
use indicatif::ProgressBar;
use itertools::Itertools;
use rayon::prelude::*;
use ulpwise::registry::Program;

use super::exact_series::ExactSeries;
use super::goal::Goal;
use super::hints::{Hints, Method};
use super::identity::Enclosed;
use super::piece::Piece;
use super::ranges::is_constant;
use super::reduction::{Core, Premise, Premises, Reduction, Rest, Subject};
use super::rounding_test::RoundingTest;
use super::span::{Span, binade, real};
use super::{approximation, cells, expansion};
use model::number::{Interval, Row, Type};
use model::records::proofs::Case;

/// How many of its cells a case names, for the search to start from.
const TIGHTEST: usize = 12;

pub struct Prover<'a> {
    pub program: &'a Program,
    /// The function's name, which a formula can call.
    pub function: &'a str,
    pub hints: &'a Hints,
    /// It counts the cells.
    pub progress: &'a ProgressBar,
}

impl Prover<'_> {
    /// That each case has the error that it claims. It returns the inputs at which the cases are tightest.
    pub fn error_bound(&self) -> Result<Vec<Row>> {
        let tightest = self.hints.cases.par_iter().map(|(case, method)| {
            let claim = || format!("{} ULP is not proved on {}", case.ulp, case.inputs.text(Type::F64));
            self.case(case, method).with_context(claim)
        });
        Ok(tightest.collect::<Result<Vec<_>>>()?.concat())
    }

    fn case(&self, case: &Case, method: &Method) -> Result<Vec<Row>> {
        let Method::Reduction(reduction) = method else {
            return self.prove(&[Goal::result(self.program, &self.exact()?, case.inputs)], method, case.ulp);
        };
        self.after(*reduction, None, case.inputs, case.ulp).map(|()| Vec::new())
    }

    /// Proves a reduction, what that assumes, and then the claim or else the test of each of its cores.
    fn after(&self, reduction: Reduction, test: Option<RoundingTest>, inputs: Interval, claim: f64) -> Result<()> {
        let subject = Subject { program: self.program, function: self.function, test };
        let Rest { premises, cores, share_of_claim } = reduction.prove(subject, inputs)?;
        let by_claim = cores.iter().into_group_map_by(|core| core.claim(claim * share_of_claim).to_bits());
        for (claim, cores) in by_claim.into_iter().sorted_by_key(|it| it.0) {
            self.cores(&cores, test.is_some(), f64::from_bits(claim)).context("for a reduced argument")?;
        }
        premises.map_or(Ok(()), |it| self.premises(&it, test.is_some()))
    }

    fn cores(&self, cores: &[&Core], is_for_test: bool, claim: f64) -> Result<()> {
        let functions: Vec<_> = cores.iter().map(|it| Enclosed::of_x(it.function.clone())).try_collect()?;
        let goals = cores.iter().zip(&functions).map(|(core, function)| {
            let goals = match is_for_test {
                true => Goal::rounding_tests(&core.program, function, self.hints.inputs, false),
                false => vec![Goal::result(&core.program, function, self.hints.inputs)],
            };
            let goal = goals.into_iter().exactly_one().ok().context("a core has lost its rounding test")?;
            Ok(goal.of_words(&core.words, core.top_binade()))
        });
        self.prove(&goals.collect::<Result<Vec<_>>>()?, &Method::Series, claim).map(drop)
    }

    /// An identity bounds the error on a whole piece at once, which is too coarse for a rounding test.
    fn premises(&self, Premises { function, tolerance, claims }: &Premises, is_for_test: bool) -> Result<()> {
        let exact = Enclosed::of_x(function.to_string())?;
        let goals = claims.iter().map(|Premise { program, second_word, inputs }| {
            Goal::result(program, &exact, *inputs).with_second_word(*second_word, *tolerance)
        });
        let method = if is_for_test { &Method::Series } else { &self.hints.method };
        let proved = self.prove(&goals.collect_vec(), method, 1.0);
        proved.map(drop).with_context(|| format!("`{function}` may be outside its tolerance, which counts as 1"))
    }

    /// That the exact value is between the ends which each rounding test compares. It returns how many tests there are.
    pub fn rounding_tests(&self, has_slow_path: bool) -> Result<usize> {
        let tests = RoundingTest::all(self.program);
        ensure!(!tests.is_empty(), "it has no rounding test");
        let proved = self.hints.test_cases.par_iter().try_for_each(|&(inputs, reduction)| match reduction {
            Some(reduction) => {
                ensure!(has_slow_path && tests.len() == 1, "a reduction is for one test, with a slow path");
                self.after(reduction, Some(tests[0]), inputs, 1.0)
            }
            // A kernel with a slow path has tables that its function's identity knows nothing of.
            None => {
                let (function, method) =
                    (self.exact()?, if has_slow_path { &Method::Series } else { &self.hints.method });
                self.prove(&Goal::rounding_tests(self.program, &function, inputs, has_slow_path), method, 1.0).map(drop)
            }
        });
        proved.map(|()| tests.len()).context("the error may exceed a rounding test's margin, which counts as 1")
    }

    fn exact(&self) -> Result<Enclosed> {
        Enclosed::of_x(format!("{}(x)", self.function))
    }

    /// Returns an input of each of the cells whose bounds are nearest the claim.
    fn prove(&self, goals: &[Goal], method: &Method, claim: f64) -> Result<Vec<Row>> {
        let pieces: Vec<_> = goals.par_iter().map(|goal| pieces(goal, method, claim)).collect::<Result<_>>()?;
        let mut parts = Vec::new();
        let joined;
        if let Method::Identity(identity) = method {
            // Two tests may be of the same numbers.
            joined = pieces.into_iter().flatten().sorted_by_key(|piece| piece.inputs.lo).dedup().collect_vec();
            parts.extend(joined.iter().zip(approximation::bound(&joined, goals[0].function, identity)?));
        } else {
            for (goal, pieces) in goals.iter().zip(&pieces) {
                let exact = ExactSeries::new(goal.function)?;
                let bounds = pieces.par_iter().map(|it| expansion::bound(it, &exact).with_context(|| on(it.inputs)));
                for (piece, bounds) in pieces.iter().zip(bounds.collect::<Result<Vec<_>>>()?) {
                    parts.extend(bounds.into_iter().map(|bound| (piece, bound)));
                }
            }
        }
        let groups = cells::groups(parts);
        let cells = groups.par_iter().map(|group| cells::cover(group, claim)).collect::<Result<Vec<_>>>()?.concat();
        self.progress.inc_length(cells.len() as u64);
        let bounds = cells.par_iter().map(|cell| Ok((cell.prove(claim)?.to_bits(), cell.some_input())));
        let bounds: Vec<_> = bounds.inspect(|_| self.progress.inc(1)).collect::<Result<_>>()?;
        Ok(bounds.into_iter().k_largest(TIGHTEST).map(|(_, input)| Type::F64.row([input])).unique().collect())
    }
}

fn on(inputs: Interval) -> String {
    format!("on {}", inputs.text(Type::F64))
}

/// But for those on which interval arithmetic alone settles the claim.
fn pieces(goal: &Goal, method: &Method, claim: f64) -> Result<Vec<Piece>> {
    // Each zero is on its own. A goal that is not one of many cores is shared out between threads too.
    let shares = (-2047..2048).step_by(64).filter(|_| goal.words.is_none());
    // Were a core's tiny words in a piece with its usual ones, every product of those would count as underflowing.
    let tiny = [-512, 512].into_iter().filter(|_| goal.words.is_some());
    let parts = goal.inputs.cut(shares.chain(tiny).map(|binade| binade << 52).chain([-1, 0, 1]));
    let cuts = parts.into_par_iter().map(|part| goal.pieces(part)).collect::<Result<Vec<_>>>()?.concat();
    let pieces = cuts.into_par_iter().map(|inputs| piece(goal, method, inputs, claim).with_context(|| on(inputs)));
    pieces.filter_map(Result::transpose).collect()
}

fn piece(goal: &Goal, method: &Method, inputs: Interval, claim: f64) -> Result<Option<Piece>> {
    let mut ranges = goal.ranges(inputs);
    let [lo, hi] = ranges.float(goal.program.results[0]).context("the result has no range")?;
    match goal.test {
        None if let Some((second, tolerance)) = goal.second_word => {
            if let Some(second) = ranges.float(second).filter(|&it| is_constant(it) && lo == hi) {
                let (sum, second) = (&Span::of(lo) + &Span::of(second[0]), Span::of(second[0]));
                let error = &sum - &goal.exact(inputs)?;
                ensure!(
                    tolerance.share_taken(&error, &sum, &second) <= 1.0,
                    "the two words are {lo:e} and {:e}",
                    second.lo
                );
                return Ok(None);
            }
        }
        None if is_constant([lo, hi]) => return check_constant(goal, inputs, lo, claim).map(|()| None),
        Some(_) if goal.is_left_to_another(&mut ranges) => return Ok(None),
        Some(_) if lo.is_nan() && goal.has_slow_path => return Ok(None),
        // It has overflowed or vanished, perhaps from a clamped argument, or else it is a special value.
        Some(_) if !lo.is_finite() || lo == 0.0 => return check_constant(goal, inputs, lo, 0.5).map(|()| None),
        Some(_) if lo == hi && check_constant(goal, inputs, lo, 0.5).is_ok() => return Ok(None),
        Some(test) if let Some(ends) = test.bracket(&mut ranges).and_then(|it| it.constant_ends(&mut ranges)) => {
            let exact = goal.exact(inputs)?;
            ensure!(ends.lo <= exact.lo && exact.hi <= ends.hi, "the exact value is outside the bracket");
            return Ok(None);
        }
        _ => {}
    }
    let may_overflow = lo.abs().max(hi.abs()) > f64::MAX * (1.0 - 1e-9);
    let is_finite = !may_overflow || goal.exact(inputs)?.abs().hi < overflow().lo;
    ensure!(is_finite, "the result is finite, and may have to overflow");
    Piece::new(goal, inputs, |x, line| method.suits(goal.function, x, line)).map(Some)
}

/// From here on a value rounds to infinity.
fn overflow() -> Span {
    Span::at((real(1.0) << 1024) - (real(1.0) << 970))
}

/// A result that is not finite must be the correctly rounded one, and a zero must have the exact value's sign.
fn check_constant(goal: &Goal, inputs: Interval, result: f64, claim: f64) -> Result<()> {
    let holds = goal.exact(inputs).is_ok_and(|exact| {
        let size = exact.abs();
        let has_its_sign = [&exact.lo, &exact.hi].iter().all(|end| end.is_sign_negative() == result.is_sign_negative());
        match result {
            _ if result.is_nan() || exact.lo.is_nan() => result.is_nan() && exact.lo.is_nan(),
            _ if result.is_infinite() => size.lo >= overflow().lo && has_its_sign,
            _ => {
                let exponent = binade(&size.lo).max(-1022).min(goal.top_binade.unwrap_or(i32::MAX));
                let ulps = (&exact - &Span::of(result)).most().ldexp(52 - exponent);
                size.hi < overflow().lo && ulps.hi <= claim && has_its_sign
            }
        }
    });
    match inputs.halves() {
        _ if holds => Ok(()),
        Some(halves) => halves.into_iter().try_for_each(|half| check_constant(goal, half, result, claim)),
        None => bail!("the result at {} is {result:e}", inputs.text(Type::F64)),
    }
}
