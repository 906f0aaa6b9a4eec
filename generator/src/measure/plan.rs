//! Deciding what needs measuring: whatever is missing, stale, or weaker than was asked for.

use anyhow::{Error, Result, ensure};
use itertools::Itertools;
use rayon::prelude::*;

use super::{Job, sweep};
use crate::record::{Effort, Entry, Hash, Method, Unsupported};
use crate::region::Region;
use crate::subject::{Freshness, Subject};

pub struct Request {
    pub effort: Effort,
    /// The text of `--range`.
    pub range: Option<String>,
    /// Measure even what is fresh.
    pub force: bool,
}

#[derive(Default)]
pub struct Plan<'a> {
    pub jobs: Vec<Job<'a>>,
    /// The stored records that need no work.
    pub fresh: Vec<Entry>,
    /// What the targets, when asked, turned out to lack.
    pub unsupported: Vec<Unsupported>,
    /// Why some subjects could not be run.
    pub failures: Vec<Error>,
}

enum Need {
    Nothing(Box<Entry>),
    Unsupported(Unsupported),
    Measuring { effort: Effort, outdated: Option<Hash> },
}

pub fn plan<'a>(subjects: Vec<Subject<'a>>, request: &Request, stored: &[Entry]) -> Result<Plan<'a>> {
    let mut limited = Vec::new();
    for subject in subjects {
        let parse = |text| {
            let (asked, measurable) =
                (Region::parse(subject.domain.arguments.shape, text)?, subject.function.every_input(subject.ty));
            let name = subject.function.name();
            ensure!(
                asked.intersect(&measurable).as_ref() == Some(&asked),
                "`{name}` is measured only within {}",
                measurable.text()
            );
            // `any` is no limit.
            Ok((asked != measurable).then_some(asked))
        };
        let limit = request.range.as_deref().map(parse).transpose()?.flatten();
        if limit.as_ref().is_none_or(|limit| limit.intersect(&subject.domain.arguments).is_some()) {
            limited.push((subject, limit));
        }
    }
    let needs: Vec<_> =
        limited.par_iter().map(|(subject, limit)| need(subject, limit.as_ref(), request, stored)).collect();

    let mut plan = Plan::default();
    for ((subject, limit), need) in limited.into_iter().zip(needs) {
        let (effort, outdated) = match need {
            Ok(Need::Measuring { effort, outdated }) => (effort, outdated),
            Ok(Need::Nothing(entry)) => {
                plan.fresh.push(*entry);
                continue;
            }
            Ok(Need::Unsupported(gap)) => {
                plan.unsupported.push(gap);
                continue;
            }
            Err(error) => {
                plan.failures.push(error.context(format!("cannot measure {subject}")));
                continue;
            }
        };
        let is_alike =
            |job: &Job| (job.function.name(), job.ty, job.effort) == (subject.function.name(), subject.ty, effort);
        let index = plan.jobs.iter().position(is_alike).unwrap_or_else(|| {
            plan.jobs.push(Job::new(subject.function, subject.ty, effort, limit));
            plan.jobs.len() - 1
        });
        plan.jobs[index].subjects.push(subject);
        plan.jobs[index].outdated.push(outdated);
    }
    for job in plan.jobs.iter_mut().filter(|job| job.method() == Method::Searched) {
        let related =
            stored.iter().filter(|entry| (&*entry.function, entry.record.ty) == (job.function.name(), job.ty));
        let inputs = related.flat_map(|entry| entry.record.stored_calls()).map(|(input, _)| input);
        job.known_hard = inputs.filter(|&input| job.region.contains(input)).sorted().dedup().collect();
    }
    Ok(plan)
}

fn need(subject: &Subject, limit: Option<&Region>, request: &Request, stored: &[Entry]) -> Result<Need> {
    let range = limit.map(Region::text);
    let Some(entry) = stored.iter().find(|entry| subject.is_described_by(entry) && entry.record.range == range) else {
        let measuring = Need::Measuring { effort: request.effort, outdated: None };
        return Ok(subject.unsupported()?.map_or(measuring, Need::Unsupported));
    };
    let record = &entry.record;
    let stale = Need::Measuring { effort: request.effort, outdated: Some(record.output_hash) };
    let is_enough =
        !request.force && record.strength() >= request.effort && record.library_hash == subject.library_hash;
    Ok(match subject.freshness(record)? {
        Freshness::OutputsChanged => stale,
        Freshness::Fresh if is_enough => {
            // A fingerprint can miss a change to a few outputs. Asked for every input, we look at every output.
            let whole = Job::new(subject.function, subject.ty, request.effort, limit.cloned());
            let has_changed = whole.is_sweep() && sweep::output_hash(&whole, subject)? != record.output_hash;
            subject.evaluator.rest();
            if has_changed { stale } else { Need::Nothing(Box::new(entry.clone())) }
        }
        // The outputs are the same, so the evidence must not get weaker.
        Freshness::Fresh | Freshness::SpecChanged | Freshness::ScalarChanged => {
            Need::Measuring { effort: request.effort.max(record.effort), outdated: None }
        }
    })
}
