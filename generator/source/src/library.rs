//! The parts of ulpwise that decide a function's results, and that a trace of its vectorised kernel does not show.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::closure::Graph;
use crate::items::{Crate, Item, Kind};
use crate::tokens;
use crate::words::{Members, Symbol};

/// No measured call runs these.
const UNRELATED: [&str; 5] = ["c_library", "catalog.rs", "lanes/tracing.rs", "registry", "vendor"];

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
            Self::Avx512 => true,
        }
    }
}

/// Whether it names that instruction set and not AVX2, in its head or in the macro that it calls.
fn is_for_avx512(item: &Item, all: &Crate) -> bool {
    let tokens = match item.kind {
        Kind::Named(_) => return false,
        Kind::Member { .. } => item.tokens[..item.tokens.len() - 1].to_vec(),
        Kind::Unnamed => {
            let called = all.scopes.meaning(&item.module, &item.tokens[0].to_string()).items;
            called.into_iter().flat_map(|it| &all.items[it].tokens).chain(&item.tokens).cloned().collect()
        }
    };
    let text = TokenStream::from_iter(tokens).to_string();
    text.contains("Avx512") && !text.contains("Avx2")
}

impl Library {
    pub fn read(src: &Path) -> Result<Self> {
        let all = Crate::read(src, |file| !UNRELATED.iter().any(|name| file.starts_with(name)))?;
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
        Ok(Self { functions, methods: methods.collect() })
    }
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
