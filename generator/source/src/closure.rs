//! A hash of all the items that some roots lead to.
//!
//! Symbols are numbered as they are met, so the hash is the same under any names and in any files. A method's name
//! leads to every member of that name whose type is in use. That takes in too many items, and never too few.

use std::collections::HashSet;
use std::path::Path;

use xxhash_rust::xxh3::Xxh3Default;

use crate::items::{Crate, Kind};
use crate::words::{Members, Symbol, Words};

pub struct Graph {
    words: Vec<Words>,
    /// The folder of each item, as a number.
    folders: Vec<usize>,
    /// The items that no path names.
    dependents: Vec<(usize, Condition)>,
    symbols: usize,
}

enum Condition {
    /// Its name has been met, and so has its type.
    Member { name: Option<Symbol>, of: Vec<Symbol> },
    /// Some item in its folder has been.
    Neighbour,
}

impl Graph {
    pub fn new(all: &Crate, members: &Members) -> Self {
        let condition = |(place, item): (usize, &crate::items::Item)| match &item.kind {
            Kind::Named(_) => None,
            Kind::Unnamed => Some((place, Condition::Neighbour)),
            Kind::Member { name, of } => {
                let path = of.iter().flat_map(|path| &path.segments).map(|it| it.ident.to_string());
                let of = all.scopes.at_path(&item.module, &Vec::from_iter(path)).items;
                Some((place, Condition::Member { name: name.as_ref().and_then(|it| members.get(&**it)).copied(), of }))
            }
        };
        let folders: Vec<Option<&Path>> = all.items.iter().map(|item| item.file.parent()).collect();
        Self {
            words: all.items.iter().map(|item| Words::of(item, all, members)).collect(),
            folders: folders.iter().filter_map(|own| folders.iter().position(|it| it == own)).collect(),
            dependents: all.items.iter().enumerate().filter_map(condition).collect(),
            symbols: all.items.len() + members.len(),
        }
    }

    /// Items that are not `is_compiled` are left out.
    pub fn hash(&self, roots: &[Symbol], is_compiled: &[bool]) -> u64 {
        let mut walk = Walk { numbers: vec![None; self.symbols], met: Vec::new(), hasher: Xxh3Default::new() };
        roots.iter().for_each(|&root| walk.meet(root));
        let (mut waiting, mut folders, mut done) = (Vec::from_iter(&self.dependents), HashSet::new(), 0);
        waiting.retain(|(item, _)| is_compiled[*item]);
        loop {
            while let Some(&symbol) = walk.met.get(done) {
                done += 1;
                if let Some(words) = self.words.get(symbol).filter(|_| is_compiled[symbol]) {
                    folders.insert(self.folders[symbol]);
                    walk.hasher.update(&words.shape.to_le_bytes());
                    words.mentions.iter().for_each(|&symbol| walk.meet(symbol));
                }
            }
            let is_met = |symbol: &Symbol| walk.numbers[*symbol].is_some();
            let is_due = |(item, condition): &mut &(usize, Condition)| match condition {
                Condition::Member { name, of } => name.iter().all(is_met) && (of.is_empty() || of.iter().any(is_met)),
                Condition::Neighbour => folders.contains(&self.folders[*item]),
            };
            let mut due = Vec::from_iter(waiting.extract_if(.., is_due).map(|(item, _)| *item));
            if due.is_empty() {
                return walk.hasher.digest();
            }
            let numbers = |item: usize| Vec::from_iter(self.words[item].mentions.iter().map(|&it| walk.numbers[it]));
            due.sort_by_cached_key(|&item| (self.words[item].shape, numbers(item)));
            due.into_iter().for_each(|item| walk.meet(item));
        }
    }
}

struct Walk {
    /// Each symbol's place in `met`.
    numbers: Vec<Option<u32>>,
    met: Vec<Symbol>,
    hasher: Xxh3Default,
}

impl Walk {
    fn meet(&mut self, symbol: Symbol) {
        let number = *self.numbers[symbol].get_or_insert_with(|| {
            self.met.push(symbol);
            self.met.len() as u32 - 1
        });
        self.hasher.update(&number.to_le_bytes());
    }
}
