//! The spec files in `data/functions`, read into [`Function`]s.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use include_dir::{Dir, include_dir};
use itertools::Itertools;
use rayon::prelude::*;
use serde::Deserialize;
use toml::Spanned;
use toml::de::ValueDeserializer;

use super::{Claims, Direction, ExactValue, Function, FunctionName, NamedRange, Names, Special, Symmetry, Tier, Typed};
use super::{formulas, hard_cases};
use crate::definition::{Definition, Oracle, Traits};
use crate::number::{Domain, Interval, Region, Row, Shape, Signature, Type};
use crate::support::files::{self, MEBIBYTE, Source};

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/embedded/functions");

type Text = Spanned<String>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Spec {
    family: String,
    summary: String,
    description: String,
    formula: Text,
    arguments: Spanned<Vec<String>>,
    domain: String,
    branch_cuts: Option<String>,
    rests_on: Option<String>,
    oracle: Text,
    everyday: Option<Text>,
    tails: Option<Text>,
    ranges: Spanned<Vec<RangeSpec>>,
    special: Vec<SpecialSpec>,
    #[serde(default)]
    hard_cases: BTreeMap<Type, Vec<Text>>,
    #[serde(default)]
    properties: PropertiesSpec,
    inputs: Option<Text>,
    platform: Option<Text>,
    /// Each is under the name of its tier.
    #[serde(skip)]
    tier_ranges: BTreeMap<Tier, TierRange>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RangeSpec {
    name: Text,
    over: Text,
    f16: Option<Text>,
    f64: Option<Text>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SpecialSpec {
    when: String,
    result: String,
    check: Vec<Text>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct PropertiesSpec {
    range: Option<Text>,
    symmetry: Option<Spanned<Vec<Symmetry>>>,
    increasing: Vec<Text>,
    decreasing: Vec<Text>,
}

/// The inputs that a tier covers. The 16-bit types are computed in f32, and share its range unless its end would round
/// onto a pole.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TierRange {
    short: Option<Text>,
    f32: Text,
    f32_result: Option<Text>,
    f64: Text,
    f64_result: Option<Text>,
    /// Whether an argument beyond either end gives the function's limit at that infinity, and NaN gives NaN.
    #[serde(default)]
    limits: bool,
}

/// Every function, with those of a family together. A spec in `DATA/functions` adds one, or replaces a built-in one.
pub fn load(data: &Path) -> Result<Vec<Function>> {
    let mut sources = BTreeMap::new();
    for file in BUILT_IN.files().filter(|file| file.path().extension().is_some_and(|extension| extension == "toml")) {
        let name = Path::new("data/functions").join(file.path());
        sources.insert(stem(&name), Source::new(name.display(), file.contents_utf8().context("specs are UTF-8")?));
    }
    let ours = sources.clone();
    for path in files::find(&data.join("functions"), 1, "toml")? {
        sources.insert(stem(&path), Source::read(&path, MEBIBYTE)?);
    }

    let read: Vec<_> = sources.par_iter().map(|(name, source)| read(name, source, ours.get(name))).collect();
    let place = |it: &Function| Names::listed(it.name).filter(|_| it.is_built_in).map(|(place, _)| place);
    let read = read.into_iter().collect::<Result<Vec<_>>>()?.into_iter().sorted_by_key(place);

    let (unlisted, mut functions): (Vec<_>, Vec<_>) = read.partition(|function| place(function).is_none());
    for new in unlisted {
        if let Some(Function { name, .. }) = functions.iter().find(|old| is_copy_of(&new, old)) {
            let cause = format!(
                "unknown function `{}`: did you mean `{name}`? This is a copy of that spec, and a new function needs a \
                 summary of its own",
                new.name
            );
            return Err(sources[&*new.name].blame(0..0, cause));
        }
        let last_relative = functions.iter().rposition(|old| old.family == new.family);
        functions.insert(last_relative.map_or(functions.len(), |place| place + 1), new);
    }
    formulas::add_stored(data, &mut functions)?;
    hard_cases::add(data, &mut functions)?;
    Ok(functions)
}

/// A spec that was meant to replace another, and whose file name is misspelt.
fn is_copy_of(new: &Function, old: &Function) -> bool {
    new.summary == old.summary && new.oracle.to_string() == old.oracle.to_string()
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Another spec of a built-in name is of the same function if it has its oracle, or states the same formula.
fn is_like(spec: &Spec, source: &Source, ours: &Source) -> bool {
    source.text() == ours.text()
        || parse(ours).is_ok_and(|ours| spec.oracle == ours.oracle || spec.formula == ours.formula)
}

/// `ours` is the built-in spec of that name.
fn read(name: &str, source: &Source, ours: Option<&Source>) -> Result<Function> {
    let name: FunctionName = name.parse().map_err(|cause| source.blame(0..0, cause))?;
    let spec = parse(source)?;
    let oracle = Oracle::with_name(spec.oracle.get_ref());
    let is_built_in = ours.is_some_and(|ours| is_like(&spec, source, ours));
    let known = Oracle::with_name(&name).filter(|_| is_built_in).or(oracle).map(Oracle::traits);
    let Traits { signature, types, kind } = source.convert(&spec.arguments, |names| {
        let traits = known.or(Traits::of_formula(names.len())).context("a function has 1 to 4 arguments")?;
        expect_count("argument name", names.len(), traits.signature.arguments.len()).map(|()| traits)
    })?;
    source.convert(&spec.ranges, |ranges| ranges.first().context("a function needs a named range"))?;
    let is_unary = (signature.arguments.len(), signature.results.len()) == (1, 1);
    let has_limits = spec.tier_ranges.values().any(|range| range.limits);
    ensure!(is_unary || !has_limits, source.blame(0..0, "only a unary function can have `limits`"));
    let listed = Names::listed(name).filter(|_| is_built_in);

    let typed = types.iter().map(|&ty| Ok((ty, Reader { source, spec: &spec, signature, ty }.typed()?)));
    Ok(Function {
        name,
        is_built_in,
        names: listed.map_or(Names::plain(name), |(_, names)| names.clone()),
        signature,
        kind,
        oracle: source.convert(&spec.oracle, |text| Definition::parse(text, signature, spec.arguments.get_ref()))?,
        formula: source.convert(&spec.formula, |latex| formulas::mathml(latex))?,
        typed: typed.collect::<Result<_>>()?,
        tiers_with_limits: spec.tier_ranges.iter().filter(|(_, range)| range.limits).map(|(&tier, _)| tier).collect(),
        offered_fp8: Vec::new(),
        retyped: Default::default(),
        rounding: Default::default(),
        revisions: Vec::new(),
        family: spec.family,
        summary: spec.summary,
        description: spec.description,
        arguments: spec.arguments.into_inner(),
        domain: spec.domain,
        branch_cuts: spec.branch_cuts,
        rests_on: spec.rests_on,
        specials: spec.special.into_iter().map(|row| Special { when: row.when, result: row.result }).collect(),
    }
    .with_fp8())
}

fn parse(source: &Source) -> Result<Spec> {
    source.toml_with(|mut root| {
        let mut tier_ranges = BTreeMap::new();
        for tier in Tier::OURS.into_iter().filter(|tier| tier.has_range()) {
            if let Some(range) = root.get_mut().remove(tier.name()) {
                tier_ranges.insert(tier, TierRange::deserialize(ValueDeserializer::from(range))?);
            }
        }
        Ok(Spec { tier_ranges, ..Spec::deserialize(toml::Deserializer::from(root))? })
    })
}

fn expect_count(what: &str, found: usize, wanted: usize) -> Result<()> {
    ensure!(found == wanted, "expected {wanted} {what}(s), found {found}");
    Ok(())
}

/// Reads a spec's numbers in one type.
struct Reader<'a> {
    source: &'a Source,
    spec: &'a Spec,
    signature: Signature,
    ty: Type,
}

impl Reader<'_> {
    fn typed(&self) -> Result<Typed> {
        let Self { source, spec, ty, .. } = *self;
        let mut ranges: Vec<NamedRange> = Vec::new();
        for range in spec.ranges.get_ref() {
            let special = match ty {
                Type::F16 => range.f16.as_ref(),
                Type::F64 => range.f64.as_ref(),
                _ => None,
            };
            let region = self.region(special.unwrap_or(&range.over))?;
            source.convert(&range.name, |name| NamedRange::add(&mut ranges, name, region))?;
        }
        let ours = spec.tier_ranges.iter().map(|(&tier, range)| Ok((tier, self.tier_domain(range)?)));
        let platform = spec.platform.iter().map(|text| Ok((Tier::Platform, Domain::of(self.region(text)?))));
        let hard_cases = spec.hard_cases.get(&ty).into_iter().flatten();
        let everyday = spec.everyday.as_ref().map_or(Ok(ranges[0].region.clone()), |text| self.region(text))?;
        Ok(Typed {
            ranges,
            tails: spec
                .tails
                .as_ref()
                .map(|text| self.region(text))
                .transpose()?
                .map(|it| NamedRange::tails(it, &everyday)),
            everyday: NamedRange::everyday(everyday),
            plotted: None,
            inputs: spec.inputs.as_ref().map_or(Ok(Region::all(self.arguments())), |text| self.region(text))?,
            domains: ours.chain(platform).collect::<Result<_>>()?,
            hard_cases: hard_cases.map(|text| source.convert(text, |text| self.input(text))).collect::<Result<_>>()?,
            search_from: Vec::new(),
            search_in: Vec::new(),
            given: Vec::new(),
            claims: self.claims()?,
        })
    }

    fn tier_domain(&self, range: &TierRange) -> Result<Domain> {
        let (arguments, result) =
            if self.ty == Type::F64 { (&range.f64, &range.f64_result) } else { (&range.f32, &range.f32_result) };
        let arguments = range.short.as_ref().filter(|_| self.ty.width() == 16).unwrap_or(arguments);
        Ok(Domain { arguments: self.region(arguments)?, result: self.optional_interval(result)? })
    }

    fn claims(&self) -> Result<Claims> {
        let Self { source, spec, .. } = *self;
        let properties = &spec.properties;
        let directed =
            [(&properties.increasing, Direction::Increasing), (&properties.decreasing, Direction::Decreasing)];
        let monotonic = directed.into_iter().flat_map(|(texts, direction)| {
            texts.iter().map(move |text| {
                source.convert(text, |text| {
                    let is_unary = (self.arguments().len(), self.results().len()) == (1, 1);
                    ensure!(is_unary, "only a unary function can be monotonic");
                    Ok((Interval::parse(self.arguments()[0], text)?, direction))
                })
            })
        });
        if let Some(symmetry) = &properties.symmetry {
            source.convert(symmetry, |parts| {
                ensure!(self.arguments().last().is_some_and(|ty| ty.is_float()), "only a float can be negated");
                expect_count("symmetry", parts.len(), self.results().len())
            })?;
        }
        let checks = spec.special.iter().flat_map(|row| &row.check);
        Ok(Claims {
            range: self.optional_interval(&properties.range)?,
            symmetry: properties.symmetry.as_ref().map(|parts| parts.get_ref().clone()).unwrap_or_default(),
            monotonic: monotonic.collect::<Result<_>>()?,
            exact: checks
                .filter_map(|text| source.convert(text, |text| self.exact_value(text)).transpose())
                .collect::<Result<_>>()?,
        })
    }

    fn region(&self, text: &Text) -> Result<Region> {
        self.source.convert(text, |text| Region::parse(self.arguments(), text))
    }

    fn optional_interval(&self, text: &Option<Text>) -> Result<Option<Interval>> {
        text.as_ref().map(|text| self.source.convert(text, |text| Interval::parse(self.results()[0], text))).transpose()
    }

    fn arguments(&self) -> Shape {
        Shape::new(self.signature.arguments, self.ty)
    }

    fn results(&self) -> Shape {
        Shape::new(self.signature.results, self.ty)
    }

    fn input(&self, text: &str) -> Result<Row> {
        self.arguments().parse("argument", text.split_whitespace())
    }

    /// `ARGUMENTS -> RESULTS`, where `±` before a result leaves its sign open. `TYPES:` in front confines it to those.
    fn exact_value(&self, text: &str) -> Result<Option<ExactValue>> {
        let (types, text) = text.split_once(':').unwrap_or((self.ty.name(), text));
        if !types.split_whitespace().map(str::parse).collect::<Result<Vec<Type>>>()?.contains(&self.ty) {
            return Ok(None);
        }
        let (input, result) = text.split_once("->").context("write a check as `ARGUMENTS -> RESULTS`")?;
        Ok(Some(ExactValue {
            input: self.input(input)?,
            result: self.results().parse("result", result.replace('±', "").split_whitespace())?,
            open_signs: result.split_whitespace().map(|word| word.starts_with('±')).collect(),
        }))
    }
}
