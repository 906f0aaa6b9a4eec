//! What a person supplies for a function's proofs: the file `NAME.proof.toml` beside its kernel.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use model::records::proofs::{Case, Proof};
use serde::Deserialize;
use toml::Spanned;

use super::expression::Line;
use super::identity::{Enclosed, Identity, Part, fits};
use super::reduction::Reduction;
use super::span::Span;
use model::catalog::{Catalog, FunctionName, Tier};
use model::number::{Interval, Type};
use model::support::Hash;
use model::support::files::{self, MEBIBYTE, Source};

const ENDING: &str = ".proof.toml";

type IdentityEntry = Spanned<Vec<[Spanned<String>; 2]>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    inputs: Option<Spanned<String>>,
    identity: Option<IdentityEntry>,
    case: Vec<CaseEntry>,
    #[serde(default)]
    rounding_test: TestEntry,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct TestEntry {
    #[serde(default)]
    skip: bool,
    reduction: Option<Reduction>,
    except: Option<Spanned<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CaseEntry {
    inputs: Spanned<String>,
    ulp: Spanned<f64>,
    identity: Option<IdentityEntry>,
    reduction: Option<Spanned<Reduction>>,
}

/// How a kernel without its roundings is compared with the function.
#[derive(Clone)]
pub enum Method {
    Identity(Identity),
    Series,
    /// By series, after a proof of its reduction.
    Reduction(Reduction),
}

impl Method {
    /// Whether `t` may be this line of `x`.
    pub(super) fn suits(&self, function: &Enclosed, x: &Span, line: &Line) -> bool {
        if let Self::Identity(identity) = self { fits(identity, function, x, line) } else { true }
    }

    fn words(&self) -> String {
        match self {
            Self::Identity(identity) => identity.iter().flat_map(|it| [&it.weight.text, &it.base.text]).join(";"),
            Self::Series => String::new(),
            Self::Reduction(reduction) => format!("{reduction:?}"),
        }
    }
}

pub struct Hints {
    /// Every finite number, unless the file names fewer.
    pub inputs: Interval,
    pub method: Method,
    /// In order, and with no gap. Each may have a method of its own.
    pub cases: Vec<(Case, Method)>,
    /// The same for the rounding tests of `nearest`, each with its reduction. There are none if those are skipped.
    pub test_cases: Vec<(Interval, Option<Reduction>)>,
}

impl Hints {
    /// Those among the kernels of the checkout that `data` is in.
    pub fn all(catalog: &Catalog, data: &Path) -> Result<BTreeMap<FunctionName, Self>> {
        let checkout = data.file_name().and(data.parent()).map_or(data.join(".."), Path::to_owned);
        let paths = files::find(&checkout.join("src/kernels"), 2, "toml")?;
        let named = paths.iter().filter_map(|path| Some((path.file_name()?.to_str()?.strip_suffix(ENDING)?, path)));
        let read = |(name, path): (&str, &PathBuf)| {
            let function = catalog.function(name).with_context(|| path.display().to_string())?;
            Ok((function.name, Self::parse(&Source::read(path, MEBIBYTE)?)?))
        };
        named.map(read).collect()
    }

    pub fn parse(source: &Source) -> Result<Self> {
        let (file, finite): (File, _) = (source.toml()?, Interval::finite(Type::F64));
        let interval =
            |text: &String| Interval::parse(Type::F64, text)?.intersect(finite).context("it has no finite number");
        let inputs = file.inputs.as_ref().map_or(Ok(finite), |text| source.convert(text, interval))?;
        let shared = file.identity.as_ref().map_or(Ok(Method::Series), |entry| identity(source, entry))?;

        let (mut cases, mut next) = (Vec::new(), inputs.lo);
        for entry in &file.case {
            let own = source.convert(&entry.inputs, interval)?;
            if own.lo > next && next <= inputs.hi {
                let gap = Interval { lo: next, hi: own.lo - 1 }.text(Type::F64);
                return Err(source.blame(entry.inputs.span(), format!("no case before this one covers {gap}")));
            }
            let claim = |&ulp: &f64| (0.5..=1.0).contains(&ulp).then_some(ulp).context("`ulp` must be from 0.5 to 1");
            let ulp = source.convert(&entry.ulp, claim)?;
            let method = match (&entry.identity, &entry.reduction) {
                (Some(_), Some(both)) => return Err(source.blame(both.span(), "a reduction takes no `identity`")),
                (Some(own), None) => identity(source, own)?,
                (None, Some(reduction)) => Method::Reduction(*reduction.get_ref()),
                (None, None) => shared.clone(),
            };
            cases.extend(own.intersect(inputs).map(|inputs| (Case { inputs, ulp }, method)));
            next = next.max(own.hi + 1);
        }
        let rest = Interval { lo: next, ..inputs };
        ensure!(next > inputs.hi, "{}: no case covers {}", source.name, rest.text(Type::F64));

        let TestEntry { skip, reduction, except } = &file.rounding_test;
        let excepted = |text: &String| reduction.context("`except` needs a `reduction`").and_then(|_| interval(text));
        let except = except.as_ref().map(|text| source.convert(text, excepted)).transpose()?;
        let parts = inputs.cut(except.into_iter().flat_map(Interval::edges)).into_iter().filter(|_| !skip);
        let is_excepted = |part: Interval| except.is_some_and(|it| it.contains(part.lo));
        let test_cases = parts.map(|part| (part, reduction.filter(|_| !is_excepted(part)))).collect();
        Ok(Self { inputs, method: shared, cases, test_cases })
    }

    /// Whether the proof was made from them, and claims just what they do.
    pub fn are_followed_by(&self, proof: &Proof) -> bool {
        let has_their_cases =
            proof.tier != Tier::Accurate || proof.cases().iter().eq(self.cases.iter().map(|it| &it.0));
        (proof.hints_hash, proof.inputs) == (self.hash(), self.inputs) && has_their_cases
    }

    /// Comments and layout do not count.
    pub fn hash(&self) -> Hash {
        let cases =
            self.cases.iter().map(|(it, own)| format!("{} {} {}", it.inputs.text(Type::F64), it.ulp, own.words()));
        let reduced =
            self.test_cases.iter().filter_map(|(it, own)| Some(format!("{} {:?}", it.text(Type::F64), (*own)?)));
        Hash::of([self.inputs.text(Type::F64), self.method.words()].into_iter().chain(cases).chain(reduced).join("\n"))
    }
}

fn identity(source: &Source, entry: &IdentityEntry) -> Result<Method> {
    let part = |[weight, base]: &[Spanned<String>; 2]| {
        let formula = |text| source.convert(text, |text: &String| Enclosed::parse(text));
        let part = Part { weight: formula(weight)?, base: formula(base)? };
        source.convert(base, |_| part.base.for_sollya())?;
        if part.weight.uses_t { Err(source.blame(weight.span(), "a weight cannot use `t`")) } else { Ok(part) }
    };
    let parts: Identity = entry.get_ref().iter().map(part).try_collect()?;
    match parts.iter().any(|part| part.base.uses_t) {
        true => Ok(Method::Identity(parts)),
        false => Err(source.blame(entry.span(), "the identity needs a function of `t`")),
    }
}
