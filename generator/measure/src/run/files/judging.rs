//! Making a record of the results in some files.

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use model::number::{Region, Row, list};
use model::records::question::emptiness_of;
use model::records::{
    Effort, Entry, Figures, Method, Property, RangeFigures, Record, ResultsFile, Standing, Store, add_earlier,
};
use model::support::{Hash, note};
use rayon::prelude::*;

use super::{answered_by, job, mismatch, own_record, rounds};
use crate::oracle::{Judge, explain};
use crate::run::findings::Findings;
use crate::run::job::{Unit, fill};
use crate::run::progress::Progress;
use crate::run::tally::Origin;
use crate::run::{Job, Task, direct, sweep, usable};
use crate::target::{Answers, Evaluate, Subject, Table};

const BATCH: usize = 4096;

/// What has come back.
pub struct Returned {
    pub table: Arc<Table>,
    /// What to call its results in a message.
    pub name: String,
    pub files: Vec<ResultsFile>,
}

impl Returned {
    pub(super) fn check(&self, task: &Task) -> Result<()> {
        let checked = if task.force { Ok(()) } else { mismatch::check(&task.subject, &self.table) };
        checked.map_err(|cause| anyhow::anyhow!("{}: {cause}. --force judges them as they are", self.name))
    }
}

/// Stores the record. What an earlier one has found stays in it, unless the results show that the code has changed.
pub fn judge(task: &Task, returned: &Returned, stored: &[Entry], store: &Store) -> Result<Entry> {
    returned.check(task)?;
    let (table, subject, answers) = (&returned.table, answered_by(task, &returned.table), Answers::default());
    let mut job = job(task, subject.clone(), Effort::Quick, stored);
    let open = subject.domain.arguments.intersect(&job.region).context("no input of that range is measured")?;
    let inside = (0..table.distinct()).into_par_iter().filter(|&place| open.contains(table.input(place))).count();
    ensure!(inside > 0, "none of the inputs lies within {}", open.text());
    if inside < table.distinct() && task.limit.is_some() {
        note!("{} input(s) lie outside the range, and are left out", table.distinct() - inside);
    }
    let earlier = own_record(task, stored).map(|entry| &entry.record);
    let has_all = |inputs: Vec<Row>| inputs.into_par_iter().all(|input| table.has(input));
    let method = match earlier {
        _ if inside as u64 == open.count() => Method::Exhaustive,
        Some(earlier) if !job.is_small() && has_all(rounds::next(&job, earlier, Effort::Search)) => Method::Searched,
        _ => Method::Sampled,
    };
    if method != Method::Exhaustive && job.is_small() {
        let lacked = (0..open.count()).map(|index| open.nth(index)).find(|&input| !table.has(input)).expect("one is");
        let (all, decimals) = (open.count(), open.shape.decimals(lacked));
        note!("This is no bound: it has {inside} of the {all} inputs, and lacks {lacked} ({decimals}) among others");
    }
    job.given_method = Some(method);
    let findings = run(&job, table, &open)?;

    let (mut entry, _) = fill(&job.blanks(&answers)?, findings.iter()).next().context("no input could be judged")?;
    let (function, record) = (subject.function, &mut entry.record);
    ensure!(record.all.inputs > 0, "the formula decides the exact value at none of its inputs");
    record.results_files = returned.files.clone();
    record.input_hashes.retain(|hash| job.typed().given.iter().any(|it| it.hash == *hash && has_all(it.rows.clone())));
    match method {
        Method::Exhaustive if job.is_small() && usable::is_wanted(function, record) => {
            usable::add(&subject, record, Effort::Quick, &answers)?
        }
        Method::Exhaustive if !job.is_small() => record.effort = Effort::Full,
        Method::Searched => record.effort = Effort::Search,
        _ => {}
    }
    if let Some(earlier) = earlier.filter(|_| !task.force && method != Method::Exhaustive) {
        keep_what_was_found(&subject, table, record, earlier);
    }
    explain(function, record);
    store.save(entry, earlier.map(|it| it.output_hash))
}

/// Each of the job's units whose inputs are all there is run, and then the inputs that are left.
fn run(job: &Job, table: &Table, open: &Region) -> Result<Vec<Vec<Findings>>> {
    let is_planned = match job.method() {
        Method::Exhaustive => (job.is_small() || sweep::can_sweep(job)) && *open == job.region,
        _ => !job.is_small(),
    };
    let units = if is_planned { job.units() } else { vec![Unit::Properties] };
    let with_inputs = units.into_par_iter().map(|unit| (job.inputs_of(&unit), unit));
    let mut present: Vec<_> = with_inputs.filter(|(inputs, _)| inputs.iter().all(|&it| table.has(it))).collect();
    let has_samples = present.iter().any(|(_, unit)| matches!(unit, Unit::Samples(..)));
    // Recalled inputs are not counted, which is right only if they were added to a plan.
    present.retain(|(_, unit)| has_samples || !matches!(unit, Unit::Recalled));
    let (inputs, units): (Vec<_>, Vec<_>) = present.into_iter().unzip();
    let progress = Progress::start(units.iter().map(|unit| (job, unit)));
    let mut findings: Vec<_> =
        units.par_iter().map(|unit| progress.of(job, unit, || job.run(unit))).collect::<Result<_>>()?;

    let done: HashSet<_> = inputs.into_iter().flatten().collect();
    let left = if is_planned && job.method() == Method::Exhaustive { 0 } else { table.distinct() };
    ensure!(
        left <= list::MOST_LINES,
        "there are more than the limit of {} different inputs. For a part of an exhaustive run, give its --shard",
        list::MOST_LINES
    );
    // Beside random samples, any others were chosen for being hard.
    let origin = if has_samples { Origin::Chosen } else { Origin::Drawn };
    let judge = |first: usize| {
        let inputs = (first..left.min(first + BATCH)).map(|place| table.input(place));
        let inputs = inputs.filter(|input| open.contains(*input) && !done.contains(input)).collect_vec();
        inputs.iter().try_for_each(|&input| job.function.check_input(input))?;
        let mut findings = vec![Findings::default()];
        direct::judge(job, &inputs, origin, &mut findings).map(|()| findings)
    };
    findings.extend((0..left).into_par_iter().step_by(BATCH).map(judge).collect::<Result<Vec<_>>>()?);

    let (subject, mut others) = (&job.subjects[0], Findings::default());
    for &(input, result) in table.other_results.iter().filter(|(input, _)| open.contains(*input)) {
        let verdict = job.function.verdict(subject.tier, job.function.truth(job.ty, input), result);
        others.add(job, subject, &verdict, Origin::Recalled);
        others.refute(Property::Neighbours, input);
    }
    findings.push(vec![others]);
    Ok(findings)
}

fn keep_what_was_found(subject: &Subject, table: &Table, record: &mut Record, earlier: &Record) {
    let gives = |(input, result)| {
        table.result_of(input).map(|it| it == result || table.other_results.contains(&(input, result)))
    };
    let (answers, fingerprints) =
        (earlier.stored_calls().map(gives).collect_vec(), [record.fingerprint, earlier.fingerprint]);
    let exceeds = |new: &Figures, old: &Figures| {
        let size = |it: &Figures| it.deciding_call().map(|call| call.error);
        old.is_bound() && (size(new) > size(old) || (new.wrong_specials > 0 && old.wrong_specials == 0))
    };
    let mut ranges = record
        .ranges
        .iter()
        .cartesian_product(&earlier.ranges)
        .filter(|(a, b)| (&a.over, a.terms) == (&b.over, b.terms));
    let has_changed = record.question != earlier.question
        || answers.contains(&Some(false))
        || (fingerprints[0] != fingerprints[1] && !fingerprints.contains(&Hash::default()))
        || exceeds(&record.all, &earlier.all)
        || ranges.any(|(new, old)| exceeds(&new.figures, &old.figures));
    let lacks_some = answers.contains(&None);
    if has_changed {
        let advice =
            if lacks_some { ". They lack some of its worst inputs, which `ulpgen inputs` now includes" } else { "" };
        return note!("These results are not those of the stored record, so they replace it{advice}");
    }

    let others = earlier.results_files.iter().filter(|old| record.results_files.iter().all(|new| new.path != old.path));
    let results_files = others.chain(&record.results_files).cloned().collect();
    if earlier.all.method == Method::Exhaustive
        && Standing::missing_ranges(subject.function, earlier, &subject.ranges).is_empty()
    {
        note!(
            "The stored record is of every input, and these results do not contradict it, so it stays. --force replaces it"
        );
        *record = Record { results_files, ..earlier.clone() };
        return;
    }
    if lacks_some {
        note!(
            "The stored record's worst inputs are not all among these, so its errors still count. --force drops them"
        );
    }
    add_earlier(subject.function, record, earlier);
    // A range that none of these inputs lies in.
    let is_lacking = |old: &&_| {
        subject.ranges.iter().any(|it| RangeFigures::is_of(old, it) && !record.ranges.iter().any(|new| new.is_of(it)))
    };
    let lacking = earlier.ranges.iter().filter(is_lacking).cloned().collect_vec();
    record.empty_ranges.retain(|empty| lacking.iter().all(|it| emptiness_of(&it.over, it.terms) != *empty));
    record.ranges.extend(lacking);
    if fingerprints[0] == Hash::default() {
        record.fingerprint = earlier.fingerprint;
    }
    if earlier.all.method == Method::Searched {
        record.effort = earlier.effort;
        [&mut record.all]
            .into_iter()
            .chain(record.ranges.iter_mut().map(|it| &mut it.figures))
            .for_each(|it| it.method = Method::Searched);
    }
    record.results_files = results_files;
}
