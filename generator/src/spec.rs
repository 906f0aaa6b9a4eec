//! The spec files in `data/functions`, read into [`Function`]s.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use include_dir::{Dir, include_dir};
use serde::Deserialize;
use toml::Spanned;
use ulpwise::registry::{self, FUNCTIONS};

use crate::files::{self, MEBIBYTE, Source};
use crate::function::{
    Claims, Direction, ExactValue, Function, NamedRange, Offer, Promise, Special, Symmetry, Tier, Typed,
};
use crate::names;
use crate::number::{Row, Shape, Type};
use crate::oracle::Definition;
use crate::region::{Domain, Interval, Region};

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/embedded/data/functions");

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
    oracle: Text,
    ranges: Spanned<Vec<RangeSpec>>,
    special: Vec<SpecialSpec>,
    #[serde(default)]
    hard_cases: BTreeMap<Type, Vec<Text>>,
    #[serde(default)]
    properties: PropertiesSpec,
    fast: Option<FastSpec>,
    inputs: Option<Text>,
    platform: Option<Text>,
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

/// The 16-bit types are computed in f32, and share its range unless its end would round onto a pole.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct FastSpec {
    short: Option<Text>,
    f32: Text,
    f32_result: Option<Text>,
    f64: Text,
    f64_result: Option<Text>,
}

/// Every function of the catalog. A spec in `data/functions` takes the place of the built-in one.
pub fn load(data: &Path) -> Result<Vec<Function>> {
    let mut sources = BTreeMap::new();
    for file in BUILT_IN.files().filter(|file| file.path().extension().is_some_and(|extension| extension == "toml")) {
        let name = Path::new("data/functions").join(file.path());
        sources.insert(stem(&name), Source::new(name.display(), file.contents_utf8().context("specs are UTF-8")?));
    }
    for path in files::find(&data.join("functions"), 1, "toml")? {
        sources.insert(stem(&path), Source::read(&path, MEBIBYTE)?);
    }
    let functions = FUNCTIONS.iter().map(|row| {
        let source =
            sources.remove(row.name).with_context(|| format!("`{}` has no spec in data/functions", row.name))?;
        read(row, &source)
    });
    let functions = functions.collect::<Result<_>>()?;
    match sources.pop_first() {
        Some((name, source)) => {
            Err(source.blame(0..0, names::unknown("function", &name, FUNCTIONS.iter().map(|row| row.name))))
        }
        None => Ok(functions),
    }
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn read(row: &'static registry::Function, source: &Source) -> Result<Function> {
    let spec: Spec = source.toml()?;
    let signature = row.signature;
    source.convert(&spec.arguments, |names| expect_count("argument name", names.len(), signature.arguments.len()))?;
    source.convert(&spec.ranges, |ranges| ranges.first().context("a function needs a named range"))?;
    if row.fast.is_some() && spec.fast.is_none() {
        return Err(source.blame(0..0, "missing `fast`: the fast tier needs a range"));
    }

    let reader = |ty| Reader { source, spec: &spec, row, ty };
    let types = || row.accurate.formats().map(Type::of);
    let typed = types().map(|ty| Ok((ty, reader(ty).typed()?))).collect::<Result<_>>()?;
    Ok(Function {
        catalog: row,
        oracle: source.convert(&spec.oracle, |text| Definition::parse(text, signature, spec.arguments.get_ref()))?,
        formula: source.convert(&spec.formula, |latex| mathml(latex))?,
        offers: types().flat_map(|ty| offers(row, ty)).collect(),
        typed,
        family: spec.family,
        summary: spec.summary,
        description: spec.description,
        arguments: spec.arguments.into_inner(),
        domain: spec.domain,
        branch_cuts: spec.branch_cuts,
        specials: spec.special.into_iter().map(|row| Special { when: row.when, result: row.result }).collect(),
    })
}

fn offers(row: &registry::Function, ty: Type) -> impl Iterator<Item = Offer> {
    let promise = |promise: registry::Promise| Promise { bound: promise.bound(ty.width()), range: None };
    let tiers = [
        Some((Tier::Accurate, Some(promise(row.promise)))),
        row.fast.map(|_| (Tier::Fast, Some(promise(registry::Promise::Fast)))),
        row.platform(ty.format()).map(|_| (Tier::Platform, None)),
    ];
    tiers.into_iter().flatten().map(move |(tier, promise)| Offer { ty, tier, promise, symbol: None })
}

fn mathml(latex: &str) -> Result<String> {
    let converter = math_core::LatexToMathML::default();
    let converted = converter.convert_with_local_state(latex, math_core::MathDisplay::Block);
    Ok(converted.map_err(|error| anyhow::anyhow!("the formula is not valid LaTeX: {error}"))?.mathml)
}

fn expect_count(what: &str, found: usize, wanted: usize) -> Result<()> {
    ensure!(found == wanted, "expected {wanted} {what}(s), found {found}");
    Ok(())
}

/// Reads a spec's numbers in one type.
struct Reader<'a> {
    source: &'a Source,
    spec: &'a Spec,
    row: &'a registry::Function,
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
        let fast = spec.fast.as_ref().map(|fast| -> Result<_> {
            let (arguments, result) =
                if ty == Type::F64 { (&fast.f64, &fast.f64_result) } else { (&fast.f32, &fast.f32_result) };
            let arguments = fast.short.as_ref().filter(|_| ty.width() == 16).unwrap_or(arguments);
            Ok(Domain { arguments: self.region(arguments)?, result: self.optional_interval(result)? })
        });
        let hard_cases = spec.hard_cases.get(&ty).into_iter().flatten();
        Ok(Typed {
            ranges,
            inputs: spec.inputs.as_ref().map_or(Ok(Region::all(self.arguments())), |text| self.region(text))?,
            fast: fast.transpose()?,
            platform: spec.platform.as_ref().map(|text| self.region(text)).transpose()?,
            hard_cases: hard_cases.map(|text| source.convert(text, |text| self.input(text))).collect::<Result<_>>()?,
            claims: self.claims()?,
        })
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
        Shape::new(self.row.signature.arguments, self.ty)
    }

    fn results(&self) -> Shape {
        Shape::new(self.row.signature.results, self.ty)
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
