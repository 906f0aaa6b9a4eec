//! What has been proved, and of which kernel.

use std::fmt;

use anyhow::{Context, Result};
use indicatif::ProgressBar;
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use ulpwise::registry::{self, Format, Program};

use super::hints::{Case, Hints, as_text};
use super::kernel::Prover;
use super::ranges::Ranges;
use super::{lemmas, tools};
use crate::catalog::{FunctionName, Tier};
use crate::number::{Interval, Row, Type};
use crate::support::Hash;

/// It is part of each kernel's hash. Raise it after mending a fault in the prover, so that every proof is run again.
const METHOD: u32 = 1;

/// The recording of an `f64` kernel that can have a proof.
pub struct Kernel {
    pub function: FunctionName,
    pub tier: Tier,
    pub program: Program,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Proof {
    pub function: FunctionName,
    pub tier: Tier,
    pub kernel_hash: Hash,
    pub hints_hash: Hash,
    pub tools: Tools,
    /// It says nothing of any other input.
    #[serde(with = "as_text")]
    pub inputs: Interval,
    pub theorem: Theorem,
    /// Where an error bound has least to spare.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tightest: Vec<Row>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Theorem {
    /// Of `accurate`.
    ErrorBound(Vec<Case>),
    /// Of `nearest`, which has so many: the exact value is between the two numbers that each one rounds.
    RoundingTests(usize),
}

/// Their names and versions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tools([String; 2]);

impl Tools {
    /// It proves the lemmas too, which every proof rests on.
    pub fn start() -> Result<Self> {
        let versions = tools::versions()?;
        lemmas::prove().map(|()| Self(versions))
    }
}

impl fmt::Display for Tools {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0.join(" and "))
    }
}

impl Kernel {
    /// Those of the tiers that give the same bits everywhere, since only there does the recording stand for every target.
    pub fn all_of(function: FunctionName) -> impl Iterator<Item = Self> {
        Tier::ours().filter_map(move |tier| Self::new(function, tier))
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
            Tier::ACCURATE => prover.error_bound().map(|tightest| (cases(), tightest)),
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

impl Proof {
    pub fn is_of(&self, kernel: &Kernel) -> bool {
        (self.function, self.tier, self.kernel_hash) == (kernel.function, kernel.tier, kernel.hash())
    }

    /// The one that it is of, unless that has changed.
    pub fn kernel(&self) -> Option<Kernel> {
        Kernel::new(self.function, self.tier).filter(|kernel| self.is_of(kernel))
    }

    /// Whether it was made from these hints, and claims just what they do.
    pub fn follows(&self, hints: &Hints) -> bool {
        let has_their_cases = self.tier != Tier::ACCURATE || self.cases().iter().eq(hints.cases.iter().map(|it| &it.0));
        (self.hints_hash, self.inputs) == (hints.hash(), hints.inputs) && has_their_cases
    }

    pub fn covers_every_finite_input(&self) -> bool {
        self.inputs == Interval::finite(Type::F64)
    }

    pub fn cases(&self) -> &[Case] {
        if let Theorem::ErrorBound(cases) = &self.theorem { cases } else { &[] }
    }

    /// The least bound in ULP that its cases give for all of these inputs, if they cover them.
    pub fn bound_on(&self, inputs: Interval) -> Option<f64> {
        let covers = |&ulp: &f64| {
            let within = self.cases().iter().filter(|case| case.ulp <= ulp).map(|case| case.inputs);
            let reach = |next, case: Interval| if case.contains(next) { case.hi + 1 } else { next };
            within.sorted_by_key(|case| case.lo).fold(inputs.lo, reach) > inputs.hi
        };
        self.cases().iter().map(|case| case.ulp).filter(covers).reduce(f64::min)
    }
}
