//! Tables as HTML. Text is escaped as it goes into a cell, so no page has to remember to.

use std::fmt::{Display, Write};

use serde::Serialize;

use crate::record::Method;

/// For HTML and SVG.
pub fn escape(text: impl Display) -> String {
    escape_these(&text.to_string(), "&<>\"")
}

pub fn escape_these(text: &str, markup: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            // XML forbids most of them, even as entities.
            _ if c.is_control() => escaped.push(' '),
            _ if markup.contains(c) => write!(escaped, "&#{};", u32::from(c)).expect("a string takes any text"),
            _ => escaped.push(c),
        }
    }
    escaped
}

/// The page's script sorts a column by the number that each cell starts with, if there is one.
#[derive(Clone, Default)]
pub struct Cell {
    attributes: String,
    html: String,
}

impl Cell {
    pub fn text(text: impl Display) -> Self {
        Self { html: escape(text), ..Self::default() }
    }

    pub fn figure(figure: impl Display) -> Self {
        Self::default().with("<b>", figure, "</b>")
    }

    pub fn absent(text: &str) -> Self {
        Self::default().with("<i>", text, "</i>")
    }

    /// Makes a link of all that it holds so far.
    pub fn link(self, address: impl Display) -> Self {
        Self { html: format!("<a href=\"{}\">{}</a>", escape(address), self.html), ..self }
    }

    pub fn then(self, text: impl Display) -> Self {
        self.with("", text, "")
    }

    pub fn badge(self, method: Method) -> Self {
        self.with(&format!(" <span class=\"method {method}\">"), method, "</span>")
    }

    pub fn note(self, text: impl Display) -> Self {
        self.with(" <small>", text, "</small>")
    }

    pub fn warning(self, text: impl Display) -> Self {
        self.with(" <small class=\"wrong\">", text, "</small>")
    }

    pub fn code(self, text: impl Display) -> Self {
        self.with(" <code>", text, "</code>")
    }

    /// A further place that a link can name.
    pub fn anchor(self, id: &str) -> Self {
        self.with("<a id=\"", id, "\"></a>")
    }

    pub fn attribute(mut self, name: &str, value: impl Display) -> Self {
        self.attributes += &format!(" {name}=\"{}\"", escape(value));
        self
    }

    /// Applies `change` once for each value, of which there may be none.
    pub fn each<T>(self, values: impl IntoIterator<Item = T>, change: impl Fn(Self, T) -> Self) -> Self {
        values.into_iter().fold(self, change)
    }

    fn with(mut self, open: &str, text: impl Display, close: &str) -> Self {
        self.html += &[open, &escape(text), close].concat();
        self
    }

    fn tagged(&self, tag: &str) -> String {
        format!("<{tag}{}>{}</{tag}>", self.attributes, self.html)
    }
}

/// A template gets it as HTML, which is empty if there is no row. The first cell of a row is its header.
#[derive(Clone, Serialize)]
#[serde(into = "String")]
pub struct Table {
    class: &'static str,
    header: String,
    rows: String,
}

impl Table {
    pub fn new<T: Display>(class: &'static str, header: impl IntoIterator<Item = T>) -> Self {
        Self::with_cells(class, header.into_iter().map(Cell::text))
    }

    pub fn with_cells(class: &'static str, header: impl IntoIterator<Item = Cell>) -> Self {
        Self { class, header: header.into_iter().map(|cell| cell.tagged("th")).collect(), rows: String::new() }
    }

    pub fn row(&mut self, first: Cell, others: impl IntoIterator<Item = Cell>) {
        let others: String = others.into_iter().map(|cell| cell.tagged("td")).collect();
        self.rows += &format!("<tr>{}{others}</tr>\n", first.tagged("th"));
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }
}

impl From<Table> for String {
    fn from(Table { class, header, rows }: Table) -> Self {
        if rows.is_empty() {
            return rows;
        }
        format!(
            "<div class=\"table-wrapper {class}\"><table>\n<thead><tr>{header}</tr></thead>\n<tbody>\n{rows}</tbody></table></div>"
        )
    }
}

/// A table under a heading, for the template `sections`.
#[derive(Serialize)]
pub struct Section {
    id: String,
    title: String,
    table: Table,
}

impl Section {
    /// Its anchor is the one that mdBook would give that title.
    pub fn new(title: &str, table: Table) -> Self {
        let id = title.to_lowercase().replace(' ', "-").replace(|c: char| !c.is_alphanumeric() && c != '-', "");
        Self { id, title: title.to_owned(), table }
    }
}
