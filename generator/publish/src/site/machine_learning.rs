//! The page for machine learning: activations and their gradients, by framework and type.

use anyhow::Result;
use itertools::Itertools;
use model::catalog::Function;
use model::number::Type;
use serde::Serialize;

use super::cells::Cells;
use super::comparison::heading;
use super::contents::Contents;
use super::libraries::Listed;
use super::pages::Pages;
use super::table::{Cell, Table};
use crate::view::{Inputs, Measure, View};

const BACKWARD: &str = "_backward";
/// The targets whose libraries it shows, beside our own.
const FRAMEWORKS: [&str; 6] = ["torch", "jax", "tensorflow", "onnxruntime", "onednn", "ggml"];
const TYPES: [Type; 4] = [Type::F32, Type::Bf16, Type::F16, Type::F64];

#[derive(Serialize)]
struct Page {
    sections: Vec<Section>,
}

#[derive(Serialize)]
struct Section {
    ty: Type,
    everyday: Table,
    tails: Table,
}

pub fn write(contents: &Contents, pages: &Pages) -> Result<()> {
    let cells = Cells { contents, root: "" };
    let is_framework = |library: &Listed| {
        contents
            .columns_of(library)
            .any(|of| of.target.optional.is_some_and(|it| FRAMEWORKS.contains(&it.name.as_str())))
    };
    let is_usual_tier = |library: &Listed| contents.library().tiers.first() == Some(&library.tier);
    let libraries = contents.libraries.iter().filter(|it| if it.is_own { is_usual_tier(it) } else { is_framework(it) });
    let libraries = libraries.sorted_by_key(|it| it.is_own).collect_vec();
    let pairs = contents.functions().iter().filter(|it| it.is_built_in).filter_map(|gradient| {
        Some([contents.catalog.function(gradient.name.strip_suffix(BACKWARD)?).ok()?, gradient])
    });
    let functions = pairs.flatten().collect_vec();

    let section = |ty: Type| {
        let is_measured =
            |it: &&Listed| functions.iter().any(|function| contents.evidence_of(function, ty, it).next().is_some());
        let shown = libraries.iter().copied().filter(is_measured).collect_vec();
        let table = |cell: &dyn Fn(&Function, &Listed) -> Cell| {
            let header = shown.iter().map(|library| heading(cells, Some(ty), library));
            let mut table = Table::with_cells("comparison", [Cell::text("Function")].into_iter().chain(header));
            functions
                .iter()
                .for_each(|it| table.row(cells.function(it), shown.iter().map(|library| cell(it, library))));
            table
        };
        Section {
            ty,
            everyday: table(&|function, library| with_absolute(cells, Inputs::Everyday, function, ty, library)),
            tails: table(&|function, library| with_absolute(cells, Inputs::Tails, function, ty, library)),
        }
    };
    pages.render("machine-learning.md", "machine-learning.md", &Page { sections: TYPES.map(section).into() })
}

/// Beside a zero or in a tail, a huge error in ULP may be a tiny one to a network.
fn with_absolute(cells: Cells, inputs: Inputs, function: &Function, ty: Type, library: &Listed) -> Cell {
    let all = cells.contents.evidence_of(function, ty, library).collect_vec();
    // In f16, a gradient may be subnormal wherever its everyday range ends.
    let tails = function.of(ty).tails.as_ref().filter(|_| inputs == Inputs::Tails);
    if tails.is_some_and(|tails| all.iter().any(|it| it.record().has_none_in(tails))) {
        return Cell::absent("no such input");
    }
    let [in_ulp, absolute] = [Measure::Ulp, Measure::Absolute].map(|measure| View { inputs, measure });
    let (cause, absolute) =
        (in_ulp.largest(all.iter().copied()).and_then(|it| it.cause()), absolute.largest(all.into_iter()));
    cells
        .brief_in(in_ulp, function, &[ty], library)
        .each(absolute.map(|it| it.text()), Cell::note)
        .each(cause, Cell::note)
}
