//! Giving an item's variables numbers for names, so that none is taken for a function of the same name.

use std::mem;

use proc_macro2::{Delimiter, Group, Ident, TokenStream, TokenTree};
use syn::visit_mut::{self, VisitMut};

use crate::tokens::is_sign;

#[derive(Default)]
struct Variables {
    /// In the order in which they are first bound.
    all: Vec<String>,
    in_scope: Vec<String>,
}

pub fn number(item: &mut syn::Item) {
    Variables::default().visit_item_mut(item);
}

impl Variables {
    fn renamed(&self, name: &Ident) -> Option<Ident> {
        let place = self.all.iter().position(|it| name == it).filter(|_| self.in_scope.iter().any(|it| name == it))?;
        Some(Ident::new(&format!("__{place}"), name.span()))
    }

    fn scope(&mut self, visit: impl FnOnce(&mut Self)) {
        let outer = self.in_scope.len();
        visit(self);
        self.in_scope.truncate(outer);
    }

    /// A macro's input is not parsed, so a name that may be a field's too is kept beside its number.
    fn in_tokens(&self, tokens: TokenStream, is_in_braces: bool) -> TokenStream {
        let tokens = Vec::from_iter(tokens);
        let each = |(place, token): (usize, &TokenTree)| {
            let is = |offset: isize, sign| {
                place.checked_add_signed(offset).and_then(|it| tokens.get(it)).map(|it| is_sign(it, sign))
            };
            let is_member = (is(-1, '.') == Some(true) && is(-2, '.') != Some(true))
                || [-2, -1].map(|it| is(it, ':')) == [Some(true); 2];
            let starts_a_field = is_in_braces && is(-1, ',') != Some(false);
            match token {
                TokenTree::Group(group) => {
                    let inside = self.in_tokens(group.stream(), group.delimiter() == Delimiter::Brace);
                    vec![Group::new(group.delimiter(), inside).into()]
                }
                TokenTree::Ident(name) if let Some(new) = self.renamed(name).filter(|_| !is_member) => {
                    let may_be_a_field = starts_a_field && (is(1, ',') != Some(false) || is(1, ':') == Some(true));
                    may_be_a_field.then(|| token.clone()).into_iter().chain([new.into()]).collect()
                }
                _ => vec![token.clone()],
            }
        };
        tokens.iter().enumerate().flat_map(each).collect()
    }
}

impl VisitMut for Variables {
    /// One inside a function does not see that function's variables.
    fn visit_item_mut(&mut self, item: &mut syn::Item) {
        let outer = mem::take(&mut self.in_scope);
        visit_mut::visit_item_mut(self, item);
        self.in_scope = outer;
    }

    fn visit_impl_item_mut(&mut self, item: &mut syn::ImplItem) {
        self.scope(|it| visit_mut::visit_impl_item_mut(it, item));
    }

    fn visit_block_mut(&mut self, block: &mut syn::Block) {
        self.scope(|it| visit_mut::visit_block_mut(it, block));
    }

    fn visit_arm_mut(&mut self, arm: &mut syn::Arm) {
        self.scope(|it| visit_mut::visit_arm_mut(it, arm));
    }

    fn visit_local_mut(&mut self, local: &mut syn::Local) {
        local.init.iter_mut().for_each(|init| self.visit_local_init_mut(init));
        self.visit_pat_mut(&mut local.pat);
    }

    fn visit_expr_mut(&mut self, expression: &mut syn::Expr) {
        match expression {
            syn::Expr::Path(it) if let Some(new) = it.path.get_ident().and_then(|name| self.renamed(name)) => {
                it.path = new.into();
            }
            syn::Expr::Let(it) => {
                self.visit_expr_mut(&mut it.expr);
                self.visit_pat_mut(&mut it.pat);
            }
            syn::Expr::If(it) => {
                self.scope(|inner| {
                    inner.visit_expr_mut(&mut it.cond);
                    inner.visit_block_mut(&mut it.then_branch);
                });
                it.else_branch.iter_mut().for_each(|(_, other)| self.visit_expr_mut(other));
            }
            syn::Expr::ForLoop(it) => self.scope(|inner| {
                inner.visit_expr_mut(&mut it.expr);
                inner.visit_pat_mut(&mut it.pat);
                inner.visit_block_mut(&mut it.body);
            }),
            syn::Expr::Closure(_) | syn::Expr::While(_) => self.scope(|it| visit_mut::visit_expr_mut(it, expression)),
            _ => visit_mut::visit_expr_mut(self, expression),
        }
    }

    /// A name with a capital is a constant or a variant.
    fn visit_pat_ident_mut(&mut self, pattern: &mut syn::PatIdent) {
        let name = pattern.ident.to_string();
        if !name.starts_with(char::is_uppercase) {
            self.all.extend((!self.all.contains(&name)).then(|| name.clone()));
            self.in_scope.push(name);
            pattern.ident = self.renamed(&pattern.ident).expect("it is in scope");
        }
        visit_mut::visit_pat_ident_mut(self, pattern);
    }

    fn visit_field_value_mut(&mut self, field: &mut syn::FieldValue) {
        field.colon_token.get_or_insert_default();
        visit_mut::visit_field_value_mut(self, field);
    }

    fn visit_field_pat_mut(&mut self, field: &mut syn::FieldPat) {
        field.colon_token.get_or_insert_default();
        visit_mut::visit_field_pat_mut(self, field);
    }

    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        call.tokens = self.in_tokens(mem::take(&mut call.tokens), false);
    }
}
