//! Source as tokens, without what cannot change a result.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use walkdir::WalkDir;
use xxhash_rust::xxh3::Xxh3Default;

/// A hash of all the Rust source and C headers in a folder. Comments and layout do not count in the former.
pub fn of_folder(folder: &Path) -> Result<u64> {
    let mut hasher = Xxh3Default::new();
    for path in files(folder, "rs")? {
        hash(without(read(&path)?, &["doc"]), &mut hasher);
    }
    for path in files(folder, "h")? {
        hasher.update(fs::read_to_string(path)?.replace('\r', "").as_bytes());
    }
    Ok(hasher.digest())
}

fn hash(tokens: Vec<TokenTree>, hasher: &mut Xxh3Default) {
    for token in tokens {
        match token {
            TokenTree::Group(group) => {
                hasher.update(&[group.delimiter() as u8]);
                hash(Vec::from_iter(group.stream()), hasher);
            }
            other => hasher.update(other.to_string().as_bytes()),
        }
        hasher.update(b" ");
    }
}

pub fn files(folder: &Path, extension: &str) -> Result<Vec<PathBuf>> {
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter().collect::<Result<Vec<_>, _>>()?;
    let paths = entries.into_iter().map(walkdir::DirEntry::into_path);
    Ok(paths.filter(|path| path.extension().is_some_and(|own| own == extension)).collect())
}

pub fn read(path: &Path) -> Result<TokenStream> {
    let text = fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
    text.parse().map_err(|cause| anyhow!("{}: {cause}", path.display()))
}

/// Less these attributes, and the commas that a formatter puts at the end of a list.
pub fn without(tokens: TokenStream, attributes: &[&str]) -> Vec<TokenTree> {
    let mut kept: Vec<TokenTree> = Vec::new();
    for token in tokens {
        let TokenTree::Group(group) = token else {
            kept.push(token);
            continue;
        };
        let start = kept.iter().rposition(|it| !is_sign(it, '!')).filter(|&place| is_sign(&kept[place], '#'));
        if let Some(start) = start.filter(|_| is_one_of(&group, attributes)) {
            kept.truncate(start);
            continue;
        }
        let mut inside = without(group.stream(), attributes);
        let is_call = kept.last().is_some_and(|it| matches!(it, TokenTree::Ident(_)) || is_sign(it, '!'));
        let is_one_tuple = group.delimiter() == Delimiter::Parenthesis
            && !is_call
            && inside.iter().filter(|it| is_sign(it, ',')).count() == 1;
        inside.pop_if(|last| is_sign(last, ',') && !is_one_tuple);
        kept.push(Group::new(group.delimiter(), inside.into_iter().collect()).into());
    }
    kept
}

/// `cfg_attr` counts as the attribute that it applies.
fn is_one_of(attribute: &Group, names: &[&str]) -> bool {
    let words = match &Vec::from_iter(attribute.stream())[..] {
        [name, TokenTree::Group(list)] if name.to_string() == "cfg_attr" => {
            list.stream().into_iter().skip_while(|it| !is_sign(it, ',')).skip(1).collect()
        }
        words => words.to_vec(),
    };
    words.first().is_some_and(|name| names.contains(&&*name.to_string())) && !words.iter().any(|it| is_sign(it, ','))
}

pub fn is_sign(token: &TokenTree, sign: char) -> bool {
    matches!(token, TokenTree::Punct(it) if it.as_char() == sign)
}
