//! Turning the shared flags into lists: of functions, of stored records, and of implementations to run. Nothing below
//! `cli` sees a flag.

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use measure::target::cpu;
use rayon::prelude::*;

use crate::shared_flags::Shared;
use crate::workspace::Workspace;
use measure::target::{self, Connection, Options, Subject};
use model::catalog::{
    Backend, Callable, Driver, Function, Implementation, Key, Library, Runtime, Target, TargetName, Tier, c_library,
};
use model::number::Type;
use model::records::Entry;
use model::support::{machine, names, note};
use publish::words;

/// An empty list selects everything.
pub struct Selection<'a> {
    pub workspace: &'a Workspace,
    pub functions: Vec<&'a Function>,
    pub types: Vec<Type>,
    pub tiers: Vec<Tier>,
    /// In lower case. Each is a target's name, `host`, or a name that records are filed under.
    pub targets: Vec<String>,
    /// Optional targets to leave out, unless they are named in `targets`.
    pub skipped: Vec<String>,
    options: Options,
}

/// What a command does about a target that this machine lacks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// It fails if the target was named, and otherwise says that it was skipped.
    Measure,
    /// The same, but a back end's records can be checked without it. Only checked libraries are run.
    Check,
    /// It says nothing.
    Verify,
}

impl<'a> Selection<'a> {
    pub fn new(workspace: &'a Workspace, flags: &Shared) -> Result<Self> {
        let lower = |names: &[String]| names.iter().map(|name| name.trim().to_lowercase()).collect_vec();
        let targets = workspace.named.as_ref().map_or(lower(&flags.targets), |name| vec![name.to_string()]);
        let is_python = |name: &String| {
            workspace.catalog.optional_target(name).is_some_and(|it| it.driver == Driver::Program(Runtime::Python))
        };
        let tensor_device = flags.device.clone().filter(|_| !targets.is_empty() && targets.iter().all(is_python));
        Ok(Self {
            workspace,
            functions: workspace.functions.iter().map(|name| workspace.catalog.function(name)).try_collect()?,
            types: flags.types.clone(),
            // A user's own function has one tier, whatever is asked for.
            tiers: if workspace.callable.is_some() { Vec::new() } else { flags.tiers.clone() },
            targets,
            skipped: lower(&flags.skipped()).into_iter().filter(|name| !name.is_empty()).collect(),
            options: Options { tensor_device, ..flags.options(&workspace.data)? },
        })
    }

    /// For a command that takes no notice of the flags that select.
    pub fn of_everything(workspace: &'a Workspace, flags: &Shared) -> Result<Self> {
        let (functions, types, tiers, targets, skipped) = Default::default();
        Ok(Self { workspace, functions, types, tiers, targets, skipped, options: flags.options(&workspace.data)? })
    }

    pub fn is_everything(&self) -> bool {
        self.functions.is_empty() && self.types.is_empty() && self.tiers.is_empty() && self.targets.is_empty()
    }

    /// For a command that is about one function in one type.
    pub fn one_function(&self) -> Result<(&'a Function, Type)> {
        let (function, catalog) = (self.functions[0], &self.workspace.catalog);
        let listed = catalog.types_of(function).join(", ");
        let &ty =
            self.types.iter().exactly_one().ok().with_context(|| format!("give one --type of these: {listed}"))?;
        Ok((function, function.check_type(ty)?))
    }

    /// The selected functions, in the catalog's order.
    pub fn functions(&self) -> impl Iterator<Item = &'a Function> {
        let is_named = |function: &&Function| self.functions.iter().any(|named| named.name == function.name);
        self.workspace.catalog.functions.iter().filter(move |function| self.functions.is_empty() || is_named(function))
    }

    /// Those of a library with the selected functions, types and tiers.
    pub fn implementations(&self, library: &'a Library) -> impl Iterator<Item = (&'a Function, &'a Implementation)> {
        let all = self.functions().flat_map(|it| {
            library.implementations_of(it).iter().map(move |each| (it.returning(each.signature.result_type()), each))
        });
        all.filter(|(_, it)| self.wants(it.ty, it.tier))
    }

    pub fn wants(&self, ty: Type, tier: Tier) -> bool {
        wants(&self.types, &ty) && wants(&self.tiers, &tier)
    }

    /// The selected records of the data folder.
    pub fn stored(&self) -> Result<Vec<Entry>> {
        let mut entries = self.workspace.store().load()?;
        self.check_target_names(&entries)?;
        entries.retain(|entry| self.workspace.catalog.covers(entry.key()) && self.includes(entry.key()));
        Ok(entries)
    }

    pub fn includes(&self, key: Key) -> bool {
        (self.functions.is_empty() || self.functions.iter().any(|function| function.name == key.function))
            && self.wants(key.ty, key.tier)
            && self.includes_identity(key.target)
    }

    /// An optional target's name stands for each of its identities.
    pub fn includes_identity(&self, identity: &TargetName) -> bool {
        let catalog = &self.workspace.catalog;
        let is_it = |name: &String| {
            name == identity.as_str()
                || catalog.optional_target(identity.as_str()).is_some_and(|target| target.name.as_str() == name)
                || (name == Target::HOST && catalog.targets.iter().any(|it| it.name == *identity && is_host(it)))
        };
        self.targets.is_empty() || self.targets.iter().any(is_it)
    }

    /// Each must be a target, or a name that one of `stored` is filed under.
    pub fn check_target_names(&self, stored: &[Entry]) -> Result<()> {
        let known = self.target_names().chain(stored.iter().map(|entry| entry.target.name.as_str()));
        let known = known.dedup().collect_vec();
        let unknown = self.targets.iter().find(|name| !known.contains(&name.as_str()));
        unknown.map_or(Ok(()), |name| Err(names::unknown("target", name, known)))
    }

    fn target_names(&self) -> impl Iterator<Item = &str> {
        let in_catalog = self.workspace.catalog.targets.iter().map(|target| target.name.as_str());
        [Target::HOST].into_iter().chain(Backend::ALL.map(Backend::name)).chain(in_catalog)
    }

    /// The targets to open, whether or not this machine has them.
    pub fn wanted_targets(&self, purpose: Purpose) -> Result<Vec<&'a Target>> {
        let catalog = &self.workspace.catalog;
        let skippable = || catalog.optional_targets().map(|target| target.name.as_str()).chain([Target::ALL]);
        let unknown = self.skipped.iter().find(|name| !skippable().contains(name.as_str()));
        if let Some(name) = unknown.filter(|_| !catalog.is_project()) {
            return Err(names::unknown("target to skip", name, skippable()));
        }
        let is_named = |target: &Target| {
            let owns = |name: &String| catalog.optional_target(name).is_some_and(|owner| owner.name == target.name);
            // In a build without ulpwise, `host` is the C library alone.
            if matches!(target.driver, Driver::Backend(_)) && self.options.kernels.is_none() {
                return self.targets.iter().any(|name| name == target.name.as_str());
            }
            self.includes_identity(&target.name) || self.targets.iter().any(owns)
        };
        let is_usual = |target: &Target| {
            let is_skipped =
                [Target::ALL, target.name.as_str()].iter().any(|name| self.skipped.iter().any(|it| it == name));
            // The portable back end is slow where a better one exists, so there it is measured only on request.
            let is_slow = target.driver == Driver::Backend(Backend::Portable) && !is_host(target);
            let has_tier = |library: &Library| library.tiers.iter().any(|tier| wants(&self.tiers, tier));
            !(target.is_optional() && is_skipped)
                && (!is_slow || purpose == Purpose::Verify)
                && catalog.libraries_on(target).any(|library| purpose.covers(library) && has_tier(library))
        };
        let is_wanted = |target: &&Target| if self.targets.is_empty() { is_usual(target) } else { is_named(target) };
        Ok(catalog.targets.iter().filter(|target| !target.is_from_files()).filter(is_wanted).collect())
    }

    /// The selected ones whose results come in files.
    pub fn targets_from_files(&self) -> impl Iterator<Item = &'a Target> {
        self.workspace.catalog.targets.iter().filter(|it| it.is_from_files() && self.includes_identity(&it.name))
    }

    /// Whether those are all that it selects.
    pub fn runs_nothing(&self) -> Result<bool> {
        Ok(self.targets_from_files().next().is_some() && self.wanted_targets(Purpose::Measure)?.is_empty())
    }

    /// What the selection names on the targets that this machine has. A target may still turn out to lack some.
    pub fn subjects(&self, purpose: Purpose) -> Result<Vec<Subject<'a>>> {
        if let Some((callable, _)) = &self.workspace.callable {
            self.check_callable(callable)?;
        }
        let (wanted, mut subjects) = (self.wanted_targets(purpose)?, Vec::new());
        let options =
            Options { cache: (purpose == Purpose::Measure).then(machine::cache_folder), ..self.options.clone() };
        let connections: Vec<_> = wanted.par_iter().map(|target| Connection::open(target, &options)).collect();
        for (target, connection) in wanted.into_iter().zip(connections) {
            match connection {
                Ok(connection) => subjects.extend(self.subjects_on(&connection, purpose)),
                Err(cause) => self.report_absence(target, cause, purpose)?,
            }
        }
        match &self.workspace.callable {
            Some((Callable::Files(_), _)) => Ok(subjects),
            Some((callable, _)) if self.types.is_empty() => in_its_own_types(callable, subjects),
            _ => Ok(subjects),
        }
    }

    /// Only an interpreter can tell which types a function has.
    fn check_callable(&self, callable: &Callable) -> Result<()> {
        let (flag, is_typed) = match callable {
            Callable::C { .. } => ("--library", true),
            Callable::Command(_) => ("--command", true),
            Callable::Python { .. } => ("--python", false),
            Callable::Files(_) => return Ok(()),
            Callable::JavaScript(_) => ("--javascript", false),
        };
        let function =
            self.functions.iter().exactly_one().ok().with_context(|| format!("{flag} needs one --function"))?;
        let has_types = if let Callable::C { .. } = callable { self.types.len() == 1 } else { !self.types.is_empty() };
        ensure!(has_types || !is_typed, "{flag} needs one --type, of {}", function.types().join(", "));
        self.types.iter().try_for_each(|&ty| {
            let result = function.check_result_type(function.check_type(ty)?, self.workspace.result_type)?;
            callable.check(function.returning(result).signature, ty)
        })
    }

    /// An error says why the machine lacks the target.
    pub fn open<'t>(&self, target: &'t Target) -> Result<Connection<'t>> {
        Connection::open(target, &self.options)
    }

    #[cfg(feature = "builtin")]
    pub fn identity_of(&self, target: &Target) -> Result<model::catalog::Identity> {
        Ok(self.open(target)?.identity)
    }

    pub fn subjects_on(&self, connection: &Connection<'a>, purpose: Purpose) -> Vec<Subject<'a>> {
        let libraries = self.workspace.catalog.libraries_on(connection.target);
        let libraries = libraries.filter(|it| purpose.covers(it) && self.includes_identity(&connection.identity.name));
        let callable = libraries
            .flat_map(|library| self.implementations(library))
            .filter(|(_, implementation)| target::can_ask(connection.target, implementation));
        let subject = |(function, it): (&'a Function, &Implementation)| {
            connection.subject(function, it).under(&self.workspace.catalog.contracts(
                function,
                it.ty,
                it.tier,
                &connection.identity,
            ))
        };
        callable.map(subject).collect()
    }

    fn report_absence(&self, target: &Target, cause: anyhow::Error, purpose: Purpose) -> Result<()> {
        let (name, remedy) = (&target.name, target.enable.iter().map(|remedy| format!(": {remedy}")).join(""));
        let is_named = !self.targets.is_empty();
        match (target.driver, purpose) {
            (Driver::UserLibrary, _) => return Err(cause),
            (_, Purpose::Verify) | (Driver::Backend(_), Purpose::Check) => {}
            _ if is_named => bail!("this machine lacks the target `{name}` ({cause:#}){remedy}"),
            (Driver::Backend(_), _) => {}
            _ => note!("skipped {name}, which this machine lacks ({cause:#})"),
        }
        Ok(())
    }

    /// Those in which the main library has a function in a tier.
    pub fn types_in(&self, function: &Function, tier: Tier) -> Vec<Type> {
        let all = self.workspace.catalog.main_library().implementations_of(function).iter();
        all.filter(|it| it.tier == tier).map(|it| it.ty).sorted().collect()
    }

    /// For a command that has nothing to do without a subject.
    pub fn some_subjects(&self) -> Result<Vec<Subject<'a>>> {
        let identities = self.targets.iter().filter(|name| !self.target_names().contains(name.as_str())).collect_vec();
        if !identities.is_empty() {
            self.check_target_names(&self.workspace.store().load_readable()?.0)?;
        }
        ensure!(!self.runs_nothing()?, "that cannot be run here, since its results come in files");
        let subjects = self.subjects(Purpose::Measure)?;
        if let Some(name) = identities.iter().find(|name| subjects.iter().all(|it| it.target.name.as_str() != **name)) {
            bail!("this machine lacks {name}");
        }
        if let ([function], [tier], true) = (&self.functions[..], &self.tiers[..], subjects.is_empty()) {
            let types = self.types_in(function, *tier);
            let has_type = types.is_empty() || types.iter().any(|ty| wants(&self.types, ty));
            ensure!(has_type, "the tier `{tier}` has `{}` only in {}", function.name, words::list(&types));
        }
        let tiers = self.functions().flat_map(|function| self.workspace.built_in(function)).map(|it| it.tier);
        let is_missing =
            |it: &Subject| c_library::is_identity(&it.target.name) && matches!(it.evaluator.lacks(), Ok(Some(_)));
        ensure!(
            !subjects.iter().all(is_missing),
            "nothing has that type, tier and target. The tiers on offer are: {}. Our back ends have no `platform` tier, \
             and other libraries have only that one",
            Some(tiers.sorted().dedup().join(", ")).filter(|all| !all.is_empty()).as_deref().unwrap_or("none")
        );
        Ok(subjects)
    }
}

/// JavaScript has only doubles. A Python function is asked about each type.
fn in_its_own_types<'a>(callable: &Callable, mut subjects: Vec<Subject<'a>>) -> Result<Vec<Subject<'a>>> {
    subjects.retain(|subject| !matches!(callable, Callable::JavaScript(_)) || subject.ty != Type::F32);
    let (name, mut kept) = (callable.name(), Vec::new());
    for subject in subjects {
        match subject.evaluator.lacks()? {
            Some(reason) => note!("`{name}` has no {} form: {reason}", subject.ty),
            None => kept.push(subject),
        }
    }
    ensure!(!kept.is_empty(), "`{name}` works in none of the function's types");
    Ok(kept)
}

impl Purpose {
    fn covers(self, library: &Library) -> bool {
        self != Self::Check || library.is_checked
    }
}

/// Whether `--target host` stands for it.
fn is_host(target: &Target) -> bool {
    [Driver::Backend(cpu::best()), Driver::HostCLibrary].contains(&target.driver)
}

fn wants<T: PartialEq>(wanted: &[T], value: &T) -> bool {
    wanted.is_empty() || wanted.contains(value)
}
