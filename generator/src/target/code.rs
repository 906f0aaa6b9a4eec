//! The code behind one of a user's functions, as a hash: of what is called, and of every file that is read for it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use itertools::Itertools;

use super::opened_files::OpenedFiles;
use super::pool::{Pool, Remote};
use super::process::Launch;
use super::{Columns, Evaluate};
use crate::catalog::Implementation;
use crate::support::{Hash, machine};

/// The hash of code that cannot be told from other code, and so counts as changed every time.
pub const UNKNOWN_CODE: Hash = Hash(0);

/// Workers that serve some of a user's functions.
pub struct Program {
    pub pool: Arc<Pool>,
    files: OnceLock<Option<Files>>,
}

/// What a worker reads, up to its first call of each function.
struct Files {
    paths: BTreeSet<PathBuf>,
    hash: Hash,
    stamp: Hash,
}

#[derive(Clone)]
pub struct Code {
    pub program: Arc<Program>,
    /// What is called, and in which form.
    pub call: String,
    /// All that the program serves, in a fixed order, since a module is read only by the first call that needs it.
    pub served: Vec<Implementation>,
}

impl Program {
    pub fn watched(launch: Launch) -> Arc<Self> {
        Self::unwatched(Launch { opened: Some(Arc::default()), ..launch })
    }

    /// Its code is unknown.
    pub fn unwatched(launch: Launch) -> Arc<Self> {
        Arc::new(Self { pool: Arc::new(Pool::new(launch)), files: OnceLock::new() })
    }

    fn read_so_far(&self) -> Option<BTreeSet<PathBuf>> {
        self.pool.launch.opened.as_ref()?.read_so_far()
    }
}

impl Code {
    pub fn hash(&self) -> Hash {
        self.files().map_or(UNKNOWN_CODE, |files| Hash::of(format!("{} {}", files.hash.0, self.call)))
    }

    /// The hash for a record of the calls so far. It vouches for nothing if some input has led to a further file, or if
    /// a file has been written since it was hashed.
    pub fn hash_of_what_ran(&self) -> Hash {
        let covers = |files: &Files| {
            self.program.read_so_far().is_some_and(|read| read.is_subset(&files.paths))
                && machine::stamp_of_files(&files.paths) == files.stamp
        };
        if self.files().is_some_and(covers) { self.hash() } else { UNKNOWN_CODE }
    }

    fn files(&self) -> Option<&Files> {
        self.program.files.get_or_init(|| self.first_calls().map(Files::of)).as_ref()
    }

    /// In a worker of their own, so that what else has been run makes no difference.
    fn first_calls(&self) -> Option<BTreeSet<PathBuf>> {
        let (launch, opened) = (&self.program.pool.launch, Arc::<OpenedFiles>::default());
        launch.opened.as_ref()?;
        let pool = Arc::new(Pool::new(Launch { opened: Some(opened.clone()), ..launch.clone() }));
        for called in &self.served {
            let (mut arguments, mut results) = Columns::for_calls(called, 1);
            let shape = arguments.shape;
            shape.iter().enumerate().for_each(|(column, ty)| arguments.fill(column, |_| ty.round(0.75)));
            // A failure is reported when that function is measured.
            let _ = Remote::new(pool.clone(), called.clone(), String::new(), &[]).run(&arguments, &mut results);
        }
        opened.read_so_far()
    }
}

impl Files {
    /// By their names and contents alone, so that a copy in another folder is the same code.
    fn of(paths: BTreeSet<PathBuf>) -> Self {
        let (stamp, ulpgen) =
            (machine::stamp_of_files(&paths), std::env::current_exe().and_then(|it| it.canonicalize()));
        let theirs = paths.iter().filter(|&path| ulpgen.as_ref().ok() != Some(path));
        let lines = theirs.filter_map(|path| Some(format!("{} {}", path.file_name()?.display(), contents(path)?.0)));
        Self { hash: Hash::of(lines.sorted().join("\n")), paths, stamp }
    }
}

/// Each C function has a program of its own, and a library may be large.
fn contents(path: &Path) -> Option<Hash> {
    static BY_STAMP: Mutex<BTreeMap<Hash, Option<Hash>>> = Mutex::new(BTreeMap::new());
    let mut known = BY_STAMP.lock().expect("no panic holds it");
    *known.entry(machine::stamp_of_files([path])).or_insert_with(|| Hash::of_file(path).ok())
}
