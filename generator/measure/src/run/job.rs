//! One function and type to be measured, on subjects that share the oracle's work.

use std::collections::HashSet;
use std::sync::OnceLock;

use anyhow::{Result, ensure};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::findings::Findings;
use super::search::{Beam, Climb, FittedRuns};
use super::tally::{Origin, Tally};
use super::{direct, properties, search, steps, sweep};
use crate::inputs::{self, Landmarks, Spread};
use crate::oracle::{explain, overflows};
use crate::target::Answers;
use crate::target::{Layout, Subject};
use model::catalog::{Function, NamedRange, Role, Typed};
use model::definition::Kind;
use model::number::SMALL;
use model::number::{Bins, Region, Rounding, Row, Type};
use model::records::{Effort, Entry, Method, Plots, Property, PropertyOutcome, RangeFigures, Record, Store, question};
use model::support::Hash;

/// Inputs per unit, where a small region is run whole.
const BATCH: u64 = 4096;

pub struct Job<'a> {
    pub function: &'a Function,
    pub ty: Type,
    pub effort: Effort,
    /// Every input, or the range that was asked for.
    pub region: Region,
    /// One that takes arrays is followed by its further passes.
    pub subjects: Vec<Subject<'a>>,
    /// Whether it only finds the figures of its subjects' ranges, to be added to records that stand.
    pub(super) is_addition: bool,
    /// If its results have come in files, it is those that decide this.
    pub(super) given_method: Option<Method>,
    /// One for each subject.
    priors: Vec<Prior>,
    /// The hard inputs that are stored already, on any target, for this function or a related one.
    pub known_hard: Vec<Row>,
    pub(super) plotted_axis: Option<(usize, Type)>,
    pub(super) by_magnitude: Bins,
    pub(super) close_up: Bins,
    /// None, unless the function is complex.
    pub(super) plane: Bins,
    pub(super) close_up_region: Region,
    /// The regions at whose edges an exhaustive run cuts its inputs, with that one first.
    pub(super) cuts: Vec<Region>,
    pub(super) fitted_runs: FittedRuns,
    landmarks: OnceLock<Landmarks>,
    given: OnceLock<Vec<Row>>,
}

/// What a new record takes over from the stored one.
#[derive(Clone, Default)]
pub(super) struct Prior {
    /// Its output hash, if it no longer holds.
    pub outdated: Option<Hash>,
    pub kept_inputs: Vec<Row>,
    /// Those that have set a figure of it, or of a record that it replaced.
    pub telling_inputs: Vec<Row>,
    /// The same, of other records that bear on it.
    pub others_inputs: Vec<Row>,
}

impl Prior {
    /// For a record of this subject, of which `own` is the stored one.
    pub fn new(subject: &Subject, own: Option<&Record>, stored: &[Entry], outdated: Option<Hash>) -> Self {
        // A user's library may have had another name.
        let bears_on_it = |entry: &&Entry| match subject.target.is_users {
            true => (entry.function, entry.record.ty) == (subject.function.name, subject.ty),
            false => entry.key() == subject.key(),
        };
        let others = stored.iter().filter(bears_on_it).flat_map(|entry| entry.record.telling_inputs());
        // A record of other code loses its environment, and must not forget where that was faulty.
        let of_environment = own.filter(|_| outdated.is_some()).into_iter().flat_map(Record::environment_inputs);
        Self {
            outdated,
            kept_inputs: own.map(|record| record.kept_inputs.clone()).unwrap_or_default(),
            telling_inputs: own
                .into_iter()
                .flat_map(Record::telling_inputs)
                .chain(of_environment)
                .sorted()
                .dedup()
                .collect(),
            others_inputs: others.sorted().dedup().collect(),
        }
    }
}

/// A piece of a job that depends on no other.
pub enum Unit {
    /// The properties that need inputs of their own.
    Properties,
    Batch(std::ops::Range<u64>),
    Samples(Region, Spread),
    /// The same, for the subjects that have a range of just these inputs.
    OwnSamples(Region, Spread),
    Landmarks,
    /// These places among the user's own inputs.
    Given(std::ops::Range<usize>),
    /// The inputs that have set a figure of a stored record.
    Recalled,
    Sweep(Region),
    Beam(Beam),
    Climb(Climb),
    /// The search for a step back, in the subject with this place.
    Steps(usize),
}

/// A record that waits for its findings.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Blank {
    pub entry: Entry,
    outdated: Option<Hash>,
    /// Those of the record that it replaces.
    #[serde(default)]
    telling_inputs: Vec<Row>,
    /// The places of the ranges whose figures are those of all its inputs.
    are_whole: Vec<usize>,
    #[serde(default)]
    rounding: Rounding,
}

impl<'a> Job<'a> {
    /// A job for this subject and others like it, which are still to be added.
    pub fn new(like: &Subject<'a>, effort: Effort, limit: Option<Region>) -> Self {
        let Subject { function, ty, .. } = *like;
        Self::cut_at(question::cuts(function, ty, limit.as_ref(), &like.ranges), function, ty, effort, limit)
    }

    /// Adds a subject to this job, and that to the list, unless a job there can share the oracle's work with it.
    pub(super) fn join(self, jobs: &mut Vec<Self>, subject: Subject<'a>, prior: Prior) {
        let key = |job: &Self| (job.function.name, job.ty, job.result_type(), job.effort, job.is_addition);
        let is_alike = |job: &Self| {
            key(job) == key(&self) && job.region == self.region && (!self.is_sweep() || job.cuts == self.cuts)
        };
        let index = jobs.iter().position(is_alike).unwrap_or_else(|| {
            jobs.push(self);
            jobs.len() - 1
        });
        jobs[index].add(subject, prior);
    }

    /// One whose output hash is that of a stored record, if the outputs are the same.
    pub(super) fn as_for(record: &Record, function: &'a Function) -> Result<Self> {
        let (ty, limit) = (record.ty, record.limit(function)?);
        let cuts = record.cuts.iter().map(|text| Region::parse_with_nans(function.argument_shape(ty), text));
        Ok(match cuts.collect::<Result<Vec<_>>>()? {
            cuts if cuts.is_empty() => {
                Self::cut_at(question::cuts(function, ty, limit.as_ref(), &[]), function, ty, record.effort, limit)
            }
            cuts => Self::cut_at(cuts, function, ty, record.effort, limit),
        })
    }

    fn cut_at(cuts: Vec<Region>, function: &'a Function, ty: Type, effort: Effort, limit: Option<Region>) -> Self {
        let (every_input, close_up_region) = (function.every_input(ty), cuts[0].clone());
        let plotted_axis = function.plotted_axis(ty);
        Self {
            function,
            ty,
            effort,
            region: limit.unwrap_or(every_input),
            subjects: Vec::new(),
            is_addition: false,
            given_method: None,
            priors: Vec::new(),
            known_hard: Vec::new(),
            plotted_axis,
            by_magnitude: plotted_axis.map(|(_, ty)| Bins::by_magnitude(ty)).unwrap_or_default(),
            close_up: plotted_axis.map(|(axis, ty)| Bins::close_up(ty, close_up_region.axes[axis])).unwrap_or_default(),
            plane: if function.is_complex() { Bins::of_plane(ty) } else { Bins::default() },
            close_up_region,
            cuts,
            fitted_runs: FittedRuns::default(),
            landmarks: OnceLock::new(),
            given: OnceLock::new(),
        }
    }

    pub(super) fn add(&mut self, subject: Subject<'a>, prior: Prior) {
        // Its files are hashed before it is measured, so that a rebuild in between shows.
        subject.code();
        let further = subject.further_passes();
        self.subjects.extend([subject].into_iter().chain(further));
        self.priors.resize(self.subjects.len(), prior);
    }

    /// Returns whether there were any.
    pub(super) fn drop_failed_subjects(&mut self) -> bool {
        let before = self.subjects.len();
        let all = self.subjects.drain(..).zip(self.priors.drain(..));
        (self.subjects, self.priors) = all.filter(|(subject, _)| !subject.evaluator.has_failed()).unzip();
        self.subjects.len() < before
    }

    pub fn result_type(&self) -> Type {
        self.function.result_type(self.ty)
    }

    pub fn typed(&self) -> &'a Typed {
        self.function.of(self.ty)
    }

    pub(super) fn landmarks(&self) -> &Landmarks {
        self.landmarks.get_or_init(|| inputs::landmarks(self.function, self.ty, &self.region))
    }

    /// Whether an input can count towards a figure that is wanted.
    pub(super) fn needs(&self, input: Row) -> bool {
        let holds_it = |range: &NamedRange| range.region.contains(input) && !range.terms.leaves_out(input);
        !self.is_addition || self.subjects.iter().any(|subject| subject.ranges.iter().any(holds_it))
    }

    /// Whether a range's figures are those of all the inputs, so that it needs no work of its own.
    pub(super) fn is_whole(&self, subject: &Subject, range: &NamedRange) -> bool {
        let open = subject.domain.arguments.intersect(&self.region);
        range.role == Role::Contract && range.terms.is_plain() && open.is_some_and(|open| range.region.includes(&open))
    }

    /// The user's own inputs.
    fn given(&self) -> &[Row] {
        self.given.get_or_init(|| self.within(self.function.given_rows(self.ty)))
    }

    fn within<'r>(&self, inputs: impl Iterator<Item = &'r Row>) -> Vec<Row> {
        inputs.copied().filter(|&input| self.region.contains(input)).sorted().dedup().collect()
    }

    pub(super) fn is_small(&self) -> bool {
        self.region.count() <= SMALL
    }

    pub(super) fn is_sweep(&self) -> bool {
        self.method() == Method::Exhaustive && !self.is_small()
    }

    pub fn method(&self) -> Method {
        match self.effort {
            _ if let Some(method) = self.given_method => method,
            _ if self.is_small() => Method::Exhaustive,
            Effort::Full if sweep::can_sweep(self) => Method::Exhaustive,
            Effort::Quick => Method::Sampled,
            Effort::Search | Effort::Full => Method::Searched,
        }
    }

    /// The subjects share all of them but the samples of their own ranges, and the worst inputs of their own searches.
    pub(super) fn units(&self) -> Vec<Unit> {
        let mut units = Vec::from_iter((!self.is_addition).then_some(Unit::Properties));
        let count = self.region.count();
        match self.method() {
            Method::Exhaustive if self.is_sweep() => {
                units.extend(sweep::leading_cells(self).into_iter().map(Unit::Sweep))
            }
            Method::Exhaustive => {
                units.extend(
                    (0..count).step_by(BATCH as usize).map(|first| Unit::Batch(first..count.min(first + BATCH))),
                );
            }
            method => {
                units.extend(self.sampling());
                if method == Method::Searched && self.given_method.is_none() {
                    units.extend(search::beams(self).into_iter().map(Unit::Beam));
                    units.extend(search::climbs(self).into_iter().map(Unit::Climb));
                    let is_monotonic = !self.is_addition && !self.typed().claims.monotonic.is_empty();
                    units.extend(search::searched(self).filter(|_| is_monotonic).map(Unit::Steps));
                }
                units.push(Unit::Recalled);
            }
        }
        units
    }

    fn sampling(&self) -> Vec<Unit> {
        let ranges = self.subjects.iter().flat_map(|subject| subject.ranges.iter().map(move |range| (subject, range)));
        let ranges = ranges.filter(|(subject, range)| !self.is_whole(subject, range)).map(|(_, range)| range);
        // A narrow fault's few inputs would be drawn, and counted, thousands of times.
        let ranges = ranges.filter(|it| it.role != Role::Fault || it.region.count() > SMALL);
        let (reported, own): (Vec<_>, Vec<_>) = ranges.partition(|range| range.role == Role::Reported);

        let mut units = Vec::new();
        if !self.is_addition
            || !reported.is_empty()
            || own.iter().any(|range| !range.role.is_extra() && range.role != Role::Usable)
        {
            let (given, batch) = (self.given().len(), BATCH as usize);
            units.push(Unit::Landmarks);
            units.extend((0..given).step_by(batch).map(|first| Unit::Given(first..given.min(first + batch))));
            units.extend(self.spreads().map(|spread| Unit::Samples(self.region.clone(), spread)));
        }
        let close_up = Some(&self.close_up_region).filter(|_| !self.is_addition);
        let shared = reported.iter().map(|range| &range.region).chain(close_up);
        let shared = shared.filter_map(|region| region.intersect(&self.region)).unique().collect_vec();
        for region in &shared {
            units.extend([Spread::ByValue, Spread::ByPattern].map(|spread| Unit::Samples(region.clone(), spread)));
        }
        for (region, role) in
            own.iter().map(|range| (&range.region, range.role)).unique_by(|(region, role)| (*region, *role as u8))
        {
            let Some(inside) = region.intersect(&self.region) else { continue };
            let spreads: &[_] = match role {
                // By pattern, most of its inputs would be too small to count.
                Role::Everyday | Role::Tails => &[Spread::ByValue, Spread::Ordinary],
                Role::Fault => &[Spread::ByValue, Spread::ByPattern],
                _ => &[Spread::ByValue, Spread::ByPattern, Spread::NearEnds],
            };
            let is_new = |spread: &&Spread| match spread {
                Spread::ByValue | Spread::ByPattern => !shared.contains(&inside),
                _ => true,
            };
            units.extend(spreads.iter().filter(is_new).map(|&spread| Unit::OwnSamples(region.clone(), spread)));
        }
        units
    }

    /// How samples of the whole region are drawn.
    fn spreads(&self) -> impl Iterator<Item = Spread> {
        let (shape, is_complex) = (self.region.shape, self.function.is_complex());
        let is_binary = shape[..] == [self.ty; 2] && self.ty.is_float() && !is_complex;
        // Where a function is rational, or nearly, its hardest inputs are ties, which random bits never meet.
        let is_specified = matches!(self.function.kind, Kind::Exact | Kind::Arithmetic);
        let batches = match self.effort {
            _ if !is_specified && shape.len() == 1 => 0,
            Effort::Quick => u32::from(!is_complex),
            _ if !is_specified => {
                if is_complex {
                    1
                } else {
                    4
                }
            }
            Effort::Search => 16,
            Effort::Full => 128,
        };
        // MPC is slow, and the plane's own samples reach every magnitude.
        let is_sketch = is_complex && self.effort == Effort::Quick;
        let binades = shape.floats().filter(move |_| !is_sketch).map(|axis| Spread::EveryBinade { axis });
        let others = [
            Some(Spread::Ordinary),
            is_binary.then_some(Spread::Integers),
            is_complex.then_some(Spread::Plane),
            (!self.ty.is_float()).then_some(Spread::ByPattern),
        ];
        let may_be_a_power = !is_specified && shape.len() == 2 && !is_complex;
        let near_one = shape.floats().filter(move |_| may_be_a_power).map(|axis| Spread::NearOne { axis });
        binades
            .chain(others.into_iter().flatten())
            .chain(near_one)
            .chain((0..batches).map(|batch| Spread::Sparse { batch }))
    }

    /// Those that a unit is known to judge before any has been run.
    pub(super) fn inputs_of(&self, unit: &Unit) -> Vec<Row> {
        match unit {
            Unit::Batch(indices) => indices.clone().map(|index| self.region.nth(index)).collect(),
            Unit::Samples(region, spread) | Unit::OwnSamples(region, spread) => {
                region.intersect(&self.region).map_or(Vec::new(), |it| inputs::samples(&it, *spread))
            }
            Unit::Landmarks => self.landmarks().inputs.iter().chain(&self.known_hard).copied().unique().collect(),
            Unit::Given(places) => self.given()[places.clone()].to_vec(),
            Unit::Recalled => {
                self.within(self.priors.iter().flat_map(|it| it.telling_inputs.iter().chain(&it.others_inputs)))
            }
            Unit::Properties | Unit::Sweep(_) | Unit::Beam(_) | Unit::Climb(_) | Unit::Steps(_) => Vec::new(),
        }
    }

    /// One set of findings for each record.
    pub(super) fn run(&self, unit: &Unit) -> Result<Vec<Findings>> {
        let mut findings = vec![Findings::default(); self.subjects.len()];
        let mut judge = |inputs: &[Row], origin| direct::judge(self, inputs, origin, &mut findings);
        let inputs = &self.inputs_of(unit);
        match unit {
            Unit::Landmarks | Unit::Samples(_, Spread::Sparse { .. } | Spread::NearOne { .. }) => {
                judge(inputs, Origin::Chosen)?
            }
            Unit::Batch(_) | Unit::Samples(..) => judge(inputs, Origin::Drawn)?,
            Unit::OwnSamples(region, spread) => {
                let has_it = |subject: &Subject| {
                    subject.ranges.iter().any(|it| it.region == *region && !self.is_whole(subject, it))
                };
                let origin = if matches!(spread, Spread::NearEnds) { Origin::Chosen } else { Origin::Drawn };
                direct::judge_some(self, has_it, inputs, origin, &mut findings)?;
            }
            Unit::Given(_) => {
                judge(inputs, Origin::Chosen)?;
                findings.iter_mut().for_each(Findings::mark_as_given);
            }
            Unit::Recalled => {
                judge(inputs, Origin::Recalled)?;
                findings.iter_mut().for_each(Findings::forget_tries);
            }
            Unit::Properties => {
                for (subject, findings) in self.subjects.iter().zip(&mut findings) {
                    if self.function.rounding == Rounding::Nearest {
                        properties::check_exact_values(self, subject, findings)?;
                    }
                    properties::check_neighbours(self, subject, findings)?;
                }
            }
            Unit::Sweep(cell) => sweep::sweep(self, cell, &mut findings)?,
            // Of sifting and climbing only the worst inputs count, so that targets with the same bits have the same
            // figures.
            Unit::Beam(beam) => {
                beam.run(self, &mut findings[beam.subject])?;
                let mut own = findings[beam.subject].clone();
                beam.sift(self, &mut own)?;
                direct::judge(self, &own.worst_inputs(), Origin::Chosen, &mut findings)?;
            }
            Unit::Climb(climb) => {
                let mut own = Findings::default();
                climb.run(self, &mut own)?;
                judge(&own.worst_inputs(), Origin::Chosen)?;
            }
            &Unit::Steps(subject) => steps::search(self, &self.subjects[subject], &mut findings[subject])?,
        }
        for (subject, findings) in self.subjects.iter().zip(&mut findings) {
            subject.evaluator.mode_changing_input().inspect(|&input| findings.refute(Property::FloatMode, input));
        }
        let mut records: Vec<Findings> = Vec::new();
        for (subject, findings) in self.subjects.iter().zip(findings) {
            match records.last_mut().filter(|_| subject.layout != Layout::Long) {
                Some(first_pass) => first_pass.merge_pass(&findings),
                None => records.push(findings),
            }
        }
        Ok(records)
    }

    pub(super) fn blanks(&self, answers: &Answers) -> Result<Vec<Blank>> {
        let (ty, method, plotted) = (self.ty, self.method(), self.plotted_axis.map_or(0, |(axis, _)| axis));
        let empty = Tally::default().figures(method, Rounding::Nearest);
        let given = self.typed().given.iter().filter(|_| method != Method::Exhaustive);
        let overflows = overflows(self.function, ty);
        let blank = |(subject, prior): (&Subject, &Prior)| {
            let asked = subject
                .ranges
                .iter()
                .filter(|it| question::overlaps(self.function, ty, subject.tier, &self.region, it));
            let ranges = subject.ranges.iter().map(|range| RangeFigures::new(range, empty.clone()));
            let claimed = properties::claimed(&self.typed().claims);
            let record = Record {
                ty,
                result_type: self.function.signature.result_type(),
                tier: subject.tier,
                range: (self.region != self.function.every_input(ty)).then(|| self.region.text()),
                effort: self.effort,
                fingerprint: answers.fingerprint(subject, &self.region)?,
                scalar_fingerprint: answers.scalar_fingerprint(subject, &self.region)?,
                question: question::key(self.function, ty, subject.tier, &subject.target.name),
                cases: question::cases(self.function, ty, method),
                cuts: self.cuts.iter().filter(|_| self.is_sweep()).map(Region::text).collect(),
                empty_ranges: asked.map(question::emptiness).collect(),
                halt: subject.halt.clone(),
                usable: None,
                environment: None,
                oracle: self.function.oracle.formula().map(|_| self.function.oracle.to_string()),
                input_hashes: given.clone().map(|file| file.hash).collect(),
                results_files: Vec::new(),
                kept_inputs: prior.kept_inputs.clone(),
                output_hash: Hash::default(),
                all: empty.clone(),
                ranges: ranges.collect(),
                properties: claimed.map(PropertyOutcome::blank).collect(),
                missed_values: Vec::new(),
                allowed_values: Vec::new(),
                plots: Plots {
                    by_magnitude: vec![None; self.by_magnitude.0.len()],
                    close_up_over: self.close_up_region.axes[plotted].text(self.region.shape[plotted]),
                    close_up: vec![None; self.close_up.0.len()],
                    plane: vec![String::new(); self.plane.0.len()],
                    overflows: overflows.clone(),
                },
            };
            let entry = Entry {
                function: self.function.name,
                target: subject.target.clone(),
                record,
                code: subject.code_that_ran(),
            };
            // An exhaustive record is only ever replaced by another, which runs every input anyway.
            let telling_inputs = if method == Method::Exhaustive { Vec::new() } else { prior.telling_inputs.clone() };
            let are_whole = subject.ranges.iter().positions(|range| self.is_whole(subject, range)).collect();
            Ok(Blank { entry, outdated: prior.outdated, telling_inputs, are_whole, rounding: self.function.rounding })
        };
        self.subjects
            .iter()
            .zip(&self.priors)
            .filter(|(subject, _)| subject.layout == Layout::Long)
            .map(blank)
            .collect()
    }
}

impl std::fmt::Display for Job<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{} {}", self.function.name, self.ty)
    }
}

/// Folds the findings of a job's units, given in their order. Each record comes with its blank's outdated hash.
pub(super) fn fill<'f>(
    blanks: &[Blank],
    units: impl Iterator<Item = &'f Vec<Findings>>,
) -> impl Iterator<Item = (Entry, Option<Hash>)> {
    let mut totals = vec![Findings::default(); blanks.len()];
    for unit in units {
        totals.iter_mut().zip(unit).for_each(|(total, findings)| total.merge(findings));
    }
    blanks.iter().zip(totals).filter_map(|(blank, total)| {
        let mut entry = total.fill(blank.entry.clone(), &blank.are_whole, blank.rounding)?;
        let named: HashSet<_> = entry.record.telling_inputs().collect();
        entry.record.kept_inputs.extend(blank.telling_inputs.iter().filter(|input| !named.contains(input)));
        entry.record.kept_inputs.sort();
        Some((entry, blank.outdated))
    })
}

/// The same, and stores the records.
pub(super) fn finish<'f>(
    blanks: &[Blank],
    units: impl Iterator<Item = &'f Vec<Findings>>,
    store: &Store,
) -> Result<Vec<Entry>> {
    let save = |(mut entry, outdated): (Entry, _)| {
        explain(store.function(entry.function)?, &mut entry.record);
        ensure!(entry.record.all.inputs > 0, "the formula decides the exact value at none of its inputs");
        store.save(entry, outdated)
    };
    fill(blanks, units).map(save).collect()
}
