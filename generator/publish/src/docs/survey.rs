//! What only ulpwise's own docs show: its timings, its proofs, and how many functions it has. It is no part of the schema.

use std::path::Path;

use anyhow::Result;
use itertools::Itertools;
use model::catalog::{Catalog, Function, Tier};
use model::number::Type;
use model::records::Entry;
use model::speed::cpu_names::common_name;
use model::speed::record::{self, Mode, Run};
use model::speed::score;
use serde_json::{Map, Value, json};

use crate::{Proved, words};

pub fn of_ulpwise(catalog: &Catalog, data: &Path, entries: &[Entry]) -> Result<Value> {
    let library = catalog.main_library();
    let own = || catalog.functions.iter().filter(|it| !library.implementations_of(it).is_empty());
    let [complex, integer] = [Function::is_complex, |it: &Function| !it.types().any(Type::is_float)]
        .map(|is| own().filter(|it| is(it)).count());

    let proofs = Proved::all(catalog, &catalog.functions, data, entries)?;
    let (everywhere, partly): (Vec<_>, Vec<_>) =
        proofs.iter().filter(|it| it.bound().is_some()).partition(|it| it.bound_everywhere().is_some());
    let partly = partly
        .iter()
        .map(|it| json!({ "name": it.function.name, "range": words::plain(&words::span(Type::F64, it.proof.inputs)) }));

    let runs = record::load(data, library.source)?;
    Ok(json!({
        "functions": { "real": own().count() - complex - integer, "complex": complex, "integer": integer },
        "proved": { "everywhere": everywhere.len(), "partly": partly.collect_vec() },
        "speed": runs.iter().map(|run| timings(catalog, run)).collect_vec(),
    }))
}

/// Each goal by type, with its worst function in any type and each function's ratio in the first, and where `accurate` is slower than a peer.
fn timings(catalog: &Catalog, run: &Run) -> Value {
    let goals = score::headlines(run).into_iter().into_group_map_by(|it| it.goal).into_iter().map(|(goal, all)| {
        let worst = all.iter().min_by(|a, b| a.worst_ratio.total_cmp(&b.worst_ratio));
        let by_type = all.iter().map(|it| (it.ty.to_string(), json!(it)));
        let each = all[0].ratios.iter().map(|(name, ratio)| (name.to_string(), json!(ratio)));
        let by_type = by_type.chain([("each".to_owned(), Value::from_iter(each))]);
        (goal.to_owned(), Value::from_iter(by_type.chain([("worst".to_owned(), json!(worst))])))
    });
    let cases = catalog.functions.iter().cartesian_product([Type::F32, Type::F64]);
    let losses = cases.filter_map(|(function, ty)| {
        Some((function.name, ty, score::speed_up(run.quoted(function.name, ty)?, Tier::Accurate)?))
    });
    let losses = losses.filter(|it| it.2 < 1.0).sorted_by(|a, b| a.2.total_cmp(&b.2));
    json!({
        "cpu": common_name(&run.cpu),
        "width": run.widest().map(Mode::title),
        "is_current": run.is_of(catalog.main_library().source),
        "goals": Map::from_iter(goals),
        "losses": losses.map(|(name, ty, ratio)| json!({ "name": name, "type": ty, "ratio": score::rounded_down(ratio) })).collect_vec(),
    })
}
