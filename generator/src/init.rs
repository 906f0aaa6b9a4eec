//! `init`: a new project file, with whatever functions a library is found to have.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use serde_json::json;
use toml::Value;

use crate::output::{Status, print};
use crate::shared_flags::Shared;
use measure::run::survey::{self, Found, Survey};
use model::catalog::{Callable, Form, project, spec};

/// Most libraries keep it for most functions.
const FIRST_PROMISE: f64 = 4.0;
const LINE_WIDTH: usize = 110;

pub fn init(flags: &Shared) -> Result<Status> {
    let path = flags.project.clone().unwrap_or(project::FILE_NAME.into());
    ensure!(!path.exists(), "cannot create {}: there is one already", path.display());
    ensure!(flags.library.is_none() || flags.python.is_none(), "give only one of --library and --python");
    let folder = path.parent().unwrap_or(Path::new(""));
    let (functions, options) = (spec::load(&folder.join("data"))?, flags.options(folder)?);
    let (name, library, survey) = match (&flags.library, &flags.python) {
        (Some(file), _) => {
            let stem = file.file_name().unwrap_or_default().to_string_lossy();
            let stem = stem.split('.').next().unwrap_or_default().trim_start_matches("lib").to_owned();
            (stem, Some(seen_from(folder, file)?), survey::of_library(&functions, file, flags.form, &options)?)
        }
        (_, Some(module)) => {
            (module.trim().to_owned(), None, survey::of_module(&functions, module.trim(), folder, &options)?)
        }
        _ => {
            create(&path, project::TEMPLATE)?;
            let advice = format!("Wrote {}. List your functions in it, then run `ulpgen generate`.", path.display());
            return print(flags.json, &json!({ "project": path }), || advice);
        }
    };
    let rejected = Some(survey.rejected.join(", ")).filter(|names| !names.is_empty());
    let rejected =
        rejected.map(|names| format!(" These have a known name, and did not behave as that function: {names}."));
    ensure!(!survey.found.is_empty(), "{name} has no function that ulpgen knows.{}", rejected.unwrap_or_default());
    create(&path, &project_text(if name.is_empty() { "library" } else { &name }, library.as_deref(), &survey))?;

    let listed = survey.found.iter().map(|it| it.function).unique().collect_vec();
    let advice = format!(
        "Wrote {}, with {} functions and a promise of {FIRST_PROMISE} ULP. Now run `ulpgen generate`.{}",
        path.display(),
        listed.len(),
        rejected.unwrap_or_default()
    );
    print(flags.json, &json!({ "project": path, "functions": listed, "left_out": survey.rejected }), || advice)
}

fn create(path: &Path, text: &str) -> Result<()> {
    let written = File::create_new(path).and_then(|mut file| file.write_all(text.as_bytes()));
    written.with_context(|| format!("cannot create {}", path.display()))
}

/// A project's paths start from its folder.
fn seen_from(folder: &Path, file: &Path) -> Result<PathBuf> {
    let (folder, whole) = (std::path::absolute(folder.join("."))?, std::path::absolute(file)?);
    Ok(match whole.strip_prefix(&folder) {
        Ok(inside) => inside.to_owned(),
        Err(_) => whole,
    })
}

fn project_text(name: &str, library: Option<&Path>, survey: &Survey) -> String {
    let mut lines = vec![
        "# `ulpgen generate` measures these functions and builds a site. `ulpgen check` is the gate for CI.".to_owned(),
        format!("name = {}", Value::from(name)),
    ];
    lines.extend(library.map(|path| format!("library = {}", Value::from(path.display().to_string()))));
    lines.push(
        "# The error that you promise, in ULP. An entry may have its own, and a `range` that it covers.".to_owned(),
    );
    lines.push(format!("max_ulp = {FIRST_PROMISE}"));

    let by_function = survey.found.iter().into_group_map_by(|it| (it.function, &it.variant, it.way()));
    let in_order = survey.found.iter().map(|it| (it.function, &it.variant, it.way())).unique();
    let entries = in_order.map(|key| (keys(&by_function[&key]), by_function[&key][0].listed_name())).collect_vec();
    for keys in entries.iter().map(|(keys, _)| keys).unique() {
        let names = entries.iter().filter(|(own, _)| own == keys).map(|(_, name)| Value::from(&**name).to_string());
        lines.push(format!("\n[[function]]\nname = {}\n{keys}", list(&names.collect_vec())));
    }
    lines.join("\n") + "\n"
}

/// Those of an entry for one function in these types, apart from its name.
fn keys(all: &[&Found]) -> String {
    let mut lines =
        Vec::from_iter(all[0].variant.as_ref().map(|variant| format!("variant = {}", Value::from(&**variant))));
    match all[0].callable {
        Callable::C { form, .. } => {
            let symbols = all.iter().map(|it| format!("{} = {}", it.ty, Value::from(it.pattern())));
            lines.push(format!("symbol = {{ {} }}", symbols.format(", ")));
            lines.extend((form != Form::Scalar).then(|| format!("form = \"{form}\"")));
        }
        _ => {
            lines.push(format!("python = {}", Value::from(all[0].pattern())));
            lines.push(format!("type = {}", list(&all.iter().map(|it| format!("\"{}\"", it.ty)).collect_vec())));
        }
    }
    lines.join("\n")
}

fn list(items: &[String]) -> String {
    let mut lines: Vec<String> = Vec::new();
    for item in items {
        match lines.last_mut().filter(|line| line.len() + item.len() < LINE_WIDTH) {
            Some(line) => *line += &format!(", {item}"),
            None => lines.push(item.clone()),
        }
    }
    match (items, &lines[..]) {
        ([only], _) => only.clone(),
        (_, [line]) => format!("[{line}]"),
        _ => format!("[\n  {},\n]", lines.join(",\n  ")),
    }
}
