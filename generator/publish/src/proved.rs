//! The proofs that may be published, each with the largest errors that have been found under it.

use std::path::Path;

use anyhow::Result;

use super::words;
use model::catalog::{Catalog, Function, Tier};
use model::number::{Domain, Interval, Region, Type};

use model::records::Entry;
use model::records::proofs::{self, Found, Proof};
use model::support::note;

pub struct Proved<'a> {
    pub function: &'a Function,
    pub proof: Proof,
    found: Vec<Found>,
}

impl<'a> Proved<'a> {
    /// Those of these functions that are of the present kernels, and that no record refutes. Only ulpwise has any.
    pub fn all(catalog: &Catalog, functions: &'a [Function], data: &Path, entries: &[Entry]) -> Result<Vec<Self>> {
        let (stored, mut all) = (proofs::load(data)?, Vec::new());
        for function in functions {
            for proof in stored.iter().filter(|proof| proof.function == function.name) {
                let own = catalog.main_library().implementation(function.name, Type::F64, proof.tier);
                let (Some(kernel), found) = (own.and_then(|it| it.kernel), Found::all(proof, entries)) else {
                    continue;
                };
                if kernel.recording == Some(proof.kernel_hash) && found.iter().all(|it| it.refutes(proof).is_none()) {
                    all.push(Self { function, proof: proof.clone(), found });
                } else if kernel.code.is_some() {
                    let (name, tier) = (function.name, proof.tier);
                    note!(
                        "warning: left out the stale or false proof of {name} f64 {tier}: run `ulpgen prove --function {name}`"
                    );
                }
            }
        }
        Ok(all)
    }

    pub fn find<'s>(all: &'s [Self], function: &Function, ty: Type, tier: Tier) -> Option<&'s Self> {
        all.iter().find(|it| (it.proof.function, Type::F64, it.proof.tier) == (function.name, ty, tier))
    }

    /// For all its inputs. A proof of rounding tests has none.
    pub fn bound(&self) -> Option<f64> {
        self.proof.bound_on(self.proof.inputs)
    }

    /// The same, if those are all the finite numbers.
    pub fn bound_everywhere(&self) -> Option<f64> {
        self.bound().filter(|_| self.proof.covers_every_finite_input())
    }

    /// The finite part of a range, and its bound there.
    pub fn bound_in(&self, range: &Region) -> Option<(Interval, f64)> {
        let inputs = range.finite_part()?.axes[0];
        Some((inputs, self.proof.bound_on(inputs)?))
    }

    /// The largest error that is known among these inputs.
    pub fn found_in(&self, inputs: Interval) -> Option<f64> {
        let inside = self.found.iter().filter(|it| inputs.contains(Type::F64.ordinal(it.input[0])));
        inside.map(|it| it.ulp.0).reduce(f64::max)
    }

    pub fn region(&self, inputs: Interval) -> Region {
        self.function.every_input(Type::F64).with(0, inputs)
    }

    pub fn inputs(&self, inputs: Interval) -> String {
        words::inputs(self.function, &Domain::of(self.region(inputs)))
    }

    /// Its place on the function's page.
    pub fn anchor(&self) -> String {
        format!("{}-f64-proof", self.proof.tier)
    }
}
