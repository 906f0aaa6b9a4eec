//! OpenCL, CUDA and HIP. Each implementation is a small program, compiled at run time.

mod cuda;
mod hip;
mod opencl;
pub mod rtc;
pub mod source;

use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, anyhow, ensure};
use itertools::Itertools;

use super::{Columns, Evaluate, Lacks, Options, OwnKernels, Provider};
use model::catalog::{Concessions, Identity, Implementation, Language, Target};
use model::support::note;

/// The rows of one launch.
const MOST_ROWS: usize = super::GPU_BATCH;
/// Each row has room for eight bytes.
const BUFFER_BYTES: usize = 8 * MOST_ROWS;
const THREADS_PER_GROUP: usize = 64;

/// What was compiled, or the compiler's log if the source is at fault.
pub type Compiled<T> = Result<T, String>;

/// A device, with [`source::BUFFERS`] buffers in its memory.
trait Device: Send + 'static {
    type Kernel: Send;

    /// What the device says that it cannot do.
    fn lacks(&self, _: &Implementation, _has_f64_steps: bool) -> Option<String> {
        None
    }

    fn concessions(&self) -> Concessions {
        Concessions::default()
    }

    /// The kernel [`source::ENTRY`]. `is_exact` asks for IEEE arithmetic, one step at a time.
    fn build(&self, source: &str, is_exact: bool) -> Result<Compiled<Self::Kernel>>;
    fn write(&mut self, buffer: usize, bytes: &[u8]) -> Result<()>;
    fn launch(&self, kernel: &Self::Kernel, rows: usize) -> Result<()>;
    /// Waits for the kernel.
    fn read(&self, buffer: usize, bytes: &mut [u8]) -> Result<()>;
}

struct Opened<D> {
    device: D,
    /// Of its software.
    version: String,
    name: String,
}

pub(super) fn load(target: &Target, language: Language, options: &Options) -> Result<(Identity, Provider)> {
    let (wanted, kernels) = (options.device.as_deref(), options.kernels);
    Ok(match language {
        Language::Opencl => opencl::open(target, wanted)?.serving(target, language, kernels),
        Language::Cuda => cuda::open(target, wanted)?.serving(target, language, kernels),
        Language::Hip => hip::open(target, wanted)?.serving(target, language, kernels),
    })
}

impl<D: Device> Opened<D> {
    fn serving(
        self,
        target: &Target,
        language: Language,
        kernels: Option<&'static dyn OwnKernels>,
    ) -> (Identity, Provider) {
        let identity =
            Identity { concessions: self.device.concessions(), ..target.identity(&self.version, &self.name) };
        let (driver, device) = (target.driver, Arc::new(Mutex::new(self.device)));
        let provider = move |implementation: &Implementation, _| {
            let own = kernels.and_then(|kernels| kernels.gpu_source(language, implementation));
            let needs_f64 = own.as_ref().is_some_and(|own| own.needs_f64);
            let (program, shared) =
                (source::program(driver, language, implementation, own)?, device.lock().expect("no panic holds it"));
            if let Some(reason) = shared.lacks(implementation, needs_f64) {
                return Err(Lacks(reason).into());
            }
            let kernel = build(&*shared, &program, language, implementation)?;
            Ok(Box::new(Program { device: device.clone(), kernel: Mutex::new(kernel) }) as _)
        };
        (identity, Box::new(provider))
    }
}

fn build<D: Device>(device: &D, program: &str, language: Language, wanted: &Implementation) -> Result<D::Kernel> {
    let is_exact = wanted.tier.is_ours();

    let log = match device.build(program, is_exact)? {
        Ok(kernel) => return Ok(kernel),
        Err(log) => log,
    };
    if let Err(log) = device.build(&source::empty_program(language, wanted), is_exact)? {
        return Err(anyhow!("even an empty kernel of this type does not compile: {log}"));
    }
    note!("{wanted} does not compile:\n{}", log.trim_end());
    Err(Lacks(format!("it does not compile: {}", first_error(&log))).into())
}

/// Without the place, which may name a temporary file.
fn first_error(log: &str) -> &str {
    let line = log.lines().find(|line| line.contains("error")).unwrap_or(log);
    line.splitn(3, ": ").last().unwrap_or(line).trim()
}

/// The place of the device that `--device` names, or else `default`.
fn choose(names: &[String], wanted: Option<&str>, default: usize) -> Result<usize> {
    ensure!(!names.is_empty(), "its driver finds no device");
    let Some(wanted) = wanted.map(str::trim) else { return Ok(default) };
    let by_name = || names.iter().position(|name| name.to_lowercase().contains(&wanted.to_lowercase()));
    wanted.parse().ok().filter(|&place| place < names.len()).or_else(by_name).with_context(|| {
        let listed = names.iter().enumerate().map(|(place, name)| format!("{place} is {name}")).join(", and ");
        format!("it has no device `{wanted}`, where {listed}")
    })
}

struct Program<D: Device> {
    device: Arc<Mutex<D>>,
    kernel: Mutex<D::Kernel>,
}

impl<D: Device> Evaluate for Program<D> {
    fn run(&self, arguments: &Columns, results: &mut Columns) -> Result<()> {
        let mut device = self.device.lock().expect("no panic holds it");
        let (kernel, all) = (self.kernel.lock().expect("no panic holds it"), arguments.len());
        for first in (0..all).step_by(MOST_ROWS) {
            let rows = MOST_ROWS.min(all - first);
            let part = |len: usize| first * (len / all)..(first + rows) * (len / all);
            for (buffer, column) in arguments.bytes().into_iter().enumerate() {
                device.write(buffer, &column[part(column.len())])?;
            }
            device.launch(&kernel, rows)?;
            for (buffer, column) in (arguments.width()..).zip(results.bytes_mut()) {
                let part = part(column.len());
                device.read(buffer, &mut column[part])?;
            }
        }
        Ok(())
    }
}
