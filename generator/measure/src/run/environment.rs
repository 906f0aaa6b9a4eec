//! Measuring a function in the directed rounding modes that its contract names, and checking its flags and `errno`.

use std::collections::BTreeMap;

use anyhow::Result;
use itertools::Itertools;
use model::catalog::{Contract, NamedRange, Role, c_library};
use model::number::{Reporting, Rounding, Row, Shape, Signal, Signals, Type};
use model::records::{Effort, Environment, Exceptions, Lapse, Misreport, Mode, Record, question};
use model::support::Hash;
use rayon::prelude::*;

use super::job::Prior;
use super::{Job, rerun};
use crate::oracle::{Judge, expected_signals};
use crate::target::{Answers, Columns, Subject, Watch};

const BATCH: usize = 4096;

/// What a subject's contracts ask for, beyond its results in rounding to nearest.
struct Demands {
    /// All that it is called in, which may include that one.
    modes: Vec<Rounding>,
    exceptions: Vec<Reporting>,
}

impl Demands {
    /// A library's documents speak of all its functions at once, so they are read as asking only what can be measured.
    fn of(subject: &Subject) -> Option<Self> {
        let Subject { function, ty, target, .. } = subject;
        let can_be_asked = function.check_rounding(*ty).is_ok() && !c_library::is_rounded_from_f32(&target.name, *ty);
        let contracts = || subject.contracts.iter().filter(|it| it.source.is_none() || can_be_asked);
        let asking = || contracts().filter(|it| it.has_environment());
        let modes = asking().flat_map(|it| it.rounding.iter().copied()).sorted().dedup().collect_vec();
        let exceptions = asking().flat_map(|it| it.exceptions.iter().copied()).sorted().dedup().collect();
        (!modes.is_empty()).then_some(Self { modes, exceptions })
    }

    fn question(&self, subject: &Subject) -> Hash {
        let ranges = promised(subject).map(question::emptiness);
        let excused = subject.contracts.iter().flat_map(|it| &it.known_faults).map(|it| it.exceptions.to_string());
        let given = subject.function.of(subject.ty).given.iter().map(|it| String::from(it.hash));
        let asked = [self.modes.iter().join(" "), self.exceptions.iter().join(" ")];
        Hash::of(asked.into_iter().chain(ranges).chain(excused).chain(given).join("\n"))
    }
}

fn promised<'s>(subject: &'s Subject) -> impl Iterator<Item = &'s NamedRange> {
    subject.ranges.iter().filter(|it| it.role == Role::Contract || it.role.is_of_faults())
}

/// A promise is tested as thoroughly as the record's own. What only a library's documents ask is sampled, since it
/// would make each deeper run four times as long.
fn effort(subject: &Subject, record: &Record, asked: Effort) -> Effort {
    let is_stated = |it: &Contract| it.source.is_none() && it.has_environment();
    if subject.contracts.iter().any(is_stated) { record.effort.max(asked) } else { Effort::Quick }
}

/// Whether the record lacks what the subject's contracts ask for, or has what they do not.
pub fn is_wanted(subject: &Subject, record: &Record, asked: Effort) -> bool {
    let stored = record.environment.as_ref();
    stored.map(|it| it.question) != Demands::of(subject).map(|it| it.question(subject))
        || stored.is_some_and(|it| it.effort < effort(subject, record, asked))
}

/// `None` if nothing is asked for.
pub fn measure(subject: &Subject, record: &Record, asked: Effort, answers: &Answers) -> Result<Option<Environment>> {
    let Some(demands) = Demands::of(subject) else { return Ok(None) };
    let effort = effort(subject, record, asked).max(record.environment.as_ref().map_or(Effort::Quick, |it| it.effort));
    let (mut modes, mut faults, mut calls) = (Vec::new(), BTreeMap::new(), 0);
    for &rounding in &demands.modes {
        let function = subject.function.rounded(rounding);
        let ranges = subject.ranges.iter().filter(|it| !it.role.is_extra()).cloned().collect();
        let subject = Subject { ranges, ..subject.rounded(&function)? };
        let job = |effort| {
            let mut job = Job::new(&subject, effort, record.limit(&function)?);
            let mut prior = Prior::new(&subject, Some(record), &[], None);
            prior.telling_inputs.extend(record.environment_inputs());
            job.add(subject.clone(), prior);
            anyhow::Ok(job)
        };
        if rounding != Rounding::Nearest {
            function.check_rounding(subject.ty)?;
            modes.extend(rerun::run(&job(effort)?, answers)?.map(|it| mode(&subject, it.record)));
        }
        if !demands.exceptions.is_empty() {
            calls += check_exceptions(&job(Effort::Quick)?, &demands.exceptions, &mut faults)?;
        }
    }
    subject.evaluator.release();
    let exceptions = Exceptions { checked: demands.exceptions.clone(), calls, faults: faults.into_values().collect() };
    let exceptions = Some(exceptions).filter(|it| !it.checked.is_empty());
    Ok(Some(Environment { question: demands.question(subject), effort, modes, exceptions }))
}

fn mode(subject: &Subject, Record { all, mut ranges, empty_ranges, .. }: Record) -> Mode {
    let is_whole = |it: &NamedRange| it.terms.is_plain() && it.region.includes(&subject.domain.arguments);
    ranges.retain(|figures| promised(subject).any(|it| figures.is_of(it) && !is_whole(it)));
    Mode { rounding: subject.function.rounding, all, ranges, empty_ranges }
}

/// On the inputs of a quick run that lie inside a contract. Returns how many those are.
fn check_exceptions(
    job: &Job,
    checked: &[Reporting],
    faults: &mut BTreeMap<(Lapse, Signal), Misreport>,
) -> Result<u64> {
    let (subject, rounding) = (&job.subjects[0], job.function.rounding);
    let is_held = |contract: &Contract, input: Row| {
        let is_excused = contract
            .known_faults
            .iter()
            .any(|it| it.exceptions && it.inputs.as_ref().is_some_and(|it| it.contains(input)));
        !contract.exceptions.is_empty() && contract.covers(input) && !is_excused
    };
    let inputs = job.units().iter().flat_map(|unit| job.inputs_of(unit)).unique().collect_vec().into_iter();
    let inputs = inputs
        .filter(|&it| subject.domain.arguments.contains(it) && subject.contracts.iter().any(|own| is_held(own, it)))
        .collect_vec();
    let [raised, cleared] = [Watch::Raised, Watch::Cleared].map(|watch| subject.watched(rounding, watch));
    let watched = [raised?, cleared?];
    let lapses = |inputs: &[Row]| {
        let (arguments, mut found) = (Columns::from_rows(job.region.shape, inputs), Vec::new());
        let mut seen = [(); 2].map(|()| Columns::new(Shape::of(&[Type::Bool]), inputs.len()));
        watched.iter().zip(&mut seen).try_for_each(|(function, seen)| function.run(&arguments, seen))?;
        for (row, (&input, result)) in inputs.iter().zip(subject.run(inputs)?).enumerate() {
            let expected = expected_signals(job.function, &job.function.truth(job.ty, input), result);
            let [raised, cleared] = seen.each_ref().map(|it| it.get(0, row) as u8);
            let wrong = [expected.required.0 & !raised, raised & !expected.allowed.0, cleared];
            for (lapse, signals) in Lapse::ALL.into_iter().zip(wrong) {
                found.extend(
                    Signals(signals)
                        .iter()
                        .filter(|it| checked.contains(&it.reporting()))
                        .map(|signal| (lapse, signal, input)),
                );
            }
        }
        anyhow::Ok(found)
    };
    for (lapse, signal, input) in inputs.par_chunks(BATCH).map(lapses).collect::<Result<Vec<_>>>()?.concat() {
        faults.entry((lapse, signal)).or_insert(Misreport { lapse, signal, calls: 0, input, rounding }).calls += 1;
    }
    Ok(inputs.len() as u64)
}
