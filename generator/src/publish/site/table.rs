//! Tables, as data for `templates/table.html`.

use std::fmt::Display;

use askama::Template;

use crate::records::Method;

/// The page's script sorts a column by the number that each cell starts with, if there is one.
#[derive(Clone, Default)]
pub struct Cell {
    /// What the cell starts with, if that is a link.
    link: Option<Link>,
    spans: Vec<Span>,
    /// Shown when the pointer is over it.
    title: Option<String>,
    class: Option<&'static str>,
    is_hidden: bool,
}

/// A sign beside a figure, which the key under the table explains.
#[derive(Clone, Copy)]
pub enum Mark {
    Method(Method),
    Normwise,
    RoundedFromF32,
    OneRange,
    WrongSpecials,
    Exceeded,
    /// In place of a figure.
    Lacks,
}

#[derive(Clone)]
struct Link {
    address: String,
    spans: Vec<Span>,
}

#[derive(Clone)]
enum Span {
    Text(String),
    Figure(String),
    /// Why there is no figure.
    Absent(&'static str),
    Method(Method),
    Proved,
    Mark(Mark),
    Note(String),
    Warning(String),
    Code(String),
    Anchor(String),
}

impl Cell {
    pub fn text(text: impl Display) -> Self {
        Self::default().then(text)
    }

    pub fn figure(figure: impl Display) -> Self {
        Self::default().with(Span::Figure(figure.to_string()))
    }

    pub fn absent(reason: &'static str) -> Self {
        Self::default().with(Span::Absent(reason))
    }

    /// Makes a link of all that it holds so far.
    pub fn link(self, address: impl Display) -> Self {
        Self { link: Some(Link { address: address.to_string(), spans: self.spans }), spans: Vec::new(), ..self }
    }

    pub fn then(self, text: impl Display) -> Self {
        self.with(Span::Text(text.to_string()))
    }

    pub fn badge(self, method: Method) -> Self {
        self.with(Span::Method(method))
    }

    /// The badge of a proof.
    pub fn proved(self) -> Self {
        self.with(Span::Proved)
    }

    pub fn mark(self, mark: Mark) -> Self {
        self.with(Span::Mark(mark))
    }

    pub fn note(self, text: impl Display) -> Self {
        self.with(Span::Note(text.to_string()))
    }

    pub fn warning(self, text: impl Display) -> Self {
        self.with(Span::Warning(text.to_string()))
    }

    pub fn code(self, text: impl Display) -> Self {
        self.with(Span::Code(text.to_string()))
    }

    /// A further place that a link can name.
    pub fn anchor(self, id: String) -> Self {
        self.with(Span::Anchor(id))
    }

    pub fn title(self, text: &str) -> Self {
        Self { title: (!text.is_empty()).then(|| text.to_owned()), ..self }
    }

    pub fn class(self, class: &'static str) -> Self {
        Self { class: Some(class), ..self }
    }

    /// The page's script can show it later.
    pub fn shown_if(self, is_shown: bool) -> Self {
        Self { is_hidden: !is_shown, ..self }
    }

    /// Applies `change` once for each value, of which there may be none.
    pub fn each<T>(self, values: impl IntoIterator<Item = T>, change: impl Fn(Self, T) -> Self) -> Self {
        values.into_iter().fold(self, change)
    }

    fn with(mut self, span: Span) -> Self {
        self.spans.push(span);
        self
    }
}

/// It shows as nothing if it has no row.
#[derive(Template)]
#[template(path = "table.html")]
pub struct Table {
    class: &'static str,
    header: Vec<Cell>,
    groups: Vec<RowGroup>,
}

#[derive(Default)]
struct RowGroup {
    /// Its anchor and its title.
    heading: Option<(String, String)>,
    /// The first cell of each is its header.
    rows: Vec<Vec<Cell>>,
}

impl Table {
    pub fn new<T: Display>(class: &'static str, header: impl IntoIterator<Item = T>) -> Self {
        Self::with_cells(class, header.into_iter().map(Cell::text))
    }

    pub fn with_cells(class: &'static str, header: impl IntoIterator<Item = Cell>) -> Self {
        Self { class, header: header.into_iter().collect(), groups: Vec::new() }
    }

    /// The rows that follow go under this heading.
    pub fn start_group(&mut self, title: &str) {
        self.groups.push(RowGroup { heading: Some((anchor_of(title), title.to_owned())), rows: Vec::new() });
    }

    pub fn row(&mut self, first: Cell, others: impl IntoIterator<Item = Cell>) {
        let mut group = self.groups.pop().unwrap_or_default();
        group.rows.push([first].into_iter().chain(others).collect());
        self.groups.push(group);
    }

    pub fn is_empty(&self) -> bool {
        self.groups.is_empty()
    }
}

/// A table under a heading.
pub struct Section {
    pub id: String,
    pub title: String,
    pub table: Table,
}

impl Section {
    pub fn new(title: &str, table: Table) -> Self {
        Self { id: anchor_of(title), title: title.to_owned(), table }
    }
}

/// The one that mdBook would give a heading.
pub fn anchor_of(title: &str) -> String {
    title.to_lowercase().replace(' ', "-").replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "")
}
