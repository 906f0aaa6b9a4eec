//! Records, as `measure` and `merge` print them.

use anyhow::Result;
use itertools::Itertools;
use model::catalog::{Catalog, FunctionName, TargetName, Tier};
use model::number::{Row, Type};
use model::records::promises::misreport;
use model::records::{Cause, Effort, Entry, Exceptions, Figures, Halt, Mode, PropertyOutcome, Usable};
use model::support::Hash;
use publish::words;
use serde::Serialize;

use crate::output::{Table, print};

/// A record as `--json` prints it.
#[derive(Serialize)]
struct Printed<'a> {
    function: &'a FunctionName,
    #[serde(rename = "type")]
    ty: Type,
    #[serde(skip_serializing_if = "Option::is_none")]
    result_type: Option<Type>,
    tier: Tier,
    target: &'a TargetName,
    range: &'a Option<String>,
    effort: Effort,
    #[serde(flatten)]
    figures: &'a Figures,
    output_hash: Hash,
    #[serde(skip_serializing_if = "<[Row]>::is_empty")]
    kept_inputs: &'a [Row],
    ranges: Vec<PrintedRange<'a>>,
    properties: &'a [PropertyOutcome],
    halt: &'a Option<Halt>,
    usable: &'a Option<Usable>,
    #[serde(flatten)]
    environment: Option<PrintedEnvironment<'a>>,
}

#[derive(Serialize)]
struct PrintedEnvironment<'a> {
    modes: &'a [Mode],
    exceptions: &'a Option<Exceptions>,
}

#[derive(Serialize)]
struct PrintedRange<'a> {
    name: &'a str,
    over: &'a str,
    #[serde(flatten)]
    figures: &'a Figures,
}

pub fn print_entries(catalog: &Catalog, entries: &[Entry], json: bool) -> Result<()> {
    let printed = entries.iter().map(|Entry { function, target, record, .. }| Printed {
        function,
        ty: record.ty,
        result_type: record.result_type,
        tier: record.tier,
        target: &target.name,
        range: &record.range,
        effort: record.effort,
        figures: &record.all,
        output_hash: record.output_hash,
        kept_inputs: &record.kept_inputs,
        ranges: record
            .ranges
            .iter()
            .map(|it| PrintedRange { name: &it.name, over: &it.over, figures: &it.figures })
            .collect(),
        properties: &record.properties,
        halt: &record.halt,
        usable: &record.usable,
        environment: record
            .environment
            .as_ref()
            .map(|it| PrintedEnvironment { modes: &it.modes, exceptions: &it.exceptions }),
    });

    let header = [
        "function",
        "type",
        "tier",
        "target",
        "method",
        "inputs",
        "largest error",
        "worst input",
        "wrong special values",
        "failed properties",
    ];
    let (rows, remarks): (_, Vec<_>) = entries.iter().map(|entry| row(catalog, entry)).collect::<Result<_>>()?;
    let remarks = remarks.into_iter().flatten().join("\n");
    print(json, &printed.collect_vec(), || format!("{}\n\n{remarks}", Table { header, rows }.text())).map(drop)
}

/// Its figures inside its contract, and a remark if there is more to say.
fn row(catalog: &Catalog, entry: &Entry) -> Result<([String; 10], Option<String>)> {
    let (function, Entry { target, record, .. }) = (entry.function_in(catalog)?, entry);
    let contract = catalog.contracts(function, record.ty, record.tier, target).pop().expect("it has its own");
    let inside = record.over(function, &contract.range());
    let (figures, measure) =
        inside.map_or((&record.all, Default::default()), |it| (it, contract.terms.measure.clone()));
    let (call, example) =
        (figures.deciding_call(), figures.wrong_special_input.map(|input| format!(", one at {input}")));
    let refuted = record.properties.iter().filter_map(|it| Some(format!("{} at {}", it.property, it.counter_example?)));
    let cells = [
        function.name.to_string(),
        record.types(),
        record.tier.to_string(),
        words::target_in(&target.name, record.ty),
        figures.claimed_method().to_string(),
        figures.inputs.to_string(),
        measure.text(call.map(|call| call.error).unwrap_or_default()),
        call.map_or(String::new(), |call| call.input.to_string()),
        format!("{}{}", figures.wrong_specials, example.unwrap_or_default()),
        refuted.collect_vec().join("; "),
    ];

    let (all, is_narrower) = (
        &record.all,
        (figures.max_ulp, figures.wrong_specials) != (record.all.max_ulp, record.all.wrong_specials)
            || figures.worst_by_contract.is_some()
            || record.halt.as_ref().is_some_and(|it| !it.is_inside_contract),
    );
    let cause = |figures: &Figures| figures.cause.map_or(String::new(), |cause| format!(" ({})", cause.clause()));
    let wrong = Some(all.wrong_specials)
        .filter(|&count| count > 0)
        .map(|count| format!(", and {count} wrong special value(s)"));
    let remarks = [
        is_narrower.then(|| {
            format!("that figure is on the terms of its contract, for {}", words::contract_inputs(function, &contract))
        }),
        figures.cause.filter(|_| figures.worst_by_contract.is_none()).map(Cause::clause),
        words::halt(function, record).map(|halt| format!("it {halt}")),
        (is_narrower && record.halt.is_none()).then(|| {
            format!("without the contract it has {} ULP{}{}", all.max_ulp, cause(all), wrong.unwrap_or_default())
        }),
        words::usable(function, record),
    ];
    let remarks = words::plain(&remarks.into_iter().flatten().join("; "));
    let in_modes = record.modes().filter_map(|mode| {
        let figures = record.in_mode(mode).over(function, &contract.range())?.clone();
        let (error, wrong) = (measure.text(figures.deciding_call().map(|it| it.error).unwrap_or_default()), figures.wrong_specials);
        let Figures { misrounded, inputs, method, .. } = figures;
        Some(format!("rounding {}: {error}, {misrounded} misrounded and {wrong} wrong special value(s) among {inputs} {method} inputs", mode.rounding.direction()))
    });
    let clean = record
        .exceptions()
        .filter(|it| it.faults.is_empty())
        .map(|it| format!("no fault in its {} in {} calls", it.subject(), it.calls));
    let misreports = record.misreports().map(|it| format!("it {}", misreport(function.argument_shape(record.ty), it)));
    let lines = Some(remarks).filter(|it| !it.is_empty()).into_iter().chain(in_modes).chain(clean).chain(misreports);
    Ok((cells, lines.map(|line| format!("{entry}: {line}.")).reduce(|a, b| format!("{a}\n{b}"))))
}
