//! A judged call, as `eval` prints it.

use itertools::Itertools;
use measure::oracle::Judge;
use serde_json::{Value, json};

use measure::oracle::{Metric, Truth, Verdict};
use measure::target::Subject;
use model::catalog::Function;
use model::number::{Figure, Row, Shape};

const UNDECIDED: &str = "undecided: the formula has no value here, or no precision finds it";

pub fn as_json(function: &Function, subject: Option<&Subject>, verdict: &Verdict) -> Value {
    let Verdict { truth, result, .. } = verdict;
    let decided = |value: Value| if truth.is_undecided { Value::Null } else { value };
    json!({
        "function": function.name,
        "type": truth.ty,
        "tier": subject.map(|subject| subject.tier),
        "target": subject.map(|subject| &subject.target.name),
        "input": truth.input,
        "result": result,
        "correct": decided(json!(truth.correct)),
        "ulp": decided(json!(verdict.part_sizes()[..result.len()])),
        "wrong_special": verdict.is_wrong_special(),
        "normwise": verdict.size(Metric::Normwise).map(Figure),
        "undecided": truth.is_undecided,
    })
}

/// The input, the result, the correct result and the error.
pub fn as_text(function: &Function, verdict: &Verdict) -> [String; 4] {
    let Verdict { truth, result, .. } = *verdict;
    let shown = |row: Row, shape: Shape| format!("{row}  {}", shape.decimals(row));
    let part = |error: &Option<f64>| {
        error.map_or("a wrong special value".to_owned(), |error| format!("{} ULP", Figure(error.abs())))
    };
    let normwise = verdict.size(Metric::Normwise).filter(|_| function.is_judged_normwise());
    let normwise =
        normwise.map(|error| format!("{} epsilon normwise", truth.ty.in_epsilons(Figure(error).shortened())));
    let (correct, error) = match truth.is_undecided {
        true => (UNDECIDED.to_owned(), "unknown".to_owned()),
        false => (shown(truth.correct, truth.shape), verdict.errors().iter().map(part).chain(normwise).join(", ")),
    };
    [shown(truth.input, function.argument_shape(truth.ty)), shown(result, truth.shape), correct, error]
}

/// The first of the results that are furthest off.
pub fn worst(subject: &Subject, truth: Truth, results: impl DoubleEndedIterator<Item = Row>) -> Verdict {
    let size = |verdict: &Verdict| verdict.part_sizes().iter().map(|size| size.0.to_bits()).max();
    let verdicts = results.map(|result| subject.function.verdict(subject.tier, truth, result));
    verdicts.rev().max_by_key(size).expect("there is a result")
}
