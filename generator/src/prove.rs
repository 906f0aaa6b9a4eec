//! `prove`: runs the proofs, and stores those that pass.

use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use indicatif::{HumanDuration, ProgressBar, ProgressStyle};
use itertools::Itertools;

use crate::arguments::TableFormat;
use crate::output::{Status, Table, print};
use crate::selection::Selection;
use builtin::prove::{Hints, Kernel, start_tools};
use model::catalog::Kernels;
use model::number::Type;
use model::records::proofs::{self, Proof, Theorem};
use model::support::note;

pub fn prove(selection: &Selection, changed_since: Option<&str>, json: bool) -> Result<Status> {
    let (catalog, data) = (&selection.workspace.catalog, &selection.workspace.data);
    let all_hints = Hints::all(catalog, data)?;
    ensure!(
        !all_hints.is_empty() && !catalog.is_project(),
        "only ulpwise's own kernels have proofs: run this in its checkout, where `src/kernels` is beside the data folder"
    );
    if let Some(function) = selection.functions.iter().find(|function| !all_hints.contains_key(&function.name)) {
        bail!("there is no {}.proof.toml. These functions have one: {}", function.name, all_hints.keys().join(", "));
    }
    let functions = selection.functions().filter(|function| all_hints.contains_key(&function.name));
    let mut kernels =
        functions.flat_map(|function| Kernel::all_of(function.name, &all_hints[&function.name])).collect_vec();
    kernels.retain(|kernel| selection.wants(Type::F64, kernel.tier));
    ensure!(
        !kernels.is_empty(),
        "nothing that is selected has a proof: only the tiers `accurate` and `nearest` do, in f64"
    );
    if let Some(revision) = changed_since {
        let old = proofs::load_at(revision, data)?;
        kernels.retain(|kernel| {
            !old.iter().any(|it| kernel.is_proved_by(it) && all_hints[&kernel.function].are_followed_by(it))
        });
    }

    let (tools, mut proved) = (start_tools()?, Vec::new());
    let style =
        ProgressStyle::with_template("{msg:32} {elapsed:>4} {wide_bar} {pos}/{len} cells").expect("it is valid");
    for (place, kernel) in kernels.iter().enumerate() {
        let (title, start) = (format!("[{}/{}] {kernel}", place + 1, kernels.len()), Instant::now());
        let progress = ProgressBar::new(0).with_style(style.clone()).with_message(title.clone());
        progress.enable_steady_tick(Duration::from_millis(500));
        let outcome = kernel.prove(&all_hints[&kernel.function], &tools, &progress);
        progress.finish_and_clear();
        match outcome {
            Ok(proof) => {
                proofs::store(data, &proof)?;
                note!("{title}: proved in {} cells, {:#}", progress.position(), HumanDuration(start.elapsed()));
                proved.push(proof);
            }
            Err(error) => note!("not proved: {error:#}"),
        }
    }
    // It names the kernel of each stored proof.
    if Kernels::path(data).exists() {
        builtin::describe(&catalog.functions, &proofs::load(data)?)?.store(data)?;
    }
    let table = Table { header: ["function", "tier", "proved", "inputs"], rows: proved.iter().map(row).collect() };
    let failed = kernels.len() - proved.len();
    let summary = format!("{} proof(s) passed, {failed} failed", proved.len());
    print(json, &proved, || table.above(summary, TableFormat::Text))?;
    Ok(if failed == 0 { Status::Success } else { Status::Failure })
}

fn row(proof: &Proof) -> [String; 4] {
    let what = match (&proof.theorem, proof.bound_on(proof.inputs)) {
        (Theorem::RoundingTests(count), _) => format!("the margins of {count} rounding test(s)"),
        (_, bound) => format!("at most {} ULP", bound.expect("the cases have no gap")),
    };
    let inputs = if proof.covers_every_finite_input() { "all finite".to_owned() } else { proof.inputs.text(Type::F64) };
    [proof.function.to_string(), proof.tier.to_string(), what, inputs]
}
