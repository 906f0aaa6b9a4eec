//! What a command works on: ulpwise's own catalog or a project's, and the part of it that the flags select.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use rayon::prelude::*;

use crate::function::{Function, Offer, Promise, Tier};
use crate::number::Type;
use crate::project::{self, Project};
use crate::record::Entry;
use crate::store::Store;
use crate::subject::Subject;
use crate::target::connection::{Connection, Options};
use crate::target::textbook::{self, Textbook};
use crate::target::worker::Cell;
use crate::target::{Identity, Listed, Target, listed};
use crate::{names, spec};

pub struct Workspace {
    pub data: PathBuf,
    pub functions: Vec<Function>,
    pub project: Option<Project>,
    /// The targets beyond the built-in ones, whether or not this machine has them. A project has none.
    pub listed: Vec<Listed>,
}

/// An empty list selects everything.
#[derive(Clone, Default)]
pub struct Selection {
    pub functions: Vec<String>,
    pub types: Vec<Type>,
    pub tiers: Vec<Tier>,
    pub targets: Vec<String>,
    /// A shared library and a symbol in it, in place of tiers and targets.
    pub library: Option<(PathBuf, String)>,
    pub options: Options,
    /// Listed targets to leave out, unless they are named in `targets`.
    pub skipped: Vec<String>,
}

/// A listed target that this machine lacks, and why.
type Absence<'a> = (&'a Listed, anyhow::Error);

impl Workspace {
    pub fn open(data: Option<&Path>, project_file: Option<&Path>) -> Result<Self> {
        let beside_project = project_file.and_then(Path::parent).unwrap_or(Path::new("")).join("data");
        let data = data.map_or(beside_project, Path::to_owned);
        ensure!(!data.exists() || data.is_dir(), "the data folder {} is not a folder", data.display());
        let catalog = spec::load(&data)?;
        Ok(match project_file.map(|path| project::load(path, &catalog)).transpose()? {
            Some((project, functions)) => Self { data, functions, project: Some(project), listed: Vec::new() },
            None => Self { listed: listed::load(&data)?, data, functions: catalog, project: None },
        })
    }

    pub fn store(&self) -> Store {
        Store::new(&self.data)
    }

    pub fn function(&self, name: &str) -> Result<&Function> {
        Function::find(&self.functions, name)
    }

    /// The function of a stored record, unless the record is of no concern to this workspace.
    pub fn owner(&self, entry: &Entry) -> Option<&Function> {
        let function = self.functions.iter().find(|function| function.name() == entry.function)?;
        let is_offered = function.offer(entry.record.ty, entry.record.tier).is_some();
        let is_ours = match &self.project {
            Some(project) => is_offered && project.target.name == entry.target.name,
            None => is_offered || entry.record.tier == Tier::Platform,
        };
        is_ours.then_some(function)
    }

    pub fn promise(&self, entry: &Entry) -> Option<&Promise> {
        self.owner(entry)?.offer(entry.record.ty, entry.record.tier)?.promise.as_ref()
    }

    /// The selected functions, as the catalog spells them.
    fn function_names(&self, selection: &Selection) -> Result<Vec<&'static str>> {
        selection.functions.iter().map(|name| self.function(name).map(Function::name)).collect()
    }

    pub fn offers(&self, selection: &Selection) -> Result<Vec<(&Function, &Offer)>> {
        let named = self.function_names(selection)?;
        let functions = self.functions.iter().filter(|function| wants(&named, &function.name()));
        let offers = functions.flat_map(|function| function.offers.iter().map(move |offer| (function, offer)));
        Ok(offers
            .filter(|(_, offer)| wants(&selection.types, &offer.ty) && wants(&selection.tiers, &offer.tier))
            .collect())
    }

    /// What the selection names on the targets that this machine has. It may be nothing. A listed target has not been
    /// asked yet whether it has each function.
    pub fn runnable(&self, selection: &Selection) -> Result<Vec<Subject<'_>>> {
        Ok(self.survey(selection)?.0)
    }

    /// As [`Workspace::runnable`], and it is an error if a listed target that the selection names is absent.
    pub fn demanded(&self, selection: &Selection) -> Result<Vec<Subject<'_>>> {
        let (subjects, absent) = self.survey(selection)?;
        for (target, cause) in absent {
            let (name, remedy) = (target.name(), target.enable.iter().map(|remedy| format!(": {remedy}")).join(""));
            ensure!(selection.targets.is_empty(), "this machine lacks the target `{name}` ({cause:#}){remedy}");
            eprintln!("skipped {name}, which this machine lacks ({cause:#})");
        }
        Ok(subjects)
    }

    fn survey(&self, selection: &Selection) -> Result<(Vec<Subject<'_>>, Vec<Absence<'_>>)> {
        let (mut subjects, mut absent) = (self.built_in(selection)?, Vec::new());
        let wanted = self.wanted_targets(selection)?;
        let open = |target: &&Listed| Connection::open(target, &self.data, &selection.options);
        for (&target, connection) in wanted.iter().zip(wanted.par_iter().map(open).collect::<Vec<_>>()) {
            match connection {
                Ok(connection) => subjects.extend(self.on_listed(target, &connection, selection)?),
                Err(error) => absent.push((target, error)),
            }
        }
        Ok((subjects, absent))
    }

    pub fn wanted_targets(&self, selection: &Selection) -> Result<Vec<&Listed>> {
        let known = || self.listed.iter().map(Listed::name).chain([listed::ALL]);
        let is_skipped = |name: &str| selection.skipped.iter().any(|it| it.trim().eq_ignore_ascii_case(name));
        let unknown = selection.skipped.iter().find(|it| !known().any(|name| it.trim().eq_ignore_ascii_case(name)));
        if let Some(name) = unknown.filter(|name| self.project.is_none() && !name.trim().is_empty()) {
            return Err(names::unknown("target to skip", name, known()));
        }
        let named = selection.targets.iter().filter_map(|name| Listed::named_in(&self.listed, &name.to_lowercase()));
        let named = named.map(Listed::name).collect_vec();
        let is_wanted = |target: &&Listed| match &selection.targets[..] {
            _ if selection.library.is_some() => false,
            [] => {
                let has_tier = target.tiers().iter().any(|tier| wants(&selection.tiers, tier));
                has_tier && !is_skipped(listed::ALL) && !is_skipped(target.name())
            }
            _ => named.contains(&target.name()),
        };
        Ok(self.listed.iter().filter(is_wanted).collect())
    }

    fn on_listed(&self, target: &Listed, connection: &Connection, selection: &Selection) -> Result<Vec<Subject<'_>>> {
        let named = self.function_names(selection)?;
        let functions = self.functions.iter().filter(|function| wants(&named, &function.name()));
        let typed = functions.flat_map(|function| function.types().map(move |ty| (function, ty)));
        let subjects = typed.cartesian_product(target.tiers()).filter_map(|((function, ty), &tier)| {
            let (cell, identity) = (Cell { function: function.catalog, ty, tier }, &connection.identity);
            let exists =
                if tier == Tier::Platform { target.can_be_asked(cell) } else { function.offer(ty, tier).is_some() };
            let is_wanted = wants(&selection.types, &ty) && wants(&selection.tiers, &tier);
            (exists && is_wanted && self.wants_target(selection, identity, tier))
                .then(|| Subject::new(function, ty, tier, identity.clone(), connection.evaluator(cell)))
        });
        Ok(subjects.collect())
    }

    fn built_in(&self, selection: &Selection) -> Result<Vec<Subject<'_>>> {
        if let Some((path, symbol)) = &selection.library {
            return Ok(vec![self.library_subject(selection, path, symbol)?]);
        }
        let offers = self.offers(selection)?.into_iter();
        if let Some(project) = &self.project {
            let subject = |(function, offer): (_, &Offer)| {
                let symbol = offer.symbol.as_deref().expect("a project names its symbols");
                Subject::in_library(function, offer.ty, project.target.clone(), &project.library, symbol)
            };
            return offers.filter(|_| selection.wants_target(&project.target, Tier::Platform)).map(subject).collect();
        }
        let has_textbook = |(function, offer): &(&Function, &Offer)| {
            (function.name(), offer.tier) == (textbook::FUNCTION, Tier::Platform)
        };
        let textbooks = offers
            .clone()
            .filter(has_textbook)
            .filter(|_| selection.wants_target(&textbook::identity(), Tier::Platform));
        let textbooks = textbooks.map(|(function, offer)| {
            Subject::new(function, offer.ty, offer.tier, textbook::identity(), Box::new(Textbook))
        });
        let subjects = offers.cartesian_product(Target::ALL).filter_map(|((function, offer), target)| {
            let subject = Subject::built_in(function, offer.ty, offer.tier, target)?;
            // The portable back end is slow where a better one exists, so there it is measured only on request.
            let is_wanted = selection.wants_target(&subject.target, offer.tier);
            (is_wanted && (target != Target::Portable || !selection.targets.is_empty())).then_some(subject)
        });
        Ok(subjects.unique_by(ToString::to_string).chain(textbooks).collect())
    }

    /// As [`Workspace::runnable`], for commands that have nothing to do without one.
    pub fn subjects(&self, selection: &Selection) -> Result<Vec<Subject<'_>>> {
        let is_stored_name = self.check_targets(selection, &[]).is_err();
        if is_stored_name {
            self.check_targets(selection, &self.store().load()?)?;
        }
        for target in selection.targets.iter().filter_map(|name| name.parse::<Target>().ok()) {
            if let Some(remedy) = target.lacks() {
                bail!("this machine lacks the target `{target}`: {remedy}");
            }
        }
        let subjects = self.demanded(selection)?;
        let is_here = |name: &String| subjects.iter().any(|it| name.eq_ignore_ascii_case(it.target.name.as_str()));
        let is_stored = |name: &&String| {
            self.check_targets(&Selection { targets: vec![name.to_string()], ..Selection::default() }, &[]).is_err()
        };
        if let Some(name) = selection.targets.iter().filter(is_stored).find(|name| !is_here(name)) {
            bail!("this machine lacks {name}");
        }
        if subjects.is_empty() {
            let any_tier = Selection { functions: selection.functions.clone(), ..Selection::default() };
            let tiers = self.offers(&any_tier)?.into_iter().map(|(_, offer)| offer.tier).sorted().dedup().join(", ");
            bail!(
                "nothing has that type, tier and target. The tiers on offer are: {tiers}. A back end of ours has no \
                 `platform` tier, and another's library has no other"
            );
        }
        Ok(subjects)
    }

    fn library_subject(&self, selection: &Selection, path: &Path, symbol: &str) -> Result<Subject<'_>> {
        let name = selection.functions.iter().exactly_one().ok().context("--library needs one --function")?;
        let &ty = selection.types.iter().exactly_one().ok().context("--library needs one --type, f32 or f64")?;
        Subject::in_library(self.function(name)?, ty, library_identity(path, symbol), path, symbol)
    }

    /// The stored records that the selection names.
    pub fn entries(&self, selection: &Selection) -> Result<Vec<Entry>> {
        let mut entries = self.store().load()?;
        self.check_targets(selection, &entries)?;
        entries.retain(|entry| self.owner(entry).is_some());
        self.select(selection, entries)
    }

    pub fn select(&self, selection: &Selection, mut entries: Vec<Entry>) -> Result<Vec<Entry>> {
        let named = self.function_names(selection)?;
        entries.retain(|Entry { function, target, record }| {
            wants(&named, &&**function)
                && wants(&selection.types, &record.ty)
                && wants(&selection.tiers, &record.tier)
                && self.wants_target(selection, target, record.tier)
        });
        Ok(entries)
    }

    /// A listed target's name stands for each of its identities.
    pub fn wants_target(&self, selection: &Selection, target: &Identity, tier: Tier) -> bool {
        let is_named = |listed: &Listed| selection.targets.iter().any(|name| name.eq_ignore_ascii_case(listed.name()));
        selection.wants_target(target, tier) || Listed::of(&self.listed, target).is_some_and(is_named)
    }

    pub fn check_targets(&self, selection: &Selection, stored: &[Entry]) -> Result<()> {
        let c_library = Target::Host.identity(Tier::Platform);
        let others = stored.iter().map(|entry| &entry.target).chain(self.project.iter().map(|project| &project.target));
        let others = others.chain([&c_library]).map(|target| target.name.as_str());
        let others = others.chain(self.listed.iter().map(Listed::name));
        let known = Target::ALL.map(Target::name).into_iter().chain([textbook::NAME]).chain(others).collect_vec();
        match selection.targets.iter().find(|name| !known.iter().any(|known| known.eq_ignore_ascii_case(name))) {
            Some(name) => Err(names::unknown("target", name, known)),
            None => Ok(()),
        }
    }
}

impl Selection {
    fn wants_target(&self, target: &Identity, tier: Tier) -> bool {
        if let Some((path, symbol)) = &self.library {
            return library_identity(path, symbol).name == target.name;
        }
        let names_it = |name: &String| {
            let is_host = name.parse().is_ok_and(|named: Target| named == Target::Host);
            name.eq_ignore_ascii_case(target.name.as_str())
                || (is_host && Target::Host.identity(tier).name == target.name)
        };
        self.targets.is_empty() || self.targets.iter().any(names_it)
    }
}

fn library_identity(path: &Path, symbol: &str) -> Identity {
    let file = path.file_name().unwrap_or_default().to_string_lossy();
    let stem = file.split(".so").next().unwrap_or(&file);
    Identity::new(&format!("{stem} {symbol}"), format!("{symbol} in {file}"))
}

fn wants<T: PartialEq>(wanted: &[T], value: &T) -> bool {
    wanted.is_empty() || wanted.contains(value)
}
