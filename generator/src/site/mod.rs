//! The Math API site. It reads specs and records, and never measures.

mod cells;
mod contents;
mod downloads;
mod example;
mod function_page;
mod heat_map;
mod html;
mod install;
mod overview;
mod plot;
mod speed;
mod svg;
mod tables;
mod type_section;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use handlebars::Handlebars;
use include_dir::{Dir, include_dir};
use itertools::Itertools;
use mdbook_driver::MDBook;
use rayon::prelude::*;
use serde::Serialize;
use serde_json::json;

use self::contents::Contents;
use crate::edition::Edition;
use crate::files;
use crate::function::Function;
use crate::record::Entry;
use crate::workspace::Workspace;

static BOOK: Dir = include_dir!("$CARGO_MANIFEST_DIR/embedded/book");
static TEMPLATES: Dir = include_dir!("$CARGO_MANIFEST_DIR/embedded/templates");

/// What a template puts between these is a comment to mdBook, which therefore neither parses nor indexes it. That
/// keeps figures out of the search index, and users' text out of its titles, which it shows unescaped.
const VERBATIM: [&str; 2] = ["<!--verbatim", "verbatim-->"];

/// The site is built aside, and put in place only once it is whole. Returns its folder: `out`, or a release's in it.
pub fn build(workspace: &Workspace, entries: &[Entry], edition: &Edition, out: &Path) -> Result<PathBuf> {
    let scratch = tempfile::tempdir().context("cannot make a temporary folder")?;
    BOOK.extract(&scratch)?;
    let releases = if edition.release.is_none() { install::releases(out) } else { Vec::new() };
    let pages = Pages::new(scratch.path().join("src"))?;
    write_pages(&Contents::new(workspace, edition, entries)?, &releases, &pages)?;

    let mut config = mdbook_driver::config::Config::from_disk(scratch.path().join("book.toml"))?;
    config.book.title = Some(format!("{} Math API", edition.name));
    edition.address().map_or(Ok(()), |address| config.set("output.html.site-url", address))?;
    if pages.folder.join("others").exists() {
        // A search for a function is to find its own page.
        config.set("output.html.search.chapter.others.enable", false)?;
    }
    let book = MDBook::load_with_config(scratch.path(), config)?;
    book.build().context("mdBook could not build the site")?;
    let built = book.build_dir_for("html");
    for page in files::find(&built, 2, "html")? {
        fs::write(&page, fs::read_to_string(&page)?.replace(VERBATIM[0], "").replace(VERBATIM[1], ""))?;
    }
    match &edition.release {
        Some(release) => install::release(&built, out, release),
        None => install::install(&built, out).map(|()| out.to_owned()),
    }
}

/// The book's source folder, and the templates that fill it.
struct Pages {
    templates: Handlebars<'static>,
    folder: PathBuf,
}

impl Pages {
    fn new(folder: PathBuf) -> Result<Self> {
        let mut templates = Handlebars::new();
        templates.set_strict_mode(true);
        templates.register_escape_fn(escape);
        for file in TEMPLATES.files().filter(|file| file.path().extension().is_some_and(|it| it == "hbs")) {
            let text = file.contents_utf8().context("templates are UTF-8")?;
            templates.register_template_string(&file.path().with_extension("").to_string_lossy(), text)?;
        }
        Ok(Self { templates, folder })
    }

    fn render(&self, path: &str, template: &str, data: &impl Serialize) -> Result<()> {
        self.write(path, self.templates.render(template, data)?)
    }

    fn write(&self, path: &str, contents: impl AsRef<[u8]>) -> Result<()> {
        let path = self.folder.join(path);
        fs::create_dir_all(path.parent().context("a file has a folder")?)?;
        fs::write(&path, contents).with_context(|| format!("cannot write {}", path.display()))
    }
}

fn write_pages(contents: &Contents, releases: &[String], pages: &Pages) -> Result<()> {
    contents.functions().par_iter().try_for_each(|function| function_page::write(contents, function, pages))?;
    overview::write(contents, releases, pages)?;
    tables::write(contents, pages)?;
    downloads::write(contents, pages)?;
    // A project's site explains its numbers, but is no manual of ulpwise.
    let mut manual = None;
    if !contents.is_project() {
        speed::write(contents, pages)?;
        manual = Some(fs::read_to_string(pages.folder.join("SUMMARY.md"))?);
    }
    let chapter = |it: &Function| json!({ "name": it.name(), "has_others": contents.has_other_libraries(it) });
    let families = contents
        .families()
        .map(|all| json!({ "name": all[0].family, "functions": all.iter().map(chapter).collect_vec() }));
    let summary = json!({
        "families": families.collect_vec(),
        "types": cells::FLOATS,
        "targets": contents.targets.iter().map(|target| &target.identity.name).collect_vec(),
        "manual": manual,
    });
    pages.render("SUMMARY.md", "SUMMARY.md", &summary)
}

/// Keeps text as text in HTML and in Markdown alike, by writing whatever either could take for markup as an entity.
pub fn escape(text: &str) -> String {
    html::escape_these(text, "&<>\"'\\`*_[]{}|~#!$@")
}
