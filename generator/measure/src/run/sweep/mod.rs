//! Running every input of a type, or every pair of 16-bit inputs.
//!
//! The screen gives each result's error to `2^-19` ULP. MPFR settles whatever that leaves in doubt, and then judges
//! the worst inputs of each cell, so every published maximum is MPFR's.

mod calls;
mod errors;
mod exact;
mod lane;
mod read_ahead;
mod reference;
mod vectors;

use anyhow::Result;
use itertools::Itertools;
use rayon::prelude::*;

use self::calls::Calls;
use self::lane::Lane;
use self::reference::Reference;
use super::Job;
use super::findings::Findings;
use super::screen::{self, Screen};
use crate::inputs;

use crate::target::Subject;
use model::number::{Ordinal, Region, Type};
use model::records::Property;
use model::support::Hash;

/// The screen is audited on one chunk in this many.
const AUDIT_EVERY: usize = 64;

/// Whether there are few enough inputs, and a screen for them.
pub fn can_sweep(job: &Job) -> bool {
    match job.region.shape[..] {
        // The screen is not fine enough for it.
        _ if job.result_type() == Type::F64 => false,
        [Type::F32] => true,
        [Type::F16, Type::F16] | [Type::Bf16, Type::Bf16] => {
            job.function.oracle.named().is_some_and(screen::has_binary_formula)
        }
        _ => false,
    }
}

/// Boxes that each lie in one binade of the first argument, and wholly inside or outside each range and bin.
fn cells(job: &Job) -> Vec<Region> {
    let (ty, regions) = (job.ty, job.cuts.iter().chain([&job.region]).collect_vec());
    let infinity = ty.infinity() as Ordinal;
    job.region.cut(|axis| {
        let mut starts = regions.iter().flat_map(|region| region.axes[axis].edges()).collect_vec();
        starts.extend([0, 1, infinity, infinity + 1]);
        starts.extend(job.plane.edges());
        if axis == 0 {
            starts.extend(inputs::binades(&job.region, 0).into_iter().map(|binade| binade.lo));

            starts.extend(job.close_up.edges());
        }
        // The mirror images too, so that the image of a cell is a cell.
        starts.into_iter().flat_map(|start| [start, -start])
    })
}

/// The cell with its last argument negated, if the spec claims a symmetry and the job includes that cell.
fn mirror_of(job: &Job, cell: &Region) -> Option<Region> {
    let last = cell.axes.len() - 1;
    let mirror = cell.with(last, cell.axes[last].mirrored());
    // A file with a part of the inputs has one sign.
    let has_both = job.subjects.iter().all(|subject| !subject.target.is_from_files);
    (!job.typed().claims.symmetry.is_empty() && has_both && job.region.contains(mirror.nth(0))).then_some(mirror)
}

/// The cells to give to [`sweep`], which takes on their mirror images too.
pub fn leading_cells(job: &Job) -> Vec<Region> {
    let is_leading = |cell: &Region| cell.axes[cell.axes.len() - 1].lo >= 0 || mirror_of(job, cell).is_none();
    cells(job).into_iter().filter(is_leading).collect()
}

pub fn sweep(job: &Job, cell: &Region, findings: &mut [Findings]) -> Result<()> {
    if let Some(screen) = screen::exact_bits(job) {
        let mut cells = [cell.clone()].into_iter().chain(mirror_of(job, cell));
        return cells.try_for_each(|cell| exact::sweep_cell(job, screen, &cell, findings));
    }
    let digests = sweep_cell(job, cell, findings)?;
    let Some(mirror) = mirror_of(job, cell) else { return Ok(()) };
    let mirrored = sweep_cell(job, &mirror, findings)?;
    for (index, (subject, findings)) in job.subjects.iter().zip(findings).enumerate() {
        if digests[index].zip(mirrored[index]).is_some_and(|(ours, theirs)| ours != theirs) {
            find_asymmetry(job, subject, cell, findings)?;
        }
    }
    Ok(())
}

fn find_asymmetry(job: &Job, subject: &Subject, cell: &Region, findings: &mut Findings) -> Result<()> {
    let [mut calls, mut mirrored] = [(); 2].map(|()| Calls::new(job, subject, cell));
    for chunk in screen::chunks(cell, cell.axes.last().copied().into_iter()) {
        calls.run(&chunk)?;
        mirrored.run(&chunk.mirrored())?;
        if let Some(index) = calls.first_asymmetry(&mirrored) {
            findings.refute(Property::Symmetry, chunk.input(job.ty, index));
            break;
        }
    }
    Ok(())
}

/// Returns the digest of each subject whose domain holds the cell.
fn sweep_cell(job: &Job, cell: &Region, findings: &mut [Findings]) -> Result<Vec<Option<u32>>> {
    let holds_cell = |subject: &Subject| subject.domain.arguments.contains(cell.nth(0)) && job.needs(cell.nth(0));
    let inside = job.subjects.iter().zip(findings).filter(|(subject, _)| holds_cell(subject));
    let mut lanes = inside.map(|(subject, findings)| Lane::new(job, subject, cell, findings)).collect_vec();
    if lanes.is_empty() {
        return Ok(vec![None; job.subjects.len()]);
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
            lane.run(cell, &mut reference, earlier)?;
        }
    }
    let ends = screen.chunks(cell).take(1).chain(screen.chunks(cell).last()).collect_vec();
    let digests: Vec<_> = lanes.into_iter().map(|lane| lane.finish(cell, &ends, &mut reference)).try_collect()?;
    let mut digests = digests.into_iter();
    Ok(job.subjects.iter().map(|subject| holds_cell(subject).then(|| digests.next()).flatten()).collect())
}

/// A cell's share of the output hash.
fn widen_digest(cell: &Region, digest: u32) -> u64 {
    Hash::of(format!("{} {digest}", cell.nth(0))).0
}

/// The output hash that a sweep would give, without judging anything.
pub fn output_hash(job: &Job, subject: &Subject) -> Result<Hash> {
    let passes = [subject.clone()].into_iter().chain(subject.further_passes());
    passes.map(|pass| hash_of_pass(job, &pass)).fold_ok(0, u64::wrapping_add).map(Hash)
}

fn hash_of_pass(job: &Job, subject: &Subject) -> Result<u64> {
    let of_cell = |cell: Region| {
        if screen::exact_bits(job).is_some() {
            return exact::digest(job, subject, &cell);
        }
        let mut calls = Calls::new(job, subject, &cell);
        let mut chunks = screen::chunks(&cell, cell.axes.last().copied().into_iter());
        let digest = chunks.try_fold(0_u32, |sum, chunk| calls.run(&chunk).map(|()| sum.wrapping_add(calls.digest)));
        digest.map(|digest| widen_digest(&cell, digest))
    };
    let inside = cells(job).into_par_iter().filter(|cell| subject.domain.arguments.contains(cell.nth(0)));
    inside.map(of_cell).try_reduce(|| 0, |a, b| Ok(a.wrapping_add(b)))
}
