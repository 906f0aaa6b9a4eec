//! Facts about this machine: its CPU, its user's folders, and the code that a process has loaded.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::Hash;

/// A virtual machine may hide the model's name, so its numbers are given too.
pub fn cpu() -> String {
    cfg_select! {
        target_arch = "x86_64" => {{
            use std::arch::x86_64::__cpuid;
            let leaves = [0x8000_0002, 0x8000_0003, 0x8000_0004].map(__cpuid);
            let bytes = leaves.map(|leaf| [leaf.eax, leaf.ebx, leaf.ecx, leaf.edx].map(u32::to_le_bytes));
            let (name, id) = (String::from_utf8_lossy(bytes.as_flattened().as_flattened()), __cpuid(1).eax);
            let (family, model) = ((id >> 8 & 0xf) + (id >> 20 & 0xff), (id >> 4 & 0xf) | (id >> 12 & 0xf0));
            format!("{} (family {family}, model {model})", name.trim_matches(['\0', ' ']))
        }}
        _ => format!("{} on {}", std::env::consts::ARCH, std::env::consts::OS),
    }
}

/// `Intel` or `AMD`, or else the architecture.
pub fn cpu_maker() -> String {
    let name = cfg_select! {
        target_arch = "x86_64" => {{
            let leaf = std::arch::x86_64::__cpuid(0);
            String::from_utf8_lossy([leaf.ebx, leaf.edx, leaf.ecx].map(u32::to_le_bytes).as_flattened()).into_owned()
        }}
        _ => std::env::consts::ARCH.to_owned(),
    };
    name.replace("Authentic", "").replace("Genuine", "")
}

/// Where `scripts/install-targets` puts what it fetches and builds.
pub fn install_folder() -> PathBuf {
    folder_in("ULPGEN_HOME").unwrap_or_else(|| xdg_folder("XDG_DATA_HOME", ".local/share"))
}

pub fn cache_folder() -> PathBuf {
    xdg_folder("XDG_CACHE_HOME", ".cache")
}

fn xdg_folder(variable: &str, default: &str) -> PathBuf {
    folder_in(variable).unwrap_or_else(|| std::env::home_dir().unwrap_or_default().join(default)).join("ulpgen")
}

fn folder_in(variable: &str) -> Option<PathBuf> {
    std::env::var_os(variable).filter(|value| !value.is_empty()).map(PathBuf::from)
}

/// Changes whenever one of the files is written or replaced. Whatever is not a plain file is left out.
pub fn stamp_of_files(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Hash {
    let stamp = |path: &Path| {
        let file = path.metadata().ok().filter(|file| file.is_file())?;
        Some((path.to_owned(), file.ino(), file.size(), file.ctime(), file.ctime_nsec()))
    };
    Hash::of_value(paths.into_iter().filter_map(|path| stamp(path.as_ref())).sorted().dedup().collect_vec())
}

/// The programs and libraries that a process has loaded. Only Linux can tell.
pub fn loaded_by(process: u32) -> Option<Vec<PathBuf>> {
    let maps = std::fs::read_to_string(format!("/proc/{process}/maps")).ok()?;
    let code = maps.lines().filter(|line| line.split(' ').nth(1).is_some_and(|access| access.contains('x')));
    Some(code.filter_map(|line| Some(line[line.find('/')?..].into())).dedup().collect())
}

/// Changes with the CPU, and with any of these files of code.
pub fn stamp_of_code(files: &[PathBuf]) -> Hash {
    Hash::of_value((cpu(), stamp_of_files(files)))
}
