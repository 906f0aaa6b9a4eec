//! Starting the workers that are not ulpgen's own program: Python, Node, and any program that speaks the protocol.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::pool::Pool;
use super::process::Launch;
use super::version;
use model::catalog::{Binding, Callable, Identity, Runtime, Target, VersionSource};
use model::support::files::{self, MEBIBYTE, Source};
use model::support::{Hash, machine};

/// Importing a framework, or compiling a function, can take most of this on a busy machine.
const FIRST_TIMEOUT: Duration = Duration::from_secs(60);
const TIMEOUT: Duration = Duration::from_secs(10);

/// A worker for all the Python functions of a target, for all its JavaScript ones, or for one command.
pub fn launch(
    target: &Target,
    runtime: Runtime,
    program: OsString,
    arguments: &[String],
    device: Option<&str>,
) -> Launch {
    let names = target.bindings.iter().filter_map(|binding| match (&binding.callable, runtime) {
        (Callable::Python { name, .. }, Runtime::Python) | (Callable::JavaScript(name), Runtime::JavaScript) => {
            Some(&**name)
        }
        _ => None,
    });
    let describer = if let Some(VersionSource::Python(name)) = &target.version { name } else { "" };
    let (script, trial): (&[&str], _) = match runtime {
        // A file of bytecode can outlive an edit to its source in the same second.
        Runtime::Python => (
            &["-B", "-c", include_str!("worker.py"), describer, device.unwrap_or_default()],
            "on a trial input, with 0.75 in each float",
        ),
        Runtime::JavaScript => (&["--eval", include_str!("worker.js"), "--"], "before its first input"),
        Runtime::Command => (&[], "before its first input"),
    };
    let label = program.display().to_string();
    let words = script.iter().copied().chain(names.unique()).chain(arguments.iter().map(String::as_str));
    let launch = Launch {
        folder: Some(target.folder.clone()),
        answers_on_standard_output: runtime == Runtime::Command,
        first_timeout: FIRST_TIMEOUT,
        timeout: TIMEOUT,
        trial,
        ..Launch::new(label, [program].into_iter().chain(words.map(OsString::from)).collect())
    };
    if device.is_some_and(|it| it != "cpu") { launch.on_gpu() } else { launch }
}

pub fn users_python(target: &Target, device: Option<&str>) -> Result<Launch> {
    let named = std::env::var_os("ULPGEN_PYTHON").filter(|name| !name.is_empty()).unwrap_or("python3".into());
    Ok(launch(target, Runtime::Python, program_in(Path::new(""), named.as_ref())?, &[], device))
}

/// What the device of a user's function calls itself, if it has one.
pub fn device_name(callable: &Callable) -> Result<Option<String>> {
    let Some(device) = callable.device() else { return Ok(None) };
    let target = Target::unlisted(device, Path::new(""), vec![Binding::new(None, None, callable.clone())]);
    Pool::new(users_python(&target, Some(device))?).with_worker(|worker| worker.greeting.device.clone())
}

/// A path is made absolute, since the program starts in another folder. A bare name is for `PATH`.
pub fn program_in(folder: &Path, program: &Path) -> Result<OsString> {
    Ok(if program.components().count() > 1 {
        std::path::absolute(folder.join(program))?.into()
    } else {
        program.into()
    })
}

/// Starts a worker, and returns what it has loaded, with the files that its command names.
pub fn code_files(pool: &Pool) -> Result<Option<Vec<PathBuf>>> {
    let folder = pool.launch.folder.clone().unwrap_or_default();
    let named = pool.launch.command.iter().map(PathBuf::from);
    let loaded = pool.with_worker(|worker| worker.code_files())?;
    Ok(loaded
        .map(|loaded| loaded.into_iter().chain(named).map(|it| folder.join(it)).filter(|it| it.is_file()).collect()))
}

/// What starting a listed program has shown. It holds for as long as none of its files has changed.
#[derive(Serialize, Deserialize)]
pub struct Acquaintance {
    pub identity: Identity,
    files: Vec<PathBuf>,
    pub stamp: Option<Hash>,
}

/// A program of `targets.toml`. A framework takes seconds to start, so `cache` may stand in for asking it who it is.
pub fn open_listed(
    target: &Target,
    runtime: Runtime,
    device: Option<&str>,
    cache: Option<&Path>,
) -> Result<(Pool, Acquaintance)> {
    let is_there = |path: &&PathBuf| path.is_relative() || path.exists();
    let program =
        target.files.iter().find(is_there).with_context(|| format!("there is no {}", target.files[0].display()))?;
    let arguments = if let Callable::Command(words) = &target.bindings[0].callable { &words[..] } else { &[] };
    for path in arguments.iter().map(PathBuf::from) {
        ensure!(is_there(&&path), "there is no {}", path.display());
    }
    let pool = Pool::new(launch(target, runtime, program.into(), arguments, device));

    // A library may choose its code by any variable. The shell's own change from one command to the next.
    let is_shells = |name: &OsString| ["_", "OLDPWD", "PWD", "SHLVL"].iter().any(|own| name == own);
    let environment: BTreeMap<_, _> = std::env::vars_os().filter(|(name, _)| !is_shells(name)).collect();
    let asked = Hash::of_value((target, &pool.launch.command, environment));
    let path = cache.filter(|_| device.is_none()).map(|folder| folder.join(format!("program-{}.json", target.name)));
    let earlier =
        path.as_ref().and_then(|path| Source::read(path, 16 * MEBIBYTE).ok()?.json::<(Hash, Acquaintance)>().ok());
    if let Some((_, known)) =
        earlier.filter(|(key, it)| *key == asked && it.stamp == Some(machine::stamp_of_code(&it.files)))
    {
        return Ok((pool, known));
    }

    let (files, greeting) = (code_files(&pool)?, pool.with_worker(|worker| worker.greeting.clone())?);
    let reported = greeting.version.context("its greeting has no version")?;
    let identity = version::identity(target, &reported, greeting.features.as_deref().unwrap_or(std::env::consts::ARCH));
    let identity = match greeting.device.filter(|name| name != "cpu") {
        Some(device) => target.identity_on(identity.version.as_deref().unwrap_or_default(), &device),
        None => identity,
    };
    let known = Acquaintance {
        identity,
        stamp: files.as_deref().map(machine::stamp_of_code),
        files: files.unwrap_or_default(),
    };
    if let Some(path) = path {
        // Without a cache, the next run is only slower.
        let _ = files::write_whole(&path, &serde_json::to_vec(&(asked, &known))?);
    }
    Ok((pool, known))
}
