//! ulpwise as the other crates see it: a description, and the means to run its kernels.

use anyhow::{Context, Result};
use measure::target::{Evaluate, GpuSource, OwnKernels};
use model::catalog::{Backend, Function, Implementation, Kernel, Kernels, Language, Offered};
use model::number::Type;
use model::records::proofs::Proof;
use model::support::Hash;
use rayon::prelude::*;

use crate::emit::{self, Item};
use crate::registry::{self, Call};
use crate::textbook::Textbook;
use crate::{keys, prove, usage};

pub struct Ulpwise;

/// Of those of `functions` that it has. Only a kernel with one of `proofs` is recorded, since that takes time.
pub fn describe(functions: &[Function], proofs: &[Proof]) -> Result<Kernels> {
    let offered = |function: &Function| {
        let row = ulpwise::registry::Function::named(&function.name).filter(|_| function.is_built_in)?;
        Some(offered(function, row, proofs).map(|it| (function.name, it)))
    };
    Ok(Kernels::new(keys::SOURCE, functions.par_iter().filter_map(offered).collect::<Result<_>>()?))
}

fn offered(function: &Function, row: &ulpwise::registry::Function, proofs: &[Proof]) -> Result<Offered> {
    let mut kernels = Vec::new();
    for ty in function.types() {
        for own in row.implementations.iter().filter(|it| it.formats.contains(&registry::format(ty))) {
            let tier = own.tier.parse().context("the generator lacks a tier of the library")?;
            let is_proved = ty == Type::F64 && proofs.iter().any(|it| (it.function, it.tier) == (function.name, tier));
            kernels.push(Kernel {
                tier,
                ty,
                bound: registry::bound(own.promise.bound(ty.width())),
                code: Some(keys::of(row, own, ty)),
                recording: is_proved.then(|| prove::Kernel::new(function.name, tier)).flatten().map(|it| it.hash()),
            });
        }
    }
    Ok(Offered { usage: usage::of(function, &kernels), kernels })
}

impl OwnKernels for Ulpwise {
    fn on(&self, backend: Backend, wanted: &Implementation) -> Option<Box<dyn Evaluate>> {
        Some(Box::new(Call::new(wanted.function, wanted.ty, wanted.tier, backend)?))
    }

    fn textbook(&self) -> Box<dyn Evaluate> {
        Box::new(Textbook)
    }

    fn gpu_source(&self, language: Language, wanted: &Implementation) -> Option<GpuSource> {
        let item = Item::new(wanted)?;
        Some(GpuSource { name: item.name(), needs_f64: item.needs_f64(), header: emit::header(language, &[item]) })
    }

    fn source(&self) -> Hash {
        keys::SOURCE
    }
}
