//! A program that shows a finding without ulpgen.

use std::collections::BTreeMap;

use anyhow::Result;
use itertools::Itertools;
use model::catalog::Tier;
use model::number::Type;
use serde::Serialize;

use super::accepted::{Accepted, Test};
use super::callee::Callee;
use super::environment::Surroundings;
use super::recipes::Spelling;
use super::{Finding, Kind, templates};

const ARGUMENTS: [&str; 4] = ["x", "y", "z", "w"];
const RESULTS: [&str; 2] = ["got", "got2"];

#[derive(Serialize)]
pub struct Program {
    pub file: &'static str,
    /// As a code fence names it.
    pub language: &'static str,
    pub source: String,
    /// It builds the program and runs it.
    pub command: String,
    pub needs: Option<&'static str>,
}

/// What the templates and the pieces of code are given. `data/programs.toml` describes it.
#[derive(Serialize)]
#[expect(non_snake_case, reason = "the pieces of code name types as code does")]
struct Call<'a> {
    name: &'a str,
    c_name: &'a str,
    module: &'a str,
    file: &'a str,
    tier: Tier,
    words: &'a BTreeMap<String, String>,
    ty: Type,
    T: &'a str,
    R: &'a str,
    f: &'a str,
    is_16: bool,
    is_complex: bool,
    is_gradient: bool,
    is_wide: bool,
    lanes: u32,
    complex_lanes: u32,
    arguments: Vec<Variable<'a>>,
    operands: Vec<Operand<'a>>,
    results: Vec<Variable<'a>>,
    x: String,
    xs: String,
    got: String,
    expected: Option<String>,
    test: String,
    surroundings: Option<Surroundings>,
    symbol: String,
    call: String,
    head: String,
    body: String,
}

#[derive(Clone, Serialize)]
struct Variable<'a> {
    name: &'static str,
    ty: Type,
    #[serde(rename = "type")]
    spelt: &'a str,
    /// An argument's, or the one that is expected of a result.
    value: Option<String>,
}

/// An argument as the library takes it: a number, or the real part of a complex one.
#[derive(Serialize)]
struct Operand<'a> {
    #[serde(flatten)]
    real: Variable<'a>,
    imaginary: Option<Variable<'a>>,
}

impl Program {
    /// `None` if the recipe has no call for it, or its language no way to write the numbers.
    pub fn of(finding: &Finding, callee: &Callee) -> Result<Option<Self>> {
        let recipe = callee.recipe;
        let rule = recipe.rule(finding.function(), finding.ty(), &callee.module).filter(|_| finding.is_shown());
        let Some(((rule, name), mut call)) = rule.zip(Call::new(finding, callee)) else { return Ok(None) };
        call.name = name.unwrap_or(call.name);
        call.symbol = templates::fill(&recipe.symbol, &call)?;
        call.call = templates::fill(&rule.code, &call)?;
        if call.surroundings.is_some() {
            if !recipe.has_environment {
                return Ok(None);
            }
            call.call = templates::render("environment.c", &call)?.trim_end().to_owned();
        }
        let heads: Vec<_> =
            [&recipe.head, &rule.head].map(|it| templates::fill(it, &call)).into_iter().try_collect()?;
        call.head = heads.iter().filter(|head| !head.is_empty()).join("\n");
        call.body = templates::fill(&recipe.body, &call)?;

        let run = if matches!(finding.kind, Kind::Halt | Kind::InnerHalt) {
            format!("timeout 60 {}", recipe.run)
        } else {
            recipe.run.clone()
        };
        Ok(Some(Self {
            file: &recipe.file,
            language: recipe.file.rsplit('.').next().unwrap_or_default(),
            source: templates::render(&recipe.template, &call)?.trim().to_owned(),
            command: templates::fill(&recipe.build.iter().chain([&run]).join(" && "), &call)?,
            needs: recipe.needs.as_deref(),
        }))
    }
}

impl<'a> Call<'a> {
    fn new(finding: &'a Finding, callee: &'a Callee) -> Option<Self> {
        let (function, ty, recipe) = (finding.function(), finding.ty(), callee.recipe);
        let variable = |name, ty: Type, bits: Option<u64>| {
            let value = bits.map(|bits| recipe.spelling.literal(ty, bits));
            // A double carries every number to the test, and no literal is a signalling NaN.
            let is_lost = bits.is_some_and(|bits| match ty.is_float() {
                true => ty.is_signalling(bits),
                false => ty.integer(bits).unsigned_abs() > 1 << f64::MANTISSA_DIGITS,
            });
            Some(Variable { name, ty, spelt: recipe.types.get(&ty)?, value }).filter(|_| !is_lost)
        };
        let arguments = ARGUMENTS.into_iter().zip(finding.arguments());
        let arguments: Vec<_> =
            arguments.map(|(name, (ty, bits))| variable(name, ty, Some(bits))).collect::<Option<_>>()?;
        let results = RESULTS.into_iter().zip(finding.result_shape().to_vec()).enumerate();
        let results = results.map(|(part, (name, ty))| variable(name, ty, finding.expected.map(|row| row[part])));
        let results: Vec<_> = results.collect::<Option<_>>()?;
        let operands = arguments.chunks(if function.is_complex() { 2 } else { 1 });
        let operands = operands.map(|it| Operand { real: it[0].clone(), imaginary: it.get(1).cloned() }).collect_vec();
        let expected = finding.expected.map(|row| {
            results.iter().zip(row.iter()).map(|(it, &bits)| recipe.spelling.double(it.ty.value(bits))).join(", ")
        });
        Some(Self {
            name: &callee.name,
            c_name: function.names.c.as_deref().unwrap_or(&function.name),
            module: &callee.module,
            file: &callee.file,
            tier: finding.record().tier,
            words: &recipe.words,
            ty,
            T: recipe.types.get(&ty)?,
            R: results[0].spelt,
            f: if ty == Type::F32 { "f" } else { "" },
            is_16: ty.width() == 16,
            is_complex: function.is_complex(),
            is_gradient: function.name.ends_with("_backward"),
            is_wide: callee.width == 512,
            lanes: callee.width / ty.width(),
            complex_lanes: callee.width / ty.width() / 2,
            x: operands.iter().map(|it| it.real.name).join(", "),
            xs: operands.iter().map(|it| format!("{}s", it.real.name)).join(", "),
            got: results.iter().map(|it| it.name).join(", "),
            expected,
            test: recipe.spelling.test(&finding.test()),
            surroundings: finding.surroundings(),
            symbol: String::new(),
            call: String::new(),
            head: String::new(),
            body: String::new(),
            arguments,
            operands,
            results,
        })
    }
}

impl Spelling {
    fn literal(&self, ty: Type, bits: u64) -> String {
        match ty.is_float() {
            true if ty.is_nan(bits) && bits & ty.sign() != 0 => format!("-{}", self.nan),
            true => self.double(ty.value(bits)),
            false => ty.integer(bits).to_string(),
        }
    }

    /// Every float of a narrower type is a double, so no compiler has to round it.
    fn double(&self, value: f64) -> String {
        match () {
            () if value.is_nan() => self.nan.clone(),
            () if value.is_infinite() => format!("{}{}", if value < 0.0 { "-" } else { "" }, self.infinity),
            () if value == 0.0 && value.is_sign_negative() => self.negative_zero.clone(),
            () => format!("{value:?}"),
        }
    }

    fn test(&self, test: &Test) -> String {
        let (Test::All(parts) | Test::Changed(parts)) = test;
        let tests = RESULTS.into_iter().zip(parts).flat_map(|(got, &accepted)| match accepted {
            Accepted::Any => vec![],
            Accepted::Only(value) if value.is_nan() => vec![format!("{got} != {got}")],
            Accepted::Only(value) if value == 0.0 => {
                let not = if value.is_sign_negative() { "" } else { &self.not };
                vec![format!("{got} == 0.0"), format!("{not}{}", self.is_negative.replace("{}", got))]
            }
            Accepted::Between(value, greatest) if value != greatest => {
                vec![format!("{} <= {got}", self.double(value)), format!("{got} <= {}", self.double(greatest))]
            }
            Accepted::Only(value) | Accepted::Between(value, _) => vec![format!("{got} == {}", self.double(value))],
        });
        match (tests.collect_vec().join(&self.and), test) {
            (all, _) if all.is_empty() => self.always.clone(),
            (all, Test::All(_)) => all,
            (all, Test::Changed(_)) => format!("{}({all})", self.not),
        }
    }
}
