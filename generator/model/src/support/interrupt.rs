//! Leaving no temporary file and no process behind when a run is interrupted.

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard};
use std::{fs, io, mem, ptr, thread};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

static LEFTOVERS: Mutex<Vec<Leftover>> = Mutex::new(Vec::new());

#[derive(Clone, PartialEq)]
pub enum Leftover {
    /// A file, or a folder with all that it holds.
    Path(PathBuf),
    ProcessGroup(u32),
}

/// Until it is dropped, an interruption removes its leftover.
pub struct Tracked(Leftover);

/// No interruption can come between making a thing and noting what it would leave behind.
pub fn track<T>(make: impl FnOnce() -> io::Result<T>, leftover: fn(&T) -> Leftover) -> io::Result<(T, Tracked)> {
    let mut all = leftovers();
    let made = make()?;
    all.push(leftover(&made));
    let tracked = Tracked(leftover(&made));
    Ok((made, tracked))
}

/// The process still ends by the signal, as a shell expects.
pub fn clean_up_on_signals() -> io::Result<()> {
    let mut signals = Signals::new([SIGHUP, SIGINT, SIGTERM].into_iter().filter(|&signal| !is_ignored(signal)))?;
    thread::spawn(move || {
        let Some(signal) = signals.forever().next() else { return };
        // It stays locked, so no other thread makes anything more.
        let all = leftovers();
        all.iter().for_each(Leftover::remove);
        let _ = signal_hook::low_level::emulate_default_handler(signal);
    });
    Ok(())
}

/// As `nohup` has it.
fn is_ignored(signal: i32) -> bool {
    // SAFETY: with no new action, `sigaction` only fills in the present one.
    unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        libc::sigaction(signal, ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}

fn leftovers() -> MutexGuard<'static, Vec<Leftover>> {
    LEFTOVERS.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
}

impl Leftover {
    pub fn remove(&self) {
        match self {
            // Other threads may still be writing there. A file in the folder's place stops them from making it again.
            Self::Path(path) if path.is_dir() => {
                let aside = path.with_added_extension("interrupted");
                let _ = fs::rename(path, &aside).and_then(|()| fs::write(path, ""));
                let _ = (fs::remove_dir_all(aside), fs::remove_dir_all(path), fs::remove_file(path));
            }
            Self::Path(path) => drop(fs::remove_file(path)),
            // SAFETY: a group has its leader's number, which no other process has until the leader is waited for.
            &Self::ProcessGroup(leader) => _ = unsafe { libc::killpg(leader as libc::pid_t, libc::SIGKILL) },
        }
    }
}

impl Drop for Tracked {
    fn drop(&mut self) {
        leftovers().retain(|it| *it != self.0);
    }
}
