//! Finding out what code is behind one of a user's functions: every file that is read for it.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use model::catalog::{Callable, Implementation};
use model::records::Code;
use model::support::{Hash, machine};

use super::opened_files::{OpenedFiles, Read};
use super::pool::{Pool, Remote};
use super::process::Launch;
use super::{Columns, Evaluate};

/// Workers that serve some of a user's functions.
pub struct Program {
    pub pool: Arc<Pool>,
    /// What a worker reads up to its first call of each function, with the stamp of those files.
    at_first: OnceLock<Option<(Read, Hash)>>,
}

#[derive(Clone)]
pub struct UserCode {
    pub program: Arc<Program>,
    callable: Callable,
    /// Where it runs.
    folder: PathBuf,
    /// All that the program serves, in a fixed order, since a module is read only by the first call that needs it.
    served: Vec<Implementation>,
    code: Arc<OnceLock<Code>>,
}

impl Program {
    pub fn watched(launch: Launch) -> Arc<Self> {
        let pool = Arc::new(Pool::new(Launch { opened: Some(Arc::default()), ..launch }));
        Arc::new(Self { pool, at_first: OnceLock::new() })
    }
}

impl UserCode {
    pub fn new(program: Arc<Program>, callable: Callable, folder: PathBuf, served: Vec<Implementation>) -> Self {
        Self { program, callable, folder, served, code: Arc::default() }
    }

    /// As it was when this was first asked.
    pub fn at_first(&self) -> Code {
        let of_files = |(read, _): &(Read, _)| Code::of_files(&self.callable, &self.folder, &read.files, &read.folders);
        self.code.get_or_init(|| self.read_at_first().map_or(Code::with_key(Code::UNKNOWN), of_files)).clone()
    }

    /// It does not if some input has led to a further file, or if a file has been written since it was hashed.
    pub fn covers_what_ran(&self) -> bool {
        let so_far = self.program.pool.launch.opened.as_ref().and_then(|opened| opened.read_so_far());
        self.read_at_first().zip(so_far).is_some_and(|((first, stamp), so_far)| {
            so_far.files.is_subset(&first.files) && machine::stamp_of_files(&first.files) == *stamp
        })
    }

    fn read_at_first(&self) -> Option<&(Read, Hash)> {
        let stamped = |mut read: Read| {
            // A worker is given the file that a link leads to, and the link may come to lead elsewhere.
            if let Callable::C { file, .. } = &self.callable {
                read.files.extend(std::path::absolute(file));
            }
            let stamp = machine::stamp_of_files(&read.files);
            (read, stamp)
        };
        self.program.at_first.get_or_init(|| self.first_calls().map(stamped)).as_ref()
    }

    /// In a worker of their own, so that what else has been run makes no difference.
    fn first_calls(&self) -> Option<Read> {
        let opened = Arc::<OpenedFiles>::default();
        let pool = Arc::new(Pool::new(Launch { opened: Some(opened.clone()), ..self.program.pool.launch.clone() }));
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
