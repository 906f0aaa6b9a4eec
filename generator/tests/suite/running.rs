//! A run survives a broken terminal, a damaged file and an unruly library, and leaves nothing behind when it is killed.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::support::{Folder, Run};

#[test]
fn standard_error_may_be_full_or_closed() {
    let (reader, closed) = std::io::pipe().unwrap();
    drop(reader);
    let full = File::create("/dev/full").ok().filter(|_| cfg!(target_os = "linux")).map(Stdio::from);
    for stderr in full.into_iter().chain([closed.into()]) {
        let folder = Folder::new();
        let mut command = folder.command("measure --function exp --type f16");
        assert_eq!(command.stderr(stderr).output().unwrap().status.code(), Some(0));
        assert!(folder.path("data/results/scalar/exp.json").exists());
    }
}

fn eventually(is_so: impl Fn() -> bool) -> bool {
    let start = Instant::now();
    while !is_so() && start.elapsed() < Duration::from_secs(60) {
        std::thread::sleep(Duration::from_millis(10));
    }
    is_so()
}

#[test]
fn a_hung_worker_ends_when_ulpgen_is_killed() {
    let folder = Folder::new();
    // The lock lasts for as long as the process.
    let hang = "flock(open(\"lock\", O_RDONLY), LOCK_EX); for (volatile int spin = 1; spin;);";
    folder.compile(
        "libhang.so",
        &format!("#include <fcntl.h>\n#include <sys/file.h>\nfloat hang(float x) {{ {hang} return x; }}"),
    );
    folder.write("lock", "");
    let is_free = || File::open(folder.path("lock")).unwrap().try_lock().is_ok();
    let mut ulpgen = folder.command("eval exp 1 --type f32 --library libhang.so --symbol hang").spawn().unwrap();
    assert!(eventually(|| !is_free()));
    ulpgen.kill().and_then(|()| ulpgen.wait()).unwrap();
    assert!(eventually(is_free));
}

fn interrupt(mut ulpgen: Child) {
    Run::of(Command::new("sh").arg("-c").arg(format!("kill -INT {}", ulpgen.id()))).expect(0, "");
    assert_eq!(ulpgen.wait().unwrap().signal(), Some(libc::SIGINT));
}

/// A shell starts its background jobs with SIGINT ignored, which they pass on.
fn spawn(mut command: Command) -> Child {
    // SAFETY: `signal` may be called between `fork` and `exec`.
    unsafe { command.pre_exec(|| Ok(_ = libc::signal(libc::SIGINT, libc::SIG_DFL))) }.spawn().unwrap()
}

#[test]
fn an_interruption_ends_the_children_of_a_command() {
    let folder = Folder::new();
    folder.write("serve", "flock lock sleep 1000 &\nwait");
    folder.write("lock", "");
    let is_free = || File::open(folder.path("lock")).unwrap().try_lock().is_ok();
    let mut command = folder.command("measure --function exp --type f32 --command");
    command.arg("sh serve");
    let ulpgen = spawn(command);
    assert!(eventually(|| !is_free()));
    interrupt(ulpgen);
    assert!(eventually(is_free));
}

#[test]
fn an_interruption_leaves_no_temporary_file() {
    let folder = Folder::new();
    fs::create_dir(folder.path("tmp")).unwrap();
    let mut command = folder.command("site --out out");
    command.env("TMPDIR", folder.path("tmp"));
    let ulpgen = spawn(command);
    let entries = || fs::read_dir(folder.path("tmp")).unwrap().flatten();
    assert!(eventually(|| entries().any(|scratch| scratch.path().join("src/functions").exists())));
    interrupt(ulpgen);
    assert_eq!(entries().count(), 0);
}

#[test]
fn a_slow_formula_shows_its_progress() {
    let folder = Folder::with_exp("x");
    let mut command =
        folder.command("measure --function f --type f32 --library libmine.so --symbol my_exp --effort full");
    command.args(["--oracle", "y0(x / 3) + erfinv(sin(x))"]).stderr(Stdio::piped());
    let mut ulpgen = spawn(command);
    let first = BufReader::new(ulpgen.stderr.take().unwrap()).lines().next().unwrap().unwrap();
    interrupt(ulpgen);
    assert!(first.starts_with("f f32: running (") && first.ends_with(" values of the formula)"), "{first}");
}

#[test]
fn a_truncated_record_costs_only_its_own_function() {
    let (folder, file) = (Folder::new(), "data/results/scalar/exp.json");
    let measure = |rest: &str| folder.run(&format!("measure --type f16 --target scalar --function {rest}"));
    measure("exp").expect(0, "");
    let sound = folder.read(file);
    folder.write(file, &sound[..500]);

    measure("log").expect(0, file);
    measure("exp,tanh").expect(2, file).expect(2, "--force");
    assert!(folder.path("data/results/scalar/tanh.json").exists() && folder.read(file) == sound[..500]);
    folder.run("check").expect(2, file);

    for copy in ["damaged-1", "damaged-2"] {
        folder.write(file, &sound[..500]);
        measure("exp --force").expect(0, copy);
        assert_eq!((folder.read(file), &*folder.read(&format!("{file}.{copy}"))), (sound.clone(), &sound[..500]));
    }
    assert_eq!(fs::read_dir(folder.path("data/results/scalar")).unwrap().count(), 5);
}

#[test]
fn a_changed_rounding_mode_is_restored_and_reported() {
    let folder = Folder::new();
    // One call sets the mode and a later one sets it back, so the end of a batch shows nothing.
    let source = "#include <fenv.h>\n#include <math.h>\nfloat unruly(float x) { volatile float y = exp(x); \
                  if (x == 1.0001f) fesetround(FE_UPWARD); if (x == 1.0002f) fesetround(FE_TONEAREST); return y; }";
    folder.compile("libmode.so", source);
    let flags = "--library libmode.so --symbol unruly --type f32";
    let found = folder.json(&format!("measure --function exp {flags} --range 1..1.0003"));
    let mode = found[0]["properties"].as_array().unwrap().last().unwrap();
    assert_eq!((&found[0]["misrounded"], &mode["counter_example"][0]), (&0.into(), &"0x3f800347".into()));
    folder.run(&format!("eval exp 1.0001 {flags}")).expect(0, "changed the floating-point mode");
    assert!(!folder.run(&format!("eval exp 1 {flags}")).stderr.contains("mode"));
}
