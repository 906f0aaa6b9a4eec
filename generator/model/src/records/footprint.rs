//! The code that a record is of. For a user's function that is what is called, and every file that is read for it.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::{env, fs};

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::catalog::{Backend, Callable, CodeKeys, Driver};
use crate::support::{Hash, machine};

/// The variables that say where the loader looks for files, and where an interpreter does.
const LOADER_VARIABLES: [&str; 2] = ["LD_LIBRARY_PATH", "LD_PRELOAD"];
const INTERPRETER_VARIABLES: [&str; 5] = ["CLASSPATH", "NODE_PATH", "PATH", "PYTHONPATH", "ULPGEN_PYTHON"];

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Code {
    pub key: Hash,
    /// For a kernel of ulpwise: its key on AVX2 at the time, which tells a changed kernel from a changed back end.
    pub on_avx2: Option<Hash>,
    /// `None` for a kernel of ulpwise, and where the files are not known.
    pub footprint: Option<Footprint>,
}

/// Where a user's code was when it last ran, from which its key can be worked out again without running it.
///
/// A relative path starts from the project's folder, and `~` is the home folder.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Footprint {
    files: Vec<PathBuf>,
    /// Those that were searched.
    folders: Vec<PathBuf>,
    /// It changes if the search might now find other files.
    search: Hash,
}

/// The same code may lie in other places on another machine.
impl PartialEq for Code {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl Code {
    /// The key of code that cannot be told from other code, and so counts as changed every time.
    pub const UNKNOWN: Hash = Hash(0);

    pub fn with_key(key: Hash) -> Self {
        Self { key, on_avx2: None, footprint: None }
    }

    pub fn of_kernel(keys: CodeKeys, driver: Driver) -> Self {
        let [key, on_avx2] = [driver, Driver::Backend(Backend::Avx2)].map(|driver| keys.on(Some(driver)));
        Self { key, on_avx2: (on_avx2 != key).then_some(on_avx2), footprint: None }
    }

    /// `base` is the folder in which the callable is run.
    pub fn of_files(callable: &Callable, base: &Path, files: &BTreeSet<PathBuf>, folders: &BTreeSet<PathBuf>) -> Self {
        let base = whole(base);
        let [files, folders] = [files, folders].map(|all| all.iter().map(|it| shortened(it, &base)).unique().collect());
        let mut footprint = Footprint { files, folders, search: Hash::default() };
        footprint.search = footprint.present_search(callable, &base);
        Self { key: footprint.key_of_files(callable, &base), on_avx2: None, footprint: Some(footprint) }
    }
}

impl Footprint {
    /// The key of the code that is there now.
    pub fn present_key(&self, callable: &Callable, base: &Path) -> Hash {
        let base = whole(base);
        if self.present_search(callable, &base) == self.search {
            self.key_of_files(callable, &base)
        } else {
            Code::UNKNOWN
        }
    }

    /// By the files' names and contents alone, so that a copy in another folder is the same code.
    fn key_of_files(&self, callable: &Callable, base: &Path) -> Hash {
        let files = self.files.iter().filter_map(|path| expanded(path, base).canonicalize().ok()).unique();
        let lines = files.filter_map(|path| Some(format!("{} {}", path.file_name()?.display(), contents(&path)?.0)));
        let form = if let Callable::C { form, .. } = callable { format!(" {form}") } else { String::new() };
        Hash::of(format!("{} {}{form}", Hash::of(lines.sorted().join("\n")).0, callable.name()))
    }

    /// Of where the search starts, and of every file in its way that has the name of one that was read.
    fn present_search(&self, callable: &Callable, base: &Path) -> Hash {
        let (start, further) = match callable {
            Callable::C { file, .. } => (Some(shortened(&whole(file), base).into()), &[][..]),
            _ => (None, &INTERPRETER_VARIABLES[..]),
        };
        let variables = LOADER_VARIABLES.iter().chain(further).map(|name| env::var_os(name).unwrap_or_default());
        let read: BTreeSet<_> = self.files.iter().filter_map(|file| import_name(file)).collect();
        let namesakes = self.folders.iter().flat_map(|folder| {
            let entries = fs::read_dir(expanded(folder, base)).into_iter().flatten().flatten().map(|it| it.path());
            let files = entries.map(|path| if path.is_dir() { path.join(PACKAGE) } else { path });
            let names = files.filter_map(|file| import_name(&file).filter(|name| read.contains(name) && file.exists()));
            names.sorted().map(|name| folder.join(name).into())
        });
        let all = start.into_iter().chain(variables).chain(namesakes).collect::<Vec<OsString>>();
        Hash::of(all.join("\n".as_ref()).as_encoded_bytes())
    }
}

/// It makes its folder a module of Python.
const PACKAGE: &str = "__init__.py";

fn import_name(file: &Path) -> Option<OsString> {
    match file.ends_with(PACKAGE) {
        true => Some(file.parent()?.with_added_extension("py").file_name()?.to_owned()),
        false => file.file_name().map(OsString::from),
    }
}

/// With the links among its folders followed, as the system reports a process's folder.
fn whole(path: &Path) -> PathBuf {
    let path = std::path::absolute(Path::new(".").join(path)).unwrap_or_default();
    let inside = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    if path.is_dir() { path.canonicalize().ok() } else { inside() }.unwrap_or(path)
}

fn shortened(path: &Path, base: &Path) -> PathBuf {
    let from_home = || Some(Path::new("~").join(path.strip_prefix(env::home_dir()?).ok()?));
    path.strip_prefix(base).map(|rest| Path::new(".").join(rest)).ok().or_else(from_home).unwrap_or(path.to_owned())
}

fn expanded(path: &Path, base: &Path) -> PathBuf {
    path.strip_prefix("~").map_or(base.join(path), |rest| env::home_dir().unwrap_or_default().join(rest))
}

/// Many functions share a library, which may be large.
fn contents(path: &Path) -> Option<Hash> {
    static BY_STAMP: Mutex<BTreeMap<Hash, Option<Hash>>> = Mutex::new(BTreeMap::new());
    let mut known = BY_STAMP.lock().expect("no panic holds it");
    *known.entry(machine::stamp_of_files([path])).or_insert_with(|| Hash::of_file(path).ok())
}
