//! `site` and `cite`: what is published from the records.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use clap::{Args, ValueEnum};
use itertools::Itertools;
use serde_json::json;

use super::Status;
use super::arguments::Shared;
use super::output::print;
use crate::cite::{self, Citation};
use crate::edition::{Address, Edition, Release};
use crate::evidence::{self, Evidence, Scope};
use crate::function::{Function, Tier};
use crate::number::Type;
use crate::region::Region;
use crate::target::Target;
use crate::workspace::{Selection, Workspace};
use crate::{site, words};

#[derive(Args)]
pub struct Home {
    /// The address of the published site, for the links in citations
    #[arg(long)]
    url: Option<Address>,
    /// The release that the records are of. Its site is a folder of that name, which never changes
    #[arg(long, value_name = "NAME")]
    release: Option<Release>,
}

#[derive(Args)]
pub struct Request {
    #[arg(id = "name", value_name = "FUNCTION")]
    function: String,
    /// A named range, or the LO..HI of a stored figure [default: all that the tier is measured on]
    #[arg(long, allow_hyphen_values = true)]
    range: Option<String>,
    /// Cite the promise, and not a measurement
    #[arg(long, conflicts_with = "range")]
    promise: bool,
    #[arg(long, value_enum, ignore_case = true, default_value = "text")]
    format: Format,
    #[command(flatten)]
    home: Home,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    Text,
    Bibtex,
    Json,
}

impl Home {
    fn edition(&self, workspace: &Workspace) -> Edition {
        Edition::new(workspace, self.url.clone(), self.release.clone())
    }
}

pub fn site(workspace: &Workspace, shared: &Shared, home: &Home, open: bool) -> Result<Status> {
    let default =
        workspace.project.as_ref().map_or(Path::new("target/site").into(), |project| project.folder.join("site"));
    let entries = evidence::current(workspace, &Selection::default())?;
    let folder = site::build(workspace, &entries, &home.edition(workspace), shared.out.as_ref().unwrap_or(&default))?;
    let index = std::path::absolute(folder.join("index.html"))?;
    if open {
        opener::open(&index).with_context(|| format!("cannot open {} in a browser", index.display()))?;
    }
    print(shared.json, &json!({ "site": index }), || format!("The site is at {}", index.display()))
}

pub fn cite(workspace: &Workspace, selection: Selection, request: &Request, json: bool) -> Result<Status> {
    let (function, ty) = super::one_function(workspace, &selection, &request.function)?;
    ensure!(selection.tiers.len() <= 1 && selection.targets.len() <= 1, "cite takes one --tier and --target");
    let edition = request.home.edition(workspace);
    let citation = match request.promise {
        true => promise(&edition, function, ty, selection.tiers.first())?,
        false => {
            let selection = Selection { functions: vec![function.name().into()], ..selection };
            figure(workspace, &edition, function, &selection, request.range.as_deref().map(str::trim))?
        }
    };
    if edition.address().is_none() {
        eprintln!("warning: the link is relative, since the site's address is not known: give it with --url");
    }
    let text = if request.format == Format::Bibtex { &citation.bibtex } else { &citation.sentence };
    print(json || request.format == Format::Json, &citation, || text.clone())
}

fn promise(edition: &Edition, function: &Function, ty: Type, tier: Option<&Tier>) -> Result<Citation> {
    let offer = function.offers.iter().find(|offer| offer.ty == ty && tier.is_none_or(|&tier| offer.tier == tier));
    let citation = offer.and_then(|offer| cite::promise(edition, function, offer));
    let tier = tier.map_or(String::new(), |tier| format!("{tier} "));
    citation.with_context(|| format!("{} promises nothing of {tier}{} in {ty}", edition.name, function.name()))
}

fn figure(
    workspace: &Workspace,
    edition: &Edition,
    function: &Function,
    selection: &Selection,
    range: Option<&str>,
) -> Result<Citation> {
    let entries = evidence::current(workspace, selection)?;
    let (name, ty, data) = (function.name(), selection.types[0], workspace.data.display());
    // Without --tier, the first of the tiers that there are records of.
    let tier = entries.iter().map(|entry| entry.record.tier).min();
    let tier = tier.with_context(|| {
        format!(
            "{data} has no such record of {name} in {ty}: run `ulpgen measure --function {name}`, or cite --promise"
        )
    })?;
    let of_tier = entries.iter().filter(|entry| entry.record.tier == tier);
    let all: Vec<_> = of_tier.map(|entry| Evidence::of(function, entry)).flatten_ok().collect::<Result<_>>()?;

    let region = range.and_then(|text| Region::parse(function.argument_shape(ty), text).ok());
    let is_asked = |it: &&Evidence| {
        it.scope == range.map_or(Scope::Whole, Scope::Named) || Some(&it.covered.arguments) == region.as_ref()
    };
    // `accurate` has the same bits everywhere, so its strongest evidence serves. Other tiers are this machine's.
    let host = Target::Host.identity(tier).name;
    let preference = |it: &&Evidence| {
        let is_host = it.entry.target.name == host;
        (is_host && tier != Tier::Accurate, it.figures.method, it.figures.max_ulp.0.to_bits(), is_host)
    };
    let Some(chosen) = all.iter().filter(is_asked).max_by_key(preference) else {
        let ranges = all.iter().map(|it| match it.scope {
            Scope::Named(name) => format!("`{name}`"),
            _ => words::plain(&it.inputs()),
        });
        let (asked, ranges) = (range.unwrap_or("all inputs"), ranges.unique().join("; "));
        bail!("no figure of {tier} {name} in {ty} is for `{asked}`. There are figures for: {ranges}");
    };
    Ok(cite::figure(edition, chosen))
}
