//! A C function in someone's shared library. It runs in worker processes, so a crash or a hang costs only its own record.

use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::Mutex;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::{Columns, Evaluate};
use crate::number::Type;

/// How long loading the library, or one call, may take.
pub const PATIENCE: Duration = Duration::from_secs(5);

pub fn check_type(ty: Type) -> Result<()> {
    ensure!(
        matches!(ty, Type::F32 | Type::F64),
        "a C function takes float or double, so its type is f32 or f64, not {ty}"
    );
    Ok(())
}

pub struct LibraryFunction {
    path: PathBuf,
    symbol: String,
    function: &'static str,
    ty: Type,
    idle: Mutex<Vec<Worker>>,
}

impl LibraryFunction {
    pub fn new(path: &Path, symbol: &str, function: &'static str, ty: Type) -> Result<Self> {
        check_type(ty)?;
        // An absolute path keeps the loader from searching the system's folders for a bare file name.
        let path = path.canonicalize().with_context(|| format!("cannot find the library {}", path.display()))?;
        Ok(Self { path, symbol: symbol.to_owned(), function, ty, idle: Mutex::default() })
    }

    fn start(&self) -> Result<Worker> {
        let (socket, theirs) = UnixStream::pair()?;
        socket.set_read_timeout(Some(PATIENCE))?;
        // What the library prints must not end up in our JSON.
        let child = Command::new(std::env::current_exe()?)
            .args(["worker", self.function, self.ty.name(), "--", &self.symbol])
            .arg(&self.path)
            .stdin(OwnedFd::from(theirs))
            .stdout(io::stderr())
            .spawn()
            .context("cannot start a worker process")?;
        let mut worker = Worker { child, socket };
        let mut problem = String::new();
        match BufReader::new(&worker.socket).read_line(&mut problem) {
            Ok(1) => Ok(worker),
            Ok(2..) => bail!("{}", problem.trim_end()),
            silence => bail!("{} {} while loading", self.path.display(), worker.fate(silence.err())),
        }
    }

    /// After a batch has failed: finds the input to blame. A function that was only slow gets through.
    fn run_one_by_one(&self, arguments: &Columns, results: &mut Columns) -> Result<()> {
        let mut worker = self.start()?;
        arguments.one_by_one(results, |argument, result| {
            worker.call(argument, result).map_err(|error| {
                let (symbol, fate, input) = (&self.symbol, worker.fate(Some(error)), argument.row(0));
                anyhow!("`{symbol}` {fate} on the input {input} ({})", argument.shape.decimals(input))
            })
        })
    }
}

impl Evaluate for LibraryFunction {
    fn run(&self, arguments: &Columns, results: &mut Columns) -> Result<()> {
        let idle = self.idle.lock().expect("no panic holds it").pop();
        let mut worker = idle.map_or_else(|| self.start(), Ok)?;
        let Err(error) = worker.call(arguments, results) else {
            self.idle.lock().expect("no panic holds it").push(worker);
            return Ok(());
        };
        let (timed_out, fate) = (is_timeout(&error), worker.fate(Some(error)));
        self.run_one_by_one(arguments, results)?;
        ensure!(
            timed_out,
            "`{}` {fate}, but not again on the same inputs, which start at {}",
            self.symbol,
            arguments.row(0)
        );
        Ok(())
    }

    fn rest(&self) {
        self.idle.lock().expect("no panic holds it").clear();
    }
}

struct Worker {
    child: Child,
    socket: UnixStream,
}

impl Worker {
    fn call(&mut self, arguments: &Columns, results: &mut Columns) -> io::Result<()> {
        self.socket.write_all(&[&arguments.len().to_ne_bytes()[..], &arguments.bytes().concat()].concat())?;
        results.bytes_mut().into_iter().try_for_each(|column| self.socket.read_exact(column))
    }

    /// Ends it, and says why it stopped answering.
    fn fate(&mut self, error: Option<io::Error>) -> String {
        // A process that has died already keeps its own exit status.
        let status = self.child.kill().and_then(|()| self.child.wait());
        match status {
            _ if error.as_ref().is_some_and(is_timeout) => format!("hung for {} seconds", PATIENCE.as_secs()),
            Ok(status) => format!("crashed ({status})"),
            Err(_) => "crashed".to_owned(),
        }
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.fate(None);
    }
}

fn is_timeout(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut)
}
