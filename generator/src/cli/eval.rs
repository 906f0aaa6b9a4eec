//! `eval`: one call, judged.

use anyhow::{Result, ensure};
use itertools::Itertools;
use serde_json::json;

use super::Status;
use super::output::print;
use crate::function::Tier;
use crate::number::{Figure, Row, Type};
use crate::oracle::Metric;
use crate::target::Target;
use crate::workspace::{Selection, Workspace};

pub fn eval(
    workspace: &Workspace,
    mut selection: Selection,
    arguments: &[String],
    got: &[String],
    json: bool,
) -> Result<Status> {
    let function = workspace.function(&selection.functions[0])?;
    let is_single =
        [selection.types.len(), selection.tiers.len(), selection.targets.len()].iter().all(|&count| count <= 1);
    ensure!(is_single, "eval takes one --type, --tier and --target");
    if selection.types.is_empty() {
        let is_f32_pattern = |text: &String| Type::F32.parse_pattern(text).is_ok_and(|bits| bits.is_some());
        selection.types.push(if arguments.iter().chain(got).any(is_f32_pattern) { Type::F32 } else { Type::F64 });
    }
    if workspace.project.is_none() {
        selection.tiers.resize(1, Tier::Accurate);
        selection.targets.resize(1, Target::Host.to_string());
    }

    let (ty, signature) = (selection.types[0], function.signature());
    let parse = |what: &str, texts: &[String], wanted: usize| {
        ensure!(texts.len() == wanted, "{} has {wanted} {what}(s), not {}", function.name(), texts.len());
        Ok(ty.row(texts.iter().map(|text| ty.parse(text.trim())).collect::<Result<Vec<_>>>()?))
    };
    let input = parse("argument", arguments, signature.arguments())?;
    let subject = if got.is_empty() { workspace.subjects(&selection)?.pop() } else { None };
    let result = match &subject {
        Some(subject) => subject.run(&[input])?[0],
        None => parse("result", got, signature.results())?,
    };

    let verdict = function.judge(function.truth(ty, input), result);
    let correct = verdict.truth.correct;
    let ulps = verdict.errors().iter().map(|error| Figure(error.map_or(f64::INFINITY, f64::abs))).collect_vec();
    if subject.as_ref().is_some_and(|subject| !subject.domain.admits(input, correct)) {
        eprintln!("warning: this input lies outside the range of the fast tier's promise");
    }
    let value = json!({
        "function": function.name(),
        "type": ty,
        "tier": subject.as_ref().map(|subject| subject.tier),
        "target": subject.as_ref().map(|subject| &subject.target.name),
        "input": input,
        "result": result,
        "correct": correct,
        "ulp": ulps,
        "wrong_special": verdict.is_wrong_special(),
        "normwise": verdict.size(Metric::Normwise).map(Figure),
    });
    print(json, &value, || {
        let title = subject.map_or(format!("{} {ty}", function.name()), |subject| subject.to_string());
        let line = |label: &str, row: Row| format!("{label:8} {row}  {}", ty.decimals(row));
        let part = |error: &Option<f64>| {
            error.map_or("a wrong special".to_owned(), |error| format!("{} ULP", Figure(error.abs())))
        };
        let error = format!("{:8} {}", "error", verdict.errors().iter().map(part).join(", "));
        [title, line("input", input), line("result", result), line("correct", correct), error].join("\n")
    })
}
