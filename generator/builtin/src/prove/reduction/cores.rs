//! What is left to prove once a reduction is: what the kernel does after it, and any steps that it has taken on trust.

use std::collections::BTreeMap;

use model::number::Interval;
use ulpwise::registry::Program;

use crate::prove::expression::{Tolerance, Words};

pub struct Rest {
    pub cores: Vec<Core>,
    /// How much of the claim is left for them.
    pub share_of_claim: f64,
    pub premises: Option<Premises>,
}

impl Rest {
    pub fn of(cores: Vec<Core>) -> Self {
        Self { cores, share_of_claim: 1.0, premises: None }
    }
}

/// That some steps give a function of the first argument, in two words.
pub struct Premises {
    pub function: &'static str,
    pub tolerance: Tolerance,
    pub claims: Vec<Premise>,
}

pub struct Premise {
    /// Its result is the first word.
    pub program: Program,
    pub second_word: usize,
    pub inputs: Interval,
}

#[derive(Clone)]
pub struct Core {
    /// Its first two steps are the words. It keeps the kernel's rounding test.
    pub program: Program,
    /// What that must be near to, as a formula of their exact value.
    pub function: String,
    pub words: Words,
    pub edge: Option<Edge>,
}

/// Where a core's result is scaled to, if that changes how its error counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Edge {
    /// A subnormal result is rounded again, by half an ULP, and has at most half of the core's error in ULP. A core's
    /// result that is just under a normal exact value rounds toward that.
    Underflow,
    /// Past this binade the exact value has overflowed, and a result that has not is judged by the ULP of this one.
    Overflow { top_binade: i32 },
}

impl Core {
    pub fn new(program: Program, function: String, words: Words) -> Self {
        Self { program, function, words, edge: None }
    }

    /// What it must be within, for the kernel to be within `claim`.
    pub fn claim(&self, claim: f64) -> f64 {
        if self.edge == Some(Edge::Underflow) { 2.0 * claim - 1.0 } else { claim }
    }

    pub fn top_binade(&self) -> Option<i32> {
        if let Some(Edge::Overflow { top_binade }) = self.edge { Some(top_binade) } else { None }
    }
}

/// Alike ones are joined.
#[derive(Default)]
pub struct Cores(BTreeMap<(String, [bool; 2], Option<Edge>), Vec<Core>>);

impl Cores {
    pub fn into_all(self) -> impl Iterator<Item = Core> {
        self.0.into_values().flatten()
    }

    pub fn with(mut self, cores: impl IntoIterator<Item = Core>) -> Self {
        self.extend(cores);
        self
    }

    pub fn extend(&mut self, cores: impl IntoIterator<Item = Core>) {
        for core in cores {
            let Words { t, drift, slip } = &core.words;
            let others = self.0.entry((core.function.clone(), [t.lo > 0, t.hi < 0], core.edge)).or_default();
            match others.iter_mut().find(|it| it.program.steps == core.program.steps) {
                Some(Core { words, .. }) => {
                    words.t = t.clone().hull(&words.t);
                    words.drift.widen(drift);
                    words.slip.widen(slip);
                }
                None => others.push(core),
            }
        }
    }
}
