//! What is known about a function before it is measured: its spec, and what a library offers and promises for it.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use itertools::Itertools;
use serde::Serialize;
use ulpwise::registry::{self, Bound, Signature};

use crate::names::{self, named_enum};
use crate::number::{Row, Shape, Type};
use crate::oracle::{Definition, Truth, Verdict};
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
    pub oracle: Definition,
    pub family: String,
    pub summary: String,
    pub description: String,
    /// As MathML.
    pub formula: String,
    pub arguments: Vec<String>,
    pub domain: String,
    pub branch_cuts: Option<String>,
    pub specials: Vec<Special>,
    pub offers: Vec<Offer>,
    pub typed: BTreeMap<Type, Typed>,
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
    /// All that is measured and promised: every input, but for the orders of a Bessel function.
    pub inputs: Region,
    pub fast: Option<Domain>,
    /// Where C specifies the result, if not everywhere.
    pub platform: Option<Region>,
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
    /// The named ranges and the tiers' own, whose edges a measurement must respect.
    pub fn stated_regions(&self) -> impl Iterator<Item = &Region> {
        let tiers = self.fast.iter().map(|fast| &fast.arguments).chain(&self.platform);
        self.ranges.iter().map(|range| &range.region).chain(tiers)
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
        &self.typed[&ty]
    }

    pub fn types(&self) -> impl Iterator<Item = Type> + Clone {
        self.typed.keys().copied()
    }

    pub fn check_type(&self, ty: Type) -> Result<Type> {
        let (name, types) = (self.name(), self.types().join(", "));
        ensure!(self.typed.contains_key(&ty), "`{name}` has no type {ty}: its types are {types}");
        Ok(ty)
    }

    pub fn argument_shape(&self, ty: Type) -> Shape {
        Shape::new(self.signature().arguments, ty)
    }

    pub fn result_shape(&self, ty: Type) -> Shape {
        Shape::new(self.signature().results, ty)
    }

    /// Whether its results need no rounding, or are integers. Such a function has steps, and no polynomial follows it.
    pub fn is_exact(&self) -> bool {
        self.catalog.promise == registry::Promise::Exact
    }

    /// Whether its first two arguments are the parts of a complex number.
    pub fn is_complex(&self) -> bool {
        self.signature().style == registry::Style::Complex
    }

    /// The argument that its plots run along, and that argument's type.
    pub fn plotted_axis(&self, ty: Type) -> Option<(usize, Type)> {
        let shape = self.argument_shape(ty);
        shape.floats().next().map(|axis| (axis, shape[axis]))
    }

    pub fn offer(&self, ty: Type, tier: Tier) -> Option<&Offer> {
        self.offers.iter().find(|offer| (offer.ty, offer.tier) == (ty, tier))
    }

    pub fn every_input(&self, ty: Type) -> Region {
        self.of(ty).inputs.clone()
    }

    /// The inputs on which a tier is measured.
    pub fn domain_of(&self, ty: Type, tier: Tier) -> Domain {
        let whole = |region: &Region| Domain { arguments: region.clone(), result: None };
        match (tier, self.of(ty)) {
            (Tier::Fast, Typed { fast: Some(domain), .. }) => domain.clone(),
            (Tier::Platform, Typed { platform: Some(region), .. }) => whole(region),
            (_, typed) => whole(&typed.inputs),
        }
    }

    /// The inputs that an offer's promise covers.
    pub fn promised_domain(&self, offer: &Offer) -> Domain {
        let name = offer.promise.as_ref().and_then(|promise| promise.range.as_ref());
        match self.of(offer.ty).ranges.iter().find(|range| Some(&range.name) == name) {
            Some(range) => Domain { arguments: range.region.clone(), result: None },
            None => self.domain_of(offer.ty, offer.tier),
        }
    }

    pub fn truth(&self, ty: Type, input: Row) -> Truth {
        self.oracle.truth(self.signature(), ty, input)
    }

    /// Judges a result, with either sign right where the spec leaves it open.
    pub fn judge(&self, truth: Truth, result: Row) -> Verdict {
        let verdict = truth.judge(result);
        let has_nan =
            || self.argument_shape(truth.ty).iter().zip(truth.input.iter()).any(|(ty, &bits)| ty.is_nan(bits));
        if !verdict.is_wrong_special() && (verdict.is_correctly_rounded() || !has_nan()) {
            return verdict;
        }
        if truth.has_open_sign {
            let zeros = (0..result.len()).filter(|&part| truth.ty.value(result[part]) == 0.0);
            return zeros.fold(truth, |truth, part| truth.with_sign_of(result, part)).judge(result);
        }
        let input = self.argument_shape(truth.ty).canonical(truth.input);
        let values = self.of(truth.ty).claims.exact.iter().filter(|value| value.input == input);
        let open = values.flat_map(|value| value.open_signs.iter().enumerate()).filter(|(_, open)| **open);
        open.fold(truth, |truth, (part, _)| truth.with_sign_of(result, part)).judge(result)
    }
}
