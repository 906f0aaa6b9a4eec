//! The reduction of `pow(x, y)`, in three steps.
//!
//! 1. Half of `ln |x|`, in two words, is taken to be within a tolerance. That is left to prove, as a function of `x` alone.
//! 2. Its product with `2 y` is the [exponent], in two words.
//! 3. The first of those is cut into [stretches](stretch), on each of which the rest is a core.
//!
//! A [case] follows the kernel to each stretch, and checks each result that comes from none.

mod case;
mod exponent;
mod margin;
mod stretch;

use std::sync::Mutex;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use model::number::{Interval, Type};
use ulpwise::registry::{Operation, Program, Step};

use super::cores::{Cores, Premise, Premises, Rest};
use super::subject::Subject;
use crate::prove::expression::Tolerance;
use crate::prove::identity::Enclosed;
use crate::prove::span::Span;
use crate::prove::steps::{operands, read_steps};
use case::{Case, Parity};
use exponent::{Exponent, Stage};
use margin::Margin;

const HALF_LOG: &str = "log(x) / 2";

pub fn prove(subject: Subject, inputs: Interval, tolerance: Tolerance) -> Result<Rest> {
    ensure!(subject.function == "pow", "that reduction is for `pow`");
    let stages = Stage::all(subject.program);
    let margin =
        subject.test.map(|_| Margin::of(subject, &stages).context("its margin has another form")).transpose()?;
    let (margin, cores, mut claims) = (margin.as_ref(), Mutex::new(Cores::default()), Vec::new());
    let all: Vec<_> = stages.iter().map(|it| it.prove(subject, tolerance, margin.map(|it| &it.cover))).try_collect()?;

    let edges =
        [0.0, 0_f64.next_up(), f64::MIN_POSITIVE, 1.0, 1_f64.next_up()].map(|it| Type::F64.ordinal(it.to_bits()));
    for xs in inputs.cut(edges.into_iter().flat_map(|edge| [edge, -edge])) {
        let (x, sizes) = (xs.values(Type::F64), if xs.lo < 0 { xs.mirrored() } else { xs });
        let log = &Enclosed::of_x(HALF_LOG.to_owned())?.on(&Span::of_ends(sizes.values(Type::F64)), &[])?;
        let exponents = &all.iter().filter(|it| x.iter().all(|&end| has_log_of(subject, it, end))).collect_vec();
        for (parity, sign) in signs(subject.program, x[0])? {
            let case = Case { subject, tolerance, margin, x, log, exponents, parity, sign, cores: &cores };
            case.follow().with_context(|| format!("in the reduction on {}", xs.text(Type::F64)))?;
        }
        for Exponent { stage, .. } in exponents {
            ensure!(is_of_x_alone(subject.program, stage, xs.lo < 0), "the logarithm is not that of `|x|`");
            claims.push((stage.log, sizes));
        }
    }
    let claims = claims.into_iter().unique().map(|([first, second_word], inputs)| Premise {
        program: Program { results: vec![first], ..subject.program.clone() },
        second_word,
        inputs,
    });
    Ok(Rest {
        share_of_claim: margin.map_or(1.0, |it| it.share_of_core),
        cores: cores.into_inner().expect("no panic holds it").into_all().collect(),
        premises: Some(Premises { function: HALF_LOG, tolerance, claims: claims.collect() }),
    })
}

/// Whether it seems right for this kind of number, as that of the usual path need not be. Nothing is assumed at 0 and 1.
fn has_log_of(subject: Subject, exponent: &Exponent, x: f64) -> bool {
    let log = subject.ranges([[x; 2]; 2]).float(exponent.stage.log[0]);
    log.is_some_and(|it| (2.0 * it[0] / x.abs().ln() - 1.0).abs() < 1e-3)
}

/// Whether its logarithm reads no `y`, and if need be only the magnitude of `x`.
fn is_of_x_alone(kernel: &Program, stage: &Stage, must_ignore_sign: bool) -> bool {
    stage.log.iter().all(|&word| {
        let is_read = read_steps(&Program { results: vec![word], ..kernel.clone() }, |_| None);
        kernel.steps.iter().zip(is_read).filter(|it| it.1).all(|((_, step), _)| {
            let reads = |index| operands(step).iter().any(|&it| kernel.steps[it].1 == Step::Argument(index));
            !reads(1) && (!must_ignore_sign || !reads(0) || matches!(step, Step::Apply(Operation::Abs, _)))
        })
    })
}

/// The sign of the power for each kind of `y`, with what the kernel's comparisons give for that kind.
fn signs(kernel: &Program, x: f64) -> Result<Vec<(Parity, f64)>> {
    if x.is_sign_positive() {
        return Ok(vec![(Vec::new(), 1.0)]);
    }
    let find = |step: Step| kernel.steps.iter().position(|it| it.1 == step);
    let is_integer = |place| {
        let rounded = find(Step::Apply(Operation::Round, vec![place]))?;
        find(Step::Apply(Operation::Eq, vec![rounded, place]))
    };
    let comparisons = || {
        let y = find(Step::Argument(1))?;
        let half = find(Step::Apply(Operation::Mul, vec![y, find(Step::Constant(0.5_f64.to_bits()))?]))?;
        is_integer(y).zip(is_integer(half))
    };
    let (integer, even) = comparisons().context("it does not ask whether `y` is odd")?;
    let of_fraction = if x == 0.0 { 1.0 } else { f64::NAN };
    Ok(vec![
        (vec![(integer, false)], of_fraction),
        (vec![(integer, true), (even, false)], -1.0),
        (vec![(integer, true), (even, true)], 1.0),
    ])
}
