//! What a function is, exactly: one that is built in, or a formula. Nothing here evaluates it.

pub mod formula;
mod named;

use anyhow::{Result, ensure};

pub use formula::Formula;
pub use named::{Kind, Oracle, Traits, signature_named};

use crate::number::{Column, Signature};

/// What a spec's `oracle` says.
#[derive(Clone)]
pub enum Definition {
    Named(Oracle),
    Formula { text: String, formula: Formula },
}

impl Definition {
    pub fn parse(text: &str, signature: Signature, arguments: &[String]) -> Result<Self> {
        let is_plain = signature.results == [Column::Own] && signature.arguments.iter().all(|it| *it == Column::Own);
        let Some(oracle) = Oracle::with_name(text) else {
            let formula = Formula::parse(text, arguments)?;
            ensure!(is_plain, "a formula is for a function whose arguments and one result all have its own type");
            return Ok(Self::Formula { text: text.to_owned(), formula });
        };
        let suits = oracle.traits().signature == signature;
        ensure!(suits, "the oracle `{oracle}` does not have the signature of this function");
        Ok(Self::Named(oracle))
    }

    pub fn named(&self) -> Option<Oracle> {
        if let Self::Named(oracle) = *self { Some(oracle) } else { None }
    }

    pub fn formula(&self) -> Option<&Formula> {
        if let Self::Formula { formula, .. } = self { Some(formula) } else { None }
    }
}

impl std::fmt::Display for Definition {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Named(oracle) => oracle.fmt(f),
            Self::Formula { text, .. } => text.fmt(f),
        }
    }
}
