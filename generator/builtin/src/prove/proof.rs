//! A kernel that can have a proof, and making one.

use std::fmt;

use anyhow::{Context, Result};
use indicatif::ProgressBar;

use ulpwise::registry::{self, Format, Program};

use model::records::proofs::{Proof, Theorem, Tools};

use super::hints::Hints;
use super::kernel::Prover;
use super::ranges::Ranges;
use super::{lemmas, tools};
use model::catalog::{FunctionName, Tier};
use model::number::{Interval, Type};
use model::support::Hash;

/// It is part of each kernel's hash. Raise it after mending a fault in the prover, so that every proof is run again.
const METHOD: u32 = 1;

/// The recording of an `f64` kernel that can have a proof.
pub struct Kernel {
    pub function: FunctionName,
    pub tier: Tier,
    pub program: Program,
}

/// It proves the lemmas too, which every proof rests on.
pub fn start_tools() -> Result<Tools> {
    let versions = tools::versions()?;
    lemmas::prove().map(|()| Tools(versions))
}

impl Kernel {
    /// Those of the tiers that give the same bits everywhere, since only there does the recording stand for every target.
    pub fn all_of(function: FunctionName) -> impl Iterator<Item = Self> {
        Tier::OURS.into_iter().filter_map(move |tier| Self::new(function, tier))
    }

    pub fn new(function: FunctionName, tier: Tier) -> Option<Self> {
        let row = registry::Function::named(&function).filter(|_| tier.is_strict())?;
        let program = row.in_tier(tier.name())?.recorder?(Format::F64)?;
        let arguments = program.steps.iter().filter(|step| matches!(step.1, registry::Step::Argument(_))).count();
        (arguments == 1 && program.results.len() == 1).then_some(Self { function, tier, program })
    }

    pub fn hash(&self) -> Hash {
        Hash::of(format!("{METHOD} {:?} {:?}", self.program.steps, self.program.results))
    }

    pub fn is_proved_by(&self, proof: &Proof) -> bool {
        (proof.function, proof.tier, proof.kernel_hash) == (self.function, self.tier, self.hash())
    }

    /// What the recording gives for an input's bits.
    pub fn result(&self, input: u64) -> Option<f64> {
        let ordinal = Type::F64.ordinal(input);
        Some(Ranges::new(&self.program, Interval { lo: ordinal, hi: ordinal }).float(self.program.results[0])?[0])
    }

    /// Any NaN counts as any other.
    pub fn gives(&self, input: u64, result: u64) -> bool {
        self.result(input).is_some_and(|own| own.to_bits() == result || own.is_nan() && f64::from_bits(result).is_nan())
    }

    pub fn prove(&self, hints: &Hints, tools: &Tools, progress: &ProgressBar) -> Result<Proof> {
        let Self { function, tier, ref program } = *self;
        let prover = Prover { program, function: &function, hints, progress };
        let cases = || Theorem::ErrorBound(hints.cases.iter().map(|it| it.0).collect());
        let proved = match tier {
            Tier::Accurate => prover.error_bound().map(|tightest| (cases(), tightest)),
            _ => prover.rounding_tests().map(|count| (Theorem::RoundingTests(count), Vec::new())),
        };
        let (theorem, tightest) = proved.with_context(|| self.to_string())?;
        let (kernel_hash, hints_hash, tools) = (self.hash(), hints.hash(), tools.clone());
        Ok(Proof { function, tier, kernel_hash, hints_hash, tools, inputs: hints.inputs, theorem, tightest })
    }
}

impl fmt::Display for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} f64 {}", self.function, self.tier)
    }
}
