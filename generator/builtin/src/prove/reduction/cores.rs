//! What a kernel does after its reduction.

use std::collections::BTreeMap;

use ulpwise::registry::Program;

use crate::prove::expression::Words;

pub struct Core {
    /// Its first two steps are the words. It keeps the kernel's rounding test.
    pub program: Program,
    /// What that must be near to, as a formula of their exact value.
    pub function: String,
    pub words: Words,
}

/// Alike ones are joined.
#[derive(Default)]
pub struct Cores(BTreeMap<(String, [bool; 2]), Vec<Core>>);

impl Cores {
    pub fn into_all(self) -> impl Iterator<Item = Core> {
        self.0.into_values().flatten()
    }

    pub fn with(mut self, cores: impl IntoIterator<Item = Core>) -> Self {
        for core in cores {
            let Words { t, drift, slip } = &core.words;
            let others = self.0.entry((core.function.clone(), [t.lo > 0, t.hi < 0])).or_default();
            match others.iter_mut().find(|it| it.program.steps == core.program.steps) {
                Some(Core { words, .. }) => {
                    words.t = t.clone().hull(&words.t);
                    words.drift.widen(drift);
                    words.slip.widen(slip);
                }
                None => others.push(core),
            }
        }
        self
    }
}
