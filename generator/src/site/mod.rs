//! The Math API site. It reads specs and records, and never measures.

mod function_page;
mod heat_map;
mod install;
mod overview;
mod plot;
mod words;

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use handlebars::Handlebars;
use include_dir::{Dir, include_dir};
use itertools::Itertools;
use mdbook_driver::MDBook;
use serde_json::json;

use crate::record::Entry;
use crate::workspace::Workspace;

static BOOK: Dir = include_dir!("$CARGO_MANIFEST_DIR/../book");
static TEMPLATES: Dir = include_dir!("$CARGO_MANIFEST_DIR/../templates");

/// The site is built aside, and put in `out` only once it is whole.
pub fn build(workspace: &Workspace, entries: &[Entry], out: &Path) -> Result<()> {
    let scratch = tempfile::tempdir().context("cannot make a temporary folder")?;
    BOOK.extract(&scratch)?;
    write_pages(workspace, entries, &scratch.path().join("src"))?;

    let mut config = mdbook_driver::config::Config::from_disk(scratch.path().join("book.toml"))?;
    if let Some(project) = &workspace.project {
        config.book.title = Some(format!("{} Math API", project.name));
    }
    let book = MDBook::load_with_config(scratch.path(), config)?;
    book.build().context("mdBook could not build the site")?;
    install::install(&book.build_dir_for("html"), out)
}

fn write_pages(workspace: &Workspace, entries: &[Entry], source: &Path) -> Result<()> {
    let mut templates = Handlebars::new();
    templates.set_strict_mode(true);
    templates.register_escape_fn(escape);
    for file in TEMPLATES.files().filter(|file| file.path().extension().is_some_and(|extension| extension == "hbs")) {
        // A blank line would end an HTML block, so a partial must not bring its last newline along.
        let text = file.contents_utf8().context("templates are UTF-8")?.trim_end();
        templates.register_template_string(&file.path().with_extension("").to_string_lossy(), text)?;
    }

    let functions = source.join("functions");
    fs::create_dir_all(&functions)?;
    for function in &workspace.functions {
        let own = entries.iter().filter(|entry| entry.function == function.name()).collect_vec();
        let page = function_page::page(workspace, function, &own, &functions)?;
        fs::write(functions.join(format!("{}.md", function.name())), templates.render("function.md", &page)?)?;
    }
    fs::write(source.join("index.md"), templates.render("overview.md", &overview::page(workspace, entries))?)?;

    let families = workspace.functions.chunk_by(|a, b| a.family == b.family);
    let families =
        families.map(|all| json!({ "name": all[0].family, "functions": all.iter().map(|it| it.name()).collect_vec() }));
    // A project's site explains its numbers, but is no manual of ulpwise.
    let manual = workspace.project.is_none().then(|| fs::read_to_string(source.join("SUMMARY.md"))).transpose()?;
    let summary = json!({ "families": families.collect_vec(), "manual": manual });
    Ok(fs::write(source.join("SUMMARY.md"), templates.render("SUMMARY.md", &summary)?)?)
}

/// Keeps text as text in HTML and in Markdown alike, by writing whatever either could take for markup as an entity.
pub fn escape(text: &str) -> String {
    let escaped = |c: char| match c {
        _ if c.is_control() || "&<>\"'\\`*_[]{}|~#!$@".contains(c) => format!("&#{};", u32::from(c)),
        _ => c.to_string(),
    };
    text.chars().map(escaped).collect()
}
