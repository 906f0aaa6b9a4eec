//! Starting the program that has our kernels as built for another architecture.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;

use model::catalog::{Architecture, Driver};

const QEMU: &str = "qemu-aarch64";

pub struct Runner {
    pub command: Vec<OsString>,
    pub emulator: Option<String>,
}

/// `None` if ulpgen itself can run the driver here.
pub fn find(driver: Driver, install_folder: &Path) -> Result<Option<Runner>> {
    let built = |name: &str| {
        let path = install_folder.join(name);
        ensure!(path.is_file(), "there is no runner at {}", path.display());
        Ok(OsString::from(path))
    };
    Ok(match driver {
        Driver::Runner(Architecture::Neon) if !cfg!(target_arch = "aarch64") => {
            let command = vec![QEMU.into(), "-cpu".into(), "cortex-a72".into(), built("neon/ulpwise-runner")?];
            Some(Runner { command, emulator: Some(format!("QEMU {}", qemu_version()?)) })
        }
        Driver::Runner(Architecture::Wasm) => {
            let node = ["node", "--input-type=module", "--eval", include_str!("runner.mjs")].map(OsString::from);
            let command = node.into_iter().chain([built("wasm/ulpwise-runner.wasm")?]).collect();
            Some(Runner { command, emulator: None })
        }
        _ => None,
    })
}

fn qemu_version() -> Result<String> {
    let banner = Command::new(QEMU).arg("--version").output().with_context(|| format!("cannot start {QEMU}"))?;
    let banner = String::from_utf8_lossy(&banner.stdout);
    Ok(banner.split_whitespace().nth(2).unwrap_or_default().split('.').take(2).join("."))
}
