//! The Math API site. It turns specs and records into typed data for `templates/`, and mdBook builds the result.

mod brief_cells;
mod cells;
mod commands;
mod comparison;
mod contents;
mod details;
mod downloads;
mod environment;
mod findings;
mod function_page;
mod groups;
mod install;
mod known_targets;
mod libraries;
mod library_names;
mod library_pages;
mod library_tables;
mod machine_learning;
mod measured;
mod overview;
mod pages;
mod picker;
mod plot_sets;
mod proofs;
mod range_names;
mod side_by_side;
mod special_values;
mod speed_plot;
mod speed_summary;
mod summary;
mod table;
mod table_pages;
mod target_section;
mod timings;
mod type_section;
mod versions;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use include_dir::{Dir, include_dir};
use mdbook_driver::MDBook;
use rayon::prelude::*;

use self::contents::Contents;
use self::pages::Pages;
use super::templates::Templates;
use super::{Edition, Publishable, docs};
use model::catalog::Catalog;
use model::records::Store;
use model::support::interrupt::{self, Leftover};

static BOOK: Dir = include_dir!("$CARGO_MANIFEST_DIR/embedded/book");

/// The site is built aside, and put in place only once it is whole. Returns its folder: `out`, or a release's in it.
pub fn build(
    catalog: &Catalog,
    store: &Store,
    records: &Publishable,
    edition: &Edition,
    out: &Path,
) -> Result<PathBuf> {
    let scratch = interrupt::track(tempfile::tempdir, |folder| Leftover::Path(folder.path().to_owned()));
    // In this order, the folder is tracked until it is gone.
    let (_tracked, scratch) = scratch.map(|(folder, it)| (it, folder)).context("cannot make a temporary folder")?;
    BOOK.extract(&scratch)?;
    let releases = if edition.release.is_none() { install::releases(out) } else { Vec::new() };
    let templates = Arc::new(match catalog.project.as_ref().and_then(|project| project.templates.as_ref()) {
        Some(folder) => Templates::replaced_by(folder, docs::data_of_library(catalog, store, records)?)?,
        None => Templates::built_in(),
    });
    let pages = Pages::new(scratch.path(), templates.clone())?;
    write_pages(&Contents::new(catalog, store, edition, &templates, records)?, &releases, &pages)?;

    let mut config = mdbook_driver::config::Config::from_disk(scratch.path().join("book.toml"))?;
    config.book.title = Some(format!("{} Math API", edition.name));
    edition.address().map_or(Ok(()), |address| config.set("output.html.site-url", address))?;
    // A search for a function is to find its own page. The search would also show a library's name unescaped.
    for folder in ["others", "libraries"].into_iter().filter(|folder| pages.folder.join(folder).exists()) {
        config.set(format!("output.html.search.chapter.{folder}.enable"), false)?;
    }
    let book = MDBook::load_with_config(scratch.path(), config)?;
    book.build().context("mdBook could not build the site")?;
    let built = book.build_dir_for("html");
    pages.complete(&built)?;
    pages::defer_search_engine(&built)?;
    pages::shorten_assets(&built)?;
    match &edition.release {
        Some(release) => install::release(&built, out, release),
        None => install::install(&built, out).map(|()| out.to_owned()),
    }
}

fn write_pages(contents: &Contents, releases: &[String], pages: &Pages) -> Result<()> {
    let chapters = contents.functions().par_iter().map(|function| function_page::write(contents, function, pages));
    summary::write(contents, chapters.collect::<Result<_>>()?, pages)?;
    overview::write(contents, releases, pages)?;
    table_pages::write(contents, pages)?;
    library_pages::write(contents, pages)?;
    if let Some(survey) = &contents.survey {
        table_pages::write_comparisons(contents, pages)?;
        machine_learning::write(contents, pages)?;
        proofs::write(contents, &survey.proofs, pages)?;
        timings::write(contents, &survey.runs, pages)?;
    }
    downloads::write(contents, pages)
}
