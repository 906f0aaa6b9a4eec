//! An item without its names: a hash of what remains, and what each name stood for.

use std::collections::HashMap;

use proc_macro2::{Delimiter, TokenTree};
use xxhash_rust::xxh3::Xxh3Default;

use crate::items::{Crate, Item, Kind};
use crate::scopes::Meaning;
use crate::tokens::is_sign;

/// Something that the crate defines: an item by its place, or all the members that have one name, by a number after
/// those places.
pub type Symbol = usize;

pub struct Words {
    pub shape: u64,
    pub mentions: Vec<Symbol>,
}

/// The symbol of each member's name.
pub type Members<'a> = HashMap<&'a str, Symbol>;

struct Reader<'a> {
    all: &'a Crate,
    members: &'a Members<'a>,
    item: &'a Item,
    /// In the order in which they appear.
    generics: Vec<String>,
    shape: Xxh3Default,
    mentions: Vec<Symbol>,
}

impl Words {
    pub fn of(item: &Item, all: &Crate, members: &Members) -> Self {
        let mut reader =
            Reader { all, members, item, generics: Vec::new(), shape: Xxh3Default::new(), mentions: Vec::new() };
        reader.read(&item.tokens, false);
        Self { shape: reader.shape.digest(), mentions: reader.mentions }
    }
}

fn starts_with_colons(tokens: &[TokenTree]) -> bool {
    matches!(tokens, [first, second, ..] if is_sign(first, ':') && is_sign(second, ':'))
}

impl Reader<'_> {
    fn write(&mut self, word: &str) {
        self.shape.update(word.as_bytes());
        self.shape.update(b" ");
    }

    fn mention(&mut self, symbols: impl IntoIterator<Item = Symbol>) {
        for symbol in symbols {
            self.write("§");
            self.mentions.push(symbol);
        }
    }

    /// `may_have_fields` is for braces that may be those of a struct.
    fn read(&mut self, tokens: &[TokenTree], may_have_fields: bool) {
        let mut place = 0;
        while let Some(token) = tokens.get(place) {
            let (before, after) = (&tokens[..place], &tokens[place + 1..]);
            match token {
                TokenTree::Group(group) => {
                    let follows_a_type = before.last().is_some_and(|it| match it {
                        TokenTree::Ident(name) => name.to_string().starts_with(char::is_uppercase),
                        _ => is_sign(it, '>'),
                    });
                    self.write(&format!("{:?}", group.delimiter()));
                    self.read(&Vec::from_iter(group.stream()), follows_a_type && group.delimiter() == Delimiter::Brace);
                    self.write("End");
                }
                TokenTree::Ident(word) if word == "pub" => {
                    let is_scope = |it: &TokenTree| ["(crate)", "(super)"].contains(&&*it.to_string());
                    place += usize::from(after.first().is_some_and(is_scope));
                }
                TokenTree::Ident(word) => place += self.name(&word.to_string(), before, after, may_have_fields),
                other => self.write(&other.to_string()),
            }
            place += 1;
        }
    }

    /// Returns how many of the tokens after it belong to its path.
    fn name(&mut self, name: &str, before: &[TokenTree], after: &[TokenTree], may_have_fields: bool) -> usize {
        let ends_in =
            |signs: &str| {
                signs.chars().rev().zip(1..).all(|(sign, back)| {
                    before.len().checked_sub(back).is_some_and(|place| is_sign(&before[place], sign))
                })
            };
        let is_defined = before.last().is_some_and(|it| matches!(it, TokenTree::Ident(word) if word == "fn"));
        if (ends_in(".") && !ends_in(".."))
            || ends_in("::")
            || (is_defined && !matches!(self.item.kind, Kind::Named(_)))
        {
            self.member(name);
            return 0;
        }
        let is_field = after.first().is_some_and(|it| is_sign(it, ':')) && !starts_with_colons(after);
        if may_have_fields && is_field {
            self.member(name);
            return 0;
        }
        if self.item.generics.contains(name) {
            self.generic(name);
            return 0;
        }
        let (mut meaning, mut last, mut taken) = (self.all.scopes.meaning(&self.item.module, name), name.to_owned(), 0);
        while let Some(module) = meaning.module.as_ref().filter(|_| starts_with_colons(&after[taken..]))
            && let Some(TokenTree::Ident(next)) = after.get(taken + 2)
        {
            last = next.to_string();
            (meaning, taken) = (self.all.scopes.meaning(module, &last), taken + 3);
        }
        match meaning {
            Meaning { items, .. } if !items.is_empty() => self.mention(items),
            Meaning { foreign: Some(path), .. } => self.write(&path),
            // It may come from an import inside a function, or from where a macro is called.
            _ => {
                let mut namesakes = self.all.scopes.namesakes(&last);
                namesakes.sort_unstable();
                self.mention(namesakes);
                self.member(&last);
            }
        }
        taken
    }

    fn member(&mut self, name: &str) {
        match self.members.get(name) {
            Some(&symbol) => self.mention([symbol]),
            None => self.write(name),
        }
    }

    fn generic(&mut self, name: &str) {
        let place = self.generics.iter().position(|old| old == name).unwrap_or_else(|| {
            self.generics.push(name.to_owned());
            self.generics.len() - 1
        });
        self.write(&format!("generic {place}"));
    }
}
