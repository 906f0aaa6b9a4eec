//! Whether a stored record still describes the code. `check`, `measure` and all that publishes ask here.

use std::path::Path;

use anyhow::{Result, bail};
use itertools::Itertools;
use ulpwise::registry;

use super::answers::Answers;
use super::{Entry, Method, Record, Unsupported};
use crate::catalog::{Backend, Function, Tier, formulas};
use crate::number::{Region, Type};
use crate::support::Hash;
use crate::target::{Lacks, Subject, UNKNOWN_CODE};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Freshness {
    Fresh,
    /// The fingerprint is the same, but the code is not, so any other output may have changed.
    CodeChanged,
    /// The project's known faults now have other ranges, for which it has no figures. The code may have changed too.
    FaultsChanged,
    /// The outputs are the same, but the spec now asks for other ranges, claims or inputs.
    SpecChanged,
    /// It was judged by another formula, or called or judged in a way that has since been corrected.
    QuestionChanged,
    /// Its own outputs are the same, but those of the scalar calls are not. The site judges it by those.
    ScalarChanged,
    OutputsChanged,
}

/// Runs the code once for each distinct question. The default trusts no earlier run.
#[derive(Default)]
pub struct Staleness(Answers);

impl Staleness {
    /// One that also reuses what earlier runs found, for as long as no program or library has been replaced.
    pub fn cached_in(folder: &Path) -> Self {
        Self(Answers::cached_in(folder))
    }

    /// `subject` is the implementation that the record is of, if this machine has it. Without one, our kernels are
    /// taken to change when their scalar form does.
    pub fn of(&self, function: &Function, entry: &Entry, subject: Option<&Subject>) -> Result<Freshness> {
        let record = &entry.record;
        let has_formula = record.oracle.is_some() || formulas::is_users(function);
        if record.revision != function.revision_on(&entry.target.name)
            || (has_formula && record.oracle != Some(function.oracle.to_string()))
        {
            return Ok(Freshness::QuestionChanged);
        }
        let region = record.region(function)?;
        if let Some(subject) = subject {
            let is_unchanged = self.fingerprint(subject, &region)? == record.fingerprint
                && self.gives_stored_results(subject, record)?;
            subject.evaluator.release();
            if !is_unchanged {
                return Ok(Freshness::OutputsChanged);
            }
        } else if record.scalar_fingerprint == Some(record.fingerprint)
            && !is_of_this_code(function, record, None)
            && let Some(scalar) = Subject::of_kernel(function, record.ty, record.tier, Backend::Scalar)
            && !self.gives_stored_results(&scalar, record)?
        {
            // A fingerprint can miss a change to a rare path, which is often where the worst input is.
            return Ok(Freshness::OutputsChanged);
        }
        Ok(if self.scalar_fingerprint(function, record.ty, record.tier, &region)? != record.scalar_fingerprint {
            if subject.is_some() { Freshness::ScalarChanged } else { Freshness::OutputsChanged }
        } else if spec_hash(function, record.ty, record.tier, record.all.method) != record.spec_hash
            || counts_an_allowed_result(function, record)
            || lacks_given_inputs(function, record)
        {
            Freshness::SpecChanged
        } else if faults_hash(function, record.ty) != record.faults_hash {
            Freshness::FaultsChanged
        } else if !is_of_this_code(function, record, subject) {
            Freshness::CodeChanged
        } else {
            Freshness::Fresh
        })
    }

    pub fn fingerprint(&self, subject: &Subject, limit: &Region) -> Result<Hash> {
        self.0.recall(subject, ("fingerprint", &subject.domain, limit), || subject.fingerprint(limit))
    }

    /// `sweep` hashes the outputs on every input of the record, unless that has been done for this code.
    pub fn output_hash(
        &self,
        subject: &Subject,
        record: &Record,
        sweep: impl FnOnce() -> Result<Hash>,
    ) -> Result<Hash> {
        self.0.recall(subject, ("outputs", record.spec_hash, &record.range), sweep)
    }

    /// `None` unless it is one of our kernels.
    pub fn scalar_fingerprint(
        &self,
        function: &Function,
        ty: Type,
        tier: Tier,
        limit: &Region,
    ) -> Result<Option<Hash>> {
        let scalar = Subject::of_kernel(function, ty, tier, Backend::Scalar);
        scalar.map(|scalar| self.fingerprint(&scalar, limit)).transpose()
    }

    /// What the target says, if it lacks the implementation. A user's library must have all that the user says it has.
    pub fn unsupported(&self, subject: &Subject) -> Result<Option<Unsupported>> {
        let reason = self.0.recall(subject, "lacks", || Ok(subject.evaluator.lacks()?.map(|Lacks(reason)| reason)));
        subject.evaluator.release();
        let (Subject { function, target, ty, tier, .. }, reason) = (subject, reason?);
        if let Some(reason) = reason.as_ref().filter(|_| subject.users.is_some()) {
            bail!("{subject} cannot be called: {reason}");
        }
        Ok(reason.map(|reason| Unsupported {
            function: function.name,
            target: target.clone(),
            ty: *ty,
            tier: *tier,
            reason,
        }))
    }

    fn gives_stored_results(&self, subject: &Subject, record: &Record) -> Result<bool> {
        let calls = record.stored_calls().collect_vec();
        self.0.recall(subject, ("calls", &subject.domain, &calls), || {
            let results = subject.run(&calls.iter().map(|&(input, _)| input).collect_vec())?;
            for (&(input, stored), now) in calls.iter().zip(results) {
                if now != stored && !subject.results_of(input)?.contains(&stored) {
                    return Ok(false);
                }
            }
            Ok(true)
        })
    }
}

/// Whether the record was made by this very source, or by these very files of a user's library, which must be at hand.
pub fn is_of_this_code(function: &Function, record: &Record, subject: Option<&Subject>) -> bool {
    record.source_hash == source_hash(function, record.tier)
        && record.library_hash != Some(UNKNOWN_CODE)
        && record.library_hash == subject.and_then(Subject::library_hash)
}

/// `None` unless it is one of our kernels.
pub fn source_hash(function: &Function, tier: Tier) -> Option<Hash> {
    registry::Function::named(&function.name).filter(|_| tier.is_ours()).map(|row| Hash(row.source_hash()))
}

/// As a record of an ulpgen that knew less of the standards may.
fn counts_an_allowed_result(function: &Function, record: &Record) -> bool {
    record.all.wrong_special_input.zip(record.all.wrong_special_result).is_some_and(|(input, result)| {
        let verdict = function.judge(function.truth(record.ty, input), result);
        verdict.is_wrong_special() && !function.excuse(record.tier, verdict).is_wrong_special()
    })
}

fn lacks_given_inputs(function: &Function, record: &Record) -> bool {
    let mut given = function.of(record.ty).given.iter();
    record.all.method != Method::Exhaustive && given.any(|file| !record.input_hashes.contains(&file.hash))
}

pub fn faults_hash(function: &Function, ty: Type) -> Option<Hash> {
    let ranges = function.of(ty).ranges.iter().filter(|range| range.role.is_of_faults());
    let lines = ranges.map(|range| format!("{} {}", range.name, range.region.text())).join("\n");
    (!lines.is_empty()).then(|| Hash::of(lines))
}

/// A hash of all in the spec that shapes a record. Its prose does not.
pub fn spec_hash(function: &Function, ty: Type, tier: Tier, method: Method) -> Hash {
    let (typed, domain) = (function.of(ty), function.domain_of(ty, tier));
    let (claims, x, y) = (&typed.claims, function.argument_shape(ty)[0], function.result_shape(ty)[0]);
    let mut lines = vec![function.oracle.to_string()];
    lines.extend(domain.arguments.axes.iter().map(|axis| format!("domain {} {}", axis.lo, axis.hi)));
    lines.extend(domain.result.map(|interval| format!("result {}", interval.text(y))));
    let ranges = typed.ranges.iter().filter(|range| !range.role.is_of_faults());
    lines.extend(ranges.map(|range| format!("range {} {}", range.name, range.region.text())));
    lines.extend(claims.range.map(|interval| format!("within {}", interval.text(y))));
    lines.extend(claims.symmetry.iter().map(ToString::to_string));
    lines.extend(claims.monotonic.iter().map(|(interval, direction)| format!("{direction} {}", interval.text(x))));
    lines.extend(
        claims.exact.iter().map(|value| format!("{} gives {} {:?}", value.input, value.result, value.open_signs)),
    );
    lines.extend(typed.hard_cases.iter().filter(|_| method != Method::Exhaustive).map(|input| format!("hard {input}")));
    Hash::of(lines.join("\n"))
}
