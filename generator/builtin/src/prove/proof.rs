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
use model::number::Row;
use model::support::Hash;

/// It is part of each kernel's hash. Raise it after mending a fault in the prover, so that every proof is run again.
const METHOD: u32 = 1;

/// The recording of an `f64` kernel that can have a proof.
pub struct Kernel {
    pub function: FunctionName,
    pub tier: Tier,
    pub program: Program,
    /// Then its result is NaN wherever that path is taken.
    pub has_slow_path: bool,
}

/// It proves the lemmas too, which every proof rests on.
pub fn start_tools() -> Result<Tools> {
    let versions = tools::versions()?;
    lemmas::prove().map(|()| Tools(versions))
}

impl Kernel {
    /// Those of the tiers that give the same bits everywhere, since only there does the recording stand for every target.
    pub fn all_of(function: FunctionName, hints: &Hints) -> impl Iterator<Item = Self> {
        let tiers = Tier::OURS.into_iter().filter(|&tier| tier == Tier::Accurate || !hints.test_cases.is_empty());
        tiers.filter_map(move |tier| Self::new(function, tier))
    }

    pub fn new(function: FunctionName, tier: Tier) -> Option<Self> {
        let row =
            registry::Function::named(&function).filter(|it| tier.is_strict() && it.signature.arguments.len() <= 2)?;
        let own = row.in_tier(tier.name())?;
        let (program, has_slow_path) = (own.vector_recorder?(), own.recorder?(Format::F64).is_none());
        (program.results.len() == of_results(&function).len()).then_some(Self {
            function,
            tier,
            program,
            has_slow_path,
        })
    }

    pub fn hash(&self) -> Hash {
        Hash::of(format!("{METHOD} {:?} {:?}", self.program.steps, self.program.results))
    }

    pub fn is_proved_by(&self, proof: &Proof) -> bool {
        (proof.function, proof.tier, proof.kernel_hash) == (self.function, self.tier, self.hash())
    }

    /// What the recording gives for the bits of its arguments, or the first of two results.
    pub fn result(&self, input: &[u64]) -> Option<f64> {
        let arguments = [input.first()?, input.last()?].map(|&bits| [f64::from_bits(bits); 2]);
        Some(Ranges::new(&self.program, arguments).float(self.program.results[0])?[0])
    }

    /// Any NaN counts as any other.
    pub fn gives(&self, input: &[u64], result: u64) -> bool {
        self.result(input).is_some_and(|own| own.to_bits() == result || own.is_nan() && f64::from_bits(result).is_nan())
    }

    /// Each result on its own, with the name of the function that it is of.
    fn by_result(&self) -> impl Iterator<Item = (Program, &str)> {
        let programs = self.program.results.iter().map(|&it| Program { results: vec![it], ..self.program.clone() });
        programs.zip(of_results(&self.function))
    }

    /// With the inputs at which it is tightest.
    pub fn theorem(&self, hints: &Hints, progress: &ProgressBar) -> Result<(Theorem, Vec<Row>)> {
        let (mut tightest, mut tests) = (Vec::new(), 0);
        for (program, function) in self.by_result() {
            let prover = Prover { program: &program, function, hints, progress };
            match self.tier {
                Tier::Accurate => tightest.extend(prover.error_bound()?),
                _ => tests += prover.rounding_tests(self.has_slow_path)?,
            }
        }
        Ok(match self.tier {
            Tier::Accurate => (Theorem::ErrorBound(hints.cases.iter().map(|it| it.0).collect()), tightest),
            _ => (Theorem::RoundingTests(tests), tightest),
        })
    }

    pub fn prove(&self, hints: &Hints, tools: &Tools, progress: &ProgressBar) -> Result<Proof> {
        let Self { function, tier, .. } = *self;
        let (theorem, tightest) = self.theorem(hints, progress).with_context(|| self.to_string())?;
        let (kernel_hash, hints_hash, tools) = (self.hash(), hints.hash(), tools.clone());
        Ok(Proof { function, tier, kernel_hash, hints_hash, tools, inputs: hints.inputs, theorem, tightest })
    }
}

fn of_results(function: &str) -> Vec<&str> {
    if function == "sincos" { vec!["sin", "cos"] } else { vec![function] }
}

impl fmt::Display for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} f64 {}", self.function, self.tier)
    }
}
