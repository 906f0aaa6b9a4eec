//! Finding every file that a worker opens, in any language and at any time.
//!
//! A seccomp filter has Linux report each `open` and `execve` of the worker and its children, and lets it go ahead.
//! Where that cannot be had, nothing is known of what a worker has read.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread;

/// The state of the system, and the loader's index, whose effect shows in the libraries that are opened.
const NO_CODE: [&str; 4] = ["/dev", "/etc/ld.so.cache", "/proc", "/sys"];

/// What all the workers of one pool have opened.
#[derive(Default)]
pub struct OpenedFiles(Mutex<Seen>);

#[derive(Default)]
struct Seen {
    /// For each path, the file that was there to be read when it was first opened.
    files: BTreeMap<PathBuf, Option<PathBuf>>,
    has_missed_some: bool,
}

/// The thread that started a worker lives until this is dropped, since Linux ends the worker with it.
pub type Parent = Sender<()>;

impl OpenedFiles {
    pub fn spawn(self: &Arc<Self>, mut command: Command) -> io::Result<(Child, Parent)> {
        let (opened, (started, child), (parent, ended)) = (self.clone(), mpsc::channel(), mpsc::channel::<()>());
        // A filter stays with its thread for good, so that is a new one.
        thread::spawn(move || {
            if seccomp::report_to(opened.clone()).is_err() {
                opened.seen().has_missed_some = true;
            }
            let child = command.spawn();
            drop(command);
            let _ = (started.send(child), ended.recv());
        });
        Ok((child.recv().map_err(io::Error::other)??, parent))
    }

    /// Those that the workers did not make themselves. `None` if there may be others.
    pub fn read_so_far(&self) -> Option<BTreeSet<PathBuf>> {
        let seen = self.seen();
        (!seen.has_missed_some).then(|| seen.files.values().flatten().cloned().collect())
    }

    fn add(&self, path: PathBuf, is_read: bool) {
        let is_input = is_read && !NO_CODE.iter().any(|start| path.starts_with(start));
        let file = source_of(&path).as_ref().unwrap_or(&path).canonicalize().ok();
        self.seen().files.entry(path).or_insert(file.filter(|file| is_input && file.is_file()));
    }

    fn seen(&self) -> MutexGuard<'_, Seen> {
        self.0.lock().expect("no panic holds it")
    }
}

/// Python's bytecode comes and goes, so its source stands for it.
fn source_of(bytecode: &Path) -> Option<PathBuf> {
    let cache = bytecode.parent().filter(|folder| folder.file_name() == Some(OsStr::new("__pycache__")))?;
    Some(cache.with_file_name(bytecode.file_prefix()?).with_added_extension("py")).filter(|it| it.is_file())
}

#[cfg(not(target_os = "linux"))]
mod seccomp {
    pub fn report_to(_: std::sync::Arc<super::OpenedFiles>) -> std::io::Result<()> {
        Err(std::io::ErrorKind::Unsupported.into())
    }
}

#[cfg(target_os = "linux")]
mod seccomp {
    use std::ffi::{CStr, OsStr};
    use std::fs::{self, File};
    use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
    use std::os::unix::ffi::OsStrExt;
    use std::os::unix::fs::FileExt;
    use std::path::PathBuf;
    use std::sync::{Arc, mpsc};
    use std::{io, mem, thread};

    use libc::*;

    use super::OpenedFiles;

    const CALLS: &[c_long] = &[
        #[cfg(target_arch = "x86_64")]
        SYS_open,
        SYS_execve,
        SYS_openat,
        SYS_openat2,
    ];

    /// Puts the filter on this thread, and so on every process that it starts.
    pub fn report_to(opened: Arc<OpenedFiles>) -> io::Result<()> {
        // Started first, so that it has no filter itself.
        let (sender, receiver) = mpsc::channel();
        thread::spawn(move || receiver.recv().map(|listener| listen(&listener, &opened)));

        let step = |code: u32, k: u32, jt: usize| sock_filter { code: code as u16, jt: jt as u8, jf: 0, k };
        let tests = CALLS.iter().zip(0..).map(|(&call, at)| step(BPF_JMP | BPF_JEQ, call as u32, CALLS.len() - at));
        let ends = [SECCOMP_RET_ALLOW, SECCOMP_RET_USER_NOTIF].map(|action| step(BPF_RET, action, 0));
        let mut steps: Vec<_> = [step(BPF_LD | BPF_W | BPF_ABS, 0, 0)].into_iter().chain(tests).chain(ends).collect();
        let program = sock_fprog { len: steps.len() as u16, filter: steps.as_mut_ptr() };
        // This flag came with Linux 5.7. An older one is refused, since before 5.5 it could not let a call go ahead.
        let flags = SECCOMP_FILTER_FLAG_NEW_LISTENER | SECCOMP_FILTER_FLAG_TSYNC_ESRCH | SECCOMP_FILTER_FLAG_SPEC_ALLOW;
        // SAFETY: the program outlives the call, which returns a new descriptor or -1.
        let listener = unsafe {
            prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
            match syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &program) {
                -1 => return Err(io::Error::last_os_error()),
                descriptor => OwnedFd::from_raw_fd(descriptor as c_int),
            }
        };
        sender.send(listener).map_err(io::Error::other)
    }

    /// Until nothing that has the filter is left.
    fn listen(listener: &OwnedFd, opened: &OpenedFiles) {
        let mut waiting = pollfd { fd: listener.as_raw_fd(), events: POLLIN, revents: 0 };
        // SAFETY: each call is given the structure that Linux defines for it, and that of a report is zeroed first.
        unsafe {
            while poll(&mut waiting, 1, -1) < 0 || waiting.revents & POLLIN != 0 {
                let mut call: seccomp_notif = mem::zeroed();
                if waiting.revents & POLLIN == 0 || ioctl(waiting.fd, SECCOMP_IOCTL_NOTIF_RECV, &mut call) != 0 {
                    continue;
                }
                match asked_for(&call) {
                    Some((path, is_read)) => opened.add(path, is_read),
                    None => opened.seen().has_missed_some = true,
                }
                let flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32;
                let answer = seccomp_notif_resp { id: call.id, val: 0, error: 0, flags };
                ioctl(waiting.fd, SECCOMP_IOCTL_NOTIF_SEND, &answer);
            }
        }
    }

    /// The path, and whether what the file holds can be read.
    fn asked_for(call: &seccomp_notif) -> Option<(PathBuf, bool)> {
        let [first, second, third, ..] = call.data.args;
        let (folder, name, flags) = match call.data.nr.into() {
            libc::SYS_execve => (AT_FDCWD, first, O_RDONLY),
            libc::SYS_openat => (first as c_int, second, third as c_int),
            libc::SYS_openat2 => (first as c_int, second, O_RDONLY),
            _ => (AT_FDCWD, first, second as c_int),
        };
        let (process, mut bytes) = (PathBuf::from(format!("/proc/{}", call.pid)), [0; PATH_MAX as usize]);
        File::open(process.join("mem")).ok()?.read_at(&mut bytes, name).ok()?;
        let name = OsStr::from_bytes(CStr::from_bytes_until_nul(&bytes).ok()?.to_bytes());
        let link = if folder == AT_FDCWD || bytes[0] == b'/' { "cwd".to_owned() } else { format!("fd/{folder}") };
        Some((fs::read_link(process.join(link)).ok()?.join(name), flags & (O_WRONLY | O_TRUNC) == 0))
    }
}
