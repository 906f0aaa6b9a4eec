//! The process that loads a target and calls it.
//!
//! Its standard input is a socket. It first greets with a [`Reply`]. Then it reads the line `FUNCTION TYPE TIER ROWS`
//! and that many arguments, column after column. It sends a reply and, if that is `ok`, the results, and repeats. A
//! request for no rows asks whether the target has the function.

use std::collections::hash_map::{Entry, HashMap};
use std::fmt;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;

use anyhow::{Context, Error, Result, anyhow};
use itertools::Itertools;
use ulpwise::registry::{FUNCTIONS, Function};

use super::float_mode::FloatMode;
use super::{Columns, Evaluate, Lacks};
use crate::function::Tier;
use crate::number::{Shape, Type};

/// One function in one type and tier.
#[derive(Clone, Copy)]
pub struct Cell {
    pub function: &'static Function,
    pub ty: Type,
    pub tier: Tier,
}

/// Opens the cells of a target that has been loaded. An error is [`Lacks`] if the target has no such thing.
pub type Provider = Box<dyn Fn(Cell) -> Result<Box<dyn Evaluate>>>;

/// One line from a worker.
pub enum Reply {
    Ok(String),
    Lacks(String),
    Failed(String),
}

impl Cell {
    /// Its arguments and its results.
    pub fn columns(self, rows: usize) -> (Columns, Columns) {
        let columns = |columns| Columns::new(Shape::new(columns, self.ty), rows);
        (columns(self.function.signature.arguments), columns(self.function.signature.results))
    }

    fn parse(text: &str) -> Option<Self> {
        let (name, ty, tier) = text.split(' ').collect_tuple()?;
        let function = FUNCTIONS.iter().find(|function| function.name == name)?;
        Some(Self { function, ty: ty.parse().ok()?, tier: tier.parse().ok()? })
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {} {}", self.function.name, self.ty, self.tier)
    }
}

impl Reply {
    pub fn parse(line: &str) -> Option<Self> {
        let line = line.strip_suffix('\n')?;
        let (word, rest) = line.split_once(' ').unwrap_or((line, ""));
        match word {
            "ok" => Some(Self::Ok(rest.to_owned())),
            "lacks" => Some(Self::Lacks(rest.to_owned())),
            "failed" => Some(Self::Failed(rest.to_owned())),
            _ => None,
        }
    }

    pub fn into_result(self) -> Result<String> {
        match self {
            Self::Ok(text) => Ok(text),
            Self::Lacks(reason) => Err(Lacks(reason).into()),
            Self::Failed(cause) => Err(anyhow!(cause)),
        }
    }

    fn line_for(error: &Error) -> String {
        let word = if error.is::<Lacks>() { "lacks" } else { "failed" };
        format!("{word} {}\n", format!("{error:#}").lines().join(" "))
    }
}

/// `load` gives the greeting too.
pub fn serve(load: impl FnOnce() -> Result<(String, Provider)>) -> Result<()> {
    let socket = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    let (mut reader, mut socket) = (BufReader::new(&socket), &socket);
    let mode = FloatMode::current();
    let (greeting, provider) = match load() {
        Ok(loaded) => loaded,
        Err(error) => return Ok(socket.write_all(Reply::line_for(&error).as_bytes())?),
    };
    writeln!(socket, "ok {greeting}")?;

    let (mut opened, mut line) = (HashMap::new(), String::new());
    while reader.read_line(&mut line)? > 0 {
        let (name, rows) = line.trim_end().rsplit_once(' ').context("a bad request")?;
        let cell = Cell::parse(name).context("a bad request")?;
        let (mut arguments, mut results) = cell.columns(rows.parse()?);
        arguments.bytes_mut().into_iter().try_for_each(|column| reader.read_exact(column))?;
        let evaluator = match opened.entry(name.to_owned()) {
            Entry::Occupied(old) => Ok(old.into_mut()),
            Entry::Vacant(place) => provider(cell).map(|new| place.insert(new)),
        };
        let reply = match evaluator.and_then(|evaluator| mode.run(&**evaluator, &arguments, &mut results)) {
            Ok(()) => [&[b"ok\n".as_slice()], &results.bytes()[..]].concat().concat(),
            Err(error) => Reply::line_for(&error).into_bytes(),
        };
        socket.write_all(&reply)?;
        line.clear();
    }
    Ok(())
}
