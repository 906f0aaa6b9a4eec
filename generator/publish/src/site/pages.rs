//! The folder of pages that mdBook is given, and the finished HTML that it gives back.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, Result};
use itertools::Itertools;
use rayon::prelude::*;
use serde::Serialize;

use crate::plot::Picture;
use crate::templates::Templates;
use model::support::files;

/// What a template puts between these is finished HTML. mdBook sees only a comment in its place, and so neither parses
/// nor indexes it. That keeps figures out of the search index, and users' text out of its titles, which it shows
/// unescaped.
const VERBATIM: [&str; 2] = ["<!--verbatim", "verbatim-->"];

pub struct Pages {
    pub folder: PathBuf,
    templates: Arc<Templates>,
    /// It has a file for each comment, by the number in that. Together they are too much to keep in memory.
    verbatim: PathBuf,
    blocks: AtomicUsize,
}

/// A picture as a page shows it.
#[derive(Serialize)]
pub struct Image {
    file: String,
    alt: String,
    width: i32,
    height: i32,
}

impl Pages {
    pub fn new(book: &Path, templates: Arc<Templates>) -> Result<Self> {
        let verbatim = book.join("verbatim");
        fs::create_dir(&verbatim)?;
        Ok(Self { folder: book.join("src"), templates, verbatim, blocks: AtomicUsize::new(0) })
    }

    pub fn render(&self, template: &str, path: &str, data: &impl Serialize) -> Result<()> {
        let set_aside = |html: &str| {
            let number = self.blocks.fetch_add(1, Ordering::Relaxed);
            fs::write(self.verbatim.join(number.to_string()), html).context("cannot write in the temporary folder")?;
            Ok(format!("{}{number}{}", VERBATIM[0], VERBATIM[1]))
        };
        self.write(path, replace_verbatim(&self.templates.render(template, data)?, set_aside)?)
    }

    /// `folder` is that of the page which shows it, and `finding` says in words what it shows.
    pub fn draw(&self, picture: &Picture, folder: &str, file: String, finding: &str) -> Result<Image> {
        self.render("plot.svg", &format!("{folder}{file}"), picture)?;
        Ok(Image { file, alt: format!("{}. {finding}", picture.title), width: picture.width, height: picture.height })
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) -> Result<()> {
        let mut file = self.create(path)?;
        file.write_all(contents.as_ref()).and_then(|()| file.flush()).with_context(|| format!("cannot write {path}"))
    }

    /// For a file that is too large to make in memory.
    pub fn create(&self, path: &str) -> Result<BufWriter<File>> {
        let path = self.folder.join(path);
        fs::create_dir_all(path.parent().context("a file has a folder")?)?;
        File::create(&path).map(BufWriter::new).with_context(|| format!("cannot write {}", path.display()))
    }

    /// Puts the verbatim HTML into the pages that mdBook has built.
    pub fn complete(self, built: &Path) -> Result<()> {
        let block = |number: &str| Ok(fs::read_to_string(self.verbatim.join(number.parse::<usize>()?.to_string()))?);
        files::find(built, 2, "html")?.par_iter().try_for_each(|page| {
            let whole = replace_verbatim(&fs::read_to_string(page)?, block);
            fs::write(page, whole?).with_context(|| format!("cannot write {}", page.display()))
        })
    }
}

/// Every page loads the scripts and styles, and their indentation and comments are some 35 kB of it.
pub fn shorten_assets(built: &Path) -> Result<()> {
    let is_comment = |line: &str| {
        line.starts_with("// ") || (line.starts_with("/* ") && line.find("*/") == Some(line.len() - "*/".len()))
    };
    [files::find(built, 2, "js")?, files::find(built, 2, "css")?].concat().iter().try_for_each(|asset| {
        let text = fs::read_to_string(asset)?;
        let lines = text.lines().map(str::trim_start).filter(|line| !line.is_empty() && !is_comment(line));
        fs::write(asset, lines.map(|line| with_short_sidebar(line) + "\n").collect::<String>())
            .with_context(|| format!("cannot write {}", asset.display()))
    })
}

/// mdBook loads its index at the first search, and the search engine with every page. This moves the engine to the index.
pub fn defer_search_engine(built: &Path) -> Result<()> {
    let scripts = files::find(built, 1, "js")?;
    let named = |start: &str| {
        let is_it = |path: &&PathBuf| path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(start));
        scripts.iter().find(is_it).with_context(|| format!("mdBook wrote no {start}*.js"))
    };
    let (engine, index) = (named("elasticlunr")?, named("searchindex")?);
    fs::write(index, [fs::read(engine)?, fs::read(index)?].join(&b'\n'))?;
    // Until then, the search asks only whether there is one.
    Ok(fs::write(engine, "window.elasticlunr = {};\n")?)
}

/// mdBook writes the sidebar as one string, of which most is the same few tags. No title in it has a bare `<`.
fn with_short_sidebar(line: &str) -> String {
    const TAGS: [&str; 3] = [
        r#"<li class="chapter-item "><span class="chapter-link-wrapper"><a href=""#,
        r#"</a><a class="chapter-fold-toggle"><div>❱</div></a></span><ol class="section">"#,
        "</a></span></li>",
    ];
    let Some(statement) = line.strip_suffix(';').filter(|it| it.starts_with("this.innerHTML = '<ol")) else {
        return line.to_owned();
    };
    let short = TAGS
        .iter()
        .zip(0..)
        .fold(statement.to_owned(), |text, (tags, place)| text.replace(tags, &format!("<{place}>")));
    format!("{short}.replace(/<(\\d)>/g, (_, place) => {TAGS:?}[place]);")
}

fn replace_verbatim(text: &str, replacement: impl Fn(&str) -> Result<String>) -> Result<String> {
    let mut pieces = text.split(VERBATIM[0]);
    let start = pieces.next().unwrap_or_default().to_owned();
    let mut replaced = pieces.map(|piece| {
        let (inside, rest) = piece.split_once(VERBATIM[1]).context("a template leaves a verbatim block open")?;
        anyhow::Ok(replacement(inside)? + rest)
    });
    replaced.fold_ok(start, |whole, piece| whole + &piece)
}
