//! One subject's progress through a cell, on the default terms and on those of each range that has its own.

use anyhow::Result;
use itertools::Itertools;
use model::number::Region;

use super::calls::Calls;
use super::errors::{self, Summary};
use super::reference::{DOUBT, Reference};
use super::widen_digest;
use crate::oracle::{Judge, Judging, Metric};
use crate::run::Job;
use crate::run::findings::{Findings, on_terms};
use crate::run::screen::Chunk;
use crate::run::tally::Tally;
use crate::target::Subject;

/// The most near-ties for a cell's largest error that MPFR decides between, in chunks and in inputs of each.
const FINALISTS: usize = 4;

pub struct Lane<'a> {
    job: &'a Job<'a>,
    subject: &'a Subject<'a>,
    findings: &'a mut Findings,
    calls: Calls<'a>,
    digest: u32,
    /// The first is on the default terms.
    views: Vec<View<'a>>,
}

/// The figures of a cell on one set of terms.
#[derive(Default)]
struct View<'a> {
    judging: Option<Judging<'a>>,
    /// The places of the ranges that have those terms.
    ranges: Vec<usize>,
    /// Of the last chunk.
    summary: Summary,
    tally: Tally,
    /// For each metric, the chunks with the largest screened errors.
    leaders: [Vec<(f64, Chunk)>; Metric::ALL.len()],
}

impl<'a> Lane<'a> {
    pub fn new(job: &'a Job, subject: &'a Subject, cell: &Region, findings: &'a mut Findings) -> Self {
        let mut views = vec![View::default()];
        for (place, range) in on_terms(subject, cell.nth(0)) {
            match views.iter_mut().find(|view| view.judging.is_some_and(|it| *it.terms == range.terms)) {
                Some(view) => view.ranges.push(place),
                None => views.push(View {
                    judging: Some(subject.judging(&range.terms)),
                    ranges: vec![place],
                    ..View::default()
                }),
            }
        }
        Self { job, subject, findings, calls: Calls::new(job, subject, cell), digest: 0, views }
    }

    /// Runs the reference's chunk. `earlier` have run it already.
    pub fn run(&mut self, cell: &Region, reference: &mut Reference, earlier: &[Self]) -> Result<()> {
        let Self { subject, calls, .. } = self;
        calls.run_beside(reference)?;
        calls.check_properties(cell, &reference.chunk(), self.findings)?;
        self.digest = self.digest.wrapping_add(calls.digest);
        // Back ends mostly agree, and the same results have the same errors.
        let twin =
            earlier.iter().find(|other| other.subject.domain == subject.domain && other.calls.agrees_with(calls));
        let (plain, others) = self.views.split_first_mut().expect("there is always one");
        plain.summary = match twin {
            Some(twin) => twin.views[0].summary.clone(),
            None => Summary::new(reference, calls, &subject.domain)?,
        };
        for view in others {
            let judging = view.judging.expect("only the first has none");
            let mut twins = twin.iter().flat_map(|twin| &twin.views);
            view.summary = match twins.find(|other| other.judging.is_some_and(|it| it.terms == judging.terms)) {
                Some(twin) => twin.summary.clone(),
                None => plain.summary.on_terms(judging, reference, calls, &subject.domain)?,
            };
        }
        self.views.iter_mut().try_for_each(|view| view.absorb(subject, calls, reference))
    }

    /// Adds the cell to the findings, and returns its digest. `ends` are its first and last chunks.
    pub fn finish(mut self, cell: &Region, ends: &[Chunk], reference: &mut Reference) -> Result<u32> {
        for view in self.views.iter_mut().filter(|view| view.tally.counts.inputs + view.tally.counts.undecided > 0) {
            view.confirm_leaders(self.subject, &mut self.calls, ends, reference)?;
            view.ranges.iter().for_each(|&place| self.findings.add_to_range(place, &view.tally));
            if view.judging.is_none() {
                self.findings.add_tally(self.job, self.subject, cell.nth(0), &view.tally);
            }
        }
        self.findings.add_digest(widen_digest(cell, self.digest));
        Ok(self.digest)
    }
}

impl View<'_> {
    fn absorb(&mut self, subject: &Subject, calls: &Calls, reference: &mut Reference) -> Result<()> {
        self.tally.counts.merge(&self.summary.counts);
        let wrong_special = self.summary.first_wrong_special.filter(|_| !self.tally.has_wrong_special_example());
        let undecided = self.summary.first_undecided.filter(|_| !self.tally.has_undecided_example());
        for index in wrong_special.into_iter().chain(undecided) {
            self.nominate(subject, calls, reference, index)?;
        }
        for (leaders, peak) in self.leaders.iter_mut().zip(self.summary.peaks) {
            let Some(peak) = peak else { continue };
            let place = leaders.partition_point(|&(ahead, _)| ahead >= peak);
            if place < FINALISTS {
                leaders.insert(place, (peak, reference.chunk()));
                leaders.truncate(FINALISTS);
            }
        }
        Ok(())
    }

    /// Has MPFR judge one input of the chunk.
    fn nominate(&mut self, subject: &Subject, calls: &Calls, reference: &mut Reference, index: usize) -> Result<()> {
        let plain = subject.function.verdict(subject.tier, reference.confirm(index)?, calls.result(index));
        self.judging.map_or(Some(plain), |it| it.verdict(&plain)).inspect(|verdict| self.tally.nominate(verdict));
        Ok(())
    }

    /// Runs the leading chunks again, and has MPFR judge their worst inputs.
    fn confirm_leaders(
        &mut self,
        subject: &Subject,
        calls: &mut Calls,
        ends: &[Chunk],
        reference: &mut Reference,
    ) -> Result<()> {
        let finalists = Metric::ALL.into_iter().zip(&self.leaders).flat_map(|(metric, leaders)| {
            // Only the errors that decide are published to more digits than the screen gives.
            let is_near_tie = move |peak: f64| match metric {
                Metric::Ulp => peak > DOUBT && peak + 2.0 * DOUBT >= leaders[0].0 * (1.0 - DOUBT),
                Metric::Contract => peak > 0.0 && peak >= leaders[0].0 * (1.0 - 4.0 * DOUBT),
                _ => false,
            };
            let close = leaders.iter().enumerate().filter(move |&(place, &(peak, _))| place == 0 || is_near_tie(peak));
            close.map(|(_, (_, chunk))| *chunk)
        });
        // An error too small for the screen to rank grows towards one end of the cell.
        let is_unranked = self.leaders[Metric::Ulp as usize].first().is_some_and(|&(peak, _)| peak < DOUBT);
        let chunks = finalists.chain(ends.iter().copied().filter(|_| is_unranked));
        for chunk in chunks.unique_by(|chunk| (chunk.base, chunk.run)).collect_vec() {
            reference.move_to(chunk);
            calls.run_beside(reference)?;
            for index in errors::worst_indices(reference, calls, &subject.domain, self.judging, FINALISTS)? {
                self.nominate(subject, calls, reference, index)?;
            }
        }
        Ok(())
    }
}
