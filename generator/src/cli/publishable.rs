//! The selected records that may be published, for `site`, `cite` and `pick`.

use std::path::Path;

use anyhow::{Context, Result};
use itertools::Itertools;

use super::selection::{Purpose, Selection};
use crate::catalog::{Binding, Driver, Implementation, Target, TargetName, callables};
use crate::publish::{self, LeftOut};
use crate::records::{Entry, Method, Staleness, is_of_this_code};
use crate::support::{names, note};
use crate::target::Subject;

impl<'a> Selection<'a> {
    pub fn publishable(&self, staleness: &Staleness) -> Result<Vec<Entry>> {
        let (mut entries, mut subjects) = (self.stored()?, Vec::new());
        let catalog = &self.workspace.catalog;
        let listed = catalog.targets.iter().filter(|target| target.driver == Driver::UserLibrary);
        for target in listed {
            let context =
                || format!("the records of {} cannot be published without the code that they are of", target.name);
            subjects.extend(self.users_subjects(target, &entries).with_context(context)?);
        }
        for target in self.remembered_targets()? {
            match self.users_subjects(&target, &entries) {
                Ok(own) => subjects.extend(own),
                Err(cause) => {
                    note!("warning: left out the records of {}, which cannot be run: {cause:#}", target.name);
                    entries.retain(|entry| entry.target.name != target.name);
                }
            }
        }
        subjects.extend(self.changed_kernels(&entries));
        let (current, left_out) = publish::publishable(catalog, entries, &subjects, staleness)?;
        self.report(&left_out);
        Ok(current)
    }

    /// Those that earlier commands named by a flag.
    fn remembered_targets(&self) -> Result<Vec<Target>> {
        let catalog = &self.workspace.catalog;
        let all = if catalog.is_project() { Default::default() } else { callables::load(&self.workspace.data)? };
        let unlisted = all.into_iter().filter(|(name, _)| catalog.targets.iter().all(|target| target.name != *name));
        let target = |(name, callable): (TargetName, _)| {
            Target::unlisted(name.as_str(), Path::new(""), vec![Binding::new(None, None, callable)])
        };
        Ok(unlisted.map(target).collect())
    }

    /// One for each implementation that has a record there.
    fn users_subjects(&self, target: &Target, entries: &[Entry]) -> Result<Vec<Subject<'a>>> {
        let own =
            entries.iter().filter(|entry| entry.target.name == target.name).unique_by(|it| it.key()).collect_vec();
        if own.is_empty() {
            return Ok(Vec::new());
        }
        let connection = self.open(target)?;
        let subject = |Entry { function, record, .. }: &Entry| {
            let function = self.workspace.catalog.function(function)?;
            Ok(connection.subject(function, &Implementation::new(function, record.ty, record.tier)))
        };
        own.into_iter().map(subject).collect()
    }

    /// Opening a target takes time, so only those with a bound of a changed kernel are opened.
    fn changed_kernels(&self, entries: &[Entry]) -> Vec<Subject<'a>> {
        let catalog = &self.workspace.catalog;
        let has_changed = |Entry { function, record, .. }: &&Entry| {
            let is_same = |function| is_of_this_code(function, record, None);
            record.tier.is_ours()
                && record.all.method == Method::Exhaustive
                && !catalog.function(function).is_ok_and(is_same)
        };
        let changed = entries.iter().filter(has_changed).map(|entry| entry.target.name.as_str()).unique().collect_vec();
        let is_needed = |target: &&Target| {
            cfg!(feature = "all-commands")
                && changed.iter().any(|name| names::starts_with_words(name, target.name.as_str()))
        };
        let connections = catalog.targets.iter().filter(is_needed).flat_map(|target| self.open(target));
        connections.flat_map(|connection| self.subjects_on(&connection, Purpose::Verify)).collect()
    }

    /// A warning for each record that can be mended here, and a line for each target whose records cannot.
    fn report(&self, left_out: &[LeftOut]) {
        let catalog = &self.workspace.catalog;
        for same in left_out.chunk_by(|a, b| a.entry.target.name == b.entry.target.name) {
            let Entry { target, record, .. } = &same[0].entry;
            let listed = catalog.targets.iter().find(|it| it.name == target.name);
            let listed = listed.or(catalog.optional_target(target.name.as_str()));
            let is_here = |listed| self.identity_of(listed).is_ok_and(|here| here.name == target.name);
            if record.library_hash.is_none() && !listed.is_some_and(is_here) {
                let functions = same.iter().map(|it| it.entry.function).dedup().join(", ");
                note!("left out the stale records of {}, which this machine lacks: {functions}", target.name);
                continue;
            }
            for LeftOut { entry, cause } in same {
                let cause = cause.iter().map(|cause| format!(": {cause:#}")).join("");
                note!("warning: left out the stale record of {entry}{cause}");
            }
        }
    }
}
