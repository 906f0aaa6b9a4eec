//! A file of inputs, with one call on each line: plain numbers, or a table whose header names the arguments.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use csv::{ReaderBuilder, StringRecord, Trim};
use itertools::Itertools;
use rayon::prelude::*;

use super::{Row, Shape, Type};
use crate::support::files::{MEBIBYTE, Source};

const LARGEST_FILE: u64 = 256 * MEBIBYTE;
const MOST_LINES: usize = 10_000_000;
const LONGEST_LINE: usize = 10_000;
/// The lines that are held at once, to be read on every core.
const BATCH: usize = 1 << 14;
/// CORE-MATH's lists give the `errno` that a call is to set.
const ERROR_NUMBERS: [&str; 2] = ["ERANGE", "EDOM"];
const COMMENT_SIGNS: [&str; 2] = ["#", "//"];
/// The titles of a column of results. With several results, each has one, perhaps with a number after it.
const RESULT_TITLES: [&str; 3] = ["got", "result", "output"];

/// What a function's calls look like.
#[derive(Clone, Copy)]
pub struct Calls<'a> {
    /// Those of the arguments. If they head the columns, those may be in any order, and among others.
    pub names: &'a [String],
    pub arguments: Shape,
    /// `None` if a column of results is to be ignored.
    pub results: Option<Shape>,
}

#[derive(Default)]
pub struct List {
    pub inputs: Vec<Row>,
    /// One for each input, or none.
    pub results: Vec<Row>,
}

/// `-` is standard input.
pub fn open(path: &Path) -> Result<Source> {
    if path == "-" {
        Source::of_reader("standard input", std::io::stdin(), LARGEST_FILE)
    } else {
        Source::read(path, LARGEST_FILE)
    }
}

pub fn parse(source: &Source, calls: Calls) -> Result<List> {
    let lines = || source.text().split(['\n', '\r']).zip(1..);
    ensure!(lines().nth(MOST_LINES + 1).is_none(), "{} has more than the limit of {MOST_LINES} lines", source.name);
    if let Some((_, number)) = lines().find(|(line, _)| line.len() > LONGEST_LINE) {
        bail!("{}:{number}: a line has at most {LONGEST_LINE} characters", source.name);
    }
    let list = match Header::find(lines(), calls).map_err(|cause| anyhow!("{}:{cause}", source.name))? {
        Some((header, number)) => {
            // A comment is blanked, so that the lines keep their numbers and no quote in it opens a cell.
            let rows = lines().map(|(line, own)| if own <= number || header.is_comment(line) { "" } else { line });
            let text = rows.map(|line| header.as_csv(line)).join("\n");
            read(source, header.records(&text), |record| header.call(record.as_ref().map_err(|it| anyhow!("{it}"))?))?
        }
        None => {
            let rows = lines().map(|(line, number)| (without_comment(line), number));
            let rows = rows.filter(|(line, _)| words(line).next().is_some());
            read(source, rows, |line| Ok((plain_call(line, calls.arguments)?, None)))?
        }
    };
    ensure!(!list.inputs.is_empty(), "{} has no inputs", source.name);
    Ok(list)
}

/// Each row comes with the number of its line.
fn read<T: Sync>(
    source: &Source,
    rows: impl Iterator<Item = (T, usize)>,
    call: impl Fn(&T) -> Result<(Row, Option<Row>)> + Sync,
) -> Result<List> {
    let mut list = List::default();
    for batch in &rows.chunks(BATCH) {
        let blamed =
            |(row, number): &(T, usize)| call(row).map_err(|cause| anyhow!("{}:{number}: {cause:#}", source.name));
        for call in batch.collect_vec().par_iter().map(blamed).collect::<Vec<_>>() {
            let (input, result) = call?;
            list.inputs.push(input);
            list.results.extend(result);
        }
    }
    Ok(list)
}

struct Header<'a> {
    calls: Calls<'a>,
    /// `None` if there are only spaces between its titles.
    separator: Option<u8>,
    columns: usize,
    /// That of each argument.
    arguments: Vec<usize>,
    results: Vec<usize>,
}

impl<'a> Header<'a> {
    /// The last line before the numbers that names every argument, with its number. It may be a comment, as NumPy's
    /// `savetxt` writes it. An error starts with a line's number.
    fn find<'t>(lines: impl Iterator<Item = (&'t str, usize)>, calls: Calls<'a>) -> Result<Option<(Self, usize)>> {
        let mut found: Option<(Self, usize)> = None;
        for (line, number) in lines {
            let comment = COMMENT_SIGNS.iter().find_map(|sign| line.trim_start().strip_prefix(sign));
            let titles = comment.map_or(line, |it| it.trim_start_matches('#'));
            if let Some(header) = Self::of(titles, calls).with_context(|| number).map_err(|it| anyhow!("{it:#}"))? {
                found = Some((header, number));
                if comment.is_none() {
                    return Ok(found);
                }
            } else if comment.is_none() && words(line).next().is_some_and(|word| found.is_some() || is_number(word)) {
                // A sentence may well mention x and y.
                let count = words(without_comment(line)).count();
                let fits = |header: &Self| match header.separator {
                    Some(separator) => line.contains(char::from(separator)) || header.columns == count,
                    None => header.columns == count,
                };
                let respaced = |(header, number): (Self, _)| (Self { separator: separator_of(line), ..header }, number);
                return Ok(found.filter(|(header, _)| fits(header)).map(respaced));
            }
        }
        Ok(found)
    }

    fn of(line: &str, calls: Calls<'a>) -> Result<Option<Self>> {
        let line = without_comment(line.trim_start_matches('#'));
        let separator = separator_of(line);
        let titles = cells(line, separator);
        let place = |name: &String| titles.iter().positions(|it| it.eq_ignore_ascii_case(name)).exactly_one().ok();
        let Some(arguments) = calls.names.iter().map(place).collect() else { return Ok(None) };
        let is_result = |title: &str| {
            let word = title.trim_end_matches(|c: char| c.is_ascii_digit() || "_ ".contains(c));
            RESULT_TITLES.iter().any(|known| known.eq_ignore_ascii_case(word))
        };
        let results =
            titles.iter().positions(|title| is_result(title)).filter(|_| calls.results.is_some()).collect_vec();
        let (found, wanted) = (results.len(), calls.results.map_or(0, |shape| shape.len()));
        ensure!(found == 0 || found == wanted, "the function has {wanted} result(s), and the header has {found}");
        Ok(Some(Self { calls, separator, columns: titles.len(), arguments, results }))
    }

    /// A row may start with `#` too, in a column such as a bug's number.
    fn is_comment(&self, line: &str) -> bool {
        let Some(rest) = COMMENT_SIGNS.iter().find_map(|sign| line.trim_start().strip_prefix(sign)) else {
            return false;
        };
        let cells = cells(line, self.separator);
        // As a spreadsheet's `#N/A`, which must be refused.
        let is_error =
            rest.starts_with(|c: char| c.is_ascii_uppercase()) && cells[0].ends_with(['!', '?']) || cells[0] == "#N/A";
        let has_numbers = || cells.len() == self.columns && self.numbers().all(|&place| is_number(&cells[place]));
        !(is_error || has_numbers())
    }

    fn numbers(&self) -> impl Iterator<Item = &usize> {
        self.arguments.iter().chain(&self.results)
    }

    /// Spaces become commas. A comment ends the line, unless it may be part of a note.
    fn as_csv(&self, line: &str) -> String {
        let has_notes = self.numbers().count() < self.columns;
        match self.separator {
            None => cells(if line.starts_with('#') { line } else { without_comment(line) }, None)
                .iter()
                .map(|it| format!("\"{it}\""))
                .join(","),
            Some(_) if has_notes || line.starts_with('#') => line.to_owned(),
            Some(_) => without_comment(line).to_owned(),
        }
    }

    /// Each that is not blank, with the number of its line.
    fn records(&self, text: &str) -> impl Iterator<Item = (Result<StringRecord, &'static str>, usize)> {
        let records = reader(self.separator.unwrap_or(b',')).from_reader(text.as_bytes()).into_records().flatten();
        records.filter(|record| record.iter().any(|cell| !cell.is_empty())).map(|record| {
            let position = record.position().expect("a reader gives one");
            // The position is that of any blank lines before it.
            let rest = &text[position.byte() as usize..];
            let number = position.line() as usize + rest.bytes().take_while(|&byte| byte == b'\n').count();
            let is_open = || rest.bytes().filter(|&byte| byte == b'"').count() % 2 == 1;
            let has_taken_the_rest = record
                .iter()
                .next_back()
                .is_some_and(|last| last.contains('\n') && text.trim_end().ends_with(last) && is_open());
            (if has_taken_the_rest { Err("a quote is not closed") } else { Ok(record) }, number)
        })
    }

    fn call(&self, record: &StringRecord) -> Result<(Row, Option<Row>)> {
        let commented = record.iter().skip(self.columns - 1).position(|cell| without_comment(cell) != cell);
        let ends = record.iter().take(commented.map_or(usize::MAX, |place| self.columns + place));
        let extra = ends.skip(self.columns).filter(|cell| words(without_comment(cell)).next().is_some()).count();
        let (columns, found) = (self.columns, record.len().min(self.columns + extra));
        ensure!(found == columns, "the header has {columns} column(s), and this has {found}");
        let numbers = |what, shape: Shape, places: &[usize]| {
            if let Some(place) = places.iter().find(|&&place| record[place].is_empty()) {
                bail!("the cell in column {} is empty", place + 1);
            }
            let cells = places.iter().map(|&place| match without_comment(&record[place]).trim() {
                "" => &record[place],
                number => number,
            });
            shape.parse(what, cells)
        };
        let results = self.calls.results.filter(|_| !self.results.is_empty());
        let result = results.map(|shape| numbers("result", shape, &self.results)).transpose()?;
        Ok((numbers("number", self.calls.arguments, &self.arguments)?, result))
    }
}

fn reader(separator: u8) -> ReaderBuilder {
    let mut reader = ReaderBuilder::new();
    reader.delimiter(separator).has_headers(false).flexible(true).trim(Trim::All);
    reader
}

/// Of those outside quotes.
fn separator_of(line: &str) -> Option<u8> {
    [b';', b'\t', b','].into_iter().find(|&it| line.split('"').step_by(2).any(|part| part.contains(char::from(it))))
}

fn cells(line: &str, separator: Option<u8>) -> Vec<String> {
    let Some(separator) = separator.or(line.contains('"').then_some(b' ')) else {
        return words(line).map(String::from).collect();
    };
    let record = reader(separator).from_reader(line.trim().as_bytes()).into_records().flatten().next();
    record.iter().flatten().filter(|cell| separator != b' ' || !cell.is_empty()).map(String::from).collect()
}

fn is_number(word: &str) -> bool {
    Type::FLOATS.iter().any(|ty| ty.parse(word).is_ok())
}

fn without_comment(line: &str) -> &str {
    COMMENT_SIGNS.iter().fold(line, |line, sign| line.split(sign).next().unwrap_or_default())
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    let words = line.split(|c: char| c.is_whitespace() || ",;\"".contains(c));
    words.filter(|word| !word.is_empty() && !ERROR_NUMBERS.contains(word))
}

/// A line with nothing but the arguments, in their order.
fn plain_call(line: &str, shape: Shape) -> Result<Row> {
    let words = words(line).collect_vec();
    // `1,5;2` may be three numbers or two, and `1,5;` two or one. In quotes, `1,5` is one.
    let has_decimal_comma =
        |text: &str| text.as_bytes().windows(3).any(|it| matches!(it, [b'0'..=b'9', b',', b'0'..=b'9']));
    let is_ambiguous = line.contains([';', '\t']) || words.len() > shape.len();
    ensure!(
        !(line.split('"').skip(1).step_by(2).any(has_decimal_comma) || (has_decimal_comma(line) && is_ambiguous)),
        "expected {} number(s), found `{}`. A comma separates two numbers, so write decimals with a point",
        shape.len(),
        line.trim()
    );
    shape.parse("number", words)
}
