//! Whether the stored proofs are of the present kernels and hints, and above every error that has been found. It runs
//! neither Gappa nor Sollya.

use std::path::Path;

use anyhow::Result;
use itertools::Itertools;

use super::{Hints, Kernel};
use model::catalog::{Catalog, FunctionName, Tier};
use model::number::Type;
use model::records::Entry;
use model::records::proofs::{self, Found};

/// A message for each fault in the selected proofs. Outside a checkout there are no hints, and only the kernels count.
pub fn check_proofs(
    catalog: &Catalog,
    data: &Path,
    entries: &[Entry],
    is_selected: impl Fn(FunctionName, Tier) -> bool,
) -> Result<Vec<String>> {
    let (stored, all_hints, mut faults) = (proofs::load(data)?, Hints::all(catalog, data)?, Vec::new());
    for kernel in all_hints.iter().flat_map(|(&function, hints)| Kernel::all_of(function, hints)) {
        let has_proof = stored.iter().any(|it| (it.function, it.tier) == (kernel.function, kernel.tier));
        if is_selected(kernel.function, kernel.tier) && !has_proof {
            faults.push(format!("missing proof: {kernel}: run `ulpgen prove --function {}`", kernel.function));
        }
    }
    for proof in stored.iter().filter(|proof| is_selected(proof.function, proof.tier)) {
        let (function, tier) = (proof.function, proof.tier);
        let stale =
            |reason| format!("stale proof: {function} f64 {tier}: {reason}: run `ulpgen prove --function {function}`");
        let Some(kernel) = Kernel::new(function, tier).filter(|kernel| kernel.is_proved_by(proof)) else {
            faults.push(stale("its kernel has changed"));
            continue;
        };
        match all_hints.get(&function) {
            Some(hints) if !hints.are_followed_by(proof) => faults.push(stale("it is not what its hints now claim")),
            None if !all_hints.is_empty() => faults.push(stale("its hints are gone")),
            _ => {}
        }
        // A stale record counts too, if the kernel still gives its result.
        let found = Found::all(proof, entries).into_iter().filter(|it| kernel.gives(&it.input, it.result));
        let refuting = found.filter_map(|it| Some((it, it.refutes(proof)?)));
        faults.extend(refuting.max_by(|a, b| a.0.ulp.0.total_cmp(&b.0.ulp.0)).map(
            |(Found { input, ulp, .. }, bound)| {
                let input = input.iter().map(|&bits| Type::F64.decimal(bits)).join(", ");
                format!(
                    "false proof: {kernel}: it claims {bound} ULP at {input}, where an error of {ulp} has been found"
                )
            },
        ));
    }
    Ok(faults)
}
