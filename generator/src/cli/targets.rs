//! `targets`, `emit` and `worker`: the commands about where a function runs.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use rayon::prelude::*;
use serde::Serialize;
use serde_json::json;

use super::Status;
use super::arguments::Shared;
use super::output::{Table, print};
use crate::emit::{self, Item, Language};
use crate::function::{Function, Offer, Tier};
use crate::target::connection::{self, Connection};
use crate::target::{Listed, Target, TargetName, library, listed, worker};
use crate::workspace::{Selection, Workspace};

#[derive(Serialize)]
struct Row {
    name: String,
    available: bool,
    description: String,
    enable: Option<String>,
    /// What its records are filed under on this machine.
    identity: Option<TargetName>,
    emulated: Option<String>,
    absent_because: Option<String>,
}

pub fn list(shared: &Shared) -> Result<Status> {
    let (data, options) = (data_folder(shared), shared.selection().options);
    let built_in = Target::ALL.map(|target| Row {
        name: target.to_string(),
        available: target.lacks().is_none(),
        description: match target {
            Target::Host => {
                format!("{}: {} and {}", target.description(), target.resolved(), target.identity(Tier::Platform).name)
            }
            _ => target.description().to_owned(),
        },
        enable: target.lacks().map(String::from),
        identity: target.lacks().is_none().then(|| target.identity(Tier::Accurate).name),
        emulated: None,
        absent_because: None,
    });
    let of_listed = |target: &Listed| {
        let (identity, error) = match Connection::open(target, data, &options) {
            Ok(connection) => (Some(connection.identity), None),
            Err(error) => (None, Some(format!("{error:#}"))),
        };
        Row {
            name: target.name().to_owned(),
            available: identity.is_some(),
            description: identity.as_ref().map_or(&target.description, |it| &it.description).clone(),
            enable: target.enable.clone().filter(|_| identity.is_none()),
            emulated: identity.as_ref().and_then(|it| it.emulated.clone()),
            identity: identity.map(|it| it.name),
            absent_because: error,
        }
    };
    let rows =
        built_in.into_iter().chain(listed::load(data)?.par_iter().map(of_listed).collect::<Vec<_>>()).collect_vec();
    let line = |row: &Row| {
        let emulated = row.emulated.iter().map(|emulator| format!(", under {emulator}")).join("");
        let enable = row.enable.iter().map(|remedy| format!(": {remedy}")).join("");
        let cause = row.absent_because.iter().map(|cause| format!(" ({cause})")).join("");
        let here = if row.available { "yes" } else { "no" };
        [row.name.clone(), here.to_owned(), format!("{}{emulated}{enable}{cause}", row.description)]
    };
    let table = Table { header: ["target", "here", "description"], rows: rows.iter().map(line).collect() };
    print(shared.json, &rows, || table.text())
}

pub fn emit(workspace: &Workspace, selection: &Selection, language: Language, json: bool) -> Result<Status> {
    let items = workspace.offers(selection)?.into_iter().filter_map(described).collect_vec();
    let missing = |name: &&String| {
        let named = workspace.function(name).map(|function| function.catalog.recorded_accurate);
        matches!(named, Ok(None))
    };
    let scope = "the accurate and fast tiers of the functions that have a fast tier, and cexp, in f32 and f64";
    if let Some(name) = selection.functions.iter().find(missing) {
        anyhow::bail!("`{name}` has no GPU source, which there is for {scope}");
    }
    ensure!(!items.is_empty(), "nothing with that type and tier has GPU source, which there is for {scope}");
    let (source, names) = (emit::header(language, &items), items.iter().map(Item::name).collect_vec());
    print(json, &json!({ "language": language, "functions": names, "source": source }), || source.clone())
}

/// With its spec's words, and its promise.
fn described((function, offer): (&Function, &Offer)) -> Option<Item> {
    let (mut item, domain) =
        (Item::new(function.catalog, offer.ty, offer.tier)?, function.domain_of(offer.ty, offer.tier));
    if function.arguments.len() == item.arguments.len() {
        item.arguments = function.arguments.clone();
    }
    let bounds = |name: &str, text: String| format!("{name} in [{}]", text.replace("..", ", "));
    let axes = item.arguments.iter().zip(&domain.arguments.axes).map(|(name, axis)| bounds(name, axis.text(offer.ty)));
    let range = axes.chain(domain.result.map(|result| bounds("a result", result.text(offer.ty)))).join(" and ");
    let range = if offer.tier == Tier::Fast { format!("for {range}") } else { "on every input".to_owned() };
    item.comment = vec![function.summary.clone(), format!("Its error is {}, {range}.", offer.promise.as_ref()?.bound)];
    Some(item)
}

pub fn worker(shared: &Shared) -> Result<Status> {
    let selection = shared.selection();
    worker::serve(|| {
        if let Some((path, symbol)) = &selection.library {
            return Ok((String::new(), library::load_symbol(path, symbol)?));
        }
        let targets = listed::load(data_folder(shared))?;
        let target = targets.iter().find(|target| selection.targets == [target.name()]).context("no such target")?;
        connection::load(target, &selection.options)
    })?;
    Ok(Status::Fine)
}

fn data_folder(shared: &Shared) -> &Path {
    shared.data.as_deref().unwrap_or(Path::new("data"))
}
