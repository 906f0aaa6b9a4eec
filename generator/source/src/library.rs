//! The parts of ulpwise that decide a function's results, and that a trace of its vectorised kernel does not show.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::closure::Graph;
use crate::items::{Crate, Item, Kind};
use crate::tokens;
use crate::words::{Members, Symbol};

/// No measured call runs these.
const UNRELATED: [&str; 6] = ["c_library", "catalog.rs", "lanes/tracing.rs", "registry", "row", "vendor"];

/// Only `nearest` in `f64` runs these, and a trace shows all but [`SLOW_PATH`]. They are hashed apart, since a name of
/// theirs would otherwise count for every variable that shares it.
const APART: [&str; 2] = ["kernels/nearest_f64", "numeric/ball.rs"];
const SLOW_PATH: &str = "kernels/nearest_f64/slow.rs";
/// The method of the lanes that leads there.
const TO_SLOW_PATH: &str = "patch_one_by_one";

/// The code that runs a kernel. Each back end of x86-64 also runs some code of those before it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BackEnd {
    Baseline,
    Avx2,
    Avx512,
    /// The one whose steps are printed as GPU source.
    Recording,
}

/// Each hash is given for every [`BackEnd`], in their order.
pub struct Library {
    /// By function: of its route from a call to its kernels, and of those of them that are not traced.
    pub functions: BTreeMap<String, [u64; 4]>,
    /// By method of the lanes: of what runs it.
    pub methods: BTreeMap<String, [u64; 4]>,
}

impl BackEnd {
    pub const ALL: [Self; 4] = [Self::Baseline, Self::Avx2, Self::Avx512, Self::Recording];

    fn compiles(self, item: &Item, all: &Crate) -> bool {
        match self {
            _ if item.file.ends_with("lanes/recording.rs") => self == Self::Recording,
            _ if !item.file.ends_with("lanes/x86.rs") => true,
            Self::Baseline | Self::Recording => false,
            Self::Avx2 => !is_for_avx512(item, all),
            Self::Avx512 => !is_for_avx2_registers(item) || is_used_by_avx512(item, all),
        }
    }
}

/// Whether it names that instruction set and not AVX2, in its head or in the macro that it calls.
fn is_for_avx512(item: &Item, all: &Crate) -> bool {
    let text = match item.kind {
        Kind::Named(_) => return false,
        Kind::Member { .. } => head(item),
        Kind::Unnamed => with_macro(&item.tokens, item, all),
    };
    text.contains("Avx512") && !text.contains("Avx2")
}

fn is_for_avx2_registers(item: &Item) -> bool {
    matches!(item.kind, Kind::Member { .. }) && head(item).contains("Register < Avx2 >")
}

/// Whether code of x86-64 that may serve AVX-512 calls a method which this member defines, as it may on each half of
/// a register.
fn is_used_by_avx512(member: &Item, all: &Crate) -> bool {
    let Some(TokenTree::Group(body)) = member.tokens.last() else { return true };
    let defined = with_macro(&Vec::from_iter(body.stream()), member, all);
    let mut names = defined.split("fn ").skip(1).filter_map(|rest| rest.split([' ', '(', '<']).next());
    let callers = all.items.iter().filter(|item| item.file == member.file && !is_for_avx2_registers(item));
    let callers = text(callers.flat_map(|item| &item.tokens));
    names.any(|name| [". ", ":: "].iter().any(|before| callers.contains(&format!("{before}{name} "))))
}

/// Of a member's block.
fn head(member: &Item) -> String {
    text(&member.tokens[..member.tokens.len() - 1])
}

/// Some tokens of an item, after those of the macro that they call, if any.
fn with_macro(tokens: &[TokenTree], item: &Item, all: &Crate) -> String {
    let called = all.scopes.meaning(&item.module, &tokens[0].to_string()).items;
    text(called.into_iter().flat_map(|it| &all.items[it].tokens).chain(tokens))
}

fn text<'a>(tokens: impl IntoIterator<Item = &'a TokenTree>) -> String {
    TokenStream::from_iter(tokens.into_iter().cloned()).to_string()
}

impl Library {
    pub fn read(src: &Path) -> Result<Self> {
        let all = Crate::read(src, |file| !UNRELATED.iter().chain(&APART).any(|name| file.starts_with(name)))?;
        let members: Members = all.members.iter().map(String::as_str).zip(all.items.len()..).collect();
        let graph = Graph::new(&all, &members);
        let compiled = BackEnd::ALL.map(|it| Vec::from_iter(all.items.iter().map(|item| it.compiles(item, &all))));
        let named = |path: &str| {
            let items = all.scopes.at_path(&Vec::new(), &Vec::from_iter(path.split("::").map(String::from))).items;
            Some(items).filter(|items| !items.is_empty()).with_context(|| format!("the library has no `{path}`"))
        };
        let (dispatch, recording) = (named("api::operation")?, named("lanes::recording::Program")?);
        let hashes = |roots: &[Symbol]| {
            BackEnd::ALL.map(|it| {
                let own = if it == BackEnd::Recording { &recording[..] } else { &[] };
                graph.hash(&[roots, own].concat(), &compiled[it as usize])
            })
        };

        let mut functions = BTreeMap::new();
        for Row { name, route, untraced } in rows(tokens::read(&src.join("catalog.rs"))?) {
            let kernels = untraced.iter().map(|path| named(path)).collect::<Result<Vec<_>>>()?.concat();
            let roots = if route.is_empty() { kernels } else { [kernels, dispatch.clone()].concat() };
            functions.insert(name, hashes(&roots).map(|hash| xxh3_64_with_seed(route.as_bytes(), hash)));
        }
        let of_lanes =
            all.items.iter().filter(|item| item.file.starts_with("lanes")).filter_map(|item| match &item.kind {
                Kind::Member { name: Some(name), of: None } => Some(name),
                _ => None,
            });
        let methods = of_lanes.map(|name| (name.clone(), hashes(&[&[members[&**name]], &dispatch[..]].concat())));
        let (mut methods, slow_path) = (BTreeMap::from_iter(methods), hash_of_slow_path(src)?);
        let hashes = methods.get_mut(TO_SLOW_PATH).with_context(|| format!("the lanes have no `{TO_SLOW_PATH}`"))?;
        *hashes = hashes.map(|hash| hash ^ slow_path);
        Ok(Self { functions, methods })
    }
}

fn hash_of_slow_path(src: &Path) -> Result<u64> {
    let all = Crate::read(src, |file| !UNRELATED.iter().any(|name| file.starts_with(name)))?;
    let members: Members = all.members.iter().map(String::as_str).zip(all.items.len()..).collect();
    let roots = Vec::from_iter((0..all.items.len()).filter(|&place| all.items[place].file.ends_with(SLOW_PATH)));
    ensure!(!roots.is_empty(), "the library has no `{SLOW_PATH}`");
    let compiled = Vec::from_iter(all.items.iter().map(|item| BackEnd::Baseline.compiles(item, &all)));
    Ok(Graph::new(&all, &members).hash(&roots, &compiled))
}

/// What a row of the catalog says of how its function is computed.
struct Row {
    name: String,
    /// With its signature. An integer intrinsic has none.
    route: String,
    /// The paths of its kernels, less the vectorised one.
    untraced: Vec<String>,
}

/// They are `NAME: SIGNATURE PROMISE { accurate: ROUTE(KERNELS) ... }`, and then `NAME(...) -> RESULT, [TYPES]`.
fn rows(catalog: TokenStream) -> Vec<Row> {
    let inside = |token: &TokenTree, delimiter| match token {
        TokenTree::Group(group) if group.delimiter() == delimiter => Some(Vec::from_iter(group.stream())),
        _ => None,
    };
    let blocks = |tokens: Vec<TokenTree>| Vec::from_iter(tokens.iter().filter_map(|it| inside(it, Delimiter::Brace)));
    let sections = blocks(blocks(Vec::from_iter(catalog)).concat());
    let real = sections[0].split_inclusive(|it| inside(it, Delimiter::Brace).is_some()).filter_map(|row| {
        let tiers = inside(row.last()?, Delimiter::Brace)?;
        let (route, kernels) =
            tiers.windows(2).find_map(|it| Some((&it[0], inside(&it[1], Delimiter::Parenthesis)?)))?;
        let kernels = kernels.iter().step_by(2).skip(usize::from(route.to_string().contains("lanes")));
        let untraced = kernels.map(|kernel| format!("kernels::{kernel}")).collect();
        Some(Row { name: row[0].to_string(), route: format!("{} {route}", row[2]), untraced })
    });
    let integer = sections[1].split_inclusive(|it| inside(it, Delimiter::Bracket).is_some()).map(|row| Row {
        name: row[0].to_string(),
        route: String::new(),
        untraced: vec![format!("kernels::integer::{}", row[0])],
    });
    real.chain(integer).collect()
}
