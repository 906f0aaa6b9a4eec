//! What is known about a function before it is measured: its spec, and what a library offers and promises for it.

use anyhow::{Result, ensure};
use serde::Serialize;
use ulpwise::registry::{self, Bound, Signature};

use crate::names::{self, named_enum};
use crate::number::{Row, Type};
use crate::oracle::{Oracle, Truth, Verdict};
use crate::region::{Domain, Interval, Region};

named_enum! {
    /// A C function in someone's library counts as that target's `platform` tier.
    pub enum Tier ("tier") { Accurate = "accurate", Fast = "fast", Platform = "platform" }
}

named_enum! {
    /// What negating the last argument does to a result.
    pub enum Symmetry ("symmetry") { Odd = "odd", Even = "even" }
}

#[derive(Clone)]
pub struct Function {
    pub catalog: &'static registry::Function,
    pub oracle: Oracle,
    pub family: String,
    pub summary: String,
    pub description: String,
    /// As MathML.
    pub formula: String,
    pub arguments: Vec<String>,
    pub domain: String,
    pub specials: Vec<Special>,
    pub offers: Vec<Offer>,
    /// In the order of [`Type::ALL`].
    pub typed: Vec<Typed>,
}

#[derive(Clone, Serialize)]
pub struct Special {
    pub when: String,
    pub result: String,
}

/// A type and tier in which the library has the function.
#[derive(Clone)]
pub struct Offer {
    pub ty: Type,
    pub tier: Tier,
    pub promise: Option<Promise>,
    /// Its name in a project's shared library.
    pub symbol: Option<String>,
}

#[derive(Clone)]
pub struct Promise {
    pub bound: Bound,
    /// The named range that it covers, if not all that is measured.
    pub range: Option<String>,
}

/// The spec's numbers, in one type.
#[derive(Clone)]
pub struct Typed {
    /// The first one is plotted.
    pub ranges: Vec<NamedRange>,
    pub fast: Option<Domain>,
    pub hard_cases: Vec<Row>,
    pub claims: Claims,
}

#[derive(Clone)]
pub struct NamedRange {
    pub name: String,
    pub region: Region,
}

/// Properties of the exact function, which an implementation should share.
#[derive(Clone)]
pub struct Claims {
    pub range: Option<Interval>,
    /// One per result, or none.
    pub symmetry: Vec<Symmetry>,
    pub monotonic: Vec<(Interval, Direction)>,
    pub exact: Vec<ExactValue>,
}

named_enum! {
    pub enum Direction ("direction") { Increasing = "increasing", Decreasing = "decreasing" }
}

#[derive(Clone)]
pub struct ExactValue {
    pub input: Row,
    pub result: Row,
    /// For each result, whether either sign is right.
    pub open_signs: Vec<bool>,
}

impl Typed {
    /// The named ranges and the fast tier's, whose edges a measurement must respect.
    pub fn stated_regions(&self) -> impl Iterator<Item = &Region> {
        self.ranges.iter().map(|range| &range.region).chain(self.fast.iter().map(|fast| &fast.arguments))
    }
}

impl NamedRange {
    pub fn add(ranges: &mut Vec<Self>, name: &str, region: Region) -> Result<()> {
        ensure!(!name.trim().is_empty(), "a range needs a name");
        ensure!(ranges.iter().all(|range| range.name != name), "there is already a range named `{name}`");
        ranges.push(Self { name: name.to_owned(), region });
        Ok(())
    }
}

impl Function {
    /// By its name or by a C spelling such as `expf`, in any letter case.
    pub fn find<'a>(functions: &'a [Self], name: &str) -> Result<&'a Self> {
        let spelt = |function: &&Self| {
            let mut spellings = function.catalog.aliases.iter().chain([&function.catalog.name]);
            spellings.any(|spelling| spelling.eq_ignore_ascii_case(name.trim()))
        };
        functions.iter().find(spelt).ok_or_else(|| names::unknown("function", name, functions.iter().map(Self::name)))
    }

    pub fn name(&self) -> &'static str {
        self.catalog.name
    }

    pub fn signature(&self) -> Signature {
        self.catalog.signature
    }

    pub fn of(&self, ty: Type) -> &Typed {
        &self.typed[ty as usize]
    }

    pub fn offer(&self, ty: Type, tier: Tier) -> Option<&Offer> {
        self.offers.iter().find(|offer| (offer.ty, offer.tier) == (ty, tier))
    }

    pub fn every_input(&self, ty: Type) -> Region {
        Region::all(ty, self.signature().arguments())
    }

    /// The inputs on which a tier is measured.
    pub fn domain_of(&self, ty: Type, tier: Tier) -> Domain {
        let fast = self.of(ty).fast.clone().filter(|_| tier == Tier::Fast);
        fast.unwrap_or_else(|| Domain { arguments: self.every_input(ty), result: None })
    }

    pub fn truth(&self, ty: Type, input: Row) -> Truth {
        self.oracle.truth(ty, input)
    }

    /// Judges a result, with either sign right where the spec leaves it open.
    pub fn judge(&self, truth: Truth, result: Row) -> Verdict {
        let verdict = truth.judge(result);
        if !verdict.is_wrong_special() {
            return verdict;
        }
        let input = truth.ty.canonical_row(truth.input);
        let values = self.of(truth.ty).claims.exact.iter().filter(|value| value.input == input);
        let open = values.flat_map(|value| value.open_signs.iter().enumerate()).filter(|(_, open)| **open);
        open.fold(truth, |truth, (part, _)| truth.with_sign_of(result, part)).judge(result)
    }
}
