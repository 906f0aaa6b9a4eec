//! Reading files with errors that name the place, and writing them whole or not at all.

use std::fmt::Display;
use std::fs::{self, File, Permissions};
use std::io::{Read, Write};
use std::ops::Range;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result, anyhow, ensure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use toml::Spanned;
use toml::de::DeTable;

use super::interrupt::{self, Leftover};
use super::names::with_suggestion;

pub const MEBIBYTE: u64 = 1 << 20;

/// A file's text, and the name to blame.
#[derive(Clone)]
pub struct Source {
    pub name: String,
    text: String,
}

impl Source {
    pub fn new(name: impl Display, text: &str) -> Self {
        Self { name: name.to_string(), text: text.trim_start_matches('\u{feff}').replace("\r\n", "\n") }
    }

    pub fn read(path: &Path, limit: u64) -> Result<Self> {
        let file = File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
        Self::of_reader(path.display(), file, limit)
    }

    pub fn of_reader(name: impl Display, reader: impl Read, limit: u64) -> Result<Self> {
        let mut bytes = Vec::new();
        reader.take(limit + 1).read_to_end(&mut bytes).with_context(|| format!("cannot read {name}"))?;
        ensure!(bytes.len() as u64 <= limit, "{name} is larger than the limit of {} MiB", limit / MEBIBYTE);
        let text = String::from_utf8(bytes).with_context(|| format!("{name} is not UTF-8 text: save it as UTF-8"))?;
        Ok(Self::new(name, &text))
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn toml<T: DeserializeOwned>(&self) -> Result<T> {
        self.toml_with(|root| T::deserialize(toml::Deserializer::from(root)))
    }

    /// For a reader that must look at the keys before it knows their types.
    pub fn toml_with<T>(&self, read: impl FnOnce(Spanned<DeTable>) -> Result<T, toml::de::Error>) -> Result<T> {
        let blame =
            |error: toml::de::Error| self.blame(error.span().unwrap_or_default(), with_suggestion(error.message()));
        DeTable::parse(&self.text).and_then(read).map_err(blame)
    }

    pub fn json<T: DeserializeOwned>(&self) -> Result<T> {
        serde_json::from_str(&self.text).map_err(|error| {
            let message = error.to_string();
            let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
            anyhow!("{}:{}:{}: {}", self.name, error.line(), error.column(), with_suggestion(cause))
        })
    }

    /// The key `format` of a JSON file.
    pub fn format(&self) -> Result<Option<u32>> {
        #[derive(Deserialize)]
        struct Version {
            format: Option<u32>,
        }
        Ok(self.json::<Version>()?.format)
    }

    /// A file of another format is not blamed for its keys.
    pub fn versioned_json<T: DeserializeOwned>(&self, wanted: u32) -> Result<T> {
        self.json_of_format(self.format()?, wanted)
    }

    /// The same, where its [`format`](Self::format) has been read.
    pub fn json_of_format<T: DeserializeOwned>(&self, found: Option<u32>, wanted: u32) -> Result<T> {
        match found.filter(|&format| format != wanted) {
            Some(format) => {
                Err(self
                    .blame_text("\"format\"", format!("it has format {format}, and this ulpgen reads format {wanted}")))
            }
            None => self.json(),
        }
    }

    pub fn blame(&self, span: Range<usize>, cause: impl Display) -> Error {
        anyhow!("{}: {cause:#}", self.place(span))
    }

    /// `FILE:LINE`.
    pub fn place(&self, span: Range<usize>) -> String {
        format!("{}:{}", self.name, 1 + self.text.bytes().take(span.start).filter(|&byte| byte == b'\n').count())
    }

    /// Blames the first line that holds `text`.
    pub fn blame_text(&self, text: &str, cause: impl Display) -> Error {
        let start = self.text.find(text).unwrap_or(0);
        self.blame(start..start, cause)
    }

    /// For an error in JSON that was first read as a value, and so has no place but by the name that it quotes.
    pub fn blame_json(&self, error: &serde_json::Error) -> Error {
        let cause = error.to_string();
        self.blame_text(cause.split(['`', '"']).nth(1).unwrap_or_default(), with_suggestion(&cause))
    }

    /// Converts a value, and blames its line if that fails.
    pub fn convert<'a, T, U>(&self, value: &'a Spanned<T>, convert: impl FnOnce(&'a T) -> Result<U>) -> Result<U> {
        convert(value.get_ref()).map_err(|error| self.blame(value.span(), error))
    }
}

/// The files with this extension at most `depth` folders down, sorted. A missing folder has none.
pub fn find(folder: &Path, depth: usize, extension: &str) -> Result<Vec<PathBuf>> {
    if !folder.try_exists().with_context(|| format!("cannot read {}", folder.display()))? {
        return Ok(Vec::new());
    }
    let entries = walkdir::WalkDir::new(folder).max_depth(depth).follow_links(true).sort_by_file_name();
    let hidden =
        |entry: &walkdir::DirEntry| entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".");
    let entries = entries.into_iter().filter_entry(|entry| !hidden(entry)).collect::<Result<Vec<_>, _>>()?;
    let paths = entries.into_iter().filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path);
    Ok(paths.filter(|path| path.extension().is_some_and(|found| found == extension)).collect())
}

/// Replaces a file in one step, so that a reader or a killed run never sees half of it. It keeps its permissions, and
/// a link to it stays a link.
pub fn write_whole(path: &Path, contents: &[u8]) -> Result<()> {
    let write = || -> Result<()> {
        if fs::read(path).is_ok_and(|old| old == contents) {
            return Ok(());
        }
        let path = &path.canonicalize().unwrap_or(path.to_owned());
        let folder = path.parent().context("it has no folder")?;
        fs::create_dir_all(folder)?;
        let create = || tempfile::Builder::new().permissions(Permissions::from_mode(0o666)).tempfile_in(folder);
        let (mut file, _tracked) = interrupt::track(create, |file| Leftover::Path(file.path().to_owned()))?;
        file.write_all(contents)?;
        path.metadata().map_or(Ok(()), |old| file.as_file().set_permissions(old.permissions()))?;
        file.persist(path)?;
        Ok(())
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// Holds a folder against other runs until it is dropped.
pub fn lock(folder: &Path) -> Result<File> {
    let lock = || {
        fs::create_dir_all(folder)?;
        let handle = File::open(folder)?;
        handle.lock().map(|()| handle)
    };
    lock().with_context(|| format!("cannot use the folder {}", folder.display()))
}

/// JSON with a line per entry, except that whatever holds no object stays on one line. It keeps diffs readable.
pub fn to_json(value: &impl Serialize) -> Result<String> {
    fn holds_object(value: &Value) -> bool {
        let is_or_holds = |inner: &Value| inner.is_object() || holds_object(inner);
        match value {
            Value::Array(items) => items.iter().any(is_or_holds),
            Value::Object(entries) => entries.values().any(is_or_holds),
            _ => false,
        }
    }

    /// What lies deeper than this stays on one line.
    const DEEPEST: usize = 3;

    fn lay_out(value: &Value, indent: &str) -> String {
        let inner = format!("{indent} ");
        let (open, lines, close): (_, Vec<_>, _) = match value {
            _ if indent.len() > DEEPEST => return value.to_string(),
            Value::Array(items) if holds_object(value) => {
                ('[', items.iter().map(|item| lay_out(item, &inner)).collect(), ']')
            }
            Value::Object(entries) if holds_object(value) => {
                let line = |(key, item): (&String, _)| format!("{}: {}", Value::from(&**key), lay_out(item, &inner));
                ('{', entries.iter().map(line).collect(), '}')
            }
            _ => return value.to_string(),
        };
        format!("{open}\n{inner}{}\n{indent}{close}", lines.join(&format!(",\n{inner}")))
    }

    Ok(lay_out(&serde_json::to_value(value)?, "") + "\n")
}
