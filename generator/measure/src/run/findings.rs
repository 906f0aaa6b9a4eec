//! What units find out about one subject, and the record that it adds up to.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::Job;
use super::tally::{Origin, Tally};
use crate::oracle::Verdict;
use crate::target::Subject;
use model::catalog::{NamedRange, Role};
use model::number::{Figure, Rounding, Row};
use model::records::{
    Entry, HISTOGRAM_EDGES, Method, MissedValue, Property, PropertyOutcome, RangeFigures, WRONG_SPECIAL, question,
};
use model::support::Hash;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Findings {
    all: Tally,
    /// By the range's place among the subject's.
    ranges: BTreeMap<usize, Tally>,
    by_magnitude: BTreeMap<usize, Figure>,
    close_up: BTreeMap<usize, Figure>,
    /// By the bin of the imaginary part times the number of bins, plus that of the real part.
    plane: BTreeMap<usize, char>,
    counter_examples: BTreeMap<Property, Row>,
    #[serde(default)]
    tries: BTreeMap<Property, u64>,
    /// The worst of the user's own inputs.
    #[serde(default)]
    given: BTreeSet<Row>,
    #[serde(default)]
    pub missed_values: Vec<MissedValue>,
    #[serde(default)]
    pub allowed_values: Vec<MissedValue>,
    /// A sum over the calls, so that their order and grouping do not matter.
    digest: Hash,
}

impl Findings {
    pub fn add(&mut self, job: &Job, subject: &Subject, verdict: &Verdict, origin: Origin) {
        let input = verdict.truth.input;
        self.add_tally(job, subject, input, &Tally::of(verdict, origin));
        for (index, range) in on_terms(subject, input) {
            subject
                .judging(&range.terms)
                .verdict(verdict)
                .inspect(|it| self.add_to_range(index, &Tally::of(it, origin)));
        }
        if origin == Origin::Recalled {
            return;
        }
        let mut call = [[0; 8]; Row::CAPACITY + Row::MOST_RESULTS];
        call.iter_mut()
            .zip(input.iter().chain(verdict.result.iter()))
            .for_each(|(slot, bits)| *slot = bits.to_le_bytes());
        self.add_digest(Hash::of(call[..4.max(input.len() + verdict.result.len())].as_flattened()).0);
    }

    pub fn add_to_range(&mut self, index: usize, tally: &Tally) {
        self.ranges.entry(index).or_default().merge(tally);
    }

    /// Adds the tally, on the default terms, of inputs that all lie in the same ranges and bins as `input`.
    pub fn add_tally(&mut self, job: &Job, subject: &Subject, input: Row, tally: &Tally) {
        self.all.merge(tally);
        for (index, range) in subject.ranges.iter().enumerate() {
            if range.region.contains(input) && range.terms.is_plain() {
                self.add_to_range(index, tally);
            }
        }
        let Some((height, (axis, ty))) = tally.height().zip(job.plotted_axis) else { return };
        let x = ty.ordinal(input[axis]);
        if let Some(column) = job.plane.index(x)
            && let Some(line) = job.plane.index(ty.ordinal(input[1]))
        {
            let bin = char::from_digit(HISTOGRAM_EDGES.partition_point(|&edge| edge < height.0) as u32, 16);
            self.mark(
                line * job.plane.0.len() + column,
                bin.filter(|_| !tally.has_wrong_special_example()).unwrap_or(WRONG_SPECIAL),
            );
        }
        if let Some(bin) = job.by_magnitude.index(x) {
            raise(&mut self.by_magnitude, bin, height);
        }
        if let Some(bin) = job.close_up.index(x).filter(|_| job.close_up_region.contains(input)) {
            raise(&mut self.close_up, bin, height);
        }
    }

    /// The marks sort from the best to the worst.
    fn mark(&mut self, cell: usize, mark: char) {
        self.plane.entry(cell).and_modify(|old| *old = mark.max(*old)).or_insert(mark);
    }

    /// Counts inputs that a screen has passed over, in the whole domain and in the range that they were drawn from.
    pub fn add_screened(&mut self, range: Option<usize>, inputs: u64) {
        self.all.counts.inputs += inputs;
        if let Some(range) = range {
            self.ranges.entry(range).or_default().counts.inputs += inputs;
        }
    }

    pub fn add_digest(&mut self, digest: u64) {
        self.digest.0 = self.digest.0.wrapping_add(digest);
    }

    pub fn refute(&mut self, property: Property, input: Row) {
        let first = self.counter_examples.entry(property).or_insert(input);
        // Units learn of these from each other, in no fixed order.
        if property == Property::FloatMode {
            *first = input.min(*first);
        }
    }

    pub fn count_tries(&mut self, property: Property, count: usize) {
        *self.tries.entry(property).or_default() += count as u64;
    }

    /// The largest error in the measure of a range, or in ULP over all the inputs, and where it is.
    pub fn worst(&self, range: Option<usize>) -> Option<(f64, Row)> {
        range.map_or(Some(&self.all), |range| self.ranges.get(&range))?.worst()
    }

    /// The inputs with the largest errors, in the whole domain and in each range, and some with a wrong special.
    pub fn worst_inputs(&self) -> Vec<Row> {
        self.ranges.values().chain([&self.all]).flat_map(Tally::worst_inputs).unique().collect()
    }

    /// For findings that are all of the user's own inputs.
    pub fn mark_as_given(&mut self) {
        self.given.extend(self.worst_inputs().into_iter().chain(self.counter_examples.values().copied()));
    }

    pub fn merge(&mut self, other: &Self) {
        other.tries.iter().for_each(|(&property, &count)| self.count_tries(property, count as usize));
        self.missed_values.extend(&other.missed_values);
        self.allowed_values.extend(&other.allowed_values);
        self.merge_by(other, Tally::merge);
    }

    /// For findings that are all of recalled inputs, which are not counted.
    pub fn forget_tries(&mut self) {
        self.tries.clear();
    }

    /// Adds another pass over the same inputs.
    pub fn merge_pass(&mut self, other: &Self) {
        self.merge_by(other, Tally::merge_pass);
    }

    fn merge_by(&mut self, other: &Self, merge: fn(&mut Tally, &Tally)) {
        merge(&mut self.all, &other.all);
        other.ranges.iter().for_each(|(&index, tally)| merge(self.ranges.entry(index).or_default(), tally));
        other.by_magnitude.iter().for_each(|(&bin, &height)| raise(&mut self.by_magnitude, bin, height));
        other.close_up.iter().for_each(|(&bin, &height)| raise(&mut self.close_up, bin, height));
        other.plane.iter().for_each(|(&cell, &mark)| self.mark(cell, mark));
        other.counter_examples.iter().for_each(|(&property, &input)| self.refute(property, input));
        self.given.extend(&other.given);
        self.add_digest(other.digest.0);
    }

    /// The entry that these findings make of a blank one, or `None` if no input lay in the subject's domain.
    ///
    /// `are_whole` has the places of the ranges whose figures are those of all its inputs.
    pub fn fill(&self, mut blank: Entry, are_whole: &[usize], rounding: Rounding) -> Option<Entry> {
        let record = &mut blank.record;
        let method = record.all.method;
        record.all = self.all.figures(method, rounding);
        record.output_hash = self.digest;
        record.missed_values.extend(&self.missed_values);
        record.allowed_values.extend(&self.allowed_values);
        let filled = |(index, range): (usize, RangeFigures)| {
            let tally = if are_whole.contains(&index) { &self.all } else { self.ranges.get(&index)? };
            Some(RangeFigures { figures: tally.figures(method, rounding), ..range })
        };
        record.ranges = record.ranges.drain(..).enumerate().filter_map(filled).collect();
        record
            .empty_ranges
            .retain(|empty| record.ranges.iter().all(|it| question::emptiness_of(&it.over, it.terms) != *empty));
        if self.counter_examples.contains_key(&Property::FloatMode) {
            record.properties.push(PropertyOutcome::blank(Property::FloatMode));
        }
        for outcome in &mut record.properties {
            outcome.tried = self.tries.get(&outcome.property).copied().filter(|_| method != Method::Exhaustive);
            outcome.counter_example = self.counter_examples.get(&outcome.property).copied();
        }
        if blank.target.is_from_files {
            // A file may lack the input beside another, so only what was tried is said to hold.
            let is_whole = method == Method::Exhaustive && record.cuts.is_empty();
            record.properties.retain(|it| match it.property {
                _ if it.counter_example.is_some() => true,
                Property::Neighbours => false,
                Property::Symmetry | Property::Monotonic if !is_whole => it.tried > Some(0),
                _ => method == Method::Exhaustive || it.tried > Some(0),
            });
        }
        let setting = record.hard_inputs().filter(|input| self.given.contains(input));
        record.kept_inputs = setting.chain(record.kept_inputs.iter().copied()).sorted().dedup().collect();
        let plots = &mut record.plots;
        for (bins, heights) in [(&mut plots.by_magnitude, &self.by_magnitude), (&mut plots.close_up, &self.close_up)] {
            for (bin, height) in bins.iter_mut().enumerate() {
                // Thousandths, rounded up, are all that a plot can show.
                *height = heights.get(&bin).map(|found| Figure((found.0 * 1e3).ceil() / 1e3).shortened());
            }
        }
        let side = plots.plane.len();
        for (line, marks) in plots.plane.iter_mut().enumerate() {
            *marks = (0..side).map(|column| self.plane.get(&(line * side + column)).unwrap_or(&'.')).collect();
        }
        (record.all.inputs + record.all.undecided > 0).then_some(blank)
    }
}

/// The subject's ranges that hold an input and have terms of their own, with their places.
pub fn on_terms<'s>(subject: &'s Subject, input: Row) -> impl Iterator<Item = (usize, &'s NamedRange)> {
    subject.ranges.iter().enumerate().filter(move |(_, range)| {
        range.role != Role::Reported
            && range.region.contains(input)
            && !range.terms.is_plain()
            && !range.terms.leaves_out(input)
    })
}

fn raise(heights: &mut BTreeMap<usize, Figure>, bin: usize, height: Figure) {
    heights.entry(bin).and_modify(|old| old.0 = old.0.max(height.0)).or_insert(height);
}
