//! A probe fits a polynomial to MPFR on a short run, screens thousands of inputs with it, and has MPFR judge the worst.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;

use crate::oracle::Judge;
use itertools::Itertools;
use libm::scalbn;

use super::Bracket;
use super::batches::Batches;
use super::fitted::{FIT_ULP, Fitted, Run};
use crate::inputs::Random;
use crate::oracle::{Judging, Metric, Truth};
use crate::run::findings::Findings;
use crate::run::fit::{Fit, SHORTEST_RUN};
use crate::run::tally::Origin;
use crate::run::{Job, direct, vectorised};
use crate::target::{Columns, Subject};
use model::catalog::{Measure, Sizes, Terms};
use model::number::{Interval, Ordinal, Region, Row, Type};

/// What the oracle has shown about a run.
#[derive(Clone)]
enum Model {
    Fits(Arc<[Fit]>),
    /// Every correct result is this NaN, infinity or zero.
    Saturated(Row),
    /// Some results lie outside the subject's domain, or the oracle cannot decide them.
    Outside,
    /// Too long for one polynomial, or for all its inputs to count.
    Rough,
}

/// The subject's results at some points along one argument, with the others as in `base`.
pub struct Screened {
    base: Row,
    axis: usize,
    pub ordinals: Vec<Ordinal>,
    results: Columns,
}

pub struct Prober<'a> {
    job: &'a Job<'a>,
    subject: &'a Subject<'a>,
    pub batches: Batches<'a>,
    pub region: &'a Region,
    /// The place among the subject's ranges of the one that its inputs count towards.
    range: Option<usize>,
    /// On that range's terms, unless they are the default.
    judging: Option<Judging<'a>>,
    findings: RefCell<&'a mut Findings>,
    /// Runs are aligned, so later rounds find theirs here.
    models: RefCell<HashMap<Run, Model>>,
}

impl<'a> Prober<'a> {
    pub fn new(
        job: &'a Job,
        subject: usize,
        region: &'a Region,
        range: Option<usize>,
        findings: &'a mut Findings,
    ) -> Self {
        let subject = &job.subjects[subject];
        let terms = range.map(|range| &subject.ranges[range].terms).filter(|terms| !terms.is_plain());
        Self {
            job,
            subject,
            batches: Batches::new(subject),
            region,
            range,
            judging: terms.map(|terms| subject.judging(terms)),
            findings: RefCell::new(findings),
            models: RefCell::default(),
        }
    }

    /// Tries about `points` inputs on one run in the bracket, and raises its score if one is worse.
    pub async fn probe(&self, bracket: &mut Bracket, points: usize, random: &mut Random) {
        let (start, axis) = (random.by_pattern(&bracket.region), random.float_axis(self.region.shape));
        self.probe_along(bracket, (start, axis), points, random).await
    }

    /// The same, on the run through `start`.
    pub async fn probe_along(
        &self,
        bracket: &mut Bracket,
        (start, axis): (Row, usize),
        points: usize,
        random: &mut Random,
    ) {
        let (job, ty) = (self.job, self.job.ty);
        let (base, centre) = (start.with(axis, 0), ty.ordinal(start[axis]));
        if self.judging.is_some_and(|it| it.terms.leaves_out(start)) {
            return;
        }
        for _ in 0..3 {
            let Some(run) = self.run_around(bracket, centre, axis) else { break };
            let window = run.intersect(bracket.region.axes[axis]).expect("both hold the centre");
            let (screened, suspect) = match self.model(bracket, (base, axis, run)).await {
                Model::Outside => return,
                Model::Rough => continue,
                Model::Saturated(correct) => {
                    let screened = self.screen(base, axis, spread(window, points / 16, random)).await;
                    let differs = |&row: &usize| {
                        (0..correct.len())
                            .any(|part| job.result_type().canonical(screened.results.get(part, row)) != correct[part])
                    };
                    let suspect = (0..screened.ordinals.len()).find(differs);
                    (screened, suspect)
                }
                Model::Fits(fits) => {
                    let screened = self.screen(base, axis, spread(window, points, random)).await;
                    let (row, error) = self.worst_by(&screened, &fits);
                    let doubt = |best: f64| if self.metric() == Metric::Ulp { FIT_ULP } else { best * FIT_ULP };
                    let is_beaten = bracket.best.is_some_and(|(best, _)| error < best - doubt(best));
                    (screened, (!is_beaten).then_some(row))
                }
            };
            let unconfirmed = screened.ordinals.len() - usize::from(suspect.is_some());
            self.findings.borrow_mut().add_screened(self.range, unconfirmed as u64);
            let suspect = suspect.map(|row| job.function.truth(ty, screened.input(ty, row)));
            drop(screened);
            return self.confirm(bracket, suspect.as_slice()).await;
        }
        // No polynomial fits here, so MPFR judges a few inputs itself.
        let inputs = (0..16).map(|_| random.by_pattern(&bracket.region)).unique();
        let truths = inputs.map(|input| job.function.truth(ty, input)).collect_vec();
        self.confirm(bracket, &truths).await
    }

    /// The largest error so far, and where it is.
    pub fn worst(&self) -> Option<(f64, Row)> {
        self.findings.borrow().worst(self.range.filter(|_| self.judging.is_some()))
    }

    fn metric(&self) -> Metric {
        self.judging.map_or(Metric::Ulp, |it| Metric::of(it.terms))
    }

    /// A run through `start` on which polynomials follow the function, if there is one.
    pub async fn fits_around(&self, bracket: &mut Bracket, start: Row, axis: usize) -> Option<(Interval, Arc<[Fit]>)> {
        while let Some(run) = self.run_around(bracket, self.job.ty.ordinal(start[axis]), axis) {
            match self.model(bracket, (start.with(axis, 0), axis, run)).await {
                Model::Fits(fits) => return Some((run, fits)),
                Model::Rough => {}
                Model::Saturated(_) | Model::Outside => break,
            }
        }
        None
    }

    fn run_around(&self, bracket: &Bracket, centre: Ordinal, axis: usize) -> Option<Interval> {
        let low_bits = (1 << bracket.run_bits[axis]) - 1;
        let aligned = Interval { lo: centre & !low_bits, hi: centre | low_bits };
        aligned.intersect(self.region.axes[axis]).filter(|run| run.span() >= SHORTEST_RUN)
    }

    /// If the run is too rough, the bracket's next one is shorter.
    async fn model(&self, bracket: &mut Bracket, run @ (_, axis, _): Run) -> Model {
        let known = self.models.borrow().get(&run).cloned();
        let model = match known {
            Some(model) => model,
            None => {
                let fitted = self.job.fitted_runs.get(self.job, run);
                let model = self.new_model(&fitted);
                self.models.borrow_mut().insert(run, model.clone());
                // The nodes are paid for, so they serve as samples too.
                self.confirm(bracket, &fitted.nodes.truths).await;
                model
            }
        };
        if matches!(model, Model::Rough) {
            bracket.run_bits[axis] = bracket.run_bits[axis].saturating_sub(self.job.ty.precision() / 16 + 1);
        }
        model
    }

    fn new_model(&self, fitted: &Fitted) -> Model {
        let (ty, truths) = (self.job.result_type(), &fitted.nodes.truths);
        let first = truths[0].correct;
        let is_saturated =
            |truth: &Truth| truth.correct == first && truth.parts().iter().all(|part| !part.is_normal(ty));
        let is_judged = |truth: &Truth| !truth.is_undecided && self.subject.domain.admits(truth.input, truth.correct);
        let counted = truths.iter().filter(|truth| self.judging.is_none_or(|it| it.admits(truth))).count();
        if counted == 0 || !truths.iter().all(is_judged) {
            Model::Outside
        } else if counted < truths.len() {
            // Shorter runs come right up to the edge of what counts.
            Model::Rough
        } else if truths.iter().all(is_saturated) {
            Model::Saturated(first)
        } else {
            fitted.fits(ty).map_or(Model::Rough, Model::Fits)
        }
    }

    pub async fn screen(&self, base: Row, axis: usize, ordinals: Vec<Ordinal>) -> Screened {
        let (ty, mut arguments) = (self.job.ty, Columns::new(self.region.shape, ordinals.len()));
        (0..base.len()).filter(|&column| column != axis).for_each(|column| arguments.fill(column, |_| base[column]));
        arguments.fill(axis, |row| ty.at(ordinals[row]));
        Screened { base, axis, ordinals, results: self.batches.call(arguments).await }
    }

    /// The point whose result is furthest from the fits, and how far in ULP.
    fn worst_by(&self, screened: &Screened, fits: &[Fit]) -> (usize, f64) {
        let mut worst = (0, 0.0);
        for (part, fit) in fits.iter().enumerate() {
            // NaN sorts above every error, so that a wrong special is the one confirmed.
            for (row, error) in self.errors(screened, fit, part).iter().enumerate() {
                if error.abs().to_bits() > f64::to_bits(worst.1) {
                    worst = (row, error.abs());
                }
            }
        }
        worst
    }

    /// Those of one result, by its fit. They are in the measure of its terms, with their signs.
    pub fn errors(&self, screened @ Screened { ordinals, results, .. }: &Screened, fit: &Fit, part: usize) -> Vec<f64> {
        let ty = self.job.result_type();
        // In two factors, since 2^-exponent itself may not be an f64.
        let exponent = fit.exponent.clamp(-2000, 2000);
        let unscale = [scalbn(fit.sign, -exponent / 2), scalbn(1.0, -exponent + exponent / 2)];
        let (smallest_binade, ulps) =
            (scalbn(1.0, ty.min_exponent() - exponent), scalbn(1.0, ty.fraction_bits() as i32));
        let mut errors = match ty {
            Type::F64 => results.column::<f64>(part).to_vec(),
            Type::F32 => results.column::<f32>(part).iter().map(|&result| result.into()).collect(),
            _ => (0..results.len()).map(|row| ty.value(results.get(part, row))).collect(),
        };
        let (fit, slots) = (*fit, &mut errors[..]);
        vectorised(
            #[inline(always)]
            move || {
                for (slot, &ordinal) in slots.iter_mut().zip(ordinals) {
                    let (hi, lo) = fit.precise(fit.offset(ordinal));
                    let binade = f64::from_bits(hi.to_bits() & f64::INFINITY.to_bits());
                    let binade = if binade < smallest_binade { smallest_binade } else { binade };
                    *slot = ((*slot * unscale[0] * unscale[1] - hi) - lo) / binade * ulps;
                }
            },
        );
        if let Some(Judging { terms, .. }) =
            self.judging.filter(|it| it.terms.flushes() || it.terms.saturates() || it.terms.measure != Measure::Ulp)
        {
            self.apply_terms(terms, screened, (&fit, part), &mut errors);
        }
        errors
    }

    /// Turns errors in ULP into those that the terms leave, in their measure.
    fn apply_terms(&self, terms: &Terms, screened: &Screened, (fit, part): (&Fit, usize), errors: &mut [f64]) {
        let (ty, first) = (self.job.result_type(), self.region.shape[0]);
        let is_in_ulp = terms.measure == Measure::Ulp;
        for (row, error) in errors.iter_mut().enumerate() {
            let got = ty.value(screened.results.get(part, row));
            let may_be_flushed = got == 0.0 && terms.flushes();
            if is_in_ulp && !may_be_flushed && !terms.saturates() {
                continue;
            }
            let significand = fit.precise(fit.offset(screened.ordinals[row])).0;
            let exact = scalbn(significand * fit.sign, fit.exponent);
            let binade = (fit.exponent + libm::ilogb(significand)).clamp(ty.min_exponent(), ty.max_exponent());
            let unit = scalbn(1.0, binade - ty.fraction_bits() as i32);
            let ulp = if may_be_flushed { (exact.abs() - ty.min_normal()).max(0.0) / unit } else { error.abs() };
            let absolute = if ulp.is_finite() { ulp * unit } else { (got - exact).abs() };
            let sizes = Sizes { ulp, steps: None, absolute, relative: absolute / exact.abs().max(ty.min_normal()) };
            let is_saturated = terms.saturates() && got.abs() == ty.max_finite() && exact / got >= 1.0;
            // A NaN stays one, to be confirmed as a wrong special.
            if is_saturated {
                *error = 0.0;
            } else if !got.is_nan() {
                let input = screened.input(self.job.ty, row);
                *error = terms.measure.size(input, || first.value(input[0]), sizes).copysign(*error);
            }
        }
    }

    pub async fn confirm_input(&self, bracket: &mut Bracket, input: Row) {
        self.confirm(bracket, &[self.job.function.truth(self.job.ty, input)]).await
    }

    async fn confirm(&self, bracket: &mut Bracket, truths: &[Truth]) {
        let admitted = direct::admitted(self.subject, truths);
        let results = self.batches.call_rows(&direct::inputs_of(&admitted)).await;
        let calls = admitted.into_iter().zip(results);
        for verdict in
            direct::add_verdicts((self.job, self.subject), calls, Origin::Chosen, &mut self.findings.borrow_mut())
        {
            let counted = self.judging.map_or(Some(verdict), |it| it.verdict(&verdict));
            let (input, error) = (verdict.truth.input, counted.and_then(|it| it.size(self.metric())));
            if bracket.region.contains(input) && error > bracket.best.map(|(best, _)| best) {
                bracket.best = error.zip(Some(input));
            }
        }
    }
}

impl Screened {
    fn input(&self, ty: Type, row: usize) -> Row {
        self.base.with(self.axis, ty.at(self.ordinals[row]))
    }
}

/// One random point in each of `points` equal parts of a run.
fn spread(run: Interval, points: usize, random: &mut Random) -> Vec<Ordinal> {
    let stride = (run.span() + 1).div_ceil(points as u64);
    let starts = (0..(run.span() + 1).div_ceil(stride)).map(|part| run.nth(part * stride));
    starts.map(|start| run.hi.min(start + random.up_to(stride - 1) as Ordinal)).collect()
}
