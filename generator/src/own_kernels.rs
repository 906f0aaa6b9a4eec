//! ulpwise's kernels, which a build without the feature `builtin` knows only from what is stored of them.

use std::path::Path;

use anyhow::Result;
use measure::target::OwnKernels;
use model::catalog::{Function, Kernels};

pub const TO_RUN: Option<&dyn OwnKernels> = cfg_select! {
    feature = "builtin" => Some(&builtin::Ulpwise),
    _ => None,
};

/// With `only_publishes`, a stored description of this very source serves, and no kernel is called.
#[cfg(feature = "builtin")]
pub fn describe(functions: &[Function], data: &Path, only_publishes: bool) -> Result<Option<Kernels>> {
    let stored = if only_publishes { Kernels::load(data)? } else { None };
    match stored.filter(|stored| stored.source == Some(builtin::SOURCE)) {
        Some(stored) => Ok(Some(stored)),
        None => builtin::describe(functions, &model::records::proofs::load(data)?).map(Some),
    }
}

#[cfg(not(feature = "builtin"))]
pub fn describe(_: &[Function], data: &Path, _: bool) -> Result<Option<Kernels>> {
    publish::stored_kernels(data)
}
