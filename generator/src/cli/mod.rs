//! The commands: each joins the modules that do the work to what is printed.

mod arguments;
mod catalog;
mod eval;
mod output;
mod pick;
mod publish;
mod records;
mod speed;
mod targets;

use std::io::ErrorKind;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::Parser;
use itertools::Itertools;
use serde_json::json;

use self::arguments::{Cli, Command, Format, Shared};
use self::output::print;
use crate::function::Function;
use crate::number::Type;
use crate::workspace::{Selection, Workspace};
use crate::{check, project, verify};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Fine = 0,
    Broken = 1,
    Trouble = 2,
}

pub fn main() -> ExitCode {
    let Cli { command, shared } = Cli::parse_from(std::env::args_os().map(arguments::shield_negative_number));
    let status = run(command, &shared).unwrap_or_else(|error| {
        // A reader such as `head` has seen enough.
        if error.downcast_ref::<std::io::Error>().is_none_or(|error| error.kind() != ErrorKind::BrokenPipe) {
            eprintln!("error: {error:#}");
        }
        Status::Trouble
    });
    ExitCode::from(status as u8)
}

fn run(command: Command, shared: &Shared) -> Result<Status> {
    let project_file = shared.project.clone().unwrap_or(project::FILE_NAME.into());
    let has_project = shared.project.is_some() || (shared.library.is_none() && project_file.exists());
    let open_workspace = || Workspace::open(shared.data.as_deref(), has_project.then_some(&*project_file));
    let selection = shared.selection();
    match command {
        Command::Generate { depth, home, open } => {
            let workspace = open_workspace()?;
            let (_, status) = records::measure(&workspace, &selection, &depth)?;
            publish::site(&workspace, shared, &home, open).map(|_| status)
        }
        Command::Measure { depth, shard: None } => {
            let (entries, status) = records::measure(&open_workspace()?, &selection, &depth)?;
            records::print_entries(&entries, shared.json).map(|()| status)
        }
        Command::Measure { depth, shard: Some(shard) } => {
            records::measure_shard(&open_workspace()?, &selection, &depth, shard, shared.json)
        }
        Command::Merge { places } => records::merge(&open_workspace()?, places, shared.json),
        Command::Site { home, open } => publish::site(&open_workspace()?, shared, &home, open),
        Command::Cite(request) => publish::cite(&open_workspace()?, selection, &request, shared.json),
        Command::Pick(request) => pick::pick(&open_workspace()?, selection, &request, shared.json),
        Command::Check => records::print_report(&check::check(&open_workspace()?, &selection)?, shared.json),
        Command::Verify => records::print_report(&verify::verify(&open_workspace()?, &selection)?, shared.json),
        Command::Diff { old, new, speed, format } => {
            let format = if shared.json { Format::Json } else { format };
            let diff = if speed || Path::new(&old).is_file() { speed::diff } else { records::diff };
            diff(&open_workspace()?, &selection, &old, new.as_deref(), format)
        }
        Command::Bench { lengths } => speed::bench(&open_workspace()?, &selection, &lengths, shared.json),
        Command::Eval { function, arguments, got } => {
            let selection = Selection { functions: vec![function], ..selection };
            eval::eval(&open_workspace()?, selection, &arguments, &got, shared.json)
        }
        Command::List => catalog::list(&open_workspace()?, &selection, shared.json),
        Command::Targets => targets::list(shared),
        Command::Emit { language } => targets::emit(&open_workspace()?, &selection, language, shared.json),
        Command::Init => {
            project::init(&project_file)?;
            let advice =
                format!("Wrote {}. List your functions in it, then run `ulpgen generate`.", project_file.display());
            print(shared.json, &json!({ "project": project_file }), || advice)
        }
        Command::Worker => targets::worker(shared),
    }
}

/// For a command that is about one function in one type.
fn one_function<'a>(workspace: &'a Workspace, selection: &Selection, name: &str) -> Result<(&'a Function, Type)> {
    let function = workspace.function(name)?;
    let types = function.offers.iter().map(|offer| offer.ty).sorted().dedup().join(", ");
    let &ty =
        selection.types.iter().exactly_one().ok().with_context(|| format!("give one --type of these: {types}"))?;
    Ok((function, function.check_type(ty)?))
}
