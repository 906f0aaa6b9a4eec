//! Running every input of a type, or every pair of 16-bit inputs.
//!
//! The screen gives each result's error to `2^-19` ULP. MPFR settles whatever that leaves in doubt, and then judges
//! the worst inputs of each cell, so every published maximum is MPFR's.

mod calls;
mod errors;
mod reference;

use anyhow::Result;
use itertools::Itertools;
use rayon::prelude::*;

use self::calls::Calls;
use self::errors::Summary;
use self::reference::{DOUBT, Reference};
use super::Job;
use super::findings::Findings;
use super::screen::{self, Chunk, Screen};
use super::tally::Tally;
use crate::inputs;
use crate::number::Ordinal;
use crate::oracle::Metric;
use crate::record::Hash;
use crate::region::Region;
use crate::subject::Subject;

/// The screen is audited on one chunk in this many.
const AUDIT_EVERY: usize = 64;
/// The most near-ties for a cell's largest error that MPFR decides between, in chunks and in inputs of each.
const FINALISTS: usize = 4;

/// Boxes that each lie in one binade of the first argument, and wholly inside or outside each range and bin.
pub fn cells(job: &Job) -> Vec<Region> {
    let (ty, typed) = (job.ty, job.typed());
    let regions = typed.ranges.iter().map(|range| &range.region).chain(typed.fast.iter().map(|fast| &fast.arguments));
    let regions = regions.chain([&job.region, &job.close_up_region]).collect_vec();
    let infinity = ty.infinity() as Ordinal;
    job.region.cut(|axis| {
        let mut starts = regions.iter().flat_map(|region| region.axes[axis].edges()).collect_vec();
        starts.extend([0, 1, infinity, infinity + 1]);
        // The mirror images too, so that a cell's own is inside a range or outside it.
        starts.extend(starts.clone().into_iter().map(|start| -start));
        if axis == 0 {
            starts.extend(inputs::binades(&job.region, 0).into_iter().map(|binade| binade.lo));
            starts.extend(typed.claims.monotonic.iter().flat_map(|(interval, _)| interval.edges()));
            starts.extend(job.close_up.edges());
        }
        starts
    })
}

/// One subject's progress through a cell.
struct Lane<'a> {
    subject: &'a Subject<'a>,
    findings: &'a mut Findings,
    calls: Calls<'a>,
    summary: Summary,
    tally: Tally,
    /// For each metric, the chunks with the largest screened errors.
    leaders: [Vec<(f64, Chunk)>; Metric::ALL.len()],
}

pub fn sweep(job: &Job, cell: &Region, findings: &mut [Findings]) -> Result<()> {
    let inside =
        job.subjects.iter().zip(findings).filter(|(subject, _)| subject.domain.arguments.contains(cell.nth(0)));
    let lanes = inside.map(|(subject, findings)| Lane {
        subject,
        findings,
        calls: Calls::new(job, subject),
        summary: Summary::default(),
        tally: Tally::default(),
        leaders: Default::default(),
    });
    let mut lanes = lanes.collect_vec();
    if lanes.is_empty() {
        return Ok(());
    }

    let screen = Screen::new(job, cell);
    let mut reference = Reference::new(job, &screen);
    for (index, chunk) in screen.chunks(cell).enumerate() {
        reference.move_to(chunk);
        if index % AUDIT_EVERY == 0 {
            reference.confirm(Hash::of(index.to_le_bytes()).0 as usize % chunk.len())?;
        }
        for current in 0..lanes.len() {
            let (earlier, [lane, ..]) = lanes.split_at_mut(current) else { unreachable!("the index is in range") };
            lane.calls.run(&chunk)?;
            lane.calls.check_properties(&chunk, lane.findings)?;
            // Back ends mostly agree, and the same results have the same errors.
            let twin = earlier
                .iter()
                .find(|other| other.subject.domain == lane.subject.domain && other.calls.agrees_with(&lane.calls));
            lane.summary = match twin {
                Some(twin) => twin.summary.clone(),
                None => Summary::new(&mut reference, &lane.calls, &lane.subject.domain)?,
            };
            lane.absorb(job, chunk, &mut reference)?;
        }
    }
    for mut lane in lanes {
        lane.confirm_leaders(job, &mut reference)?;
        if lane.tally.counts.inputs > 0 {
            lane.findings.add_tally(job, cell.nth(0), &lane.tally);
        }
    }
    Ok(())
}

impl Lane<'_> {
    fn absorb(&mut self, job: &Job, chunk: Chunk, reference: &mut Reference) -> Result<()> {
        self.tally.counts.merge(&self.summary.counts);
        self.findings.add_digest(self.summary.digest);
        if let Some(index) = self.summary.first_wrong_special.filter(|_| !self.tally.has_wrong_special_example()) {
            self.tally.nominate(&job.function.judge(reference.confirm(index)?, self.calls.result(index)));
        }
        for (leaders, peak) in self.leaders.iter_mut().zip(self.summary.peaks) {
            let Some(peak) = peak else { continue };
            let place = leaders.partition_point(|&(ahead, _)| ahead >= peak);
            if place < FINALISTS {
                leaders.insert(place, (peak, chunk));
                leaders.truncate(FINALISTS);
            }
        }
        Ok(())
    }

    /// Runs the leading chunks again, and has MPFR judge their worst inputs.
    fn confirm_leaders(&mut self, job: &Job, reference: &mut Reference) -> Result<()> {
        let finalists = Metric::ALL.into_iter().zip(&self.leaders).flat_map(|(metric, leaders)| {
            // Only the error in ULP is published to more digits than the screen gives.
            let is_near_tie = move |peak: f64| {
                metric == Metric::Ulp && peak > DOUBT && peak + 2.0 * DOUBT >= leaders[0].0 * (1.0 - DOUBT)
            };
            let close = leaders.iter().enumerate().filter(move |&(place, &(peak, _))| place == 0 || is_near_tie(peak));
            close.map(|(_, (_, chunk))| *chunk)
        });
        for chunk in finalists.unique_by(|chunk| (chunk.base, chunk.run)).collect_vec() {
            reference.move_to(chunk);
            self.calls.run(&chunk)?;
            for index in errors::worst_indices(reference, &self.calls, &self.subject.domain, FINALISTS) {
                self.tally.nominate(&job.function.judge(reference.confirm(index)?, self.calls.result(index)));
            }
        }
        Ok(())
    }
}

/// The output hash that a sweep would give, without judging anything.
pub fn output_hash(job: &Job, subject: &Subject) -> Result<Hash> {
    let of_cell = |cell: Region| {
        let mut calls = Calls::new(job, subject);
        let mut chunks = screen::chunks(&cell, cell.axes.last().copied().into_iter());
        chunks.try_fold(0_u64, |sum, chunk| calls.run(&chunk).map(|()| sum.wrapping_add(calls.digest())))
    };
    let inside = cells(job).into_par_iter().filter(|cell| subject.domain.arguments.contains(cell.nth(0)));
    inside.map(of_cell).try_reduce(|| 0, |a, b| Ok(a.wrapping_add(b))).map(Hash)
}
