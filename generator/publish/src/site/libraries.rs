//! The libraries that a reader compares. Each of our tiers counts as one.

use itertools::Itertools;

use super::known_targets::{Column, Known};
use super::measured::Measured;
use crate::Evidence;
use model::catalog::{Catalog, Library, TargetName, Tier, c_library};

/// Beside our tiers, so many fit a desktop's screen.
const MOST_FEATURED: usize = 7;

const C_LIBRARY: &str = "The system's C library, whose scalar math functions most programs call. It has no f16 or bf16 \
    functions: the figures in those types are of its f32 functions, with the result rounded by ulpgen.";

pub struct Listed {
    pub name: String,
    /// The name of its page.
    pub slug: TargetName,
    pub about: Option<String>,
    /// Whether it is the library that the site describes.
    pub is_own: bool,
    pub variants: Vec<Variant>,
}

/// A library on the targets where it gives the same results. Our own have one, on all their targets.
#[derive(Clone)]
pub struct Variant {
    /// What an address calls it.
    pub key: String,
    /// For the site's own library: its tier, or a project's name for it.
    pub distinction: Option<String>,
    /// What tells it from the library's other variants, if there are any.
    pub qualifier: Option<String>,
    /// Whether the comparison table shows it until the reader chooses otherwise.
    pub is_featured: bool,
    pub tier: Tier,
    /// Of its targets, among the site's.
    pub places: Vec<usize>,
}

impl Listed {
    pub fn page(&self) -> String {
        format!("libraries/{}.html", self.slug)
    }

    /// All its variants as one.
    pub fn whole(&self) -> Variant {
        let places = self.variants.iter().flat_map(|variant| variant.places.clone()).collect();
        Variant { qualifier: None, places, ..self.variants[0].clone() }
    }

    pub fn label(&self, variant: &Variant) -> String {
        [&self.name].into_iter().chain(&variant.qualifier).join(", ")
    }
}

/// The site's own first.
pub fn list(catalog: &Catalog, targets: &[Known], measured: &Measured) -> Vec<Listed> {
    let libraries = catalog.own_libraries().iter();
    let own =
        libraries.flat_map(|library| library.tiers.iter().map(move |&tier| own(targets, library, tier))).collect_vec();
    let is_own = |of: &Column| {
        own.iter().flat_map(|it| &it.variants).any(|it| it.tier == of.tier && it.places.contains(&of.target.place))
    };
    let others = Column::all(targets, Tier::Platform).filter(|of| of.target.is_general && !is_own(of)).collect_vec();
    let slug = |of: &Column| TargetName::from_words(&of.target.library);
    let featured = featured(measured, &others);
    let other = |slug_of_all| {
        let columns = others.iter().copied().filter(|of| slug(of) == slug_of_all).collect_vec();
        let first = columns[0].target;
        let about = match first.optional {
            Some(target) => target.listing.about.clone(),
            None => c_library::is_identity(first.name()).then(|| C_LIBRARY.to_owned()),
        };
        let variants = variants(measured, &columns, &featured);
        Listed { name: first.library.clone(), slug: slug_of_all, about, is_own: false, variants }
    };
    own.into_iter().chain(others.iter().map(slug).unique().map(other)).collect()
}

fn own(targets: &[Known], library: &Library, tier: Tier) -> Listed {
    let distinction = library.variant.as_ref().map(ToString::to_string).or(tier.distinction().map(String::from));
    let name = [&library.name].into_iter().chain(&distinction).join(" ");
    let columns = Column::all(targets, tier).filter(|of| library.runs_on(of.target.name()));
    let (key, places) = (distinction.clone().unwrap_or(tier.to_string()), columns.map(|of| of.target.place).collect());
    let variant = Variant { key, distinction, qualifier: None, is_featured: true, tier, places };
    let about = library.description.clone();
    Listed { slug: TargetName::from_words(&name), name, about, is_own: true, variants: vec![variant] }
}

/// Of each featured library, the place of the target that has the most records. Generic code shows a library
/// at less than its best, so it needs a quarter more than the others.
fn featured(measured: &Measured, columns: &[Column]) -> Vec<usize> {
    let is_featured = |of: &&Column| match of.target.optional {
        Some(target) => target.listing.is_featured,
        None => c_library::is_identity(of.target.name()),
    };
    let weight = |of: Column| measured.records(of).count() * if of.target.identity.is_generic { 4 } else { 5 };
    let counted = columns.iter().filter(is_featured).map(|&of| (weight(of), of.target));
    let fullest_first = counted.filter(|&(count, _)| count > 0).sorted_by_key(|&(count, _)| count).rev();
    let one_each = fullest_first.unique_by(|(_, target)| target.optional.map(|target| &target.name));
    one_each.map(|(_, target)| target.place).take(MOST_FEATURED).collect()
}

fn variants(measured: &Measured, columns: &[Column], featured: &[usize]) -> Vec<Variant> {
    let mut classes: Vec<Vec<Column>> = Vec::new();
    for &of in columns {
        match classes.iter_mut().find(|class| class.iter().all(|&other| agree(measured, of, other))) {
            Some(class) => class.push(of),
            None => classes.push(vec![of]),
        }
    }
    let variant = |class: &Vec<Column>| {
        let places = class.iter().map(|of| of.target.place).collect_vec();
        Variant {
            key: class[0].target.name().to_string(),
            distinction: None,
            qualifier: (classes.len() > 1).then(|| qualifier(class)),
            is_featured: places.iter().any(|place| featured.contains(place)),
            tier: Tier::Platform,
            places,
        }
    };
    classes.iter().map(variant).collect()
}

/// Whether both have been measured on something, and have the same outputs or the same figure wherever they have.
fn agree(measured: &Measured, one: Column, other: Column) -> bool {
    let shown = |it: &Evidence| (it.size().to_string(), it.figures.wrong_specials > 0);
    let pairs = measured.records(one).filter_map(|ours| {
        let theirs = measured.evidence(ours.function, ours.record().ty, other).first()?;
        let has_same_outputs = ours.record().fingerprint == theirs.record().fingerprint;
        (ours.scope == theirs.scope).then(|| has_same_outputs || shown(ours) == shown(theirs))
    });
    pairs.dedup().collect_vec() == [true]
}

/// "AVX-512, AMD" and "AVX-512, Intel" make "AVX-512, AMD or Intel".
fn qualifier(class: &[Column]) -> String {
    let parts = class.iter().map(|of| of.target.variant.split(", ").collect_vec()).collect_vec();
    let differing = (0..parts[0].len()).filter(|&place| !parts.iter().map(|it| it.get(place)).all_equal()).count();
    match differing <= 1 && parts.iter().map(Vec::len).all_equal() {
        true => (0..parts[0].len()).map(|place| parts.iter().map(|it| it[place]).unique().join(" or ")).join(", "),
        false => class.iter().map(|of| &of.target.variant).join("; or "),
    }
}
