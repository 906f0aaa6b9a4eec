//! The commands: each joins the modules that do the work to what is printed.

mod arguments;
mod catalog;
mod eval;
mod output;
mod records;
mod speed;
mod targets;

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::Parser;
use rayon::prelude::*;
use serde_json::json;

use self::arguments::{Cli, Command, Format, Shared};
use self::output::print;
use crate::subject::{Freshness, freshness_elsewhere};
use crate::workspace::{Selection, Workspace};
use crate::{check, project, site, verify};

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
        Command::Generate { depth, open } => {
            let workspace = open_workspace()?;
            let (_, status) = records::measure(&workspace, &selection, &depth)?;
            build_site(&workspace, shared, open).map(|_| status)
        }
        Command::Measure { depth, shard: None } => {
            let (entries, status) = records::measure(&open_workspace()?, &selection, &depth)?;
            records::print_entries(&entries, shared.json).map(|()| status)
        }
        Command::Measure { depth, shard: Some(shard) } => {
            records::measure_shard(&open_workspace()?, &selection, &depth, shard, shared.json)
        }
        Command::Merge { places } => records::merge(&open_workspace()?, places, shared.json),
        Command::Site { open } => build_site(&open_workspace()?, shared, open),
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

fn build_site(workspace: &Workspace, shared: &Shared, open: bool) -> Result<Status> {
    // A record of code that has since changed must not be published.
    let (entries, mut current) = (workspace.entries(&Selection::default())?, Vec::new());
    let states =
        entries.par_iter().map(|entry| freshness_elsewhere(workspace.function(&entry.function)?, &entry.record));
    for (state, entry) in states.collect::<Result<Vec<_>>>()?.into_iter().zip(entries) {
        match state {
            Freshness::Fresh => current.push(entry),
            // Its figures still hold for the ranges that it names. Beside a promise they would pass for the new ones.
            Freshness::SpecChanged if workspace.promise(&entry).is_none() => current.push(entry),
            _ => eprintln!("warning: left out the stale record of {entry}"),
        }
    }
    let default =
        workspace.project.as_ref().map_or(Path::new("target/site").into(), |project| project.folder.join("site"));
    let out: PathBuf = shared.out.clone().unwrap_or(default);
    site::build(workspace, &current, &out)?;
    let index = std::path::absolute(out.join("index.html"))?;
    if open {
        opener::open(&index).with_context(|| format!("cannot open {} in a browser", index.display()))?;
    }
    print(shared.json, &json!({ "site": index }), || format!("The site is at {}", index.display()))
}
