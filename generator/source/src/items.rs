//! A crate's source, cut into items. Each member of an `impl` or a trait is an item of its own.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::visit::Visit;
use syn::{ImplItem, ItemImpl, ItemTrait, TraitItem};

use crate::scopes::{self, Scopes};
use crate::{tokens, variables};

/// They cannot change a result.
const IDLE_ATTRIBUTES: [&str; 9] =
    ["allow", "cold", "diagnostic", "doc", "expect", "inline", "must_use", "rustfmt", "track_caller"];

#[derive(Default)]
pub struct Crate {
    pub items: Vec<Item>,
    pub scopes: Scopes,
    /// The names of methods, fields, variants and associated items, which only types could tell apart.
    pub members: HashSet<String>,
}

pub struct Item {
    /// From the crate's source folder.
    pub file: PathBuf,
    pub module: scopes::Path,
    pub kind: Kind,
    /// A member's start with the head of its block.
    pub tokens: Vec<TokenTree>,
    pub generics: HashSet<String>,
}

#[derive(Clone)]
pub enum Kind {
    Named(String),
    /// With no name if it runs without being named, as an operator does.
    Member {
        name: Option<String>,
        of: Option<syn::Path>,
    },
    /// A macro's call, which may define anything.
    Unnamed,
}

impl Crate {
    pub fn read(src: &Path, is_wanted: impl Fn(&Path) -> bool) -> Result<Self> {
        let (mut all, mut files) = (Self::default(), Vec::new());
        for path in tokens::files(src, "rs")? {
            let file = path.strip_prefix(src)?.to_owned();
            if is_wanted(&file) {
                let source = tokens::without(tokens::read(&path)?, &IDLE_ATTRIBUTES).into_iter().collect();
                files.push((file, syn::parse2::<syn::File>(source).with_context(|| path.display().to_string())?));
            }
        }
        let mut names = Names::default();
        files.iter().for_each(|(_, source)| names.visit_file(source));
        for (file, source) in &files {
            let parts = file.with_extension("");
            let parts = parts.iter().map(|part| part.to_string_lossy().into_owned());
            let module = parts.filter(|part| part != "mod" && part != "lib").collect();
            all.add_module(file, &module, &source.items, &names.traits);
        }
        Ok(Self { members: names.members, ..all })
    }

    fn add_module(&mut self, file: &Path, module: &scopes::Path, items: &[syn::Item], traits: &HashSet<String>) {
        self.scopes.add_module(module);
        for item in items {
            let parts = match item {
                syn::Item::Use(it) => {
                    self.scopes.add_import(module, &[], &it.tree);
                    continue;
                }
                syn::Item::Mod(it) => {
                    let inner = [&module[..], &[it.ident.to_string()]].concat();
                    it.content.iter().for_each(|(_, items)| self.add_module(file, &inner, items, traits));
                    continue;
                }
                syn::Item::Impl(block) => of_impl(block, traits),
                syn::Item::Trait(block) => of_trait(block),
                _ => vec![(name_of(item).map_or(Kind::Unnamed, |name| Kind::Named(name.to_string())), item.clone())],
            };
            for (kind, mut part) in parts {
                variables::number(&mut part);
                if let Kind::Named(name) = &kind {
                    self.scopes.add_item(module, name.clone(), self.items.len());
                }
                let mut names = Names::default();
                names.visit_item(&part);
                let tokens = Vec::from_iter::<TokenStream>(part.into_token_stream());
                self.items.push(Item {
                    file: file.into(),
                    module: module.clone(),
                    kind,
                    tokens,
                    generics: names.generics,
                });
            }
        }
    }
}

fn name_of(item: &syn::Item) -> Option<&syn::Ident> {
    match item {
        syn::Item::Const(it) => Some(&it.ident).filter(|name| *name != "_"),
        syn::Item::Enum(it) => Some(&it.ident),
        syn::Item::Fn(it) => Some(&it.sig.ident),
        syn::Item::Macro(it) => it.ident.as_ref(),
        syn::Item::Static(it) => Some(&it.ident),
        syn::Item::Struct(it) => Some(&it.ident),
        syn::Item::Type(it) => Some(&it.ident),
        _ => None,
    }
}

fn of_impl(block: &ItemImpl, own_traits: &HashSet<String>) -> Vec<(Kind, syn::Item)> {
    let of = if let syn::Type::Path(ty) = &*block.self_ty { Some(ty.path.clone()) } else { None };
    let last_of_trait = block.trait_.as_ref().and_then(|(_, path, _)| path.segments.last());
    if last_of_trait.is_some_and(|it| !own_traits.contains(&it.ident.to_string())) {
        return vec![(Kind::Member { name: None, of }, block.clone().into())];
    }
    let member = |item: &ImplItem| {
        let name = match item {
            ImplItem::Const(it) => Some(it.ident.to_string()),
            ImplItem::Fn(it) => Some(it.sig.ident.to_string()),
            ImplItem::Type(it) => Some(it.ident.to_string()),
            _ => None,
        };
        (Kind::Member { name, of: of.clone() }, ItemImpl { items: vec![item.clone()], ..block.clone() }.into())
    };
    block.items.iter().map(member).collect()
}

fn of_trait(block: &ItemTrait) -> Vec<(Kind, syn::Item)> {
    let with = |items| ItemTrait { items, ..block.clone() }.into();
    let member = |item: &TraitItem| {
        let name = match item {
            TraitItem::Const(it) => Some(it.ident.to_string()),
            TraitItem::Fn(it) => Some(it.sig.ident.to_string()),
            TraitItem::Type(it) => Some(it.ident.to_string()),
            _ => None,
        };
        (Kind::Member { name, of: None }, with(vec![item.clone()]))
    };
    [(Kind::Named(block.ident.to_string()), with(Vec::new()))]
        .into_iter()
        .chain(block.items.iter().map(member))
        .collect()
}

/// The names that some source defines.
#[derive(Default)]
struct Names {
    traits: HashSet<String>,
    members: HashSet<String>,
    generics: HashSet<String>,
}

impl Visit<'_> for Names {
    fn visit_item_trait(&mut self, block: &ItemTrait) {
        self.traits.insert(block.ident.to_string());
        self.add_members(of_trait(block));
        syn::visit::visit_item_trait(self, block);
    }

    fn visit_item_impl(&mut self, block: &ItemImpl) {
        self.add_members(if block.trait_.is_none() { of_impl(block, &self.traits) } else { Vec::new() });
        syn::visit::visit_item_impl(self, block);
    }

    fn visit_field(&mut self, field: &syn::Field) {
        self.members.extend(field.ident.as_ref().map(ToString::to_string));
    }

    fn visit_variant(&mut self, variant: &syn::Variant) {
        self.members.insert(variant.ident.to_string());
        syn::visit::visit_variant(self, variant);
    }

    fn visit_type_param(&mut self, parameter: &syn::TypeParam) {
        self.generics.insert(parameter.ident.to_string());
    }

    fn visit_const_param(&mut self, parameter: &syn::ConstParam) {
        self.generics.insert(parameter.ident.to_string());
    }
}

impl Names {
    fn add_members(&mut self, parts: Vec<(Kind, syn::Item)>) {
        let name = |(kind, _)| if let Kind::Member { name, .. } = kind { name } else { None };
        self.members.extend(parts.into_iter().filter_map(name));
    }
}
