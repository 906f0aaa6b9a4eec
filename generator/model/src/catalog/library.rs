//! A library is a list of implementations. ulpwise, glibc and a user's project are all described this way.

use std::collections::HashMap;
use std::fmt;
use std::str::FromStr;

use anyhow::{Error, Result, ensure};
use itertools::Itertools;
use serde::Deserialize;

use super::{Contract, Function, FunctionName, Kernel, TargetName, Tier, Usage};
use crate::number::{Shape, Signature, Type};
use crate::support::Hash;

pub struct Library {
    pub name: String,
    /// A project with several implementations of a function is one library for each variant.
    pub variant: Option<TargetName>,
    /// Unknown for a library that is found on the machine, whose version is part of its target's identity.
    pub version: Option<String>,
    pub description: Option<String>,
    pub site: Option<SiteAddress>,
    /// Whether `check` requires fresh records of it. A library that is there only for comparison cannot fail it.
    pub is_checked: bool,
    pub tiers: Vec<Tier>,
    /// Where it runs.
    pub targets: Vec<TargetName>,
    /// Of all its source, if that is known.
    pub source: Option<Hash>,
    /// How each function is called, if that is known.
    pub usage: HashMap<FunctionName, Usage>,
    implementations: HashMap<FunctionName, Vec<Implementation>>,
}

/// One function of a library, in one type and tier. A target may still turn out to lack it.
#[derive(Clone)]
pub struct Implementation {
    pub function: FunctionName,
    pub signature: Signature,
    pub ty: Type,
    pub tier: Tier,
    /// Its own name: a C function's symbol, or what is called in another language.
    pub symbol: Option<String>,
    /// What tells it from a project's first implementation of the same function.
    pub variant: Option<TargetName>,
    /// `None` unless its library states it to ulpgen, as ours and a project do.
    pub contract: Option<Contract>,
    /// Present if it is one of ulpwise's.
    pub kernel: Option<Kernel>,
}

/// Where a library's latest site is published, with a final slash. The sites of its releases lie beneath it.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct SiteAddress(String);

impl Library {
    /// A library that is measured for comparison.
    pub fn new(name: &str, targets: Vec<TargetName>, implementations: Vec<Implementation>) -> Self {
        Self {
            name: name.to_owned(),
            variant: None,
            version: None,
            description: None,
            site: None,
            is_checked: false,
            tiers: implementations.iter().map(|it| it.tier).sorted().dedup().collect(),
            targets,
            source: None,
            usage: HashMap::new(),
            implementations: implementations.into_iter().into_group_map_by(|it| it.function),
        }
    }

    /// A library with tiers of its own may have run on a target that only another machine lists.
    pub fn runs_on(&self, target: &TargetName) -> bool {
        !self.tiers.contains(&Tier::Platform) || self.targets.contains(target)
    }

    pub fn implementations_of(&self, function: &Function) -> &[Implementation] {
        self.implementations.get(&function.name).map_or(&[], Vec::as_slice)
    }

    pub fn implementation(&self, function: FunctionName, ty: Type, tier: Tier) -> Option<&Implementation> {
        self.implementations.get(&function)?.iter().find(|it| (it.ty, it.tier) == (ty, tier))
    }

    /// The tiers that it has a function in.
    pub fn tiers_of(&self, function: &Function) -> impl Iterator<Item = Tier> + use<> {
        self.implementations_of(function).iter().map(|it| it.tier).sorted().dedup()
    }
}

impl Implementation {
    /// With no symbol, and no contract.
    pub fn new(function: &Function, ty: Type, tier: Tier) -> Self {
        let Function { name, signature, .. } = *function;
        Self { function: name, signature, ty, tier, symbol: None, variant: None, contract: None, kernel: None }
    }

    /// Its contract, if that limits the error.
    pub fn promise(&self) -> Option<&Contract> {
        self.contract.as_ref()?.promise()
    }

    pub fn argument_shape(&self) -> Shape {
        Shape::new(self.signature.arguments, self.ty)
    }

    pub fn result_shape(&self) -> Shape {
        Shape::new(self.signature.results, self.ty)
    }
}

impl fmt::Display for Implementation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {} {}", self.function, self.ty, self.tier)
    }
}

impl SiteAddress {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for SiteAddress {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim().trim_end_matches('/');
        let rest = text.strip_prefix("https://").or(text.strip_prefix("http://"));
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "-._~:/%+@".contains(c);
        ensure!(
            rest.is_some_and(|rest| rest.chars().all(is_plain)),
            "`{text}` is not a site's address: write https://HOST/PATH, with any other character as %XX"
        );
        Ok(Self(format!("{text}/")))
    }
}

impl TryFrom<String> for SiteAddress {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}
