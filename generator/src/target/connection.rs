//! Reaching a listed target: how its workers start, and what each of them loads.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use ulpwise::registry::SOURCE_HASH;

use super::listed::{self, Driver, Width};
use super::pool::{Launch, Pool, Remote};
use super::vendor::Peer;
use super::worker::{Cell, Provider};
use super::{Columns, Evaluate, Identity, Listed, Target, gpu, library, rust_std};
use crate::function::Tier;
use crate::number::Type;

/// For a target that compiles, is emulated, or is large.
const LONG_PATIENCE: Duration = Duration::from_secs(120);
/// Each holds a context in the device's memory.
const MOST_GPU_WORKERS: usize = 4;

/// The choices that a machine may offer within one target.
#[derive(Clone, Default)]
pub struct Options {
    /// A GPU's number, or part of its name.
    pub device: Option<String>,
    pub width: Option<Width>,
    /// The ulpgen that serves as a worker, if this program is not one.
    pub ulpgen: Option<PathBuf>,
}

/// A listed target that this machine has.
pub struct Connection {
    pub identity: Identity,
    pool: Arc<Pool>,
}

impl Connection {
    /// An error says why the machine lacks it.
    pub fn open(target: &Listed, data: &Path, options: &Options) -> Result<Self> {
        let mut flags: Vec<OsString> = vec!["--target".into(), target.name().into(), "--data".into(), data.into()];
        flags.extend(options.device.iter().map(|device| format!("--device={device}").into()));
        flags.extend(options.width.map(|width| format!("--width={width}").into()));
        let mut launch = Launch::own(target.name().to_owned(), flags)?;
        if let Some(ulpgen) = &options.ulpgen {
            launch.command[0] = ulpgen.into();
        }
        if target.driver != Driver::C {
            launch.patience = LONG_PATIENCE;
        }
        if target.driver.language().is_some() {
            launch.most_workers = MOST_GPU_WORKERS;
        }
        let Some((command, emulated)) = runner(target.driver)? else {
            let pool = Arc::new(Pool::new(launch));
            return Ok(Self { identity: serde_json::from_str(&pool.greeting()?)?, pool });
        };
        let pool = Arc::new(Pool::new(Launch { command, ..launch }));
        ensure!(pool.greeting()? == SOURCE_HASH, "its runner was built from other source than this ulpgen");
        Ok(Self { identity: Identity { emulated, ..Identity::new(target.name(), &target.description) }, pool })
    }

    pub fn evaluator(&self, cell: Cell) -> Box<dyn Evaluate> {
        Box::new(Remote::new(self.pool.clone(), cell, format!("{cell} on {}", self.identity.name)))
    }
}

/// The command that runs our kernels as built for another architecture, and the emulator in it.
fn runner(driver: Driver) -> Result<Option<(Vec<OsString>, Option<String>)>> {
    let built = |name: &str| {
        let path = listed::home().join(name);
        ensure!(path.is_file(), "there is no runner at {}", path.display());
        Ok(OsString::from(path))
    };
    Ok(match driver {
        Driver::Neon if !cfg!(target_arch = "aarch64") => {
            const QEMU: &str = "qemu-aarch64";
            let command = vec![QEMU.into(), "-cpu".into(), "cortex-a72".into(), built("neon/ulpwise-runner")?];
            let banner =
                Command::new(QEMU).arg("--version").output().with_context(|| format!("cannot start {QEMU}"))?;
            let banner = String::from_utf8_lossy(&banner.stdout);
            let version = banner.split_whitespace().nth(2).unwrap_or_default().split('.').take(2).join(".");
            Some((command, Some(format!("QEMU {version}"))))
        }
        Driver::Wasm => {
            let node = ["node", "--input-type=module", "--eval", include_str!("runner.mjs")].map(OsString::from);
            Some((node.into_iter().chain([built("wasm/ulpwise-runner.wasm")?]).collect(), None))
        }
        _ => None,
    })
}

/// The worker's side of [`Connection::open`].
pub fn load(target: &Listed, options: &Options) -> Result<(String, Provider)> {
    let (identity, provider): (_, Provider) = match target.driver {
        Driver::C => library::load(target)?,
        Driver::RustStd => rust_std::load(target),
        Driver::Neon | Driver::Wasm => {
            ensure!(cfg!(target_arch = "aarch64") && target.driver == Driver::Neon, "it needs its runner");
            let native = |Cell { function, ty, tier }| {
                Target::Portable.evaluator(function, ty, tier).context("there is no such tier")
            };
            (Identity::new(target.name(), &target.description), Box::new(native))
        }
        driver if driver.language().is_some() => gpu::load(target, options.device.as_deref())?,
        _ => {
            let peer = Peer::open(target, options.width)?;
            (peer.identity.clone(), Box::new(move |cell| Ok(Box::new(peer.function(cell.function, cell.ty)?))))
        }
    };
    let provider = move |cell: Cell| {
        let evaluator = provider(cell)?;
        let is_open = (cell.function.name, cell.tier) == ("ilogb", Tier::Platform);
        Ok(if is_open { Box::new(Ilogb(evaluator)) } else { evaluator })
    };
    Ok((serde_json::to_string(&identity)?, Box::new(provider)))
}

/// C allows two results for zero and two for NaN. This gives ours in place of the other, which is no error.
struct Ilogb(Box<dyn Evaluate>);

impl Evaluate for Ilogb {
    fn run(&self, arguments: &Columns, results: &mut Columns) -> Result<()> {
        self.0.run(arguments, results)?;
        let given = results.clone();
        results.fill(0, |row| {
            let (x, result) = (arguments.shape[0].value(arguments.get(0, row)), given.get(0, row) as i32);
            let is_other = (x == 0.0 && result == -i32::MAX) || (x.is_nan() && result == i32::MAX);
            Type::I32.wrap(if is_other { i32::MIN } else { result }.into())
        });
        Ok(())
    }
}
