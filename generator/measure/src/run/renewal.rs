//! Bringing a stored record up to date with less than a new measurement: checking its answer, and adding what it lacks.

use anyhow::Result;
use model::catalog::Function;
use model::records::{Changed, Entry, Lack, Method, Property, RangeFigures, Record, Standing, add_found};

use super::{properties, rerun};
use crate::oracle::Judge;
use crate::target::{Answers, Subject};

/// By the record's keys, and by the few outputs that show most changed answers.
pub fn standing(subject: &Subject, entry: &Entry, answers: &Answers) -> Result<Standing> {
    let (function, record) = (subject.function, &entry.record);
    let mut standing = Standing::of(function, entry, subject.code().map(|code| code.key));
    if standing.changed == Some(Changed::Question) {
        return Ok(standing);
    }
    let region = record.region(function)?;
    let is_unchanged = answers.fingerprint(subject, &region)? == record.fingerprint
        && answers.gives_stored_results(subject, record)?
        && answers.scalar_fingerprint(subject, &region)? == record.scalar_fingerprint;
    subject.evaluator.release();
    standing.changed = if is_unchanged { standing.changed } else { Some(Changed::Answer) };
    standing.lacks = standing.lacks.max(counts_an_allowed_result(function, record).then_some(Lack::Cases));
    Ok(standing)
}

/// As a record of an ulpgen that knew less of the standards may.
fn counts_an_allowed_result(function: &Function, record: &Record) -> bool {
    record.all.wrong_special_input.zip(record.all.wrong_special_result).is_some_and(|(input, result)| {
        let verdict = function.judge(function.truth(record.ty, input), result);
        verdict.is_wrong_special() && !function.excuse(record.tier, verdict).is_wrong_special()
    })
}

/// Settles a change of code by running every input of an exhaustive record again. A search of changed code might go
/// elsewhere, so any other record keeps its [`standing`].
pub fn confirmed(standing: Standing, subject: &Subject, record: &Record, answers: &Answers) -> Result<Standing> {
    let can_tell = record.all.method == Method::Exhaustive && standing.lacks != Some(Lack::Cases);
    if standing.changed != Some(Changed::Code) || !can_tell {
        return Ok(standing);
    }
    let holds = rerun::gives_every_output(subject, record, answers)?;
    Ok(Standing { changed: (!holds).then_some(Changed::Answer), ..standing })
}

/// A record that holds, with the present code and the spec's present ranges.
pub fn completed(subject: &Subject, entry: &Entry, stored: &[Entry], answers: &Answers) -> Result<Entry> {
    let (function, mut record) = (subject.function, entry.record.clone());
    let (named, region) = (&function.of(record.ty).ranges, record.region(function)?);
    for range in Standing::missing_ranges(function, entry) {
        let (name, over) = (range.name.clone(), range.region.text());
        let known = record.over(&range.region).cloned();
        let measure = || {
            let limit = range.region.intersect(&region);
            rerun::measured_within(limit, subject, &entry.record, entry.record.effort, stored, answers)
        };
        let own = known.is_none().then(measure).transpose()?.flatten().map(|it| it.record);
        // The close-up is of the first range.
        if let Some(own) = own.as_ref().filter(|_| record.range.is_none() && named[0].name == name) {
            record.plots.close_up_over = own.plots.close_up_over.clone();
            record.plots.close_up = own.plots.close_up.clone();
        }
        match known.or(own.map(|own| own.all)) {
            Some(figures) => {
                add_found(function, &mut record, &figures);
                record.ranges.push(RangeFigures { name, over, figures });
            }
            None => record.empty_ranges.push(over),
        }
    }
    let place =
        |it: &RangeFigures| named.iter().position(|range| range.name == it.name && range.region.text() == it.over);
    let former = Vec::from_iter(record.ranges.extract_if(.., |range| place(range).is_none()));
    record.ranges.sort_by_key(place);
    // What a former range has found must not be forgotten.
    let found = former.iter().flat_map(|it| [it.figures.worst_input, it.figures.wrong_special_input]).flatten();
    let is_named =
        |input: &_| record.all.method == Method::Exhaustive || record.telling_inputs().any(|it| it == *input);
    let forgotten = Vec::from_iter(found.filter(|input| !is_named(input)));
    record.kept_inputs.extend(forgotten);
    record.kept_inputs.sort();
    record.kept_inputs.dedup();
    // The records of older versions have no list of missed values.
    if record.missed_values.is_empty() && record.failed_properties().any(|it| it == Property::ExactValues) {
        record.missed_values = properties::missed_values(subject, &region)?;
        subject.evaluator.release();
    }
    Ok(Entry { record, code: subject.code_that_ran(), ..entry.clone() })
}
