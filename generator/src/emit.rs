//! `emit`: our kernels as GPU source.

use anyhow::{Result, bail, ensure};
use itertools::Itertools;
use serde_json::json;

use crate::output::{Status, print};
use crate::selection::Selection;
use builtin::emit::{self, Item};
use model::catalog::Language;

const SCOPE: &str = "There is GPU source in f32 and f64 for the functions that have a fast tier, for the activations and \
    C23's additions such as exp2m1, and for digamma and cexp. In f64, `nearest` has it only for exp, log, their other \
    bases and hypot";

pub fn emit(selection: &Selection, language: Language, json: bool) -> Result<Status> {
    let library = selection.workspace.catalog.main_library();

    if let Some(function) = selection.functions.iter().find(|function| !emit::has_source(function)) {
        bail!("`{}` has no GPU source. {SCOPE}", function.name);
    }
    let items = selection.implementations(library).filter_map(|(function, it)| Item::described(function, it));
    let items = items.collect_vec();
    ensure!(!items.is_empty(), "nothing with that type and tier has GPU source. {SCOPE}");
    let (source, names) = (emit::header(language, &items), items.iter().map(Item::name).collect_vec());
    print(json, &json!({ "language": language, "functions": names, "source": source }), || source.clone())
}
