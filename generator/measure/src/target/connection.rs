//! Reaching a target on this machine.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::c_function::{CFunction, in_c_library};
use super::pool::{Pool, Remote};
use super::process::Launch;

use super::user_library::{self, UserLibrary};
use super::{Evaluate, Lacks, OwnKernels, Subject, cpu, gpu, programs, runner, vendor};
use model::catalog::{
    Backend, Callable, Driver, Function, Identity, Implementation, TEXTBOOK_FUNCTION, Target, Width, c_library,
};
use model::records::Code;
use model::support::{Hash, machine};

/// For a target that compiles, is emulated, or is large.
const LONG_TIMEOUT: Duration = Duration::from_secs(120);

/// How this machine's targets are to be opened.
#[derive(Clone)]
pub struct Options {
    /// The data folder, whose `targets.toml` a worker reads.
    pub data: PathBuf,
    /// A GPU's number, or part of its name.
    pub device: Option<String>,
    /// Where a listed Python library is to put its tensors.
    pub tensor_device: Option<String>,
    pub width: Option<Width>,
    /// The program that serves as a worker.
    pub ulpgen: PathBuf,
    /// Where to keep what programs have said of themselves, if an earlier run may be trusted.
    pub cache: Option<PathBuf>,
    pub kernels: Option<&'static dyn OwnKernels>,
}

impl Options {
    pub(super) fn own_kernels(&self) -> Result<&'static dyn OwnKernels> {
        self.kernels.context("this ulpgen was built without ulpwise's kernels, which its default features bring")
    }
}

/// A target that this machine has.
pub struct Connection<'a> {
    pub target: &'a Target,
    pub identity: Identity,
    link: Link,
    stamp: Option<Hash>,
    kernels: Option<&'static dyn OwnKernels>,
}

enum Link {
    InProcess,
    /// Worker processes that serve all of its functions.
    Workers(Arc<Pool>),
    User(UserLibrary),
}

/// Whether ulpgen has a way to ask a target for an implementation. One that it has not stays unmeasured.
pub fn can_call(target: &Target, implementation: &Implementation) -> bool {
    let Implementation { signature, ty, tier, .. } = *implementation;
    match target.driver {
        _ if tier.is_ours() => true,
        Driver::HostCLibrary => in_c_library(implementation).is_some(),
        Driver::Textbook => implementation.function == TEXTBOOK_FUNCTION,
        Driver::Program(_) | Driver::UserLibrary => true,
        _ if !ty.is_float() => gpu::source::built_in(target.driver, implementation).is_some(),
        Driver::Vendor(vendor) => vendor::can_call(vendor, implementation),
        _ => !target.form.is_vector() || target.form.check(signature, ty).is_ok(),
    }
}

/// The same, or the target can say that it lacks the implementation.
pub fn can_ask(target: &Target, implementation: &Implementation) -> bool {
    can_call(target, implementation) || (target.driver == Driver::HostCLibrary && implementation.ty.is_float())
}

impl<'a> Connection<'a> {
    /// An error says why the machine lacks it.
    pub fn open(target: &'a Target, options: &Options) -> Result<Self> {
        let in_process = || (target.plain_identity(), Link::InProcess, Subject::stamp_in_process());
        if matches!(target.driver, Driver::Backend(_) | Driver::Runner(_) | Driver::Textbook) {
            options.own_kernels()?;
        }
        let (identity, link, stamp) = match target.driver {
            Driver::Backend(backend) => {
                ensure!(cpu::has(backend), "the CPU does not have its instructions");
                in_process()
            }
            Driver::HostCLibrary => (c_library::identity(), Link::InProcess, Subject::stamp_in_process()),
            Driver::Textbook => in_process(),
            Driver::UserLibrary => {
                (target.plain_identity(), Link::User(UserLibrary::open(target, &options.ulpgen)?), None)
            }
            Driver::Program(runtime) => {
                let (pool, known) =
                    programs::open_listed(target, runtime, options.tensor_device.as_deref(), options.cache.as_deref())?;
                (known.identity, Link::Workers(Arc::new(pool)), known.stamp)
            }
            _ => {
                let (identity, pool) = start_workers(target, options)?;
                let stamp = programs::code_files(&pool)?.as_deref().map(machine::stamp_of_code);
                (identity, Link::Workers(Arc::new(pool)), stamp)
            }
        };
        let stamp = if let Link::Workers(_) = link { stamp.map(|it| Hash::of_value((it, target))) } else { stamp };
        Ok(Self { target, identity, link, stamp, kernels: options.kernels })
    }

    /// The implementation is one that [`can_ask`] allows.
    pub fn subject<'f>(&self, function: &'f Function, implementation: &Implementation) -> Subject<'f> {
        let Implementation { ty, tier, signature, .. } = *implementation;
        let function = function.returning(signature.result_type());
        let callable = self.target.callable(function.name, ty);
        let (evaluator, users) = match &self.link {
            Link::User(library) => {
                let callable = callable.expect("the user has named one");
                let (evaluator, users) = library.function(self.target, callable, implementation);
                (evaluator, Some(users))
            }
            Link::Workers(pool) => (self.in_workers(pool, callable, implementation), None),
            Link::InProcess => (self.in_process(implementation), None),
        };
        let form = if let Some(Callable::C { form, .. }) = callable { *form } else { self.target.form };
        let plain = Subject::new(function, ty, tier, self.identity.clone(), evaluator);
        Subject {
            users,
            kernel: implementation.kernel.and_then(|it| it.code).map(|keys| Code::of_kernel(keys, self.target.driver)),
            scalar_calls: self.kernels.and_then(|it| it.on(Backend::Scalar, implementation)).map(Arc::from),
            has_lanes: form.is_vector() || matches!(self.target.driver, Driver::Vendor(_)),
            stamp: self.stamp,
            ..if let Some(contract) = &implementation.contract {
                plain.under(std::slice::from_ref(contract))
            } else {
                plain
            }
        }
    }

    fn in_workers(&self, pool: &Arc<Pool>, callable: Option<&Callable>, wanted: &Implementation) -> Box<dyn Evaluate> {
        let (request, layouts) = match (callable, self.target.driver) {
            (Some(callable), _) => (user_library::request_for(callable, wanted), user_library::layouts_of(callable)),
            (None, Driver::Program(_)) => {
                let has_name = self.target.bindings.iter().any(|it| it.function == Some(wanted.function));
                return Box::new(Lacks(format!(
                    "it has no such function{}",
                    if has_name { " in this type" } else { "" }
                )));
            }
            (None, _) => (wanted.clone(), user_library::layouts_of_form(self.target.form)),
        };
        let remote = Remote::new(pool.clone(), request, format!("{wanted} on {}", self.identity.name), layouts);
        Box::new(remote.in_c(matches!(self.target.driver, Driver::SharedLibrary | Driver::Vendor(_))))
    }

    fn in_process(&self, wanted: &Implementation) -> Box<dyn Evaluate> {
        match (self.target.driver, self.kernels) {
            (Driver::Backend(backend), Some(kernels)) => {
                kernels.on(backend, wanted).expect("a back end runs only our kernels")
            }
            (Driver::Textbook, Some(kernels)) => kernels.textbook(),
            _ => match (CFunction::in_c_library(wanted), &wanted.symbol) {
                (Some(function), _) => Box::new(function),
                (None, Some(symbol)) => Box::new(Lacks(format!("it has no symbol `{symbol}`"))),
                (None, None) => Box::new(Lacks("C has no such function".to_owned())),
            },
        }
    }
}

fn start_workers(target: &Target, options: &Options) -> Result<(Identity, Pool)> {
    let name = target.name.as_str();
    let mut flags: Vec<OsString> = vec!["--target".into(), name.into(), "--data".into(), (&options.data).into()];
    flags.extend(options.device.iter().map(|device| format!("--device={device}").into()));
    flags.extend(options.width.map(|width| format!("--width={width}").into()));
    let mut launch = Launch::of_ulpgen(&options.ulpgen, name.to_owned(), flags);
    if let Some(loader) = &target.loader {
        ensure!(loader.exists(), "there is no {}", loader.display());
        let folder = loader.parent().unwrap_or(loader);
        launch.command.splice(..0, [loader.into(), "--library-path".into(), folder.into()]);
    }
    if target.driver != Driver::SharedLibrary {
        (launch.first_timeout, launch.timeout) = (LONG_TIMEOUT, LONG_TIMEOUT);
    }
    if matches!(target.driver, Driver::Gpu(..)) {
        launch = launch.on_gpu();
    }
    let Some(runner::Runner { command, emulator }) = runner::find(target.driver, &machine::install_folder())? else {
        let pool = Pool::new(launch);
        let identity = pool.with_worker(|worker| worker.greeting.identity.clone())?;
        return Ok((identity.context("the worker has no identity")?, pool));
    };
    let pool = Pool::new(Launch { command, ..launch });
    let source = String::from(options.own_kernels()?.source());
    let is_current = pool.with_worker(|worker| worker.greeting.version.as_ref() == Some(&source))?;
    ensure!(is_current, "its runner was built from other source than this ulpgen");
    Ok((Identity { emulated: emulator, ..target.plain_identity() }, pool))
}
