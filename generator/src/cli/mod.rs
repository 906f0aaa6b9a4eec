//! The command line: it reads the flags, resolves them into lists of work for the modules below, and prints the
//! results.

mod arguments;
mod audit;
mod diff;
mod emit;
mod eval;
mod eval_list;
mod init;
mod list;
mod measure;
mod output;
mod pick;
mod prove;
mod publish;
mod publishable;
mod selection;
mod speed;
mod targets;
mod verdicts;
mod workspace;

use std::io::ErrorKind;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::Parser;

use self::arguments::{Cli, Command, Shared};
use self::output::Status;
use self::selection::Selection;
use self::workspace::{Workspace, cached_staleness};
use crate::number::Type;
use crate::records::proofs;
use crate::support::{interrupt, note};

pub fn main() -> ExitCode {
    let Cli { mut command, mut shared } = Cli::parse_from(std::env::args_os().map(arguments::shield_negative_number));
    if let (Command::Eval { function, arguments, .. }, [named]) = (&mut command, &shared.functions[..])
        && Type::F64.parse(function.trim()).is_ok()
        && *function != "nan"
    {
        // `eval --function NAME 1.5` has no function before its numbers.
        arguments.insert(0, std::mem::replace(function, named.clone()));
    }
    shared.functions = command.function().map_or(shared.functions, |name| vec![name.to_owned()]);
    let status = run(command, &shared).unwrap_or_else(|error| {
        // A reader such as `head` has seen enough.
        if error.downcast_ref::<std::io::Error>().is_none_or(|error| error.kind() != ErrorKind::BrokenPipe) {
            note!("error: {error:#}");
        }
        Status::Error
    });
    ExitCode::from(status as u8)
}

fn run(command: Command, flags: &Shared) -> Result<Status> {
    let is_built = cfg!(feature = "all-commands")
        || matches!(command, Command::Site(_) | Command::Prove { .. } | Command::Worker { .. });
    ensure!(
        is_built,
        "this ulpgen was built by `cargo site` or `cargo prove`, and has only those commands: use `cargo ulpgen`"
    );
    if !matches!(command, Command::Worker { .. }) {
        interrupt::clean_up_on_signals()?;
    }
    // These need no catalog, and must work beside a project file that cannot be read.
    match command {
        Command::Init => return init::init(flags),
        Command::Targets => return targets::list(flags),
        Command::Worker { width_of_result } => return targets::worker(flags, width_of_result),
        _ => {}
    }
    let mut workspace = Workspace::open(flags)?;
    if !matches!(command, Command::Eval { .. }) {
        workspace.add_inputs(&flags.types)?;
    }
    if matches!(command, Command::Generate { .. } | Command::Measure { .. }) && !workspace.catalog.is_project() {
        proofs::guide_searches(&workspace.data, &mut workspace.catalog.functions)?;
    }
    let (workspace, json) = (&workspace, flags.json);
    let selection = || Selection::new(workspace, flags);
    match command {
        Command::Generate { depth, site } => {
            let staleness = measure::staleness(&depth);
            let (_, status) = measure::measure(&selection()?, &depth, &staleness)?;
            publish::site(workspace, flags, &site, &staleness).map(|_| status)
        }
        Command::Measure { depth, shard: None } => {
            let (entries, status) = measure::measure(&selection()?, &depth, &measure::staleness(&depth))?;
            measure::print_entries(&entries, json).map(|()| status)
        }
        Command::Measure { depth, shard: Some(shard) } => measure::shard(&selection()?, &depth, shard, json),
        Command::Merge { places } => measure::merge(workspace, places, json),
        Command::Site(site) => publish::site(workspace, flags, &site, &cached_staleness()),
        Command::Cite(request) => publish::cite(&selection()?, &request, json),
        Command::Pick(request) => pick::pick(&selection()?, &request, json),
        Command::Check => audit::check(&selection()?, json),
        Command::Prove { changed_since } => prove::prove(&selection()?, changed_since.as_deref(), json),
        Command::Verify => audit::verify(&selection()?, json),
        Command::Diff(request) => diff::diff(&selection()?, &request, json),
        Command::Bench { lengths } => speed::bench(&selection()?, &lengths, json),
        Command::Eval { arguments, got, .. } => eval::eval(selection()?, &arguments, &got, json),
        Command::List => list::list(&selection()?, json),
        Command::Emit { language } => emit::emit(&selection()?, language, json),
        Command::Init | Command::Targets | Command::Worker { .. } => unreachable!("done above"),
    }
}
