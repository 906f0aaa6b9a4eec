//! `verify`: whether each stored worst case gives its figure again, against MPFR.

use std::collections::HashMap;

use crate::oracle::Judge;
use anyhow::Result;
use itertools::Itertools;
use rayon::prelude::*;

use super::Report;
use crate::oracle::{Judging, Metric};
use crate::target::Subject;
use model::catalog::{Catalog, Function, Terms};
use model::number::{Figure, Row, Type};
use model::records::{Call, Changed, Entry, Figures, Method};

/// `subjects` are the implementations that this machine can run.
pub fn verify(catalog: &Catalog, entries: &[Entry], subjects: &[Subject]) -> Result<Report> {
    let by_key: HashMap<_, _> = subjects.iter().map(|subject| (subject.key(), subject)).collect();
    let subject_of = |entry: &Entry| {
        by_key.get(&entry.key()).filter(|it| !it.has_left_behind(entry))?.short_of(entry.record.halt.as_ref()).ok()
    };
    let faults_of = |entry: &Entry| {
        let function = entry.function_in(catalog)?;
        // A record from before a correction is never published, and its call may be no more.
        let is_withdrawn = Changed::of(function, entry, None) == Some(Changed::Question);
        if is_withdrawn { Ok(Vec::new()) } else { faults(catalog, function, entry, subject_of(entry).as_ref()) }
    };
    let failures = entries.par_iter().map(faults_of).collect::<Result<Vec<_>>>()?.concat();

    let absent = entries.iter().filter(|entry| subject_of(entry).is_none()).map(|entry| &entry.target.name);
    let warnings = absent.dedup_with_count().map(|(count, target)| {
        format!(
            "{target} cannot be run here as it was for {count} record(s), so only their stored results were compared with MPFR"
        )
    });
    Ok(Report { records: entries.len(), failures, warnings: warnings.collect(), ..Report::default() })
}

fn faults(catalog: &Catalog, function: &Function, entry: &Entry, subject: Option<&Subject>) -> Result<Vec<String>> {
    let record = &entry.record;
    let mut faults = Vec::new();
    for (input, stored) in record.stored_calls().unique() {
        if let Some(result) = run(subject, input, |result| result == stored)?.filter(|&result| result != stored) {
            faults.push(format!("{input} gives {result}, and the record says {stored}"));
        }
    }
    let ranges = function.ranges_under(record.ty, &catalog.contracts(function, record.ty, record.tier, &entry.target));
    for (key, figures) in record.figures_by_terms() {
        // Figures on the terms of a former contract are never published.
        let Some(terms) = ranges.iter().map(|range| &range.terms).find(|terms| terms.key() == key) else { continue };
        faults.extend(figure_faults(Judging { function, tier: record.tier, terms }, record.ty, figures, subject)?);
    }
    for mode in record.modes() {
        let (function, terms) = (&function.rounded(mode.rounding), &Terms::default());
        let subject = subject.map(|it| it.rounded(function)).transpose()?;
        let mut found =
            figure_faults(Judging { function, tier: record.tier, terms }, record.ty, &mode.all, subject.as_ref())?;
        if let Some(Call { input, result, .. }) = mode.all.worst_call() {
            let now = run(subject.as_ref(), input, |now| now == result)?.filter(|&now| now != result);
            found.extend(now.map(|now| format!("{input} gives {now}, and the record says {result}")));
        }
        faults.extend(found.iter().map(|fault| format!("rounding {}, {fault}", mode.rounding.direction())));
    }
    if let Some(range) =
        record.ranges.iter().find(|range| range.terms.is_none() && range.figures.max_ulp > record.all.max_ulp)
    {
        faults.push(format!("the range `{}` has a larger error than the whole", range.name));
    }
    subject.inspect(|subject| subject.evaluator.release());
    Ok(faults.into_iter().unique().map(|fault| format!("does not reproduce: {entry}: {fault}")).collect())
}

/// The input's result alone, unless only one beside other inputs is as expected.
fn run(subject: Option<&Subject>, input: Row, is_expected: impl Fn(Row) -> bool) -> Result<Option<Row>> {
    let Some(subject) = subject else { return Ok(None) };
    let alone = subject.run(&[input])?[0];
    let others = if is_expected(alone) { Vec::new() } else { subject.results_of(input)? };
    Ok(Some(others.into_iter().find(|&result| is_expected(result)).unwrap_or(alone)))
}

fn figure_faults(judging: Judging, ty: Type, figures: &Figures, subject: Option<&Subject>) -> Result<Vec<String>> {
    let judge = |input, result| {
        let plain = judging.function.verdict(judging.tier, judging.function.truth(ty, input), result);
        judging.verdict(&plain).unwrap_or(plain)
    };
    let mut faults = Vec::new();
    let mut compare = |what: &str, input: Row, found: Option<Figure>, stored: Figure| {
        if found != Some(stored) {
            let found = found.map_or("none".to_owned(), |found| found.0.to_string());
            faults.push(format!("the {what} at {input} is {found}, and the record says {}", stored.0));
        }
    };

    let worst = figures.worst_input.zip(figures.worst_result).map(|(input, result)| judge(input, result));
    if let Some(worst) = worst {
        compare("error in ULP", worst.truth.input, worst.size(Metric::Ulp).map(Figure), figures.max_ulp);
    }
    if let Some(Call { error, input, result, .. }) = figures.worst_by_contract {
        compare(
            "error in its contract's measure",
            input,
            judge(input, result).size(Metric::Contract).map(Figure),
            error,
        );
    }
    let others = [
        ("absolute error", Metric::Absolute, figures.max_absolute_input.zip(figures.max_absolute)),
        ("relative error", Metric::Relative, figures.max_relative_input.zip(figures.max_relative)),
        ("normwise error", Metric::Normwise, figures.max_normwise_input.zip(figures.max_normwise)),
    ];
    for (what, metric, stored) in others {
        let Some((input, size)) = stored else { continue };
        let size_of = |result| judge(input, result).size(metric).map(|size| Figure(size).shortened());
        if let Some(result) = run(subject, input, |result| size_of(result) == Some(size))? {
            compare(what, input, size_of(result), size);
        }
    }

    for part in figures.worst_parts() {
        let verdict = judge(part.input, part.result);
        (0..2).for_each(|index| {
            compare("error of a part", part.input, Some(verdict.part_sizes()[index]), part.ulp[index])
        });
    }

    // A search counts the inputs that it has only screened too, and its histogram has those of its samples.
    let has_an_error = match figures.method {
        Method::Searched => figures.wrong_specials == 0 || figures.histogram.iter().any(|&count| count > 0),
        _ => figures.wrong_specials < figures.inputs,
    };
    match worst {
        Some(worst) if Some(worst.truth.correct) != figures.worst_correct => {
            faults.push(format!(
                "the correct result at {} is {}, not the stored one",
                worst.truth.input, worst.truth.correct
            ));
        }
        None if has_an_error => faults.push("a figure has no worst input".to_owned()),
        _ => {}
    }
    let example = figures.wrong_special_input.zip(figures.wrong_special_result);
    if example.is_some_and(|(input, result)| judge(input, result).is_wrong_special()) != (figures.wrong_specials > 0) {
        faults.push(format!(
            "the record counts {} wrong special value(s), but its example disagrees",
            figures.wrong_specials
        ));
    }
    Ok(faults)
}
