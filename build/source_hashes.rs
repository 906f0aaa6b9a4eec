//! Hashes of the library's source, by which ulpgen knows whether a record is of this very code.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::ToTokens;
use syn::{Item, ItemMacro, Visibility};

use super::Result;

/// What cannot change a kernel's results. Every other file counts, unless it is in `kernels`.
const UNRELATED: [&str; 6] = ["api/promises.rs", "c_library", "catalog.rs", "lib.rs", "promise.rs", "vendor"];

/// The sum of FNV-1a over each file, which no order of listing changes. Comments and layout do not count.
pub fn of_all(src: &Path) -> Result<u64> {
    rust_files(src)?.iter().try_fold(0, |sum: u64, path| Ok(sum.wrapping_add(Code::of_file(path)?.hash)))
}

/// For each function: of its row in the catalog, the kernel files that the row leads to, and the code that all share.
/// Comments and layout do not count.
///
/// A file leads to every file that defines a name which it mentions. That takes in too many files, and never too few.
pub fn by_function(src: &Path) -> Result<BTreeMap<String, u64>> {
    let (mut shared, mut kernels) = (0_u64, Vec::new());
    for path in rust_files(src)? {
        let file = Code::of_file(&path)?;
        if path.starts_with(src.join("kernels")) {
            kernels.push(file);
        } else if !UNRELATED.iter().any(|name| path.starts_with(src.join(name))) {
            shared = shared.wrapping_add(file.hash);
        }
    }
    let hash = |row: Code| {
        let (mut sum, mut mentioned, mut rest) =
            (shared.wrapping_add(row.hash), row.mentions, Vec::from_iter(&kernels));
        while let Some(place) = rest.iter().position(|file| !file.defines.is_disjoint(&mentioned)) {
            let file = rest.swap_remove(place);
            sum = sum.wrapping_add(file.hash);
            mentioned.extend(file.mentions.iter().cloned());
        }
        sum
    };
    let catalog = fs::read_to_string(src.join("catalog.rs"))?.parse().unwrap_or_default();
    Ok(rows(catalog).map(|row| (row[0].to_string(), hash(Code::of_row(row)))).collect())
}

/// A file, or a row of the catalog.
struct Code {
    hash: u64,
    mentions: BTreeSet<String>,
    /// The names that it offers to other files, or implements something for.
    defines: BTreeSet<String>,
}

impl Code {
    fn of_file(path: &Path) -> Result<Self> {
        // The compiler has a better message for a file that does not parse.
        let items = syn::parse_file(&fs::read_to_string(path)?).map(|file| file.items).unwrap_or_default();
        let words_of = |item: &Item| words(item.to_token_stream());
        // An import mentions nothing that the code does not, unless it renames.
        let is_import = |item: &&Item| match item {
            Item::Use(_) => !words_of(item).contains(&"as".to_owned()),
            Item::Mod(module) => module.content.is_none(),
            _ => false,
        };
        let own = || items.iter().filter(|item| !is_import(item));
        let offered = own().flat_map(|item| offered_names(item, path.ends_with("mod.rs")));
        Ok(Self {
            hash: fnv(&items.iter().flat_map(words_of).collect::<Vec<_>>().join(" ")),
            mentions: own().flat_map(|item| without_methods(words_of(item))).collect(),
            // What is implemented for an integer type comes with its trait.
            defines: offered.filter(|name| !["i32", "u32", "i64", "u64"].contains(&&**name)).collect(),
        })
    }

    fn of_row(row: Vec<TokenTree>) -> Self {
        let words = words(row);
        Self { hash: fnv(&words.join(" ")), mentions: words.into_iter().collect(), defines: BTreeSet::new() }
    }
}

/// A module's children can use its private items too.
fn offered_names(item: &Item, has_children: bool) -> Vec<String> {
    let (visibility, name) = match item {
        Item::Const(it) => (&it.vis, &it.ident),
        Item::Enum(it) => (&it.vis, &it.ident),
        Item::Fn(it) => (&it.vis, &it.sig.ident),
        Item::Static(it) => (&it.vis, &it.ident),
        Item::Struct(it) => (&it.vis, &it.ident),
        Item::Trait(it) => (&it.vis, &it.ident),
        Item::Type(it) => (&it.vis, &it.ident),
        Item::Macro(ItemMacro { ident: Some(name), .. }) => (&Visibility::Inherited, name),
        Item::Impl(it) => return words(it.self_ty.to_token_stream()).into_iter().take(1).collect(),
        // A macro's call, or a renaming import, may define any name in it.
        _ => {
            return words(item.to_token_stream())
                .into_iter()
                .filter(|word| word.starts_with(char::is_alphabetic))
                .collect();
        }
    };
    Vec::from_iter((has_children || !matches!(visibility, Visibility::Inherited)).then(|| name.to_string()))
}

/// Less the names of methods and fields, which come with their types.
fn without_methods(words: Vec<String>) -> Vec<String> {
    let is_method = |place: usize| place > 1 && words[place - 1] == "." && words[place - 2] != ".";
    (0..words.len()).filter(|&place| !is_method(place)).map(|place| words[place].clone()).collect()
}

/// The catalog's rows. A real function's ends with its block, and an intrinsic's with two lists.
fn rows(catalog: TokenStream) -> impl Iterator<Item = Vec<TokenTree>> {
    let contents = |token: TokenTree| match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => Vec::from_iter(group.stream()),
        _ => Vec::new(),
    };
    let is_list = |token: &TokenTree| matches!(token, TokenTree::Group(it) if it.delimiter() == Delimiter::Bracket);
    let mut tokens = catalog.into_iter().flat_map(contents).flat_map(contents);
    std::iter::from_fn(move || {
        let mut row = vec![tokens.next()?];
        while !(is_block(&row[row.len() - 1]) || row.iter().filter(|token| is_list(token)).count() == 2) {
            row.push(tokens.next()?);
        }
        Some(row)
    })
}

fn is_block(token: &TokenTree) -> bool {
    matches!(token, TokenTree::Group(group) if group.delimiter() == Delimiter::Brace)
}

/// Each token as text, less the documentation.
fn words(tokens: impl IntoIterator<Item = TokenTree>) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    for token in tokens {
        let TokenTree::Group(group) = token else {
            words.push(token.to_string());
            continue;
        };
        let inner = self::words(group.stream());
        match group.delimiter() {
            Delimiter::Bracket if inner.starts_with(&["doc".to_owned(), "=".to_owned()]) => {
                words.truncate(words.iter().rposition(|word| word == "#").unwrap_or(words.len()));
            }
            Delimiter::Brace => words.extend(["{".to_owned()].into_iter().chain(inner).chain(["}".to_owned()])),
            Delimiter::Bracket => words.extend(["[".to_owned()].into_iter().chain(inner).chain(["]".to_owned()])),
            _ => words.extend(["(".to_owned()].into_iter().chain(inner).chain([")".to_owned()])),
        }
    }
    words
}

fn rust_files(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(Vec::from_iter(path.extension().is_some_and(|it| it == "rs").then(|| path.to_owned())));
    }
    Ok(fs::read_dir(path)?.map(|entry| rust_files(&entry?.path())).collect::<Result<Vec<_>>>()?.concat())
}

fn fnv(text: &str) -> u64 {
    text.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}
