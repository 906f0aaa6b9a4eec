//! One worker process, as ulpgen sees it.

use std::collections::HashSet;
use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail};

use super::opened_files::{OpenedFiles, Parent};
use super::protocol::{self, END, Greeting, Reply};
use super::{BATCH, Columns, Conditions, GPU_BATCH, Lacks, Layout};
use model::catalog::Implementation;
use model::support::interrupt::{self, Leftover, Tracked};
use model::support::machine;

/// How long loading a C library, or one call of it, may take.
const TIMEOUT: Duration = Duration::from_secs(5);
/// A greeting may list thousands of files.
const LONGEST_LINE: u64 = 1 << 24;

/// How to start one target's workers.
#[derive(Clone)]
pub struct Launch {
    /// What an error calls it.
    pub label: String,
    /// A program and its arguments.
    pub command: Vec<OsString>,
    /// Where it starts, if not here.
    pub folder: Option<PathBuf>,
    /// Our own workers answer on their standard input.
    pub answers_on_standard_output: bool,
    /// For starting, and for each function's first request, where a compiler may run.
    pub first_timeout: Duration,
    pub timeout: Duration,
    /// What a function is run on at its first request, which has no input.
    pub trial: &'static str,
    pub most_workers: usize,
    /// See [`super::Evaluate::batch`].
    pub batch: usize,
    /// Whether its workers serve one function, and so end when that is done with.
    pub is_brief: bool,
    /// Where to note the files that its workers open.
    pub opened: Option<Arc<OpenedFiles>>,
}

pub struct Worker {
    child: Child,
    status: Option<ExitStatus>,
    tracked: Option<Tracked>,
    _parent: Option<Parent>,
    socket: BufReader<UnixStream>,
    pub greeting: Greeting,
    /// The first requests that it has answered.
    opened: HashSet<String>,
}

/// How a call went wrong.
pub enum Fault {
    Lacks(Lacks),
    /// What the worker did, in words that go on from its name.
    Did {
        what: String,
        ending: Ending,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    /// It has said so in a proper reply, and waits for the next request.
    Reported,
    Timeout,
    Broken,
}

impl Launch {
    pub fn new(label: String, command: Vec<OsString>) -> Self {
        Self {
            label,
            command,
            folder: None,
            answers_on_standard_output: false,
            first_timeout: TIMEOUT,
            timeout: TIMEOUT,
            trial: "before its first input",
            most_workers: usize::MAX,
            batch: BATCH,
            is_brief: false,
            opened: None,
        }
    }

    /// ulpgen's own `worker` command.
    pub fn of_ulpgen(ulpgen: &Path, label: String, flags: impl IntoIterator<Item = OsString>) -> Self {
        Self::new(label, [ulpgen.into(), "worker".into()].into_iter().chain(flags).collect())
    }

    /// Each worker holds a context in the device's memory, and the device takes far longer to switch between those than
    /// to run a short batch.
    pub fn on_gpu(self) -> Self {
        Self { most_workers: 4, batch: GPU_BATCH, ..self }
    }

    pub fn start(&self) -> Result<Worker> {
        let (socket, theirs) = UnixStream::pair()?;
        // What a library prints must not end up in our JSON.
        let output: Stdio = if self.answers_on_standard_output {
            OwnedFd::from(theirs.try_clone()?).into()
        } else {
            io::stderr().into()
        };
        let mut command = Command::new(&self.command[0]);
        command.args(&self.command[1..]).stdin(OwnedFd::from(theirs)).stdout(output).process_group(0);
        if let Some(folder) = self.folder.as_ref().filter(|folder| folder.is_dir()) {
            command.current_dir(folder);
        }
        end_with_parent(&mut command);
        // The command goes too, since it holds the worker's end of the socket, which would never be seen to close.
        let spawn = move || match &self.opened {
            Some(opened) => opened.spawn(command).map(|(child, parent)| (child, Some(parent))),
            None => command.spawn().map(|child| (child, None)),
        };
        let started = interrupt::track(spawn, |(child, _)| Leftover::ProcessGroup(child.id()));
        let ((child, _parent), tracked) =
            started.with_context(|| format!("cannot start {}", self.command[0].display()))?;

        let (socket, (status, greeting, opened)) = (BufReader::new(socket), Default::default());
        let mut worker = Worker { child, status, tracked: Some(tracked), _parent, socket, greeting, opened };
        match worker.set_timeout(self.first_timeout).and_then(|()| worker.line()) {
            Ok(line) if self.answers_on_standard_output => {
                worker.greeting =
                    Greeting::parse(&String::from_utf8_lossy(&line)).with_context(|| self.label.clone())?
            }
            Ok(line) => worker.greeting = Greeting::parse(&String::from_utf8_lossy(&line))?,
            Err(error) => bail!("{} {} while loading", self.label, worker.fate(&error, self.first_timeout)),
        }
        worker.set_timeout(self.timeout)?;
        Ok(worker)
    }
}

/// A function that hangs would otherwise spin for ever once ulpgen has been killed.
fn end_with_parent(command: &mut Command) {
    #[cfg(target_os = "linux")]
    // SAFETY: `prctl` is a plain system call, which may be made between `fork` and `exec`.
    unsafe {
        command.pre_exec(|| {
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
            Ok(())
        });
    }
}

impl Worker {
    /// The programs and libraries that it has loaded, and the files that it names. `None` if that cannot be told.
    pub fn code_files(&self) -> Option<Vec<PathBuf>> {
        Some([machine::loaded_by(self.child.id())?, self.greeting.files.clone()].concat())
    }

    /// Makes a function's first request, which has no rows, unless that has been done.
    pub fn open(&mut self, launch: &Launch, wanted: &Implementation) -> Result<(), Fault> {
        let request = protocol::request(wanted, Layout::Long, Conditions::default(), 0);
        if !self.opened.contains(&request) {
            let (arguments, mut results) = Columns::for_calls(wanted, 0);
            // A socket's timeout can always be set.
            let _ = self.set_timeout(launch.first_timeout);
            self.call(launch.first_timeout, wanted, (Layout::Long, Conditions::default()), &arguments, &mut results)?;
            let _ = self.set_timeout(launch.timeout);
            self.opened.insert(request);
        }
        Ok(())
    }

    /// Returns the first row whose call changed the floating-point mode. `timeout` is the one in force.
    pub fn call(
        &mut self,
        timeout: Duration,
        wanted: &Implementation,
        (layout, conditions): (Layout, Conditions),
        arguments: &Columns,
        results: &mut Columns,
    ) -> Result<Option<usize>, Fault> {
        let did = |what: String| Fault::Did { what, ending: Ending::Broken };
        let mut request = protocol::request(wanted, layout, conditions, arguments.len()).into_bytes();
        arguments.bytes().into_iter().for_each(|column| request.extend_from_slice(column));
        let line = self.socket.get_mut().write_all(&request).and_then(|()| self.line());
        let ending = |error: &io::Error| if is_timeout(error) { Ending::Timeout } else { Ending::Broken };
        let line = line.map_err(|error| Fault::Did { what: self.fate(&error, timeout), ending: ending(&error) })?;
        let changed_row = match Reply::parse(&String::from_utf8_lossy(&line)) {
            Some(Reply::Ok(row)) => row.parse().ok().filter(|&row| row < arguments.len()),
            Some(Reply::Lacks(reason)) => return Err(Fault::Lacks(Lacks(reason))),
            Some(Reply::Failed(cause)) => {
                return Err(Fault::Did { what: format!("failed ({cause})"), ending: Ending::Reported });
            }
            None => return Err(did(format!("printed {} in place of a reply", protocol::quoted(&line)))),
        };
        let mut end = [0; END.len()];
        let received = results.bytes_mut().into_iter().try_for_each(|column| self.socket.read_exact(column));
        if let Err(error) = received.and_then(|()| self.socket.read_exact(&mut end)) {
            return Err(did(format!("sent a reply that was too short, and then {}", self.fate(&error, timeout))));
        }
        if end != *END {
            return Err(did("sent stray output among its results, or the wrong number of them".to_owned()));
        }
        Ok(changed_row)
    }

    fn set_timeout(&self, timeout: Duration) -> io::Result<()> {
        self.socket.get_ref().set_read_timeout(Some(timeout))?;
        self.socket.get_ref().set_write_timeout(Some(timeout))
    }

    fn line(&mut self) -> io::Result<Vec<u8>> {
        let mut line = Vec::new();
        let outcome = self.socket.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line);
        // Part of a line says more than how it was cut off.
        if line.is_empty() { Err(outcome.err().unwrap_or(ErrorKind::UnexpectedEof.into())) } else { Ok(line) }
    }

    /// Ends it, and says why it stopped answering.
    fn fate(&mut self, error: &io::Error, timeout: Duration) -> String {
        match self.end() {
            _ if is_timeout(error) => format!("hung for {} seconds", timeout.as_secs()),
            Some(status) if status.success() => "exited".to_owned(),
            Some(status) => format!("crashed ({status})"),
            None => "crashed".to_owned(),
        }
    }

    /// With any process that it has started. One that has died already keeps its own exit status.
    fn end(&mut self) -> Option<ExitStatus> {
        if self.status.is_none() {
            Leftover::ProcessGroup(self.child.id()).remove();
            self.tracked = None;
            self.status = self.child.kill().and_then(|()| self.child.wait()).ok();
        }
        self.status
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.end();
    }
}

fn is_timeout(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut)
}
