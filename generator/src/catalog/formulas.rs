//! Functions that a user defines by a formula alone. Those from the command line are kept in `DATA/formulas.toml`, so
//! that later commands can read their records.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;
use toml::Spanned;

use super::{Function, FunctionName, NamedRange, Role, Typed, spec};
use crate::number::{Region, Shape, Type};
use crate::oracle::{Definition, Formula, Traits};
use crate::support::files::{self, MEBIBYTE, Source};

const ARGUMENTS: [&str; 3] = ["x", "y", "z"];
const FAMILY: &str = "Defined by a formula";
/// Its one test range, which is plotted.
const ORDINARY: &str = "-10..10";
/// A release without these functions let users give their names any meaning, so a user's definition comes before ours.
const ONCE_FREE: &str = "acospi asinpi atan2pi atanpi digamma exp10m1 exp2m1 gelu gelu_tanh log10p1 log2p1 log_sigmoid \
    logaddexp logit silu softplus";

pub fn function(name: &str, text: &str) -> Result<Function> {
    let (name, text): (FunctionName, _) = (name.trim().to_lowercase().parse()?, text.split_whitespace().join(" "));
    let mut arguments = Vec::from(ARGUMENTS.map(String::from));
    let formula = Formula::parse(&text, &arguments).with_context(|| format!("in the formula of `{name}`"))?;
    arguments.truncate(formula.arguments_used());
    let Traits { signature, types, kind } =
        Traits::of_formula(arguments.len()).with_context(|| format!("the formula of `{name}` must use x, y or z"))?;
    let typed = |&ty: &Type| {
        let shape = Shape::new(signature.arguments, ty);
        let region = Region::parse(shape, ORDINARY)?;
        let ranges = vec![NamedRange { name: "ordinary".to_owned(), region, role: Role::Reported }];
        let (domains, hard_cases, search_from, search_in, given, claims) = Default::default();
        let inputs = Region::all(shape);
        anyhow::Ok((ty, Typed { ranges, inputs, domains, hard_cases, search_from, search_in, given, claims }))
    };
    Ok(Function {
        name,
        aliases: &[],
        c_name: Some(name.to_string()),
        kernels: &[],
        signature,
        kind,
        family: FAMILY.to_owned(),
        summary: format!("The function {text}."),
        description: "Its exact value is that of this formula, with no rounding in any step.".to_owned(),
        formula: spec::mathml(&formula.latex(&arguments))?,
        oracle: Definition::Formula { text, formula },
        arguments,
        domain: "Wherever the formula has a value".to_owned(),
        branch_cuts: None,
        rests_on: None,
        specials: Vec::new(),
        tiers_with_limits: Vec::new(),
        revisions: Vec::new(),
        typed: types.iter().map(typed).try_collect()?,
    })
}

pub fn is_users(function: &Function) -> bool {
    function.family == FAMILY
}

pub(super) fn yields_to_users(name: FunctionName) -> bool {
    ONCE_FREE.split(' ').contains(&&*name)
}

/// Adds a function, in place of any with its name.
pub fn define(functions: &mut Vec<Function>, new: Function) {
    functions.retain(|old| old.name != new.name);
    functions.push(new);
}

/// The same, but other libraries' records depend on a function with a spec, so that one stays. The formula must then
/// agree with it.
pub fn define_beside_specs(functions: &mut Vec<Function>, new: Function) -> Result<()> {
    let stays = |old: &Function| if old.kernels.is_empty() { !is_users(old) } else { !yields_to_users(old.name) };
    let Some(old) = functions.iter().find(|old| old.name == new.name && stays(old)) else {
        define(functions, new);
        return Ok(());
    };
    let (name, ty) = (new.name, Type::F64);
    ensure!(
        old.signature == new.signature,
        "ulpgen knows `{name}` with other arguments or results: choose another name"
    );
    let values = [0.3, 1.7, -0.6, 5.1, -2.9].map(|value| ty.round(value));
    for input in values.into_iter().permutations(new.arguments.len()).map(|values| ty.row(values)) {
        if old.truth(ty, input).correct != new.truth(ty, input).correct {
            let at = new.argument_shape(ty).decimals(input);
            bail!("ulpgen knows `{name}`, and this formula differs from it at {at}: choose another name");
        }
    }
    Ok(())
}

fn path(data: &Path) -> PathBuf {
    data.join("formulas.toml")
}

fn read(data: &Path) -> Result<(Source, BTreeMap<String, Spanned<String>>)> {
    let source = if path(data).exists() { Source::read(&path(data), MEBIBYTE)? } else { Source::new("", "") };
    source.toml().map(|formulas| (source, formulas))
}

pub(super) fn add_stored(data: &Path, functions: &mut Vec<Function>) -> Result<()> {
    let (source, formulas) = read(data)?;
    let mut add = |name, text: &String| define_beside_specs(functions, function(name, text)?);
    formulas.iter().try_for_each(|(name, text)| source.convert(text, |text| add(name, text)))
}

pub fn store(data: &Path, function: &Function) -> Result<()> {
    let _lock = files::lock(data)?;
    let mut formulas: BTreeMap<_, _> =
        read(data)?.1.into_iter().map(|(name, text)| (name, text.into_inner())).collect();
    formulas.insert(function.name.to_string(), function.oracle.to_string());
    let heading = "# The functions that were defined with `ulpgen measure --function NAME --oracle FORMULA`.";
    files::write_whole(&path(data), format!("{heading}\n{}", toml::to_string(&formulas)?).as_bytes())
}
