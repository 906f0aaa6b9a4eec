//! The exact value of each function: from MPFR and MPC or, for an integer intrinsic, from its definition bit by bit.

mod activations;
pub mod complex;
mod composed;
mod formula;
mod integer;
mod latitude;
mod mpfr;
mod named;
mod verdict;

use anyhow::{Result, ensure};
use ulpwise::registry::{Column, Signature, Style};

pub use formula::Formula;
pub use latitude::excuse;
pub use named::{Kind, Oracle, Traits, signature_named};
pub use verdict::{Metric, Truth, Verdict};

use crate::number::{Exact, Row, Shape, Type};

/// The time for a Bessel function grows with its order, and is under a second here.
const HIGHEST_ORDER: i128 = 100_000;

/// What a spec's `oracle` says.
#[derive(Clone)]
pub enum Definition {
    Named(Oracle),
    Formula { text: String, formula: Formula },
}

impl Definition {
    pub fn parse(text: &str, signature: Signature, arguments: &[String]) -> Result<Self> {
        let is_plain = signature.results == [Column::Own] && signature.arguments.iter().all(|it| *it == Column::Own);
        let Ok(oracle) = text.parse::<Oracle>() else {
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

    fn takes_an_order(&self) -> bool {
        matches!(self, Self::Named(Oracle::Jn | Oracle::Yn))
    }

    /// Refuses an input that would take too long.
    pub fn check(&self, input: Row) -> Result<()> {
        let is_too_high = self.takes_an_order() && Type::I32.integer(input[0]).abs() > HIGHEST_ORDER;
        ensure!(!is_too_high, "the oracle takes orders up to {HIGHEST_ORDER} in magnitude");
        Ok(())
    }

    pub fn truth(&self, signature: Signature, ty: Type, input: Row) -> Truth {
        let parts = match self {
            Self::Named(oracle) if signature.style == Style::Complex => complex::results(*oracle, ty, input),
            Self::Named(oracle) if ty.is_float() => {
                mpfr::results(*oracle, ty, Shape::new(signature.arguments, ty), input)
            }
            Self::Named(oracle) => [Exact::from_bits(ty, integer::result(*oracle, ty, input)); 2],
            Self::Formula { formula, .. } => {
                let arguments: Vec<_> = input.iter().map(|&bits| ty.value(bits)).collect();
                return match formula.value(ty, &arguments) {
                    Some(sides) => Truth::either(signature, ty, input, sides),
                    None => Truth::undecided(signature, ty, input),
                };
            }
        };
        let mut truth = Truth::new(signature, ty, input, &parts[..signature.results.len()]);
        truth.has_open_sign =
            self.named() == Some(Oracle::Cpow) || (self.takes_an_order() && ty.value(input[1]).is_infinite());
        truth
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
