//! Finding every file that a worker opens, in any language and at any time.
//!
//! A seccomp filter has Linux report each `open`, `execve` and `connect` of the worker and its children, and lets it
//! go ahead. Nothing is known of a worker's code where that cannot be had, or if it may pass its calls to another process.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::io;
use std::os::unix::fs::FileTypeExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread;

/// The state of the system, and the loader's index, whose effect shows in the libraries that are opened.
const NO_CODE: [&str; 4] = ["/dev", "/etc/ld.so.cache", "/proc", "/sys"];

/// Each Java process reads those of the others.
const JAVA_COUNTERS: &str = "/hsperfdata_";
/// The C library asks this server for the names of users.
const NAME_SERVER: &str = "nscd/socket";

#[derive(Default)]
pub struct Read {
    /// By the paths that they were opened by. None is one that the workers made themselves.
    pub files: BTreeSet<PathBuf>,
    /// Those that were listed, or where a file was looked for in vain.
    pub folders: BTreeSet<PathBuf>,
}

/// What all the workers of one pool have opened.
#[derive(Default)]
pub struct OpenedFiles(Mutex<Seen>);

#[derive(Default)]
struct Seen {
    /// For each path, whether it was a file to be read when it was first opened.
    files: BTreeMap<PathBuf, bool>,
    folders: BTreeSet<PathBuf>,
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

    /// `None` if there may be others.
    pub fn read_so_far(&self) -> Option<Read> {
        let (seen, ulpgen) = (self.seen(), std::env::current_exe().and_then(|it| it.canonicalize()).ok());
        let files = seen.files.iter().filter(|&(path, &is_read)| is_read && path.canonicalize().ok() != ulpgen);
        (!seen.has_missed_some)
            .then(|| Read { files: files.map(|it| it.0.clone()).collect(), folders: seen.folders.clone() })
    }

    fn add(&self, path: PathBuf, is_read: bool) {
        let (path, mut seen) = (source_of(&path).unwrap_or(path), self.seen());
        let kind = path.metadata().map(|it| it.file_type());
        let is_serial_port = path.to_str().is_some_and(|it| it.starts_with("/dev/tty") && it != "/dev/tty");
        let is_state =
            NO_CODE.iter().any(|start| path.starts_with(start)) || path.to_string_lossy().contains(JAVA_COUNTERS);
        seen.has_missed_some |= is_serial_port || (!is_state && kind.as_ref().is_ok_and(|it| it.is_fifo()));
        let is_input = is_read && !is_state;
        match &kind {
            Ok(kind) if is_input && kind.is_dir() => seen.folders.extend([path.components().collect()]),
            Err(_) if is_input => seen.folders.extend(path.parent().map(Path::to_owned)),
            _ => {}
        }
        seen.files.entry(path).or_insert(is_input && kind.is_ok_and(|it| it.is_file()));
    }

    /// `socket` is the path of a local one.
    fn add_connection(&self, socket: Option<&Path>) {
        self.seen().has_missed_some |= socket.is_none_or(|it| it.exists() && !it.ends_with(NAME_SERVER));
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
        SYS_connect,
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
                    _ if c_long::from(call.data.nr) == SYS_connect => {
                        opened.add_connection(local_socket(&call).as_deref())
                    }
                    Some((path, is_read)) => opened.add(path, is_read),
                    None => opened.seen().has_missed_some = true,
                }
                let flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32;
                let answer = seccomp_notif_resp { id: call.id, val: 0, error: 0, flags };
                ioctl(waiting.fd, SECCOMP_IOCTL_NOTIF_SEND, &answer);
            }
        }
    }

    /// The path that it connects to, if it has one.
    fn local_socket(call: &seccomp_notif) -> Option<PathBuf> {
        let (process, mut address) = (PathBuf::from(format!("/proc/{}", call.pid)), [0; size_of::<sockaddr_un>() + 1]);
        let length = (call.data.args[2] as usize).min(size_of::<sockaddr_un>());
        File::open(process.join("mem")).ok()?.read_at(&mut address[..length], call.data.args[1]).ok()?;
        let (family, path) = address.split_first_chunk().filter(|_| address[2] != 0)?;
        let path = OsStr::from_bytes(CStr::from_bytes_until_nul(path).ok()?.to_bytes());
        (c_int::from(u16::from_ne_bytes(*family)) == AF_UNIX).then(|| process.join("cwd").join(path))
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
