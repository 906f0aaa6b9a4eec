//! What a name means in each module.

use std::collections::HashMap;

use syn::UseTree;

/// From the crate's root.
pub type Path = Vec<String>;

#[derive(Default)]
pub struct Scopes(HashMap<Path, Scope>);

#[derive(Default)]
struct Scope {
    /// The places of its own items. A name has several if they differ in kind or in `cfg`.
    items: HashMap<String, Vec<usize>>,
    imports: HashMap<String, Path>,
    globs: Vec<Path>,
}

/// A function and a module may share a name.
#[derive(Default)]
pub struct Meaning {
    pub items: Vec<usize>,
    pub module: Option<Path>,
    /// The path by which it is imported, if it is none of the crate's items.
    pub foreign: Option<String>,
}

impl Scopes {
    pub fn add_module(&mut self, module: &Path) {
        self.0.entry(module.clone()).or_default();
    }

    pub fn add_item(&mut self, module: &Path, name: String, place: usize) {
        self.0.entry(module.clone()).or_default().items.entry(name).or_default().push(place);
    }

    pub fn add_import(&mut self, module: &Path, start: &[String], tree: &UseTree) {
        let path =
            |name: &syn::Ident| start.iter().cloned().chain((name != "self").then(|| name.to_string())).collect();
        let scope = self.0.entry(module.clone()).or_default();
        match tree {
            UseTree::Path(it) => self.add_import(module, &[start, &[it.ident.to_string()]].concat(), &it.tree),
            UseTree::Group(group) => group.items.iter().for_each(|tree| self.add_import(module, start, tree)),
            UseTree::Glob(_) => scope.globs.push(start.to_vec()),
            UseTree::Rename(it) => drop(scope.imports.insert(it.rename.to_string(), path(&it.ident))),
            UseTree::Name(it) => {
                let path: Path = path(&it.ident);
                scope.imports.insert(path[path.len() - 1].clone(), path);
            }
        }
    }

    /// In every module.
    pub fn namesakes(&self, name: &str) -> Vec<usize> {
        self.0.values().filter_map(|scope| scope.items.get(name)).flatten().copied().collect()
    }

    pub fn meaning(&self, module: &Path, name: &str) -> Meaning {
        self.search(module, name, &mut Vec::new())
    }

    pub fn at_path(&self, module: &Path, path: &[String]) -> Meaning {
        self.follow(module, path, &mut Vec::new())
    }

    /// `open` holds the searches that led to this one, since imports may go in a circle.
    fn search(&self, module: &Path, name: &str, open: &mut Vec<(Path, String)>) -> Meaning {
        if ["crate", "self", "super"].contains(&name) {
            return Meaning { module: self.module_at(module, &[name.to_owned()]), ..Meaning::default() };
        }
        let (scope, search) = (&self.0[module], (module.clone(), name.to_owned()));
        let child = self.module_at(module, &[name.to_owned()]);
        let mut own =
            Meaning { items: scope.items.get(name).cloned().unwrap_or_default(), module: child, foreign: None };
        if open.contains(&search) {
            return own;
        }
        open.push(search);
        if let Some(path) = scope.imports.get(name).filter(|_| own.items.is_empty()) {
            let Meaning { items, module: imported, foreign } = self.follow(module, path, open);
            let is_unknown = items.is_empty() && imported.is_none();
            own = Meaning {
                foreign: foreign.or(is_unknown.then(|| path.join("::"))),
                items,
                module: own.module.or(imported),
            };
        }
        // Only the crate's own items come through a glob, since another module's private imports are not offered.
        for from in scope.globs.iter().filter_map(|glob| self.module_at(module, glob)).filter(|_| own.foreign.is_none())
        {
            if own.items.is_empty() {
                own.items = self.search(&from, name, open).items;
            }
        }
        open.pop();
        own
    }

    fn module_at(&self, module: &Path, path: &[String]) -> Option<Path> {
        let step = |outer: Path, name: &String| match &**name {
            "crate" => Some(Path::new()),
            "self" => Some(outer),
            "super" => Some(outer.split_last()?.1.to_vec()),
            _ => Some([outer, vec![name.clone()]].concat()).filter(|child| self.0.contains_key(child)),
        };
        path.iter().try_fold(module.clone(), step)
    }

    fn follow(&self, module: &Path, path: &[String], open: &mut Vec<(Path, String)>) -> Meaning {
        let start = Meaning { module: Some(module.clone()), ..Meaning::default() };
        path.iter().fold(start, |outer, name| outer.module.map(|it| self.search(&it, name, open)).unwrap_or_default())
    }
}
