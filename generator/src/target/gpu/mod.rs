//! OpenCL, CUDA and HIP. Each cell is a small program, compiled at run time.

pub mod cuda;
mod opencl;
pub mod source;

use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use itertools::Itertools;

use super::worker::{Cell, Provider};
use super::{Columns, Evaluate, Identity, Lacks, Listed};
use crate::emit::Language;
use crate::function::Tier;

/// The rows of one launch, and so the size of the buffers. Each row has room for eight bytes.
const MOST_ROWS: usize = 1 << 15;
const GROUP: usize = 64;

/// What a driver gave us: a context, a kernel or a buffer.
type Handle = usize;

trait Device: Send + Sync {
    /// What the device says that it cannot do.
    fn lacks(&self, cell: Cell) -> Option<String>;
    /// The kernel [`source::ENTRY`], or the compiler's log. `is_exact` asks for IEEE arithmetic, one step at a time.
    fn build(&self, source: &str, is_exact: bool) -> Result<Result<Handle, String>>;
    fn write(&self, buffer: usize, bytes: &[u8]) -> Result<()>;
    fn launch(&self, kernel: Handle, rows: usize) -> Result<()>;
    /// Waits for the kernel.
    fn read(&self, buffer: usize, bytes: &mut [u8]) -> Result<()>;
}

/// A device, with the version of its software and its name.
type Opened = (Arc<dyn Device>, String, String);

pub fn load(target: &Listed, wanted: Option<&str>) -> Result<(Identity, Provider)> {
    let (driver, language) = (target.driver, target.driver.language().expect("a GPU's driver"));
    let (device, version, name) =
        if language == Language::Opencl { opencl::open(target, wanted)? } else { cuda::open(target, wanted)? };
    let provider = move |cell: Cell| {
        let program = source::program(driver, cell)?;
        if let Some(reason) = device.lacks(cell) {
            return Err(Lacks(reason).into());
        }
        let is_ours = cell.tier != Tier::Platform;
        let log = match device.build(&program, is_ours)? {
            Ok(kernel) => return Ok(Box::new(Kernel { device: device.clone(), kernel }) as _),
            Err(log) => log,
        };
        if let Err(log) = device.build(&source::empty_program(language, cell), is_ours)? {
            return Err(anyhow!("even an empty kernel of this type does not compile: {}", first_error(&log)));
        }
        Err(Lacks(format!("it does not compile: {}", first_error(&log))).into())
    };
    Ok((target.identity(&version, &name), Box::new(provider)))
}

/// Without the place, which may name a temporary file.
fn first_error(log: &str) -> &str {
    let line = log.lines().find(|line| line.contains("error")).unwrap_or(log);
    line.splitn(3, ": ").last().unwrap_or(line).trim()
}

/// The place of the device that `--device` names, or else `default`.
fn choose(names: &[String], wanted: Option<&str>, default: usize) -> Result<usize> {
    anyhow::ensure!(!names.is_empty(), "its driver finds no device");
    let Some(wanted) = wanted.map(str::trim) else { return Ok(default) };
    let by_name = || names.iter().position(|name| name.to_lowercase().contains(&wanted.to_lowercase()));
    wanted.parse().ok().filter(|&place| place < names.len()).or_else(by_name).with_context(|| {
        let listed = names.iter().enumerate().map(|(place, name)| format!("{place} is {name}")).join(", and ");
        format!("it has no device `{wanted}`, where {listed}")
    })
}

struct Kernel {
    device: Arc<dyn Device>,
    kernel: Handle,
}

impl Evaluate for Kernel {
    fn run(&self, arguments: &Columns, results: &mut Columns) -> Result<()> {
        let all = arguments.len();
        for first in (0..all).step_by(MOST_ROWS) {
            let rows = MOST_ROWS.min(all - first);
            let part = |len: usize| first * (len / all)..(first + rows) * (len / all);
            for (buffer, column) in arguments.bytes().into_iter().enumerate() {
                self.device.write(buffer, &column[part(column.len())])?;
            }
            self.device.launch(self.kernel, rows)?;
            for (buffer, column) in (arguments.width()..).zip(results.bytes_mut()) {
                let part = part(column.len());
                self.device.read(buffer, &mut column[part])?;
            }
        }
        Ok(())
    }
}

/// Calls a driver's function, whose prototype is that of the arguments as given. Without `-> TYPE`, it returns a status.
macro_rules! call {
    ($object:expr, $name:expr, ($($argument:expr),*) -> $result:ty) => {{
        let name: &str = $name;
        let function = $object.library.get::<extern "C" fn($(call!(@type $argument)),*) -> $result>(name);
        function.map(|function| function($($argument),*)).map_err(|_| anyhow::anyhow!("the driver has no `{name}`"))
    }};
    ($object:expr, $name:expr, $arguments:tt) => {{
        let name: &str = $name;
        call!($object, name, $arguments -> i32).and_then(|status| super::check(name, status))
    }};
    (@type $argument:expr) => { _ };
}
use call;

fn check(name: &str, status: i32) -> Result<()> {
    if status == 0 { Ok(()) } else { Err(anyhow!("`{name}` gave the error {status}")) }
}

/// What a driver wrote into a buffer.
fn text(buffer: &[u8]) -> String {
    String::from_utf8_lossy(buffer.split(|&byte| byte == 0).next().unwrap_or_default()).trim().to_owned()
}
