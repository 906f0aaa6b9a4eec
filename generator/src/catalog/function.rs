//! A function is mathematics: a signature, an oracle, test ranges, special values and properties. It needs no kernel.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Deref;
use std::str::FromStr;

use anyhow::{Context, Error, Result, ensure};
use arrayvec::ArrayString;
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use ulpwise::registry::{self, Signature, Style};

use super::{TargetName, Tier};
use crate::number::list::{self, Calls};
use crate::number::{Domain, Interval, Region, Row, Shape, Type};
use crate::oracle::{self, Definition, Formula, Kind, Oracle, Truth, Verdict};
use crate::support::Hash;
use crate::support::files::Source;
use crate::support::names::{self, named_enum};

/// It is safe as the name of a file, and as an identifier in C.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct FunctionName(ArrayString<{ Self::LONGEST }>);

named_enum! {
    /// What negating the last argument does to a result.
    pub enum Symmetry ("symmetry") { Odd = "odd", Even = "even" }
}

#[derive(Clone)]
pub struct Function {
    pub name: FunctionName,
    /// Its other spellings, such as `expf`.
    pub aliases: &'static [&'static str],
    /// What the C library calls it in `double`, if it may have it.
    pub c_name: Option<String>,
    /// What our library has for it. A user's own function has nothing, even if it shares a name with one of ours.
    pub kernels: &'static [registry::Implementation],
    pub signature: Signature,
    pub kind: Kind,
    pub oracle: Definition,
    pub family: String,
    pub summary: String,
    pub description: String,
    /// As MathML.
    pub formula: String,
    pub arguments: Vec<String>,
    pub domain: String,
    pub branch_cuts: Option<String>,
    /// The grounds for a promise of ours that neither a run nor a search can confirm.
    pub rests_on: Option<String>,
    pub specials: Vec<Special>,
    /// The tiers that promise, beyond either end of their range, its limit at that infinity.
    pub tiers_with_limits: Vec<Tier>,
    pub typed: BTreeMap<Type, Typed>,
    /// For each target whose call of it has been corrected, how often.
    pub revisions: Vec<(TargetName, u32)>,
}

#[derive(Clone)]
pub struct Special {
    pub when: String,
    pub result: String,
}

/// The spec's numbers, in one type.
#[derive(Clone)]
pub struct Typed {
    /// The first one is plotted.
    pub ranges: Vec<NamedRange>,
    /// All that is measured and promised: every input, but for the orders of a Bessel function.
    pub inputs: Region,
    /// For each tier that covers less: the range of a fast tier, or where C specifies the result.
    pub domains: BTreeMap<Tier, Domain>,
    pub hard_cases: Vec<Row>,
    /// The hard cases of the data folder. They are no part of the spec.
    pub search_from: Vec<Row>,
    /// The cases of its proof, each of which gets a search of its own.
    pub search_in: Vec<Region>,
    /// The user's own inputs.
    pub given: Vec<Given>,
    pub claims: Claims,
}

/// The inputs of one file, in order of their bits.
#[derive(Clone)]
pub struct Given {
    pub rows: Vec<Row>,
    pub hash: Hash,
}

#[derive(Clone)]
pub struct NamedRange {
    pub name: String,
    pub region: Region,
    pub role: Role,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Reported,
    /// Where a project's promise must hold.
    Promised,
    /// The inputs that a known fault excuses.
    Fault,
    /// One of the boxes that the known faults leave of a promise's range.
    OutsideFaults,
}

impl Role {
    /// Whether it comes and goes with the known faults.
    pub fn is_of_faults(self) -> bool {
        matches!(self, Self::Fault | Self::OutsideFaults)
    }
}

/// Properties of the exact function, which an implementation should share.
#[derive(Clone, Default)]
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
        let tiers = self.domains.values().map(|domain| &domain.arguments);
        self.ranges.iter().map(|range| &range.region).chain(tiers)
    }
}

impl NamedRange {
    pub fn add(ranges: &mut Vec<Self>, name: &str, region: Region, role: Role) -> Result<()> {
        ensure!(!name.trim().is_empty(), "a range needs a name");
        ensure!(ranges.iter().all(|range| range.name != name), "there is already a range named `{name}`");
        ranges.push(Self { name: name.to_owned(), region, role });
        Ok(())
    }
}

impl Function {
    /// By its name or by a C spelling such as `expf`, in any letter case.
    pub fn find<'a>(functions: &'a [Self], name: &str) -> Result<&'a Self> {
        let is_spelt = |function: &&Self| {
            let mut spellings = function.aliases.iter().copied().chain([&*function.name]);
            spellings.any(|spelling| spelling.eq_ignore_ascii_case(name.trim()))
        };
        let known = functions.iter().map(|function| &*function.name);
        // A function's own name comes before another's alias.
        let found = functions.iter().filter(is_spelt).min_by_key(|it| !it.name.eq_ignore_ascii_case(name.trim()));
        found.ok_or_else(|| names::unknown("function", name, known))
    }

    pub fn of(&self, ty: Type) -> &Typed {
        &self.typed[&ty]
    }

    pub fn types(&self) -> impl Iterator<Item = Type> + Clone {
        self.typed.keys().copied()
    }

    /// The names of its test ranges, in any type.
    pub fn range_names(&self) -> impl Iterator<Item = &str> {
        self.typed.values().flat_map(|typed| &typed.ranges).map(|range| &*range.name).unique()
    }

    pub fn check_type(&self, ty: Type) -> Result<Type> {
        let (name, types) = (self.name, self.types().join(", "));
        ensure!(self.typed.contains_key(&ty), "`{name}` has no type {ty}: its types are {types}");
        Ok(ty)
    }

    pub fn argument_shape(&self, ty: Type) -> Shape {
        Shape::new(self.signature.arguments, ty)
    }

    pub fn result_shape(&self, ty: Type) -> Shape {
        Shape::new(self.signature.results, ty)
    }

    /// Whether its error is taken over the whole complex number, since that of one part has no bound.
    pub fn is_judged_normwise(&self) -> bool {
        self.oracle.named() == Some(Oracle::Cpow)
    }

    /// Whether its first two arguments are the parts of a complex number.
    pub fn is_complex(&self) -> bool {
        self.signature.style == Style::Complex
    }

    /// The argument that its plots run along, and that argument's type.
    pub fn plotted_axis(&self, ty: Type) -> Option<(usize, Type)> {
        let shape = self.argument_shape(ty);
        shape.floats().next().map(|axis| (axis, shape[axis]))
    }

    /// The inputs of the close-up plot, in a record of all the inputs or of those in `limit`.
    pub fn close_up(&self, ty: Type, limit: Option<&Region>) -> Region {
        let shown = [limit, Some(&self.of(ty).ranges[0].region), Some(&self.of(ty).inputs)];
        shown.into_iter().flatten().find_map(Region::finite_part).expect("some number is finite")
    }

    pub fn every_input(&self, ty: Type) -> Region {
        self.of(ty).inputs.clone()
    }

    /// The inputs on which a tier is measured.
    pub fn domain_of(&self, ty: Type, tier: Tier) -> Domain {
        let typed = self.of(ty);
        typed.domains.get(&tier).cloned().unwrap_or_else(|| Domain::of(typed.inputs.clone()))
    }

    /// It rises with each correction to how the function is called on a target or judged, and makes earlier records stale.
    pub fn revision_on(&self, target: &TargetName) -> u32 {
        let of_call =
            self.revisions.iter().filter(|(name, _)| names::starts_with_words(target.as_str(), name.as_str()));
        of_call.map(|&(_, revision)| revision).sum::<u32>() + self.oracle.formula().map_or(0, |_| Formula::REVISION)
    }

    pub fn has_limits(&self, tier: Tier) -> bool {
        self.tiers_with_limits.contains(&tier)
    }

    pub fn calls(&self, ty: Type) -> Calls<'_> {
        Calls { names: &self.arguments, arguments: self.argument_shape(ty), results: Some(self.result_shape(ty)) }
    }

    /// Adds a file's inputs to those that it is measured on.
    pub fn add_inputs(&mut self, ty: Type, source: &Source) -> Result<()> {
        let mut rows = list::parse(source, Calls { results: None, ..self.calls(ty) })?.inputs;
        rows.sort_unstable();
        rows.dedup();
        let hash = Hash::of(rows.iter().flat_map(|row| row.iter().flat_map(|bits| bits.to_le_bytes())).collect_vec());
        let given = &mut self.typed.get_mut(&ty).expect("it has the type").given;
        if given.iter().all(|old| old.hash != hash) {
            given.push(Given { rows, hash });
        }
        Ok(())
    }

    /// Where a formula has no value, or gives a zero, the spec may state what is meant.
    pub fn truth(&self, ty: Type, input: Row) -> Truth {
        let truth = self.oracle.truth(self.signature, ty, input);
        let is_open = truth.is_undecided || (self.oracle.formula().is_some() && truth.parts()[0].hi == 0.0);
        let stated = is_open.then(|| self.exact_values(&truth).next()).flatten();
        stated.map_or(truth, |value| truth.replaced_by(value.result))
    }

    fn exact_values(&self, truth: &Truth) -> impl Iterator<Item = &ExactValue> + use<'_> {
        let input = self.argument_shape(truth.ty).canonical(truth.input);
        self.of(truth.ty).claims.exact.iter().filter(move |value| value.input == input)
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
        let open =
            self.exact_values(&truth).flat_map(|value| value.open_signs.iter().enumerate()).filter(|(_, open)| **open);
        open.fold(truth, |truth, (part, _)| truth.with_sign_of(result, part)).judge(result)
    }

    /// Another library may give any result that its standard allows. Ours must give the one that the spec states.
    pub fn excuse(&self, tier: Tier, verdict: Verdict) -> Verdict {
        let oracle = self.oracle.named().filter(|_| !tier.is_ours());
        oracle.map_or(verdict, |oracle| oracle::excuse(oracle, self.argument_shape(verdict.truth.ty), verdict))
    }

    /// Judges a result of a tier.
    pub fn verdict(&self, tier: Tier, truth: Truth, result: Row) -> Verdict {
        self.excuse(tier, self.judge(truth, result))
    }
}

impl FunctionName {
    const LONGEST: usize = 28;
}

impl FromStr for FunctionName {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let is_plain = text.starts_with(|c: char| c.is_ascii_lowercase())
            && text.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_');
        ArrayString::from(text).ok().filter(|_| is_plain).map(Self).with_context(|| {
            let most = Self::LONGEST;
            format!(
                "`{text}` is not a function's name: write up to {most} letters, digits and `_`, with a letter first"
            )
        })
    }
}

impl TryFrom<String> for FunctionName {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<FunctionName> for String {
    fn from(name: FunctionName) -> Self {
        name.to_string()
    }
}

impl Deref for FunctionName {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl PartialEq<&str> for FunctionName {
    fn eq(&self, other: &&str) -> bool {
        **self == **other
    }
}

impl fmt::Display for FunctionName {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self)
    }
}
