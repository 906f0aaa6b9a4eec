//! What a command works in: a catalog, and a data folder.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;

use super::arguments::Shared;
use crate::catalog::{
    Callable, Catalog, Function, FunctionName, Implementation, TargetName, callables, formulas, project, spec,
    spellings,
};
use crate::number::{Type, list};
use crate::records::{Staleness, Store, description_under};
use crate::support::files::Source;
use crate::support::machine;
use crate::target;

pub struct Workspace {
    pub catalog: Catalog,
    pub data: PathBuf,
    /// What `--library`, `--python`, `--javascript` or `--command` names, and the target that has been added for it.
    pub callable: Option<(Callable, TargetName)>,
    /// Those that the flags name, or that the callable's name suggests.
    pub functions: Vec<FunctionName>,
    /// The files of `--inputs`.
    pub inputs: Vec<Source>,
    /// Whether `--oracle` has defined the function.
    is_defining: bool,
}

impl Workspace {
    pub fn open(flags: &Shared) -> Result<Self> {
        let callable = flags.callable()?;
        let default = Some(Path::new(project::FILE_NAME)).filter(|file| callable.is_none() && file.exists());
        let project_file = flags.project.as_deref().or(default);
        let beside_project = project_file.and_then(Path::parent).unwrap_or(Path::new("")).join("data");
        let data = flags.data.clone().unwrap_or(beside_project);
        ensure!(!data.exists() || data.is_dir(), "the data folder {} is not a folder", data.display());

        let mut functions = spec::load(&data)?;
        if let Some(formula) = &flags.oracle {
            ensure!(project_file.is_none(), "in a project, give `oracle` in the function's [[function]] entry");
            let [name] = &flags.functions[..] else { bail!("--oracle needs one --function, the name to give it") };
            formulas::define_beside_specs(&mut functions, formulas::function(name, formula)?)?;
        }
        let filed = |name: &TargetName| description_under(&data, name);
        let mut catalog = match project_file {
            Some(file) => Catalog::of_project(functions, file, &filed)?,
            None => Catalog::of_functions(functions, &data)?,
        };
        let mut functions: Vec<_> =
            flags.functions.iter().map(|name| anyhow::Ok(catalog.function(name)?.name)).try_collect()?;
        if let (Some(Callable::Python(name) | Callable::JavaScript(name)), []) = (&callable, &functions[..]) {
            functions.extend(spellings::guess(&catalog.functions, name).map(|function| function.name));
        }
        let add = |callable: Callable| {
            let identity = callables::identity(&data, &callable, &filed)?;
            catalog.add_callable(identity.clone(), callable.clone());
            anyhow::Ok((callable, identity.name))
        };
        let callable = callable.map(add).transpose()?;
        let inputs = flags.inputs.iter().map(|path| list::open(path)).try_collect()?;
        Ok(Self { catalog, data, callable, functions, inputs, is_defining: flags.oracle.is_some() })
    }

    /// Makes the files of `--inputs` part of what the function is measured on, in these types or else in all.
    pub fn add_inputs(&mut self, types: &[Type]) -> Result<()> {
        for source in &self.inputs {
            let name = self.functions.iter().exactly_one().ok().context("--inputs needs one --function")?;
            let function = self.catalog.functions.iter_mut().find(|it| it.name == *name).expect("it was found there");
            for ty in
                function.types().filter(|ty| types.is_empty() || types.contains(ty)).collect_vec().into_iter().rev()
            {
                let added = function.add_inputs(ty, source);
                if types.is_empty() {
                    added.with_context(|| format!("with no --type, it is read as {ty} too"))?
                } else {
                    added?
                }
            }
        }
        Ok(())
    }

    /// Keeps the formula of `--oracle` with the records that are about to need it.
    pub fn store_formula(&self) -> Result<()> {
        let defined = self.functions.iter().filter(|_| self.is_defining).flat_map(|name| self.catalog.function(name));
        defined.filter(|function| formulas::is_users(function)).try_for_each(|it| formulas::store(&self.data, it))
    }

    /// Keeps what the flags call, for the commands that publish its records.
    pub fn store_callable(&self) -> Result<()> {
        self.callable.iter().try_for_each(|(callable, name)| callables::store(&self.data, name, callable))
    }

    /// The implementations of a function that need no optional target.
    pub fn built_in<'a>(&'a self, function: &'a Function) -> impl Iterator<Item = &'a Implementation> {
        let targets = self.catalog.targets.iter().filter(|target| !target.is_optional());
        targets.filter(|target| self.callable.as_ref().is_none_or(|(_, name)| *name != target.name)).flat_map(
            move |target| {
                let all =
                    self.catalog.libraries_on(target).flat_map(move |library| library.implementations_of(function));
                all.filter(move |implementation| target::can_call(target, implementation))
            },
        )
    }

    pub fn store(&self) -> Store<'_> {
        Store::new(&self.data, self.catalog.all_functions())
    }
}

/// For the commands that are run again and again. `check` and `verify` trust no earlier run.
pub fn cached_staleness() -> Staleness {
    Staleness::cached_in(&machine::cache_folder())
}
