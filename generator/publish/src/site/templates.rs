//! The Handlebars templates, each named by its path in `templates/` without `.hbs`.
//!
//! What one prints between two braces is escaped for Markdown if its name ends in `.md`, and otherwise for HTML. A
//! partial escapes as the template that includes it does.

use std::sync::LazyLock;

use anyhow::{Context, Result};
use handlebars::{Handlebars, JsonRender, handlebars_helper};
use include_dir::{Dir, include_dir};
use itertools::Itertools;
use serde::Serialize;

use super::escape::{escape_html, escape_markdown};

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/embedded/templates");

static FOR_HTML: LazyLock<Handlebars> = LazyLock::new(|| {
    let mut registry = Handlebars::new();
    registry.set_strict_mode(true);
    registry.register_escape_fn(escape_html);
    registry.register_helper("join", Box::new(join));
    registry.register_helper("fixed", Box::new(fixed));
    for file in FILES.dirs().flat_map(Dir::files).chain(FILES.files()) {
        if let Some(name) = file.path().to_str().and_then(|path| path.strip_suffix(".hbs")) {
            let text = file.contents_utf8().expect("a built-in template is text");
            registry.register_template_string(name, text).expect("a built-in template is valid");
        }
    }
    registry
});

static FOR_MARKDOWN: LazyLock<Handlebars> = LazyLock::new(|| {
    let mut registry = FOR_HTML.clone();
    registry.register_escape_fn(escape_markdown);
    registry
});

handlebars_helper!(join: |items: array, separator: str| items.iter().map(JsonRender::render).join(separator));
handlebars_helper!(fixed: |number: f64, decimals: u64| format!("{number:.*}", decimals as usize));

pub fn render(template: &str, data: &impl Serialize) -> Result<String> {
    let registry = if template.ends_with(".md") { &FOR_MARKDOWN } else { &FOR_HTML };
    registry.render(template, data).with_context(|| format!("cannot fill the template {template}"))
}
