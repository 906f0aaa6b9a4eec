//! One function's page: the answer and one plot first, and then the evidence in each type, folded.

use std::collections::BTreeMap;

use anyhow::Result;
use askama::Template;
use itertools::Itertools;

use super::cells::{self, Cells};
use super::comparison;
use super::contents::{Contents, UNSUPPORTED};
use super::example::Example;
use super::pages::Pages;
use super::proofs::{self, ProofSection};
use super::svg::Image;
use super::table::{Cell, Table};
use super::timings::{self, TextbookCost};
use super::type_section::TypeSection;
use crate::catalog::{Function, FunctionName, Implementation, TEXTBOOK, Tier};
use crate::number::Type;
use crate::publish::cite::{self, Citation};
use crate::publish::{promise_anchor, words};

#[derive(Template)]
#[template(path = "function.md")]
struct FunctionPage<'a> {
    library: &'a str,
    function: &'a Function,
    /// Its own names in a project.
    symbols: Vec<&'a str>,
    known_faults: Vec<String>,
    answer: Table,
    tiers_with_a_range: Vec<Tier>,
    grounds: Option<&'a str>,
    proofs: Option<ProofSection<'a>>,
    image: Option<&'a Image>,
    /// The other libraries that have it.
    libraries: Table,
    /// Those that do not.
    lacking: Vec<&'a str>,
    timings: Vec<timings::Link>,
    /// What its heading's anchor has been, if that is not its name.
    former_anchor: Option<String>,
    stale_anchors: Vec<String>,
    rust: Option<Example>,
    /// Present if the textbook's formula for it has been measured.
    textbook_costs: Option<Vec<TextbookCost<'a>>>,
    sections: &'a [TypeSection],
    specials: Table,
}

#[derive(Template)]
#[template(path = "others.md")]
struct OthersPage<'a> {
    name: FunctionName,
    former_anchor: Option<String>,
    sections: &'a [TypeSection],
}

pub fn write(contents: &Contents, function: &Function, pages: &Pages) -> Result<()> {
    let (name, library, cells) = (function.name, contents.library(), Cells { contents, root: "../" });
    let types = cells::columns(function).into_iter().filter(|ty| contents.catalog.types_of(function).contains(ty));
    let sections: Vec<_> = types.map(|ty| TypeSection::new(cells, function, ty, pages)).try_collect()?;
    let has_textbook_formula = contents.is_measured_by(function, |column| column.target.name().as_str() == TEXTBOOK);
    let mut specials = Table::new("plain", ["When", "Result"]);
    function.specials.iter().for_each(|row| specials.row(Cell::text(&row.when), [Cell::text(&row.result)]));

    let page = FunctionPage {
        library: &library.name,
        function,
        symbols: contents
            .catalog
            .own_implementations(function)
            .filter_map(|it| it.symbol.as_deref())
            .unique()
            .collect(),
        known_faults: contents
            .catalog
            .own_implementations(function)
            .flat_map(|it| known_faults(function, it))
            .collect(),
        answer: answer(cells, function),
        tiers_with_a_range: library.tiers_of(function).filter(|tier| tier.has_range()).collect(),
        grounds: function.rests_on.as_deref().filter(|_| !contents.catalog.is_project()),
        proofs: ProofSection::new(contents, function),
        image: sections.iter().find_map(TypeSection::lead_image),
        libraries: libraries(cells, function),
        lacking: lacking(cells, function),
        timings: timings::links(contents, function),
        former_anchor: former_anchor(name),
        stale_anchors: contents.stale_anchors(function),
        rust: Example::of(library, function)?,
        textbook_costs: has_textbook_formula.then(|| timings::textbook_costs(contents, function)),
        sections: &sections,
        specials,
    };
    pages.render(&format!("functions/{name}.md"), &page)?;
    if sections.iter().any(|section| section.others.is_some()) {
        pages.render(
            &format!("others/{name}.md"),
            &OthersPage { name, former_anchor: former_anchor(name), sections: &sections },
        )?;
    }
    pages.write(&format!("functions/{name}.citations.js"), citations(contents, function)?)
}

fn known_faults(function: &Function, implementation: &Implementation) -> impl Iterator<Item = String> {
    let Implementation { symbol, ty, promise, .. } = implementation;
    promise.iter().flat_map(|promise| &promise.known_faults).map(move |fault| {
        let inputs = fault.inputs.iter().map(|inputs| format!(", for {}", words::region(function, inputs))).join("");
        format!("{} in {ty}{inputs}: {}", symbol.as_deref().unwrap_or_default(), fault.reason)
    })
}

/// A row for each tier or variant, with its promise, range, largest error and proof in each type.
fn answer(cells: Cells, function: &Function) -> Table {
    let (contents, types) = (cells.contents, cells::columns(function));
    let mut table = Table::new("answer", [""].into_iter().chain(types.map(Type::name)));
    for (_, variant) in contents.own_variants(function) {
        let heading =
            |what: &str| variant.distinction.as_ref().map_or(Cell::text(what), |name| Cell::text(name).note(what));
        let promise = |ty| {
            let Some(implementation) = contents.own_in(function, ty, variant) else { return Cell::absent(UNSUPPORTED) };
            let Some(promise) = &implementation.promise else { return Cell::absent("no promise") };
            let cell = Cell::text(promise.bound).anchor(promise_anchor(implementation));
            cell.note(format!("for {}", words::inputs(function, &promise.domain)))
        };
        table.row(heading("promise"), types.map(promise));
        table.row(heading("largest error"), types.map(|ty| cells.own(function, ty, variant)));
        let proved = types.map(|ty| contents.proved(function, ty, variant.tier).map(proofs::summary));
        if proved.iter().any(Option::is_some) {
            table.row(heading("proof"), proved.map(Option::unwrap_or_default));
        }
    }
    table
}

/// Each with its largest error in any variant.
fn libraries(cells: Cells, function: &Function) -> Table {
    let (contents, types) = (cells.contents, cells::columns(function));
    let mut table = Table::new("comparison", ["Library"].into_iter().chain(types.map(Type::name)));
    for library in contents.libraries.iter().filter(|library| !library.is_own) {
        let variant = &library.whole();
        if contents
            .columns_of(variant)
            .any(|of| types.iter().any(|&ty| !contents.evidence(function, ty, of).is_empty()))
        {
            let figures = types.map(|ty| cells.brief(function, &[ty], library, variant));
            table.row(comparison::heading(cells, None, library, variant), figures);
        }
    }
    table
}

fn lacking<'a>(cells: Cells<'a>, function: &Function) -> Vec<&'a str> {
    let others = cells.contents.libraries.iter().filter(|library| !library.is_own);
    let lacking =
        others.filter(|library| function.types().all(|ty| cells.lacks(function, ty, library, &library.whole())));
    lacking.map(|library| &*library.name).collect()
}

/// As HTML. Released pages had the entity for an underscore in their heading's anchor, and links may name it.
fn former_anchor(name: FunctionName) -> Option<String> {
    name.contains('_').then(|| name.replace('_', "&amp;#95;"))
}

/// The page loads these only when someone asks for one. A script, unlike JSON, loads from a `file:` address too.
fn citations(contents: &Contents, function: &Function) -> Result<String> {
    let (edition, own) = (&contents.edition.seen_from_its_pages(), contents.catalog.own_implementations(function));
    let promises = own.filter_map(|it| Some((promise_anchor(it), cite::promise(edition, function, it)?)));
    let figures = contents.cells(function).flat_map(|(ty, column, _)| contents.evidence(function, ty, column));
    let proofs = contents.proofs.iter().filter(|it| it.function.name == function.name);
    let proofs = proofs.filter_map(|it| Some((it.anchor(), cite::proof(edition, it, it.proof.inputs)?)));
    let all =
        promises.chain(proofs).chain(figures.map(|evidence| (evidence.anchor(), cite::figure(edition, evidence))));
    let by_anchor: BTreeMap<_, _> =
        all.map(|(anchor, Citation { sentence, bibtex, .. })| (anchor, [sentence, bibtex])).collect();
    Ok(format!("window.citations = {};\n", serde_json::to_string(&by_anchor)?.replace('<', "\\u003c")))
}
